"""Every setting of a model: its network's shape, its training, and its search's defaults.

docs/training.md describes each. The defaults are the paper's. They also fill in the settings that
an older file lacks, so they must never change.
"""

from __future__ import annotations

import dataclasses
import difflib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gardenpath.errors import GardenpathError
from gardenpath.model.search_options import MAX_BEAM, SearchConfig
from gardenpath.model.setting import checked, setting

NODE_ROLES = ("self", "ancestor", "corner", "child", "head")
WORD_ROLES = ("last_word", "first_word", "head_word", "next_word")
MAX_WIDTH = 2048


@dataclass(frozen=True)
class NetworkConfig:
    cell: str = setting("tanh", ("tanh", "gated"))
    hidden: int = setting(128, (1, MAX_WIDTH))
    embedding: int = setting(96, (1, MAX_WIDTH))
    vocabulary: str = setting("pairs", ("tags", "pairs", "words"))
    vector_roles: tuple[str, ...] = setting(NODE_ROLES[:4], NODE_ROLES)
    label_roles: tuple[str, ...] = setting((), NODE_ROLES)
    word_roles: tuple[str, ...] = setting(WORD_ROLES[:2], WORD_ROLES)
    roles_by_move: bool = setting(False)
    heads: bool = setting(False)
    encoder: str = setting("none", ("none", "lstm", "pretrained", "frozen"))
    encoder_hidden: int = setting(160, (1, MAX_WIDTH))
    encoder_layers: int = setting(2, (1, 8))
    read_layers: str = setting("")
    span_hidden: int = setting(0, (0, MAX_WIDTH))
    span_weight: float = setting(0.5, (0.0, 1.0))
    summary_hidden: int = setting(0, (0, MAX_WIDTH))
    spelling_context: int = setting(3, (1, 8))
    spelling_discount: float = setting(0.75, (0.01, 1.0))
    spelling_words: int = setting(20_000, (1, 10**6))

    @property
    def reads_ahead(self) -> bool:
        """Whether an encoder reads the whole sentence before the search begins."""
        return self.encoder != "none"

    @property
    def predicts_words(self) -> bool:
        """Whether it is generative. A network that has seen a word has nothing to predict."""
        return not self.reads_ahead


@dataclass(frozen=True)
class TrainingConfig:
    min_count: int = setting(20, (1, 10**9))
    max_words: int = setting(50_000, (1, 10**7))
    keep_vocabulary: bool = setting(True)
    chain_count: int = setting(150, (1, 10**9))
    epochs: int = setting(12, (1, 10_000))
    seed: int = setting(1, (0, 2**31))
    batch_words: int = setting(900, (1, 10**6))
    learning_rate: float = setting(0.004, (0.0, 1.0))
    encoder_learning_rate: float = setting(0.0001, (0.0, 1.0))
    weight_decay: float = setting(0.1, (0.0, 10.0))
    dropout: float = setting(0.0, (0.0, 0.9))
    input_dropout: float = setting(0.0, (0.0, 0.9))
    encoder_dropout: float = setting(0.1, (0.0, 0.9))
    summary_dropout: float = setting(0.0, (0.0, 0.9))
    word_dropout: float = setting(0.0, (0.0, 100.0))
    averaging: float = setting(0.0, (0.0, 100.0))
    base_share: float = setting(0.0, (0.0, 1.0))
    restyled: float = setting(0.0, (0.0, 1.0))
    auxiliary: float = setting(0.0, (0.0, 100.0))
    extra_ratio: float = setting(3.0, (0.01, 1000.0))
    gold_epochs: int = setting(2, (0, 10_000))
    bfloat16: bool = setting(False)
    dev_beam: int = setting(5, (1, MAX_BEAM))
    saved_epoch: str = setting("best", ("best", "last"))
    storage: str = setting("float32", ("float32", "float16", "compact", "int8"))
    keep_function_tags: bool = setting(False)
    head_rules: str = setting("")
    word_vectors: str = setting("")


@dataclass(frozen=True)
class Config:
    """No two settings have one name, so files and `--set` need not say in which part it is."""

    network: NetworkConfig = field(default_factory=NetworkConfig)
    training: TrainingConfig = field(default_factory=TrainingConfig)
    search: SearchConfig = field(default_factory=SearchConfig)

    def by_name(self) -> dict[str, Any]:
        return vars(self.network) | vars(self.training) | vars(self.search)

    def updated(self, changes: Mapping[str, Any]) -> Config:
        """A copy with these changes, which are checked."""
        parts = dict(vars(self))
        homes = {f.name: (part, f) for part in parts for f in dataclasses.fields(parts[part])}
        for typed_name, value in changes.items():
            name = typed_name.strip().lower().replace("-", "_")
            if name not in homes:
                near = difflib.get_close_matches(name, homes) or homes
                raise GardenpathError(f"there is no setting '{typed_name}': try {', '.join(near)}")
            part, declared = homes[name]
            parts[part] = dataclasses.replace(parts[part], **{name: checked(declared, value)})
        config = Config(**parts)
        config._check_combination()
        return config

    def _check_combination(self) -> None:
        network = self.network
        roles = {*network.vector_roles, *network.label_roles, *network.word_roles}
        if roles & {"head", "head_word"} and not network.heads:
            raise GardenpathError("the roles head and head_word need heads=true")
        if ("next_word" in roles) != network.reads_ahead:
            raise GardenpathError(
                "the role next_word and an encoder go together: start from the preset lookahead"
            )
        if network.span_hidden and not network.reads_ahead:
            raise GardenpathError("span_hidden needs an encoder: start from the preset lookahead")
        if network.summary_hidden and (network.reads_ahead or network.vocabulary != "words"):
            raise GardenpathError(
                "summary_hidden is for a generative model with vocabulary=words: "
                "start from the preset incremental"
            )
        if network.vocabulary != "words" and (self.training.word_vectors or network.reads_ahead):
            raise GardenpathError("an encoder and word_vectors need vocabulary=words")
