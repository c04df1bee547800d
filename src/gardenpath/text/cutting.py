"""A sentence as the parser takes it, and the ways to cut text into such sentences."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from gardenpath.text.conventions import Conventions
from gardenpath.text.running import legible, numbered_segments
from gardenpath.text.tokens.tokenizer import Span, tokens_of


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

    @property
    def places_in_text(self) -> Sequence[Span]:
        """Where each token is in `text`. Only a sentence that came as a string has them."""
        first = self.offsets[0][0] if self.offsets else 0
        return self.places or [(start - first, end - first) for start, end in self.offsets or ()]


def typed_sentence(text: str, where: str, conventions: Conventions) -> Sentence:
    """One sentence as a person typed it."""
    tokens, offsets = tokens_of(legible(text), conventions)
    typed = text[offsets[0][0] : offsets[-1][1]] if offsets else ""
    return Sentence(tokens, where, None, typed, offsets)


def running_text(blocks: Iterable[str], name: str, conventions: Conventions) -> Iterator[Sentence]:
    for (text, first, offsets, tokens), line in numbered_segments(blocks, conventions):
        if offsets:
            typed = text[offsets[0][0] - first : offsets[-1][1] - first]
            yield Sentence(tokens, f"{name}, line {line}", None, typed, offsets)


def tagged_sentence(line: str, where: str) -> Sentence:
    """The last slash separates a word from its tag."""
    tokens: list[str] = []
    tags: list[str | None] = []
    for part in line.split():
        word, _, tag = part.rpartition("/")
        tokens.append(word if word and tag else part)
        tags.append(tag if word and tag else None)
    return Sentence(tokens, where, tags)
