"""The state of a run between two steps, kept beside the model until the run ends."""

import hashlib
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from gardenpath.errors import GardenpathError, OtherRun
from gardenpath.files.atomic import atomic_write
from gardenpath.model.config import Config
from gardenpath.model.model import Model
from gardenpath.training.data.corpus import Corpus

_FORMAT = 2  # raise it when a change would misread the checkpoints of the last release


def fingerprint(config: Config, model: Model, corpus: Corpus, base: Model | None) -> str:
    """A digest of a run's settings and data. It leaves out `bfloat16`, which may change midway."""
    settings = sorted((config.by_name() | {"bfloat16": None}).items())
    encoder = model.encoder.source() and model.pretrained
    facts = settings, model.about, corpus.types, encoder, base and base.about.get("run")
    digest = hashlib.sha256(repr(facts).encode())
    if cutter := model.conventions.cutter:
        digest.update(b"".join(array.tobytes() for array in cutter.stored()[1].values()))
    for derivations in corpus.in_order():
        digest.update(derivations.tokens.tobytes() + derivations.decisions.tobytes())
    return digest.hexdigest()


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
    def __init__(self, path: Path, fingerprint: str, parts: dict[str, Any]) -> None:
        """Each of the `parts` has a `state_dict`."""
        self.path, self._fingerprint, self._parts = path, fingerprint, parts

    def save(self, position: Position) -> None:
        state = {name: part.state_dict() for name, part in self._parts.items()}
        state |= {"format": _FORMAT, "fingerprint": self._fingerprint, "position": vars(position)}
        buffer = io.BytesIO()  # PyTorch would report a full disk as a fault of its own
        torch.save(state, buffer)
        with atomic_write(self.path) as file:
            file.write(buffer.getbuffer())

    def restore(self) -> Position | None:
        if not self.path.exists():
            return None
        try:
            state = torch.load(self.path, map_location="cpu", weights_only=True)
            written_as, written_for = state.get("format"), state["fingerprint"]
        except Exception:  # PyTorch passes on whatever its unpickler or its zip reader raised
            raise GardenpathError(
                f"the checkpoint {self.path} is damaged: run without --resume to start again"
            ) from None
        if written_as != _FORMAT:
            raise GardenpathError(
                f"the checkpoint {self.path} is from another release of gardenpath: "
                "finish the run with that release, or delete the checkpoint to start again"
            )
        if written_for != self._fingerprint:
            raise OtherRun(
                f"the checkpoint {self.path} is of a run with other settings or data: "
                "repeat that command, or run without --resume to start again"
            )
        for name, part in self._parts.items():
            part.load_state_dict(state[name])
        return Position(**state["position"])
