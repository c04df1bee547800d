"""BERT, RoBERTa, XLM-RoBERTa and MiniLM are one network. This reads it from their files."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors

from gardenpath.errors import GardenpathError
from gardenpath.kernels.vectors import LANES
from gardenpath.model.model import ENCODER_FILES

CONFIG, TOKENIZER, WEIGHTS = ENCODER_FILES

_COUNTS_FROM_PADDING = {"bert": False, "roberta": True, "xlm-roberta": True}
_GELUS = ("gelu", "gelu_new", "gelu_pytorch_tanh")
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
        kind = config.get("model_type")
        if (
            kind not in _COUNTS_FROM_PADDING
            or config.get("hidden_act", "gelu") not in _GELUS
            or config.get("position_embedding_type", "absolute") != "absolute"
            or config["hidden_size"] % (config["num_attention_heads"] * LANES)
            or config["intermediate_size"] % LANES
        ):
            raise GardenpathError(
                f"this {kind} network cannot be frozen: choose a BERT, RoBERTa, XLM-RoBERTa or "
                f"MiniLM whose heads are a multiple of {LANES} wide, or leave out --freeze"
            )
        first = config.get("pad_token_id", 1) + 1 if _COUNTS_FROM_PADDING[kind] else 0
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
        with safetensors.safe_open(self._path, "numpy") as file:
            stored = file.keys()
        self._names = {}
        for name in stored:
            module, _, part = name.removeprefix("bert.").removeprefix("roberta.").rpartition(".")
            self._names[f"{module}.{_OLD_NAMES.get(part, part)}"] = name

    def _rows(self, name: str, rows: slice = slice(None)) -> np.ndarray:
        # While the file is open, each page that was read counts as this process's memory.
        with safetensors.safe_open(self._path, "numpy") as file:
            return file.get_slice(self._names[name])[rows].astype(np.float64)

    def _pair(self, module: str) -> tuple[np.ndarray, np.ndarray]:
        return self._rows(f"{module}.weight").T, self._rows(f"{module}.bias")

    def subword_count(self) -> int:
        with safetensors.safe_open(self._path, "numpy") as file:
            return file.get_slice(self._names["embeddings.word_embeddings.weight"]).get_shape()[0]

    def subwords(self, first: int, end: int) -> np.ndarray:
        return self._rows("embeddings.word_embeddings.weight", slice(first, end))

    def positions(self) -> np.ndarray:
        """With the vector of the first segment added, as there is no other."""
        table = self._rows("embeddings.position_embeddings.weight")
        segments = self._rows("embeddings.token_type_embeddings.weight")
        return table[self.architecture.first_position :] + segments[0]

    def first_norm(self) -> np.ndarray:
        return np.array(self._pair("embeddings.LayerNorm"))

    def layer(self, number: int) -> Layer:
        def pair(module: str) -> tuple[np.ndarray, np.ndarray]:
            return self._pair(f"encoder.layer.{number}.{module}")

        query, key, value = (pair(f"attention.self.{part}") for part in ("query", "key", "value"))
        root = np.sqrt(self.architecture.width // self.architecture.heads)
        matrix, bias = (np.hstack([query[i] / root, key[i], value[i]]) for i in range(2))
        others = ("attention.output.dense", "intermediate.dense", "output.dense")
        norms = [pair("attention.output.LayerNorm"), pair("output.LayerNorm")]
        return Layer([(matrix, bias), *map(pair, others)], np.array(norms))
