"""What comes next, from the history vectors of the derivations that are about to shift."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from gardenpath.model.features import CASELESS, LISTED, LOWER, TITLE, UPPER, casing, recased
from gardenpath.model.model import Model
from gardenpath.model.network import entry_vectors, log_softmax

_DERIVATIONS_AT_ONCE = 100  # bounds the memory of [derivation, entry]


class Vocabulary(NamedTuple):
    """The known tokens: each listed word in lower case, with a capital, and in capitals."""

    tokens: list[str]
    words: np.ndarray  # [token] -> its listed word
    casings: np.ndarray  # [token]
    entry_vectors: np.ndarray
    total: int  # of tokens in training


_vocabularies: WeakKeyDictionary[Model, Vocabulary] = WeakKeyDictionary()


def vocabulary_of(model: Model) -> Vocabulary:
    if model not in _vocabularies:
        features = model.lexicon.features
        found = [(word, number, CASELESS) for number, word in enumerate(features.words)]
        if features.fold_case:
            found = [
                (token, number, casing(token))
                for word, number, _ in found
                for token in dict.fromkeys(recased(word, each) for each in (LOWER, TITLE, UPPER))
                if token.lower() == word
            ]
        tokens, words, casings = zip(*found, strict=True)
        count = int(model.lexicon.emissions.pair_count.sum())
        _vocabularies[model] = Vocabulary(
            list(tokens), np.array(words), np.array(casings), entry_vectors(model), count
        )
    return _vocabularies[model]


def log_frequency(model: Model, token: str) -> float:
    """Base 2, of its share of the training tokens. One is added to the count of every word."""
    features, emissions = model.lexicon.features, model.lexicon.emissions
    word, count = features.row(token)[LISTED], 0
    if word >= 0:
        count = emissions.pair_count[
            emissions.pair_start[word] : emissions.pair_start[word + 1]
        ].sum()
    return math.log2((count + 1) / (vocabulary_of(model).total + len(features.words) + 1))


def _predict(model: Model, name: str, vectors: np.ndarray) -> np.ndarray:
    return vectors @ model.weights[f"predict_{name}"] + model.weights[f"predict_{name}_bias"]


def tag_probabilities(model: Model, vectors: np.ndarray) -> np.ndarray:
    """[derivation, tag]"""
    return np.exp(log_softmax(_predict(model, "tag", vectors).astype(np.float64)))


def _softmax_by_group(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """`groups` numbers the columns 0, 0, 1, 2, 2..."""
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    weights = np.exp(scores - np.maximum.reduceat(scores, starts, 1)[:, groups])
    return weights / np.add.reduceat(weights, starts, 1)[:, groups]


def _entry_probabilities(model: Model, shares: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """[entry, casing], summed over the derivations. The column CASELESS has the entry's whole."""
    weights, emissions = model.weights, model.lexicon.emissions
    queries = _predict(model, "query", vectors)
    classes = queries @ weights["embed_class"].T + weights["class_bias"]
    classes = _softmax_by_group(classes, emissions.class_tag)
    classes *= (shares[:, None] * tag_probabilities(model, vectors))[:, emissions.class_tag]
    entries = queries @ vocabulary_of(model).entry_vectors.T + weights["entry_bias"]
    entries = _softmax_by_group(entries, emissions.entry_class) * classes[:, emissions.entry_class]
    table = np.zeros((entries.shape[1], CASELESS + 1))
    table[:, CASELESS] = entries.sum(0)
    if model.lexicon.features.fold_case:
        # A casing's score is the history's plus the entry's, so its softmax is made of products.
        by_history = np.exp(log_softmax(_predict(model, "casing", vectors).astype(np.float64)))
        by_entry = np.exp(weights["entry_casing_bias"].astype(np.float64))
        table[:, :CASELESS] = by_entry * ((entries / (by_history @ by_entry.T)).T @ by_history)
    return table


def next_token_probabilities(model: Model, shares: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """[token of the vocabulary], under the tags that its word usually had in training."""
    emissions, vocabulary = model.lexicon.emissions, vocabulary_of(model)
    entries = np.zeros((len(emissions.entry_class), CASELESS + 1))
    for first in range(0, len(shares), _DERIVATIONS_AT_ONCE):
        some = slice(first, first + _DERIVATIONS_AT_ONCE)
        entries += _entry_probabilities(model, shares[some], vectors[some])
    within = np.exp(emissions.pair_logprob) * emissions.pair_usual
    owners = np.repeat(np.arange(len(emissions.pair_start) - 1), np.diff(emissions.pair_start))
    words = [
        np.bincount(owners, column[emissions.pair_entry] * within, len(emissions.pair_start))
        for column in entries.T
    ]
    return np.array(words)[vocabulary.casings, vocabulary.words]
