"""Teach a generative model the shape of questions, and change nothing else in it.

Only the weights of the labels `SBARQ` and `SQ` learn: those that predict them, and those that feed
a step inside them. Other derivations all but keep their probability. Tuning every weight costs F1.
"""

import logging
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import torch

from gardenpath import GardenpathError, Parser, read_trees
from gardenpath.derivation.moves import JOINS
from gardenpath.evaluation.scoring import score_trees
from gardenpath.loading import load_model
from gardenpath.model.model import Model
from gardenpath.model.storage import save_model
from gardenpath.training.api import adapted_config
from gardenpath.training.data.corpus import remove_corpus
from gardenpath.training.data.sources import Sources
from gardenpath.training.loop.checkpoint import Position
from gardenpath.training.loop.plan import Plan
from gardenpath.training.loop.setup import prepare

LABELS = ("SBARQ", "SQ")
SETTINGS = {"epochs": 2, "batch_words": 1000, "learning_rate": 0.04, "restyled": 0.0}

_MOST_OF_A_FILE = 3000  # questions
_OTHERS_EVERY = 5  # so that not every sentence is taken for a question

_log = logging.getLogger("gardenpath")


def write_questions(gold: Path, others: Iterable[Path], output: Path) -> None:
    """An even sample of each file's questions, and of the other `gold` trees."""
    with output.open("w", encoding="utf-8") as file:
        sample = islice(read_trees(gold), 0, None, _OTHERS_EVERY)
        file.writelines(f"{tree}\n" for tree in sample if tree.children[0].label not in LABELS)
        for source in (gold, *others):
            found = [tree for tree in read_trees(source) if tree.children[0].label in LABELS]
            file.writelines(f"{tree}\n" for tree in found[:: 1 + len(found) // _MOST_OF_A_FILE])


def _masks(model: Model) -> dict[str, torch.Tensor]:
    """Ones where a weight belongs to one of the labels."""
    symbols = [model.grammar.label_ids[(label,)] for label in LABELS]
    masks = {}
    for name, weight in model.weights.items():
        mask = torch.zeros(weight.shape)
        if name.startswith("symbol_"):
            mask[[symbol + JOINS * (name == "symbol_decision") for symbol in symbols]] = 1
        elif name.startswith("predict_label"):
            mask[..., symbols] = 1
        else:
            continue
        masks[name] = mask
    return masks


def _described(model: Model, questions: dict[str, Any], dev: Path) -> Model:
    """The header must say what else the model has read, and how it scores now."""
    gold = list(read_trees(dev))
    scores = score_trees(gold, Parser(model).parse_many(tree.leaves() for tree in gold))
    facts = {
        "data": model.about["data"] | {"questions": questions},
        "dev": {name: round(getattr(scores, name), 2) for name in model.about["dev"]},
    }
    return replace(model, about=model.about | facts)


def tune(base: Path, questions: Path, dev: Path, output: Path) -> None:
    model = load_model(base)
    config = adapted_config(model, SETTINGS)
    shards = Path(f"{output}.shards")
    sources = Sources([questions], [dev], shards, base=model)
    setup = prepare(config, sources, "cpu")
    if setup.model.grammar.root != model.grammar.root:
        raise GardenpathError(f"{questions} has a label or a tag that {base} lacks")

    network = setup.network.train().requires_grad_(False)
    masks = _masks(model)
    tables = {name: network.weights[name].requires_grad_() for name in masks}
    for name, table in tables.items():
        table.register_hook(masks[name].mul)

    optimizer = torch.optim.Adam(tables.values())
    plan, words = Plan(config.training, setup.corpus), 0
    for epoch in range(config.training.epochs):
        total = 0.0
        for step in plan.steps(Position(epoch)):
            left = 1 - words / sum(plan.words)
            optimizer.param_groups[0]["lr"] = config.training.learning_rate * left
            loss, _ = network.loss(setup.batcher.pack(step.sentences, step.rng))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            words, total = words + int(step.sentences.lengths.sum()), total + loss.item()
        _log.info(f"{output.name}: epoch {epoch + 1}, loss {total / plan.words[epoch]:.3f}")

    remove_corpus(shards)
    tuned = {name: table.detach().numpy() for name, table in tables.items()}
    model = replace(model, weights=model.weights | tuned)
    save_model(_described(model, setup.corpus.read["gold"], dev), output)
