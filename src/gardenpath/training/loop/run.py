"""The training loop: epochs, the dev score after each, and the best model so far."""

from __future__ import annotations

import logging
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from gardenpath.decoding.engine import Engine
from gardenpath.decoding.settings import Settings
from gardenpath.errors import GardenpathError
from gardenpath.evaluation.params import params_of
from gardenpath.evaluation.scoring import Scores, score_trees
from gardenpath.function_tags.labeller import LABELLER
from gardenpath.function_tags.learning import learn_labeller
from gardenpath.function_tags.tagged_trees import TaggedTrees, read_tagged
from gardenpath.kernels.memory.records import FREE_TAG
from gardenpath.loading import load_model
from gardenpath.model.config import Config
from gardenpath.model.model import Model
from gardenpath.model.storage import save_model
from gardenpath.nodes.heads import HeadRules, rules_at
from gardenpath.pretrained.encoders import check_device
from gardenpath.training.data.corpus import remove_corpus
from gardenpath.training.data.sources import Sources
from gardenpath.training.loop.checkpoint import Checkpoint, Position
from gardenpath.training.loop.epochs import train_epoch
from gardenpath.training.loop.optimizer import Optimizer
from gardenpath.training.loop.plan import Plan
from gardenpath.training.loop.setup import Setup, prepare
from gardenpath.training.network.transfer import averaged_with_base
from gardenpath.trees.tree import Tree, flat_tree

_DEV_CHUNK = 500  # sentences
_FEW_TREES = 300  # with more, the base's share falls in proportion
_LEAST_SHARE = 0.01
_LEAST_BASE_F1 = 50  # a base that scores less on dev is for another language or other labels
_MEASURES = ("recall", "precision", "f1", "tagging")

_log = logging.getLogger("gardenpath")


def run(
    config: Config, sources: Sources, output: Path, about: dict[str, Any], device: str, resume: bool
) -> None:
    check_device(device)
    tagged = _tagged_trees(sources) if sources.function_tags else None  # a fault shows at once
    checkpoint = output.with_name(output.name + ".checkpoint")
    with ExitStack() as cleanup:
        cleanup.callback(lambda: None if checkpoint.exists() else remove_corpus(sources.shards))
        setup = prepare(config, sources, device, resume)
        cleanup.callback(setup.network.encoder.close)
        rules = _head_rules(config, sources, setup.model) if tagged else None
        _run(config, setup, output, checkpoint, about, resume)
    if tagged:
        labeller = learn_labeller(
            *tagged,
            head_rules=rules,
            word_vectors="" if sources.base else config.training.word_vectors,
            seed=config.training.seed,
        )
        model = load_model(output)
        save_model(replace(model, passes=model.passes | {LABELLER: labeller}), output)


def _tagged_trees(sources: Sources) -> tuple[TaggedTrees, TaggedTrees]:
    train = read_tagged(sources.gold, sources.encoding)
    if not any(train.functions):
        raise GardenpathError(
            f"no phrase in {', '.join(map(str, sources.gold))} has a function tag, such as NP-SBJ: "
            "give the treebank as it is distributed, or leave out --function-tags"
        )
    return train, read_tagged(sources.dev, sources.encoding)


def _head_rules(config: Config, sources: Sources, model: Model) -> HeadRules | None:
    """The labeller's head rules. An adapted model's settings have only a name, and no path."""
    if model.grammar.head_rules:
        return model.grammar.head_rules
    path = None if sources.base else config.training.head_rules or None
    language = model.conventions.language
    return rules_at(path, language if language.head_rules else None)


def _run(
    config: Config, setup: Setup, output: Path, saved: Path, about: dict[str, Any], resume: bool
) -> None:
    network = setup.network
    optimizer = Optimizer(network, config.training, network.encoder.pretrained_parameters())
    checkpoint = Checkpoint(saved, setup.fingerprint, {"network": network, "optimizer": optimizer})
    now = Position()
    if resume and (restored := checkpoint.restore()):
        now = restored if output.exists() else replace(restored, best=now.best)
        _log.info(
            f"resuming after epoch {now.epochs}" + f" and {now.words:,} tokens" * (now.words > 0)
        )
    elif resume and output.exists() and load_model(output).about.get("run") == setup.fingerprint:
        _log.info(f"{output} is already trained")
        return

    plan, epochs = Plan(config.training, setup.corpus), config.training.epochs
    network.encoder.expect(setup.sentences())
    checkpoint.save(now)  # so a model with no checkpoint beside it is a finished one
    trees = sum(part["trees"] for part in setup.corpus.read.values())
    _log.info(
        f"training on {trees:,} trees; the language is {setup.model.conventions.language.name}"
    )
    share = _base_share(setup, trees)
    for epoch in range(now.epochs, epochs):
        started = time.monotonic()
        train_epoch(setup, plan, optimizer, checkpoint, now)
        with optimizer.averaged():
            model = replace(setup.model, weights=network.export())
            if setup.base and share:
                model = averaged_with_base(model, setup.base, share)
            scores = _dev_scores(model, setup.dev, network.eval().encoder.pretrained)
        # A run with extra trees ends on gold, whatever its mixed epochs scored.
        improved = scores.f1 > now.best or epoch == plan.mixed_epochs
        improved |= config.training.saved_epoch == "last"
        if improved:
            dev = {name: round(getattr(scores, name), 2) for name in _MEASURES}
            facts = {"epoch": epoch + 1, "dev": dev, "run": setup.fingerprint}
            save_model(replace(model, about=about | model.about | facts), output)
        loss, now = now.loss / now.words, Position(epoch + 1, scores.f1 if improved else now.best)
        checkpoint.save(now)
        _log.info(
            f"epoch {epoch + 1}/{epochs}: loss {loss:.3f}, dev F1 {scores.f1:.2f}, "
            f"tags {scores.tagging:.2f}, {time.monotonic() - started:.0f} s{', saved' * improved}"
        )
    saved.unlink()


def _base_share(setup: Setup, trees: int) -> float:
    """How much of each saved weight is the base's. A few trees alone would make it forget."""
    share = setup.model.config.training.base_share * min(1, _FEW_TREES / trees)
    if not setup.base or share < _LEAST_SHARE:
        return 0.0
    if (f1 := _dev_scores(setup.base, setup.dev).f1) < _LEAST_BASE_F1:
        _log.info(f"the base's dev F1 is only {f1:.2f}, so the model is not kept near it")
        return 0.0
    _log.info(f"the base's dev F1 is {f1:.2f}; it keeps a share of {share:.0%} in each weight")
    return share


def _dev_scores(model: Model, dev: list[Tree], pretrained: Any = None) -> Scores:
    config = model.config
    settings = Settings.choose(config, beam=config.training.dev_beam, margin=config.search.margin)
    engine = Engine(model, config.search.precision, pretrained=pretrained)
    sentences = [tree.leaves() for tree in dev]
    tags = None
    if config.network.vocabulary == "tags":
        known = model.grammar.tag_ids
        tags = [[known.get(tag, FREE_TAG) for _, tag in tree.pos()] for tree in dev]
    trees = []
    for first in range(0, len(sentences), _DEV_CHUNK):
        chunk = slice(first, first + _DEV_CHUNK)
        results = engine.parse(sentences[chunk], settings, tags and tags[chunk])
        for index, tokens in enumerate(sentences[chunk]):
            found = results.of_sentence(index)
            trees.append(results.tree(found[0]) if found else flat_tree(tokens))
    return score_trees(dev, trees, params=params_of(model.conventions.language, dev))
