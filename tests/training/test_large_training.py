"""What lets training scale: shards, steps that resume, threads, and tables updated by the row."""

from collections import Counter

import numpy as np
import pytest
import torch
from random_models import TREES, batch_of, random_setup
from toy_settings import SMALL
from toy_treebank import toy_trees

import gardenpath
from gardenpath import GardenpathError, GardenpathWarning
from gardenpath.loading import load_model
from gardenpath.model.presets import preset_config
from gardenpath.training.data import deriving, shards
from gardenpath.training.data.sources import Sources
from gardenpath.training.loop import epochs, plan, workers
from gardenpath.training.loop.checkpoint import Checkpoint, Position
from gardenpath.training.loop.optimizer import Optimizer
from gardenpath.trees.treebank import parse_tree


def write(path, trees):
    path.write_text("".join(f"{tree}\n" for tree in trees), encoding="utf-8")
    return path


@pytest.fixture(autouse=True)
def tiny_units(monkeypatch):
    """So that a toy treebank has many shards, blocks and rounds."""
    monkeypatch.setattr(shards, "_SHARD_NUMBERS", 500)
    monkeypatch.setattr(deriving, "BLOCK_SENTENCES", 3)
    monkeypatch.setattr(plan, "_ROUND_WORDS", 300)


@pytest.fixture
def two_threads(monkeypatch):
    before = torch.get_num_threads()
    monkeypatch.setattr(workers, "_SMALLEST_PART", 10)
    torch.set_num_threads(2)
    yield
    assert torch.get_num_threads() == 2
    torch.set_num_threads(before)


def corpus_of(folder, gold, extra=(), resume=False, **settings):
    config = preset_config("lookahead").updated({"restyled": 0, "chain_count": 5, **settings})
    paths = [[write(folder / f"{n}.trees", t)] if t else [] for n, t in enumerate((gold, extra))]
    sources = Sources(paths[0], paths[0], folder / "shards", paths[1])
    return config, deriving.open_corpus(config, sources, resume)


def trees_in(corpus, derivations):
    decisions = np.split(derivations.decisions, np.cumsum(derivations.steps)[:-1])
    pairs = zip(decisions, corpus.sentences(derivations), strict=True)
    return [corpus.grammar.build(own.tolist(), words) for own, words in pairs]


def test_the_shards_give_back_every_tree_in_order(tmp_path):
    _, corpus = corpus_of(tmp_path, TREES, TREES[::-1])
    assert len(list(corpus.folder.glob("*.npy"))) > 10
    assert [t for part in corpus.in_order() for t in trees_in(corpus, part)] == TREES + TREES[::-1]
    tags = corpus.grammar.tags
    counted = {(corpus.types[token], tags[tag]): count for token, tag, count in corpus.pairs}
    assert counted == Counter(pair for tree in TREES * 2 for pair in tree.pos())


def test_shards_are_taken_again_only_for_the_same_trees_and_settings(tmp_path, monkeypatch):
    derive, calls = deriving._derive, []
    monkeypatch.setattr(deriving, "_derive", lambda *given: calls.append(1) or derive(*given))
    first, again = (corpus_of(tmp_path, TREES, resume=True)[1] for _ in range(2))
    assert len(calls) == 1 and (again.grammar, again.types) == (first.grammar, first.types)
    corpus_of(tmp_path, TREES[1:], resume=True)
    corpus_of(tmp_path, TREES[1:], resume=True, restyled=0.5)
    (tmp_path / "shards" / "index.npz").write_bytes(b"PK\3\4 damaged")
    _, corpus = corpus_of(tmp_path, TREES[1:], resume=True, restyled=0.5)
    assert len(calls) == 4
    (tmp_path / "shards" / "00001.npy").write_bytes(b"")
    with pytest.raises(GardenpathError, match=r"00001\.npy: remove its folder"):
        list(corpus.in_order())


def epochs_of(config, corpus):
    steps = plan.Plan(config.training, corpus).steps
    return [
        Counter(t for step in steps(Position(epoch)) for t in trees_in(corpus, step.sentences))
        for epoch in range(config.training.epochs)
    ]


def test_each_epoch_has_the_gold_trees_and_together_they_have_the_extra_ones(tmp_path):
    gold, extra = toy_trees(40, seed=1), toy_trees(150, seed=2)
    first, second, last = epochs_of(
        *corpus_of(tmp_path, gold, extra, epochs=3, gold_epochs=1, extra_ratio=2.5)
    )
    assert last == Counter(gold) and last < first and last < second
    assert first + second >= Counter(gold * 2 + extra)
    assert first.total() < len(gold + extra)


def test_extra_trees_that_no_epoch_takes_are_counted_with_the_remedy(tmp_path):
    gold, extra = toy_trees(30, seed=1), toy_trees(300, seed=2)
    settings = {"epochs": 2, "gold_epochs": 0}
    with pytest.warns(GardenpathWarning, match="extra trees are left out") as warned:
        seen = sum(epochs_of(*corpus_of(tmp_path, gold, extra, **settings)), Counter())
    message = str(warned[0].message)
    assert message.startswith(f"about {300 - (seen.total() - 60)} of the 300 ")
    enough = message.rpartition("=")[2]
    every = epochs_of(*corpus_of(tmp_path, gold, extra, **settings, extra_ratio=enough))
    assert sum(every, Counter()) >= Counter(gold * 2 + extra)


