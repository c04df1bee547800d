"""`gardenpath download`: get a model's encoder and compile its kernels, ahead of its first use."""

from __future__ import annotations

import argparse
import logging
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gardenpath.errors import GardenpathError
from gardenpath.model.storage import DEFAULT_MODEL

if TYPE_CHECKING:
    from gardenpath.parser import Parser

_SENTENCE = ("The", "old", "owl", "saw", "a", "mouse", ".")
_REPEATS = 100  # these make a sentence so long that the search must reclaim states

_log = logging.getLogger("gardenpath")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    models = f"bundled names or files (default: {DEFAULT_MODEL})"
    add("models", nargs="*", default=[DEFAULT_MODEL], metavar="MODEL", help=models)
    add("--from", dest="folder", type=Path, help="has the encoder's files, in place of the hub")
    add("--portable", action="store_true", help="compile for other processors too, as for an image")


def run(arguments: argparse.Namespace) -> None:
    from gardenpath.kernels.jit.building import build_for
    from gardenpath.kernels.jit.targets import PORTABLE, own_target
    from gardenpath.parser import load, model_of
    from gardenpath.pretrained.encoders import open_frozen

    for parser in [load(name) for name in arguments.models]:
        if (model := model_of(parser)).encoder.source():
            open_frozen(model.pretrained, folder=arguments.folder)
        _run_every_kernel(parser)
    for target in (own_target(), *(PORTABLE if arguments.portable else ())):
        build_for(target)
    for name in arguments.models:
        _log.info(f"{name} is ready")


def _run_every_kernel(parser: Parser) -> None:
    from gardenpath.parser import model_of

    model, words = model_of(parser), _SENTENCE * _REPEATS
    needs_tags = model.config.network.vocabulary == "tags"
    tags = [model.grammar.tags[0]] * len(words) if needs_tags else None
    parser.parse(words, tags=tags, beam=1)
    parse = partial(parser.parse, _SENTENCE, tags=tags and tags[: len(_SENTENCE)])
    parser.score(str(parse()))
    with suppress(GardenpathError):  # not every model can do these
        parse(function_tags=True)
    with suppress(GardenpathError):
        parse(dependencies=True)
    with suppress(GardenpathError):
        parser.surprisal(_SENTENCE, measures="all", any_language=True)
