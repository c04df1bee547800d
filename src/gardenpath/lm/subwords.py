"""Cutting a text into a language model's subwords, and saying whose each of them is."""

import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

_SPACE_MARKS = "Ġ▁ "  # how vocabularies write a space
_UNSEEN = str.maketrans("", "", "\u00ad\u200b\u2060\ufeff")


class Subwords:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self.unknown: int | None = tokenizer.unk_token_id
        written = "".join(tokenizer.tokenize("a a"))
        marks = tuple(mark for mark in _SPACE_MARKS if mark in written)
        # Those that carry the space before a word. Some tokenizers have none.
        self.spaced = [id for text, id in tokenizer.get_vocab().items() if text.startswith(marks)]

    def of(self, pieces: Sequence[str]) -> tuple[list[int], list[int]]:
        """The subwords of the joined pieces, and for each the piece in which it begins."""
        # What looks the same to a reader must cost the same.
        pieces = [unicodedata.normalize("NFC", each).translate(_UNSEEN) or each for each in pieces]
        text, ends = "".join(pieces), list(accumulate(map(len, pieces)))
        if not self._tokenizer.is_fast:
            return self._without_offsets(text, ends)
        encoded = self._encoded(text, return_offsets_mapping=True)
        owners = [
            bisect_right(ends, start, hi=len(ends) - 1) for start, _ in encoded.offset_mapping
        ]
        return encoded.input_ids, owners

    def _without_offsets(self, text: str, ends: list[int]) -> tuple[list[int], list[int]]:
        """Each piece gets as many subwords as it adds to the pieces before it."""
        ids, owners = self._encoded(text).input_ids, list[int]()
        start = 0  # of a recent word, from which it is enough to count
        for piece, (begin, end) in enumerate(zip([0, *ends], ends, strict=False)):
            before, after = (len(self._encoded(text[start:at]).input_ids) for at in (begin, end))
            owners += [piece] * (after - before)
            start = begin + 1 if text[begin] == " " else start
        return ids, (owners + [len(ends) - 1] * len(ids))[: len(ids)]

    def _encoded(self, text: str, **more: bool) -> Any:
        """A text that spells a special token is still only text."""
        return self._tokenizer(text, add_special_tokens=False, split_special_tokens=True, **more)
