"""The model file: safetensors, with versioned JSON in its header. See docs/model-file.md."""

from __future__ import annotations

import dataclasses
import json
import os
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from gardenpath.derivation.grammar import Grammar
from gardenpath.errors import GardenpathError
from gardenpath.files import StrPath, atomic_write
from gardenpath.model.config import Config
from gardenpath.model.emissions import Emissions, no_emissions
from gardenpath.model.features import Features
from gardenpath.model.lexicon import Lexicon
from gardenpath.model.model import Model
from gardenpath.model.validation import require, strings, validate
from gardenpath.text.conventions import Conventions
from gardenpath.trees.heads import HeadRules

FORMAT_VERSION = 2
DEFAULT_MODEL = "english"
INCREMENTAL_MODEL = "english-incremental"

_HEADER_KEY = "gardenpath"
_EMISSIONS = "emissions."
_SCALE = ".scale"
_BUNDLED = Path(__file__).parent.parent / "models"
_LARGEST_HALF = 65504
_MALFORMED = (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)


def bundled_names() -> list[str]:
    return sorted(path.stem for path in _BUNDLED.glob("*.gp"))


def model_path(name: StrPath) -> Path:
    """The file of a bundled model's name, or else the path itself."""
    if isinstance(name, str) and name in bundled_names():
        return _BUNDLED / f"{name}.gp"
    if not os.path.isfile(name):  # noqa: PTH113 (`Path` raises on a name that is too long)
        raise GardenpathError(
            f"there is no model file {name}: give the path of one that `gardenpath train` wrote, "
            f"or a bundled name ({', '.join(bundled_names())})"
        )
    return Path(name)


def save_model(model: Model, path: StrPath) -> None:
    tensors = _stored_weights(model.weights, model.config.storage)
    for name, array in model.lexicon.emissions._asdict().items():
        narrow = array.dtype.kind == "i" and array.max(initial=0) < 2**16
        tensors[_EMISSIONS + name] = array.astype(np.uint16) if narrow else array
    tensors = {name: np.ascontiguousarray(array) for name, array in tensors.items()}
    grammar = model.grammar
    header = {
        "format": FORMAT_VERSION,
        "about": model.about,
        "config": dataclasses.asdict(model.config),
        "conventions": dataclasses.asdict(model.conventions),
        "grammar": {
            "labels": grammar.labels,
            "tags": grammar.tags,
            "max_projections": grammar.max_projections,
            "head_rules": grammar.head_rules.text if grammar.head_rules else None,
        },
        "features": dataclasses.asdict(model.lexicon.features),
        "pretrained": model.pretrained,
    }
    header["checksum"] = _checksum(header, tensors)
    text = json.dumps(header, ensure_ascii=False, separators=(",", ":"))
    with atomic_write(path) as file:
        file.write(safetensors.numpy.save(tensors, {_HEADER_KEY: text}))


def _stored_weights(weights: dict[str, np.ndarray], storage: str) -> dict[str, np.ndarray]:
    tensors = {}
    for name, array in weights.items():
        if storage == "compact" and name.startswith("embed_"):
            scale = np.maximum(np.abs(array).max(1, keepdims=True), 1e-12) / 127
            tensors[name], tensors[name + _SCALE] = np.rint(array / scale).astype(np.int8), scale
        elif storage != "float32" and np.abs(array).max(initial=0) < _LARGEST_HALF:
            tensors[name] = array.astype(np.float16)
        else:
            tensors[name] = array
    return tensors


def _checksum(header: dict[str, Any], tensors: dict[str, np.ndarray]) -> int:
    checksum = 0
    if header["format"] > 1:
        rest = {key: value for key, value in header.items() if key != "checksum"}
        layout = {name: [array.dtype.name, array.shape] for name, array in tensors.items()}
        checksum = zlib.crc32(json.dumps([rest, layout], sort_keys=True).encode())
    for name in sorted(tensors):
        checksum = zlib.crc32(tensors[name].tobytes(), checksum)
    return checksum


def load_model(name: StrPath) -> Model:
    path = model_path(name)
    header, tensors = _read(path)
    try:
        require(header["format"] in range(1, FORMAT_VERSION + 1), "its format version is unknown")
        require(header["checksum"] == _checksum(header, tensors), "it fails its checksum")
        model = _assemble(header, tensors)
        validate(model)
    except _MALFORMED as error:
        kind = type(error).__name__
        fault = error if isinstance(error, GardenpathError) else f"{kind}: {error}"
        raise GardenpathError(
            f"the model {path} is damaged ({fault}): copy it again, "
            "or upgrade gardenpath if a newer release wrote it"
        ) from None
    return model


def _read(path: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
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


def _assemble(header: dict[str, Any], tensors: dict[str, np.ndarray]) -> Model:
    grammar, features = header["grammar"], header["features"]
    emissions = Emissions(
        *(
            tensors.pop(_EMISSIONS + name).astype(empty.dtype, casting="safe")
            for name, empty in no_emissions()._asdict().items()
        )
    )
    weights = {}
    for name, array in tensors.items():
        if not name.endswith(_SCALE):
            weights[name] = array.astype(np.float32, casting="safe")
            if name + _SCALE in tensors:
                with np.errstate(all="ignore"):  # validation reports what is not finite
                    weights[name] *= tensors[name + _SCALE]
    lists = {name: strings(features[name]) for name in ("words", "forms", "suffixes", "stems")}
    return Model(
        Config().updated(header["config"]),
        Grammar(
            tuple(strings(chain) for chain in grammar["labels"]),
            strings(grammar["tags"]),
            grammar["max_projections"],
            None if grammar["head_rules"] is None else HeadRules(grammar["head_rules"]),
        ),
        Lexicon(Features(**features | lists), emissions),
        Conventions.from_json(header["conventions"]),
        weights,
        dict(header["pretrained"]),
        dict(header["about"]),
    )
