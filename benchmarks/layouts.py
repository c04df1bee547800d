"""Score sentence splitting on a treebank's sentences, joined up and laid out in several ways.

    python -m benchmarks.layouts TREES [--errors]

Each paragraph has eight sentences. One with no stop, such as a heading, gets a line to itself.
"""

import argparse
import re
import textwrap
from collections.abc import Sequence
from itertools import accumulate, pairwise

from benchmarks.segmentation import our_sentences
from gardenpath.trees.treebank import read_trees
from recipes.boundaries.passages import typed

PARAGRAPH_SENTENCES = 8
WIDTHS = {"unwrapped": None, "wrapped at 72": 72, "wrapped at 40": 40}
STOPPED = re.compile(r"""[.!?]["')\]]*\Z""")


def paragraph(sentences: Sequence[str], width: int | None) -> str:
    """Each character stays where joining the sentences with spaces would put it."""
    text = sentences[0]
    for previous, sentence in pairwise(sentences):
        text += (" " if STOPPED.search(previous) and STOPPED.search(sentence) else "\n") + sentence
    if width is None:
        return text
    wrap = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False).fill
    return "\n".join(map(wrap, text.split("\n")))


def print_row(name: str, sentences: Sequence[str], errors: bool) -> None:
    right = wraps = cut_wraps = 0
    for first in range(0, len(sentences), PARAGRAPH_SENTENCES):
        group = sentences[first : first + PARAGRAPH_SENTENCES]
        text = paragraph(group, WIDTHS[name])
        starts = accumulate((len(s) + 1 for s in group), initial=0)
        gold = {(start, start + len(s)) for start, s in zip(starts, group, strict=False)}
        ours = set(our_sentences(text))
        gold_ends, our_ends = ({end for _, end in spans} for spans in (gold, ours))
        inner = {match.start() for match in re.finditer("\n", text)} - gold_ends
        right += len(gold & ours)
        wraps += len(inner)
        cut_wraps += len(inner & our_ends)
        for end in sorted(gold_ends ^ our_ends) if errors else ():
            fault = "cut" if end in our_ends else "missed"
            print(fault, repr(f"{text[max(end - 50, 0) : end]}|{text[end : end + 40]}"))
    print(f"| {name} | {100 * right / len(sentences):.1f} | {cut_wraps:,} of {wraps:,} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("trees", help="a treebank, in the order of its documents")
    parser.add_argument("--errors", action="store_true", help="list the wrong and missed ends")
    arguments = parser.parse_args()
    sentences = [" ".join(typed(tree.pos()).split()) for tree in read_trees(arguments.trees)]
    print("| Layout | Sentences right | Line ends in a sentence that were cut |")
    print("| --- | ---: | ---: |")
    for name in WIDTHS:
        print_row(name, sentences, arguments.errors)


if __name__ == "__main__":
    main()
