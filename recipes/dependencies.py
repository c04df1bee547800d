"""Rebuild the English converter to dependencies: python -m recipes.dependencies --help"""

import argparse
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import gardenpath
from gardenpath.dependencies.converter import CONVERTER, ENGLISH_CONVERTER
from gardenpath.dependencies.lemmas import Example
from gardenpath.model.storage import save_pass
from gardenpath.training.dependencies.learning import SETTINGS, learn_converter
from gardenpath.training.dependencies.run import read_treebank, with_trees
from recipes.credits import CREDITS
from recipes.english import VECTORS
from recipes.running import as_command

# Each sentence is learned with the tree of each, so that the converter serves both.
MODELS = ("english", "english-large")
EPOCHS = 16
IRREGULAR = Path(__file__).parent / "irregular.txt"


def irregular_forms() -> Iterator[Example]:
    for word_class, entries in re.findall(
        r"(?m)^(\w.*)\n((?: .*\n)+)", IRREGULAR.read_text("utf-8")
    ):
        for lemma, *forms in map(str.split, entries.split(",")):
            yield from ((form, word_class, lemma) for form in forms)


def run(arguments: argparse.Namespace) -> None:
    treebank, name = read_treebank([arguments.train]), ENGLISH_CONVERTER.name
    sentences = [each for model in MODELS for each in with_trees(gardenpath.load(model), treebank)]
    settings = replace(SETTINGS, epochs=EPOCHS, word_vectors=VECTORS)
    converter = learn_converter(sentences, settings, irregular_forms())
    about = {"files": [arguments.train.name], **CREDITS[name]}
    arguments.output.mkdir(parents=True, exist_ok=True)
    save_pass(CONVERTER, replace(converter, about=about), arguments.output / name)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m recipes.dependencies", description="Rebuild the English converter."
    )
    add = parser.add_argument
    add("train", type=Path, metavar="TRAIN.conllu", help="the English Web Treebank's training set")
    add("-o", "--output", required=True, type=Path, metavar="FOLDER", help="gets the converter")
    with as_command():
        run(parser.parse_args())


if __name__ == "__main__":
    main()
