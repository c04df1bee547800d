"""A sentence's Universal Dependencies: as records, as columns, and as CoNLL-U has them."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

ROOT = "root"
# A word with one of these relations may hang from the head of its phrase's head. In "asked him to
# go", Penn trees put "him" in a clause with "to go", but it is the object of "asked".
MAY_RISE = ("aux", "cop", "expl", "iobj", "obj")


class Word(NamedTuple):
    """The first eight columns of CoNLL-U. Words are numbered from 1, and the root's head is 0."""

    id: int
    form: str
    lemma: str
    upos: str  # the universal tag
    xpos: str  # its tag in the tree
    feats: str  # such as "Case=Nom|Number=Sing", or "" for none
    head: int
    deprel: str


class Dependencies(NamedTuple):
    """The columns that a tree does not have already. They may run on through several sentences."""

    lemmas: list[str]
    upos: list[str]
    feats: list[str]
    heads: list[int]  # as in `Word`
    deprels: list[str]

    @classmethod
    def unparsed(cls, words: Sequence[str]) -> "Dependencies":
        """For a sentence without a tree: all hangs from the first word, and nothing is known."""
        size = len(words)
        heads, deprels = [0, *[1] * size][:size], [ROOT, *["dep"] * size][:size]
        return cls(list(words), ["X"] * size, [""] * size, heads, deprels)

    def part(self, start: int, end: int) -> "Dependencies":
        return Dependencies._make([column[start:end] for column in self])

    def words(self, forms: Sequence[str], tags: Sequence[str]) -> list[Word]:
        lemmas, upos, feats, heads, deprels = self
        return list(map(Word, count(1), forms, lemmas, upos, tags, feats, heads, deprels))

    def head_of(self, start: int, end: int) -> int:
        """The position, from 0, of a phrase's word whose head is outside it, and has not risen."""
        outward = [at for at in range(start, end) if not start < self.heads[at] <= end]
        return next((at for at in outward if self.deprels[at] not in MAY_RISE), outward[-1])


class Multiword(NamedTuple):
    """A token that is several words, such as "don't"."""

    last: int  # the id of its last word
    form: str
    misc: str


class Layout(NamedTuple):
    """What CoNLL-U has of a sentence besides its `Word`s."""

    comments: Sequence[str]  # whole lines
    misc: Sequence[str]  # the last column of each word
    multiwords: Mapping[int, Multiword]  # by the id of the first word


class AnnotatedSentence(NamedTuple):
    words: list[Word]
    layout: Layout
    where: str
