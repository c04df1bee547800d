"""A pattern's matches as CoreNLP's JSON. This runs in a search process, so it imports no parser."""

from collections.abc import Sequence
from typing import Any

import orjson

from gardenpath.nodes.node import Node, escape
from gardenpath.serve.corenlp.offsets import JavaOffsets
from gardenpath.text.tokens.offsets import Span
from gardenpath.trees.parse import Parse
from gardenpath.tregex.pattern import Match, Pattern

Placed = tuple[Parse, Sequence[Span]]  # with the offsets of its tokens


def matches(source: str, text: str, sentences: Sequence[Placed], codepoints: bool) -> bytes:
    pattern, java = Pattern(source), JavaOffsets(text)

    def node(match: Match, offsets: Sequence[Span]) -> dict[str, Any]:
        start, end = span = offsets[match.start][0], offsets[match.end - 1][1]
        java_start, java_end = java.of(span)
        record = {"characterOffsetBegin": java_start, "characterOffsetEnd": java_end}
        if codepoints:
            record |= {"codepointOffsetBegin": start, "codepointOffsetEnd": end}
        return {**record, "match": _indented(match.tree), "spanString": text[start:end]}

    found = [
        {
            str(number): {
                "sentIndex": index,
                **node(match, offsets),
                "namedNodes": [{name: node(other, offsets)} for name, other in match.named.items()],
            }
            for number, match in enumerate(pattern.search(parse, every=True))
        }
        for index, (parse, offsets) in enumerate(sentences)
    ]
    return orjson.dumps({"sentences": found})


def _indented(tree: Node | str) -> str:
    """Tregex's layout: a word stays on the line, unless it follows a phrase or a conjunction."""
    if isinstance(tree, str):
        return f"{escape(tree)}\n"
    pieces = []
    pending = [(tree, "", 0, 0)]  # a node, the space before it, its depth, and brackets to close
    while pending:
        node, space, depth, closes = pending.pop()
        if node.is_tag:
            pieces.append(f"{space}{node}{')' * closes}")
            continue
        pieces.append(f"{space}({escape(node.label)}")
        plain = [child.is_tag and child.label != "CC" for child in node.children]
        for at, child in reversed(list(enumerate(node.children))):
            stays = plain[at - 1] and plain[at] if at else child.is_tag
            space = " " if stays else "\n" + "  " * (depth + 1)
            pending.append((child, space, depth + 1, closes + 1 if at == len(plain) - 1 else 0))
    return "".join(pieces) + "\n"
