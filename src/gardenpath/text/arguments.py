"""Sentences as a Python caller gives them: strings, or lists of tokens, with any tags and spans."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat, zip_longest
from typing import Any

from gardenpath.errors import GardenpathError
from gardenpath.languages import PLAIN, Language
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import Sentence, typed_sentence
from gardenpath.text.spans import Spans, read_spans

Tags = Sequence[str | None]

_MISSING: Any = object()
_SENTENCE_END = re.compile(r"""\w\w ?[.!?…]+["'”’)]*\s*$""")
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


def _paired(sentences: Iterable[Any], lists: Iterable[Any] | None, of: str) -> Iterator[Any]:
    if lists is None:
        yield from zip(sentences, repeat(None))
        return
    for number, pair in enumerate(zip_longest(sentences, lists, fillvalue=_MISSING), 1):
        if pair[0] is _MISSING or pair[1] is _MISSING:
            raise GardenpathError(f"sentence {number}: give one list of {of} for each sentence")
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
