"""Java's regular expressions, in which published patterns are written, as Python's."""

import re
import sys
import unicodedata
import warnings
from functools import cache
from itertools import groupby

_POSIX = {
    "Lower": "a-z",
    "Upper": "A-Z",
    "Alpha": "a-zA-Z",
    "Digit": "0-9",
    "Alnum": "a-zA-Z0-9",
    "Punct": r"!-/:-@\[-`{-~",
}
_PIECE = re.compile(r"\\Q(.*?)(?:\\E|$)|\\([pP])\{(\w+)\}|\\.|\[\^?\]?|.", re.DOTALL)


def compile_regex(source: str) -> re.Pattern[str]:
    """Raises `re.error`."""
    source = re.sub(r"^\^(\(\?[a-z]+\))", r"\1^", source)  # Python wants flags first
    pieces = []
    in_class = False
    for piece in _PIECE.finditer(source):
        text, (quoted, sign, name) = piece[0], piece.groups()
        if quoted is not None:
            text = re.escape(quoted)
        elif name and in_class and sign == "P":
            raise re.error(r"\P cannot stand inside [ ]")
        elif name:
            text = _members(name) if in_class else f"[{'^' * (sign == 'P')}{_members(name)}]"
        elif text[0] in "[]":
            in_class = text[0] == "["
        pieces.append(text)
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # Python only warns of [a&&b], and reads it otherwise
        try:
            return re.compile("".join(pieces))
        except (Warning, OverflowError, RecursionError) as error:
            raise re.error(str(error)) from None


@cache
def _members(name: str) -> str:
    """What stands between [ and ] for a POSIX class or a Unicode category."""
    if name in _POSIX:
        return _POSIX[name]
    ranges = []
    codes = range(sys.maxunicode + 1)
    for inside, run in groupby(codes, lambda c: unicodedata.category(chr(c)).startswith(name)):
        if inside:
            members = list(run)
            ranges.append(f"\\U{members[0]:08x}-\\U{members[-1]:08x}")
    if not ranges:
        raise re.error(f"there is no class {name}; use a category such as Lu, or a range")
    return "".join(ranges)
