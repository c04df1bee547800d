"""Every setting of a model and of its training, and the presets that name useful ones."""

from __future__ import annotations

import dataclasses
import difflib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gardenpath.errors import GardenpathError

NODE_ROLES = ("self", "ancestor", "corner", "child", "head")
WORD_ROLES = ("last_word", "first_word", "head_word", "next_word")
PRECISIONS = ("float32", "int8")
MAX_BEAM = 10_000
MAX_WIDTH = 2048


def _setting(default: Any, allowed: tuple[Any, ...] | None = None) -> Any:
    """`allowed` is a number's (lowest, highest), or else the choices."""
    return field(default=default, metadata={"allowed": allowed})


@dataclass(frozen=True)
class Config:
    """docs/training.md describes each setting. The defaults are the paper's network.

    They also fill in the settings that an older file lacks, so they must never change.
    """

    cell: str = _setting("tanh", ("tanh", "gated"))
    hidden: int = _setting(128, (1, MAX_WIDTH))
    embedding: int = _setting(96, (1, MAX_WIDTH))
    vocabulary: str = _setting("pairs", ("tags", "pairs", "words"))
    min_count: int = _setting(20, (1, 10**9))
    max_words: int = _setting(50_000, (1, 10**7))
    chain_count: int = _setting(150, (1, 10**9))
    vector_roles: tuple[str, ...] = _setting(NODE_ROLES[:4], NODE_ROLES)
    label_roles: tuple[str, ...] = _setting((), NODE_ROLES)
    word_roles: tuple[str, ...] = _setting(WORD_ROLES[:2], WORD_ROLES)
    roles_by_move: bool = _setting(False)
    heads: bool = _setting(False)
    encoder: str = _setting("none", ("none", "lstm", "pretrained", "frozen"))
    encoder_hidden: int = _setting(160, (1, MAX_WIDTH))
    encoder_layers: int = _setting(2, (1, 8))
    read_layers: str = _setting("")
    span_hidden: int = _setting(0, (0, MAX_WIDTH))
    span_weight: float = _setting(0.5, (0.0, 1.0))

    epochs: int = _setting(12, (1, 10_000))
    seed: int = _setting(1, (0, 2**31))
    batch_words: int = _setting(900, (1, 10**6))
    learning_rate: float = _setting(0.004, (0.0, 1.0))
    encoder_learning_rate: float = _setting(0.0001, (0.0, 1.0))
    weight_decay: float = _setting(0.1, (0.0, 10.0))
    dropout: float = _setting(0.0, (0.0, 0.9))
    input_dropout: float = _setting(0.0, (0.0, 0.9))
    encoder_dropout: float = _setting(0.1, (0.0, 0.9))
    word_dropout: float = _setting(0.0, (0.0, 100.0))
    averaging: float = _setting(0.0, (0.0, 100.0))
    restyled: float = _setting(0.0, (0.0, 1.0))
    auxiliary: float = _setting(0.0, (0.0, 100.0))
    extra_ratio: float = _setting(3.0, (0.01, 1000.0))
    gold_epochs: int = _setting(2, (0, 10_000))
    bfloat16: bool = _setting(False)
    dev_beam: int = _setting(5, (1, MAX_BEAM))
    storage: str = _setting("float32", ("float32", "float16", "compact"))
    keep_function_tags: bool = _setting(False)
    head_rules: str = _setting("")
    word_vectors: str = _setting("")

    beam: int = _setting(100, (1, MAX_BEAM))
    branching: int = _setting(10, (0, 10**6))
    margin: float = _setting(0.0, (0.0, 1000.0))
    slack: float = _setting(0.0, (0.0, 1000.0))
    precision: str = _setting("float32", PRECISIONS)

    @property
    def generative(self) -> bool:
        return self.encoder == "none"

    @property
    def has_pretrained(self) -> bool:
        return self.encoder in ("pretrained", "frozen")

    @property
    def has_lstm(self) -> bool:
        return self.encoder in ("lstm", "frozen")

    def updated(self, changes: Mapping[str, Any]) -> Config:
        """A checked copy. Values may be strings, as they are typed after `--set`."""
        fields = {setting.name: setting for setting in dataclasses.fields(self)}
        values = {}
        for typed_name, value in changes.items():
            name = typed_name.strip().lower().replace("-", "_")
            if name not in fields:
                near = difflib.get_close_matches(name, fields) or fields
                raise GardenpathError(f"there is no setting '{typed_name}': try {', '.join(near)}")
            values[name] = _checked(fields[name], value)
        config = dataclasses.replace(self, **values)
        config._check_combination()
        return config

    def _check_combination(self) -> None:
        roles = {*self.vector_roles, *self.label_roles, *self.word_roles}
        if roles & {"head", "head_word"} and not self.heads:
            raise GardenpathError("the roles head and head_word need heads=true")
        if ("next_word" in roles) == self.generative:
            raise GardenpathError(
                "the role next_word and an encoder go together: start from the preset lookahead"
            )
        if self.span_hidden and self.generative:
            raise GardenpathError("span_hidden needs an encoder: start from the preset lookahead")
        if self.vocabulary != "words" and (self.word_vectors or not self.generative):
            raise GardenpathError("an encoder and word_vectors need vocabulary=words")


_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def _checked(setting: dataclasses.Field[Any], value: Any) -> Any:
    kind: type = type(setting.default)
    allowed = setting.metadata["allowed"]
    text = str(value).strip()
    result: Any
    if kind is bool:
        wanted, result = "true or false", _TRUTH.get(text.lower())
    elif kind is tuple:
        wanted = f"a comma-separated list from {', '.join(allowed)}"
        parts = value if isinstance(value, list | tuple) else text.lower().replace(",", " ").split()
        known = tuple(name for name in allowed if name in parts)
        result = known if all(part in allowed for part in parts) else None
    elif kind is str:
        wanted = f"one of {', '.join(allowed or ())}"
        result = text if allowed is None else text.lower() if text.lower() in allowed else None
    else:
        wanted = f"a {'whole ' * (kind is int)}number from {allowed[0]:,} to {allowed[1]:,}"
        try:
            number = kind(text)
        except ValueError:
            number = math.nan
        result = number if allowed[0] <= number <= allowed[1] else None
    if result is None:
        raise GardenpathError(f"{setting.name} must be {wanted}, not '{value}'")
    return result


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

# What `--from` changes in its model's settings, and what must stay.
WHEN_ADAPTING = {"epochs": 8, "learning_rate": 0.001, "weight_decay": 0.01, "batch_words": 900}
NETWORK_SETTINGS = (
    *("cell", "hidden", "embedding", "vocabulary", "vector_roles", "label_roles", "word_roles"),
    *("roles_by_move", "heads", "encoder", "encoder_hidden", "encoder_layers", "read_layers"),
    "span_hidden",
)


def preset_config(name: str) -> Config:
    if name.lower() not in PRESETS:
        raise GardenpathError(f"there is no preset '{name}': choose from {', '.join(PRESETS)}")
    return Config().updated(PRESETS[name.lower()])
