"""The training loop: epochs, the dev score after each, and the best model so far."""

from __future__ import annotations

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from gardenpath.errors import GardenpathError
from gardenpath.kernels.workspace import FREE_TAG
from gardenpath.model.config import Config
from gardenpath.model.model import Model
from gardenpath.model.storage import load_model, save_model
from gardenpath.pretrained.encoders import check_device
from gardenpath.search.engine import Engine
from gardenpath.search.settings import Settings
from gardenpath.training.checkpoint import Checkpoint
from gardenpath.training.functions import learn_labeller
from gardenpath.training.optimizer import Optimizer
from gardenpath.training.setup import Setup, Sources, prepare
from gardenpath.training.tagged_trees import TaggedTrees, read_tagged
from gardenpath.trees.heads import HeadRules
from gardenpath.trees.scoring import Scores, score_trees
from gardenpath.trees.tree import flat_tree

_FEWEST_BATCHES = 50  # in an epoch, so that a small treebank still gets enough updates
_DEV_CHUNK = 500  # sentences
_MEASURES = ("recall", "precision", "f1", "tagging")

_log = logging.getLogger("gardenpath")


def run(
    config: Config, sources: Sources, output: Path, about: dict[str, Any], device: str, resume: bool
) -> None:
    check_device(device)
    tagged = _tagged_trees(sources) if sources.function_tags else None  # a fault shows at once
    setup = prepare(config, sources, device)
    rules = _head_rules(config, sources, setup.model) if tagged else None
    try:
        _run(config, setup, output, about, resume)
    finally:
        if setup.vectors:
            setup.vectors.close()
    if tagged:
        labeller = learn_labeller(
            *tagged,
            head_rules=rules,
            word_vectors="" if sources.base else config.word_vectors,
            seed=config.seed,
        )
        save_model(replace(load_model(output), labeller=labeller), output)


def _tagged_trees(sources: Sources) -> tuple[TaggedTrees, TaggedTrees]:
    train = read_tagged(sources.gold, sources.encoding)
    if not any(train.endings):
        raise GardenpathError(
            f"no phrase in {', '.join(map(str, sources.gold))} has a function tag, such as NP-SBJ: "
            "give the treebank as it is distributed, or leave out --function-tags"
        )
    return train, read_tagged(sources.dev, sources.encoding)


def _head_rules(config: Config, sources: Sources, model: Model) -> HeadRules | None:
    """An adapted model's settings hold only the name that its rules once had."""
    if model.grammar.head_rules or sources.base or not config.head_rules:
        return model.grammar.head_rules
    return HeadRules.from_file(config.head_rules)


def _run(config: Config, setup: Setup, output: Path, about: dict[str, Any], resume: bool) -> None:
    network, optimizer = setup.network, Optimizer(setup.network, config)
    checkpoint = Checkpoint(output, setup.fingerprint)
    first_epoch, best = 0, -1.0
    if resume and (state := checkpoint.load()):
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        first_epoch, best = state["epochs"], state["best"] if output.exists() else best
        _log.info(f"resuming after epoch {first_epoch}")
    elif resume and output.exists() and load_model(output).about.get("run") == setup.fingerprint:
        _log.info(f"{output} is already trained")
        return

    def save_checkpoint(epochs: int) -> None:
        states = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
        checkpoint.save({**states, "epochs": epochs, "best": best})

    if setup.vectors:
        setup.vectors.add(setup.sentences())
    save_checkpoint(first_epoch)  # so a model with no checkpoint beside it is a finished one
    plan = _plan(config, setup)
    data = setup.model.about["data"]
    _log.info(f"training on {sum(data[part]['trees'] for part in data if part != 'dev'):,} trees")
    for epoch in range(first_epoch, config.epochs):
        started = time.monotonic()
        with _product_precision(config):
            loss = _train_epoch(config, setup, optimizer, plan, epoch)
        with optimizer.averaged():
            model = replace(setup.model, weights=network.export())
            scores = _dev_scores(model, setup)
        # A run with extra trees ends on gold, whatever its mixed epochs scored.
        improved = scores.f1 > best or epoch == _mixed_epochs(config, setup)
        if improved:
            best = scores.f1
            dev = {name: round(getattr(scores, name), 2) for name in _MEASURES}
            facts = {"epoch": epoch + 1, "dev": dev, "run": setup.fingerprint}
            save_model(replace(model, about=about | model.about | facts), output)
        save_checkpoint(epoch + 1)
        _log.info(
            f"epoch {epoch + 1}/{config.epochs}: loss {loss:.3f}, dev F1 {scores.f1:.2f}, "
            f"tags {scores.tagging:.2f}, {time.monotonic() - started:.0f} s{', saved' * improved}"
        )
    checkpoint.path.unlink()


