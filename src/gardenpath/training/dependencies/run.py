"""From a model and a CoNLL-U treebank to the same model with a converter of its own."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from gardenpath.dependencies.converter import CONVERTER
from gardenpath.errors import GardenpathError
from gardenpath.files.names import printable_name
from gardenpath.files.reading import StrPath
from gardenpath.io.formats.conllu import read_annotated
from gardenpath.io.input_file import InputFile
from gardenpath.model.config import Config
from gardenpath.model.model import Model
from gardenpath.model.storage import save_model
from gardenpath.parser import Parser
from gardenpath.training.dependencies.examples import Annotated
from gardenpath.training.dependencies.learning import SETTINGS, dev_scores, learn_converter
from gardenpath.trees.columns import Columns
from gardenpath.trees.dependencies import ROOT, AnnotatedSentence, Word
from gardenpath.trees.parse import OK

_MAY_BE_SET = ("epochs", "seed", "batch_words", "learning_rate", "weight_decay", "word_vectors")

_log = logging.getLogger("gardenpath")


def add_converter(
    base: Model,
    files: tuple[Sequence[StrPath], Sequence[StrPath]],
    output: Path,
    changes: Mapping[str, Any],
    terms_of_use: Mapping[str, Any],
    encoding: str,
    device: str,
) -> None:
    """`files` are those to train on, and those of the dev set."""
    if others := [name for name in changes if name not in _MAY_BE_SET]:
        raise GardenpathError(
            f"a converter has no setting {others[0]}: choose among {', '.join(_MAY_BE_SET)}"
        )
    settings = Config(training=SETTINGS).updated(changes).training
    treebanks = [read_treebank(paths, encoding) for paths in files]
    train, dev = (with_trees(Parser(base), sentences, device) for sentences in treebanks)
    converter = learn_converter(train, settings)
    about = {"files": list(map(printable_name, files[0])), "dev": dev_scores(converter, dev)}
    passes = base.passes | {CONVERTER: replace(converter, about=about)}
    save_model(replace(base, passes=passes, about={**base.about, **terms_of_use}), output)


def read_treebank(paths: Sequence[StrPath], encoding: str = "utf-8") -> list[AnnotatedSentence]:
    sentences = [each for path in paths for each in read_annotated(InputFile(path, encoding))]
    if not any(len(sentence.words) > 1 for sentence in sentences):
        names = ", ".join(map(printable_name, paths))
        raise GardenpathError(f"there is no dependency in {names}: give a CoNLL-U treebank")
    for words, _, where in sentences:
        for word in words:
            names = f"{word.upos}\t{word.feats}\t{word.deprel}"
            if {"", "_"} & {word.upos, word.deprel} or any(
                c.isspace() and c != "\t" for c in names
            ):
                raise GardenpathError(
                    f"{where}: give word {word.id} a universal tag and a relation, with no space "
                    "in them or in its features"
                )
    return sentences


def with_trees(
    parser: Parser, sentences: Sequence[AnnotatedSentence], device: str = "cpu"
) -> list[Annotated]:
    """A sentence that gets no tree is left out, after the parser's warning."""
    _log.info(f"dependencies: parsing {len(sentences):,} sentences")
    parses = parser.parse_many(([w.form for w in each.words] for each in sentences), device=device)
    return [
        Annotated(Columns.of_tree(parse), [_named_as_usual(word) for word in sentence.words])
        for parse, sentence in zip(parses, sentences, strict=True)
        if parse.status == OK
    ]


def _named_as_usual(word: Word) -> Word:
    """Some tools write the root's relation as ROOT."""
    return word if word.head else word._replace(deprel=ROOT)
