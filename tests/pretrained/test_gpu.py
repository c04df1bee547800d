"""`device="cuda"`, against the CPU. These are skipped where there is no GPU."""

import copy

import numpy as np
import pytest
import torch
from model_files import FIXTURES
from random_models import batch_of, random_setup
from tiny_encoders import write_encoder
from toy_settings import SMALL
from toy_treebank import toy_trees

import gardenpath
from gardenpath.evaluation.scoring import score_trees
from gardenpath.training.loop.checkpoint import Checkpoint
from gardenpath.training.network.batches import Batcher

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

GPU = "cuda"
GOLD = toy_trees(50, seed=13)


def parses(parser, **options):
    return list(parser.parse_many((tree.leaves() for tree in GOLD), **options))


@pytest.mark.parametrize("preset", ["incremental", "lookahead", "paper-head-child"])
def test_the_loss_and_its_gradients_are_the_cpu_s(preset, monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", False)
    setup, model = random_setup(preset, spread=0.1)
    moved = copy.copy(setup)
    moved.network = copy.deepcopy(setup.network).to(GPU).train()
    moved.batcher = Batcher(
        model.config, model.lexicon, setup.corpus, GPU, moved.network.encoder.arrays
    )
    found = []
    for each in (setup, moved):
        loss = sum(each.network.loss(batch_of(each, np.arange(12))))
        gradients = torch.autograd.grad(loss, list(each.network.parameters()), allow_unused=True)
        found.append([loss, *(g if g is None else g.to_dense() for g in gradients)])
    torch.testing.assert_close(*found, rtol=1e-3, atol=1e-3, check_device=False)


@pytest.mark.parametrize("preset", ["incremental", "lookahead"])
def test_a_run_that_is_stopped_and_resumed_learns(preset, toy_files, tmp_path, monkeypatch):
    settings = {**SMALL, "epochs": 6, "bfloat16": True}
    options = {"preset": preset, "settings": settings, "device": GPU, "resume": True}
    save = Checkpoint.save

    def save_and_stop(checkpoint, position):
        save(checkpoint, position)
        if position.epochs == 1:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkpoint, "save", save_and_stop)
        gardenpath.train(*toy_files, tmp_path / "m.gp", **options)
    parser = gardenpath.train(*toy_files, tmp_path / "m.gp", **options)
    assert score_trees(GOLD, parses(parser)).f1 > 85


@pytest.mark.parametrize("freeze", [True, False])
def test_a_pretrained_encoder_trains_and_parses(freeze, toy_files, tmp_path, monkeypatch):
    monkeypatch.setenv("GARDENPATH_CACHE", str(tmp_path / "cache"))
    encoder = FIXTURES / "encoder" if freeze else write_encoder(tmp_path / "bert")
    settings = {**SMALL, "epochs": 4, "encoder_learning_rate": 0.005}
    settings |= {"encoder_dropout": 0, "input_dropout": 0}
    options = {"encoder": str(encoder), "freeze": freeze, "settings": settings}
    parser = gardenpath.train(*toy_files, tmp_path / "m.gp", device=GPU, **options)
    on_gpu = parses(parser, device=GPU)
    assert score_trees(GOLD, on_gpu).f1 > 85
    assert score_trees(parses(parser), on_gpu).f1 > 97