def test_a_run_with_extra_trees_learns_their_words_and_ends_on_gold(tmp_path):
    gold = write(tmp_path / "gold.trees", toy_trees(20, seed=6))
    zebra = parse_tree("(S (NP (DT the) (NN zebra)) (VP (VBD fell)) (. .))")
    extra = write(tmp_path / "extra.trees", [zebra, zebra, parse_tree("(NEW (NN dog))")])
    # No epoch does better than the first, and still the model must be of a gold one.
    settings = {**SMALL, "epochs": 3, "gold_epochs": 1, "learning_rate": 0}
    with pytest.warns(GardenpathWarning, match="skipped 1 extra tree"):
        gardenpath.train(gold, gold, tmp_path / "m.gp", extra=extra, settings=settings)
    model = load_model(tmp_path / "m.gp")
    assert model.about["epoch"] == 3 and model.about["data"]["extra"]["trees"] == 3
    assert "zebra" in model.lexicon.features.words


class Stop(BaseException):
    pass


@pytest.mark.parametrize("preset", ["lookahead", "incremental"])
def test_a_run_stopped_again_and_again_between_steps_gives_the_same_model(
    tmp_path, monkeypatch, two_threads, preset
):
    trees = write(tmp_path / "t.trees", toy_trees(100, seed=6))
    options = {"preset": preset, "settings": {**SMALL, "epochs": 2}, "resume": True}
    gardenpath.train(trees, trees, tmp_path / "unbroken.gp", **options)
    save, positions = Checkpoint.save, []

    def save_and_stop(checkpoint, position):
        save(checkpoint, position)
        positions.append(position.rounds)
        if len(positions) % 8 == 0:
            raise Stop

    monkeypatch.setattr(epochs, "SECONDS_BETWEEN_CHECKPOINTS", 1e-9)
    monkeypatch.setattr(Checkpoint, "save", save_and_stop)
    stops = 0
    while stops < 20:
        try:
            gardenpath.train(trees, trees, tmp_path / "m.gp", **options)
            break
        except Stop:
            stops += 1
    assert 3 < stops < 20 and max(positions) > 1
    assert (tmp_path / "m.gp").read_bytes() == (tmp_path / "unbroken.gp").read_bytes()
    assert {path.name for path in tmp_path.iterdir()} == {"t.trees", "m.gp", "unbroken.gp"}


def test_a_checkpoint_from_another_release_is_refused_and_kept(tmp_path):
    trees, saved = write(tmp_path / "t.trees", toy_trees(30, seed=6)), tmp_path / "m.gp.checkpoint"
    torch.save({"fingerprint": "0" * 64, "network": {}, "optimizer": {}, "epochs": 1}, saved)
    with pytest.raises(GardenpathError, match=r"another release.*delete the checkpoint"):
        gardenpath.train(trees, trees, tmp_path / "m.gp", settings={"hidden": 4}, resume=True)
    assert torch.load(saved)["epochs"] == 1


@pytest.mark.parametrize("preset", ["lookahead", "incremental"])
def test_the_parts_of_a_batch_add_up_to_its_gradient(preset, two_threads):
    setup, _ = random_setup(preset, bfloat16=False)
    found = []
    with workers.working(setup.network, list(setup.network.parameters()), 2, "cpu") as team:
        for parts in ([range(12)], [range(0, 12, 2), range(1, 12, 2)]):
            loss, gradients = team([batch_of(setup, part) for part in parts], 10)
            found.append([torch.tensor(loss), *(gradient.to_dense() for gradient in gradients)])
    torch.testing.assert_close(*found, rtol=1e-3, atol=1e-4)


def test_a_table_updated_by_the_row_ends_near_where_adamw_takes_it():
    config, ends = preset_config("lookahead").training, []
    for is_sparse in (False, True):
        torch.manual_seed(0)
        table = torch.nn.Embedding(50, 8)
        first, optimizer = table.weight.detach().clone(), Optimizer(table, config)
        for step in range(400):
            rows = (torch.rand(50, 1) < torch.logspace(0, -2, 50)[:, None]) & (100 < step < 360)
            gradient = 0.01 * rows * (torch.randn(50, 8) + 0.5)
            optimizer.step([gradient.to_sparse(1) if is_sparse else gradient], 0.2, 50)
        ends.append(table.weight.detach() - first)
    assert (ends[1] - ends[0]).norm() < 0.15 * ends[0].norm()


def test_bfloat16_is_used_only_where_the_processor_has_it(tmp_path, monkeypatch):
    trees, weights = write(tmp_path / "t.trees", toy_trees(10, seed=6)), {}
    for wanted, has in ((False, True), (True, False), (True, True)):
        monkeypatch.setattr(workers, "has_bfloat16", lambda device, has=has: has)
        settings = {**SMALL, "epochs": 1, "bfloat16": wanted}
        gardenpath.train(trees, trees, tmp_path / "m.gp", preset="lookahead", settings=settings)
        weights[wanted, has] = load_model(tmp_path / "m.gp").weights["encoder_output"]
    np.testing.assert_array_equal(weights[False, True], weights[True, False])
    assert 0 < np.abs(weights[True, True] - weights[True, False]).mean() < 0.005
