"""The gaps between a sentence's characters, and what a cutter sees at each.

A gap has a *default*: marks are tokens, and letters stay together. A treebank teaches only where it
departs from that, so a mark that it lacks is still cut sensibly.
"""

import re

import numpy as np

from gardenpath.text.characters import JOINER
from gardenpath.text.cutter.letters import BOUND, codes, folded, kinds
from gardenpath.text.cutter.lexicon import GRADES, Lexicon
from gardenpath.text.cutter.tables import Stretches, Table, keys_of

_DEFAULT_ODDS = 2.0  # in nats, before anything is learned
_LONGEST_WORD = 8  # that is looked up at every character
_MARGIN = _LONGEST_WORD + 1
_START, _END = "\x02" * _MARGIN, "\x03" * _MARGIN
_LONG_RUN = 6

# A gap's sort is what stands on each side: a letter, a digit, a letter without spaces, or a mark.
_SIDES = str.maketrans("Ahkn", "auuu")
_RUNS = str.maketrans("An", "au")
_BOUND = re.compile(f"(.){BOUND}+", re.DOTALL)
# In kinds: the marks that stay inside a token by default, and the runs that stay together.
_INNER_MARK = re.compile(
    r"(?<=0)[.,:](?=0)|(?<=[aA0])(?:\.(?=[a0])|[_·](?=[aA0])|'(?=[aA]))"
    r"|(?<=a)(?<![aA]{3})/(?=a{1,2}(?![aA]))"  # a unit, such as km/h
)
_RUN_OF_MARKS = re.compile(r"([-.—…_*=#~+/<>|&§])\1+|[!?]{2,}|[\U0001f1e6-\U0001f1ff]{2}")


def _windows(lengths: tuple[int, ...], reach: int) -> list[tuple[int, int]]:
    return [(start, start + n) for n in lengths for start in range(-reach, reach - n + 1)]


_OF_CHARACTERS = np.array([*_windows((1, 2, 3), 3), *_windows((4,), 3)])
_OF_KINDS = np.array([(0, 0), (-1, 1), *_windows((3, 4), 3), (-2, 0), (0, 2), (-3, 3), (0, 4)])
_LENGTHS = np.arange(1, _LONGEST_WORD + 1)
_SALTS = np.random.RandomState(1).randint(2**63, size=256, dtype=np.uint64) | np.uint64(1)


