"""Teach a model the shape of questions, and change nothing else in it.

Only the vectors of the labels `SBARQ` and `SQ` learn. They feed a step only inside such a phrase,
so a derivation that has neither keeps its probability. Tuning all the weights costs some F1.
"""

import logging
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import torch

from gardenpath import read_trees
from gardenpath.derivation.moves import JOINS
from gardenpath.model.storage import load_model, save_model
from gardenpath.training import adapted_config
from gardenpath.training.checkpoint import Position
from gardenpath.training.corpus import remove_corpus
from gardenpath.training.plan import Plan
from gardenpath.training.setup import prepare
from gardenpath.training.sources import Sources

LABELS = ("SBARQ", "SQ")
SETTINGS = {"epochs": 2, "batch_words": 1000, "learning_rate": 0.02, "restyled": 0.1}

_MOST_OF_A_FILE = 1500

_log = logging.getLogger("gardenpath")


def write_questions(sources: Iterable[Path], output: Path) -> None:
    """An even sample of each file's questions."""
    with output.open("w", encoding="utf-8") as file:
        for source in sources:
            found = [tree for tree in read_trees(source) if tree.children[0].label in LABELS]
            file.writelines(f"{tree}\n" for tree in found[:: 1 + len(found) // _MOST_OF_A_FILE])


def tune(base: Path, questions: Path, output: Path, vectors: Path) -> None:
    model = load_model(base)
    config = adapted_config(model, SETTINGS)
    shards = Path(f"{output}.shards")
    sources = Sources([questions], [questions], shards, [], "utf-8", None, model, vectors)
    setup = prepare(config, sources, "cpu")
    assert setup.model.grammar.labels == model.grammar.labels
    if setup.batcher.vectors:
        setup.batcher.vectors.add(setup.sentences())

    network = setup.network.train().requires_grad_(False)
    symbols = [model.grammar.label_ids[(label,)] for label in LABELS]
    tables = {name: table for name, table in network.weights.items() if name.startswith("symbol_")}
    for name, table in tables.items():
        mask = torch.zeros_like(table)
        mask[[symbol + JOINS * (name == "symbol_decision") for symbol in symbols]] = 1
        table.requires_grad_().register_hook(mask.mul)

    optimizer, plan, words = (
        torch.optim.Adam(tables.values()),
        Plan(config.training, setup.corpus),
        0,
    )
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

    if setup.batcher.vectors:
        setup.batcher.vectors.close()
    remove_corpus(shards)
    tuned = {name: table.detach().numpy() for name, table in tables.items()}
    save_model(replace(model, weights=model.weights | tuned), output)
