"""The model file: safetensors, with versioned JSON in its header. See docs/model-file.md."""

from __future__ import annotations

import dataclasses
import json
import os
import zlib
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import safetensors
import safetensors.numpy

from gardenpath.derivation.grammar import Grammar
from gardenpath.errors import GardenpathError
from gardenpath.files.atomic import atomic_write
from gardenpath.files.reading import StrPath
from gardenpath.languages import Language
from gardenpath.model.checks import require, strings
from gardenpath.model.config import Config
from gardenpath.model.features import Features
from gardenpath.model.lexicon import Emissions, Lexicon, no_emissions
from gardenpath.model.model import Model, StoredPass
from gardenpath.model.validation import validate
from gardenpath.nodes.heads import HeadRules
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutter.cutter import CUTTER, Cutter

FORMAT_VERSION = 3
DEFAULT_MODEL = "english"
INCREMENTAL_MODEL = "english-incremental"

_HEADER_KEY = "gardenpath"
_EMISSIONS = "emissions."
_SCALE = ".scale"
BUNDLED = Path(__file__).parent.parent / "models"
_LARGEST_HALF = 65504
_LARGE_MATRIX = 20_000  # weights; rounding a smaller one would save little
_MALFORMED = (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)

T = TypeVar("T")
Header = dict[str, Any]
Tensors = dict[str, np.ndarray]
PassReader = Callable[[Header, Tensors], T]  # it checks what it reads


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.gp"))


def model_path(name: StrPath) -> Path:
    """The file of a bundled model's name, or else the path itself."""
    if isinstance(name, str) and name in bundled_names():
        return BUNDLED / f"{name}.gp"
    if not os.path.isfile(name):  # noqa: PTH113 (`Path` raises on a name that is too long)
        raise GardenpathError(
            f"there is no model file {name}: give the path of one that `gardenpath train` wrote, "
            f"or a bundled name ({', '.join(bundled_names())})"
        )
    return Path(name)


def save_model(model: Model, path: StrPath) -> None:
    tensors = stored_weights(model.weights, model.config.training.storage)
    for name, array in model.lexicon.emissions._asdict().items():
        narrow = array.dtype.kind == "i" and array.max(initial=0) < 2**16
        tensors[_EMISSIONS + name] = array.astype(np.uint16) if narrow else array
    header = {
        "about": model.about,
        "config": model.config.by_name(),
        "conventions": model.conventions.to_json(),
        "grammar": grammar_to_json(model.grammar),
        "features": dataclasses.asdict(model.lexicon.features),
        "pretrained": model.pretrained,
    }
    cutter = model.conventions.cutter
    _write(header, tensors, model.passes | ({CUTTER: cutter} if cutter else {}), path)


def grammar_to_json(grammar: Grammar) -> Header:
    return {
        "labels": grammar.labels,
        "tags": grammar.tags,
        "max_projections": grammar.max_projections,
        "head_rules": grammar.head_rules.text if grammar.head_rules else None,
    }


def grammar_from_json(stored: Header) -> Grammar:
    return Grammar(
        tuple(strings(chain) for chain in stored["labels"]),
        strings(stored["tags"]),
        stored["max_projections"],
        None if stored["head_rules"] is None else HeadRules(stored["head_rules"]),
    )


def save_pass(key: str, learned: StoredPass, path: StrPath) -> None:
    """Write a model file that has no part but this pass."""
    _write({}, {}, {key: learned}, path)


def _write(header: Header, tensors: Tensors, passes: dict[str, StoredPass], path: StrPath) -> None:
    header = {"format": FORMAT_VERSION, **header}
    for key, learned in passes.items():
        header[key], own = learned.stored()
        tensors = tensors | {f"{key}.{name}": array for name, array in own.items()}
    tensors = {name: np.ascontiguousarray(array) for name, array in tensors.items()}
    header["checksum"] = _checksum(header, tensors)
    text = json.dumps(header, ensure_ascii=False, separators=(",", ":"))
    with atomic_write(path) as file:
        file.write(safetensors.numpy.save(tensors, {_HEADER_KEY: text}))


def stored_weights(weights: Tensors, storage: str) -> Tensors:
    tensors = {}
    for name, array in weights.items():
        is_table = name.startswith("embed_") and storage in ("compact", "int8")
        if is_table or (storage == "int8" and array.ndim > 1 and array.size >= _LARGE_MATRIX):
            scale = np.maximum(np.abs(array).max(-1, keepdims=True), 1e-12) / 127
            tensors[name], tensors[name + _SCALE] = np.rint(array / scale).astype(np.int8), scale
        elif storage != "float32" and np.abs(array).max(initial=0) < _LARGEST_HALF:
            tensors[name] = array.astype(np.float16)
        else:
            tensors[name] = array
    return tensors


