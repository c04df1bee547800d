"""The way in to this package: it needs no extra until an encoder is opened."""

from __future__ import annotations

import dataclasses
import importlib.util
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gardenpath.errors import GardenpathError, first_line, missing_extra

if TYPE_CHECKING:
    from gardenpath.pretrained.frozen import FrozenEncoder

FOLDER_VARIABLE = "GARDENPATH_ENCODER"


def _require(purpose: str, extra: str, *modules: str) -> None:
    if not all(map(importlib.util.find_spec, modules)):
        raise missing_extra(purpose, extra)


def check_device(device: str) -> None:
    if device == "cpu":
        return
    _require(f"the device '{device}'", "transformer", "torch")
    import torch

    try:
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError, TypeError) as error:
        raise GardenpathError(
            f"cannot run on '{device}' ({first_line(error)}): use --device cpu"
        ) from None


def open_frozen(
    described: Mapping[str, Any], device: str = "cpu", folder: Path | None = None
) -> FrozenEncoder:
    """`described` is from a model file, or from `describe_frozen`."""
    _require("this model's encoder", "pretrained", "huggingface_hub", "tokenizers")
    from gardenpath.pretrained.copies import copy_path, open_copy
    from gardenpath.pretrained.source import Source

    check_device(device)
    source, layers = Source(**described["source"]), described["layers"]
    if folder is None and os.environ.get(FOLDER_VARIABLE):
        folder = Path(os.environ[FOLDER_VARIABLE]).expanduser()
    unspaced = bool(described.get("unspaced"))
    encoder = open_copy(source, layers, folder, unspaced)
    if layers[-1] > encoder.architecture.layers or described["width"] != encoder.architecture.width:
        raise GardenpathError(f"the model does not fit its encoder {source.name}: copy it again")
    if device == "cpu":
        return encoder
    from gardenpath.pretrained.gpu import GpuEncoder

    return GpuEncoder(copy_path(source), layers, source.fetch(folder), device, unspaced)


def describe_frozen(name: str, read_layers: str) -> tuple[dict[str, Any], Path]:
    """What a model file says of the encoder that a user names, and the folder of its files."""
    _require("a frozen encoder", "pretrained", "huggingface_hub", "tokenizers")
    from gardenpath.pretrained.copies import open_copy
    from gardenpath.pretrained.freezable import check_freezable
    from gardenpath.pretrained.source import Source

    source, folder = Source.find(name)
    check_freezable(source.name, folder)
    architecture = open_copy(source, [1], folder).architecture
    layers = _chosen_layers(read_layers, architecture.layers)
    described = {"source": dataclasses.asdict(source), "width": architecture.width}
    return described | {"layers": layers, "unspaced": True}, folder


def _chosen_layers(typed: str, count: int) -> list[int]:
    """Syntax is clearest in the middle of these encoders, so by default a third is never run."""
    words = typed.replace(",", " ").split()
    if not all(word.isdecimal() and 1 <= int(word) <= count for word in words):
        raise GardenpathError(
            f"read_layers must be numbers from 1 to {count}, such as 1,{count}, not '{typed}'"
        )
    return sorted(set(map(int, words)) or {-(-count * sixths // 6) for sixths in range(1, 5)})
