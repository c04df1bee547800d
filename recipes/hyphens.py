"""Learn which English words have a hyphen of their own, to mend those that a line's end breaks.

Each half gets a score: the log of the odds that it is half of a compound, among different words.
The words of the text that these scores would get wrong are listed beside them.
"""

import argparse
import gzip
import json
import math
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from gardenpath.errors import GardenpathError
from gardenpath.files.atomic import atomic_write
from gardenpath.files.reading import read_lines
from gardenpath.languages import english
from gardenpath.text.broken_words import UNKNOWN, Compounds

FEWEST_USES = 20  # of a half that gets a score
SCALE = 2  # scores are whole numbers
PRIOR_ODDS = 2.5  # for a word that the text has as no half at all
UNKNOWN_SCORE = -1.5
# A printer breaks a compound at its hyphen, but one word at any of about this many places.
BREAKS = 3

_WORDS = re.compile(r"[^\W\d_]+(?:[-\u2010][^\W\d_]+)*")
_MAY_HANG = ("and", "or", "to", "but")  # "nor" ends as "or" does

Pair = tuple[str, str]


def count(lines: Iterable[str]) -> tuple[Counter[str], Counter[Pair], set[str]]:
    """The words, the pairs of them that a hyphen joins, and the words with an inner capital."""
    runs = Counter(run for line in lines for run in _WORDS.findall(line))
    words: Counter[str] = Counter()
    pairs: Counter[Pair] = Counter()
    for run, uses in runs.items():
        parts = re.split("[-\u2010]", run.lower())
        for part in parts:
            words[part] += uses
        for pair in pairwise(parts):
            pairs[pair] += uses
    camel = {r.lower() for r, n in runs.items() if n > 2 and re.fullmatch("([A-Z][a-z]+){2}", r)}
    return words, pairs, camel


def splits(word: str) -> Iterator[Pair]:
    return ((word[:place], word[place:]) for place in range(1, len(word)))


def scores(words: Counter[str], pairs: Iterable[Pair], side: int) -> dict[str, list[str]]:
    """The halves on one side, by their score."""
    known = {word for word, uses in words.items() if uses >= FEWEST_USES}
    hyphenated = Counter(pair[side] for pair in pairs)
    # Only where the other half is a word too could a solid word be taken for a compound.
    solid = Counter(
        pair[side]
        for word in words
        for pair in splits(word)
        if len(pair[1 - side]) > 2 and pair[1 - side] in known
    )
    groups = {str(round(SCALE * UNKNOWN_SCORE)): [UNKNOWN]}
    for half in sorted(known):
        prior = PRIOR_ODDS if len(half) > 3 else 0.5  # a short word is often a mere syllable
        odds = (hyphenated[half] + prior) / (solid[half] / 2 + 1)
        groups.setdefault(str(round(SCALE * math.log(odds))), []).append(half)
    return groups


def keeps_hyphen(pair: Pair, words: Counter[str], pairs: Counter[Pair]) -> bool:
    """Where writers differ, the hyphen is favoured most in "e-mail" and "co-operate"."""
    favour = 100 if len(pair[0]) == 1 else BREAKS
    return parts_vowels(pair, words) or favour * pairs[pair] > words["".join(pair)]


def parts_vowels(pair: Pair, words: Counter[str]) -> bool:
    first, second = pair
    is_word = len(second) > 3 and words[second] >= FEWEST_USES
    return is_word and first[-1] == second[0] in "aeio" and first in english().bound_prefixes


def learn(lines: Iterable[str]) -> Mapping[str, Any]:
    words, pairs, camel = count(lines)
    stored = {"first": scores(words, pairs, 0), "second": scores(words, pairs, 1)}
    by_scores = Compounds(stored | {"solid": [], "hyphenated": []}).has_hyphen
    solid = {
        word
        for word, uses in words.items()
        if (uses > 2 and word.endswith(_MAY_HANG))
        or word in camel
        or any(by_scores(*pair) for pair in splits(word) if min(map(len, pair)) > 1)
    }
    solid -= {
        first + second
        for (first, second), uses in pairs.items()
        if uses > words[first + second]  # a slip, such as "wellknown"
    }
    parted = (pair for word in words for pair in splits(word) if parts_vowels(pair, words))
    hyphenated = [
        "-".join(pair)
        for pair in {*pairs, *parted}
        if keeps_hyphen(pair, words, pairs) and (not by_scores(*pair) or "".join(pair) in solid)
    ]
    return stored | {"solid": sorted(solid), "hyphenated": sorted(hyphenated)}


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m recipes.hyphens", description=__doc__)
    parser.add_argument("out", type=Path, help="gets the lists, as compressed JSON")
    parser.add_argument("texts", type=Path, nargs="+", help="prose without broken words")
    arguments = parser.parse_args(argv)
    try:
        stored = learn(line for path in arguments.texts for line in read_lines(path))
        text = json.dumps(stored, ensure_ascii=False, separators=(",", ":"))
        with atomic_write(arguments.out) as file:
            file.write(gzip.compress(text.encode(), mtime=0))
    except GardenpathError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