@contextmanager
def _product_precision(config: Config) -> Iterator[None]:
    before = torch.get_float32_matmul_precision()
    torch.set_float32_matmul_precision("medium" if config.bfloat16 else before)
    torch.set_flush_denormal(True)  # tiny gradients are otherwise very slow to multiply
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_float32_matmul_precision(before)


def _mixed_epochs(config: Config, setup: Setup) -> int:
    return max(1, config.epochs - config.gold_epochs) if len(setup.extra) else 0


def _plan(config: Config, setup: Setup) -> list[np.ndarray]:
    """Each epoch's sentences: the gold ones, and in a mixed epoch the next of the extra ones."""
    plan = [setup.gold] * config.epochs
    if mixed := _mixed_epochs(config, setup):
        lengths, rng = setup.batcher.lengths, np.random.default_rng(config.seed)
        passes = min(
            1.0, config.extra_ratio * lengths[setup.gold].sum() / lengths[setup.extra].sum()
        )
        shuffled = np.resize(rng.permutation(setup.extra), int(passes * mixed * len(setup.extra)))
        plan[:mixed] = [np.append(setup.gold, part) for part in np.array_split(shuffled, mixed)]
    return plan


def _train_epoch(
    config: Config, setup: Setup, optimizer: Optimizer, plan: list[np.ndarray], epoch: int
) -> float:
    """Returns the loss a word. Each epoch is seeded by itself, so a resumed run is the same run."""
    network, batcher = setup.network.train(), setup.batcher
    rng = np.random.default_rng([config.seed, epoch])
    torch.manual_seed(int(rng.integers(2**62)))
    words = [int(batcher.lengths[sentences].sum()) for sentences in plan]
    batch_words = min(config.batch_words, max(50, words[-1] // _FEWEST_BATCHES))
    average_rate = batch_words / max(config.averaging * words[-1], 1)
    done, losses = sum(words[:epoch]), []
    with tqdm(
        desc=f"epoch {epoch + 1}",
        total=words[epoch],
        unit="word",
        unit_scale=True,
        leave=False,
        disable=None,
    ) as bar:
        for sentences in batcher.group(plan[epoch], batch_words, rng):
            batch = batcher.pack(sentences, rng)
            loss, auxiliary = network.loss(batch)
            done += batch.words
            total = (loss + config.auxiliary * auxiliary) / batch_words
            optimizer.step(total, done / sum(words), average_rate)
            losses.append(loss.detach())
            bar.update(batch.words)
    mean = torch.stack(losses).sum().item() / words[epoch]
    if not np.isfinite(mean):
        raise GardenpathError(
            f"training diverged in epoch {epoch + 1}: lower the rate with --set learning_rate=..."
        )
    return mean


def _dev_scores(model: Model, setup: Setup) -> Scores:
    config = model.config
    settings = Settings.choose(config, beam=config.dev_beam, margin=config.margin)
    engine = Engine(model, config.precision, setup.vectors or setup.network.eval().pretrained)
    sentences = [tree.leaves() for tree in setup.dev]
    tags = None
    if config.vocabulary == "tags":
        known = model.grammar.tag_ids
        tags = [[known.get(tag, FREE_TAG) for _, tag in tree.pos()] for tree in setup.dev]
    trees = []
    for first in range(0, len(sentences), _DEV_CHUNK):
        chunk = slice(first, first + _DEV_CHUNK)
        results = engine.parse(sentences[chunk], settings, tags and tags[chunk])
        for index, tokens in enumerate(sentences[chunk]):
            found = results.of_sentence(index)
            trees.append(results.tree(found[0]) if found else flat_tree(tokens))
    return score_trees(setup.dev, trees)
