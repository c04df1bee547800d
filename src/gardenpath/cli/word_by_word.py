"""What the commands `surprisal`, `syntaxgym` and `explore` share."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from gardenpath.model.config import PRECISIONS
from gardenpath.model.storage import INCREMENTAL_MODEL
from gardenpath.reading.options import DEFAULT_BEAM

if TYPE_CHECKING:
    from gardenpath.reading.reader import WordReader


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
    add("--branching", type=int, metavar="N", help="decisions to try at each step; 0 is all")
    add("--slack", type=float, metavar="NATS", help="smaller is faster; 0 is the exact search")
    add("--precision", choices=PRECISIONS, help="of the arithmetic")


def chosen_reader(arguments: argparse.Namespace) -> WordReader:
    from gardenpath.parser import load, open_reader

    named = ("beam", "branching", "slack", "precision")
    return open_reader(load(arguments.model), **{name: getattr(arguments, name) for name in named})
