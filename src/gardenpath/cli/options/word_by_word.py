"""What the commands `surprisal`, `syntaxgym`, `pairs` and `explore` share."""

from __future__ import annotations

import argparse
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from gardenpath.cli.options.abbreviations import add_abbreviations_argument, chosen_abbreviations
from gardenpath.cli.options.parsing import add_search_arguments, chosen_search
from gardenpath.errors import GardenpathError
from gardenpath.incremental.options import DEFAULT_BEAM, NO_PARSER
from gardenpath.lm.options import DEFAULT_WEIGHT, LONGEST_DEFAULT_WINDOW, LmOptions
from gardenpath.model.search_options import ReadingOptions
from gardenpath.model.storage import INCREMENTAL_MODEL, model_path

if TYPE_CHECKING:
    from gardenpath.incremental.reader import WordReader
    from gardenpath.lm.scorer import Scorer
    from gardenpath.text.conventions import Conventions

_LM_FLAGS = {
    "weight": "--lm-weight",
    "context": "--no-context",
    "correction": "--no-space-correction",
    "window": "--lm-window",
    "revision": "--lm-revision",
    "device": "--device",
}


class Models(NamedTuple):
    reader: WordReader | None  # None if the language model reads alone
    lm: Scorer | None
    conventions: Conventions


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
    add_abbreviations_argument(parser)
    add_search_arguments(add, ReadingOptions.__annotations__)


def add_lm_arguments(
    parser: argparse.ArgumentParser, has_context: bool = True, may_be_alone: bool = True
) -> None:
    about = (
        "it needs the extra 'transformer'" + f"; with -m {NO_PARSER}, it reads alone" * may_be_alone
    )
    group = parser.add_argument_group("a language model beside the parser", about)
    group.add_argument("--lm", metavar="NAME", help="its name on the Hugging Face hub, or a folder")

    def add(name: str, help: str, **more: Any) -> None:
        group.add_argument(_LM_FLAGS[name], dest=f"lm_{name}", default=None, help=help, **more)

    add("weight", f"in the mixture (default: {DEFAULT_WEIGHT})", type=float, metavar="W")
    if has_context:
        add("context", "start afresh at each sentence, as the parser does", action="store_false")
    add("correction", "charge a space to the word after it, as subwords do", action="store_false")
    window = f"subwords read at once (default: the model's, up to {LONGEST_DEFAULT_WINDOW})"
    add("window", window, type=int, metavar="N")
    add("revision", "a branch, tag or commit on the hub (default: main)", metavar="NAME")
    add("device", "cpu (the default) or cuda", metavar="DEVICE")


def model_files(arguments: argparse.Namespace) -> list[Path]:
    """Those that no output may replace."""
    if arguments.model != NO_PARSER:
        return [model_path(arguments.model)]
    if arguments.lm is None:
        raise GardenpathError(f"-m {NO_PARSER} leaves a language model to read alone: give --lm")
    return []


def chosen_lm(arguments: argparse.Namespace) -> Scorer | None:
    given = {name: getattr(arguments, f"lm_{name}", None) for name in _LM_FLAGS}
    chosen: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if arguments.lm is None:
        if flags := [_LM_FLAGS[name] for name, value in chosen.items() if value != "cpu"]:
            raise GardenpathError(f"{flags[0]} is for a language model: name one with --lm")
        return None
    options = LmOptions(**chosen)
    from gardenpath.lm.scorer import Scorer

    return Scorer(arguments.lm, options)


def chosen_models(arguments: argparse.Namespace) -> Models:
    from gardenpath.incremental.reader import is_generative
    from gardenpath.language_model import plain_conventions
    from gardenpath.parser import load, model_of, open_reader

    added = chosen_abbreviations(arguments)
    if not model_files(arguments):
        return Models(None, chosen_lm(arguments), plain_conventions().knowing(added))
    parser, reader = load(arguments.model, abbreviations=added), None
    if arguments.lm is None or is_generative(model_of(parser)):
        reader = open_reader(parser, **chosen_search(arguments))
    else:
        logging.getLogger("gardenpath").info(
            f"{arguments.model} has no word-by-word figures, so it only finds sentences and tokens"
        )
    return Models(reader, chosen_lm(arguments), model_of(parser).conventions)


def chosen_reader(arguments: argparse.Namespace) -> WordReader:
    from gardenpath.parser import load, open_reader

    parser = load(arguments.model, abbreviations=chosen_abbreviations(arguments))
    return open_reader(parser, **chosen_search(arguments))
