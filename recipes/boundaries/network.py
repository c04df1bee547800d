"""Fit the network to labelled features, and round its weights."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from gardenpath.text.boundaries.features import NO_MARKS
from gardenpath.text.boundaries.learned import BIAS

Example = tuple[list[str], bool]

HIDDEN = 48
EPOCHS = 8
BATCH = 512
FEWEST_EXAMPLES = 25  # of a feature
SCALE = 64
# To cut a wrapped sentence is worse than to leave a heading on the sentence after it.
WRAP_WEIGHT = 6.0


def fit(examples: Sequence[Example], seed: int) -> dict[str, Any]:
    torch.manual_seed(seed)
    counts = Counter(feature for found, _ in examples for feature in found)
    names = [
        BIAS,
        *sorted(feature for feature, count in counts.items() if count >= FEWEST_EXAMPLES),
    ]
    columns = {name: column for column, name in enumerate(names)}
    table = np.zeros((len(examples), len(names)), np.uint8)
    for row, (found, _) in zip(table, examples, strict=True):
        row[[columns[feature] for feature in found if feature in columns]] = 1
    table[:, 0] = 1
    inputs = torch.from_numpy(table)
    labels = torch.tensor([float(ends) for _, ends in examples])
    costs = torch.where((inputs[:, columns[NO_MARKS]] == 1) & (labels == 0), WRAP_WEIGHT, 1.0)

    hidden, output = torch.nn.Linear(len(names), HIDDEN, bias=False), torch.nn.Linear(HIDDEN, 1)
    network = torch.nn.Sequential(hidden, torch.nn.ReLU(), torch.nn.Dropout(0.25), output)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    steps = EPOCHS * -(-len(examples) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=steps)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(examples)).split(BATCH):
            scores = network(inputs[batch].float())[:, 0]
            loss = binary_cross_entropy_with_logits(scores, labels[batch], costs[batch])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()

    def rounded(weights: torch.Tensor) -> Any:
        return (SCALE * weights).round().long().tolist()

    return {
        "hidden": dict(zip(names, rounded(hidden.weight.T), strict=True)),
        "output": rounded(output.weight[0]),
        "threshold": rounded(-SCALE * output.bias[0]),
    }
