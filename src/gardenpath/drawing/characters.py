"""How users' text shows on a screen."""

import re
import unicodedata

# What would steer a terminal, reorder a line or make XML ill-formed.
_UNSHOWABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """The text with its control characters spelled out, as in `\\x1b`."""
    return _UNSHOWABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def columns(text: str) -> int:
    """How many columns of a terminal the text takes."""
    return sum(
        2 if unicodedata.east_asian_width(character) in ("W", "F") else 1
        for character in text
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )
