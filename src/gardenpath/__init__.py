"""A constituency parser that reads left to right. docs/api.md lists the public names."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from gardenpath.errors import GardenpathError, GardenpathWarning
from gardenpath.trees.parse import Parse
from gardenpath.trees.tree import Tree
from gardenpath.version import __version__ as __version__

if TYPE_CHECKING:
    from gardenpath.incremental.state import State
    from gardenpath.io.reading import read_documents
    from gardenpath.language_model import LanguageModel, load_lm
    from gardenpath.parser import Parser, load
    from gardenpath.training.api import train
    from gardenpath.trees.treebank import read_trees
    from gardenpath.tregex.pattern import Pattern

# Imported on first use, so that the commands that do not parse start without NumPy and Numba.
_HOMES = {
    "LanguageModel": "language_model",
    "Parser": "parser",
    "Pattern": "tregex.pattern",
    "State": "incremental.state",
    "load": "parser",
    "load_lm": "language_model",
    "read_documents": "io.reading",
    "train": "training.api",
    "read_trees": "trees.treebank",
}

__all__ = [
    "GardenpathError",
    "GardenpathWarning",
    "LanguageModel",
    "Parse",
    "Parser",
    "Pattern",
    "State",
    "Tree",
    "load",
    "load_lm",
    "read_documents",
    "read_trees",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gardenpath' has no attribute '{name}'")
    return getattr(importlib.import_module(f"gardenpath.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
