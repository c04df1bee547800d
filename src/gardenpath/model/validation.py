"""Checks of a loaded model. Compiled code checks no bounds, so every shape and index is here."""

import json
import re
import string
from typing import Any

import numpy as np

from gardenpath.derivation.grammar import Grammar
from gardenpath.derivation.transforms import LONGEST_CHAIN, WRAPPER_CHAIN
from gardenpath.errors import GardenpathError
from gardenpath.model.features import CASING
from gardenpath.model.labeller import Labeller
from gardenpath.model.model import ENCODER_FILES, PRETRAINED_PREFIX, Model
from gardenpath.model.wiring import weight_shapes

MAX_SYMBOLS = 4000  # labels and tags together
_LARGEST_WEIGHT = 1e6  # sums of products of such stay finite
_LOGPROB_RANGE = (-1e6, 1e-3)  # the search counts on scores that only fall
_ENDING = re.compile(r"[^\s()]+")


def require(condition: Any, fault: str) -> None:
    if not condition:
        raise GardenpathError(fault)


def strings(stored: Any) -> tuple[str, ...]:
    require(isinstance(stored, list) and set(map(type, stored)) <= {str}, "a name is not a string")
    return tuple(stored)


def validate(model: Model) -> None:
    config, features = model.config, model.lexicon.features
    _validate_grammar(model.grammar)
    # JSON can spell half of a surrogate pair, which no output can hold.
    printed = (
        model.about,
        config.by_name(),
        model.grammar.labels,
        model.grammar.tags,
        features.words,
    )
    json.dumps(printed, ensure_ascii=False).encode()
    require(
        config.network.heads == (model.grammar.head_rules is not None), "its head rules are missing"
    )
    require(type(features.embedded) is int, "its count of words is not a number")
    require(0 <= features.embedded <= len(features.words), "its count of words is out of range")
    require(
        features.fold_case is (config.network.vocabulary == "words"),
        "its vocabulary is of another kind",
    )
    if config.network.predicts_words:
        _validate_emissions(model)
    else:
        require(not any(map(np.size, model.lexicon.emissions)), "it has tables that it cannot use")
        shapes = [array.ndim for array in model.lexicon.emissions]
        require(shapes == [1] * 8 + [2, 2, 2, 1, 2, 1], "a table has the wrong shape")
    if config.network.encoder == "frozen":
        _validate_frozen(model.pretrained)
    expected = weight_shapes(config.network, model.grammar, model.lexicon, model.frozen_width)
    for name in sorted({*expected, *model.weights}):
        require(name in model.weights, f"it lacks the weight {name}")
        weight = model.weights[name]
        if config.network.encoder != "pretrained" or not name.startswith(PRETRAINED_PREFIX):
            require(weight.shape == expected.get(name), f"the weight {name} has the wrong shape")
        _require_finite(name, weight)


def _require_finite(name: str, weight: np.ndarray) -> None:
    largest = max(weight.max(initial=0), -weight.min(initial=0))
    require(largest < _LARGEST_WEIGHT, f"the weight {name} is not finite")


def validate_labeller(labeller: Labeller) -> None:
    features, weights, endings = labeller.features, labeller.weights, labeller.endings
    json.dumps((labeller.about, endings), ensure_ascii=False).encode()
    require(endings[:1] == ("",), "its labeller cannot leave a phrase as it is")
    require(all(map(_ENDING.fullmatch, endings[1:])), "a function tag is misspelt")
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
        and labeller.allowed.shape == (labels, len(endings))
        and labeller.head_costs.shape == (labels, labels + len(labeller.tags)),
        "a table of its labeller has the wrong shape",
    )
    for name, weight in weights.items():
        _require_finite(name, weight)


def _validate_frozen(described: dict[str, Any]) -> None:
    source, layers = described["source"], described["layers"]
    require(set(source) == {"name", "revision", "sha256", "megabytes"}, "its encoder is unknown")
    name, revision, *sums = strings(
        [source["name"], source["revision"], *source["sha256"].values()]
    )
    require(name.isprintable() and set(source["sha256"]) == set(ENCODER_FILES), "it has no encoder")
    require(set(revision + "".join(sums)) <= set(string.hexdigits), "a checksum is not a number")
    numbers = (source["megabytes"], described["width"], *layers)
    require(all(type(number) is int for number in numbers), "its encoder's size is not a number")
    require(layers and layers == sorted(set(layers)) and layers[0] > 0, "its layers are disordered")


def _validate_grammar(grammar: Grammar) -> None:
    require(grammar.tags and grammar.root <= MAX_SYMBOLS, "it has no tags, or too many symbols")
    require(grammar.labels[:1] == (WRAPPER_CHAIN,), "its first label is not the root's")
    lengths = [len(chain) for chain in grammar.labels[1:]]
    require(all(1 <= length <= LONGEST_CHAIN for length in lengths), "a chain has a bad length")
    for names in (grammar.labels, grammar.tags):
        require(len(set(names)) == len(names), "it lists a label or a tag twice")
    cap = grammar.max_projections
    require(type(cap) is int and 0 < cap < 2**31, "its cap on projections is out of range")


def _validate_emissions(model: Model) -> None:
    emissions, features = model.lexicon.emissions, model.lexicon.features
    words, forms, tags = len(features.words), len(features.forms) + 1, len(model.grammar.tags)
    pairs, entries = emissions.pair_tag.size, emissions.entry_class.size
    classes = emissions.class_tag.size
    sizes = np.array(list(features.sizes.values())[:CASING])
    # Each table's shape, and the bound on its values if they are indexes.
    tables: dict[str, tuple[tuple[int, ...], Any]] = {
        "pair_start": ((words + 1,), pairs + 1),
        "pair_tag": ((pairs,), tags),
        "pair_count": ((pairs,), 2**31),
        "pair_entry": ((pairs,), entries),
        "pair_logprob": ((pairs,), None),
        "pair_usual": ((pairs,), 2),
        "word_settled": ((words,), 2),
        "word_logprob": ((forms,), None),
        "tail_entry": ((forms, tags), entries),
        "tail_logprob": ((forms, tags), None),
        "tail_usual": ((forms, tags), 2),
        "entry_class": ((entries,), classes),
        "entry_features": ((entries, CASING), sizes),
        "class_tag": ((classes,), tags),
    }
    for name, table in emissions._asdict().items():
        shape, bound = tables[name]
        require(table.shape == shape, f"the table {name} has the wrong shape")
        lowest, bound = _LOGPROB_RANGE if bound is None else (0, bound)
        valid = (table >= lowest) & (table < bound)
        require(valid.all(), f"the table {name} has a value out of range")
    for groups, count in ((emissions.entry_class, classes), (emissions.class_tag, tags)):
        steps = np.diff(groups, prepend=-1, append=count)
        require(
            steps[0] == steps[-1] == 1 and np.isin(steps, (0, 1)).all(), "a class is out of order"
        )
    require((np.diff(emissions.pair_start) >= 0).all(), "its pairs are out of order")
    entry_tag = emissions.class_tag[emissions.entry_class]
    require((entry_tag[emissions.pair_entry] == emissions.pair_tag).all(), "a pair has another tag")
    require((entry_tag[emissions.tail_entry] == np.arange(tags)).all(), "a tail has another tag")
