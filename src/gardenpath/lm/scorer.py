"""The surprisal of each piece of a text, from that of its subwords."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from gardenpath.errors import GardenpathError, first_line, missing_extra, warn
from gardenpath.lm.options import LONGEST_DEFAULT_WINDOW, LmOptions
from gardenpath.lm.subwords import Subwords
from gardenpath.lm.texts import Text
from gardenpath.pretrained.encoders import check_device

try:
    from gardenpath.lm.loading import REMEDY, load, revision_of
    from gardenpath.lm.network import Network, Window
except ImportError:
    raise missing_extra("a language model", "transformer") from None

_TRIAL = "The old dog saw a cat in the barn, and then it left."


class Scorer:
    def __init__(self, name: str, options: LmOptions) -> None:
        self.name, self.options = name, options
        check_device(options.device)
        loaded = load(name, options.revision, options.device)
        longest = loaded.longest_window
        self.window = options.window or min(filter(None, (longest, LONGEST_DEFAULT_WINDOW)))
        if longest and self.window > longest:
            raise GardenpathError(
                f"the window of {name} has {longest:,} subwords: give that many, or fewer"
            )
        try:
            self._subwords, self._start = Subwords(loaded.tokenizer), loaded.start_token
            row = min(filter(None, (longest, loaded.reach, LONGEST_DEFAULT_WINDOW)))
            trial = (self._start, *self._subwords.of([_TRIAL])[0])[: row // 2]
            if len(set(trial)) < 3:
                raise GardenpathError("its tokenizer is missing, or is empty")
            self.network = Network(loaded.network, self._subwords.spaced, row, trial)
        except Exception as error:  # each architecture fails in its own way
            raise GardenpathError(
                f"cannot use {name} as a language model ({first_line(error)}): {REMEDY}"
            ) from None
        self.corrects = options.correction and bool(self._subwords.spaced)

    @property
    def revision(self) -> str:
        return revision_of(self.name, self.options.revision)

    def described(self) -> dict[str, object]:
        """What a paper's methods should name."""
        return {
            "lm": self.name,
            "lm revision": self.revision,
            "lm weight": self.options.weight,
            "lm context": "document" if self.options.context else "sentence",
            "lm window": self.window,
            "lm space correction": "yes" if self.corrects else "no",
        }

    def surprisals(self, texts: Sequence[Text]) -> list[list[float]]:
        """In bits. A piece that is only context, or that the model cannot spell, has NaN."""
        cut = [self._subwords.of(text.pieces) if text.pieces else ([], []) for text in texts]
        windows = [
            list(self._windows(ids, sum(owner < text.context for owner in owners)))
            for text, (ids, owners) in zip(texts, cut, strict=True)
        ]
        try:
            found = iter(self.network.predict([window for its in windows for window in its]))
        except (RuntimeError, IndexError) as error:
            raise GardenpathError(
                f"the language model {self.name} failed ({first_line(error)}): "
                "try a shorter --lm-window"
            ) from None
        return [
            self._by_piece(text, ids, owners, np.concatenate(list(islice(found, len(its)))))
            for text, (ids, owners), its in zip(texts, cut, windows, strict=True)
        ]

    def _windows(self, ids: list[int], first: int) -> Iterator[Window]:
        """They predict each subword from `first` on, and then what follows the last.

        Each later window begins in the middle of the one before it. So where they lie does not
        depend on the text's length.
        """
        length, targets = self.window - 1, [*ids, self._start]
        for start in range(0, len(targets), (length + 1) // 2):
            end = min(start + length, len(ids))
            if first <= end:
                yield Window((self._start, *ids[start:end]), targets[first : end + 1])
                first = end + 1

    def _by_piece(
        self, text: Text, ids: list[int], owners: list[int], logprobs: np.ndarray
    ) -> list[float]:
        bits = np.full((len(ids) + 1, 2), np.nan)
        bits[-len(logprobs) :] = logprobs / -math.log(2)
        own, space = bits[:-1, 0], bits[:, 1]
        count = len(text.pieces)
        for place, id in enumerate(ids):
            if id == self._subwords.unknown:
                own[place] = np.nan
                warn(f"{self.name} cannot spell {text.pieces[owners[place]].strip()!r}; it gets NA")
        by_piece = np.bincount(np.array(owners, int), own, count).astype(float)
        if self.corrects and count:
            # The space after a word shows that the word is over, so that word pays for it.
            spaces = space[np.searchsorted(owners, range(1, count + 1))]
            paid = np.where([*(piece[0] == " " for piece in text.pieces[1:]), True], spaces, 0)
            by_piece += paid - np.append(0, paid[:-1])
        by_piece[: text.context] = np.nan
        return np.maximum(by_piece, 0).tolist()
