"""Imports run one way."""

import ast
import re
import subprocess
import sys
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


def test_no_package_imports_one_above_it():
    """The layers are listed in pyproject.toml."""
    script = "from importlinter.cli import lint_imports_command as lint; lint(['--no-cache'])"
    root = Path(__file__).parents[1]
    done = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0 and "1 kept" in done.stdout, done.stdout + done.stderr


def test_each_folder_can_be_taken_in_at_a_glance():
    for folder in {path.parent for path in PACKAGE.rglob("*.py")}:
        assert len(list(folder.glob("[!_]*.py"))) <= 15, folder
        assert ast.get_docstring(ast.parse((folder / "__init__.py").read_text("utf-8"))), folder


def test_only_the_encoders_own_modules_ask_which_kind_a_model_has():
    asks = re.compile(
        r"(network|config)\.encoder\b(?!\.)|summary_hidden|[=!]= \W(frozen|lstm|pretrained)\W"
        r"|(isinstance|type)\([\w.]*encoder\b|\b(BiLstm|Frozen|FineTuned)\b(?![ \w]*encoder)"
    )
    found = {
        path.relative_to(PACKAGE).as_posix()
        for path in PACKAGE.rglob("*.py")
        if asks.search(path.read_text("utf-8"))
    }
    homes = {f"{folder}/encoders.py" for folder in ("model", "decoding", "training/network")}
    assert found == homes | {"model/config.py"}  # which declares the settings


def test_the_word_model_imports_the_model_and_not_the_reverse():
    names = [name for path in (PACKAGE / "model").glob("*.py") for name in imported(path)]
    assert "gardenpath.model.lexicon" in names
    assert not [name for name in names if name.startswith("gardenpath.model.words")]
