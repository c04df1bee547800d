"""Learning a treebank's function tags."""

import logging
from collections import Counter
from dataclasses import replace

import numpy as np
import torch
from torch.nn import functional

from gardenpath.evaluation.matching import function_tags, percent
from gardenpath.function_tags.labeller import SYMBOL_PATHS, Labeller
from gardenpath.function_tags.tagged_trees import TaggedTrees
from gardenpath.function_tags.tagger import FunctionTagger, contexts
from gardenpath.model.features import FEATURES, STEM, WORD, Features, key_of
from gardenpath.model.lexicon import Lexicon
from gardenpath.nodes.heads import HeadRules, rules_at

WIDTHS = (48, 192, 96)  # of a word's vector and the hidden layers
EPOCHS = 8

_BATCH = 256  # phrases
_FEWEST_BATCHES = 30  # in an epoch, so that a small treebank still gets enough updates
_LEARNING_RATE, _WEIGHT_DECAY = 0.004, 0.1
_DROPOUT, _WORD_DROPOUT = 0.2, 0.25
_MIN_COUNT, _MAX_WORDS, _MAX_FUNCTIONS = 4, 10_000, 500
_RAREST_FUNCTION = 1 / 5000  # of a label's phrases; rarer ones are mostly slips
_EASY_LOSS, _EASY_SHARE = 0.1, 0.1

_log = logging.getLogger("gardenpath")


def learn_labeller(
    train: TaggedTrees,
    dev: TaggedTrees,
    *,
    head_rules: HeadRules | None = None,
    word_vectors: str = "",
    seed: int = 1,
) -> Labeller:
    labeller, stem_vectors = _untrained(train, head_rules or rules_at(None)), None
    if word_vectors:
        from gardenpath.pretrained import tuned

        stems, stem_vectors = tuned.word_vectors(word_vectors, WIDTHS[0])
        labeller = replace(labeller, features=replace(labeller.features, stems=stems))
    torch.manual_seed(seed)
    network = Network(labeller, stem_vectors)
    _fit(network, labeller, train, np.random.default_rng(seed))
    labeller = replace(labeller, weights=network.export())
    tagged = len(train.functions) - train.functions.count("")
    about = {"files": train.files, "tagged_phrases": tagged}
    if any(dev.functions):
        about["dev_f1"] = round(f1_on_gold_trees(labeller, dev), 2)
        _log.info(f"function tags: F1 {about['dev_f1']:.2f} on the dev trees")
    return replace(labeller, about=about)


def _untrained(train: TaggedTrees, rules: HeadRules) -> Labeller:
    frequent = Counter(filter(None, train.functions)).most_common(_MAX_FUNCTIONS)
    functions = ("", *(function for function, _ in frequent))
    counts = np.zeros((1 + len(train.labels), len(functions)))
    np.add.at(counts, (1 + train.spans[:, 0], _numbered(train, functions)), 1)
    allowed = counts > _RAREST_FUNCTION * counts.sum(1, keepdims=True)
    used = allowed.any(0) | (np.arange(len(functions)) == 0)
    keys: Counter[str] = Counter()
    for word, count in Counter(train.words).items():
        keys[key_of(word, fold_case=True)] += count
    features = Features.learn(keys, min_count=_MIN_COUNT, max_words=_MAX_WORDS, fold_case=True)
    labels = ("", *train.labels)
    costs = [[rules.cost(label, child) for child in (*labels, *train.tags)] for label in labels]
    return Labeller(
        tuple(train.labels),
        tuple(train.tags),
        tuple(function for function, is_used in zip(functions, used, strict=True) if is_used),
        replace(features, words=features.words[: features.embedded]),
        np.ascontiguousarray(allowed[:, used]),
        np.array(costs, np.int32),
        {},
    )


def _numbered(trees: TaggedTrees, functions: tuple[str, ...]) -> np.ndarray:
    numbers = {function: number for number, function in enumerate(functions)}
    return np.array([numbers.get(function, 0) for function in trees.functions])


