"""The state of a run between two steps, kept beside the model until the run ends."""

import dataclasses
import hashlib
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from gardenpath.atomic import atomic_write
from gardenpath.errors import GardenpathError, OtherRun
from gardenpath.model.config import Config
from gardenpath.model.model import Model
from gardenpath.training.corpus import Corpus

# Fingerprints are stored, so these settings keep their order, and any other counts only if set.
_FIRST_SETTINGS = (
    *("cell", "hidden", "embedding", "vocabulary", "min_count", "max_words", "chain_count"),
    *("vector_roles", "label_roles", "word_roles", "roles_by_move", "heads", "encoder"),
    *("encoder_hidden", "encoder_layers", "epochs", "seed", "batch_words", "learning_rate"),
    *("encoder_learning_rate", "weight_decay", "dropout", "input_dropout", "encoder_dropout"),
    *("word_dropout", "averaging", "restyled", "auxiliary", "extra_ratio", "gold_epochs"),
    *("bfloat16", "dev_beam", "storage", "keep_function_tags", "head_rules", "word_vectors"),
    *("beam", "branching", "margin", "slack", "precision"),
)


def fingerprints(config: Config, model: Model, corpus: Corpus, base: Model | None) -> list[str]:
    """Of the settings and the data, with `bfloat16` either way: a run may go on without it."""
    digests, defaults = [], Config().by_name()
    for bfloat16 in (config.training.bfloat16, not config.training.bfloat16):
        values = config.by_name() | {"bfloat16": bfloat16}
        settings = [values.pop(name) for name in _FIRST_SETTINGS]
        settings += [pair for pair in sorted(values.items()) if pair[1] != defaults[pair[0]]]
        digests.append(hashlib.sha256(repr((tuple(settings), model.about, corpus.types)).encode()))

    def add(data: bytes) -> None:
        for digest in digests:
            digest.update(data)

    add(repr(model.pretrained).encode() if config.network.encoder == "frozen" else b"")
    for field, kind in (("tokens", np.int32), ("decisions", np.int16)):
        for derivations in corpus.in_order():
            add(getattr(derivations, field).astype(kind).tobytes())
    add(str(base.about.get("run")).encode() if base else b"")
    return [digest.hexdigest() for digest in digests]


@dataclass
class Position:
    """How far a run has come."""

    epochs: int = 0
    best: float = -1.0  # dev F1
    rounds: int = 0  # of this epoch
    batches: int = 0  # of this round
    words: int = 0  # of this epoch
    loss: float = 0.0  # of those words


class Checkpoint:
    def __init__(self, path: Path, fingerprints: list[str], parts: dict[str, Any]) -> None:
        """Each of the `parts` has a `state_dict`."""
        self.path, self._fingerprints, self._parts = path, fingerprints, parts

    def save(self, position: Position) -> None:
        state = {name: part.state_dict() for name, part in self._parts.items()}
        buffer = io.BytesIO()  # PyTorch would report a full disk as a fault of its own
        torch.save({"fingerprint": self._fingerprints[0], **state, **vars(position)}, buffer)
        with atomic_write(self.path) as file:
            file.write(buffer.getbuffer())

    def restore(self) -> Position | None:
        if not self.path.exists():
            return None
        try:
            state = torch.load(self.path, map_location="cpu", weights_only=True)
            fingerprint = state["fingerprint"]
        except Exception:  # PyTorch passes on whatever its unpickler or its zip reader raised
            raise GardenpathError(
                f"the checkpoint {self.path} is damaged: run without --resume to start again"
            ) from None
        if fingerprint not in self._fingerprints:
            raise OtherRun(
                f"the checkpoint {self.path} is of a run with other settings or data: "
                "repeat that command, or run without --resume to start again"
            )
        state["network"].pop("entry_features", None)  # the first release kept a copy
        for name, part in self._parts.items():
            part.load_state_dict(state[name])
        names = [field.name for field in dataclasses.fields(Position)]
        return Position(**{name: state[name] for name in names if name in state})
