"""Which tokens of a text stand for the leaves of a treebank's trees.

The two are matched by their letters and digits, so they may differ in capitals, in punctuation, in
how words are cut and in where sentences end. A tree is matched whole or not at all.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from gardenpath.text.spelling import plain
from gardenpath.trees.tree import Tree

_KEY = 8  # letters, by which trees are looked up
_DISTINCTIVE = 20  # letters; a shorter tree might match by chance within another sentence
_OPENING_TAGS = ("``", "-LRB-", "$", "#")


class Match(NamedTuple):
    tree: Tree
    owners: list[int]  # for each leaf, the place of its token among all those of the text
    tokens: range


def letters_of(token: str) -> str:
    return "".join(filter(str.isalnum, plain(token))).casefold()


class _Text:
    """A position counts its letters."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        self.tokens = [plain(token) for token in chain(*sentences)]
        spelled = [letters_of(token) for token in self.tokens]
        self.letters, self.starts = "".join(spelled), [0, *accumulate(map(len, spelled))]
        self.token_edges = set(self.starts)
        self.sentence_edges = {
            self.starts[first] for first in (0, *accumulate(map(len, sentences)))
        }

    def token_at(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1

    def match(self, tree: Tree, start: int) -> Match:
        """A mark that the text lacks goes with the word before it, or after it if it opens."""
        owners: list[int] = []
        position, end = start, start + len(letters_of("".join(map(plain, tree.leaves()))))
        for leaf, tag in tree.pos():
            last = owners[-1] if owners else -1
            marks = range(
                max(bisect_left(self.starts, position), last + 1), self.token_at(position)
            )
            same = [mark for mark in marks if self.tokens[mark] == plain(leaf)]
            opens = position == start or (tag in _OPENING_TAGS and position < end)
            if same:
                owners.append(same[-1] if position == start else same[0])
            else:
                owners.append(self.token_at(position) if opens or letters_of(leaf) else last)
            position += len(letters_of(leaf))
        return Match(tree, owners, range(self.token_at(start), self.token_at(end - 1) + 1))

    def has_marks_of(self, tree: Tree, match: Match) -> bool:
        tokens = self.tokens[min(match.owners) : max(match.owners) + 1]
        return "".join(tokens) == "".join(map(plain, tree.leaves()))


def matches(trees: Iterable[Tree], sentences: Sequence[Sequence[str]]) -> Iterator[Match]:
    """The trees that the text holds, in the text's order. One may be found many times."""
    text, by_key = _Text(sentences), defaultdict(list)
    for number, tree in enumerate(trees):
        if letters := "".join(map(letters_of, tree.leaves())):
            by_key[letters[:_KEY]].append((number, letters, tree))
    reached, latest = 0, -1
    for start in sorted(text.token_edges):
        if start < reached:
            continue
        is_due, best = start == reached or start in text.sentence_edges, None
        keys = {text.letters[start : start + length] for length in range(1, _KEY + 1)}
        for number, letters, tree in chain(*(by_key.get(key, ()) for key in keys)):
            end = start + len(letters)
            if not text.letters.startswith(letters, start) or end not in text.token_edges:
                continue
            is_next, ends_sentence = number == latest + 1, end in text.sentence_edges
            if len(letters) >= _DISTINCTIVE or (is_due and (is_next or ends_sentence)):
                match = text.match(tree, start)
                merit = (ends_sentence, text.has_marks_of(tree, match), is_next, end, -number)
                if best is None or merit > best[0]:
                    best = merit, match, end, number
        if best:
            _, match, reached, latest = best
            yield match
