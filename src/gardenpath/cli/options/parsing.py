"""The flags of every command that parses, and the pipeline that they ask for."""

from __future__ import annotations

import argparse
import gc
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gardenpath.cli.options.abbreviations import add_abbreviations_argument, chosen_abbreviations
from gardenpath.model.search_options import SEARCH_OPTIONS
from gardenpath.model.storage import DEFAULT_MODEL, model_path
from gardenpath.threads import MOST_BY_DEFAULT, core_count, default_threads

if TYPE_CHECKING:
    from gardenpath.decoding.pipeline import Pipeline
    from gardenpath.model.model import Model
    from gardenpath.parser import Parser

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_SWITCH_SECONDS = 0.0005


class _Named(argparse.Action):
    def __call__(self, parser: Any, arguments: Any, value: Any, flag: Any = None) -> None:
        arguments.model, arguments.model_is_named = value, True


def add_parsing_arguments(parser: argparse.ArgumentParser) -> None:
    """The model, its search and the threads."""
    add = parser.add_argument
    model = "a name or a file (default: %(default)s)"
    add("-m", "--model", default=DEFAULT_MODEL, action=_Named, help=model)
    parser.set_defaults(model_is_named=False)
    add_abbreviations_argument(parser)
    add_gold_tags_argument(parser)
    add_threads_argument(add, by_model=True)
    add("--device", default="cpu", help="for a pretrained encoder: cpu (the default) or cuda")
    add("--strict", action="store_true", help="stop at a sentence that would get a flat tree")

    add = parser.add_argument_group("search (the model holds the defaults)").add_argument
    add_search_arguments(add)
    add("--rerank", metavar="MODEL", help="rescore the best trees with this generative model")


def add_threads_argument(add: Callable[..., Any], by_model: bool = False) -> None:
    """With `by_model`, the default is left to `chosen_threads`."""
    default, help = None if by_model else default_threads(), f"up to {MOST_BY_DEFAULT}"
    add("--threads", type=int, default=default, metavar="N", help=f"default: one a core, {help}")


def chosen_threads(arguments: argparse.Namespace, model: Model) -> int:
    """With `--cluster`, this is the number of local workers."""
    if arguments.threads is not None:
        return int(arguments.threads)
    if getattr(arguments, "cluster", None):
        return core_count()
    # PyTorch runs a fine-tuned encoder, and spreads that over the cores by itself.
    is_tuned = model.encoder.is_pretrained and not model.encoder.source()
    return 1 if is_tuned else default_threads()


def add_gold_tags_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--gold-tags", action="store_true", help="keep the tags of trees or CoNLL-U"
    )


def add_function_tags_argument(parser: argparse.ArgumentParser) -> None:
    """This is apart from the other flags because `complexity` counts plain labels."""
    parser.add_argument(
        "--function-tags", action="store_true", help="give labels such as NP-SBJ and PP-TMP"
    )


def model_paths(arguments: argparse.Namespace) -> list[Path]:
    return [model_path(name) for name in (arguments.model, arguments.rerank) if name]


def chosen_parser(arguments: argparse.Namespace) -> tuple[Parser, dict[str, Any]]:
    """The parser, and the options for `open_pipeline`."""
    from gardenpath.parser import load, model_of

    parser = load(arguments.model, abbreviations=chosen_abbreviations(arguments))
    options = chosen_search(arguments) | {"device": arguments.device, "strict": arguments.strict}
    options["function_tags"] = getattr(arguments, "function_tags", False)
    options["rerank"] = None if arguments.rerank is None else load(arguments.rerank)
    options["threads"] = chosen_threads(arguments, model_of(parser))
    return parser, options


def chosen_pipeline(arguments: argparse.Namespace) -> Pipeline:
    from gardenpath.parser import open_pipeline

    parser, options = chosen_parser(arguments)
    return open_pipeline(parser, **options)


@contextmanager
def tuned_interpreter() -> Iterator[None]:
    """Parsing makes many small objects and no cycles, and its threads need the GIL only briefly."""
    thresholds, interval = gc.get_threshold(), sys.getswitchinterval()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)


def add_search_arguments(add: Callable[..., Any], names: Iterable[str] = SEARCH_OPTIONS) -> None:
    for name in names:
        option = SEARCH_OPTIONS[name]
        kind = type(option.default)
        takes = {"choices": option.metadata["allowed"]} if kind is str else {"type": kind}
        add(f"--{name}", **takes, **option.metadata["flag"])


def chosen_search(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(arguments).items() if name in SEARCH_OPTIONS}
