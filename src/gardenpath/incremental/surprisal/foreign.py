"""Passages in another language, which get no figures."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from typing import TypeVar

from gardenpath.errors import GardenpathError, warn
from gardenpath.incremental.surprisal.passages import Passage
from gardenpath.languages import Language
from gardenpath.languages.verdicts import CHUNK, LanguageEvidence, not_in, with_other_language

T = TypeVar("T")

_LONGEST_EPIGRAPH = 2 * CHUNK  # tokens


def evidence_of(passage: Passage, language: Language) -> LanguageEvidence:
    return LanguageEvidence(
        language, list(chain.from_iterable(s.tokens for s in passage.sentences))
    )


def in_language(
    items: Iterable[T],
    passage_of: Callable[[T], Passage],
    file_of: Callable[[T], str],
    language: Language,
) -> Iterator[tuple[T, Passage]]:
    """A file that is in another language is refused. Within one that is not, such text gets NA."""
    judged = with_other_language(items, lambda x: evidence_of(passage_of(x), language), language)
    for file, run in groupby(judged, lambda pair: file_of(pair[0])):
        held, foreign_tokens, found = [], 0, None
        for item, other in run:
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
                "or if that is a mistake, give --any-language"
            )
        is_named = False
        for item, other in chain(held, run):
            passage = passage_of(item)
            if other and not is_named:
                is_named = True
                warn(
                    f"{passage.where}: this {not_in(language, other)}, so it and any like it get "
                    "NA; if that is a mistake, give --any-language"
                )
            yield item, passage.unscored_from(passage.starts) if other else passage
