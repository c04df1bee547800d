"""Imports run one way."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import gardenpath

PACKAGE = Path(gardenpath.__file__).parent


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def test_no_modules_import_one_another_in_a_ring():
    paths = [path for path in PACKAGE.rglob("*.py") if path.stem != "__init__"]
    names = [".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts) for path in paths]
    imports = {name: set(imported(path)) for name, path in zip(names, paths, strict=True)}
    assert set(names) <= set(TopologicalSorter(imports).static_order())
