"""Check the SyntaxGym evaluator: GPT-2 must get the score that Hu et al. (2020) published.

python benchmarks/syntaxgym_gpt2.py SUITES

It needs the extra `transformer`, and downloads the model.
"""

import argparse
import math
from collections import defaultdict
from typing import NamedTuple

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from gardenpath.incremental.syntaxgym.formulas import Region
from gardenpath.incremental.syntaxgym.scoring import Reading, evaluate, scored_suites
from gardenpath.incremental.syntaxgym.suites import Item, Suite, read_suites

PUBLISHED, TOLERANCE, PUBLISHED_SUITES = 0.78, 0.02, 31
BATCH = 256  # tokens

Prefix = tuple[int, ...]  # a sentence's tokens, up to and with one of them


class Token(NamedTuple):
    surprisal: float
    unknown: bool = False


class LanguageModel:
    """Regions are joined by spaces. No token goes before the first, which costs nothing."""

    def __init__(self, name: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForCausalLM.from_pretrained(name).eval()
        self.bits: dict[Prefix, float] = {}

    def read(self, suite: Suite, item: Item, where: str) -> Reading:
        asked = self._asked(suite, item)
        if any(prefix not in self.bits for each in asked.values() for prefix in each):
            regions = [each for item in suite.items for each in self._asked(suite, item).values()]
            self._score(sorted({prefix for each in regions for prefix in each}))
        return {region: [Token(self.bits[p]) for p in each] for region, each in asked.items()}

    def _asked(self, suite: Suite, item: Item) -> dict[Region, list[Prefix]]:
        """The tokens of the regions that the predictions name."""
        prefixes = defaultdict(list)
        for condition, regions in item.items():
            prefix: Prefix = ()
            for number, content in regions.items():
                text = " ".join(content.split())
                for token in self.tokenizer.encode(f" {text}" if prefix and text else text):
                    prefix += (token,)
                    prefixes[Region(number, condition)].append(prefix)
                    prefixes[Region(None, condition)].append(prefix)
        return {region: prefixes[region] for each in suite.predictions for region in each.regions}

    def _score(self, prefixes: list[Prefix]) -> None:
        places: dict[Prefix, int] = {}
        batch: list[Prefix] = []
        for prefix in prefixes:
            if len(prefix) == 1:
                self.bits[prefix] = 0.0
                continue
            for length in range(1, len(prefix)):
                places.setdefault(prefix[:length], len(places))
            batch.append(prefix)
            if len(places) >= BATCH:
                self._run(places, batch)
                places, batch = {}, []
        if batch:
            self._run(places, batch)

    @torch.inference_mode()
    def _run(self, places: dict[Prefix, int], batch: list[Prefix]) -> None:
        """One row holds a trie of contexts, in which a token attends only to its own prefix."""
        mask = torch.full((len(places), len(places)), -math.inf)
        for context, place in places.items():
            mask[place, [places[context[: end + 1]] for end in range(len(context))]] = 0
        hidden = self.model.base_model(
            input_ids=torch.tensor([[context[-1] for context in places]]),
            position_ids=torch.tensor([[len(context) - 1 for context in places]]),
            attention_mask=mask[None, None],
            use_cache=False,
        ).last_hidden_state[0]
        logprobs = self.model.lm_head(hidden[[places[p[:-1]] for p in batch]]).log_softmax(-1)
        for prefix, row in zip(batch, logprobs, strict=True):
            self.bits[prefix] = -row[prefix[-1]].item() / math.log(2)

    @torch.inference_mode()
    def check(self) -> None:
        """Hold the trie to a plain run, on the last few tokens that were scored."""
        for prefix in list(self.bits)[-3:]:
            logits = self.model(torch.tensor([prefix[:-1]])).logits[0, -1]
            plain = -logits.log_softmax(-1)[prefix[-1]].item() / math.log(2)
            if abs(plain - self.bits[prefix]) > 0.01:
                raise SystemExit(f"the trie gives {self.bits[prefix]} bits, a plain run {plain}")


def main() -> None:
    options = argparse.ArgumentParser(description="Run GPT-2 through the SyntaxGym evaluator.")
    options.add_argument("suites", nargs="+", help="their JSON files, or a folder of them")
    suites = read_suites(options.parse_args().suites)
    scored = scored_suites(suite.name for suite in suites)
    model = LanguageModel("openai-community/gpt2")
    chosen = [suite for suite in suites if suite.name in scored]
    report = evaluate(chosen, lambda suite, items: (model.read(suite, *item) for item in items))
    model.check()
    print("| Suite | Accuracy of each prediction |\n| --- | --- |")
    for name, accuracies in report["predictions"].items():
        print(f"| `{name}` | {', '.join(f'{each:.3f}' for each in accuracies)} |")
    print(f"\nScore {report['score']:.3f} over {len(scored)} suites.")
    if len(scored) == PUBLISHED_SUITES and abs(report["score"] - PUBLISHED) > TOLERANCE:
        raise SystemExit(f"That is not within {TOLERANCE} of the published {PUBLISHED}.")


if __name__ == "__main__":
    main()
