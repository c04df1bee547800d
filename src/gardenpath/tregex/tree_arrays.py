"""Many trees as arrays, with an entry for each node. As in Tregex, a word is a node too.

Nodes are numbered with parents before their children. A *link* gives each node another, or NONE.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from gardenpath.nodes.heads import HeadRules
from gardenpath.nodes.labels import category
from gardenpath.nodes.node import Node, escape, flatten
from gardenpath.tregex.syntax import Labels
from gardenpath.tregex.vocabulary import NONE, Piece, Vocabulary


def count_before(mask: np.ndarray) -> np.ndarray:
    """The sum before each place, and then that of all."""
    sums = np.zeros(len(mask) + 1, np.intp)
    np.cumsum(mask, out=sums[1:])
    return sums


def _sorted_by(depths: np.ndarray) -> np.ndarray:
    # NumPy sorts small types in linear time.
    return np.argsort(depths.astype(np.min_scalar_type(depths.max(initial=0))), kind="stable")


class TreeArrays:
    def __init__(self, vocabulary: Vocabulary, pieces: np.ndarray) -> None:
        self.vocabulary, self._pieces = vocabulary, pieces
        labels, words, closings = vocabulary.columns(pieces)
        tags = np.flatnonzero(words != NONE)
        self.word_nodes = tags + np.arange(1, len(tags) + 1)
        self.size = len(pieces) + len(tags)
        self.is_word = np.zeros(self.size, bool)
        self.is_word[self.word_nodes] = True
        self._piece_nodes = np.flatnonzero(~self.is_word)
        depths = count_before(1 - closings)[:-1]
        self.label = self._interleaved(labels, words[tags])
        self.depth = self._interleaved(depths, depths[tags] + 1)
        self.roots = np.flatnonzero(self.depth == 0)
        self._heads: dict[HeadRules, np.ndarray] = {}
        # These two are set from outside, and only if they are needed.
        self._lemma = np.zeros(
            0, np.intp
        )  # the number of a word's lemma in the vocabulary, or NONE
        self.head = np.zeros(0, np.intp)  # the link from a word to the word that it depends on

    @classmethod
    def of_trees(cls, trees: Iterable[Node], vocabulary: Vocabulary) -> TreeArrays:
        pieces: list[Piece] = []
        for tree in trees:
            due = [0]  # for each node to come whose parent has come, the phrases that it ends
            for label, content in flatten(tree):
                ended = due.pop()
                if isinstance(content, str):
                    pieces.append((escape(label), escape(content), ended + 1))
                elif content:
                    pieces.append((escape(label), None, 0))
                    due += [ended + 1] + [0] * (content - 1)
                else:
                    pieces.append((escape(label), None, ended + 1))
        return cls(vocabulary, vocabulary.of_pieces(pieces))

    def __len__(self) -> int:
        return len(self.roots)

    @cached_property
    def _without_function_tags(self) -> TreeArrays | None:
        labels, words, closings = self.vocabulary.columns(self._pieces)
        phrases = np.flatnonzero((words == NONE) & (closings == 0))
        distinct, which = np.unique(labels[phrases], return_inverse=True)
        spelled = [self.vocabulary.spellings[label] for label in distinct.tolist()]
        if all(label == category(label) for label in spelled):
            return None
        pieces = self._pieces.copy()
        bare = self.vocabulary.of_pieces([(category(label), None, 0) for label in spelled])
        pieces[phrases] = bare[which]
        return TreeArrays(self.vocabulary, pieces)

    def without_function_tags(self) -> TreeArrays:
        """The same trees with bare labels. The nodes keep their numbers."""
        return self._without_function_tags or self

    def words(self) -> list[str]:
        return [self.vocabulary.spellings[word] for word in self.label[self.word_nodes].tolist()]

    def _interleaved(self, of_pieces: np.ndarray, of_words: np.ndarray) -> np.ndarray:
        values = np.empty(self.size, np.intp)
        values[self._piece_nodes], values[self.word_nodes] = of_pieces, of_words
        return values

    def set_lemmas(self, words: np.ndarray, lemmas: Sequence[str]) -> None:
        self._lemma = np.full(self.size, NONE)
        self._lemma[words] = self.vocabulary.of_strings(lemmas)

    def described(self, labels: Labels) -> np.ndarray:
        listed = self.vocabulary.listed(labels)
        listed = np.append(listed, False)[self._lemma] if labels.lemma else listed[self.label]
        if labels.root:
            listed[self.roots] = True
        return ~listed if labels.negated else listed

    def label_counts(self) -> tuple[dict[str, int], dict[str, int]]:
        """How often each tag occurs, and each label of a phrase."""
        is_phrase = ~self.is_word
        is_phrase[self.word_nodes - 1] = False

        def counted(labels: np.ndarray) -> dict[str, int]:
            counts, spellings = np.bincount(labels), self.vocabulary.spellings
            return {
                spellings[label]: counts.item(label) for label in np.flatnonzero(counts).tolist()
            }

        return counted(self.label[self.word_nodes - 1]), counted(self.label[is_phrase])

    def spelling(self, node: int) -> str:
        return self.vocabulary.spellings[self.label[node]]

    def brackets(self, node: int) -> str:
        """A subtree on one line."""
        if self.is_word[node]:
            return self.spelling(node)
        end, words, depth = self.end.item(node), self.words_before.item, self.depth.item
        pieces = self._pieces[node - words(node) : end - words(end)].tolist()
        text = "".join(map(self.vocabulary.brackets.__getitem__, pieces))
        outer = depth(node) - (depth(end) if end < self.size else 0)
        return text[: -1 - outer]  # the last piece may close the node's ancestors too

    def total(self, values: np.ndarray) -> np.ndarray:
        """The sum in each tree, of a number for each node."""
        return np.add.reduceat(values, self.roots, dtype=np.intp)

    @cached_property
    def tree(self) -> np.ndarray:
        return np.cumsum(self.depth == 0) - 1

    @cached_property
    def words_before(self) -> np.ndarray:
        return count_before(self.is_word)

    @cached_property
    def is_leaf(self) -> np.ndarray:
        """A word, or a phrase that is empty."""
        return np.diff(self.depth, append=0) <= 0

    @cached_property
    def _by_level(self) -> np.ndarray:
        """The nodes below the roots, in an order in which sisters are neighbours."""
        return _sorted_by(self.depth)[len(self.roots) :]

    @cached_property
    def _families(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each run of sisters starts in that order, and its length."""
        starts = np.flatnonzero(~self.is_leaf[self._by_level - 1])
        return starts, np.diff(starts, append=len(self._by_level))

    def _placed(self, by_level: np.ndarray) -> np.ndarray:
        values = np.full(self.size, NONE)
        values[self._by_level] = by_level
        return values

    @cached_property
    def parent(self) -> np.ndarray:
        starts, lengths = self._families
        return self._placed(np.repeat(self._by_level[starts] - 1, lengths))

    @cached_property
    def sisters_before(self) -> np.ndarray:
        starts, lengths = self._families
        return self._placed(np.arange(len(self._by_level)) - np.repeat(starts, lengths))

    @cached_property
    def sisters_after(self) -> np.ndarray:
        _, lengths = self._families
        return self._placed(np.repeat(lengths - 1, lengths)) - np.maximum(self.sisters_before, 0)

    @cached_property
    def next_sister(self) -> np.ndarray:
        return np.where(self.sisters_after > 0, self._placed(np.roll(self._by_level, -1)), NONE)

    @cached_property
    def previous_sister(self) -> np.ndarray:
        return np.where(self.sisters_before > 0, self._placed(np.roll(self._by_level, 1)), NONE)

    @cached_property
    def end(self) -> np.ndarray:
        """The number after a node's last descendant. At each depth, nodes close as they opened."""
        closings = 1 - np.diff(self.depth, append=0)
        last = np.repeat(np.arange(self.size), closings)
        depths = self.depth[last] - np.arange(self.size) + count_before(closings)[last]
        ends = np.empty(self.size, np.intp)
        ends[np.concatenate([self.roots, self._by_level])] = last[_sorted_by(depths)] + 1
        return ends

    @cached_property
    def edges(self) -> tuple[np.ndarray, np.ndarray]:
        """The gaps between leaves at which each node starts and ends. No two trees share one."""
        leaves = count_before(self.is_leaf)
        return leaves[:-1] + self.tree, leaves[self.end] + self.tree

    def is_head(self, rules: HeadRules) -> np.ndarray:
        """Whether each node is the head child of its parent."""
        if rules not in self._heads:
            starts, lengths = self._families
            spellings, known = self.vocabulary.spellings, self.vocabulary.heads
            several = np.flatnonzero(lengths > 1)
            children = self.label[self._by_level].tolist()
            parents = self.label[self._by_level[starts[several]] - 1].tolist()
            places = []
            for parent, start, length in zip(
                parents, starts[several].tolist(), lengths[several].tolist(), strict=True
            ):
                labels = children[start : start + length]
                if (key := (rules, parent, *labels)) not in known:
                    known[key] = rules.head_index(spellings[parent], [spellings[i] for i in labels])
                places.append(known[key])
            heads = starts.copy()
            heads[several] += np.array(places, np.intp)
            self._heads[rules] = np.zeros(self.size, bool)
            self._heads[rules][self._by_level[heads]] = True
        return self._heads[rules]