class Gaps:
    """Those of a composed sentence. The gap `n` is the one after the character `n`."""

    def __init__(self, sentence: str) -> None:
        self._folded, own = folded(sentence), kinds(sentence)
        self._kinds = _BOUND.sub(lambda run: run[1] * len(run[0]), own) if BOUND in own else own
        sides = codes(self._kinds.translate(_SIDES)).astype(np.uint64)
        self.is_space = codes(own) == ord(" ")
        is_word = (sides == ord("a")) | (sides == ord("0")) | (sides == ord("u"))
        self._is_mark = ~is_word

        changes_script = sides[:-1] + sides[1:] == ord("a") + ord("u")
        self.defaults = ~(is_word[:-1] & is_word[1:]) | changes_script
        for mark in _INNER_MARK.finditer(self._kinds):
            self.defaults[mark.start() - 1 : mark.end()] = False
        for run in _RUN_OF_MARKS.finditer(self._kinds):
            self.defaults[run.start() : run.end() - 1] = False
        self.is_open = ~(self.is_space[:-1] | self.is_space[1:])  # so a cutter may decide
        if BOUND in own:
            is_joined = (codes(self._folded[:-1]) == ord(JOINER)) | (codes(own[1:]) == ord(BOUND))
            self.defaults &= ~(is_joined & self.is_open)
            self.is_open &= ~is_joined
        self._sorts = keys_of(sides[:-1] << 22 | sides[1:] << 1 | self.defaults)
        # Few languages cut between letters, and those only before a few.
        in_word = (sides[:-1] == ord("a")) & (sides[1:] == ord("a"))
        self.doubts = self._sorts + codes(self._folded[1:]) * in_word

    def among(self, doubtful: Table) -> np.ndarray:
        """The open gaps whose `doubts` are in the table."""
        return np.flatnonzero(self.is_open & (doubtful.get(self.doubts) > 0))

    def default_odds(self, gaps: np.ndarray) -> np.ndarray:
        return np.where(self.defaults[gaps], _DEFAULT_ODDS, -_DEFAULT_ODDS)

    def features(self, gaps: np.ndarray, lexicon: Lexicon) -> np.ndarray:
        """[gap, feature] -> its key. Each key also depends on the gap's sort."""
        both = "".join(_START + view + _END for view in (self._folded, self._kinds))
        stretches, to_kinds = Stretches(both), len(both) // 2
        here = gaps + 1 + _MARGIN
        windows = here[:, None, None] + np.vstack([_OF_CHARACTERS, _OF_KINDS + to_kinds])
        seen = stretches.hashes(windows[..., 0], windows[..., 1])
        around, ahead = seen[:, len(_OF_CHARACTERS) + 1], seen[:, -1]

        first, last = (edge + _MARGIN for edge in self._runs_beside(gaps))
        runs = stretches.hashes(
            np.stack([first, here, first, first], 1), np.stack([here, last, here + 1, last], 1)
        )
        left, right, longer, whole = lexicon.frequencies(keys_of(runs)).T.astype(np.uint64)
        before, after = (
            np.minimum(n, _LONG_RUN).astype(np.uint64) for n in (here - first, last - here)
        )
        pair, start = (
            left * GRADES + longer,
            stretches.hashes(first + to_kinds, first + to_kinds + 1),
        )
        of_runs = [
            runs[:, 0],
            runs[:, 1],
            pair + ahead,
            (pair * _LONGEST_WORD + before) * _SALTS[0] + start,
            (left * GRADES + right) * GRADES + whole + around,
            before * _LONGEST_WORD + after + around,
            before + ahead,
        ]
        parts = [seen, np.stack(of_runs, 1), self._words_beside(here, around, stretches, lexicon)]
        found = np.hstack(parts)
        return keys_of((found + self._sorts[gaps, None] * _SALTS[-1]) * _SALTS[: found.shape[1]])

    def _runs_beside(self, gaps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where the run of like characters before each gap starts, and the one after it ends.

        A mark beside the gap counts as part of its run.
        """
        runs = codes(self._kinds.translate(_RUNS))
        changes = np.flatnonzero((runs[:-1] != runs[1:]) | self._is_mark[1:]) + 1
        edges = np.concatenate([[0, 0], changes, [len(runs)] * 2])
        before = np.maximum(gaps - self._is_mark[gaps], 0)
        after = np.minimum(gaps + 1 + self._is_mark[gaps + 1], len(runs) - 1)
        return edges[edges.searchsorted(before, "right") - 1], edges[
            edges.searchsorted(after, "right")
        ]

    def _words_beside(
        self, here: np.ndarray, around: np.ndarray, stretches: Stretches, lexicon: Lexicon
    ) -> np.ndarray:
        """The frequencies of the words, by length, that end at a gap, start there or span it."""
        starts, rows = np.unique(here[:, None] - np.arange(_MARGIN), return_inverse=True)
        keys = keys_of(stretches.hashes(starts[:, None], starts[:, None] + _LENGTHS))
        known = lexicon.frequencies(keys)[rows.reshape(-1, _MARGIN)]  # [gap, how far back, length]
        ending, starting = known[:, _LENGTHS, _LENGTHS - 1], known[:, 0]
        spanning = (known[:, 1:-1] * (_LENGTHS[:-1, None] < _LENGTHS)).max(1)
        grades = np.stack([ending, starting, spanning], 1)
        longest = ((grades > 0) * _LENGTHS).max(2).astype(np.uint64)
        together = (longest * np.array([1, 16, 256], np.uint64)).sum(1, keepdims=True)
        return np.hstack(
            [grades.reshape(-1, 3 * _LONGEST_WORD), longest + around[:, None], together]
        )
