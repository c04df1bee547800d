"""The word model in plain NumPy: for one word, or for all the known ones at once."""

from __future__ import annotations

import math
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from gardenpath.model.arithmetic import embed, log_softmax, predict, softmax
from gardenpath.model.features import (
    CASELESS,
    CASING,
    CASINGS,
    FEATURES,
    FORM,
    LISTED,
    LOWER,
    TITLE,
    UPPER,
    casing,
    recased,
)
from gardenpath.model.model import Model
from gardenpath.model.words.emissions import NEW_WORD_LOGPROB
from gardenpath.model.words.spelling import Speller

_HISTORIES_AT_ONCE = 100  # bounds the memory of [history, entry]

Summary = np.ndarray | None  # of the words before, if the model makes one


class Candidate(NamedTuple):
    """One way to produce a word."""

    tag: int
    entry: int = 0
    logprob: float = 0.0  # of the word given the entry, but for a new word's spelling


class KnownTokens(NamedTuple):
    """Each listed word in lower case, with a capital, and in capitals."""

    tokens: list[str]
    words: np.ndarray  # [token] -> its listed word
    casings: np.ndarray  # [token]


class WordModel:
    def __init__(self, model: Model) -> None:
        self._weights, self._tied = model.weights, model.config.network.vocabulary == "words"
        self._features, self._emissions = model.lexicon.features, model.lexicon.emissions
        self._speller = Speller(self._features, model.config.network)

    def candidates(self, row: np.ndarray, given: int = -1) -> list[Candidate]:
        """The tags to try for a word: the `given` one, or else the usual ones."""
        e, listed, form = self._emissions, row[LISTED], row[FORM]
        pairs = range(e.pair_start[listed], e.pair_start[listed + 1]) if listed >= 0 else ()
        seen = {e.pair_tag[pair]: pair for pair in pairs}
        unsettled = listed < 0 or not e.word_settled[listed]
        word_logprob = e.word_logprob[form] if listed >= 0 else NEW_WORD_LOGPROB
        found = []
        for tag in range(e.tail_entry.shape[1]) if given < 0 else (given,):
            if (pair := seen.get(tag)) is not None:
                if given >= 0 or e.pair_usual[pair]:
                    found.append(Candidate(tag, e.pair_entry[pair], float(e.pair_logprob[pair])))
            elif given >= 0 or (unsettled and e.tail_usual[form, tag]):
                logprob = float(e.tail_logprob[form, tag] + word_logprob)
                found.append(Candidate(tag, e.tail_entry[form, tag], logprob))
        return found

    def logprob(
        self, history: np.ndarray, summary: Summary, row: np.ndarray, candidate: Candidate
    ) -> float:
        """The log-probability of the word's class, its entry, the word in that, and its casing."""
        emissions, entry = self._emissions, candidate.entry
        classes, entries = (
            slice(*np.searchsorted(groups, [group, group + 1]))
            for groups, group in (
                (emissions.class_tag, candidate.tag),
                (emissions.entry_class, emissions.entry_class[entry]),
            )
        )
        given_tag = self._entry_logprobs(history[None], summary, classes, entries)
        logprob = candidate.logprob + float(given_tag[0, entry - entries.start])
        if row[CASING] < CASINGS:
            bias = self._weights["entry_casing_bias"][entry]
            scores = predict(self._weights, "casing", history) + bias
            logprob += float(log_softmax(scores)[row[CASING]])
        return logprob

    def vector(self, row: np.ndarray, candidate: Candidate) -> np.ndarray:
        tag = self._weights["embed_tag"][candidate.tag]
        if self._tied:
            return tag + embed(self._weights, row[: len(FEATURES)])
        return tag + self._weights["embed_pair"][candidate.entry]

    def spelling(self, token: str) -> tuple[float, bool]:
        """The log-probability that the search leaves out, and whether the token is unknown."""
        row = self._features.row(token)
        return self._speller.logprob(token, row), row[LISTED] < 0

    def log_frequency(self, token: str) -> float:
        """The base-2 log of a word's share of the training tokens, with add-one smoothing."""
        word, starts = self._features.row(token)[LISTED], self._emissions.pair_start
        count = self._emissions.pair_count[starts[word] : starts[word + 1]].sum() * (word >= 0)
        return math.log2((count + 1) / (self._training_tokens + len(self._features.words) + 1))

    def known_probabilities(
        self, tags: np.ndarray, histories: np.ndarray, summary: Summary
    ) -> np.ndarray:
        """Each known token's probability under its usual tags. `tags` is P(history, tag)."""
        emissions = self._emissions
        entries = np.zeros((len(emissions.entry_class), CASELESS + 1))
        for first in range(0, len(tags), _HISTORIES_AT_ONCE):
            some = slice(first, first + _HISTORIES_AT_ONCE)
            entries += self._entry_probabilities(tags[some], histories[some], summary)
        within = np.exp(emissions.pair_logprob) * emissions.pair_usual
        owners = np.repeat(np.arange(len(emissions.pair_start) - 1), np.diff(emissions.pair_start))
        words = [
            np.bincount(owners, column[emissions.pair_entry] * within, len(emissions.pair_start))
            for column in entries.T
        ]
        return np.array(words)[self.known.casings, self.known.words]

    @cached_property
    def known(self) -> KnownTokens:
        found = [(word, number, CASELESS) for number, word in enumerate(self._features.words)]
        if self._features.fold_case:
            found = [
                (token, number, casing(token))
                for word, number, _ in found
                for token in dict.fromkeys(recased(word, each) for each in (LOWER, TITLE, UPPER))
                if token.lower() == word
            ]
        tokens, words, casings = zip(*found, strict=True)
        return KnownTokens(list(tokens), np.array(words), np.array(casings))

    def entry_vectors(self) -> np.ndarray:
        """[entry, width]. With a vocabulary of words they are tied to the input embeddings."""
        if self._tied:
            return embed(self._weights, self._emissions.entry_features)
        return self._weights["embed_entry"]

    @cached_property
    def _entry_vectors(self) -> np.ndarray:
        return self.entry_vectors()

    @cached_property
    def _training_tokens(self) -> int:
        return int(self._emissions.pair_count.sum())

    def _entry_logprobs(
        self, histories: np.ndarray, summary: Summary, classes: slice, entries: slice
    ) -> np.ndarray:
        """[history, entry], given the entry's tag. The slices hold whole tags and whole classes."""
        weights, emissions = self._weights, self._emissions
        queries = predict(weights, "query", histories) + (0 if summary is None else summary)
        scores = queries @ weights["embed_class"][classes].T + weights["class_bias"][classes]
        of_classes = _log_softmax_by_group(scores, emissions.class_tag[classes])
        scores = queries @ self._entry_vectors[entries].T + weights["entry_bias"][entries]
        groups = emissions.entry_class[entries]
        return _log_softmax_by_group(scores, groups) + of_classes[:, groups - classes.start]

    def _entry_probabilities(
        self, tags: np.ndarray, histories: np.ndarray, summary: Summary
    ) -> np.ndarray:
        """[entry, casing], summed over the histories. The column CASELESS has the entry's whole."""
        emissions, every = self._emissions, slice(0, None)
        entries = np.exp(self._entry_logprobs(histories, summary, every, every))
        entries = entries * tags[:, emissions.class_tag[emissions.entry_class]]
        table = np.zeros((entries.shape[1], CASELESS + 1))
        table[:, CASELESS] = entries.sum(0)
        if self._features.fold_case:
            # A casing's score is the history's plus the entry's, so its softmax is of products.
            scores = predict(self._weights, "casing", histories).astype(np.float64)
            by_history = softmax(scores)
            by_entry = np.exp(self._weights["entry_casing_bias"].astype(np.float64))
            table[:, :CASELESS] = by_entry * ((entries / (by_history @ by_entry.T)).T @ by_history)
        return table


def _log_softmax_by_group(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """`groups` numbers the columns, as in 4, 4, 5, 6, 6."""
    groups = groups - groups[0]
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    shifted = scores - np.maximum.reduceat(scores, starts, 1)[:, groups]
    return shifted - np.log(np.add.reduceat(np.exp(shifted), starts, 1))[:, groups]


_word_models: WeakKeyDictionary[Model, WordModel] = WeakKeyDictionary()


def word_model_of(model: Model) -> WordModel:
    return _word_models.get(model) or _word_models.setdefault(model, WordModel(model))
