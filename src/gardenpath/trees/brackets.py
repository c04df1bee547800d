"""Bracket notation to trees, exactly as written: `clean` knows what the labels mean."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import BYTE_ORDER_MARK
from gardenpath.nodes.labels import is_wrapper
from gardenpath.nodes.node import N
from gardenpath.trees import greynir
from gardenpath.trees.bare_words import with_plain_words, writes_bare_words
from gardenpath.trees.escapes import Run, with_penn_escapes

# Between trees: the Penn Treebank's banner, comments, and the Chinese Treebank's SGML.
COMMENT_LINE = re.compile(r"\*x\*|#|;|%|//|<.*>$")
TREE_START = re.compile(r"\s*+\(\s*+[^\s()]*+\s*+(?:\(|$)")
_SGML = r"(?:\s*+</?[A-Za-z][^<>()]*+>)++"
_SGML_BEFORE = re.compile(rf"{_SGML}\s*+(?={TREE_START.pattern})")
_SGML_AFTER = re.compile(rf"(?<=\)){_SGML}\s*+\Z")
_BLOCK_COMMENTS = {"/*": "*/", "/~*": "*~/"}
_LINE_END = re.compile(r"\r\n?|\n")

_Empty = dict[int, Callable[[], int]]  # by its id, each node that lacks a word, with its line


def read_brackets(lines: Iterable[str], name: str, kind: type[N]) -> Iterator[tuple[N, int]]:
    """Each tree with the line on which it starts. `name` is the input's name in errors."""
    bare_words = False  # whether the tree before had all its words in brackets
    for text, first_line in _balanced_runs(lines, name):
        for written, line, empty in _parse(text, name, first_line, kind):
            tree = written
            if empty or bare_words:
                bare_words = writes_bare_words(written, bare_words)
                tree = with_plain_words(written, bare_words)
                for node in tree.subtrees():
                    if id(node) in empty:
                        raise GardenpathError(
                            f"{name}, line {empty[id(node)]()}: ({node.label[:40]}) is empty; "
                            "write a word as (TAG word), and its brackets as -LRB- and -RRB-"
                        )
            yield tree, line


def read_one(text: str, kind: type[N]) -> N:
    trees = [tree for tree, _ in read_brackets(io.StringIO(text, newline=""), "the text", kind)]
    if len(trees) != 1:
        raise GardenpathError(f"expected one tree, but the text holds {len(trees)}")
    return trees[0]


def _balanced_runs(lines: Iterable[str], name: str) -> Iterator[tuple[str, int]]:
    """Join lines until their brackets close, skipping what may stand between trees."""
    run: Run | None = None
    first_line = 0
    comment_end = ""
    is_greynir = False

    def joined(run: Run) -> tuple[str, int]:
        text = _SGML_AFTER.sub("", text) if ">" in (text := run.text()) else text
        return greynir.without_notes(text) if is_greynir else text, run.first_line

    for number, line in enumerate(lines, 1):
        if run and run.ends_before(line):
            yield joined(run)
            run = None
        if not run:
            # Files joined with cat have byte-order marks in the middle.
            indented = line.lstrip(BYTE_ORDER_MARK)
            line = indented.lstrip()
            if not comment_end:
                first_line = number
                if line.startswith("/"):
                    comment_end = _BLOCK_COMMENTS.get(line[:2]) or _BLOCK_COMMENTS.get(line[:3], "")
            if comment_end:
                _, ended, line = line.partition(comment_end)
                if ended:
                    comment_end, first_line, line = "", number, line.lstrip()
            if line.startswith("<") and (tags := _SGML_BEFORE.match(line)):
                line = line[tags.end() :]
            if not line or COMMENT_LINE.match(line.rstrip()):
                continue
            run = Run(first_line, len(indented) - len(line))
        if is_greynir := is_greynir or greynir.is_greynir_line(line):
            line = with_penn_escapes(line)
        run.add(line)
        if run.is_closed():
            yield joined(run)
            run = None
    if comment_end:
        raise GardenpathError(f"{name}, line {first_line}: end this comment with {comment_end}")
    if run:
        yield joined(run)


@lru_cache(maxsize=1 << 16)  # treebanks repeat themselves, and trees then share their strings
def _read_piece(piece: str) -> tuple[str, str, int, str]:
    """The text from one "(" to the next as label, word, number of ")" and any stray text."""
    inside, closed, after = piece.partition(")")
    label, *rest = inside.split(None, 1) or [""]
    word = rest[0].strip() if rest else ""
    if not closed:
        return label, "", 0, word
    if label and not word:
        word = inside.removeprefix(f"{label} ") if inside.startswith(f"{label} ") else ""
    return label, word, 1 + after.count(")"), after.replace(")", " ").strip()


def _parse(text: str, name: str, line: int, kind: type[N]) -> Iterator[tuple[N, int, _Empty]]:
    before, *pieces = text.split("(")
    if before:
        raise GardenpathError(f"{name}, line {line}: {_outside_a_tree(before)}")
    # `line` is that of pieces[start], where the current tree begins.
    start = 0
    unclosed: list[tuple[str, list[N]]] = []
    empty: _Empty = {}

    def line_of(index: int, within: str = "") -> int:
        return line + len(_LINE_END.findall("(".join([*pieces[start:index], within])))

    def error(at_line: int, problem: str) -> GardenpathError:
        return GardenpathError(f"{name}, line {at_line}: {problem}")

    for index, piece in enumerate(pieces):
        label, word, closes, stray = _read_piece(piece)
        if stray:
            problem = f"{stray[:40]!r} has no tag of its own; write each word as (TAG word)"
            raise error(line_of(index, piece.rpartition(stray.split()[0])[0]), problem)
        if not unclosed:
            if index:
                line, start = line_of(index), index
        elif (
            pieces[index - 1][-1:] in "\r\n" and unclosed[-1][1] and is_wrapper(label, inside=True)
        ):
            raise error(line, f"this tree lacks a ')' before the next, on line {line_of(index)}")
        if not closes:
            unclosed.append((label, []))
            continue
        if closes > len(unclosed) + 1:
            raise error(
                line_of(index, piece.rpartition(")")[0]),
                "a ')' closes nothing; remove it, or write a ')' that is a word as -RRB-",
            )
        node = kind(label, (word,) if word else ())
        if not word and not (is_wrapper(label) and (not unclosed or is_wrapper(unclosed[-1][0]))):
            empty[id(node)] = partial(line_of, index)
        for _ in range(closes - 1):
            label, children = unclosed.pop()
            children.append(node)
            node = kind(label, children)
        if unclosed:
            unclosed[-1][1].append(node)
        else:
            yield node, line, empty
            empty = {}
    if unclosed:
        raise error(line, "the tree that starts here is never closed; add the missing ')'")


def _outside_a_tree(text: str) -> str:
    if text.startswith(")"):
        return "a ')' closes nothing; remove it"
    return (
        f"expected a tree such as (NP (NN tea)), but found {text.strip()[:40]!r}; "
        "remove it, or start its line with #"
    )
