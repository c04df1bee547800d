"""A record for each sentence, as brackets, as JSON or as a picture. Each has its line end."""

from __future__ import annotations

import importlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from gardenpath.io.writers.shares import span_shares
from gardenpath.nodes.node import ROOT_LABEL, UNKNOWN_TAG, escape
from gardenpath.trees.dependencies import Dependencies
from gardenpath.trees.parse import EMPTY, OK, Parse
from gardenpath.trees.tree import Tree

if TYPE_CHECKING:
    from gardenpath.decoding.parsed_batch import ParsedBatch

SOURCE_FILE, SOURCE_ROW = "source_file", "source_row"
KEYS = frozenset(
    {"tokens", "tags", "tree", "spans", "logprob", "status"}
    | {"offsets", "span_shares", "alternatives", SOURCE_FILE, SOURCE_ROW}
)
DEPENDENCY_KEYS = frozenset(Dependencies._fields)
ROW_COLUMNS = (
    *("file", "row", "sentence", "start_char", "end_char", "text", "tree", "logprob", "status"),
)
_RENAMED_PREFIX = "input_"
_SHARE_DIGITS = 6
# What some readers of lines take for a line end. Only a treebank's words, and JSON, can hold one.
_LINE_ENDS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_LINE_END = re.compile(f"[{_LINE_ENDS}]")

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class Style(NamedTuple):
    """What a record holds besides the best tree."""

    root: str = ROOT_LABEL
    alternatives: bool = False
    names_files: bool = False


def lines(records: Iterable[str], stand_in: str | Callable[[re.Match[str]], str] = " ") -> str:
    texts = [*records, ""]
    if any(map("".join(texts).__contains__, _LINE_ENDS)):
        texts = [_LINE_END.sub(stand_in, text) for text in texts]
    return "\n".join(texts)


def json_lines(records: Iterable[Mapping[str, Any]]) -> str:
    return lines(map(_encode, records), lambda end: json.dumps(end[0])[1:-1])


def tree_brackets(tree: Tree) -> str:
    return lines([str(tree) if tree.children else ""])


def tree_json(tree: Tree) -> str:
    pairs = tree.pos()
    record = {
        "tokens": [word for word, _ in pairs],
        "tags": [tag for _, tag in pairs],
        "tree": str(tree) if pairs else None,
        "spans": tree.spans() if pairs else [],
        "logprob": None,
        "status": OK if pairs else EMPTY,
    }
    return json_lines([record])


def rendered(module: str, *trees: Tree) -> str:
    """Draw with a module of `drawing`. A blank line follows a tree, or stands for an empty one."""
    render = getattr(importlib.import_module(f"gardenpath.drawing.{module}"), f"render_{module}")

    def drawn(tree: Tree) -> str:
        arcs = tree._arcs() if isinstance(tree, Parse) else None
        return render(tree, arcs) if arcs else render(tree)

    return "".join(f"{drawn(tree)}\n\n" for tree in trees if tree.children) or "\n"


def batch_rendered(module: str, parsed: ParsedBatch, style: Style) -> str:
    sentences = range(len(parsed.sentences))
    return "".join(rendered(module, *parsed.parses(index, style.root)) for index in sentences)


def batch_brackets(parsed: ParsedBatch, style: Style) -> str:
    return lines(_brackets(parsed, style.root, style.alternatives))


def batch_json(parsed: ParsedBatch, style: Style) -> str:
    return json_lines(_json(parsed, *style))


def batch_rows(parsed: ParsedBatch, style: Style) -> str:
    """For a table, each row's cells and fields as a line of JSON. See `ROW_COLUMNS`."""
    rows: list[dict[str, Any]] = []
    for sentence, record in zip(parsed.sentences, _json(parsed, *style), strict=True):
        file, row, _ = sentence.origin or ("", None, 0)
        offsets: Sequence[Any] = sentence.offsets or [(None, None)]
        text = " ".join(sentence.tokens) if sentence.text is None else sentence.text
        cells = [file, row, None, offsets[0][0], offsets[-1][1], text]
        rows.append({"cells": cells + [record[key] for key in ROW_COLUMNS[-3:]]})
        rows[-1]["fields"] = sentence.carried
    return json_lines(rows)


