"""The probability of every word that may come next, quickly enough to find at each word."""

import numpy as np

from gardenpath.model.arithmetic import predict
from gardenpath.model.model import Model
from gardenpath.model.words.plain import Summary, word_model_of


class NextWords:
    """The fast twin of `WordModel.known_probabilities`, for words in any letter case.

    That scores the vocabulary for each derivation. This scores each tag's words once, from the
    mean of the derivations' history vectors, weighted by how much each expects the tag.
    """

    def __init__(self, model: Model) -> None:
        self._weights, self._emissions = model.weights, model.lexicon.emissions
        emissions = self._emissions
        self._entry_vectors = word_model_of(model).entry_vectors()
        self._entry_tags = emissions.class_tag[emissions.entry_class]
        pairs = np.diff(emissions.pair_start)
        self._pair_words = np.repeat(np.arange(len(pairs)), pairs)
        self._pair_shares = np.exp(emissions.pair_logprob) * emissions.pair_usual

    def probabilities(
        self, tags: np.ndarray, histories: np.ndarray, summary: Summary
    ) -> np.ndarray:
        """For each word of the vocabulary. `tags` is P(history, tag)."""
        weights, emissions, totals = self._weights, self._emissions, tags.sum(0)
        means = (tags / np.maximum(totals, 1e-300)).T.astype(np.float32) @ histories
        queries = predict(weights, "query", means) + (0 if summary is None else summary)
        scores = _scores(weights["embed_class"], queries, emissions.class_tag)
        classes = _softmax_by_group(scores + weights["class_bias"], emissions.class_tag)
        scores = _scores(self._entry_vectors, queries, self._entry_tags)
        entries = _softmax_by_group(scores + weights["entry_bias"], emissions.entry_class)
        entries *= (classes * totals[emissions.class_tag])[emissions.entry_class]
        return np.bincount(self._pair_words, entries[emissions.pair_entry] * self._pair_shares)


def _scores(vectors: np.ndarray, queries: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """Each vector times the query of its tag. The tags ascend."""
    by_tag = np.split(vectors, np.searchsorted(tags, np.arange(1, len(queries))))
    return np.concatenate([its @ query for its, query in zip(by_tag, queries, strict=True)])


def _softmax_by_group(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    odds = np.exp(scores, dtype=np.float64)  # 64 bits leave room for any score
    return odds / np.bincount(groups, odds)[groups]
