"""Sentences and documents as a Python caller gives them, with any tags and spans."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, repeat, starmap, zip_longest
from numbers import Real
from reprlib import repr as shortened
from typing import Any, TypeVar

from gardenpath.errors import GardenpathError, warn
from gardenpath.languages import PLAIN, Language
from gardenpath.text.characters import simplify
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import Sentence, typed_sentence
from gardenpath.text.sentences import split_sentences
from gardenpath.text.spans import Spans, read_spans

Tags = Sequence[str | None]
T = TypeVar("T")

_MISSING: Any = object()
_SENTENCE_END = re.compile(r"""\w\w ?[.!?…。！？]+["'”’)」』]*\s*$""")
_INNER_END = re.compile(r"""[.!?…]["'”’)]*\s+[^\sa-z]|[。！？][」』]?\s*\w""")
_LONGEST_NAME = 4  # words


def given_sentences(
    sentences: Iterable[str | Sequence[str]],
    tags: Iterable[Tags | None] | None,
    conventions: Conventions,
    spans: Iterable[Spans | None] | None = None,
) -> Iterator[Sentence]:
    triples = _paired(_paired(sentences, tags, "tags"), spans, "spans")
    for number, ((sentence, its_tags), its_spans) in enumerate(triples, 1):
        yield given_sentence(sentence, its_tags, f"sentence {number}", conventions, its_spans)


def warned_of_texts(sentences: Iterator[Sentence], conventions: Conventions) -> Iterator[Sentence]:
    """The same sentences, with a warning about the first that is plainly several."""
    for sentence in sentences:
        if sentence.text and _is_several(sentence.text, conventions):
            warn(
                f"{sentence.where}: {shortened(sentence.text)} holds several sentences, but gets "
                "one tree, as each string of parse_many does; for documents, use parse_texts"
            )
            yield sentence
            break
        yield sentence
    yield from sentences


def _is_several(text: str, conventions: Conventions) -> bool:
    """Whether a stop ends a sentence before a capital, outside quotations and brackets."""
    if not _INNER_END.search(text):
        return False
    for first, second in pairwise(split_sentences([text], conventions)):
        before = simplify(text[: second.start])
        is_closed = before.count('"') % 2 == 0 and before.count("(") <= before.count(")")
        if is_closed and _SENTENCE_END.search(first.text) and not second.text[0].islower():
            return True
    return False


def given_documents(
    documents: Iterable[Any], spans: Iterable[Spans | None] | None, kind: type[T]
) -> Iterator[tuple[str | T, Spans | None, str]]:
    """Each string or `kind`, with its spans and its name. A missing one is an empty string."""
    if isinstance(documents, str | kind):
        raise GardenpathError("parse_texts takes many documents: for one, use parse_text")
    if isinstance(documents, Mapping) or hasattr(type(documents), "columns"):  # it would give names
        raise GardenpathError(
            f"parse_texts takes documents, not a {type(documents).__name__}: "
            'give one column, such as table["text"], or the values of a dictionary'
        )
    if not isinstance(documents, Iterable):
        raise GardenpathError(f"parse_texts takes a list of strings, not {shortened(documents)}")

    def checked(number: int, pair: tuple[Any, Any]) -> tuple[str | T, Spans | None, str]:
        (document, its_spans), name = pair, f"document {number}"
        if not isinstance(document, str | kind):
            if not _is_missing(document):
                raise GardenpathError(
                    f"{name}: {shortened(document)} is no text; give a string, or None"
                )
            document = ""
        return document, None if _is_missing(its_spans) else its_spans, name

    return starmap(checked, enumerate(_paired(documents, spans, "spans", "document"), 1))


def _is_missing(value: object) -> bool:
    """Whether it is None, NaN, or pandas's NA or NaT."""
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return True
    return isinstance(value, Real) and math.isnan(value)


def _paired(
    items: Iterable[Any], lists: Iterable[Any] | None, of: str, item: str = "sentence"
) -> Iterator[Any]:
    if lists is None:
        yield from zip(items, repeat(None))
        return
    for number, pair in enumerate(zip_longest(items, lists, fillvalue=_MISSING), 1):
        if pair[0] is _MISSING or pair[1] is _MISSING:
            raise GardenpathError(f"{item} {number}: give one list of {of} for each {item}")
        yield pair


def given_sentence(
    given: str | Sequence[str],
    tags: Tags | None,
    where: str,
    conventions: Conventions,
    spans: Spans | None = None,
) -> Sentence:
    if isinstance(given, str):
        sentence = typed_sentence(given, where, conventions)
    else:
        sentence = Sentence(given_tokens(given, where), where)
        if _are_sentences(sentence.tokens, conventions.language):
            raise GardenpathError(
                f"{where}: this list holds sentences, such as {sentence.tokens[0][:40]!r}, and "
                "a list is taken for the tokens of one; give it to parse_many"
            )
    if spans is not None:
        sentence = sentence._replace(spans=read_spans(spans, len(sentence.tokens), "token", where))
    if tags is None:
        return sentence
    tags = list(tags) if isinstance(tags, Iterable) and not isinstance(tags, str) else None
    if (
        tags is None
        or len(tags) != len(sentence.tokens)
        or not all(isinstance(tag, str | None) for tag in tags)
    ):
        raise GardenpathError(
            f"{where}: give a list of {len(sentence.tokens)} tags, one for each token"
        )
    return sentence._replace(tags=tags)


def given_tokens(given: object, where: str) -> list[str]:
    tokens: list[Any] = list(given) if isinstance(given, Iterable) else [given]
    for token in tokens:
        if not isinstance(token, str) or not token.strip():
            raise GardenpathError(
                f"{where}: {token!r} is no token; give strings that are not blank"
            )
    return tokens


def _are_sentences(tokens: Sequence[str], language: Language) -> bool:
    """A token may hold a space, as a name does, and in some languages most words do."""
    if " " not in "".join(tokens):
        return False
    spaced = [token for token in tokens if len(token.split()) > 1]
    if 2 * sum(bool(_SENTENCE_END.search(token)) for token in spaced) >= len(tokens):
        return True
    is_wordy = len(tokens) > 1 or len(tokens[0].split()) > _LONGEST_NAME
    return language.is_bundled and language.name != PLAIN and is_wordy and spaced == list(tokens)
