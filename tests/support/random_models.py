"""Untrained models with large random weights, on which a wrong index cannot hide."""

import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import torch
from toy_treebank import toy_trees

from gardenpath.model.presets import preset_config
from gardenpath.training.data.sources import Sources
from gardenpath.training.loop.setup import prepare
from gardenpath.trees.treebank import parse_tree

# No width is a whole number of vectors, so padding is always in play.
_SMALL = {"hidden": 19, "embedding": 18, "encoder_hidden": 17, "chain_count": 5, "min_count": 2}
_EXACT = {"restyled": 0, "precision": "float32", "storage": "float32", "margin": 0}
_EXACT |= {"slack": 0}

ODD_SHAPES = [
    parse_tree(text)
    for text in (
        "(TOP (NP (NN Summary)) (. .) (S (NP (NNP JOHN)) (VP (VBD fell))))",
        "(TOP (NN hill))",
        "(TOP (NP (NP (NP (NN dog)))))",
        "(TOP (NP (NP (NP (NN cat)) (PP (IN of) (NP (NN park)))) (PP (IN in) (NP (NNP McCoy)))))",
        "(TOP (S (VP (VP (VB run)) (PP (IN past) (NP (NNP Mary))))))",
        "(TOP (NP (NP (NN dog)) (IN of) (NP (NN cat))))",
    )
]
TREES = ODD_SHAPES + toy_trees(150, seed=3)


_FOLDER = tempfile.TemporaryDirectory()


def _new_folder():
    return Path(tempfile.mkdtemp(dir=_FOLDER.name))


def setup_on(config, path, **sources):
    return prepare(config, Sources([path], [path], _new_folder(), **sources), "cpu")


def batch_of(setup, numbers, rng=None):
    sentences = setup.corpus.derivations(setup.corpus.gold)
    return setup.batcher.pack(sentences.take(np.array(numbers)), rng)


@cache
def random_setup(preset, trees=tuple(TREES), spread=0.3, **settings):
    """The training set-up over `trees`, and the model that it exports."""
    summary = {"summary_hidden": 21} if preset == "incremental" else {}
    config = preset_config(preset).updated(_SMALL | _EXACT | summary | settings)
    path = _new_folder() / "random.trees"
    path.write_text("".join(f"{tree}\n" for tree in trees))
    setup = setup_on(config, path)
    for parameter in setup.network.eval().parameters():
        parameter.data += spread * torch.randn_like(parameter)
    return setup, replace(setup.model, weights=setup.network.export())


def random_model(preset, **settings):
    return random_setup(preset, **settings)[1]
