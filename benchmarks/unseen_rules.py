"""Rules that the gold trees lack: python -m benchmarks.unseen_rules TREEBANKS TEXTS MODEL...

A rule is a phrase's label with those of its children, punctuation aside, and with one symbol for
any run of words. For each file in the folder TEXTS, this counts the rules in a model's trees that
mended MASC train and CRAFT train never have, and the subject questions that lack their `SQ`.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from pathlib import Path

import gardenpath
from gardenpath import Tree, read_trees
from recipes import craft, masc, silver
from recipes.mending.nodes import MARKS


def rules(tree: Tree) -> Iterator[tuple[str, Tree]]:
    for node in tree.subtrees():
        if not node.is_tag:
            children = [_symbol(child) for child in node.children if child.label not in MARKS]
            merged = [
                symbol
                for name, run in groupby(children)
                for symbol in ([name] if name == "words" else run)
            ]
            yield " ".join([node.label, "→", *merged]), node


def _symbol(node: Tree) -> str:
    return "words" if node.is_tag and node.label != "CC" else node.label


def subject_questions(tree: Tree) -> Iterator[bool]:
    """For each question whose `WHNP` is followed by a `VP`, whether an `SQ` is over that `VP`."""
    for node in tree.subtrees():
        if node.label == "SBARQ" or (node is tree.children[0] and tree.leaves()[-1] == "?"):
            phrases = [] if node.is_tag else _without_adverbs(node)
            for first, second in pairwise(phrases):
                if first.label == "WHNP" and node.label != "SBAR" and _is_predicate(second):
                    yield second.label == "SQ"


def _without_adverbs(node: Tree) -> list[Tree]:
    return [child for child in node.children if child.label not in MARKS | {"ADVP"}]


def _is_predicate(node: Tree) -> bool:
    if node.label in ("S", "SQ"):
        return any(map(_is_predicate, _without_adverbs(node)[:1]))
    return node.label == "VP"


def gold_rules(treebanks: Path) -> set[str]:
    return {
        rule
        for name, mend in (("masc", masc.mend), ("craft", craft.mend))
        for tree in read_trees(treebanks / name / "train.trees")
        for rule, _ in rules(mend(tree))
    }


def report(texts: dict[str, Iterable[Tree]], known: set[str], top: int) -> Iterator[str]:
    yield "| Text | Phrases | Unseen rules in 1,000 | Subject questions | Without `SQ` |"
    yield "| --- | ---: | ---: | ---: | ---: |"
    unseen: Counter[str] = Counter()
    examples: dict[str, list[Tree]] = {}
    rows: dict[str, Counter[str]] = {}
    for name, trees in texts.items():
        row = rows[name] = Counter()
        for tree in trees:
            for has_clause in subject_questions(tree):
                row.update(questions=1, lacking=int(not has_clause))
            for rule, node in rules(tree):
                row.update(phrases=1, unseen=int(rule not in known))
                if rule not in known:
                    unseen[rule] += 1
                    examples.setdefault(rule, []).append(node)
    for name, row in (*rows.items(), ("all", sum(rows.values(), Counter()))):
        rate = 1000 * row["unseen"] / max(row["phrases"], 1)
        questions = f"{row['questions']} | {row['lacking']}"
        yield f"| {name} | {row['phrases']:,} | {rate:.1f} | {questions} |"
    yield ""
    for rule, count in unseen.most_common(top):
        yield f"{count:6} {rule}: {min(map(str, examples[rule]), key=len)}"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("treebanks", type=Path, help="has {masc,craft}/train.trees")
    options.add_argument("texts", type=Path, help="a folder of NAME.txt, which may be compressed")
    options.add_argument("models", nargs="+")
    options.add_argument("--thousands", type=int, default=20, help="of words from each file")
    options.add_argument("--top", type=int, default=20, help="how many rules to show")
    arguments = options.parse_args()
    known = gold_rules(arguments.treebanks)
    samples = {
        silver.name_of(path): "\n\n".join(silver.sample(path, arguments.thousands))
        for path in sorted(arguments.texts.glob("*.txt*"))
    }
    for model in arguments.models:
        parser = gardenpath.load(model)
        texts = {name: parser.parse_text(text) for name, text in samples.items()}
        print(f"\n{model}\n", *report(texts, known, arguments.top), sep="\n")


if __name__ == "__main__":
    main()
