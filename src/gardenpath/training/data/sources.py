"""What a run learns from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gardenpath.decoding.settings import MAX_TOKENS
from gardenpath.errors import GardenpathError
from gardenpath.files.names import printable_name
from gardenpath.files.reading import StrPath
from gardenpath.languages import Language
from gardenpath.model.model import Model
from gardenpath.trees.tree import Tree
from gardenpath.trees.treebank import read_located


@dataclass(frozen=True)
class Sources:
    gold: Sequence[StrPath]
    dev: Sequence[StrPath]
    shards: Path  # the folder for the trees as numbers
    extra: Sequence[StrPath] = ()
    encoding: str = "utf-8"
    encoder: str | None = None
    base: Model | None = None
    vectors: Path = Path()  # the file for those of a frozen encoder
    function_tags: bool = False  # learn those of the gold trees
    language: Language | None = None  # None is the base's, or else the one that the words show
    text: Sequence[StrPath] = ()  # the gold trees' sentences as running text


class UsableTrees:
    """The trees that have words. Once they are read, it can say what it read and skipped."""

    def __init__(self, paths: Sequence[StrPath], encoding: str, keep_function_tags: bool) -> None:
        self._paths = paths
        self._located = read_located(
            paths, encoding=encoding, keep_function_tags=keep_function_tags
        )
        self._trees = self._tokens = self._wordless = 0
        self._first_wordless = ""

    def __iter__(self) -> Iterator[Tree]:
        for tree, where in self._located:
            length = len(tree.leaves())
            if length > MAX_TOKENS:
                raise GardenpathError(
                    f"{where}: this tree has {length:,} tokens, and the limit is {MAX_TOKENS:,}; "
                    "split it into sentences"
                )
            if length:
                self._trees, self._tokens = self._trees + 1, self._tokens + length
                yield tree
            else:
                self._wordless += 1
                self._first_wordless = self._first_wordless or where
        if not self._trees:
            names = ", ".join(map(str, self._paths))
            raise GardenpathError(
                f"there is no tree with a word in {names}: give a bracketed treebank"
            )

    def facts(self) -> dict[str, Any]:
        files = [printable_name(path) for path in self._paths]
        return {"files": files, "trees": self._trees, "tokens": self._tokens}

    def warnings(self) -> list[str]:
        count = f"{self._wordless:,} tree{'s' * (self._wordless > 1)}"
        message = f"skipped {count} with no word (the first: {self._first_wordless})"
        return [message] if self._wordless else []
