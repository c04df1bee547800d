"""`gardenpath info`: describe a model."""

import argparse
import json
from typing import Any

from gardenpath.model.labeller import Labeller
from gardenpath.model.storage import DEFAULT_MODEL, load_model, model_path
from gardenpath.trees.matching import function_tags


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", nargs="?", default=DEFAULT_MODEL, metavar="MODEL", help="a bundled name or a file")
    add("--json", action="store_true", help="print the description as JSON")


def run(arguments: argparse.Namespace) -> None:
    model, path = load_model(arguments.model), model_path(arguments.model)
    about = {name: value for name, value in model.about.items() if name != "run"}
    description = {
        "file": str(path),
        "megabytes": round(path.stat().st_size / 1e6, 2),
        "kind": "generative" if model.config.network.predicts_words else "lookahead",
        **about,
        "parameters": sum(weight.size for weight in model.weights.values()),
        "words": model.lexicon.features.embedded,
        "labels": sorted({label for chain in model.grammar.labels for label in chain}),
        "tags": model.grammar.tags,
        **({"function_tags": _function_tags(model.labeller)} if model.labeller else {}),
        "settings": model.config.by_name(),
    }
    if arguments.json:
        print(json.dumps(description, ensure_ascii=False))
    else:
        _print_outline(description, "")


def _function_tags(labeller: Labeller) -> dict[str, Any]:
    tags = {tag for ending in labeller.endings for tag in function_tags(f"X{ending}")}
    return labeller.about | {"tags": sorted(tags)}


def _print_outline(facts: dict[str, Any], indent: str) -> None:
    for name, value in facts.items():
        if isinstance(value, dict) and len(indent) < 6:
            print(f"{indent}{name}:")
            _print_outline(value, indent + "  ")
        else:
            shown = " ".join(map(str, value)) if isinstance(value, list | tuple) else value
            print(f"{indent}{name}: {shown}".rstrip())