class Network(torch.nn.Module):
    """The plain twin of `function_tags.kernel.choose_tags`."""

    def __init__(self, labeller: Labeller, stem_vectors: np.ndarray | None = None) -> None:
        super().__init__()
        self.weights = torch.nn.ParameterDict()
        for name, shape in labeller.weight_shapes(*WIDTHS).items():
            scale = 0.05 if name.startswith("embed_") else shape[0] ** -0.5 * (len(shape) - 1)
            self.weights[name] = scale * torch.randn(shape)
        if stem_vectors is not None:  # fixed, so that they serve unseen words as well as seen ones
            stems = self.weights["embed_stem"].requires_grad_(False)
            stems[1:] = 0.3 * torch.from_numpy(stem_vectors)
        symbols = len(self.weights["embed_symbol"]) // len(SYMBOL_PATHS)
        self._offsets = torch.arange(len(SYMBOL_PATHS)) * symbols

    def forward(self, symbols: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        """Scores [phrase, function] from symbols [phrase, path] and their words' features."""
        weights = self.weights
        tables = (weights[f"embed_{name}"] for name in FEATURES)
        columns = rows.flatten(0, 1).T.contiguous()
        vectors = torch.stack(list(map(torch.index_select, tables, [0] * len(FEATURES), columns)))
        first = vectors.sum(0).view(len(rows), -1) @ weights["first"]
        first += functional.embedding_bag(
            symbols + self._offsets, weights["embed_symbol"], mode="sum"
        )
        first = functional.dropout(first.relu(), _DROPOUT, self.training)
        second = (first @ weights["second"] + weights["second_bias"]).relu()
        return second @ weights["output"] + weights["output_bias"]

    def export(self) -> dict[str, np.ndarray]:
        return {name: weight.detach().numpy().copy() for name, weight in self.weights.items()}


def _fit(
    network: Network, labeller: Labeller, train: TaggedTrees, rng: np.random.Generator
) -> None:
    """Most phrases soon become easy, so an epoch takes a sample of those, and weights it up."""
    symbols = 1 + np.append(len(train.labels) + train.word_tags, train.spans[:, 0])
    found = contexts(labeller, train.spans, symbols)
    rows = Lexicon(labeller.features).encode([train.words])[:, : len(FEATURES)]
    targets = torch.from_numpy(_numbered(train, labeller.functions)[found.phrases])
    learned = [weight for weight in network.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(learned, weight_decay=_WEIGHT_DECAY, fused=True)
    chances = np.ones(len(targets), np.float32)
    for epoch in range(EPOCHS):
        sample = rng.permutation(np.flatnonzero(rng.random(len(chances)) < chances))
        if len(sample) < _FEWEST_BATCHES * _BATCH:
            chances[:] = 1
            sample = np.resize(rng.permutation(len(chances)), _FEWEST_BATCHES * _BATCH)
        batches, total = np.array_split(sample, len(sample) // _BATCH), 0.0
        for step, batch in enumerate(batches):
            progress = (epoch + (step + 1) / len(batches)) / EPOCHS
            optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(100 * progress, 1 - progress)
            features = rows[found.words[batch]].astype(np.int64)
            features[rng.random(features.shape[:2]) < _WORD_DROPOUT, WORD] = 0
            features[rng.random(features.shape[:2]) < _WORD_DROPOUT / 5, STEM] = 0
            scores = network(torch.from_numpy(found.symbols[batch]), torch.from_numpy(features))
            losses = functional.cross_entropy(scores, targets[batch], reduction="none")
            loss = (losses / torch.from_numpy(chances[batch])).sum()
            optimizer.zero_grad()
            (loss / (1 / chances[batch]).sum()).backward()
            optimizer.step()
            chances[batch] = np.clip(losses.detach().numpy() / _EASY_LOSS, _EASY_SHARE, 1)
            total += loss.item()
        mean = total / (len(targets) if len(sample) > _FEWEST_BATCHES * _BATCH else len(sample))
        _log.info(f"function tags, epoch {epoch + 1}/{EPOCHS}: loss {mean:.3f}")


def f1_on_gold_trees(labeller: Labeller, trees: TaggedTrees) -> float:
    tagger = FunctionTagger(labeller, trees.labels, trees.tags)
    chosen = tagger.functions(trees.words, trees.word_tags, trees.spans).tolist()
    matched = total = 0
    for (function, number), count in Counter(zip(trees.functions, chosen, strict=True)).items():
        gold, test = function_tags(f"X{function}"), function_tags(f"X{labeller.functions[number]}")
        matched, total = matched + count * len(gold & test), total + count * (len(gold) + len(test))
    return percent(2 * matched, total)
