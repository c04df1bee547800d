"""GreynirCorpus's dialect: a META node beside each tree, and notes inside its terminals."""

import re

from gardenpath.nodes.node import N, Node

_SIGN = re.compile(r"\((?:ID-CORPUS|ID-LOCAL) |[^\s()]\s+\(lemma ")
# (no_et_kk hest (lemma hestur) (exp_seg ...)), up to its last bracket.
_NOTED_WORD = re.compile(
    r"(\([^\s()]++\s++[^()]++)((?:\((?:lemma|exp_\w+)(?:\s[^()]*+)?\)\s*+)++)(?=\))"
)
_FREE_TEXT = re.compile(r"(?<=\))\s*+\((?:COMMENT|URL)(?:\s(?:[^()]|\([^()]*+\))*+)?\)")
_NOT_LINE_END = re.compile(r"[^\r\n]+")


def is_greynir_line(line: str) -> bool:
    return ("(ID-" in line or "(lemma " in line) and bool(_SIGN.search(line))


def without_notes(text: str) -> str:
    """Plain brackets, with everything on the line where it was."""
    text = _FREE_TEXT.sub(lambda note: _NOT_LINE_END.sub(" ", note[0]), text)
    return _NOTED_WORD.sub(lambda word: word[1] + _NOT_LINE_END.sub(" ", word[2]), text)


def is_metadata(node: Node) -> bool:
    """In Penn treebanks, META is a phrase."""
    return (
        node.label == "META"
        and not node.is_tag
        and any(child.label in ("ID-CORPUS", "ID-LOCAL") for child in node.children)
    )


def plain_terminals(terminal: N, keep_features: bool) -> list[N]:
    """A tag for each word of a terminal, which may have several."""
    tag = terminal.label if keep_features else terminal.label.partition("_")[0]
    return [type(terminal)(tag, (word,)) for word in terminal.children[0].split()]
