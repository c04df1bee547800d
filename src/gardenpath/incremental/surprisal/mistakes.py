"""Input whose figures would be wrong: it was meant another way, or is in another language."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from typing import TypeVar

from gardenpath.errors import GardenpathError, warn
from gardenpath.incremental.surprisal.passages import Passage
from gardenpath.io.document import Document
from gardenpath.languages import PLAIN, Language
from gardenpath.languages.verdicts import CHUNK, LanguageEvidence, not_in, with_other_language

T = TypeVar("T")

_REGION_MARK = re.compile(r"\||(?<!\S)\*(?!\S)|(?<!\S)//?(?!\S)|(?<=[^\W\d]{2})/(?=\s\w)")
_SAMPLED, _FEWEST = 20, 3  # passages, to tell a list of words
_MOSTLY = 0.8
_WRAPPED = 40  # characters, at least, in a line that was wrapped
_LONGEST_EPIGRAPH = 2 * CHUNK  # tokens


class MarkWatch:
    """A mark between regions is no word, so the rest of its sentence is not scored."""

    def __init__(self, is_on: bool = True) -> None:
        self._is_on = is_on
        self._named: set[str] = set()

    def checked(self, passage: Passage, flag: str | None = "--region-mark") -> Passage:
        if not self._is_on or not (marks := region_marks(passage)):
            return passage
        if (mark := marks[0][0]) not in self._named:
            self._named.add(mark)
            remedy = f"give {flag} '{mark}'" if flag else "take it out"
            warn(
                f"{passage.where}: '{mark}' seems to mark regions, so the figures are NA from each "
                f"one to the end of its sentence; {remedy}, or if it is a word, give "
                "--region-mark none"
            )
        return passage.unscored_from(mark.start() for mark in marks)


def region_marks(passage: Passage) -> list[re.Match[str]]:
    return list(_REGION_MARK.finditer(" ".join(passage.regions)))


def refusing_word_lists(
    items: Iterable[T], passage_of: Callable[[T], Passage], remedy: str
) -> Iterator[T]:
    """Single words at the start wait until it is clear that they are sentences."""
    held: list[T] = []
    lone: list[bool] = []

    def is_a_list() -> bool:
        return sum(lone) >= _MOSTLY * len(lone)

    def refuse_a_list() -> None:
        if len(lone) >= _FEWEST and is_a_list():
            raise GardenpathError(
                f"{first}: this seems to be a text with one word on each line or row; {remedy}. "
                "If each word is a sentence, give --input lines"
            )

    for item in items:
        held.append(item)
        if len(lone) < _SAMPLED and (passage := passage_of(item)).starts:
            if not lone:
                first = passage.where
            lone.append(len(" ".join(passage.regions).split()) == 1)
            if len(lone) == _SAMPLED:
                refuse_a_list()
        if not (0 < len(lone) < _SAMPLED and is_a_list()):
            yield from held
            held = []
    refuse_a_list()
    yield from held


def refusing_wrapped_lines(lines: Iterable[Document]) -> Iterator[Document]:
    """The second half of a sentence would be scored as if it began one."""
    last = ""
    for line in lines:
        text = line.text.strip()
        is_unfinished = len(last) >= _WRAPPED and (last[-1].isalnum() or last[-1] in ",-")
        if is_unfinished and text[:1].islower() and not last.replace(" I ", " ").islower():
            raise GardenpathError(
                f"{line.where}: this line seems to go on with the sentence before it; for running "
                "text give --input text, and if each line is a sentence, give --input lines"
            )
        last = text
        yield line


def evidence_of(passage: Passage, language: Language) -> LanguageEvidence:
    return LanguageEvidence(language, [t for each in passage.sentences for t in each.tokens])


def in_language(
    items: Iterable[T],
    passage_of: Callable[[T], Passage],
    file_of: Callable[[T], str],
    language: Language,
    has_lm: bool = False,
) -> Iterator[tuple[T, Passage]]:
    """A file in another language is refused, unless a language model is there to score it.

    Any other such text gets NA from the parser.
    """
    judged = with_other_language(items, lambda x: evidence_of(passage_of(x), language), language)
    for file, run in groupby(judged, lambda pair: file_of(pair[0])):
        held, foreign_tokens, found = [], 0, None
        for item, other in () if has_lm or language.name == PLAIN else run:
            held.append((item, other))
            if other:
                found, foreign_tokens = other, foreign_tokens + len(passage_of(item).starts)
            if foreign_tokens > _LONGEST_EPIGRAPH:
                break
            if not other and evidence_of(passage_of(item), language).verdict():
                found = None
                break
        if found:
            raise GardenpathError(
                f"{file} {not_in(language, found)}: give -m a model for its language, "
                "or --lm a language model; "
                "or if that is a mistake, give --any-language"
            )
        is_named = False
        for item, other in chain(held, run):
            passage = passage_of(item)
            if other and not is_named:
                is_named = True
                warn(
                    f"{passage.where}: this {not_in(language, other)}, so it and any like it get "
                    f"NA{' from the parser' * has_lm}; if that is a mistake, give --any-language"
                )
            yield item, passage.unscored_from(passage.starts) if other else passage
