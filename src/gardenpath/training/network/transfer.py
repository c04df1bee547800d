"""Carrying a model's weights over to a larger grammar and vocabulary, and staying near them."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from gardenpath.derivation.moves import JOINS
from gardenpath.model.model import Model
from gardenpath.training.network.words import word_sources

_NEW_SYMBOL_BIAS = -4.0  # a label or tag that the base lacks starts out unlikely


def _row_names(model: Model) -> dict[str, Sequence[Hashable]]:
    """What each row or column stands for, in the weights whose size can change."""
    grammar, features = model.grammar, model.lexicon.features
    symbols = [*grammar.labels, *grammar.tags, None]
    words = [None, *features.words[: features.embedded]]
    return {
        "decision": [*range(JOINS), *symbols],
        "symbol": symbols,
        "label": grammar.labels,
        "phrase": grammar.phrase_labels,
        "tag": grammar.tags,
        "word": words,
    }


def _indexed_by(name: str) -> str | None:
    if name.startswith("symbol_"):
        return "decision" if name == "symbol_decision" else "symbol"
    if name.startswith("span_labels"):
        return "phrase"
    if name.startswith(("entry_", "embed_pair", "embed_entry")):
        return "entry"
    subject = name.removesuffix("_bias").removeprefix("embed_").removeprefix("predict_")
    return subject if subject in ("label", "tag", "word", "class") else None


def transferred_weights(
    base: Model, model: Model, fresh: dict[str, np.ndarray]
) -> dict[str, np.ndarray]:
    """The `fresh` weights of `model`, overwritten with the base's wherever it has them."""
    old_names, sources = _row_names(base), {}
    for kind, names in _row_names(model).items():
        places = {name: place for place, name in enumerate(old_names[kind])}
        sources[kind] = np.array([places.get(name, -1) for name in names], int)
    if model.config.network.predicts_words:
        sources |= word_sources(base, model)

    weights = {}
    for name, array in fresh.items():
        subject = _indexed_by(name)
        if subject is None:
            # A summary that the base lacks starts out by adding nothing.
            weights[name] = base.weights.get(name, array * (name != "summary_output"))
            continue
        old, new, known = base.weights[name], array, sources[subject] >= 0
        if name.startswith(("predict_", "span_")):
            old, new = old.T, new.T
            if new.ndim == 1:
                new[:] = _NEW_SYMBOL_BIAS
        elif name == "embed_word":
            new[:] = old[0]  # a new word starts as the unknown word that it was
        new[known] = old[sources[subject][known]]
        weights[name] = array
    return weights


def averaged_with_base(model: Model, base: Model, share: float) -> Model:
    """Move each weight this share of the way back to the base's, if the base has that weight."""
    absent = {name: np.full_like(array, np.nan) for name, array in model.weights.items()}
    weights = {}
    for name, old in transferred_weights(base, model, absent).items():
        new = model.weights[name]
        weights[name] = np.where(np.isnan(old), new, new + share * (old - new))
    return replace(model, weights=weights)
