"""The small network that gives the phrases of a finished tree their function tags."""

from __future__ import annotations

import json
import re
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Any

import numpy as np

from gardenpath.model import storage
from gardenpath.model.checks import require, require_finite, strings
from gardenpath.model.features import Features
from gardenpath.model.model import Model

LABELLER = "labeller"  # its key in a model file
ENGLISH_LABELLER = storage.BUNDLED / "english.labeller"

_FUNCTION = re.compile(r"[^\s()]+")

# What the network reads, as paths from the phrase along the links of `kernel.py`.
# A stored labeller depends on both lists, so a change to them needs a new format version.
SYMBOL_PATHS = (
    *("", "parent", "parent parent", "parent parent parent", "parent left", "parent right"),
    *("left", "left left", "right", "right right", "first", "first right", "last", "first first"),
    *("head", "complement", "complement parent", "first_word", "last_word"),
    *("parent head", "parent complement", "parent parent head", "left head", "right head"),
)
WORD_PATHS = (
    *("head", "complement", "first_word", "first right first_word", "last_word"),
    *("parent head", "parent complement", "parent parent head", "left head", "right head"),
)


@dataclass(frozen=True, eq=False)
class Labeller:
    """Symbols are numbered from 1, labels before tags. 0 is an unknown one, or none."""

    labels: tuple[str, ...]
    tags: tuple[str, ...]
    functions: tuple[str, ...]  # a phrase's function tags as one string: "", "-SBJ", "-LOC-PRD"
    features: Features
    allowed: np.ndarray  # [label, function]
    head_costs: np.ndarray  # [label, a child's symbol]; see `HeadRules.cost`
    weights: dict[str, np.ndarray]
    about: dict[str, Any] = field(default_factory=dict)  # its data and dev scores

    @classmethod
    def from_stored(cls, header: storage.Header, tensors: storage.Tensors) -> Labeller:
        labeller = cls(
            strings(header["labels"]),
            strings(header["tags"]),
            strings(header["endings"]),  # the file's name for the function tags
            storage.features_from_json(header["features"]),
            tensors.pop("allowed").astype(bool, casting="safe"),
            tensors.pop("head_costs").astype(np.int32, casting="safe"),
            storage.loaded_weights(tensors),
            dict(header["about"]),
        )
        _validate(labeller)
        return labeller

    def stored(self) -> tuple[storage.Header, storage.Tensors]:
        lists = {"labels": self.labels, "tags": self.tags, "endings": self.functions}
        header = lists | {"about": self.about, "features": asdict(self.features)}
        tables = {"allowed": self.allowed, "head_costs": self.head_costs}
        return header, storage.stored_weights(self.weights, "compact") | tables

    def weight_shapes(self, width: int, first: int, second: int) -> dict[str, tuple[int, ...]]:
        """Each weight's shape, from the widths of a word's vector and of the two hidden layers."""
        symbols = 1 + len(self.labels) + len(self.tags)
        return {
            **{f"embed_{name}": (rows, width) for name, rows in self.features.sizes.items()},
            "embed_symbol": (len(SYMBOL_PATHS) * symbols, first),
            "first": (len(WORD_PATHS) * width, first),
            "second": (first, second),
            "second_bias": (second,),
            "output": (second, len(self.functions)),
            "output_bias": (len(self.functions),),
        }


@cache
def english_labeller() -> Labeller:
    return storage.load_pass(LABELLER, Labeller.from_stored, ENGLISH_LABELLER)


def own_labeller(model: Model) -> Labeller | None:
    return found if isinstance(found := model.passes.get(LABELLER), Labeller) else None


def _validate(labeller: Labeller) -> None:
    """The kernel checks no bounds, so every shape is checked here."""
    features, weights, functions = labeller.features, labeller.weights, labeller.functions
    json.dumps((labeller.about, functions), ensure_ascii=False).encode()
    require(functions[:1] == ("",), "its labeller cannot leave a phrase as it is")
    require(all(map(_FUNCTION.fullmatch, functions[1:])), "a function tag is misspelt")
    require(
        type(features.embedded) is int and features.embedded == len(features.words),
        "its labeller's count of words is wrong",
    )
    require(features.fold_case is True, "its labeller's vocabulary is of another kind")
    widths = (weights["embed_word"].shape[1:] + weights["second"].shape + (0, 0, 0))[:3]
    shapes = {name: weight.shape for name, weight in weights.items()}
    labels = 1 + len(labeller.labels)
    require(
        all(width and width % 16 == 0 for width in widths)  # whole vectors
        and shapes == labeller.weight_shapes(*widths)
        and labeller.allowed.shape == (labels, len(functions))
        and labeller.head_costs.shape == (labels, labels + len(labeller.tags)),
        "a table of its labeller has the wrong shape",
    )
    for name, weight in weights.items():
        require_finite(name, weight)
