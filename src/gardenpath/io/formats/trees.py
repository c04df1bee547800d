"""Trees: a treebank's brackets, or the JSON that `parse` wrote."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import BYTE_ORDER_MARK
from gardenpath.io.document import Document
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions
from gardenpath.io.writers.records import DEPENDENCY_KEYS, KEYS, SOURCE_FILE, SOURCE_ROW
from gardenpath.nodes.node import ROOT_LABEL
from gardenpath.text.cutting import Sentence
from gardenpath.trees.tree import Tree
from gardenpath.trees.treebank import located_trees, parse_tree

_WIDEST_GAP = 10_000  # between tokens, in the text that is made from their offsets


def read(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    opening, lines = first_mark(file.lines())
    if opening == "{":
        yield from read_records(lines, file.name, gold_tags=options.gold_tags)
        return
    for tree, where in located_trees(lines, file.name):
        pairs = tree.pos()
        words, tags = [word for word, _ in pairs], [tag for _, tag in pairs]
        sentence = Sentence(words, where, tags if options.gold_tags else None)
        yield Document(" ".join(words), where, sentence=sentence, tree=tree)


def first_mark(pieces: Iterator[str]) -> tuple[str, Iterator[str]]:
    """The first visible character, and all the pieces again."""
    start = []
    for piece in pieces:
        start.append(piece)
        if visible := piece.lstrip(BYTE_ORDER_MARK).lstrip():
            return visible[0], chain(start, pieces)
    return "", iter(start)


def read_records(
    lines: Iterable[str], name: str, clean: bool = True, gold_tags: bool = False
) -> Iterator[Document]:
    """Each has one sentence, and the `file`, `row` and `part` of the document that it was in."""
    last: Document | None = None
    for number, line in enumerate(lines, 1):
        if not (line := line.lstrip(BYTE_ORDER_MARK)).strip():
            continue
        document, record = _record(line, f"{name}, line {number}", clean, gold_tags)
        # Records that were saved without their rows' numbers show their rows only by their fields.
        is_unnumbered = SOURCE_ROW not in record and bool(document.fields)
        if last and _continues(last, document, is_unnumbered):
            document.row, document.part = last.row, last.part
        elif is_unnumbered or document.row:
            document.row = document.row or ((last and last.row) or 0) + 1
            document.part = number
        yield (last := document)


def _continues(last: Document, document: Document, is_unnumbered: bool) -> bool:
    assert last.sentence and document.sentence
    before, after = last.sentence.offsets, document.sentence.offsets
    if not before or not after or before[-1][1] > after[0][0]:
        return False
    same_row = is_unnumbered or last.row == document.row
    return same_row and (last.file, last.fields) == (document.file, document.fields)


def _record(line: str, where: str, clean: bool, gold_tags: bool) -> tuple[Document, dict[str, Any]]:
    try:
        record = json.loads(line)
        brackets = record["tree"]
        tree = Tree(ROOT_LABEL) if brackets is None else parse_tree(brackets, clean=clean)
        tokens, offsets, pairs = record.get("tokens", []), record.get("offsets"), tree.pos()
        if len(tokens) != len(pairs) or not all(isinstance(token, str) for token in tokens):
            tokens, offsets = [word for word, _ in pairs], None
        sentence = Sentence(tokens, where, [tag for _, tag in pairs] if gold_tags else None)
        if offsets:
            sentence = _laid_out(sentence, offsets)
        row, file = int(record.get(SOURCE_ROW) or 0) or None, str(record.get(SOURCE_FILE, ""))
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise GardenpathError(
            f"{where}: this is not a record of parse --format json, with its tree; "
            "for documents that are yet to be parsed, give --input jsonl"
        ) from None
    ours = KEYS | DEPENDENCY_KEYS if record.keys() >= DEPENDENCY_KEYS else KEYS
    fields = {key: value for key, value in record.items() if key not in ours}
    text = sentence.text or " ".join(tokens)
    return Document(text, where, fields, row, file=file, sentence=sentence, tree=tree), record


def _laid_out(sentence: Sentence, offsets: list[Any]) -> Sentence:
    """Rebuild the sentence's text from its tokens and their offsets, if those are in order."""
    pieces, places, position, length = [], [], offsets[0][0], 0
    for token, (start, end) in zip(sentence.tokens, offsets, strict=True):
        if start < position or end < start:
            return sentence
        gap = min(start - position, _WIDEST_GAP)
        pieces += [" " * gap, token]
        places.append((length + gap, length := length + gap + len(token)))
        position = end
    return sentence._replace(text="".join(pieces), offsets=offsets, places=places)
