"""`gardenpath download`: get a model's encoder and compile its kernels, ahead of its first use."""

from __future__ import annotations

import argparse
import logging
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from gardenpath.errors import GardenpathError
from gardenpath.model.storage import DEFAULT_MODEL

if TYPE_CHECKING:
    from gardenpath.parser import Parser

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
    from gardenpath.warming import SENTENCE, warm_up

    model = model_of(parser)
    needs_tags = model.config.network.vocabulary == "tags"
    tags = [model.grammar.tags[0]] * len(SENTENCE) if needs_tags else None
    warm_up(parser, tags)
    parser.score(str(parser.parse(SENTENCE, tags=tags)))
    with suppress(GardenpathError):  # only a generative model can do this
        parser.surprisal(SENTENCE, measures="all", any_language=True)
