"""Each kind of encoder in `model/encoders.py`, compiled for parsing. Threads may share one."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from gardenpath.errors import GardenpathError
from gardenpath.kernels.encoders import bilstm
from gardenpath.kernels.encoders.summary import Summarizer
from gardenpath.kernels.memory.records import NO_CONTEXTS
from gardenpath.kernels.network.packing import Embeddings
from gardenpath.kernels.simd.vectors import aligned, padded
from gardenpath.model.encoders import BiLstm, FineTuned, Frozen, Summary
from gardenpath.model.model import Model
from gardenpath.pretrained.encoders import check_device, open_frozen

Texts = Sequence[Sequence[str]]


class PackedEncoder(NamedTuple):
    # From sentences, their rows of features and each one's first row, to a vector for each row.
    encode: Callable[[Texts, np.ndarray, np.ndarray], np.ndarray]
    summarizer: Summarizer | None = None  # gives the same vectors a word at a time


def pack_encoder(
    model: Model, embeddings: Embeddings, quantized: bool, device: str, pretrained: Any
) -> PackedEncoder:
    """In training, `pretrained` stands in for the model's pretrained encoder."""
    if device != "cpu" and not model.encoder.is_pretrained:
        raise GardenpathError(
            f"only a pretrained encoder can run on '{device}', and this model has none: "
            "leave out --device, or use english-large"
        )
    match model.encoder:
        case Summary():
            summarizer = Summarizer(model, embeddings, quantized)
            return PackedEncoder(lambda _, rows, starts: summarizer.before_each(rows), summarizer)
        case Frozen():
            frozen = pretrained or open_frozen(model.pretrained, device)
            return _head(model, frozen, _packed_lstm(model, embeddings, quantized))
        case BiLstm():
            lstm = _packed_lstm(model, embeddings, quantized)
            return PackedEncoder(lambda _, rows, starts: bilstm.encode(lstm, rows, starts))
        case FineTuned():
            from gardenpath.pretrained.tuned import PretrainedEncoder

            check_device(device)
            return _tuned(model, pretrained or PretrainedEncoder.from_model(model).to(device))
    return PackedEncoder(lambda *_: NO_CONTEXTS)


def _packed_lstm(model: Model, embeddings: Embeddings, quantized: bool) -> bilstm.Encoder:
    layers = model.config.network.encoder_layers
    return bilstm.pack_encoder(model.weights, layers, embeddings, quantized)


def _head(model: Model, frozen: Any, lstm: bilstm.Encoder) -> PackedEncoder:
    def encode(sentences: Texts, rows: np.ndarray, starts: np.ndarray) -> np.ndarray:
        vectors = np.asarray(frozen.encode(sentences), np.float32)
        vectors -= model.weights["head_centre"]
        vectors *= model.weights["head_gain"]
        return bilstm.encode(lstm, rows, starts, vectors)

    return PackedEncoder(encode)


def _tuned(model: Model, tuned: Any) -> PackedEncoder:
    def encode(sentences: Texts, rows: np.ndarray, starts: np.ndarray) -> np.ndarray:
        vectors = aligned((len(rows), padded(width := model.config.network.embedding)))
        vectors[:, :width] = tuned.encode(sentences)
        return vectors

    return PackedEncoder(encode)
