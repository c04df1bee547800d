"""Function tags for the trees of a finished search. See docs/function-tags.md."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gardenpath.decoding.found_trees import FoundTrees, Names
from gardenpath.errors import GardenpathError
from gardenpath.function_tags.kernel import Heads, choose_tags, find_heads, new_scratch, pack_layers
from gardenpath.function_tags.labeller import (
    ENGLISH_LABELLER,
    SYMBOL_PATHS,
    WORD_PATHS,
    Labeller,
    english_labeller,
    own_labeller,
)
from gardenpath.io.journal import digest
from gardenpath.kernels.network.packing import label_names
from gardenpath.kernels.trees.links import NO_NODE, follow, links_of
from gardenpath.languages import ENGLISH, PLAIN
from gardenpath.model.features import FEATURES
from gardenpath.model.lexicon import Lexicon
from gardenpath.model.model import Model
from gardenpath.nodes.labels import category

_KNOWN_SHARE = 0.8  # of a model's labels, and of its tags, for the English labeller to serve it


def tagger_for(model: Model) -> FunctionTagger | None:
    """None for a model whose own labels have function tags."""
    labels = label_names(model.grammar)
    if model.config.training.keep_function_tags and any(
        label != category(label) for label in labels
    ):
        return None
    tags = model.grammar.tags
    if own := own_labeller(model):
        return FunctionTagger(own, labels, tags)
    if (language := model.conventions.language).name not in (ENGLISH, PLAIN):
        raise GardenpathError(
            f"the bundled function tags are for English, and this model is for {language.name}: "
            "leave them out, or train a model with --function-tags"
        )
    english = english_labeller()
    for names, known in ((labels, english.labels), (tags, english.tags)):
        strange = [name for name in names if name not in known]
        if len(strange) > (1 - _KNOWN_SHARE) * len(names):
            raise GardenpathError(
                "this model has no function tags of its own, and the English ones do not fit its "
                f"labels and tags ({', '.join(strange[:5])}): train it with --function-tags"
            )
    return FunctionTagger(english, labels, tags, is_bundled=True)


class Contexts(NamedTuple):
    """What the network reads, for the phrases whose labels can take function tags."""

    phrases: np.ndarray  # their places among the spans
    symbols: np.ndarray  # [phrase, path]
    words: np.ndarray  # [phrase, path], with NO_NODE for none


def contexts(labeller: Labeller, spans: np.ndarray, symbols: np.ndarray) -> Contexts:
    """`symbols` has those of the words' tags, and then those of the spans' labels."""
    words = len(symbols) - len(spans)
    phrases = np.flatnonzero(labeller.allowed[:, 1:].sum(1)[symbols[words:]])
    symbols = np.append(symbols, 0)
    links, heads = links_of(spans, words), Heads(*np.full((2, len(symbols)), NO_NODE))
    find_heads(links, symbols, labeller.head_costs, heads)
    ends = follow(SYMBOL_PATHS + WORD_PATHS, words + phrases, links._asdict() | heads._asdict())
    cut = len(SYMBOL_PATHS)
    return Contexts(phrases, symbols[ends[:, :cut]], np.ascontiguousarray(ends[:, cut:]))


def symbol_numbers(
    labeller: Labeller, labels: Sequence[str], tags: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """The labeller's numbers for these labels, and for these tags."""

    def numbers(names: Sequence[str], known: Sequence[str], first: int) -> np.ndarray:
        found = {name: number for number, name in enumerate(known, first)}
        return np.array([found.get(name, 0) for name in names], np.int64)

    return (
        numbers(labels, labeller.labels, 1),
        numbers(tags, labeller.tags, 1 + len(labeller.labels)),
    )


class FunctionTagger:
    """The pass: a labeller, set up for trees with these labels and tags. Threads may share it."""

    def __init__(
        self,
        labeller: Labeller,
        labels: Sequence[str],
        tags: Sequence[str],
        is_bundled: bool = False,
    ) -> None:
        self.labeller, self._is_bundled = labeller, is_bundled
        self._lexicon = Lexicon(labeller.features)
        self._labels, self._tags = symbol_numbers(labeller, labels, tags)
        self._layers = pack_layers(labeller)
        possible = labeller.allowed[self._labels]
        possible[:, 0] = True
        self._name_of = possible.cumsum().reshape(possible.shape) - 1  # [label, function]
        spelled = [labels[name] + labeller.functions[n] for name, n in np.argwhere(possible)]
        self._names = Names.of(spelled, tags)

    def journal_settings(self) -> dict[str, str]:
        return {"function_tags": digest(ENGLISH_LABELLER) if self._is_bundled else "own"}

    def apply(self, trees: FoundTrees) -> FoundTrees:
        if not trees.logprobs:
            return trees
        words, tags, spans = trees.arrays()
        names = self._name_of[spans[:, 0], self.functions(words, tags, spans)]
        return trees.relabelled(self._names, names)

    def functions(self, words: Sequence[str], tags: np.ndarray, spans: np.ndarray) -> np.ndarray:
        """For each span, the number of its function tags in `Labeller.functions`."""
        symbols = np.append(self._tags[tags], self._labels[spans[:, 0]])
        found, layers = contexts(self.labeller, spans, symbols), self._layers
        rows = self._lexicon.encode([words])  # the row for the end serves NO_NODE
        tables = (self.labeller.weights[f"embed_{name}"] for name in FEATURES)
        vectors = sum(table[column] for table, column in zip(tables, rows.T, strict=False))
        chosen, functions = np.empty_like(found.phrases), np.zeros(len(spans), np.int64)
        scratch = new_scratch(layers)
        choose_tags(layers, scratch, np.asarray(vectors), found.symbols, found.words, chosen)
        functions[found.phrases] = chosen
        return functions
