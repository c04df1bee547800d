"""Which encoders can be frozen: those that our one network runs as `transformers` would."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gardenpath.errors import GardenpathError, first_line
from gardenpath.kernels.simd.vectors import LANES
from gardenpath.pretrained.architecture import CONFIG, COUNTS_FROM_PADDING, Weights

_GELUS = ("gelu", "gelu_new", "gelu_fast", "gelu_python", "gelu_pytorch_tanh")
_SIZES = (
    "num_hidden_layers",
    "hidden_size",
    "intermediate_size",
    "num_attention_heads",
    "max_position_embeddings",
)
_MUST_BE_OFF = (
    "is_decoder",
    "is_causal",
    "is_encoder_decoder",
    "add_cross_attention",
    "pruned_heads",
    "quantization_config",
)


def check_freezable(name: str, folder: Path) -> None:
    """Only a new model is checked. An existing one has learned from our vectors as they are."""
    try:
        obstacle = next(_obstacles(folder), None)
    except Exception as error:  # damaged files fail in each library's own way
        raise unloadable(name, error) from None
    if obstacle:
        raise GardenpathError(
            f"{name} cannot be frozen, as {obstacle}: "
            "choose a plain BERT, RoBERTa, XLM-RoBERTa or MiniLM, or leave out --freeze"
        )


def unloadable(name: str, error: Exception) -> GardenpathError:
    return GardenpathError(
        f"cannot load the pretrained model {name} ({first_line(error)}): "
        "give a BERT, RoBERTa, XLM-RoBERTa or MiniLM as `transformers` saves it"
    )


def _obstacles(folder: Path) -> Iterator[str]:
    config = json.loads((folder / CONFIG).read_bytes())
    for key in _unserved(config):
        yield (
            f"its {CONFIG} sets {key} to {json.dumps(config[key])[:60]}"
            if key in config
            else f"its {CONFIG} has no {key}"
        )
    if config["hidden_size"] % (config["num_attention_heads"] * LANES):
        yield f"the width of its attention heads is no multiple of {LANES}"
    if config["intermediate_size"] % LANES:
        yield f"its intermediate_size is no multiple of {LANES}"
    # Whatever a variant's settings are called, it shows in the weights if it adds or alters any.
    yield from Weights(folder).misfits()


def _unserved(config: dict[str, Any]) -> Iterator[str]:
    if config.get("model_type") not in COUNTS_FROM_PADDING:
        yield "model_type"
    yield from (key for key in _MUST_BE_OFF if config.get(key))
    yield from (key for key in _SIZES if not isinstance(config.get(key), int) or config[key] < 1)
    if config.get("hidden_act", "gelu") not in _GELUS:
        yield "hidden_act"
    if config.get("position_embedding_type", "absolute") != "absolute":
        yield "position_embedding_type"
    if any(key.startswith("AutoModel") for key in config.get("auto_map") or ()):
        yield "auto_map"  # its network is code of its own
    padding = config.get("pad_token_id", 1)
    if COUNTS_FROM_PADDING[config["model_type"]] and (padding is None or padding < 0):
        yield "pad_token_id"
