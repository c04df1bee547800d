"""Putting tokens back together, much as a person would have typed them."""

import re
from collections.abc import Sequence

from gardenpath.text.spelling import plain

_CLOSING = re.compile(r"[.,;:!?%)\]}…”’»']+|n['’]t|['’](?:s|re|ve|ll|d|m)", re.IGNORECASE)
_OPENING = frozenset(("(", "[", "{", "$", "£", "“", "‘", "«", "¿", "¡"))
_LINKS = frozenset("-/")


def joined(tokens: Sequence[str]) -> list[str]:
    """Each token without a treebank's escapes, and with the space before it, if it has one."""
    pieces, is_quoted, is_open = [], False, True
    for token in tokens:
        typed = plain(token) if token.isascii() else token
        closes, opens = is_closing(typed), typed in _OPENING
        if typed == '"':
            opens = is_quoted = token == "``" or (token == '"' and not is_quoted)
            closes = not opens
        elif token == "`":
            opens, closes = True, False
        pieces.append(" " * (not (is_open or closes or typed in _LINKS)) + typed)
        is_open = opens or typed in _LINKS
    return pieces


def is_closing(token: str) -> bool:
    """Whether it is a mark or a clitic that is written with no space before it."""
    return bool(_CLOSING.fullmatch(token))
