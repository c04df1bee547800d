"""How far running text is cut as a language's treebank has it.

python -m benchmarks.languages MODEL DEV.trees [--text DEV.txt]

Without a text, the treebank's tokens are joined as a writer would join them.
"""

import argparse
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, chain
from pathlib import Path

import gardenpath
from gardenpath.loading import load_model
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import running_text
from gardenpath.text.spelling import plain

_CLOSING = re.compile(r"[,.;:!?%)\]]|\.\.\.")
_OPENING = ("(", "[", "¿", "¡", "$")
_PARAGRAPH = 10  # sentences


def written(tokens: Sequence[str], conventions: Conventions) -> str:
    """Quotes open and close in turn. So do dashes, where a hyphen is no token of its own."""
    text, tight, inside = "", True, dict.fromkeys(("'", '"', "-"), False)
    for before, token in zip(["", *tokens], tokens, strict=False):
        closes = bool(_CLOSING.fullmatch(token)) or token in conventions.language.suffixes
        opens = token in _OPENING
        if token == "/" or (token == "-" and conventions.split_hyphens):
            closes = opens = True
        elif token == before == "-":
            closes, opens = True, tight
        elif token in inside:
            closes, opens = inside[token], not inside[token]
            inside[token] = opens
        text += token if tight or closes else f" {token}"
        tight = opens
    return text


def shared_spans(gold: Sequence[str], found: Sequence[str]) -> int:
    """How many pieces have the same characters of the text, whatever the spaces."""
    moved = _alignment(gold, found)
    spans = []
    for pieces in (gold, found):
        ends = list(accumulate(len("".join(piece.split())) for piece in pieces))
        spans.append({(start, end - 1) for start, end in zip([0, *ends], ends, strict=False)})
    return len({(moved.get(first), moved.get(last)) for first, last in spans[0]} & spans[1])


def _alignment(gold: Sequence[str], found: Sequence[str]) -> dict[int, int]:
    """From character to character. A treebank may leave out marks, or whole sentences."""
    if (text := "".join(gold).replace(" ", "")) == "".join(found).replace(" ", ""):
        return {place: place for place in range(len(text))}
    parts = [re.findall(r"\w+|\S", " ".join(pieces)) for pieces in (gold, found)]
    old, new = ([0, *accumulate(map(len, each))] for each in parts)
    blocks = SequenceMatcher(None, *parts, autojunk=False).get_matching_blocks()
    return {old[a] + n: new[b] + n for a, b, size in blocks for n in range(old[a + size] - old[a])}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("model")
    options.add_argument("trees")
    options.add_argument("--text", type=Path, help="the same sentences as running text")
    arguments = options.parse_args()
    report(load_model(arguments.model).conventions, arguments.trees, arguments.text)


def report(conventions: Conventions, trees: str, text: Path | None) -> None:
    gold = [list(map(_as_typed, tree.leaves())) for tree in gardenpath.read_trees(trees)]
    groups = [gold[first : first + _PARAGRAPH] for first in range(0, len(gold), _PARAGRAPH)]
    paragraphs = [" ".join(written(tokens, conventions) for tokens in group) for group in groups]
    if text:
        groups, paragraphs = [gold], [text.read_text("utf-8")]
    counts = {name: [0, 0, 0] for name in ("tokens", "sentences")}
    for group, paragraph in zip(groups, paragraphs, strict=True):
        found = [sentence.tokens for sentence in running_text([paragraph], "", conventions)]
        for name, cut in (("tokens", _tokens), ("sentences", _sentences)):
            more = shared_spans(cut(group), cut(found)), len(cut(group)), len(cut(found))
            counts[name] = [a + b for a, b in zip(counts[name], more, strict=True)]
    for name, (same, theirs, ours) in counts.items():
        print(
            f"{name}: {same / ours:.2%} of ours are the treebank's, and {same / theirs:.2%} of its"
        )


def _as_typed(token: str) -> str:
    return plain(token) if token.endswith("B-") else token


def _tokens(sentences: Sequence[Sequence[str]]) -> list[str]:
    return list(chain(*sentences))


def _sentences(sentences: Sequence[Sequence[str]]) -> list[str]:
    return [" ".join(tokens) for tokens in sentences]


if __name__ == "__main__":
    main()
