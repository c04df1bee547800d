"""Treebanks as they are distributed: files, folders and archives."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gardenpath.errors import GardenpathError, warn
from gardenpath.files.folders import list_folder, readmes
from gardenpath.files.reading import (
    BYTE_ORDER_MARK,
    STANDARD_INPUT,
    StrPath,
    display_name,
    read_lines,
)
from gardenpath.trees.brackets import read_brackets, read_one
from gardenpath.trees.clean import clean_tree
from gardenpath.trees.corpus_search import is_corpus_search, without_lemmas, writes_lemmas
from gardenpath.trees.formats.reading import Gaps, read_continuous
from gardenpath.trees.formats.signs import treebank_format, with_start
from gardenpath.trees.tree import Tree

_CORPUS_SEARCH_SUFFIX = ".psd"


def read_trees(
    paths: StrPath | Iterable[StrPath],
    *,
    encoding: str = "utf-8",
    keep_function_tags: bool = False,
    clean: bool = True,
) -> Iterator[Tree]:
    """The trees of files and folders, in order. Cleaned, a tree with no word is `Tree("TOP")`."""
    return (tree for tree, _ in read_located(paths, encoding, keep_function_tags, clean))


def read_located(
    paths: StrPath | Iterable[StrPath],
    encoding: str = "utf-8",
    keep_function_tags: bool = False,
    clean: bool = True,
) -> Iterator[tuple[Tree, str]]:
    """As `read_trees`, with each tree's place: "FILE, line N"."""
    gaps = Gaps()
    for path in treebank_files(paths, encoding):
        lines, name = read_lines(path, encoding), display_name(path)
        yield from located_trees(lines, name, keep_function_tags, clean, gaps)
    gaps.report()


def located_trees(
    lines: Iterable[str],
    name: str,
    keep_function_tags: bool = False,
    clean: bool = True,
    gaps: Gaps | None = None,
) -> Iterator[tuple[Tree, str]]:
    """As `read_located`, for the lines of one input. It is for the caller to report `gaps`."""
    start, lines = with_start(lines)
    if format := treebank_format(start):
        written = read_continuous(format, lines, name, clean, gaps or Gaps())
    else:
        written = read_brackets(lines, name, Tree)
    is_psd = _CORPUS_SEARCH_SUFFIX in Path(name.lower()).suffixes
    cleaned, line = _Cleaner(keep_function_tags, is_psd), 0
    for tree, line in written:
        yield cleaned(tree) if clean else tree, f"{name}, line {line}"
    if not line and start.lstrip(BYTE_ORDER_MARK).lstrip().startswith("<"):
        if not format and "<?xml" in start:
            raise GardenpathError(
                f"{name} is XML, but not that of TIGER, Alpino or AnCora, and it holds no "
                "bracketed tree; convert it to one of those, or leave it out"
            )
        warn(f"{name} holds markup, but no tree")


def parse_tree(text: str, *, clean: bool = True, keep_function_tags: bool = False) -> Tree:
    """The one tree in a string."""
    tree = read_one(text, Tree)
    return _Cleaner(keep_function_tags)(tree) if clean else tree


@dataclass
class _Cleaner:
    """Cleans the trees of one input, and remembers whether its words have lemmas."""

    keep_function_tags: bool
    is_psd: bool = False
    has_lemmas: bool = False

    def __call__(self, written: Tree) -> Tree:
        tree = clean_tree(
            written, keep_function_tags=self.keep_function_tags, corpus_search=self.is_psd
        )
        if not is_corpus_search(written, self.is_psd or self.has_lemmas):
            return tree
        if words := tree.leaves():
            self.has_lemmas = writes_lemmas(written, words, self.has_lemmas)
        return without_lemmas(tree) if self.has_lemmas else tree


def treebank_files(
    paths: StrPath | Iterable[StrPath], encoding: str = "utf-8"
) -> Iterator[StrPath]:
    """The paths, with each folder replaced by the files under it in sorted order."""
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        if path == STANDARD_INPUT or not Path(path).is_dir():
            yield path
            continue
        folder = Path(path)
        listing = list_folder(folder, readmes(folder, partial(holds_trees, encoding), "trees"))
        for message in listing.unreadable.values():
            raise GardenpathError(message)
        if not listing.files:
            raise GardenpathError(
                f"the folder {display_name(path)} holds no treebank file; check the path"
            )
        yield from listing.files


def holds_trees(encoding: str, path: Path) -> bool:
    """Whether the file begins with a tree."""
    try:
        start, lines = with_start(read_lines(path, encoding))
        return bool(treebank_format(start)) or any(True for _ in read_brackets(lines, "", Tree))
    except GardenpathError:
        return False
