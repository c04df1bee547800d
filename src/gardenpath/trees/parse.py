"""A tree that the parser gave to a sentence, with what it knows of that sentence."""

from collections.abc import Iterable
from typing import Any

from gardenpath.languages import Language
from gardenpath.trees.tree import Tree

OK, EMPTY, FALLBACK = "ok", "empty", "fallback"


class Parse(Tree):
    """The root of a parsed sentence. It equals any `Tree` with the same labels and words."""

    __slots__ = ("_language", "logprob", "offsets", "status", "text")

    _language: Language | None  # of its model, for head rules
    status: str  # ok, empty or fallback
    logprob: float | None  # natural log; None unless the status is ok
    text: str | None  # as typed, from the first token to the last; None if it came as tokens
    offsets: tuple[tuple[int, int], ...] | None  # of each token, in the string that was given

    def __init__(
        self,
        tree: Tree,
        status: str,
        logprob: float | None = None,
        text: str | None = None,
        offsets: Iterable[tuple[int, int]] | None = None,
        _language: Language | None = None,
    ) -> None:
        super().__init__(tree.label, tree.children)
        object.__setattr__(self, "_language", _language)
        object.__setattr__(self, "status", status)
        object.__setattr__(self, "logprob", logprob)
        object.__setattr__(self, "text", text)
        object.__setattr__(self, "offsets", None if offsets is None else tuple(offsets))

    def __reduce__(self) -> tuple[Any, ...]:
        tree = Tree(self.label, self.children)
        return Parse, (tree, self.status, self.logprob, self.text, self.offsets, self._language)
