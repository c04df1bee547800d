"""Dependencies for finished trees. See docs/dependencies.md."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from gardenpath.decoding.found_trees import FoundTrees
from gardenpath.dependencies.converter import (
    ENGLISH_CONVERTER,
    LAYERS,
    RISEN,
    WORD_PATHS,
    Converter,
    english_converter,
    own_converter,
)
from gardenpath.dependencies.inputs import Inputs, SymbolTrees, inputs_of, symbol_trees
from gardenpath.dependencies.kernel import Chosen, choose, new_scratch, pack_layers
from gardenpath.errors import GardenpathError
from gardenpath.io.journal import digest
from gardenpath.kernels.encoders.bilstm import Encoder, encode, pack_encoder
from gardenpath.kernels.network.packing import Embeddings, label_names, stacked
from gardenpath.kernels.trees.links import NO_NODE
from gardenpath.languages import ENGLISH, PLAIN
from gardenpath.model.features import FEATURES
from gardenpath.model.lexicon import Lexicon
from gardenpath.model.model import Model
from gardenpath.nodes.label_sets import LabelEvidence
from gardenpath.trees.columns import Columns
from gardenpath.trees.dependencies import Dependencies

_CACHED_LEMMAS = 1 << 17
_KNOWN_SHARE = 0.8  # of a model's labels, and of its tags, for the English converter to serve it
_MARGIN = 3  # nodes with strange labels, which a short English tree may have
_REMEDY = "train one with `gardenpath train --dependencies --from MODEL`, on a CoNLL-U treebank"

_analysers = WeakKeyDictionary[Model, "Analyser"]()


def dependencies_of(model: Model, tree: Columns) -> Dependencies:
    return analyser_for(model).of_columns(tree)


def analyser_for(model: Model) -> Analyser:
    if model not in _analysers:
        _analysers[model] = _chosen_analyser(model)
    return _analysers[model]


def _chosen_analyser(model: Model) -> Analyser:
    if own := own_converter(model):
        return Analyser(own)
    if (language := model.conventions.language).name not in (ENGLISH, PLAIN):
        raise GardenpathError(
            f"this model for {language.name} has no converter to dependencies, and the bundled one "
            f"is for English: {_REMEDY}"
        )
    converter, labels, tags = english_converter(), label_names(model.grammar), model.grammar.tags
    for names, symbols in (labels, converter.of_labels(labels)), (tags, converter.of_tags(tags)):
        strange = [name for name, symbol in zip(names, symbols, strict=True) if not symbol]
        if len(strange) > (1 - _KNOWN_SHARE) * len(names):
            raise GardenpathError(
                "this model has no converter to dependencies, and the English one does not fit its "
                f"labels and tags ({', '.join(strange[:5])}): {_REMEDY}"
            )
    return english_analyser()


@cache
def english_analyser() -> Analyser:
    return Analyser(english_converter(), is_bundled=True)


class Analyser:
    """A converter, packed for the kernels. Threads may share it."""

    def __init__(
        self, converter: Converter, is_bundled: bool = False, quantized: bool = True
    ) -> None:
        self.converter, self.is_bundled = converter, is_bundled
        self._lexicon = Lexicon(converter.features)
        self._encoder = _packed_encoder(converter, quantized)
        self._layers = pack_layers(converter, quantized)
        self._lemma = lru_cache(_CACHED_LEMMAS)(converter.lemmatizer.lemma)
        self._relations = np.array([r.removesuffix(RISEN) for r in converter.relations], object)
        self._rises = np.array([name.endswith(RISEN) for name in converter.relations])
        parts = [(name, *name.partition(" ")[::2]) for name in converter.classes]
        self._classes = np.array(parts, object).T  # whole, the universal tags, and the features

    def require_fit(self, evidence: LabelEvidence, where: str) -> None:
        """Refuse to read another language's treebank as English."""
        if self.is_bundled and evidence.language(_MARGIN) not in (ENGLISH, None):
            raise GardenpathError(
                f"{where}: the bundled converter to dependencies is for English, and does not fit "
                f"labels such as {evidence.examples()}: use a model that has its own"
            )

    def of_columns(self, *trees: Columns) -> Dependencies:
        return self.analyse(*symbol_trees(self.converter, trees))

    def analyse(self, words: Sequence[str], spans: np.ndarray, symbols: np.ndarray) -> Dependencies:
        """It takes the fields of `SymbolTrees`. The columns run on through all the trees."""
        if not len(words):
            return Dependencies.unparsed([])
        inputs = inputs_of(self.converter, self._lexicon, SymbolTrees(words, spans, symbols))
        _, heads, relations, classes = self._choose(inputs)
        heads = np.where(self._rises[relations] & (heads[heads] != NO_NODE), heads[heads], heads)
        first_words = np.repeat(inputs.starts[:-1], np.diff(inputs.starts))
        ids = np.where(heads == NO_NODE, 0, 1 + heads - first_words)
        names, upos, feats = self._classes[:, classes].tolist()
        lemmas = list(map(self._lemma, words, names))
        return Dependencies(lemmas, upos, feats, ids.tolist(), self._relations[relations].tolist())

    def _choose(self, inputs: Inputs) -> Chosen:
        rows, starts, nodes = inputs
        heads, (relations, classes) = np.full(len(rows), NO_NODE), np.zeros((2, len(rows)), int)
        chosen = Chosen(np.arange(len(nodes.as_head)), heads, relations, classes)
        scratch = new_scratch(self._layers, np.diff(starts).max())
        choose(self._layers, scratch, nodes, encode(self._encoder, rows, starts), chosen)
        return chosen


class DependencyPass:
    """The pass: an analyser, set up for the numbers of a model's labels and tags."""

    def __init__(self, model: Model) -> None:
        self.analyser = analyser_for(model)
        self._labels = self.analyser.converter.of_labels(label_names(model.grammar))
        self._tags = self.analyser.converter.of_tags(model.grammar.tags)

    def journal_settings(self) -> dict[str, str]:
        return {"dependencies": digest(ENGLISH_CONVERTER) if self.analyser.is_bundled else "own"}

    def apply(self, trees: FoundTrees) -> FoundTrees:
        words, tags, spans = trees.as_parsed.arrays()
        symbols = np.append(self._tags[tags], self._labels[spans[:, 0]])
        return trees.with_dependencies(self.analyser.analyse(words, spans, symbols))


def _packed_encoder(converter: Converter, quantized: bool) -> Encoder:
    weights, width = converter.weights, converter.widths.word
    tables = {name: weights[f"embed_{name}"] for name in (*FEATURES, "place")}
    tables["stem"] = np.pad(tables["stem"], ((0, 0), (width // 2, 0)))
    rows, starts = stacked([*tables.values()], width)
    starts = np.append(starts[:-1], [starts[-1]] * len(WORD_PATHS))
    return pack_encoder(weights, LAYERS, Embeddings(rows, starts, len(starts)), quantized)
