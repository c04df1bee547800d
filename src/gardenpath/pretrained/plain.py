"""An encoder's layer in plain NumPy: the twin of the compiled one, and what calibrates it."""

from collections.abc import Sequence

import numpy as np

from gardenpath.model.arithmetic import sigmoid, softmax
from gardenpath.pretrained.architecture import Architecture, Layer


def normalize(rows: np.ndarray, norm: np.ndarray, epsilon: float) -> np.ndarray:
    centred = rows - rows.mean(1, keepdims=True)
    return centred / np.sqrt((centred**2).mean(1, keepdims=True) + epsilon) * norm[0] + norm[1]


def _attend(rows: np.ndarray, heads: int) -> np.ndarray:
    queries, keys, values = rows.reshape(len(rows), 3, heads, -1).transpose(1, 2, 0, 3)
    shares = softmax(queries @ keys.swapaxes(1, 2))
    return (shares @ values).swapaxes(0, 1).reshape(len(rows), -1)


def run_layer(
    architecture: Architecture, layer: Layer, hidden: np.ndarray, lengths: Sequence[int]
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The output for windows of these lengths, end to end, and the input of each product."""
    inputs: list[np.ndarray] = []

    def next_product(rows: np.ndarray) -> np.ndarray:
        matrix, bias = layer.products[len(inputs)]
        inputs.append(rows)
        return rows @ matrix + bias

    windows = np.split(next_product(hidden), np.cumsum(lengths)[:-1])
    attended = np.vstack([_attend(window, architecture.heads) for window in windows])
    hidden = normalize(hidden + next_product(attended), layer.norms[0], architecture.epsilon)
    wide = next_product(hidden)
    wide = wide * sigmoid(wide * (1.5957691 + 0.0713548 * wide * wide))  # GELU
    return normalize(hidden + next_product(wide), layer.norms[1], architecture.epsilon), inputs
