"""Training a model on a teacher's trees, and how far it then agrees with the teacher."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gardenpath.errors import OtherRun, warn
from gardenpath.evaluation.params import params_of
from gardenpath.evaluation.scoring import score_trees
from gardenpath.files.reading import StrPath
from gardenpath.parser import Parser, model_of
from gardenpath.training.api import train
from gardenpath.trees.treebank import read_trees

# The extra trees are all used, and to the end: a strong teacher's are about as good as gold ones.
WHEN_DISTILLING = {"epochs": 4, "extra_ratio": 1000, "gold_epochs": 0}


def teach(
    labelled: Sequence[StrPath],
    gold: Sequence[StrPath],
    dev: StrPath,
    output: Path,
    settings: Mapping[str, Any],
    **options: Any,
) -> Parser:
    """It goes on where a run with the same trees and settings stopped. See `train` for the rest."""
    options |= {"extra": labelled if gold else (), "settings": {**WHEN_DISTILLING, **settings}}
    try:
        return train(gold or labelled, dev, output, resume=True, **options)
    except OtherRun:
        warn("the trees or the settings have changed, so training starts again")
        return train(gold or labelled, dev, output, **options)


def agreement(parser: Parser, labelled: Path) -> float:
    """F1, with the teacher's trees in the place of gold ones."""
    trees = list(read_trees(labelled))
    params = params_of(model_of(parser).conventions.language, trees)
    return score_trees(trees, parser.parse_many(tree.leaves() for tree in trees), None, params).f1
