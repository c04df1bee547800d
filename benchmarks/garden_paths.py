"""Does the final tree of a garden-path sentence have the right main clause?

python benchmarks/garden_paths.py SUITES [--beams 10 100] [--reread 10]

It reads the ambiguous sentences of SyntaxGym's mvrr and npz suites, each with a full stop added. A
tree is right if its root clause has the whole subject as one NP, followed by a VP that begins at
the disambiguating verb.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import gardenpath
from gardenpath import Parse, Parser, State, Tree
from gardenpath.incremental.syntaxgym.scoring import region_tokens
from gardenpath.incremental.syntaxgym.suites import Regions, read_suites
from gardenpath.nodes.node import fold
from gardenpath.parser import model_of

# The ambiguous condition, its control, and the regions at which the subject and the verb begin.
DESIGNS = {
    "mvrr": ("reduced_ambig", "unreduced_ambig", 1, 5),
    "mvrr_mod": ("reduced_ambig", "unreduced_ambig", 1, 6),
    "npz_ambig": ("ambig_nocomma", "ambig_comma", 4, 5),
    "npz_ambig_mod": ("ambig_nocomma", "ambig_comma", 4, 6),
    "npz_obj": ("no-obj_no-comma", "no-obj_comma", 4, 5),
    "npz_obj_mod": ("no-obj_no-comma", "no-obj_comma", 4, 6),
}


class Case(NamedTuple):
    tokens: list[str]
    subject: int
    verb: int

    def is_right(self, tree: Tree) -> bool:
        if tree.leaves() != self.tokens or [child.label for child in tree.children] != ["S"]:
            return False
        starts, position = {}, 0
        for child in tree.children[0].children:
            starts[position] = child.label, len(child.leaves())
            position += len(child.leaves())
        subject, predicate = starts.get(self.subject), starts.get(self.verb, ("", 0))
        return subject == ("NP", self.verb - self.subject) and predicate[0] == "VP"


def cases(parser: Parser, paths: list[str]) -> Iterator[tuple[str, Case, Tree]]:
    """Each ambiguous sentence with its kind, and with a tree for it made from its control's."""

    def case(regions: Regions, subject: int, verb: int) -> Case:
        pairs = region_tokens(regions, model_of(parser).conventions)
        starts = (sum(number < region for number, _ in pairs) for region in (subject, verb))
        return Case([*(token for _, token in pairs), "."], *starts)

    for suite in read_suites(paths):
        if suite.name in DESIGNS:
            ambiguous, control, *regions = DESIGNS[suite.name]
            for item in suite.items:
                tree = parser.parse(case(item[control], *regions).tokens, beam=30)
                yield suite.name.split("_")[0], case(item[ambiguous], *regions), reduced(tree)


def reduced(control: Tree) -> Tree:
    """The tree without its commas, and with `who was VP` cut down to the VP."""

    def combine(node: Tree, children: list[Tree]) -> Tree:
        if node.is_tag:
            return node
        if node.label == "SBAR" and children[0].label == "WHNP":
            phrases = [each for each in node.subtrees() if each.label == "VP"]
            if len(phrases) > 1 and phrases[0].leaves()[0] in ("was", "were"):
                return phrases[1]
        return Tree(node.label, [child for child in children if child.label != ","])

    return fold(control, combine)


def verdict(parser: Parser, case: Case, found: Parse, from_control: Tree) -> str:
    if case.is_right(found):
        return "right"
    if not case.is_right(from_control):
        return "no tree"
    better = found.logprob is None or parser.score(from_control) > found.logprob
    return "search" if better else "model"


def main() -> None:
    options = argparse.ArgumentParser(description="Judge the final trees of garden paths.")
    options.add_argument("suites", nargs="+", help="their JSON files, or a folder of them")
    options.add_argument("-m", "--model", default="english-incremental")
    options.add_argument("--beams", type=int, nargs="+", default=[10, 100], metavar="N")
    options.add_argument(
        "--reread", type=int, nargs="*", default=[10], metavar="N", help="at these of the beams"
    )
    arguments = options.parse_args()
    parser = gardenpath.load(arguments.model)
    if not (every := list(cases(parser, arguments.suites))):
        options.error(f"give some of the suites {', '.join(DESIGNS)}")
    totals = Counter(kind for kind, _, _ in every)
    kinds = " | ".join(f"`{kind}`, of {count}" for kind, count in totals.items())
    print(f"| Beam | Rereading | {kinds} | Right | Search | Model | No tree | CPU seconds |")
    print("| ---: | --- " + "| ---: " * (len(totals) + 5) + "|")
    for beam in arguments.beams:
        start, before = parser.start(beam), time.process_time()
        states = [reduce(State.feed, case.tokens, start) for _, case, _ in every]
        first_pass = time.process_time() - before
        for reread in (False, True)[: 1 + (beam in arguments.reread)]:
            before = time.process_time()
            trees = [state.finish(reread=reread) for state in states]
            seconds = first_pass + time.process_time() - before
            verdicts, right = Counter[str](), Counter[str]()
            for (kind, case, from_control), tree in zip(every, trees, strict=True):
                verdicts[verdict(parser, case, tree, from_control)] += 1
                right[kind] += case.is_right(tree)
            cells = [beam, "yes" if reread else "no", *(right[kind] for kind in totals)]
            cells += [f"{verdicts['right'] / len(every):.0%}"]
            cells += [*(verdicts[each] for each in ("search", "model", "no tree")), round(seconds)]
            print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
