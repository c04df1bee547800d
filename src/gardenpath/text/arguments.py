"""Sentences as a Python caller gives them: strings, or lists of tokens, perhaps with tags."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat, zip_longest
from typing import Any

from gardenpath.errors import GardenpathError
from gardenpath.languages import PLAIN, Language
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import Sentence, typed_sentence

Tags = Sequence[str | None]

_MISSING: Any = object()
_SENTENCE_END = re.compile(r"""\w\w ?[.!?…]+["'”’)]*\s*$""")
_LONGEST_NAME = 4  # words


def given_sentences(
    sentences: Iterable[str | Sequence[str]],
    tags: Iterable[Tags | None] | None,
    conventions: Conventions,
) -> Iterator[Sentence]:
    pairs = (
        zip(sentences, repeat(None))
        if tags is None
        else zip_longest(sentences, tags, fillvalue=_MISSING)
    )
    for number, (sentence, its_tags) in enumerate(pairs, 1):
        if sentence is _MISSING or its_tags is _MISSING:
            raise GardenpathError(f"sentence {number}: give one list of tags for each sentence")
        yield given_sentence(sentence, its_tags, f"sentence {number}", conventions)


def given_sentence(
    given: str | Sequence[str], tags: Tags | None, where: str, conventions: Conventions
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
