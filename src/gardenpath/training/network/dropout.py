"""Dropout from one random byte a value. PyTorch's own took a seventh of a step on a CPU."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

_STEPS = 256


def dropout(values: Tensor, rate: float, rng: np.random.Generator | None) -> Tensor:
    """Without an `rng`, nothing is dropped."""
    dropped = round(rate * _STEPS)
    if rng is None or not dropped:
        return values
    if values.device.type != "cpu":
        return functional.dropout(values, rate)
    draws = rng.bit_generator.random_raw(-(-values.numel() // 8)).view(np.uint8)
    kept = torch.from_numpy(draws[: values.numel()] >= dropped).view(torch.uint8).view(values.shape)
    return values * kept.to(values.dtype).mul_(_STEPS / (_STEPS - dropped))
