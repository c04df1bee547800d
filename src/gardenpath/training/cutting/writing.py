"""A treebank's tokens, joined as a writer would join them."""

import random
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from gardenpath.languages import Language
from gardenpath.languages.scripts import UNSPACED_OR_WIDE
from gardenpath.text.broken_words import CONJUNCTIONS
from gardenpath.text.characters import INVISIBLE_SPACES
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutter.letters import STOPS
from gardenpath.text.spelling import plain

_CLOSING = re.compile(rf"[,;:%)\]}}،؛{STOPS}]+|[”»]")
_OPENING = re.compile(r"[(\[{¿¡„«]|``")
_ELIDED = re.compile(r"[^\W\d_]+['’]")  # l'
_PREFIX, _SUFFIX = re.compile(r".*\w-"), re.compile(r"-[^\W\d_].*")  # ex-, -il
_INVISIBLE = re.compile(f"[{INVISIBLE_SPACES}]")
_QUOTES = ('"', "'")


class Written(NamedTuple):
    """A sentence, with the spaces around its tokens."""

    pieces: list[str]  # each token, after the space before it if it has one
    after: str | None = None  # the spaces that follow it, if it is from running text

    @property
    def tokens(self) -> list[str]:
        return [piece.lstrip() for piece in self.pieces]


def typed_tokens(tokens: Sequence[str]) -> list[str]:
    """Composed, without a treebank's escapes, and cut at any spaces that they hold."""
    typed = " ".join(plain(token) if "B-" in token else token for token in tokens)
    return unicodedata.normalize("NFC", _INVISIBLE.sub(" ", typed)).split()


def written(typed: Sequence[str], conventions: Conventions, rng: random.Random) -> Written:
    is_unspaced = 2 * sum(bool(UNSPACED_OR_WIDE.search(token)) for token in typed) >= len(typed)
    pieces, is_tight = [], True
    opened = dict.fromkeys(_QUOTES, False)
    dashes = _Dashes(rng.random() < 0.5)
    for before, token, after in zip(["", *typed], typed, [*typed[1:], ""], strict=False):
        if (mark := plain(token)) in opened and not _OPENING.fullmatch(token):
            opens = opened[mark] = _opens_quotation(before, token, after, opened[mark])
            closes = not opens
        elif token == "-" and not (conventions.split_hyphens and before):
            closes, opens = dashes.sides(before, after)
        else:
            closes, opens = _sides(token, after, conventions.language)
            opened['"'] |= token in ("„", "«", "``")
        if is_unspaced:
            closes = not all(c.isascii() and c.isalpha() for c in (before[-1:], token[0]))
        pieces.append(token if closes or is_tight else f" {token}")
        is_tight = opens
    return Written(pieces)


class _Dashes:
    """Some writers set dashes between spaces, and some against the words that they enclose."""

    def __init__(self, are_tight: bool) -> None:
        self._are_tight, self._is_open = are_tight, False

    def sides(self, before: str, after: str) -> tuple[bool, bool]:
        """A dash may be two tokens."""
        self._is_open ^= before != "-"
        closes = before == "-" or (self._are_tight and not self._is_open)
        return closes, after == "-" or (self._are_tight and self._is_open)


def _opens_quotation(before: str, mark: str, after: str, is_open: bool) -> bool:
    """A treebank's sentence may hold only one of a pair of marks."""
    if not before or before == ":":
        return True
    closes = not after or _CLOSING.fullmatch(mark) or _CLOSING.fullmatch(after)
    return not (closes or is_open)


def _sides(token: str, after: str, language: Language) -> tuple[bool, bool]:
    """Whether the token touches the one before it, and the one after it."""
    if token in ("/", "-"):
        return True, True
    closes = _CLOSING.fullmatch(token) or _SUFFIX.fullmatch(token)
    hangs = after.lower() in CONJUNCTIONS  # as in "pre- and post-war"
    opens = _OPENING.fullmatch(token) or _ELIDED.fullmatch(token)
    return (
        bool(closes) or token.lower() in language.suffixes,
        bool(opens) or (bool(_PREFIX.fullmatch(token)) and not hangs),
    )
