"""From a treebank's sentences to a cutter."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from gardenpath.languages import Language
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutter.cutter import Cutter
from gardenpath.text.cutter.gaps import Gaps
from gardenpath.text.cutter.lexicon import Lexicon
from gardenpath.text.cutter.places import places
from gardenpath.text.cutter.tables import Table
from gardenpath.training.cutting.aligning import as_in_text
from gardenpath.training.cutting.counting import Counts
from gardenpath.training.cutting.fitting import Examples, fit
from gardenpath.training.cutting.inventing import Inventor
from gardenpath.training.cutting.laying_out import Paragraph, paragraphs
from gardenpath.training.cutting.writing import Written, typed_tokens, written

_MOST_GAPS = 1_000_000  # that are learned from, which bounds memory
_FOLDS = 10
# A small treebank is written out several times, with other inventions each time.
_ENOUGH_SENTENCES, _MOST_VERSIONS = 20_000, 16
_SENTENCE_DROPOUT = 0.2  # so that no one sign decides, since most hard cases are invented


class _Fold(NamedTuple):
    """A part of the treebank. It is read with the rest's lexicon, so that it has new words too."""

    lexicon: Lexicon
    versions: list[list[Written]]


def learn_cutter(
    sentences: Iterable[Sequence[str]], conventions: Conventions, text: str | None = None
) -> Cutter:
    """`text` has the same sentences as they were written, if the user has that."""
    rng, numbers = random.Random(1), np.random.default_rng(1)
    typed = list(filter(None, map(typed_tokens, sentences))) or [["."]]
    if text is None:
        spaced = [written(tokens, conventions, rng) for tokens in typed]
    else:
        spaced = as_in_text(typed, text)
    counts = Counts.of(spaced)
    folds = list(_folds(spaced, counts, conventions.language, rng))
    doubtful, tokens = _learn_tokens(folds, numbers)
    ends = fit(_at_places(folds, rng), numbers, _SENTENCE_DROPOUT)
    return Cutter(counts.lexicon(conventions.language), doubtful, tokens, ends)


def _folds(
    sentences: list[Written], counts: Counts, language: Language, rng: random.Random
) -> Iterator[_Fold]:
    inventor = Inventor(counts.every, language, rng)
    versions = min(_MOST_VERSIONS, -(-_ENOUGH_SENTENCES // len(sentences)))
    size = -(-len(sentences) // _FOLDS)
    for own in (sentences[first : first + size] for first in range(0, len(sentences), size)):
        lexicon = counts.without(Counts.of(own)).lexicon(language)
        yield _Fold(lexicon, [list(inventor.varied(own)) for _ in range(versions)])


def _learn_tokens(folds: list[_Fold], numbers: np.random.Generator) -> tuple[Table, Table]:
    """The sorts of gap that are doubtful, and the weights that decide them."""

    def read() -> Iterator[tuple[Gaps, np.ndarray, Lexicon]]:
        for lexicon, versions in folds:
            for pieces, _ in chain(*versions[: (len(versions) + 2) // 3]):
                cuts = np.zeros(len(text := "".join(pieces)) + 1, bool)
                cuts[np.cumsum(list(map(len, pieces)))] = True
                yield Gaps(text), cuts[1:-1], lexicon

    departures, open_gaps = [], []
    for gaps, cuts, _ in read():
        departures.append(gaps.doubts[gaps.is_open & (cuts != gaps.defaults)])
        open_gaps.append(gaps.doubts[gaps.is_open])
    doubts = np.concatenate(departures)
    doubtful = Table.of(doubts, np.ones(len(doubts), np.uint8))
    share = _MOST_GAPS / max(1, doubtful.get(np.concatenate(open_gaps)).sum())
    parts = [
        (gaps.features(asked, lexicon), cuts[asked], gaps.default_odds(asked))
        for gaps, cuts, lexicon in read()
        if len(asked := gaps.among(doubtful)) and numbers.random() < share
    ]
    if not parts:
        return doubtful, Table.of(doubts, np.zeros(0, np.int8))
    return doubtful, fit(Examples(*map(np.concatenate, zip(*parts, strict=True))), numbers)


def _at_places(folds: list[_Fold], rng: random.Random) -> Examples:
    found = [
        example
        for lexicon, versions in folds
        for paragraph in paragraphs(chain(*versions), rng)
        for example in _in_paragraph(paragraph, lexicon)
    ]
    keys = np.zeros((len(found), max((len(row) for row, _ in found), default=0)), np.uint32)
    for padded, (row, _) in zip(keys, found, strict=True):
        padded[: len(row)] = row
    return Examples(keys, np.array([ends for _, ends in found]), np.zeros(len(found)))


def _in_paragraph(paragraph: Paragraph, lexicon: Lexicon) -> Iterator[tuple[np.ndarray, bool]]:
    """The features of each place, and whether a sentence ends there."""
    text = paragraph.text
    for start, end in paragraph.spans:
        for place in places(text, start, len(text), lexicon):
            if place.end <= end and len(place.features):
                yield place.features, place.end == end
            if place.end >= end:
                break