def _checksum(header: Header, tensors: Tensors) -> int:
    checksum = 0
    if header["format"] > 1:
        rest = {key: value for key, value in header.items() if key != "checksum"}
        layout = {name: [array.dtype.name, array.shape] for name, array in tensors.items()}
        checksum = zlib.crc32(json.dumps([rest, layout], sort_keys=True).encode())
    for name in sorted(tensors):
        checksum = zlib.crc32(tensors[name].tobytes(), checksum)
    return checksum


def read_model(name: StrPath, passes: Mapping[str, PassReader[StoredPass]]) -> Model:
    """Call `loading.load_model`, which knows the passes."""
    return _load(model_path(name), partial(_assemble, passes))


def stored_language(name: StrPath) -> Language:
    return _load(
        model_path(name), lambda header, _: Conventions.from_json(header["conventions"]).language
    )


def load_pass(key: str, read: PassReader[T], path: Path) -> T:
    return _load(path, partial(_take_pass, key, read))


def _load(path: Path, assemble: Callable[[Header, Tensors], T]) -> T:
    header, tensors = _read(path)
    try:
        require(header["format"] in range(1, FORMAT_VERSION + 1), "its format version is unknown")
        require(header["checksum"] == _checksum(header, tensors), "it fails its checksum")
        return assemble(header, tensors)
    except _MALFORMED as error:
        kind = type(error).__name__
        fault = error if isinstance(error, GardenpathError) else f"{kind}: {error}"
        raise GardenpathError(
            f"the model {path} is damaged ({fault}): copy it again, "
            "or upgrade gardenpath if a newer release wrote it"
        ) from None


def _read(path: Path) -> tuple[Header, Tensors]:
    try:
        with safetensors.safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {})[_HEADER_KEY])
            version = int(header["format"])
            names = file.keys() if version <= FORMAT_VERSION else []
            tensors = {name: file.get_tensor(name) for name in names}
    except safetensors.SafetensorError as error:
        raise GardenpathError(
            f"{path} is not a gardenpath model, or it is truncated ({error}): "
            "copy it again, or give a file that `gardenpath train` wrote"
        ) from None
    except OSError as error:
        raise GardenpathError(f"cannot read the model {path}: {error}") from None
    except _MALFORMED:
        raise GardenpathError(
            f"{path} is not a gardenpath model: give a file that `gardenpath train` wrote"
        ) from None
    if version > FORMAT_VERSION:
        raise GardenpathError(
            f"the model {path} has format version {version}, and this gardenpath reads up to "
            f"{FORMAT_VERSION}: upgrade gardenpath to a newer release"
        )
    return header, tensors


def _assemble(
    read: Mapping[str, PassReader[StoredPass]], header: Header, tensors: Tensors
) -> Model:
    passes = {key: _take_pass(key, read[key], header, tensors) for key in read if key in header}
    cutter = _take_pass(CUTTER, Cutter.from_stored, header, tensors) if CUTTER in header else None
    tables = [
        tensors.pop(_EMISSIONS + name).astype(empty.dtype, casting="safe")
        for name, empty in no_emissions()._asdict().items()
    ]
    model = Model(
        Config().updated(header["config"]),
        grammar_from_json(header["grammar"]),
        Lexicon(features_from_json(header["features"]), Emissions(*tables)),
        dataclasses.replace(Conventions.from_json(header["conventions"]), cutter=cutter),
        loaded_weights(tensors),
        dict(header["pretrained"]),
        dict(header["about"]),
        passes,
    )
    validate(model)
    return model


def _take_pass(key: str, read: PassReader[T], header: Header, tensors: Tensors) -> T:
    """Build a pass's part, and remove its tensors from `tensors`."""
    names = [name for name in tensors if name.startswith(f"{key}.")]
    return read(header[key], {name.removeprefix(f"{key}."): tensors.pop(name) for name in names})


def features_from_json(stored: Header) -> Features:
    lists = {name: strings(stored[name]) for name in ("words", "forms", "suffixes", "stems")}
    fields: dict[str, Any] = stored | lists
    return Features(**fields)


def loaded_weights(tensors: Tensors) -> Tensors:
    weights = {}
    for name, array in tensors.items():
        if not name.endswith(_SCALE):
            weights[name] = array.astype(np.float32, casting="safe")
            if name + _SCALE in tensors:
                with np.errstate(all="ignore"):  # validation reports what is not finite
                    weights[name] *= tensors[name + _SCALE]
    return weights
