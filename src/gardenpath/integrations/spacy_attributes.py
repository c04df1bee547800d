"""Trees in a spaCy `Doc`, and the attributes that read them, with benepar's names and meanings.

The stored form is a span group, which spaCy carries through every way of saving and merging
documents. It holds each sentence, labelled TOP, and then its phrases, parents first.
spaCy does not move the spans when tokens are merged or split, so a sentence's `kb_id` is a
checksum of the tokens that were parsed.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, SpanGroup, Token

from gardenpath.errors import GardenpathError
from gardenpath.nodes.labels import TO_PENN
from gardenpath.nodes.node import ROOT_LABEL, UNKNOWN_TAG
from gardenpath.trees.tree import Tree

SPANS_KEY = "gardenpath"

_RETOKENIZED = (
    "tokens were merged or split after parsing: put gardenpath later in the pipeline, "
    "or run it on the document again"
)


class NonConstituentException(GardenpathError):
    """The span is no node of its sentence's tree."""


def add_attributes() -> None:
    """Register the attributes. The component does so; a reader of saved documents may not have."""
    for getter in (labels, parse_string, constituents, children, parent):
        Span.set_extension(getter.__name__, getter=getter, force=True)
    for getter in (labels, parse_string, parent):
        Token.set_extension(getter.__name__, getter=getter, force=True)


def word_places(doc: Doc, sentences: Iterable[Span]) -> list[list[int]]:
    """The positions of each sentence's tokens, less the white space."""
    is_space = doc.to_array("IS_SPACE").tolist()
    return [[i for i in range(span.start, span.end) if not is_space[i]] for span in sentences]


def store_trees(doc: Doc, parsed: Sequence[tuple[Span, Tree]]) -> None:
    """Each tree is over its sentence's tokens, less the white space."""
    spans, lengths = [], doc.to_array("LENGTH").tolist()
    places = word_places(doc, (sentence for sentence, _ in parsed))
    for (sentence, tree), words in zip(parsed, places, strict=True):
        checksum = _checksum(lengths[sentence.start : sentence.end])
        spans.append(Span(doc, sentence.start, sentence.end, ROOT_LABEL, kb_id=checksum))
        spans += [
            Span(doc, words[start], words[end - 1] + 1, label)
            for label, start, end in tree.spans()[1:]
        ]
    doc.spans[SPANS_KEY] = spans


def _checksum(lengths: Iterable[int]) -> str:
    """Of the lengths of a sentence's tokens. It is short, as spaCy keeps every string for good."""
    return f"{zlib.crc32(' '.join(map(str, lengths)).encode()) & 0xFFFF:04x}"


def labels(piece: Span | Token) -> tuple[str, ...]:
    return _node_of(piece).labels


def parse_string(piece: Span | Token) -> str:
    pieces = []
    pending: list[_Node | str] = [_node_of(piece)]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            pieces.append(node)
            continue
        pieces += [f" ({label}" for label in node.labels]
        pending += [")" * len(node.labels), *reversed(node.children)]
        if node.word is not None:
            token = _span(piece.doc, node.word, node.word + 1)[0]
            tagged = f"{token.tag_ or UNKNOWN_TAG} {token.text}"
            pieces.append(f" ({tagged.translate(TO_PENN)})")
    return "".join(pieces)[1:]


def constituents(span: Span) -> Iterator[Span]:
    pending = [_node_of(span)]
    while pending:
        node = pending.pop()
        yield _span(span.doc, node.start, node.end)
        pending += reversed(node.children)


def children(span: Span) -> Iterator[Span]:
    return (_span(span.doc, child.start, child.end) for child in _node_of(span).children)


def parent(piece: Span | Token) -> Span | None:
    above = _node_of(piece).parent
    return None if above is None else _span(piece.doc, above.start, above.end)


