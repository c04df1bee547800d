"""A sentence as the parser takes it, and the ways to cut text into such sentences."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from gardenpath.text.characters import visible_part
from gardenpath.text.conventions import Conventions
from gardenpath.text.running import legible, numbered_segments
from gardenpath.text.spans import GivenSpan, on_tokens
from gardenpath.text.tokens.tokenizer import Span, tokens_of
from gardenpath.text.unpunctuated import Divider
from gardenpath.trees.dependencies import Layout


class Origin(NamedTuple):
    """The document that a sentence counts towards."""

    file: str
    row: int | None = None  # from 1, in a file whose rows are separate documents
    part: int = 0  # tells apart the documents of one row


class Sentence(NamedTuple):
    tokens: Sequence[str]
    where: str  # for messages
    tags: Sequence[str | None] | None = None  # None for a token that came without one
    text: str | None = None  # as typed, from the first token to the last
    offsets: Sequence[Span] | None = None
    carried: Mapping[str, Any] | None = None  # the other fields of its document
    origin: Origin | None = None
    places: Sequence[Span] | None = None  # of the tokens in `text`, if `offsets` also count markup
    spans: Sequence[GivenSpan] = ()  # the phrases that its tree must have
    layout: Layout | None = None  # if it came from CoNLL-U

    @property
    def places_in_text(self) -> Sequence[Span]:
        """Where each token is in `text`. Only a sentence that came as a string has them."""
        first = self.offsets[0][0] if self.offsets else 0
        return self.places or [(start - first, end - first) for start, end in self.offsets or ()]


def typed_sentence(text: str, where: str, conventions: Conventions) -> Sentence:
    """One sentence as a person typed it."""
    tokens, offsets = tokens_of(shown := legible(text), conventions)
    start, end = visible_part(shown)
    return Sentence(tokens, where, None, text[start:end], offsets)


def running_text(
    blocks: Iterable[str], name: str, conventions: Conventions, by_words: bool = True
) -> Iterator[Sentence]:
    """With `by_words`, sentences are found in passages without punctuation too."""
    parts = Divider(name, conventions).parts if by_words else lambda passage: [passage]
    for (text, _, offsets, tokens), line in numbered_segments(blocks, conventions, parts):
        yield Sentence(tokens, f"{name}, line {line}", None, text, offsets)


def with_spans(
    sentences: Iterable[Sentence],
    spans: Iterable[GivenSpan],
    text: str,
    where: str,
    conventions: Conventions,
) -> Iterator[Sentence]:
    """The sentences of a text, with its spans of characters. None ends inside a span."""
    waiting = sorted(spans, key=lambda span: span.start, reverse=True)
    held: list[Sentence] = []
    theirs: list[GivenSpan] = []
    reach = 0
    for sentence in sentences:
        if not sentence.offsets:
            yield sentence
            continue
        if held and reach <= sentence.offsets[0][0]:
            yield _joined(held, theirs, text, conventions)
            held, theirs = [], []
        held.append(sentence)
        while waiting and waiting[-1].start < sentence.offsets[-1][1]:
            theirs.append(waiting.pop())
            reach = max(reach, theirs[-1].end)
    if held:
        yield _joined(held, theirs, text, conventions)
    for span in waiting:  # after the last token, and so refused
        on_tokens(span, [], text, where)


def _joined(
    parts: list[Sentence], spans: list[GivenSpan], text: str, conventions: Conventions
) -> Sentence:
    sentence, offsets = parts[0], parts[0].offsets or []
    if last := parts[-1].offsets if len(parts) > 1 else None:
        start = offsets[0][0]
        sentence = typed_sentence(text[start : last[-1][1]], sentence.where, conventions)
        offsets = [(start + first, start + end) for first, end in sentence.offsets or ()]
    placed = [on_tokens(span, offsets, text, sentence.where) for span in spans]
    placed = [span for span in placed if span.end - span.start > 1 or not span.is_entity]
    return sentence._replace(offsets=offsets, spans=placed)


def tagged_sentence(line: str, where: str) -> Sentence:
    """The last slash separates a word from its tag."""
    tokens: list[str] = []
    tags: list[str | None] = []
    for part in line.split():
        word, _, tag = part.rpartition("/")
        tokens.append(word if word and tag else part)
        tags.append(tag if word and tag else None)
    return Sentence(tokens, where, tags)
