"""Score the mending of broken words, on text that this wraps and hyphenates with pyphen.

    python benchmarks/segment_hyphens.py TEXT... [--width 60] [--errors]

A break is right when the word gives the tokens that it gives on one line.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pyphen

from gardenpath.files.reading import read_lines
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import typed_sentence

MOST_BREAKS = 10_000  # in one file
PATTERNS = pyphen.Pyphen(lang="en_US", left=2, right=3)


def breaks(path: Path, width: int) -> Iterator[tuple[str, str, str]]:
    """The kind of each break, the word, and the word as it is broken."""
    room = width
    for word in (word for line in read_lines(path) for word in line.split()):
        room -= len(word) + 1
        if room >= -1:
            continue
        fits, room = room + len(word) + 1, width - len(word)
        letters = word.rstrip(".,;:")
        if not all(part.isalpha() for part in letters.split("-")):
            continue
        if "-" in word:
            if place := word.rfind("-", 0, max(fits, 0)) + 1:
                yield "compounds", word, f"{word[:place]}\n{word[place:]}"
        elif place := max((p for p in PATTERNS.positions(letters) if p < fits), default=0):
            yield "words", word, f"{word[:place]}-\n{word[place:]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("texts", type=Path, nargs="+")
    parser.add_argument("--width", type=int, default=60)
    parser.add_argument("--errors", action="store_true", help="list the misses")
    arguments, conventions = parser.parse_args(), Conventions()
    print("| Text | Broken words | Right | Broken compounds | Right |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for path in arguments.texts:
        seen, right = Counter[str](), Counter[str]()
        for kind, word, broken in islice(breaks(path, arguments.width), MOST_BREAKS):
            whole, mended = (typed_sentence(w, "", conventions).tokens for w in (word, broken))
            seen[kind] += 1
            right[kind] += whole == mended
            if arguments.errors and whole != mended:
                print(kind, broken.replace("\n", ""))
        cells = (f"{seen[k]:,} | {right[k] / (seen[k] or 1):.1%}" for k in ("words", "compounds"))
        print(f"| {path.name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