@dataclass(eq=False, slots=True)
class _Node:
    """A sentence, a token, or a phrase with all the labels that share its words."""

    start: int
    end: int
    parent: _Node | None = field(repr=False)
    labels: tuple[str, ...] = ()
    children: list[_Node] = field(default_factory=list, repr=False)
    word: int | None = None


class _Index(NamedTuple):
    group: SpanGroup
    characters: list[tuple[int, int]]  # where each token started and ended
    nodes: dict[tuple[int, int], _Node]


_indexes: WeakKeyDictionary[Doc, _Index] = WeakKeyDictionary()


def _node_of(piece: Span | Token) -> _Node:
    doc = piece.doc
    bounds = (piece.i, piece.i + 1) if isinstance(piece, Token) else (piece.start, piece.end)
    group, index = doc.spans.get(SPANS_KEY), _indexes.get(doc)
    if group is None:
        raise GardenpathError("this document has no trees: run it through a gardenpath component")
    if index is None or index.group is not group or len(index.characters) != len(doc):
        characters = [(token.idx, token.idx + len(token)) for token in doc]
        index = _indexes[doc] = _Index(group, characters, _read_nodes(doc, group))
    _span(doc, *bounds)
    node = index.nodes.get(bounds)
    if node is None:
        words = _span(doc, *_trimmed(doc, *bounds))
        node = index.nodes.get((words.start, words.end))
    if node is None:
        raise NonConstituentException(f"the span {piece.text[:60]!r} is not a constituent")
    return node


def _span(doc: Doc, start: int, end: int) -> Span:
    """A merge and a split together may keep the count of tokens, so each answer is checked."""
    span, characters = doc[start:end], _indexes[doc].characters
    if start < end and (
        end > len(characters)
        or (span.start_char, span.end_char) != (characters[start][0], characters[end - 1][1])
    ):
        raise GardenpathError(_RETOKENIZED)
    return span


def _stored_spans(doc: Doc, group: SpanGroup) -> list[Span]:
    try:
        spans = list(group)
    except IndexError:  # one ends past the last token
        raise GardenpathError(_RETOKENIZED) from None
    for span in spans:
        now = doc[span.start : span.end]
        moved = (now.start_char, now.end_char) != (span.start_char, span.end_char)
        if moved or (span.kb_id and span.kb_id_ != _checksum(map(len, now))):
            raise GardenpathError(_RETOKENIZED)
    return spans


def _trimmed(doc: Doc, start: int, end: int) -> tuple[int, int]:
    while start < end and doc[start].is_space:
        start += 1
    while start < end and doc[end - 1].is_space:
        end -= 1
    return start, end


def _read_nodes(doc: Doc, group: SpanGroup) -> dict[tuple[int, int], _Node]:
    """Each node by its bounds. A sentence is also there by the bounds of its words."""
    opening: dict[int, list[tuple[int, str]]] = {}
    for span in _stored_spans(doc, group):
        opening.setdefault(span.start, []).append((span.end, span.label_))
    nodes: dict[tuple[int, int], _Node] = {}
    top: _Node | None = None

    def node_at(start: int, end: int) -> _Node:
        if (start, end) not in nodes:
            nodes[start, end] = _Node(start, end, top)
            if top is not None and not doc[start].is_space:
                top.children.append(nodes[start, end])
        return nodes[start, end]

    sentences = []
    for token in doc:
        while top is not None and top.end <= token.i:
            top = top.parent
        for end, label in opening.get(token.i, ()):
            if top is None:
                top = nodes[_trimmed(doc, token.i, end)] = node_at(token.i, end)
                sentences.append(top)
            else:
                top = node_at(token.i, end)
                top.labels += (label,)
        if top is not None:  # documents may have been joined with one that has no trees
            node_at(token.i, token.i + 1).word = None if token.is_space else token.i
    for sentence in sentences:
        if sentence.children and not sentence.labels:  # or it would print as several trees
            sentence.labels = (ROOT_LABEL,)
    return {bounds: node for bounds, node in nodes.items() if bounds[0] < bounds[1]}
