"""Dropout from one random byte a value. PyTorch's own took a seventh of a step on a CPU."""

import torch
from torch import Tensor
from torch.nn import functional

_STEPS = 256


def dropout(values: Tensor, rate: float, training: bool) -> Tensor:
    dropped = round(rate * _STEPS)
    if not training or not dropped or values.device.type != "cpu":
        return functional.dropout(values, rate, training)
    words = torch.empty(-(-values.numel() // 8), dtype=torch.int64).random_(-(2**63), None)
    kept = words.view(torch.uint8)[: values.numel()].view(values.shape).ge_(dropped)
    return values * kept.to(values.dtype).mul_(_STEPS / (_STEPS - dropped))
