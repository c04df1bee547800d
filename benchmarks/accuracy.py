"""F1 from words alone, by genre and by style of typing, as a Markdown table.

    python -m benchmarks.accuracy TREEBANKS MODEL...

TREEBANKS has {masc,craft}/{dev,test}.trees and masc/raw/dev. A model is a name or a path; A+B is A
reranked by B, and A@10 is A at beam 10. MASC is mended as for training; CRAFT stays as it is.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import gardenpath
from gardenpath import Tree, read_trees
from gardenpath.evaluation.scoring import score_trees
from gardenpath.training.data.styles import in_style
from recipes.masc import mend

STYLES: dict[str, tuple[Callable[[str], str], bool]] = {
    "lower case": (str.lower, True),
    "upper case": (str.upper, True),
    "no punctuation": (str, False),
    "lower case, no punctuation": (str.lower, False),
}


def genres_of_sentences(raw: Path) -> dict[tuple[str, ...], str]:
    folders = sorted(raw.glob("*/*"))
    return {tuple(mend(t).leaves()): folder.name for folder in folders for t in read_trees(folder)}


def column(name: str, treebanks: Path, rows: list[str]) -> Iterator[tuple[str, float]]:
    name, _, beam = name.partition("@")
    name, _, reranker = name.partition("+")
    parser = gardenpath.load(name)
    known: dict[tuple[str, ...], Tree] = {}

    def parsed(gold: list[Tree]) -> list[tuple[Tree, Tree]]:
        new = [words for tree in gold if (words := tuple(tree.leaves())) not in known]
        found = parser.parse_many(new, beam=int(beam) if beam else None, rerank=reranker or None)
        known.update(zip(new, found, strict=True))
        return [(tree, known[tuple(tree.leaves())]) for tree in gold]

    def f1(pairs: list[tuple[Tree, Tree]]) -> float:
        return score_trees(*zip(*pairs, strict=True)).f1

    def trees_of(data: str, part: str) -> list[Tree]:
        trees = read_trees(treebanks / data / f"{part}.trees")
        return list(map(mend, trees) if data == "masc" else trees)

    gold = trees_of("masc", "dev")
    dev = parsed(gold)
    yield "MASC dev", f1(dev)
    if "unmended" in rows:
        yield "MASC dev, unmended", f1(parsed(list(read_trees(treebanks / "masc" / "dev.trees"))))
    if "genres" in rows:
        genres, groups = genres_of_sentences(treebanks / "masc" / "raw" / "dev"), defaultdict(list)
        for pair in dev:
            groups[genres.get(tuple(pair[0].leaves()), "unmatched")].append(pair)
        for genre, pairs in sorted(groups.items()):
            yield f"{genre} ({len(pairs)} sentences)", f1(pairs)
    for style, how in STYLES.items() if "styles" in rows else ():
        yield style, f1(parsed([copy for tree in gold if (copy := in_style(tree, *how))]))
    for row in rows:
        data, _, part = row.partition("-")
        if part:
            yield f"{data.upper()} {part}", f1(parsed(trees_of(data, part)))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("treebanks", type=Path)
    options.add_argument("models", nargs="+")
    choices = ("genres", "styles", "craft-dev", "unmended", "masc-test", "craft-test")
    options.add_argument("--rows", nargs="*", choices=choices, default=choices[:3])
    arguments = options.parse_args()
    columns = [dict(column(name, arguments.treebanks, arguments.rows)) for name in arguments.models]
    print("| |", *(f"`{name}` |" for name in arguments.models))
    print("| --- |" + " ---: |" * len(columns))
    for row in columns[0]:
        print(f"| {row} |", *(f"{scores[row]:.2f} |" for scores in columns))


if __name__ == "__main__":
    main()
