"""The flags of the search's options."""

import argparse
from collections.abc import Callable, Iterable
from typing import Any

from gardenpath.model.search_options import SEARCH_OPTIONS


def add_search_arguments(add: Callable[..., Any], names: Iterable[str] = SEARCH_OPTIONS) -> None:
    for name in names:
        option = SEARCH_OPTIONS[name]
        kind = type(option.default)
        takes = {"choices": option.metadata["allowed"]} if kind is str else {"type": kind}
        add(f"--{name}", **takes, **option.metadata["flag"])


def chosen_search(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(arguments).items() if name in SEARCH_OPTIONS}
