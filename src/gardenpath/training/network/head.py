"""The start of the head over a frozen encoder: from its layers' vectors to the LSTM's input."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from gardenpath.model.config import Config
from gardenpath.model.features import END_OF_SENTENCE
from gardenpath.training.network.dropout import dropout

# Adam moves each weight by about the same step, which is too much for a sum of thousands.
_INPUT_SPREAD = 0.3


class Projection(nn.Module):
    centre: Tensor
    gain: Tensor

    def __init__(self, config: Config, sample: np.ndarray) -> None:
        """The inputs are standardised by a `sample` of them."""
        super().__init__()
        self._dropout = config.training.encoder_dropout
        rows = torch.from_numpy(sample).float()
        spread = rows.std(0, correction=0)
        spread = spread.clamp(min=max(0.1 * spread.median().item(), 1e-3))
        # Rounded as the model file will hold them.
        self.register_buffer("centre", rows.mean(0).half().float())
        self.register_buffer("gain", (_INPUT_SPREAD / spread).half().float())
        width = 2 * config.network.encoder_hidden
        self.input = nn.Parameter(torch.randn(len(spread), width) / len(spread) ** 0.5)
        self.casing = nn.Parameter(0.1 * torch.randn(END_OF_SENTENCE + 1, width))

    def forward(self, vectors: Tensor, casings: Tensor, rng: np.random.Generator | None) -> Tensor:
        standard = (vectors.to(self.gain.dtype) - self.centre).mul_(self.gain)
        standard = dropout(standard, self._dropout, rng)
        return standard @ self.input + self.casing.index_select(0, casings)

    def stored(self) -> Iterator[tuple[str, Tensor]]:
        for name in ("centre", "gain", "input", "casing"):
            yield f"head_{name}", getattr(self, name)
