"""Logistic regression over hashed features, by AdaGrad."""

from typing import NamedTuple

import numpy as np

from gardenpath.text.cutter.cutter import STEPS
from gardenpath.text.cutter.tables import Table

_EPOCHS, _BATCH, _RATE = 6, 256, 0.15
_FEWEST_USES = 2  # of a feature that is kept
_MOST_FEATURES = 200_000  # the weightiest are kept, at five bytes each


class Examples(NamedTuple):
    keys: np.ndarray  # [example, feature]; 0 stands for none
    answers: np.ndarray
    odds: np.ndarray  # the log odds of each before anything is learned


def fit(examples: Examples, rng: np.random.Generator, dropout: float = 0.0) -> Table:
    """`dropout` is the share of an example's features that each step hides."""
    distinct, uses = np.unique(examples.keys, return_counts=True)
    frequent = distinct[uses >= _FEWEST_USES]
    numbers = Table.of(frequent, np.arange(1, len(frequent) + 1, dtype=np.int32))
    order = rng.permutation(len(examples.keys))
    batches = np.array_split(order, len(order) // _BATCH + 1)
    columns = [numbers.get(examples.keys[batch]) for batch in batches]
    weights, gradient = np.zeros((2, len(frequent) + 1), np.float32)
    squares = np.full_like(weights, 0.1)
    for _ in range(_EPOCHS):
        for number in rng.permutation(len(batches)):
            batch, used = batches[number], columns[number]
            if dropout:
                used = used * (rng.random(used.shape) >= dropout)
            odds = weights[used].sum(1) / (1 - dropout) + examples.odds[batch]
            errors = (1 + np.tanh(odds / 2)) / 2 - examples.answers[batch]
            np.add.at(gradient, used.ravel(), errors.astype(np.float32).repeat(used.shape[1]))
            gradient[0] = 0
            own = gradient[used]
            squares[used] += own * own
            weights[used] -= _RATE * own / np.sqrt(squares[used])
            gradient[used] = 0
    rounded = np.rint(weights[1:] * STEPS).clip(-127, 127).astype(np.int8)
    kept = np.argsort(-np.abs(weights[1:]), kind="stable")[
        : min(_MOST_FEATURES, np.count_nonzero(rounded))
    ]
    return Table.of(frequent[kept], rounded[kept])
