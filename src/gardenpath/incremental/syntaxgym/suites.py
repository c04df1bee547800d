"""Reading and checking SyntaxGym's test suites."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import StrPath, display_name, read_lines
from gardenpath.incremental.syntaxgym.formulas import Formula, Region

METRICS = ("sum", "mean")

Regions = dict[int, str]  # in the order of the sentence
Item = dict[str, Regions]  # by condition

_WHOLE_NUMBER = re.compile(r"([0-9]{1,9})(?:\.0)?")  # as a spreadsheet may export it
_KINDS = {dict: "an object", list: "a list", str: "a string", int: "a whole number"}


class Suite(NamedTuple):
    name: str
    file: str
    metric: str
    predictions: list[Formula]
    items: list[Item]

    @property
    def places(self) -> list[str]:
        """Of its items, for messages."""
        return [f"{self.file}, item {number}" for number in range(1, len(self.items) + 1)]

    @property
    def regions(self) -> set[Region]:
        """Those that its predictions name."""
        return {region for formula in self.predictions for region in formula.regions}


def read_suites(paths: Iterable[StrPath], encoding: str = "utf-8") -> list[Suite]:
    """A folder stands for the JSON files in it."""
    files: dict[Path, StrPath] = {}
    for path in paths:
        found = _files_in(Path(path)) if Path(path).is_dir() else [path]
        files |= {Path(file).resolve(): file for file in found}
    suites: dict[str, Suite] = {}
    for file in files.values():
        suite = _read_suite(file, encoding)
        if suite.name in suites:
            raise GardenpathError(
                f"{suites[suite.name].file} and {suite.file} both hold a suite called "
                f"'{suite.name}'; change meta.name in one"
            )
        suites[suite.name] = suite
    return list(suites.values())


def _files_in(folder: Path) -> list[StrPath]:
    files = sorted(folder.glob("[!.]*.[jJ][sS][oO][nN]"))
    if not files:
        raise GardenpathError(f"{folder} holds no .json file: give a folder of SyntaxGym suites")
    return list(files)


def _field(owner: Any, key: str, kind: type, where: str) -> Any:
    value = owner.get(key) if isinstance(owner, dict) else None
    if kind is int and (whole := _WHOLE_NUMBER.fullmatch(str(value))):
        return int(whole[1])
    if not isinstance(value, kind) or value == []:
        empty = " that is not empty" if kind is list else ""
        raise GardenpathError(f"{where}: a SyntaxGym suite has '{key}' here, {_KINDS[kind]}{empty}")
    return value


def _read_suite(path: StrPath, encoding: str) -> Suite:
    file, text = display_name(path), "".join(read_lines(path, encoding))
    try:
        stored = json.loads(text)
        json.dumps(stored, ensure_ascii=False).encode()  # refuses half a surrogate pair
    except (ValueError, RecursionError) as error:
        raise GardenpathError(f"{file}: a suite is JSON, and this is not ({error})") from None
    items = [
        _read_item(item, f"{file}, item {number}")
        for number, item in enumerate(_field(stored, "items", list, file), 1)
    ]
    meta = _field({"meta": {}} | stored, "meta", dict, file)
    meta = {"name": Path(file).stem, "metric": "sum"} | meta
    if meta["metric"] not in METRICS:
        raise GardenpathError(f"{file}: meta.metric must be sum or mean, not {meta['metric']!r}")
    predictions = [
        _read_prediction(prediction, items, f"{file}, prediction {number}")
        for number, prediction in enumerate(_field(stored, "predictions", list, file), 1)
    ]
    return Suite(
        _field(meta, "name", str, f"{file}, meta"), file, meta["metric"], predictions, items
    )


def _read_item(stored: Any, where: str) -> Item:
    item: Item = {}
    for condition in _field(stored, "conditions", list, where):
        name = _field(condition, "condition_name", str, where)
        here = f"{where}, condition '{name}'"
        regions = [
            (_field(region, "region_number", int, here), _field(region, "content", str, here))
            for region in _field(condition, "regions", list, here)
        ]
        if name in item or len(dict(regions)) < len(regions):
            raise GardenpathError(f"{here}: it, or one of its regions, comes twice; remove one")
        item[name] = dict(sorted(regions))
    return item


def _read_prediction(stored: Any, items: list[Item], where: str) -> Formula:
    text = stored if isinstance(stored, str) else _field(stored, "formula", str, where)
    try:
        formula = Formula(text)
    except GardenpathError as error:
        raise GardenpathError(f"{where}: cannot read the formula: {error}") from None
    for region, condition in dict.fromkeys(formula.regions):
        for number, item in enumerate(items, 1):
            if condition not in item:
                raise GardenpathError(
                    f"{where}: item {number} has no condition {condition!r}, only "
                    f"{', '.join(map(repr, item))}; spell it alike in the formula and the item"
                )
            if region is not None and region not in item[condition]:
                raise GardenpathError(
                    f"{where}: item {number} has no region {region} in '{condition}'; "
                    "add it, with an empty content if need be"
                )
    return formula
