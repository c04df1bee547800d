"""One timed pass inside a Python process: in_process.py WAY INPUT.json [MODEL]

It imports nothing else of the benchmark, so that it also runs with an earlier release.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

Pass = Callable[[list[Any]], list[str]]

_MAIN_KERNELS = ("_encode", "search")  # the time in any other counts as outside the kernels
_ROW, _ROWS = 32, 32  # for GPT-2: subwords in a row, about a sentence's; and rows in a batch


def entries() -> Iterator[tuple[Any, str, Any]]:
    """Each compiled function that gardenpath has called, with each module and name that hold it."""
    for title, module in list(sys.modules.items()):
        if title.startswith("gardenpath."):
            for name, value in list(vars(module).items()):
                if getattr(value, "targetoptions", {}).get("nogil") and value.signatures:
                    yield module, name, value


def parse_texts() -> Pass:
    import gardenpath

    parser = gardenpath.load()
    return lambda texts: [str(parse) for parses in parser.parse_texts(texts) for parse in parses]


def parse_text() -> Pass:
    """All the paragraphs in one string, which was the fastest way before `parse_texts`."""
    import gardenpath

    parser = gardenpath.load()
    return lambda texts: [str(parse) for parse in parser.parse_text("\n\n".join(texts))]


def spacy(folder: str, batch_size: int | None = None) -> Pass:
    """Its tagger and dependency parser. It is spared writing anything out."""
    import spacy

    nlp = spacy.load(folder, exclude=["ner", "lemmatizer", "attribute_ruler"])
    return lambda texts: [doc[0].dep_ for doc in nlp.pipe(texts, batch_size=batch_size)]


def tuned_spacy(folder: str) -> Pass:
    """Its own BLAS falls back to slow, generic code on a processor that it does not know."""
    from thinc.api import NumpyOps, set_current_ops

    set_current_ops(NumpyOps(use_blis=False))
    return spacy(folder, batch_size=32)


def bllip(folder: str) -> Pass:
    """With its reranker, from lists of tokens. A sentence that it fails on gets a flat tree."""
    from bllipparser import RerankingParser

    parser = RerankingParser.from_unified_model_dir(folder)

    def parse(tokens: list[str]) -> str:
        if found := parser.parse(tokens):
            return str(found[0].ptb_parse).replace("(S1 ", "(TOP ", 1)
        return f"(TOP {' '.join(f'(XX {token})' for token in tokens)})"

    return lambda sentences: list(map(parse, sentences))


def gpt2(name: str) -> Pass:
    """Sentences are packed end to end, with no padding or markers: no batching does less work."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer, model = (
        AutoTokenizer.from_pretrained(name),
        AutoModelForCausalLM.from_pretrained(name),
    )

    @torch.inference_mode()
    def forward(lines: list[str]) -> list[str]:
        encoded = tokenizer(lines, add_special_tokens=False)["input_ids"]
        subwords = torch.tensor([subword for sentence in encoded for subword in sentence])
        rows = max(1, len(subwords) // _ROW)
        for batch in subwords[: rows * _ROW].view(rows, -1).tensor_split(-(-rows // _ROWS)):
            model(batch, use_cache=False)
        return []

    return forward


def measure(run: Pass, warm_up: list[Any], timed: list[Any]) -> dict[str, Any]:
    spells = []

    def timing(compiled: Any, *arguments: Any) -> Any:
        start = time.perf_counter()
        result = compiled(*arguments)
        spells.append(time.perf_counter() - start)
        return result

    run(warm_up)
    for module, name, compiled in entries():
        if compiled.__name__ in _MAIN_KERNELS:
            setattr(module, name, partial(timing, compiled))
    start = time.perf_counter()
    outputs = run(timed)
    return {"seconds": time.perf_counter() - start, "in_kernels": sum(spells), "outputs": outputs}


if __name__ == "__main__":
    way, path, *model = sys.argv[1:]
    ways = {
        each.__name__: each for each in (parse_texts, parse_text, spacy, tuned_spacy, bllip, gpt2)
    }
    print(json.dumps(measure(ways[way](*model), *json.loads(Path(path).read_text("utf-8")))))
