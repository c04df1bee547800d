"""Words that a sheet lacks, as its column of positions shows."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

Position = tuple[float, ...]  # the word's own number comes last
Text = dict[Position, str]  # in order

_TIME = re.compile(r"onset|offset|(?<![a-z])(?:time(?:stamp)?|chars?|ms|secs?|seconds)(?![a-z])")
_SENTENCE = re.compile(r"sent", re.I)
_LONGEST_STEP = 3  # as a median; positions that are farther apart are times


class Gap(NamedTuple):
    place: int  # of the word after it
    cause: str
    is_certain: bool = True  # or else nothing is lacking if that word begins a sentence


def find_gaps(texts: Sequence[Text], columns: Sequence[str]) -> list[list[Gap]]:
    """The gaps in each text of a sheet. `columns` are the names of a position's parts."""
    if not texts or not _count_words(texts, columns[-1]):
        return [[] for _ in texts]
    first = min(1.0, *(position[-1] for text in texts for position in text))
    # Numbers may start again in each sentence or text, or may run on through them.
    restart_in_text = any(_repeat(text) for text in texts)
    restart_by_text = len(texts) == 1 or _repeat(*texts)
    ends = set() if restart_by_text else {next(reversed(text))[-1] for text in texts}
    is_by_sentence = len(columns) > 1 and bool(_SENTENCE.search(columns[-2]))

    def gaps(text: Text) -> Iterable[Gap]:
        last: Position = ()
        due = first
        for place, (position, cell) in enumerate(text.items()):
            number, is_new_part = position[-1], bool(last) and position[:-1] != last[:-1]
            if is_new_part and (restart_in_text or number < due):
                due = first
            if number > due and not (not last and number - 1 in ends):
                yield Gap(place, f"no row has position {_shown((*position[:-1], due))}")
            elif is_new_part and (is_by_sentence or position[-2] > last[-2] + 1):
                yield Gap(place, f"words are lacking before position {_shown(position)}", False)
            # A region may be numbered by its first word.
            last, due = position, number + max(1, len(cell.split()) * by_first_word)

    by_first_word = all(
        after[-1] - before[-1] >= len(text[before].split())
        for text in texts
        for before, after in pairwise(text)
        if before[:-1] == after[:-1]
    )
    return [list(gaps(text)) for text in texts]


def _count_words(texts: Sequence[Text], column: str) -> bool:
    """Whether the positions count words. Times, such as onsets, show no gaps."""
    if _TIME.search(re.sub("(?<=[a-z])(?=[A-Z])", " ", column).lower()):
        return False
    pairs = (pair for text in texts for pair in pairwise(text))
    steps = [after[-1] - before[-1] for before, after in pairs if before[:-1] == after[:-1]]
    if not all(position[-1].is_integer() for text in texts for position in text):
        return bool(steps) and median(steps) == 1  # a word was put in at 3.5
    return not steps or median(steps) <= _LONGEST_STEP


def _repeat(*texts: Text) -> bool:
    """Whether different words have the same number."""
    seen: dict[float, str] = {}
    pairs = (pair for text in texts for pair in text.items())
    return any(seen.setdefault(position[-1], word) != word for position, word in pairs)


def _shown(position: Position) -> str:
    return ", ".join(f"{part:g}" for part in position)