def all_brackets(parsed: ParsedBatch, root: str) -> list[str]:
    brackets = parsed.trees.brackets()
    if root == ROOT_LABEL:
        return brackets
    return [f"({root}{tree[len(ROOT_LABEL) + 1 :]}" for tree in brackets]


def _flat(tokens: Sequence[str], root: str) -> str:
    """The brackets of `flat_tree`, which may have millions of tokens."""
    words = f") ({UNKNOWN_TAG} ".join(map(escape, tokens))
    return f"({root} ({UNKNOWN_TAG} {words}))"


def _brackets(parsed: ParsedBatch, root: str, alternatives: bool) -> Iterator[str]:
    """The k best trees of a sentence stand one a line, and a blank line ends them."""
    brackets = all_brackets(parsed, root)
    for sentence, numbers in zip(parsed.sentences, parsed.ranked, strict=True):
        for number in numbers:
            yield brackets[number]
        if sentence.tokens and not numbers:
            yield _flat(sentence.tokens, root)
        if alternatives or not sentence.tokens:
            yield ""


def _json(
    parsed: ParsedBatch, root: str, alternatives: bool, names_files: bool
) -> Iterator[dict[str, Any]]:
    found, brackets = parsed.trees, all_brackets(parsed, root)
    keys = KEYS | DEPENDENCY_KEYS if found.has_dependencies else KEYS
    for index, sentence in enumerate(parsed.sentences):
        tokens, numbers = sentence.tokens, parsed.ranked[index]
        record = renamed(sentence.carried, keys) if sentence.carried else {}
        record["tokens"] = tokens
        record["tags"] = found.tags(numbers[0]) if numbers else [UNKNOWN_TAG] * len(tokens)
        if numbers:
            record["tree"] = brackets[numbers[0]]
        else:
            record["tree"] = _flat(tokens, root) if tokens else None
        record["spans"] = found.spans(numbers[0]) if numbers else []
        if tokens:
            record["spans"][:1] = [(root, 0, len(tokens))]
        record["logprob"] = found.logprobs[numbers[0]] if numbers else None
        record["status"] = parsed.status(index)
        if sentence.offsets is not None:
            record["offsets"] = list(sentence.offsets)
        if found.has_dependencies:
            record |= parsed.dependencies(index)._asdict()
        if alternatives:
            record["span_shares"] = _shares(parsed, index)
            record["alternatives"] = [
                {"tree": brackets[number], "logprob": found.logprobs[number]} for number in numbers
            ]
        if sentence.origin and names_files:
            record[SOURCE_FILE] = sentence.origin.file
        if sentence.origin and sentence.carried is not None:
            record[SOURCE_ROW] = sentence.origin.row
        yield record


def _shares(parsed: ParsedBatch, index: int) -> Sequence[float | None]:
    found, numbers = parsed.trees, parsed.ranked[index]
    if not numbers:
        return [None] if index in parsed.failures else []
    trees = [found.as_parsed.spans(number) for number in numbers]
    shares = span_shares(trees, [found.logprobs[number] for number in numbers])
    return [round(share, _SHARE_DIGITS) for share in shares]


def renamed(fields: Mapping[str, Any], ours: frozenset[str]) -> dict[str, Any]:
    """A document's fields, renamed where they would take the place of ours."""
    if ours.isdisjoint(fields):
        return dict(fields)

    def free_name(name: str) -> str:
        while name in ours or name in fields:
            name = _RENAMED_PREFIX + name
        return name

    return {free_name(name) if name in ours else name: value for name, value in fields.items()}
