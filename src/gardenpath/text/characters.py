"""Reduce Unicode to the few kinds of character that the rules tell apart, keeping offsets."""

import re
import unicodedata
from functools import lru_cache

# The stand-ins are modifier letters because \w, which misses accents, matches those.
# Stands for whatever belongs to the character before it: an accent or a skin tone.
MARK = "\u02b9"
# Stands for the zero-width joiner, which also binds the emoji after it.
JOINER = "\u02ba"
# Stands for the soft hyphen, which may break a word at the end of a line.
SOFT_HYPHEN = "\u02ec"

INVISIBLE_SPACES = "\ufeff\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_PLAIN_FORMS = {
    **dict.fromkeys("‘’‚‛ʼ´＇", "'"),
    **dict.fromkeys("“”„‟«»", '"'),
    **dict.fromkeys("‐‑‒–−", "-"),
    **dict.fromkeys(INVISIBLE_SPACES, " "),
    "―": "—",
    "．": ".",
    "\u200d": JOINER,
    "\u00ad": SOFT_HYPHEN,
}
_UNUSUAL = re.compile(r"[^\x00-\x7f](?<![^\Wʼ])")


def simplify(text: str) -> str:
    """The text with each character replaced by the one that stands for its kind."""
    if text.isascii():
        return text
    return _UNUSUAL.sub(lambda match: _stand_in(match[0]), text)


def visible_part(text: str) -> tuple[int, int]:
    """The start of the first token, and the end of the last."""
    simple = simplify(text)
    return len(simple) - len(simple.lstrip()), len(simple.rstrip())


@lru_cache(maxsize=4096)
def _stand_in(character: str) -> str:
    if character in _PLAIN_FORMS:
        return _PLAIN_FORMS[character]
    is_skin_tone = "\U0001f3fb" <= character <= "\U0001f3ff"
    if is_skin_tone or unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf"):
        return MARK
    return character
