"""What the plain forms of the network and of the word model share."""

from collections.abc import Mapping

import numpy as np

from gardenpath.model.features import FEATURES

Weights = Mapping[str, np.ndarray]


def sigmoid(x: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def log_softmax(scores: np.ndarray) -> np.ndarray:
    shifted = scores - scores.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


def predict(weights: Weights, name: str, history: np.ndarray) -> np.ndarray:
    return history @ weights[f"predict_{name}"] + weights[f"predict_{name}_bias"]


def embed(weights: Weights, rows: np.ndarray) -> np.ndarray:
    """The sum of the embeddings of as many features as `rows` has columns."""
    tables = [weights[f"embed_{name}"] for name in FEATURES[: rows.shape[-1]]]
    total = tables[0][rows[..., 0]].copy()
    for column, table in enumerate(tables[1:], 1):
        total += table[rows[..., column]]
    return total
