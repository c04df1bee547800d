"""Rebuild a model of a language other than English: python -m recipes.languages --help"""

import argparse
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import gardenpath
from gardenpath import Tree
from recipes.credits import CREDITS
from recipes.running import as_command
from recipes.short_clauses import LABELS, with_short_clauses

ENCODER = "FacebookAI/xlm-roberta-base"

_SMALL_HEAD = {"hidden": 128, "embedding": 160, "encoder_hidden": 128, "span_hidden": 160}
_COMMON = {**_SMALL_HEAD, "storage": "int8", "beam": 5, "margin": 4.5}
_REGULARISED = {"batch_words": 1000, "input_dropout": 0.25, "dropout": 0.15, "restyled": 0.05}
_SIX_LAYERS = {**_REGULARISED, "learning_rate": 0.0015, "encoder_dropout": 0.25, "averaging": 2}
_TO_LAYER_10 = {**_SIX_LAYERS, "read_layers": "5,6,7,8,9,10", "span_weight": 0.3}
SETTINGS: dict[str, dict[str, Any]] = {
    "dutch": {**_TO_LAYER_10, "epochs": 22, "input_dropout": 0.3, "beam": 8, "margin": 6.0},
    "french": {**_TO_LAYER_10, "epochs": 20},
    "icelandic": {**_REGULARISED, "epochs": 20, "chain_count": 50},
    "indonesian": {**_REGULARISED, "epochs": 12},
    "japanese": {
        **_SIX_LAYERS,
        "read_layers": "3,4,5,6,7,8",
        "epochs": 14,
        "averaging": 1.5,
        "beam": 24,  # its clauses nest to the left, so a choice is proved wrong only much later
        "margin": 8.0,
    },
    "spanish": {
        "epochs": 10,
        "restyled": 0.03,
        "input_dropout": 0.2,
        "averaging": 1,
        "span_weight": 0.3,
    },
}
_QUOTED_SHARE = 0.1


def with_quotations(trees: Iterable[Tree]) -> Iterator[Tree]:
    """GreynirCorpus's trees leave quotation marks out, but its readers' text has them."""
    rng = random.Random(1)
    for tree in trees:
        phrases = [node for node in tree.subtrees() if node.label in ("S", "CP", "NP")]
        clauses = [node for node in phrases if node.label != "NP"]
        if clauses and rng.random() < _QUOTED_SHARE:
            tree = _quoted(tree, rng.choice(rng.choice([clauses, phrases])))
        yield tree


def _quoted(tree: Tree, chosen: Tree) -> Tree:
    if tree.is_tag:
        return tree
    children: list[Tree] = []
    for child in tree.children:
        marked = [Tree("grm", ["„"]), child, Tree("grm", ["“"])]
        children += marked if child is chosen else [_quoted(child, chosen)]
    return Tree(tree.label, children)


def training_trees(name: str, trees: Iterable[Tree]) -> Iterable[Tree]:
    if name == "icelandic":
        return with_quotations(trees)
    return with_short_clauses(trees, name) if name in LABELS else trees


def run(arguments: argparse.Namespace) -> None:
    name, folder = arguments.language, arguments.output
    folder.mkdir(parents=True, exist_ok=True)
    train, dev = (folder / f"{name}-{part}.trees" for part in ("train", "dev"))
    trees = training_trees(name, gardenpath.read_trees(arguments.train))
    for path, some in ((train, trees), (dev, gardenpath.read_trees(arguments.dev))):
        path.write_text("".join(f"{tree}\n" for tree in some), "utf-8")
    gardenpath.train(
        train,
        dev,
        folder / f"{name}.gp",
        language=name,
        encoder=ENCODER,
        freeze=True,
        vectors=folder / "vectors",
        settings=_COMMON | SETTINGS[name],
        device=arguments.device,
        resume=True,
        **CREDITS[f"{name}.gp"],
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipes.languages", allow_abbrev=False)
    add = parser.add_argument
    add("language", choices=SETTINGS)
    add("--train", required=True, type=Path, nargs="+", help="files or folders, as distributed")
    add("--dev", required=True, type=Path, nargs="+")
    add("-o", "--output", required=True, type=Path, metavar="FOLDER", help="gets all the work")
    add("--device", default="cpu", help="cpu (the default) or cuda")
    with as_command():
        run(parser.parse_args())


if __name__ == "__main__":
    main()
