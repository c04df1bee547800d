"""What format a file seems to be in, as a check on the one that its ending or a flag names."""

import re
from itertools import dropwhile
from pathlib import Path

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import BYTE_ORDER_MARK, StrPath, read_blocks
from gardenpath.io.formats.subtitles import TIMES
from gardenpath.trees.brackets import COMMENT_LINE
from gardenpath.trees.formats.signs import treebank_format

_LABEL = r"\(\s*+[^\s()]*+\s*+"
# (S (, or ( (UH Oh, or three brackets with any labels; but not a transcript's ((laughs)).
_TREE = rf"\(\s*+[A-Z][^\s()a-z]*+\s*+(?=\()|\(\s*+(?=\([A-Z]++\s)|{_LABEL}{_LABEL}"
_BEGINNINGS = {
    "conllu": r"[0-9]+(?:-[0-9]+)?(?:\t[^\t\n]*+){9}\n",
    "trees": rf"(?:{_TREE})(?:{_LABEL})++[^()]*+(?:\)\s*+[()]|{_LABEL}\w)",
    "subtitles": rf"WEBVTT\s|(?:[0-9]+\n+)?{TIMES.pattern}",
    "parsed": r'\{[^\n]*?"tokens": ?\[[^\n]*?"tree": ?["n]',
    "jsonl": r'\{\s*"[^"\n]*"\s*:',
    "tagged": r"(?:[^\s/]\S*/[-A-Z$.,:`']{1,5}[ \t]+){3}",
}
# These begin with lines that a treebank might have as comments.
_SIGNATURES = {
    "html": r"(?i:(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html|head|body)[\s>])",
    "xml": r"<\?xml\s",
    "rtf": r"\{\\rtf\d",
    "textgrid": r'File type = "ooTextFile[^"]*"\s+(?:Object class = )?"TextGrid"',
    "chat": r"@(?:UTF8|Begin)\s*\n[@*]|\*[A-Z]{3}:\t",
}
_BLOCK_COMMENT = re.compile(r"\A\s*(?:/\*.*?\*/|/~\*.*?\*~/)", re.DOTALL)


def apparent_format(start: str) -> str | None:
    """Only the first lines count, so that prose may quote any of these formats."""
    if treebank_format(start):
        return "trees"
    start = _BLOCK_COMMENT.sub("", start.lstrip(BYTE_ORDER_MARK))
    lines = map(str.strip, start.splitlines())
    text = "\n".join(dropwhile(lambda line: not line or COMMENT_LINE.match(line), lines)) + "\n"
    forms = [(name, form, text) for name, form in _BEGINNINGS.items()]
    forms += [(name, form, start.lstrip()) for name, form in _SIGNATURES.items()]
    return next((name for name, form, seen in forms if re.match(form, seen)), None)


def first_text(path: StrPath, encoding: str) -> str:
    """The start of a plain file, or nothing. A fault is reported when the file is really read."""
    try:
        return next(read_blocks(path, encoding), "") if Path(path).is_file() else ""
    except (GardenpathError, OSError):
        return ""
