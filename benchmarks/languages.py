"""How far running text is cut as a language's treebank has it, and how long that takes.

python -m benchmarks.languages MODEL DEV.trees [--text DEV.txt] [--wrap COLUMNS] [--time]

Without a text, the treebank's tokens are joined as a writer would join them. That is done by rules
of this script's own, so that it does not share a mistake with training.
"""

import argparse
import re
import textwrap
import time
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, chain
from pathlib import Path

import gardenpath
from gardenpath.languages.scripts import UNSPACED
from gardenpath.parser import model_of
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import running_text
from gardenpath.text.spelling import plain

_CLOSING = re.compile(r"[,.;:!?%)\]]|\.\.\.|-[a-z][a-z-]*")
_OPENING = re.compile(r"[(\[¿¡$]|[A-Za-z]+'")
_STOP = re.compile(r"""[.!?…。！？]["')\]」』）]*\Z""")
_QUOTES = set("„“”")
_PARAGRAPH = 10  # sentences

Sentences = list[list[str]]
Paragraph = tuple[Sentences, str]


def written(tokens: Sequence[str], conventions: Conventions) -> str:
    """Quotes open and close in turn. So do dashes, where a hyphen is no token of its own."""
    if any(map(UNSPACED.search, tokens)):
        return "".join(tokens)
    text, tight, inside = "", True, dict.fromkeys(("'", '"', "-"), False)
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], "."], strict=False):
        closes = bool(_CLOSING.fullmatch(token)) or token in conventions.language.suffixes
        opens = bool(_OPENING.fullmatch(token))
        if token == "/" or (token == "-" and conventions.split_hyphens):
            closes = opens = True
        elif token == before == "-":
            closes, opens = True, tight
        elif token in inside:
            closes = inside[token] or (token != "-" and after in (".", ","))
            opens = inside[token] = not closes
        text += token if tight or closes else f" {token}"
        tight = opens
    return text


def is_shared(gold: Sequence[str], found: Sequence[str]) -> list[bool]:
    """Whether a piece that was found has each one's characters of the text, whatever the spaces."""
    moved = _alignment(gold, found)
    spans = []
    for pieces in (gold, found):
        ends = list(accumulate(len("".join(piece.split())) for piece in pieces))
        spans.append([(start, end - 1) for start, end in zip([0, *ends], ends, strict=False)])
    ours = set(spans[1])
    return [(moved.get(first), moved.get(last)) in ours for first, last in spans[0]]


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
    options.add_argument("--wrap", type=int, help="break the lines at this width")
    options.add_argument("--time", action="store_true", help="compare cutting with parsing")
    arguments = options.parse_args()
    parser = gardenpath.load(arguments.model)
    conventions = model_of(parser).conventions
    gold = [list(map(_as_typed, tree.leaves())) for tree in gardenpath.read_trees(arguments.trees)]
    stopped = [tokens for tokens in gold if _STOP.search("".join(tokens))]
    tests = {"All sentences": _paragraphs(gold, conventions, arguments.wrap)}
    tests["Only those with a stop"] = _paragraphs(stopped, conventions, arguments.wrap)
    if arguments.text:
        tests[arguments.text.name] = [(gold, arguments.text.read_text("utf-8"))]
    for name, paragraphs in tests.items():
        print(f"{name}: {report(paragraphs, conventions)}")
    if arguments.time:
        print(_times(parser, [text for _, text in tests["All sentences"]]))


def _paragraphs(gold: Sentences, conventions: Conventions, width: int | None) -> list[Paragraph]:
    """A sentence without a stop ends its line, as a heading does."""
    paragraphs = []
    for first in range(0, len(gold), _PARAGRAPH):
        group, text = gold[first : first + _PARAGRAPH], ""
        for sentence in (written(tokens, conventions) for tokens in group):
            gap = "" if UNSPACED.search(sentence) else " "
            text += sentence + (gap if _STOP.search(sentence) else "\n")
        if width:
            lines = (
                textwrap.fill(line, width, break_on_hyphens=False) for line in text.split("\n")
            )
            text = "\n".join(lines)
        paragraphs.append((group, text))
    return paragraphs


def report(paragraphs: list[Paragraph], conventions: Conventions) -> str:
    """A token or a sentence counts only if both its ends are right."""
    counts: Counter[str] = Counter()
    for gold, text in paragraphs:
        found = [sentence.tokens for sentence in running_text([text], "", conventions)]
        for name, cut in (("tokens", _tokens), ("sentences", _sentences)):
            counts[f"our {name}"] += len(cut(found))
            counts[f"its {name}"] += len(cut(gold))
            counts[name] += sum(is_shared(cut(gold), cut(found)))
        omitted = _QUOTES - set(_tokens(gold))  # as in GreynirCorpus
        bare = [[token for token in tokens if token not in omitted] for tokens in found]
        for tokens, is_found in zip(gold, is_shared(*map(_sentences, (gold, bare))), strict=True):
            if _STOP.search("".join(tokens)):
                counts["stopped"] += 1
                counts["stopped and found"] += is_found
    shares = [
        f"{counts[name] / counts[f'our {name}']:.2%} of our {name} are the treebank's, "
        f"and {counts[name] / counts[f'its {name}']:.2%} of its are found"
        for name in ("tokens", "sentences")
    ]
    stopped = counts["stopped and found"] / counts["stopped"]
    return "".join(
        f"\n  {line}" for line in (*shares, f"{stopped:.2%} of those that end in a stop")
    )


def _times(parser: gardenpath.Parser, texts: list[str]) -> str:
    conventions = model_of(parser).conventions
    parser.parse_text(texts[0])
    started = time.process_time()
    sentences = [each.tokens for text in texts for each in running_text([text], "", conventions)]
    cut = time.process_time()
    list(parser.parse_many(sentences))
    cutting, parsing = cut - started, time.process_time() - cut
    rate = sum(map(len, sentences)) / cutting
    return f"Cutting adds {cutting / parsing:.1%} to parsing, at {rate:,.0f} tokens a second"


def _as_typed(token: str) -> str:
    return plain(token) if token.endswith("B-") else token


def _tokens(sentences: Sequence[Sequence[str]]) -> list[str]:
    return list(chain(*sentences))


def _sentences(sentences: Sequence[Sequence[str]]) -> list[str]:
    return [" ".join(tokens) for tokens in sentences]


if __name__ == "__main__":
    main()
