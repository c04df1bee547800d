"""The text of a node, and its place in its sentence."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from gardenpath.nodes.labels import EMPTY_TAG
from gardenpath.tregex.tree_arrays import TreeArrays


class Place(NamedTuple):
    text: str
    start: int
    end: int
    start_char: int | None
    end_char: int | None


class Wording:
    """One tree's sentence: as it was typed, or else its words, without empty elements."""

    def __init__(
        self,
        arrays: TreeArrays,
        tree: int,
        words: Sequence[str] | None = None,
        text: str | None = None,
        offsets: Sequence[Sequence[int]] | None = None,
        places: Sequence[Sequence[int]] | None = None,
    ) -> None:
        """`places` are those of the tokens in `text`, where their `offsets` do not show them."""
        root = arrays.roots.item(tree)
        self._arrays, self._first = arrays, arrays.words_before.item(root)
        self._offsets = None
        if text is not None and offsets:
            self.text, self._offsets = text, offsets
            origin = 0 if places else offsets[0][0]
            self._starts = [start - origin for start, _ in places or offsets]
            self._ends = [end - origin for _, end in places or offsets]
            return
        nodes = arrays.word_nodes[self._first : arrays.words_before[arrays.end[root]]]
        spelled = arrays.vocabulary.spellings.__getitem__
        tags = map(spelled, arrays.label[nodes - 1].tolist())
        words = words or list(map(spelled, arrays.label[nodes].tolist()))
        spaced = [
            "" if tag.startswith(EMPTY_TAG) else f"{word} "
            for word, tag in zip(words, tags, strict=True)
        ]
        self.text = "".join(spaced)[:-1]
        self._starts = list(accumulate(map(len, spaced), initial=0))
        self._ends = [start - 1 for start in self._starts[1:]]

    def place(self, node: int) -> Place:
        start, end, first, last = self._bounds(node)
        if self._offsets is None:
            return Place(self.text[first:last], start, end, None, None)
        start_char = self._offsets[start][0]
        end_char = self._offsets[end - 1][1] if end > start else start_char
        return Place(self.text[first:last], start, end, start_char, end_char)

    def context(self, node: int, width: int) -> tuple[str, str]:
        """Up to so many characters on each side."""
        _, _, first, last = self._bounds(node)
        return self.text[max(0, first - width) : first], self.text[last : last + width]

    def _bounds(self, node: int) -> tuple[int, int, int, int]:
        """In tokens, and in characters of `text`."""
        before = self._arrays.words_before
        start = before.item(node) - self._first
        end = before.item(self._arrays.end[node]) - self._first
        first = self._starts[start]
        return start, end, first, max(first, self._ends[end - 1]) if end > start else first
