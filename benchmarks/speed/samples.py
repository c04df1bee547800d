"""The benchmark's inputs, made from treebanks and from running text."""

import gzip
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from gardenpath import Tree
from gardenpath.text.spelling import plain

_CLOSING_TAGS = {",", ".", "''", "-RRB-", "POS", "HYPH"}
_OPENING_TAGS = {"``", "-LRB-", "$", "HYPH"}
_CLOSING_WORDS = {";", ":", "%", "n't", "'s", "'m", "'d", "'ll", "'re", "'ve"}


class Sentence(NamedTuple):
    tokens: tuple[str, ...]
    text: str  # spaced as a person would type it
    gold: str = ""  # its tree

    @classmethod
    def of(cls, tree: Tree) -> "Sentence":
        pieces, tight = [], True
        for token, tag in tree.pos():
            word = plain(token)
            tight = tight or tag in _CLOSING_TAGS or word.lower() in _CLOSING_WORDS
            pieces.append(word if tight else f" {word}")
            tight = tag in _OPENING_TAGS
        return cls(tuple(tree.leaves()), "".join(pieces), str(tree))


def count_tokens(sentences: Iterable[Sentence]) -> int:
    return sum(len(sentence.tokens) for sentence in sentences)


def sample(sentences: Sequence[Sentence], tokens: float) -> list[Sentence]:
    """About this many tokens: whole passes, and then a part with the same spread of lengths."""
    wanted = max(3, round(tokens * len(sentences) / count_tokens(sentences)))
    passes, rest = divmod(wanted, len(sentences))
    by_length = sorted(range(len(sentences)), key=lambda index: len(sentences[index].tokens))
    chosen = sorted(by_length[int((n + 0.5) * len(sentences) / rest)] for n in range(rest))
    return [*sentences] * passes + [sentences[index] for index in chosen]


def run_together(sentences: Sequence[Sentence], length: int) -> list[Sentence]:
    """The same tokens as sentences of this length. What is left over is dropped."""
    tokens = [token for sentence in sentences for token in sentence.tokens]
    pieces = (tokens[end - length : end] for end in range(length, len(tokens) + 1, length))
    return [Sentence(tuple(piece), " ".join(piece)) for piece in pieces]


def paragraphs(path: Path, words: float) -> list[str]:
    """The file's first paragraphs, which have this many words. Blank lines separate them."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        texts = list(filter(str.strip, re.split(r"\n\s*\n", file.read())))
    for count, text in enumerate(texts, 1):
        if (words := words - len(text.split())) <= 0:
            return texts[:count]
    sys.exit(f"{path} needs {words:,.0f} more words")
