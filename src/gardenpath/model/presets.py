"""The presets: sets of settings that have a name."""

from typing import Any

from gardenpath.errors import GardenpathError
from gardenpath.model.config import NODE_ROLES, WORD_ROLES, Config


def _labels_for(*roles: str) -> dict[str, Any]:
    """The paper's ablations: these roles give their node's label in place of its vector."""
    kept = tuple(role for role in NODE_ROLES[:4] if role not in roles)
    return {**_FREQ200, "vector_roles": kept, "label_roles": roles}


_FREQ200: dict[str, Any] = {"min_count": 200}
_HEAD_WORD = {**_FREQ200, "heads": True, "word_roles": WORD_ROLES[:3]}
_MODERN = {
    "cell": "gated",
    "embedding": 128,
    "vocabulary": "words",
    "min_count": 2,
    "label_roles": ("ancestor",),
    "roles_by_move": True,
    "weight_decay": 0.2,
    "dropout": 0.2,
    "input_dropout": 0.3,
    "word_dropout": 0.5,
    "averaging": 0.5,
    "restyled": 0.1,
    "bfloat16": True,
    "storage": "compact",
    "precision": "int8",
}

PRESETS: dict[str, dict[str, Any]] = {
    "incremental": {
        **_MODERN,
        "hidden": 160,
        "word_dropout": 1.0,
        "input_dropout": 0.35,
        "epochs": 8,
        "beam": 10,
        "margin": 6.0,
        "slack": 0.25,
    },
    "lookahead": {
        **_MODERN,
        "encoder": "lstm",
        "word_roles": ("last_word", "first_word", "next_word"),
        "dropout": 0.1,
        "auxiliary": 0.5,
        "learning_rate": 0.003,
        "epochs": 20,
        "dev_beam": 2,
        "beam": 4,
        "margin": 3.0,
    },
    "paper-tags": {"vocabulary": "tags"},
    "paper-freq200": _FREQ200,
    "paper-freq20": {},
    "paper-ancestor-label": _labels_for("ancestor"),
    "paper-child-label": _labels_for("child"),
    "paper-corner-label": _labels_for("corner"),
    "paper-self-label": _labels_for("self"),
    "paper-all-labels": _labels_for(*NODE_ROLES[:4]),
    "paper-head-move": {**_FREQ200, "heads": True},
    "paper-head-word": _HEAD_WORD,
    "paper-head-child": {**_HEAD_WORD, "vector_roles": NODE_ROLES},
}
DEFAULT_PRESET = "incremental"

# What `--encoder` changes in the preset lookahead.
WITH_PRETRAINED = {
    "encoder": "pretrained",
    "embedding": 256,
    "epochs": 10,
    "learning_rate": 0.002,
    "weight_decay": 0.05,
    "input_dropout": 0.1,
    "storage": "float16",
    "precision": "float32",
    "beam": 8,
    "margin": 6.0,
}

# What `--encoder` with `--freeze` changes in it.
WITH_FROZEN = {
    "encoder": "frozen",
    "hidden": 160,
    "embedding": 192,
    "span_hidden": 192,
    "span_weight": 0.6,
    "epochs": 9,
    "batch_words": 2000,
    "weight_decay": 0.1,
    "input_dropout": 0.15,
    "encoder_dropout": 0.15,
    "word_dropout": 0,
    "averaging": 0.2,
    "storage": "float16",
    "beam": 8,
    "margin": 6.0,
}

# What `--from` changes in its model's settings.
WHEN_ADAPTING = {
    "epochs": 8,
    "learning_rate": 0.001,
    "weight_decay": 0.01,
    "batch_words": 900,
    "saved_epoch": "best",
    "keep_vocabulary": True,
    "base_share": 0.6,
    # No file holds the layer for this loss. A fresh, random one would pull the encoder apart.
    "auxiliary": 0.0,
}


def preset_config(name: str) -> Config:
    if name.lower() not in PRESETS:
        raise GardenpathError(f"there is no preset '{name}': choose from {', '.join(PRESETS)}")
    return Config().updated(PRESETS[name.lower()])
