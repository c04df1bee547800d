"""Sentences as the windows of subwords that an encoder reads."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import tokenizers

from gardenpath.languages.scripts import UNSPACED_OR_WIDE
from gardenpath.text.spelling import plain

LONGEST_WINDOW = 512

_PIECES_PER_WORD = 8
_LONGEST_SPELLING = 200
_NO_SPACE_BEFORE = re.compile(r"[,.;:!?%)\]}]+|'(?:s|t|d|m|re|ve|ll)", re.IGNORECASE)


class Windows(NamedTuple):
    pieces: list[list[int]]  # of each window, with its markers
    places: np.ndarray  # [row, first or last subword] -> its place among all windows' pieces


class Subwords:
    """A sentence has a row for each word, and one for its end."""

    def __init__(
        self, tokenizer_json: str, positions: int, as_written: bool, unspaced: bool = False
    ) -> None:
        """`as_written` closes up punctuation and clitics, as in the text that encoders know.

        `unspaced` does so for the words of a script without spaces too.
        """
        self._tokenizer = tokenizers.Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = as_written  # a typed <s> is no marker
        self._as_written, self._unspaced = as_written, unspaced
        sample = self._tokenizer.encode("a")
        own = [i for i, special in enumerate(sample.special_tokens_mask) if not special]
        self._before, self._after = sample.ids[: own[0]], sample.ids[own[-1] + 1 :]
        self.window = min(positions, LONGEST_WINDOW) - len(self._before) - len(self._after)
        self._cut = lru_cache(1 << 17)(self._cut_word)

    def fits(self, embedded: int) -> bool:
        """Whether an encoder with so many subword vectors can read what this cuts."""
        largest = max(*self._tokenizer.get_vocab().values(), *self._before, *self._after, 0)
        return self.window >= 1 and largest < embedded

    def _encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def _cut_word(self, word: str) -> list[int]:
        spelling = word.encode(errors="replace").decode()  # it refuses a lone surrogate
        if self._as_written and len(spelling) > _LONGEST_SPELLING:
            spelling = spelling[: _LONGEST_SPELLING // 2] + spelling[-_LONGEST_SPELLING // 2 :]
        pieces = self._encode(" " + spelling) or self._encode(" ?")
        is_unspaced = self._unspaced and UNSPACED_OR_WIDE.search(spelling)
        if self._as_written and (is_unspaced or _NO_SPACE_BEFORE.fullmatch(spelling)):
            host, both = self._encode(" a"), self._encode(" a" + spelling)
            if both[: len(host)] == host:
                pieces = both[len(host) :] or pieces
        return pieces[:-1][: _PIECES_PER_WORD - 1] + pieces[-1:]

    def _spellings(self, sentence: Sequence[str], respell: bool) -> list[str]:
        kept = "。" if self._unspaced else None
        words = [plain(word) if respell and word != kept else word for word in sentence]
        for i in range(1, len(words) if self._as_written else 0):
            if words[i].lower() == "n't":  # the treebank's ca n't is the encoder's can 't
                words[i - 1], words[i] = words[i - 1] + words[i][0], words[i][1:]
        return words

    def windows(self, sentences: Sequence[Sequence[str]], respell: bool = True) -> Windows:
        windows: list[list[int]] = []
        places, passed = [], 0
        stride = max(1, self.window // 2)
        for sentence in sentences:
            cuts = [self._cut(word) for word in self._spellings(sentence, respell)]
            pieces = list(chain.from_iterable(cuts))
            ends = np.cumsum([0, *map(len, cuts)])
            end = len(pieces) - (not self._after) if self._as_written else 0
            wanted = np.stack([np.append(ends[:-1], end), np.append(ends[1:] - 1, end)], 1)
            # Windows overlap by half, and a subword is read from the one where it is most central.
            starts = range(0, max(len(pieces) - self.window, 0) + stride, stride)
            own = [self._before + pieces[i : i + self.window] + self._after for i in starts]
            window = np.clip((wanted - stride // 2) // stride, 0, len(starts) - 1)
            places.append(passed + window * (len(own[0]) - stride) + wanted + len(self._before))
            windows += own
            passed += sum(map(len, own))
        return Windows(windows, np.concatenate(places))
