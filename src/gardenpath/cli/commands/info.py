"""`gardenpath info`: describe a model."""

import argparse
import json
from typing import Any

from gardenpath.dependencies.converter import english_converter, own_converter
from gardenpath.evaluation.matching import function_tags
from gardenpath.function_tags.labeller import english_labeller, own_labeller
from gardenpath.languages import ENGLISH
from gardenpath.loading import load_model
from gardenpath.model.model import Model
from gardenpath.model.storage import bundled_names, model_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "model",
        nargs="?",
        metavar="MODEL",
        help="a name or a file (default: list the bundled ones)",
    )
    add("--json", action="store_true", help="print the description as JSON")


def run(arguments: argparse.Namespace) -> None:
    description = None if arguments.model is None else _description(arguments.model)
    if arguments.json:
        print(json.dumps(description or {"bundled": _bundled()}, ensure_ascii=False))
    elif description:
        _print_outline(description, "")
    else:
        _print_list(_bundled())


def _bundled() -> list[dict[str, Any]]:
    described = {name: _description(name) for name in bundled_names()}
    columns = ("language", "kind", "megabytes", "download")
    return [
        {"name": name} | {key: each[key] for key in columns} for name, each in described.items()
    ]


def _print_list(models: list[dict[str, Any]]) -> None:
    rows = [list(models[0]), *(list(map(str, model.values())) for model in models)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _description(name: str) -> dict[str, Any]:
    model, path = load_model(name), model_path(name)
    source, conventions = model.encoder.source(), model.conventions
    about = {key: value for key, value in model.about.items() if key != "run"}
    return {
        "file": str(path),
        "megabytes": round(path.stat().st_size / 1e6, 2),
        "kind": "generative" if model.config.network.predicts_words else "lookahead",
        "language": model.conventions.language.name,
        "download": f"{source['name']} ({source['megabytes']:,} MB)" if source else "nothing",
        "cutting": "learned" if conventions.cutter else f"{conventions.language.text_rules} rules",
        **about,
        "parameters": sum(weight.size for weight in model.weights.values()),
        "words": model.lexicon.features.embedded,
        "labels": sorted({label for chain in model.grammar.labels for label in chain}),
        "tags": model.grammar.tags,
        **_function_tags(model),
        **_dependencies(model),
        "settings": model.config.by_name(),
    }


def _function_tags(model: Model) -> dict[str, Any]:
    """Describes the model's own labeller, or for an English model the bundled one."""
    if own := own_labeller(model):
        key, labeller = "function_tags", own
    elif model.conventions.language.name == ENGLISH:
        key, labeller = "bundled_function_tags", english_labeller()
    else:
        return {}
    tags = {tag for function in labeller.functions for tag in function_tags(f"X{function}")}
    return {key: labeller.about | {"tags": sorted(tags)}}


def _dependencies(model: Model) -> dict[str, Any]:
    if own := own_converter(model):
        key, converter = "dependencies", own
    elif model.conventions.language.name == ENGLISH:
        key, converter = "bundled_dependencies", english_converter()
    else:
        return {}
    return {key: converter.about | {"relations": sorted(converter.relations)}}


def _print_outline(facts: dict[str, Any], indent: str) -> None:
    for name, value in facts.items():
        if isinstance(value, dict) and len(indent) < 6:
            print(f"{indent}{name}:")
            _print_outline(value, indent + "  ")
        elif name == "credit" and isinstance(value, list):
            print(f"{indent}{name}:", *value, sep=f"\n{indent}  ")
        else:
            shown = " ".join(map(str, value)) if isinstance(value, list | tuple) else value
            print(f"{indent}{name}: {shown}".rstrip())
