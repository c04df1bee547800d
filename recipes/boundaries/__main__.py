"""Learn where sentences end, from treebanks and plain text.

The trees give sentences that people marked. The plain text gives each word's usage, and more
sentences wherever that usage leaves no doubt. All are then laid out as pages, to learn line ends.
"""

import argparse
import json
import random
import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from gardenpath.errors import GardenpathError
from gardenpath.files.atomic import atomic_write
from gardenpath.files.reading import read_lines
from gardenpath.languages import english
from gardenpath.text.boundaries import features
from gardenpath.text.boundaries.candidates import candidates
from gardenpath.text.boundaries.features import Usage
from gardenpath.text.boundaries.plain_cases import is_everyday, plain_verdict
from gardenpath.text.characters import simplify
from gardenpath.trees.tree import Tree
from gardenpath.trees.treebank import read_trees
from recipes.boundaries.inventions import Inventions
from recipes.boundaries.layout import Page, lay_out
from recipes.boundaries.network import Example, fit
from recipes.boundaries.passages import clear_sentences, is_hard, typed
from recipes.boundaries.usages import count_usages, word_classes

MOST_CHARACTERS = 9_000_000  # of one file
ANY_PARAGRAPHS, HARD_PARAGRAPHS = 1000, 5000  # from each file
PAGE_SENTENCES = (3, 8, 8)
TREEBANK_PASSES = 3
LAYOUTS = 2  # of each sentence
PLAIN_SHARE = 0.2  # of the places that need no network, so that it knows those that are like them
WORD_LISTS = {
    features.OPENER: english().sentence_openers,
    features.SPEECH_VERB: english().speech_verbs,
    features.BEFORE_NUMBER: english().number_abbreviations,
    features.BEFORE_NAME: english().name_abbreviations,
    features.ABBREVIATION: english().abbreviations,
    features.LEADING: english().leading_abbreviations,
}


def read_text(path: Path) -> str:
    return simplify("".join(read_lines(path))[:MOST_CHARACTERS])


def typed_trees(trees: Sequence[Tree]) -> tuple[list[str], list[str]]:
    """The sentences, and short phrases of them that can stand for headings and list items."""
    sentences, phrases = [], []
    for tree in trees:
        sentences.append(typed(tree.pos()))
        parts = (part for clause in tree.children if not clause.is_tag for part in clause.children)
        phrases += [typed(part.pos()) for part in parts if part.label in ("NP", "VP")]
    phrases = [p for p in dict.fromkeys(phrases) if 3 < len(p) < 60 and p[0].isalpha()]
    return [s for s in sentences if s.strip()], [p for p in phrases if p[-1].isalnum()]


def sampled_sentences(
    text: str, usages: Mapping[str, Usage], edited: bool, draw: random.Random
) -> list[str]:
    paragraphs = [" ".join(part.split()) for part in text.split("\n\n")]
    draw.shuffle(paragraphs)
    sentences = [s for p in paragraphs[:ANY_PARAGRAPHS] for s in clear_sentences(p, usages, edited)]
    for paragraph in islice(filter(is_hard, paragraphs), HARD_PARAGRAPHS):
        found = list(clear_sentences(paragraph, usages, edited))
        hard = [is_hard(" ".join(found[i : i + 2])[: len(s) + 4]) for i, s in enumerate(found)]
        sentences += [s for i, s in enumerate(found) if hard[i] or (i and hard[i - 1])]
    # A paragraph of edited prose with no stop is as often a scrap as a heading.
    return [s for s in sentences if s and (not edited or not s[-1].isalnum())]


def examples_of(page: Page, usages: Mapping[str, Usage], draw: random.Random) -> Iterator[Example]:
    for start, end in page.spans[:-1]:
        for candidate in candidates(page.text, start, end + 40):
            if candidate.end > end:
                break
            if plain_verdict(candidate, usages) is None or draw.random() < PLAIN_SHARE:
                yield features.features_of(candidate, usages), candidate.end == end


def gather(
    sentences: Sequence[str], phrases: Sequence[str], usages: dict[str, Usage], draw: random.Random
) -> list[Example]:
    # With words hidden, the network learns what to do with those that it has never seen.
    common = dict(islice(usages.items(), 2000))
    some = {
        w: u
        for w, u in usages.items()
        if is_everyday(u) or len(w) == 1 or u.listed == features.LEADING
    }
    examples: list[Example] = []
    inventions, first = Inventions(usages, draw), 0
    while first < len(sentences):
        count = draw.choice(PAGE_SENTENCES)
        page = lay_out(sentences[first : first + count], phrases, inventions, draw)
        first += count - 1
        found = examples_of(page, draw.choice([usages] * 6 + [common, some]), draw)
        examples += [(list(map(sys.intern, names)), ends) for names, ends in found]
    return examples


def stored_words(usages: Mapping[str, Usage]) -> dict[str, Any]:
    groups: dict[str, list[str]] = {}
    for word, usage in sorted(usages.items()):
        groups.setdefault("".join(map(str, usage)), []).append(word)
    return {"usages": {grades: " ".join(groups[grades]) for grades in sorted(groups)}}


def write_model(stored: Mapping[str, Any], out: Path) -> None:
    """One row of weights, or one group of words, to a line."""
    text = json.dumps(stored, ensure_ascii=False, separators=(",", ":"))
    with atomic_write(out) as file:
        file.write(text.replace('],"', '],\n"').replace('","', '",\n"').encode() + b"\n")


def build(
    trees: Sequence[Path],
    edited: Sequence[Path],
    informal: Sequence[Path],
    code: Sequence[Path],
    out: Path,
) -> None:
    draw = random.Random(1)
    texts = {path: read_text(path) for path in (*edited, *informal)}
    listed = {word: kind for kind, words in WORD_LISTS.items() for word in sorted(words)}
    treebank = [tree for path in trees for tree in read_trees(path)]
    classes = word_classes(pair for tree in treebank for pair in tree.pos())
    groups = [texts[p] for p in edited], [texts[p] for p in informal], [*map(read_text, code)]
    usages = count_usages(*groups, listed, classes)
    sentences, phrases = typed_trees(treebank)
    sentences *= TREEBANK_PASSES
    for path, text in texts.items():
        sentences += sampled_sentences(text, usages, path in edited, draw)
    examples = gather(sentences * LAYOUTS, phrases, usages, random.Random(2))
    write_model(fit(examples, seed=1) | stored_words(usages), out)
    print(f"learned from {len(examples):,} places and {len(usages):,} words", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m recipes.boundaries", description=__doc__)
    parser.add_argument("out", type=Path, help="gets the model, as JSON")
    for flag, holds in (
        ("--trees", "treebanks, in the order of their documents"),
        ("--edited", "edited prose, with a blank line between paragraphs"),
        ("--informal", "the same for text in which a sentence may open with a small letter"),
    ):
        parser.add_argument(flag, type=Path, nargs="+", required=True, metavar="FILE", help=holds)
    parser.add_argument(
        "--code", type=Path, nargs="+", default=[], metavar="FILE", help="programs, for their names"
    )
    arguments = parser.parse_args(argv)
    try:
        build(arguments.trees, arguments.edited, arguments.informal, arguments.code, arguments.out)
    except GardenpathError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
