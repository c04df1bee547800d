"""The kinds of encoder: what a model's file holds for each, and its plain twin in NumPy.

An encoder gives the vector that the role `next_word` reads at each word. Only `kind_of` decides
which kind a model has. Each kind also has a class for parsing, in `decoding/encoders.py`, and one
for training, in `training/network/encoders.py`.
"""

import string
from collections.abc import Mapping
from typing import Any

import numpy as np

from gardenpath.model.arithmetic import Weights, embed, sigmoid
from gardenpath.model.checks import require, strings
from gardenpath.model.config import NetworkConfig
from gardenpath.model.features import CASING, END_OF_SENTENCE, FEATURES

PRETRAINED_PREFIX = "pretrained."  # of the weights that belong to a fine-tuned encoder
ENCODER_FILES = ("config.json", "tokenizer.json", "model.safetensors")  # of a frozen one
DIRECTIONS = ("forward", "backward")

Shapes = dict[str, tuple[int, ...]]


class Encoder:
    """The kind that gives no vectors, and the defaults of the other kinds."""

    is_pretrained = False  # it has its own subwords, so the model needs no vocabulary
    keeps_vectors = False  # they never change, so training computes them once
    role_weights: tuple[str, ...] = ()  # that read its vector, where `word_roles` names none
    unchecked: tuple[str, ...] = ()  # prefixes of the weights whose shapes another library checks
    may_gain: tuple[str, ...] = ("summary_hidden",)  # settings that adapting may turn on

    def __init__(self, config: NetworkConfig, described: Mapping[str, Any]) -> None:
        """`described` is what the model's file says of a pretrained encoder."""
        self.config, self.described = config, described

    def source(self) -> Mapping[str, Any] | None:
        """What must be downloaded to run it."""

    def validate(self) -> None:
        """Check what the file says of it."""

    def shapes(self) -> Shapes:
        return {}

    def encode(self, weights: Weights, rows: np.ndarray, pretrained: Any = None) -> Any:
        """A vector for each row of one sentence. `pretrained` has such an encoder's vectors."""
        return [None] * len(rows) if pretrained is None else pretrained


class Summary(Encoder):
    """A generative model's LSTM over the words before each one. The end row starts it."""

    role_weights, may_gain = ("role_summary",), ()

    def shapes(self) -> Shapes:
        width, units = self.config.embedding, self.config.summary_hidden
        output: Shapes = {"summary_output": (units, width), "summary_output_bias": (width,)}
        return lstm_shapes("lstm_summary", width, units) | output

    def encode(self, weights: Weights, rows: np.ndarray, pretrained: Any = None) -> np.ndarray:
        vectors = embed(weights, np.roll(rows, 1, 0)[:, : len(FEATURES)])
        outputs = _lstm(weights, "lstm_summary", vectors)
        return outputs @ weights["summary_output"] + weights["summary_output_bias"]


class BiLstm(Encoder):
    """An LSTM that reads the words' embeddings in both directions."""

    is_head = False  # whether it reads a frozen encoder instead, and each layer adds to its input

    def shapes(self) -> Shapes:
        width, units = self.config.embedding, self.config.encoder_hidden
        shapes: Shapes = {"encoder_output": (2 * units, width), "encoder_output_bias": (width,)}
        for layer in range(self.config.encoder_layers):
            inputs = 2 * units if layer or self.is_head else width
            for direction in DIRECTIONS:
                shapes |= lstm_shapes(f"lstm{layer}_{direction}", inputs, units)
        return shapes

    def encode(self, weights: Weights, rows: np.ndarray, pretrained: Any = None) -> np.ndarray:
        vectors = pretrained if self.is_head else embed(weights, rows[:, : len(FEATURES)])
        for layer in range(self.config.encoder_layers):
            forward = _lstm(weights, f"lstm{layer}_forward", vectors)
            backward = _lstm(weights, f"lstm{layer}_backward", vectors[::-1])[::-1]
            vectors = np.hstack([forward, backward]) + (vectors if self.is_head else 0)
        return vectors @ weights["encoder_output"] + weights["encoder_output_bias"]


class Frozen(BiLstm):
    """A head over some layers of a pretrained encoder, which the file names but does not hold."""

    is_pretrained = keeps_vectors = is_head = True

    def source(self) -> Mapping[str, Any]:
        return self.described["source"]

    def validate(self) -> None:
        _validate_frozen(self.described)

    def shapes(self) -> Shapes:
        inputs = len(self.described["layers"]) * self.described["width"]
        outputs = 2 * self.config.encoder_hidden
        shapes = super().shapes() | {"head_centre": (inputs,), "head_gain": (inputs,)}
        shapes["head_input"] = inputs, outputs
        return shapes | {"head_casing": (END_OF_SENTENCE + 1, outputs)}

    def encode(self, weights: Weights, rows: np.ndarray, pretrained: Any = None) -> np.ndarray:
        standard = (pretrained - weights["head_centre"]) * weights["head_gain"]
        vectors = standard @ weights["head_input"] + weights["head_casing"][rows[:, CASING]]
        return super().encode(weights, rows, vectors)


class FineTuned(Encoder):
    """A pretrained encoder that was trained further. The file holds all its weights."""

    is_pretrained, unchecked = True, (PRETRAINED_PREFIX,)


def kind_of(config: NetworkConfig) -> type[Encoder]:
    kinds = {"none": Encoder, "lstm": BiLstm, "frozen": Frozen, "pretrained": FineTuned}
    return Summary if config.summary_hidden else kinds[config.encoder]


def _validate_frozen(described: Mapping[str, Any]) -> None:
    source, layers = described["source"], described["layers"]
    require(set(source) == {"name", "revision", "sha256", "megabytes"}, "its encoder is unknown")
    name, revision, *sums = strings(
        [source["name"], source["revision"], *source["sha256"].values()]
    )
    require(name.isprintable() and set(source["sha256"]) == set(ENCODER_FILES), "it has no encoder")
    require(set(revision + "".join(sums)) <= set(string.hexdigits), "a checksum is not a number")
    numbers = (source["megabytes"], described["width"], *layers)
    require(all(type(number) is int for number in numbers), "its encoder's size is not a number")
    require(layers and layers == sorted(set(layers)) and layers[0] > 0, "its layers are disordered")


def lstm_shapes(name: str, inputs: int, units: int) -> Shapes:
    rows = {"input": (inputs,), "recurrent": (units,), "bias": ()}
    return {f"{name}_{part}": (*size, 4 * units) for part, size in rows.items()}


def _lstm(weights: Weights, name: str, vectors: np.ndarray) -> np.ndarray:
    recurrent = weights[f"{name}_recurrent"]
    output = cell = np.zeros(len(recurrent), np.float32)
    outputs = []
    for total in vectors @ weights[f"{name}_input"] + weights[f"{name}_bias"]:
        write, keep, candidate, read = (total + output @ recurrent).reshape(4, -1)
        cell = sigmoid(keep) * cell + sigmoid(write) * np.tanh(candidate)
        output = sigmoid(read) * np.tanh(cell)
        outputs.append(output)
    return np.array(outputs)
