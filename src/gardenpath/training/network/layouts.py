"""Tensors in the layouts that the kernels read."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gardenpath.kernels.simd.vectors import LANES


def suits_kernels(weight: Tensor) -> bool:
    return weight.device.type == "cpu" and weight.dtype == torch.float32


def widened(tensor: Tensor, size: int) -> Tensor:
    """Pad each run of `size` columns to whole vectors."""
    if size % LANES == 0:
        return tensor
    runs = tensor.unflatten(-1, (tensor.shape[-1] // size, size))
    return functional.pad(runs, (0, -size % LANES)).flatten(-2)


def widened_matrix(matrix: Tensor, size: int) -> Tensor:
    return widened(widened(matrix, size).mT, size).mT


def array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().contiguous().numpy()


def panels(matrix: Tensor) -> np.ndarray:
    """Lay an [input, output] matrix out as [panel, input, lane]."""
    return array(matrix.unflatten(-1, (matrix.shape[-1] // LANES, LANES)).transpose(-3, -2))
