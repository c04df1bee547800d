"""The plain spelling of a token, which is all that a model sees of it."""

import unicodedata

from gardenpath.nodes.labels import PENN_SPELLINGS

_WHOLE_TOKENS = {"``": '"', "''": '"', "`": "'", "---": "--"}
_CHARACTERS = str.maketrans(
    dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‘’‚‛ʼ´＇", "'")
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("—―", "--")
    | {"…": "..."}
    | dict(zip("．。，！？：；（）", "..,!?:;()", strict=True))
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff\u00a0\u2009\u200a\u202f", "")
)


def plain(token: str) -> str:
    """Fold typographic quotes and dashes, and the treebanks' escapes, into what people type."""
    if not token.isascii():
        token = unicodedata.normalize("NFC", token).translate(_CHARACTERS) or token
    if "`" in token and token[-1].isalpha():
        token = token.replace("`", "'")
    if "B-" in token:
        for bracket, escaped in PENN_SPELLINGS.items():
            token = token.replace(escaped, bracket)
    return _WHOLE_TOKENS.get(token, token)
