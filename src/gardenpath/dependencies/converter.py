"""The converter: what the pass for dependencies has learned, as a model file keeps it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from gardenpath.dependencies.lemmas import Lemmatizer
from gardenpath.model import storage
from gardenpath.model.checks import require, require_finite, strings
from gardenpath.model.encoders import DIRECTIONS, lstm_shapes
from gardenpath.model.features import Features
from gardenpath.model.model import Model
from gardenpath.nodes.labels import category
from gardenpath.trees.dependencies import ROOT

CONVERTER = "converter"  # its key in a model file
ENGLISH_CONVERTER = storage.BUNDLED / "english.converter"
RISEN = "^"  # ends the name of a relation whose word hangs from its sister's head; see MAY_RISE

# The symbols that the network reads, as paths along the links of a tree. `opened` and `closed` lead
# from a word to the highest node that starts, or ends, there. A stored converter depends on all of
# these, so a change to them needs a new format version.
WORD_PATHS = ("", "parent", "parent parent", "opened", "opened parent", "closed", "closed parent")
DEPENDENT_PATHS = ("", "parent", "parent parent", "left", "right", "left left", "first", "last")
HEAD_PATHS = ("", "left", "right", "first")
REACH = 6  # sisters that are further apart count as this far
LAYERS = 2
ROLES = 3  # a word is the head word of a dependent, its first word, or the head word of a head

_NAME = re.compile(r"\S+")


class Widths(NamedTuple):
    word: int  # of a word's vector. The stem has the second half, and other features the first.
    lstm: int
    arc: int


@dataclass(frozen=True, eq=False)
class Converter:
    """Symbols are numbered from 1, labels before tags. 0 is an unknown one, or none.

    A word's *class* is its universal tag and its features together, such as `NOUN Number=Sing`.
    """

    labels: tuple[str, ...]
    tags: tuple[str, ...]
    relations: tuple[str, ...]  # the first is ROOT
    classes: tuple[str, ...]
    features: Features
    lemmatizer: Lemmatizer
    sides: np.ndarray  # [whether the head is on the right, relation] -> whether it can be
    allowed: np.ndarray  # [relation, class]
    weights: dict[str, np.ndarray]
    about: dict[str, Any] = field(default_factory=dict)  # its data and dev scores

    @classmethod
    def from_stored(cls, header: storage.Header, tensors: storage.Tensors) -> Converter:
        labels, tags, relations, classes = (strings(header[name]) for name in _LISTS)
        features = storage.features_from_json(header["features"])
        converter = cls(
            *(labels, tags, relations, classes, features),
            Lemmatizer.from_json(header["lemmatizer"], features.stems),
            tensors.pop("sides").astype(bool, casting="safe"),
            tensors.pop("allowed").astype(bool, casting="safe"),
            storage.loaded_weights(tensors),
            dict(header["about"]),
        )
        _validate(converter)
        return converter

    def stored(self) -> tuple[storage.Header, storage.Tensors]:
        header = {name: getattr(self, name) for name in (*_LISTS, "about")}
        header |= {"features": asdict(self.features), "lemmatizer": self.lemmatizer.to_json()}
        tables = {"sides": self.sides, "allowed": self.allowed}
        return header, storage.stored_weights(self.weights, "compact") | tables

    @property
    def symbols(self) -> int:
        return 1 + len(self.labels) + len(self.tags)

    def of_labels(self, labels: Iterable[str]) -> np.ndarray:
        """Their symbols. Function tags do not count."""
        known = self._numbered[0].get
        return np.array([known(name) or known(category(name), 0) for name in labels], np.int64)

    def of_tags(self, tags: Iterable[str]) -> np.ndarray:
        known = self._numbered[1].get
        return np.array([known(name, 0) for name in tags], np.int64)

    @cached_property
    def _numbered(self) -> list[dict[str, int]]:
        lists = (self.labels, 1), (self.tags, 1 + len(self.labels))
        return [{name: at for at, name in enumerate(names, first)} for names, first in lists]

    @property
    def widths(self) -> Widths:
        (both_ways, word), arc = self.weights["encoder_output"].shape, len(self.weights["arc"])
        return Widths(word, both_ways // 2, arc)

    def weight_shapes(self, widths: Widths) -> dict[str, tuple[int, ...]]:
        word, lstm, arc = widths
        shapes: dict[str, tuple[int, ...]] = {
            **{f"embed_{name}": (rows, word // 2) for name, rows in self.features.sizes.items()},
            "embed_place": (len(WORD_PATHS) * self.symbols, word),
            "encoder_output": (2 * lstm, word),
            "encoder_output_bias": (word,),
            "roles": (word, ROLES * arc),
            "embed_dependent": (len(DEPENDENT_PATHS) * self.symbols, arc),
            "embed_head": (len(HEAD_PATHS) * self.symbols, arc),
            "embed_offset": (2 * REACH + 1, arc),
            "arc": (arc,),
            "relation": (arc, len(self.relations)),
            "relation_bias": (len(self.relations),),
            "class": (word, len(self.classes)),
            "class_bias": (len(self.relations), len(self.classes)),
        }
        for layer in range(LAYERS):
            for direction in DIRECTIONS:
                shapes |= lstm_shapes(f"lstm{layer}_{direction}", 2 * lstm if layer else word, lstm)
        return shapes


_LISTS = ("labels", "tags", "relations", "classes")


@cache
def english_converter() -> Converter:
    return storage.load_pass(CONVERTER, Converter.from_stored, ENGLISH_CONVERTER)


def own_converter(model: Model) -> Converter | None:
    return found if isinstance(found := model.passes.get(CONVERTER), Converter) else None


def _validate(converter: Converter) -> None:
    """The kernel checks no bounds, so every shape is checked here."""
    features, relations, classes = converter.features, converter.relations, converter.classes
    json.dumps((converter.about, relations, classes), ensure_ascii=False).encode()
    require(
        relations[:1] == (ROOT,) and relations[1:] and classes, "its converter names too little"
    )
    names = [*relations, *(part for name in classes for part in name.split(" ", 1))]
    require(all(map(_NAME.fullmatch, names)), "a relation, a tag or a feature is misspelt")
    require(
        type(features.embedded) is int and features.embedded == len(features.words),
        "its converter's count of words is wrong",
    )
    require(features.fold_case is True, "its converter's vocabulary is of another kind")
    widths, weights = converter.widths, converter.weights
    require(
        all(width and width % 16 == 0 for width in widths)  # whole vectors
        and {name: weight.shape for name, weight in weights.items()}
        == converter.weight_shapes(widths)
        and converter.sides.shape == (2, len(relations))
        and converter.allowed.shape == (len(relations), len(classes)),
        "a table of its converter has the wrong shape",
    )
    for name, weight in weights.items():
        require_finite(name, weight)
