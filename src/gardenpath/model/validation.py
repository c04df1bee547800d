"""Checks of a loaded model. Compiled code checks no bounds, so every shape and index is here."""

import json
from typing import Any

import numpy as np

from gardenpath.derivation.grammar import Grammar
from gardenpath.derivation.transforms import LONGEST_CHAIN, WRAPPER_CHAIN
from gardenpath.model.checks import require, require_finite, strings
from gardenpath.model.config import NetworkConfig
from gardenpath.model.features import CASING, Features
from gardenpath.model.lexicon import Emissions, Lexicon, no_emissions
from gardenpath.model.model import Model
from gardenpath.model.wiring import weight_shapes
from gardenpath.nodes.heads import rules_of

MAX_SYMBOLS = 4000  # labels and tags together
_LOGPROB_RANGE = (-1e6, 1e-3)  # the search counts on scores that only fall


def validate(model: Model) -> None:
    config, features = model.config, model.lexicon.features
    _validate_grammar(model.grammar)
    rules_of(model.conventions.language)
    strings(model.about.get("credit", []))  # a model that is adapted from this one adds to it
    # JSON can spell half of a surrogate pair, which no output can hold.
    names = model.grammar.labels, model.grammar.tags, features.words
    json.dumps((model.about, config.by_name(), names), ensure_ascii=False).encode()
    has_rules = model.grammar.head_rules is not None
    require(config.network.heads == has_rules, "its head rules are missing")
    require(type(features.embedded) is int, "its count of words is not a number")
    require(0 <= features.embedded <= len(features.words), "its count of words is out of range")
    require(
        features.fold_case is (config.network.vocabulary == "words"),
        "its vocabulary is of another kind",
    )
    _validate_words(config.network, model.lexicon, len(model.grammar.tags))
    model.encoder.validate()
    expected = weight_shapes(model.encoder, model.grammar, model.lexicon)
    for name in sorted({*expected, *model.weights}):
        require(name in model.weights, f"it lacks the weight {name}")
        weight = model.weights[name]
        if not name.startswith(model.encoder.unchecked):
            require(weight.shape == expected.get(name), f"the weight {name} has the wrong shape")
        require_finite(name, weight)


def _validate_grammar(grammar: Grammar) -> None:
    require(grammar.tags and grammar.root <= MAX_SYMBOLS, "it has no tags, or too many symbols")
    require(grammar.labels[:1] == (WRAPPER_CHAIN,), "its first label is not the root's")
    lengths = [len(chain) for chain in grammar.labels[1:]]
    require(all(1 <= length <= LONGEST_CHAIN for length in lengths), "a chain has a bad length")
    for names in (grammar.labels, grammar.tags):
        require(len(set(names)) == len(names), "it lists a label or a tag twice")
    cap = grammar.max_projections
    require(type(cap) is int and 0 < cap < 2**31, "its cap on projections is out of range")


def _validate_words(config: NetworkConfig, lexicon: Lexicon, tags: int) -> None:
    if config.predicts_words:
        _validate_emissions(lexicon.emissions, lexicon.features, tags)
    else:
        require(not any(map(np.size, lexicon.emissions)), "it has tables that it cannot use")
        shapes = [[table.ndim for table in each] for each in (lexicon.emissions, no_emissions())]
        require(shapes[0] == shapes[1], "a table has the wrong shape")


def _validate_emissions(emissions: Emissions, features: Features, tags: int) -> None:
    words, forms = len(features.words), len(features.forms) + 1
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
