"""What format a file seems to be in. This only words a message: the flags say how it is read."""

import re
from itertools import dropwhile

from gardenpath.files import BYTE_ORDER_MARK
from gardenpath.io.formats.subtitles import TIMES
from gardenpath.trees.brackets import COMMENT_LINE

KINDS = {
    "conllu": "CoNLL-U",
    "trees": "a treebank",
    "subtitles": "subtitles",
    "jsonl": "JSON Lines",
    "tagged": "tagged text",
}

_LABEL = r"\(\s*+[^\s()]*+\s*+"
# (S (, or ( (UH Oh, or three brackets with any labels; but not a transcript's ((laughs)).
_TREE = rf"\(\s*+[A-Z][^\s()a-z]*+\s*+(?=\()|\(\s*+(?=\([A-Z]++\s)|{_LABEL}{_LABEL}"
_BEGINNINGS = {
    "conllu": r"[0-9]+(?:-[0-9]+)?(?:\t[^\t\n]*+){9}\n",
    "trees": rf"(?:{_TREE})(?:{_LABEL})++[^()]*+(?:\)\s*+[()]|{_LABEL}\w)",
    "subtitles": rf"WEBVTT\s|(?:[0-9]+\n+)?{TIMES.pattern}",
    "jsonl": r'\{\s*"[^"\n]*"\s*:',
    "tagged": r"(?:[^\s/]\S*/[-A-Z$.,:`']{1,5}[ \t]+){3}",
}
_BLOCK_COMMENT = re.compile(r"\A\s*(?:/\*.*?\*/|/~\*.*?\*~/)", re.DOTALL)


def apparent_format(start: str) -> str | None:
    """By its first lines only, so that prose may quote any of these formats."""
    start = _BLOCK_COMMENT.sub("", start.lstrip(BYTE_ORDER_MARK))
    lines = map(str.strip, start.splitlines())
    text = "\n".join(dropwhile(lambda line: not line or COMMENT_LINE.match(line), lines)) + "\n"
    return next((name for name, form in _BEGINNINGS.items() if re.match(form, text)), None)
