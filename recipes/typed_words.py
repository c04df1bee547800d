"""Count the words that are cut into several tokens, such as "don't", for their frequencies."""

import argparse
import gzip
import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from gardenpath.files.atomic import atomic_write
from gardenpath.files.reading import read_lines
from gardenpath.incremental.frequency import bare, tokens_in, words_of
from gardenpath.text.conventions import Conventions

FEWEST = 3  # times that a word is seen, if it is listed


def shares(lines: Iterable[str]) -> dict[str, float]:
    """The base-2 log of each word's count over that of its rarest token."""
    words, tokens, conventions = Counter[str](), Counter[str](), Conventions()
    for typed, count in Counter(typed for line in lines for typed in line.split()).items():
        for word in words_of(typed):
            words[bare(word)] += count
    cut = {word: tokens_in(word, conventions) for word in words}
    for word, count in words.items():
        for token in cut[word]:
            tokens[token] += count
    return {
        word: math.log2(count / min(tokens[token] for token in cut[word]))
        for word, count in words.items()
        if count >= FEWEST and len(cut[word]) > 1
    }


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m recipes.typed_words", description=__doc__)
    parser.add_argument("out", type=Path, help="gets the table, as compressed JSON")
    parser.add_argument("texts", type=Path, nargs="+", metavar="TEXT")
    arguments = parser.parse_args(argv)
    groups = defaultdict(list)
    found = shares(line for path in arguments.texts for line in read_lines(path))
    for word, share in sorted(found.items()):
        groups[f"{share:z.1f}"].append(word)
    stored = json.dumps({share: " ".join(words) for share, words in groups.items()})
    with atomic_write(arguments.out) as file:
        file.write(gzip.compress(stored.encode(), mtime=0))


if __name__ == "__main__":
    main()
