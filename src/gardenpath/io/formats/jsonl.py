"""JSON Lines: one document a line, with its text in one field."""

import json
from collections.abc import Iterator
from typing import Any

from gardenpath.errors import GardenpathError, warn
from gardenpath.files.reading import BYTE_ORDER_MARK
from gardenpath.io.document import Document
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions
from gardenpath.text.running import blanked
from gardenpath.text.spans import read_spans

_KINDS = {dict: "an object", list: "a list", str: "a string", bool: "true or false"}
_FIELDS_SHOWN = 12
_DEEPEST = 200  # well within what `json` and `pickle` can write


def read(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    documents = _documents(file, "text" if options.field is None else options.field)
    if options.entities is not None:
        return _with_spans(documents, options.entities, file.name, are_entities=True)
    if options.spans is not None:
        return _with_spans(documents, options.spans, file.name, are_entities=False)
    return documents


def _with_spans(
    documents: Iterator[Document], field: str, name: str, are_entities: bool
) -> Iterator[Document]:
    """Tools leave the field out where there are no spans, so only a whole file's lack is odd."""
    document, is_found = None, False
    for document in documents:
        is_found |= field in document.fields
        if (written := document.fields.get(field)) is not None:
            spans = read_spans(written, len(document.text), "character", document.where)
            if are_entities:
                spans = [span._replace(label=None, is_entity=True) for span in spans]
            document.spans = spans
        yield document
    if document and not is_found:
        warn(f"{name}: no document has the field {field!r}, so all were parsed without spans")


def _documents(file: InputFile, field: str) -> Iterator[Document]:
    for row, (where, document) in enumerate(objects(file, f'{{"{field}": "..."}}'), 1):
        yield Document(_text(document, field, where), where, document, row)


def objects(file: InputFile, example: str = "{...}") -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's place, for messages, and its object."""
    for number, line in enumerate(file.lines(), 1):
        # Files joined with cat have byte-order marks in the middle.
        if line := blanked(line).removeprefix(BYTE_ORDER_MARK).rstrip():
            where = f"{file.name}, line {number}"
            yield where, _object(line, where, example)


def _object(line: str, where: str, example: str) -> dict[str, Any]:
    try:
        document = json.loads(line, strict=False)  # a tab may stand in a string as it is
        if line.count("[") + line.count("{") > _DEEPEST and _is_too_deep(document):
            raise RecursionError
    except RecursionError:
        raise GardenpathError(
            f"{where}: this is nested more than {_DEEPEST} levels deep; flatten it"
        ) from None
    except json.JSONDecodeError as error:
        raise GardenpathError(
            f"{where}: this is not JSON ({error.msg}: column {error.pos + 1}); "
            "write each document as one object on one line"
        ) from None
    except ValueError:
        raise GardenpathError(f"{where}: a number has too many digits; put it in quotes") from None
    if not isinstance(document, dict):
        raise GardenpathError(
            f"{where}: this is {_kind(document)}; write each document as one object on one line, "
            f"such as {example}"
        )
    return document


def _text(document: dict[str, Any], field: str, where: str) -> str:
    """It is taken out of the document."""
    if field not in document:
        found = ", ".join(map(repr, list(document)[:_FIELDS_SHOWN])) or "none"
        raise GardenpathError(
            f"{where}: this document has no field {field!r} (it has {found}); "
            "name the one that holds the text with --field"
        )
    text = document.pop(field)
    if not isinstance(text, str | None):
        raise GardenpathError(
            f"{where}: the field {field!r} holds {_kind(text)}, not a string; "
            "name the one that holds the text with --field"
        )
    return text or ""


def _kind(value: object) -> str:
    return "null" if value is None else _KINDS.get(type(value), "a number")


def _is_too_deep(document: object) -> bool:
    level = [document]
    for _ in range(_DEEPEST + 1):
        containers = (value for value in level if isinstance(value, dict | list))
        level = [v for c in containers for v in (c.values() if isinstance(c, dict) else c)]
    return bool(level)
