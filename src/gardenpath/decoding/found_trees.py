"""The trees of many sentences as flat arrays, and their brackets without a Python object a node."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gardenpath.kernels.beam.trees import FlatTrees
from gardenpath.nodes.node import ROOT_LABEL, escape
from gardenpath.trees.columns import Columns
from gardenpath.trees.dependencies import Dependencies
from gardenpath.trees.tree import Tree, unflatten


@dataclass(frozen=True)
class Names:
    """The labels and tags by their numbers, and the text that opens a bracket for each."""

    labels: np.ndarray
    tags: np.ndarray
    label_openings: np.ndarray
    tag_openings: np.ndarray

    @classmethod
    def of(cls, labels: Sequence[str], tags: Sequence[str]) -> "Names":
        label_openings = [f" ({escape(label)}" for label in labels]
        label_openings[0] = label_openings[0].lstrip()  # the root
        tag_openings = [f" ({escape(tag)} " for tag in tags]
        return cls(*(np.array(x, object) for x in (labels, tags, label_openings, tag_openings)))


class FoundTrees:
    """The trees that the search found, by number. A sentence's stand together, best first.

    In the arrays, words are counted through all the trees.
    """

    def __init__(
        self,
        names: Names,
        sentences: Sequence[Sequence[str]],
        finished: np.ndarray,
        trees: FlatTrees,
    ) -> None:
        self._names, self._sentences, self._tags, spans = names, sentences, trees.tags, trees.spans
        self._spans = spans[::-1][np.argsort(spans[::-1, 1], kind="stable")]  # parents first
        self._sentence = finished["sentence"].tolist()
        self._word_starts, self._span_starts = ([0, *ends] for ends in trees.ends.T.tolist())
        self._starts = np.searchsorted(finished["sentence"], np.arange(len(sentences) + 1)).tolist()
        self.logprobs: list[float] = finished["logprob"].tolist()
        self._before: FoundTrees | None = None
        self._dependencies: Dependencies | None = None

    def arrays(self) -> tuple[list[str], np.ndarray, np.ndarray]:
        """The words of all the trees, the numbers of their tags, and (label, start, end) rows."""
        words = [word for sentence in self._sentence for word in self._sentences[sentence]]
        return words, self._tags, self._spans

    def relabelled(self, names: Names, labels: np.ndarray) -> "FoundTrees":
        """The same trees, with another label for each span."""
        other = copy.copy(self)
        vars(other).pop("_all_spans", None)
        other._names, other._spans = names, np.column_stack([labels, self._spans[:, 1:]])
        other._before = self
        return other

    def with_dependencies(self, dependencies: Dependencies) -> "FoundTrees":
        other = copy.copy(self)
        other._dependencies = dependencies
        return other

    @property
    def has_dependencies(self) -> bool:
        return self._dependencies is not None

    def dependencies(self, number: int) -> Dependencies:
        assert self._dependencies is not None
        return self._dependencies.part(*self._word_starts[number : number + 2])

    @property
    def as_parsed(self) -> "FoundTrees":
        """The same trees, with the labels that the search gave them."""
        return self._before or self

    def of_sentence(self, sentence: int) -> range:
        return range(self._starts[sentence], self._starts[sentence + 1])

    def tags(self, number: int) -> list[str]:
        return self._all_tags[self._word_starts[number] : self._word_starts[number + 1]]

    def spans(self, number: int) -> list[tuple[str, int, int]]:
        """The (label, start, end) of each phrase, as `Tree.spans` gives them."""
        _, _, labels, starts, ends = self.columns(number)
        return list(zip(labels, starts, ends, strict=True))

    def columns(self, number: int, root: str = ROOT_LABEL) -> Columns:
        """They are copies, so a tree that is kept does not keep its batch."""
        labels, starts, ends = self._all_spans
        own = slice(self._span_starts[number], self._span_starts[number + 1])
        words, labels = self._sentences[self._sentence[number]], labels[own]
        labels[0] = root
        return Columns(words, self.tags(number), labels, starts[own], ends[own])

    @cached_property
    def _all_tags(self) -> list[str]:
        return self._names.tags[self._tags].tolist()

    @cached_property
    def _all_spans(self) -> tuple[list[str], list[int], list[int]]:
        first_words = np.repeat(self._word_starts[:-1], np.diff(self._span_starts))
        starts, ends = (self._spans[:, 1:].T - first_words).tolist()
        return self._names.labels[self._spans[:, 0]].tolist(), starts, ends

    def tree(self, number: int) -> Tree:
        return unflatten(self.columns(number).flatten())

    def brackets(self) -> list[str]:
        """`str(tree)` of every tree."""
        if not self.logprobs:
            return []
        words, _, _ = self.arrays()
        if "(" in (text := "".join(words)) or ")" in text:
            words = [escape(word) if "(" in word or ")" in word else word for word in words]
        names, starts, ends = self._spans.T
        opened = np.bincount(starts, minlength=len(words))
        closed = np.bincount(ends - 1, minlength=len(words)) + 1
        # Each word is a run of pieces: the phrases that it opens, its tag, itself, its closings.
        run_ends = np.cumsum(opened + 2 + closed)
        tag_places = run_ends - closed - 2
        pieces = np.full(run_ends[-1], ")", object)
        pieces[tag_places] = self._names.tag_openings[self._tags]
        pieces[tag_places + 1] = np.array(words, object)
        places = np.arange(len(starts)) + (tag_places - np.cumsum(opened))[starts]
        pieces[places] = self._names.label_openings[names]
        listed = pieces.tolist()
        cuts = run_ends[np.array(self._word_starts[1:]) - 1].tolist()
        return ["".join(listed[start:end]) for start, end in zip([0, *cuts], cuts, strict=False)]
