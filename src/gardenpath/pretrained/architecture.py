"""BERT, RoBERTa, XLM-RoBERTa and MiniLM are one network. This reads it from their files."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors

from gardenpath.errors import GardenpathError
from gardenpath.model.encoders import ENCODER_FILES

CONFIG, TOKENIZER, WEIGHTS = ENCODER_FILES

COUNTS_FROM_PADDING = {"bert": False, "roberta": True, "xlm-roberta": True}

_FLOATS = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_INDICES = ("embeddings.position_ids", "embeddings.token_type_ids")  # saved, but not learned
_PRODUCTS = ("attention.output.dense", "intermediate.dense", "output.dense")  # after the first
_NORMS = ("attention.output.LayerNorm", "output.LayerNorm")
_ATTENTION = tuple(f"attention.self.{part}" for part in ("query", "key", "value"))
_OLD_NAMES = {"gamma": "weight", "beta": "bias"}


@dataclass(frozen=True)
class Architecture:
    layers: int
    width: int
    inner: int  # of the feed-forward part
    heads: int
    epsilon: float
    first_position: int
    positions: int  # that can be used

    @classmethod
    def read(cls, folder: Path) -> Architecture:
        config = json.loads((folder / CONFIG).read_bytes())
        first = 0
        if COUNTS_FROM_PADDING[config["model_type"]]:
            first = config.get("pad_token_id", 1) + 1
        return cls(
            config["num_hidden_layers"],
            config["hidden_size"],
            config["intermediate_size"],
            config["num_attention_heads"],
            float(config.get("layer_norm_eps", 1e-12)),
            first,
            config["max_position_embeddings"] - first,
        )

    @property
    def products(self) -> list[tuple[int, int]]:
        """The inputs and outputs of a layer's matrices."""
        width, inner = self.width, self.inner
        return [(width, 3 * width), (width, width), (width, inner), (inner, width)]


class Layer(NamedTuple):
    products: list[tuple[np.ndarray, np.ndarray]]  # an [inputs, outputs] matrix and its bias
    norms: np.ndarray  # [after attention or at the end, gain or bias, column]


class Weights:
    """Read a part at a time, so that the whole is never in memory."""

    def __init__(self, folder: Path) -> None:
        self.architecture = Architecture.read(folder)
        self._path = folder / WEIGHTS
        with safetensors.safe_open(self._path, "numpy") as checked:
            stored = checked.keys()
        # NumPy has no bfloat16, so `safetensors` cannot give us those arrays.
        with self._path.open("rb") as file:
            header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            self._start = file.tell()
        self._tensors = {}
        for name in stored:
            module, _, part = name.removeprefix("bert.").removeprefix("roberta.").rpartition(".")
            self._tensors[f"{module}.{_OLD_NAMES.get(part, part)}"] = header[name]

    def misfits(self) -> Iterator[str]:
        """How the stored weights differ from those of the network that we run."""
        shapes = self._shapes()
        for name, shape in shapes.items():
            if (tensor := self._tensors.get(name)) is None:
                yield f"it lacks the weight {name}"
            elif tensor["dtype"] not in _FLOATS:
                yield f"its weight {name} is stored as {tensor['dtype']}"
            elif tensor["shape"] != [shape[0] or tensor["shape"][0], *shape[1:]]:
                yield f"the shape of its weight {name} does not fit its {CONFIG}"
        for name in sorted(self._tensors.keys() - {*shapes, *_INDICES}):
            layer = re.match(r"encoder\.layer\.(\d+)\.", name)
            cut_off = layer and int(layer[1]) >= self.architecture.layers
            if name.startswith(("embeddings.", "encoder.")) and not cut_off:
                yield f"it has a weight that BERT has not, {name}"

    def _shapes(self) -> dict[str, tuple[int, ...]]:
        """The shape that each weight must have, where 0 stands for any number of rows."""
        own, width = self.architecture, self.architecture.width
        tables = {"word": 0, "token_type": 0, "position": own.first_position + own.positions}
        shapes: dict[str, tuple[int, ...]] = {
            f"embeddings.{table}_embeddings.weight": (rows, width) for table, rows in tables.items()
        }
        in_layer: dict[str, tuple[int, ...]] = dict.fromkeys(_ATTENTION, (width, width))
        in_layer |= {name: s[::-1] for name, s in zip(_PRODUCTS, own.products[1:], strict=True)}
        in_layer |= dict.fromkeys(_NORMS, (width,))
        modules: dict[str, tuple[int, ...]] = {"embeddings.LayerNorm": (width,)}
        for number in range(own.layers):
            modules |= {f"encoder.layer.{number}.{name}": s for name, s in in_layer.items()}
        for module, shape in modules.items():
            shapes |= {f"{module}.weight": shape, f"{module}.bias": shape[:1]}
        return shapes

    def _rows(self, name: str, rows: slice = slice(None)) -> np.ndarray:
        tensor = self._tensors[name]
        kind, start = _FLOATS[tensor["dtype"]], self._start + tensor["data_offsets"][0]
        # While the file is mapped, each page that was read counts as this process's memory.
        found = np.asarray(np.memmap(self._path, kind, "r", start, tuple(tensor["shape"]))[rows])
        if tensor["dtype"] == "BF16":  # the upper half of a 32-bit float
            found = (found.astype(np.uint32) << 16).view(np.float32)
        if not np.isfinite(found).all():
            raise GardenpathError(f"its weight {name} holds a value that is not a number")
        return found.astype(np.float64)

    def _pair(self, module: str) -> tuple[np.ndarray, np.ndarray]:
        return self._rows(f"{module}.weight").T, self._rows(f"{module}.bias")

    def subword_count(self) -> int:
        return self._tensors["embeddings.word_embeddings.weight"]["shape"][0]

    def subwords(self, first: int, end: int) -> np.ndarray:
        return self._rows("embeddings.word_embeddings.weight", slice(first, end))

    def positions(self) -> np.ndarray:
        """The positions' vectors, plus that of the first segment, as we use no other segment."""
        table = self._rows("embeddings.position_embeddings.weight")
        segments = self._rows("embeddings.token_type_embeddings.weight")
        return table[self.architecture.first_position :] + segments[0]

    def first_norm(self) -> np.ndarray:
        return np.array(self._pair("embeddings.LayerNorm"))

    def layer(self, number: int) -> Layer:
        def pair(module: str) -> tuple[np.ndarray, np.ndarray]:
            return self._pair(f"encoder.layer.{number}.{module}")

        query, key, value = map(pair, _ATTENTION)
        root = np.sqrt(self.architecture.width // self.architecture.heads)
        matrix, bias = (np.hstack([query[i] / root, key[i], value[i]]) for i in range(2))
        return Layer([(matrix, bias), *map(pair, _PRODUCTS)], np.array([*map(pair, _NORMS)]))
