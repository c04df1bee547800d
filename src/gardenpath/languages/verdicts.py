"""Which documents are in another language than the model's, long ones and short ones alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from gardenpath.errors import GardenpathError, warn
from gardenpath.languages import Language
from gardenpath.languages.identifying import apparent_language, is_mostly_strange

T = TypeVar("T")

CHUNK = 100  # tokens that are judged together
_FOREIGN_SHARE = 1 / 3  # of a document; less may be a quotation
_MOST_HELD = 200  # documents that wait for others to show their language


class LanguageEvidence:
    """What shows one document's language. It is gathered as the document is read."""

    def __init__(self, language: Language, words: Sequence[str] = ()) -> None:
        self._language = language
        self._tokens = Counter[str]()  # by the language that they showed
        self.rest: list[str] = []  # too few for a chunk
        self.add(words)

    def add(self, words: Sequence[str]) -> None:
        self.rest += words
        whole = len(self.rest) - len(self.rest) % CHUNK
        for start in range(0, whole, CHUNK):
            self._tokens += self._judged(self.rest[start : start + CHUNK])
        del self.rest[:whole]

    def verdict(self) -> str | None:
        """The name of its language, or None if it does not show."""
        tokens = self._tokens + self._judged(self.rest)
        own = tokens.pop(self._language.name, 0)
        if tokens.total() > _FOREIGN_SHARE * (own + tokens.total()):
            return tokens.most_common(1)[0][0]
        return self._language.name if own else None

    def _judged(self, words: Sequence[str]) -> Counter[str]:
        name = apparent_language(words, self._language) if words else None
        return Counter({name: len(words)} if name else {})


def with_other_language(
    documents: Iterable[T], evidence_of: Callable[[T], LanguageEvidence], language: Language
) -> Iterator[tuple[T, str | None]]:
    """Give each document with the name of its language, if that is plainly not the expected one.

    Strange documents that are too short to show it are judged together, even with others between
    them, or else go with the foreign ones on both sides.
    """
    held: list[tuple[T, str | None, bool]] = []  # each with its verdict, and whether it is pooled
    pool: list[str] = []
    last: str | None = None

    def release(verdict: str | None) -> Iterator[tuple[T, str | None]]:
        for document, own, is_pooled in held:
            found = verdict if is_pooled else own
            yield document, None if found == language.name else found
        held.clear()
        pool.clear()

    try:
        for document in documents:
            evidence = evidence_of(document)
            verdict = evidence.verdict()
            is_pooled = not verdict and is_mostly_strange(evidence.rest, language)
            held.append((document, verdict, is_pooled))
            if is_pooled:
                pool += evidence.rest
                verdict = apparent_language(pool, language) if len(held) > 1 else None
            if verdict and (is_pooled or language.name not in (verdict, last)):
                yield from release(verdict)
            elif not pool or len(pool) >= CHUNK or len(held) >= _MOST_HELD:
                yield from release(None)
            last = verdict or last
    except GardenpathError:
        yield from release(None)  # what came before bad input is not lost
        raise
    yield from release(last)


class LanguageWarnings:
    """Names each file with text in another language, once, and holds nothing back."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._named: set[str] = set()
        self._pool: list[str] = []  # samples too short to show their language
        self._pooled_files: dict[str, None] = {}

    def see(self, file: str, sample: Sequence[str]) -> None:
        if not sample or file in self._named:
            return
        files, verdict = [file], apparent_language(sample, self._language)
        if not verdict and not is_mostly_strange(sample, self._language):
            return
        if not verdict and len(self._pool) + len(sample) <= CHUNK:
            self._pool += sample
            self._pooled_files[file] = None
            files, verdict = [*self._pooled_files], apparent_language(self._pool, self._language)
            if not verdict:
                return
        if verdict == self._language.name and len(files) == 1:
            return
        self._pool, self._pooled_files = [], {}
        if verdict and verdict != self._language.name:
            self._named.update(files)
            for name in files:
                warn(
                    f"{name} has text that {not_in(self._language, verdict)}, so its trees will "
                    "be wrong; choose a model for it with -m"
                )


def not_in(language: Language, found: str) -> str:
    """The middle of a message, such as "is in French, not English"."""
    return f"is in {found}, not {language.name.capitalize()}"
