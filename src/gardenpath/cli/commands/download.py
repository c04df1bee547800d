"""`gardenpath download`: get a model's encoder ahead of its first use."""

import argparse
import logging
from pathlib import Path

from gardenpath.loading import load_model
from gardenpath.pretrained.encoders import open_frozen

_log = logging.getLogger("gardenpath")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("models", nargs="+", metavar="MODEL", help="bundled names or files")
    add("--from", dest="folder", type=Path, help="has the encoder's files, in place of the hub")


def run(arguments: argparse.Namespace) -> None:
    for name in arguments.models:
        model = load_model(name)
        if model.encoder.source():
            open_frozen(model.pretrained, folder=arguments.folder)
            _log.info(f"{name} is ready")
        else:
            _log.info(f"{name} needs no download")
