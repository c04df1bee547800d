"""A frozen encoder on a GPU: the original weights, run by `transformers`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from gardenpath.pretrained.frozen import FrozenEncoder
from gardenpath.pretrained.running import padded_windows
from gardenpath.pretrained.tuned import download


class GpuEncoder(FrozenEncoder):
    subwords_per_pass = 4096

    def __init__(
        self, copy: Path, layers: Sequence[int], original: Path, device: str, unspaced: bool = False
    ) -> None:
        super().__init__(copy, layers, unspaced)
        # In both directions, as on a CPU: earlier releases trained heads on decoders in that way.
        self._network = download(str(original), is_decoder=False).transformer.eval()
        del self._network.encoder.layer[self.layers[-1] :]
        self._network.to(device)

    @torch.inference_mode()
    def run(self, windows: list[list[int]]) -> np.ndarray:
        ids, mask = padded_windows(windows, self._network)
        states = self._network(ids, mask.long(), output_hidden_states=True).hidden_states
        return torch.stack([states[layer][mask] for layer in self.layers], 1).cpu().numpy()
