"""What one given phrase in each sentence does to F1, and to the time that parsing takes.

    python -m benchmarks.given_spans masc/dev.trees [-m MODEL] [--every N]

MASC is mended as for training. The phrase is drawn at random from the gold tree. The three ways of
parsing take turns, and each is given its least CPU time.
"""

import argparse
import gc
import random
import time
from collections import deque
from itertools import islice

import gardenpath
from gardenpath.evaluation.scoring import score_trees
from gardenpath.parser import model_of
from recipes.masc import mend

NAMES = [
    ("We finally watched {} on Sunday.", "No Country for Old Men"),
    ("{} won four awards that year.", "One Flew Over the Cuckoo's Nest"),
    ("My aunt has seen {} eleven times.", "Some Like It Hot"),
    ("The sequel to {} was never made.", "Who Framed Roger Rabbit"),
    ("Critics called {} a masterpiece.", "There Will Be Blood"),
    ("{} opens in cinemas next week.", "Everything Everywhere All at Once"),
    ("She wrote the score for {} in a month.", "Do the Right Thing"),
    ("I prefer {} to the book.", "To Kill a Mockingbird"),
    ("They are showing {} at midnight.", "Get Out"),
    ("He fell asleep during {} again.", "When Harry Met Sally"),
    ("The children loved {} last summer.", "How to Train Your Dragon"),
    ("Have you seen {} yet?", "Catch Me If You Can"),
    ("She left {} to join a bank.", "Doctors Without Borders"),
    ("{} opened a shelter in Leeds.", "Save the Children"),
    ("He gave {} half of his savings.", "Mothers Against Drunk Driving"),
    ("The council paid {} for the survey.", "Friends of the Earth"),
    ("A lawyer for {} declined to comment.", "Stop the War"),
    ("Volunteers from {} cleaned the beach.", "Surfers Against Sewage"),
    ("We bought the crib at {} in May.", "Toys R Us"),
    ("The minister asked {} for advice.", "Teach For America"),
]


def has(tree: gardenpath.Tree, start: int, end: int, label: str | None) -> bool:
    return any((a, b) == (start, end) and label in (None, x) for x, a, b in tree.spans()[1:])


def whole_names(parser: gardenpath.Parser, given: bool, label: str | None) -> list[str]:
    """The label of the outermost phrase over each name that has one."""
    labels = []
    for frame, name in NAMES:
        span = (frame.index("{}"), frame.index("{}") + len(name))
        parses = parser.parse_text(frame.format(name), spans=[(*span, label)] * given)
        phrases = (phrase for parse in parses for phrase in parse.constituents())
        labels += [p.label for p in phrases if (p.start_char, p.end_char) == span][:1]
    return labels


def main() -> None:
    options = argparse.ArgumentParser(description="Measure parsing with given spans.")
    options.add_argument("trees", help="MASC's trees, as distributed")
    options.add_argument("-m", "--model", default="english")
    options.add_argument("--every", type=int, default=1, help="take one sentence in so many")
    options.add_argument("--turns", type=int, default=5)
    arguments = options.parse_args()
    parser, rng = gardenpath.load(arguments.model), random.Random(1)
    known = model_of(parser).grammar.phrase_labels
    gold, drawn = [], []
    for tree in map(mend, islice(gardenpath.read_trees(arguments.trees), 0, None, arguments.every)):
        if phrases := [span for span in tree.spans() if span[0] in known]:
            gold.append(tree)
            drawn.append(rng.choice(phrases))
    labelled = [[(start, end, label)] for label, start, end in drawn]
    unlabelled = [[(start, end, None)] for _, start, end in drawn]
    ways = {"Nothing": None, "A span": unlabelled, "A span and its label": labelled}

    sentences = [tree.leaves() for tree in gold]
    trees = {way: list(parser.parse_many(sentences, spans=spans)) for way, spans in ways.items()}
    seconds: dict[str, list[float]] = {way: [] for way in ways}
    gc.freeze()  # or whichever turn set off a full collection would pay for all those trees
    for _ in range(arguments.turns):
        for way, spans in ways.items():
            began = time.process_time()
            deque(parser.parse_many(sentences, spans=spans), maxlen=0)
            seconds[way].append(time.process_time() - began)

    print(f"{len(gold):,} sentences, in {min(seconds['Nothing']):.2f} s without spans\n")
    print(f"| Given | Trees with the phrase | F1 | Time | Of {len(NAMES)} names, whole | As `NP` |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for way, spans in ways.items():
        pairs = zip(trees[way], spans or labelled, strict=True)
        share = sum(has(tree, *span) for tree, [span] in pairs) / len(gold)
        time_taken = min(seconds[way]) / min(seconds["Nothing"])
        names = whole_names(parser, spans is not None, "NP" if spans is labelled else None)
        f1 = score_trees(gold, trees[way]).f1
        print(
            f"| {way} | {share:.1%} | {f1:.1f} | {time_taken:.2f} "
            f"| {len(names)} | {names.count('NP')} |"
        )


if __name__ == "__main__":
    main()
