"""What the commands `surprisal`, `syntaxgym` and `explore` share."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from gardenpath.cli.options.parsing import add_search_arguments, chosen_search
from gardenpath.incremental.options import DEFAULT_BEAM
from gardenpath.model.search_options import ReadingOptions
from gardenpath.model.storage import INCREMENTAL_MODEL

if TYPE_CHECKING:
    from gardenpath.incremental.reader import WordReader


def add_model_arguments(parser: argparse.ArgumentParser, beam: int = DEFAULT_BEAM) -> None:
    add = parser.add_argument
    add(
        "-m",
        "--model",
        default=INCREMENTAL_MODEL,
        help="a generative model: a bundled name or a file (default: %(default)s)",
    )
    add(
        "--beam",
        type=int,
        default=beam,
        metavar="N",
        help="derivations to keep after each word (default: %(default)s)",
    )
    add_search_arguments(add, ReadingOptions.__annotations__)


def chosen_reader(arguments: argparse.Namespace) -> WordReader:
    from gardenpath.parser import load, open_reader

    return open_reader(load(arguments.model), **chosen_search(arguments))
