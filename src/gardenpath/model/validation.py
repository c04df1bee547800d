"""Checks of a loaded model. Compiled code checks no bounds, so every shape and index is here."""

import json

from gardenpath.derivation.grammar import Grammar
from gardenpath.derivation.transforms import LONGEST_CHAIN, WRAPPER_CHAIN
from gardenpath.model.checks import require, require_finite, strings
from gardenpath.model.model import Model
from gardenpath.model.wiring import weight_shapes
from gardenpath.model.words.stored import validate_words
from gardenpath.nodes.heads import rules_of

MAX_SYMBOLS = 4000  # labels and tags together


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
    validate_words(config.network, model.lexicon, len(model.grammar.tags))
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
