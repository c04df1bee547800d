"""`gardenpath train`: train a model on a treebank."""

import argparse
from typing import Any

from gardenpath.errors import GardenpathError
from gardenpath.model.presets import DEFAULT_PRESET, PRESETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("train", nargs="+", metavar="TRAIN", help="a treebank's files or folders")
    add("--dev", required=True, action="append", help="the trees that choose the best epoch")
    add("-o", "--output", required=True, metavar="MODEL", help="the model file to write")
    add("--preset", metavar="NAME", help=f"{', '.join(PRESETS)} (default: {DEFAULT_PRESET})")
    add("--epochs", type=int, metavar="N")
    add("--seed", type=int, metavar="N")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="change any setting")
    add("--extra", nargs="+", default=[], metavar="TREES", help="model-labelled trees to mix in")
    add("--encoder", metavar="NAME_OR_FOLDER", help="read words with this Hugging Face encoder")
    add("--freeze", action="store_true", help="train only a head on the encoder: far quicker")
    add("--vectors", metavar="FILE", help="keep the frozen encoder's vectors here, for later runs")
    add("--from", dest="base", metavar="MODEL", help="adapt this model")
    add("--function-tags", action="store_true", help="also learn tags such as the SBJ of NP-SBJ")
    add("--dependencies", action="store_true", help="teach the --from model a CoNLL-U treebank")
    add("--language", metavar="NAME", help="or a record's file (default: as the words show)")
    add("--text", nargs="+", default=[], metavar="FILE", help="the trees' own running text")
    add("--licence", "--license", metavar="NAME", help="to record in the model, such as CC-BY-4.0")
    add("--credit", action="append", default=[], metavar="TEXT", help="who made its data")
    add("--device", default="cpu", help="cpu (the default) or cuda")
    add("--resume", action="store_true", help="go on from the last checkpoint")
    add("--encoding", default="utf-8", metavar="NAME", help="of the files (default: utf-8)")


def chosen_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    for setting in arguments.set:
        if "=" not in setting:
            raise GardenpathError(f"--set takes KEY=VALUE, such as hidden=160, not '{setting}'")
    named = {"epochs": arguments.epochs, "seed": arguments.seed}
    typed: dict[str, Any] = dict(setting.split("=", 1) for setting in arguments.set)
    return typed | {name: value for name, value in named.items() if value is not None}


def run(arguments: argparse.Namespace) -> None:
    from gardenpath.training.api import train

    named = ("preset", "extra", "encoder", "freeze", "vectors", "base", "device", "function_tags")
    more = ("dependencies", "language", "text", "resume", "encoding", "licence", "credit")
    options = {name: getattr(arguments, name) for name in (*named, *more)}
    settings = chosen_settings(arguments)
    train(arguments.train, arguments.dev, arguments.output, settings=settings, **options)
