"""A trained model: everything that its file holds."""

from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from gardenpath.derivation.grammar import Grammar
from gardenpath.model.config import Config
from gardenpath.model.encoders import Encoder, kind_of
from gardenpath.model.lexicon import Lexicon
from gardenpath.text.conventions import Conventions


class StoredPass(Protocol):
    """What a pass over finished trees has learned, which a model file keeps beside the parser."""

    def stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """Its part of the file's header, and its tensors."""


@dataclass(frozen=True, eq=False)
class Model:
    config: Config
    grammar: Grammar
    lexicon: Lexicon
    conventions: Conventions
    weights: dict[str, np.ndarray]  # see wiring.weight_shapes
    pretrained: dict[str, Any] = field(default_factory=dict)  # of its encoder: docs/model-file.md
    about: dict[str, Any] = field(default_factory=dict)  # preset, training data and scores
    passes: dict[str, StoredPass] = field(default_factory=dict)  # by their keys in the file

    @property
    def encoder(self) -> Encoder:
        return kind_of(self.config.network)(self.config.network, self.pretrained)
