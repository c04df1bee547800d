"""`gardenpath convert`: clean a treebank, and write it in another format."""

import argparse
import re

from gardenpath.errors import warn
from gardenpath.files.reading import STANDARD_INPUT
from gardenpath.io.writers.conllu import tree_conllu
from gardenpath.io.writers.formats import CONLLU, OUTPUT_FORMATS, Writer
from gardenpath.io.writers.records import Style
from gardenpath.io.writers.targets import STANDARD_OUTPUT, check_paths
from gardenpath.nodes.label_sets import LabelEvidence
from gardenpath.nodes.node import ROOT_LABEL
from gardenpath.trees.columns import Columns
from gardenpath.trees.tree import Tree
from gardenpath.trees.treebank import read_located, treebank_files

_WORD_FORMATS = ("tokens", "tagged")
_SPACE = re.compile(r"\s")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="files or folders (default: standard input)")
    formats = [*OUTPUT_FORMATS, *_WORD_FORMATS]
    add("--format", choices=formats, default="brackets", help="default: %(default)s")
    add("--keep-function-tags", action="store_true", help="keep the SBJ of NP-SBJ-1")
    add("--root", default=ROOT_LABEL, metavar="NAME", help="the root's label (default: TOP)")
    add("--encoding", default="utf-8", metavar="NAME", help="of the input (default: utf-8)")
    add("-o", "--output", default=STANDARD_OUTPUT, metavar="FILE", help="default: standard output")


def run(arguments: argparse.Namespace) -> None:
    as_words = arguments.format in _WORD_FORMATS
    writer = Writer("brackets" if as_words else arguments.format, Style(arguments.root))
    paths = list(treebank_files(arguments.files or [STANDARD_INPUT], arguments.encoding))
    check_paths(paths, [arguments.output])
    trees = read_located(paths, arguments.encoding, arguments.keep_function_tags)
    wordless, spaced = [], []
    with writer.open(arguments.output) as write:
        for tree, where in trees:
            if not tree.children:
                wordless.append(where)
            if as_words and _SPACE.search("".join(tree.leaves())):
                spaced.append(where)
            if arguments.format == CONLLU:
                write(_with_dependencies(Tree(arguments.root, tree.children), where))
            else:
                write(_words(tree, arguments.format) if as_words else writer.tree_text(tree))
    _warn_of(wordless, "this tree has no word, so its record is empty")
    _warn_of(spaced, "a word holds a space, which is written as _")


def _with_dependencies(tree: Tree, where: str) -> str:
    from gardenpath.dependencies.analyser import english_analyser

    english_analyser().require_fit(LabelEvidence.of_tree(tree), where)
    columns = Columns.of_tree(tree)
    return tree_conllu(columns, english_analyser().of_columns(columns))


def _words(tree: Tree, format: str) -> str:
    words = [f"{word}/{tag}" if format == "tagged" else word for word, tag in tree.pos()]
    return " ".join(_SPACE.sub("_", word) for word in words) + "\n"


def _warn_of(places: list[str], fault: str) -> None:
    if places:
        warn(f"{places[0]}: {fault}" + (f" ({len(places):,} such trees)" if places[1:] else ""))
