"""Count how plain text uses each word: before stops, with a capital, at a sentence's start."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from gardenpath.text.boundaries import features
from gardenpath.text.boundaries.features import UNLISTED, Usage
from gardenpath.text.boundaries.plain_cases import OFTEN_STOPPED

FEWEST_USES = 18
FEWEST_STOPS = 3  # for a rarer word that a stop nearly always follows

_WORD = r"[^\W\d_]++(?:[.'][^\W\d_]++)*+"
_RUN = re.compile(rf"""["'(\[]*(?:\w+[-/])*({_WORD})(\.(?!\.))?\W*""")
_BEFORE_INNER_STOP = re.compile(r"(?<!\S)(\S+?)\.(?:,| [a-z]{2,}\b| \d)")
_OPENING = re.compile(r"""(?:[a-z]{4}[.!?]"? |\n)"?([^\W\d_]+)""")
_INSIDE = re.compile(r"[a-z,] ([^\W\d_a-z][^\W\d_]*)")
_DOTTED_NAME = re.compile(r"(?<![\w./@-])[A-Za-z_]{2,}+(?:\.[a-z_]{2,}+)++(?![/@])")
_BEFORE_LETTER = re.compile(r"(?<!\S)([^\W\d_]++) (?:[B-HJ-Z][ ,;)]|[AI][,;)])")
_TAGS = {
    features.NOUN: "NN",
    features.PLURAL: "NNS",
    features.NAME: "NNP NNPS",
    features.PAST: "VBD VBN MD VBZ",
    features.VERB: "VB VBP VBG",
    features.LINK: "IN TO CC",
    features.DETERMINER: "DT PRP$ PRP",
    features.ADJECTIVE: "JJ JJR JJS CD",
    features.ADVERB: "RB RP",
}


def word_classes(tagged: Iterable[tuple[str, str]]) -> dict[str, int]:
    """The commonest class of each word."""
    classes = {tag: kind for kind, tags in _TAGS.items() for tag in tags.split()}
    counts = Counter((word.lower(), classes.get(tag, features.UNTAGGED)) for word, tag in tagged)
    return dict(pair for pair, _ in reversed(counts.most_common()))


def count_usages(
    edited: Sequence[str],
    informal: Sequence[str],
    code: Sequence[str],
    listed: Mapping[str, int],
    classes: Mapping[str, int],
) -> dict[str, Usage]:
    """Of simplified texts, commonest word first."""
    runs: Counter[str] = Counter()
    inner, opening, capital, lettered = (Counter[str]() for _ in range(4))
    names = {name.lower() for text in (*edited, *code) for name in _DOTTED_NAME.findall(text)}
    dotted = Counter(part for name in names for part in re.split("[._]", name))
    for text in edited:
        inner.update(run.lower().lstrip("\"'([") for run in _BEFORE_INNER_STOP.findall(text))
    for text in (*edited, *informal):
        runs.update(text.split())
        opening.update(map(str.lower, _OPENING.findall(text)))
        capital.update(map(str.lower, _INSIDE.findall(text)))
        lettered.update(map(str.lower, _BEFORE_LETTER.findall(text)))
    uses, stopped, small = (Counter[str]() for _ in range(3))
    for run, count in runs.items():
        if match := _RUN.fullmatch(run):
            word = match[1].lower()
            uses[word] += count
            stopped[word] += count * bool(match[2])
            small[word] += count * match[1].islower()
    uses.update(dict.fromkeys(listed, 0))
    millions = uses.total() / 1e6

    def usage(word: str) -> Usage:
        # What is added to each side draws a rare word towards the usual share.
        count, stops = uses[word], stopped[word]
        return Usage(
            bisect((5, 20, 200), count / millions),
            bisect((0.002, 0.01, 0.04, 0.12, 0.5, 0.75), (stops + 0.05) / (count + 0.7)),
            bisect((0.2, 0.5), inner[word] / (stops + 2)) if inner[word] > 1 else 0,
            bisect(
                (0.03, 0.2, 0.6, 0.9), (capital[word] + 0.1) / (capital[word] + small[word] + 1)
            ),
            bisect((0.004, 0.025, 0.08, 0.2), (opening[word] + 0.4) / (count + 10)),
            bisect((0.004, 0.03), (lettered[word] - 1) / (count + 10)),
            bisect((2, 6), dotted[word]),
            listed.get(word, UNLISTED),
            classes.get(word, features.UNTAGGED),
        )

    return {
        word: usage(word)
        for word, count in uses.most_common()
        if count >= FEWEST_USES
        or word in listed
        or (stopped[word] >= max(FEWEST_STOPS, 0.8 * count) and inner[word])
    }


def is_abbreviation(word: str, usage: Usage) -> bool:
    """By the counts alone."""
    if len(word) > 6 and "." not in word:
        return False
    is_title = usage.stopped > OFTEN_STOPPED and len(word) <= 4 and usage.capital >= 3
    return is_title or (usage.stopped >= OFTEN_STOPPED and usage.inner > 0)
