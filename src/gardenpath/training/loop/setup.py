"""From treebanks and settings to everything that a run needs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import torch

from gardenpath.errors import warn
from gardenpath.files.names import public_name
from gardenpath.model.config import Config
from gardenpath.model.model import Model
from gardenpath.training.data.corpus import Corpus
from gardenpath.training.data.deriving import open_corpus
from gardenpath.training.data.sources import Sources, UsableTrees
from gardenpath.training.data.vocabulary import learn_lexicon
from gardenpath.training.loop.checkpoint import fingerprint
from gardenpath.training.network.batches import Batcher
from gardenpath.training.network.encoders import new_encoder
from gardenpath.training.network.module import TrainedNetwork
from gardenpath.training.network.transfer import transferred_weights
from gardenpath.trees.tree import Tree


@dataclass
class Setup:
    model: Model  # without weights
    network: TrainedNetwork
    corpus: Corpus
    batcher: Batcher
    dev: list[Tree]
    fingerprint: str
    base: Model | None  # that it adapts

    def sentences(self) -> Iterator[list[str]]:
        yield from (tree.leaves() for tree in self.dev)
        for derivations in self.corpus.in_order():
            yield from self.corpus.sentences(derivations)


def prepare(config: Config, sources: Sources, device: str, resume: bool = False) -> Setup:
    base, training, width = sources.base, config.training, config.network.embedding
    dev_trees = UsableTrees(sources.dev, sources.encoding, training.keep_function_tags)
    dev = list(dev_trees)
    corpus = open_corpus(config, sources, resume)
    for warning in (*corpus.warnings, *dev_trees.warnings()):
        warn(warning)
    data = {"gold": corpus.read["gold"], "dev": dev_trees.facts()} | corpus.read

    torch.manual_seed(training.seed)
    stems: tuple[str, ...] = ()
    stem_vectors = None
    if training.word_vectors and not base:
        from gardenpath.pretrained.tuned import word_vectors

        stems, stem_vectors = word_vectors(training.word_vectors, width)
    encoder = new_encoder(config, sources, corpus, device)
    lexicon = learn_lexicon(config, corpus, stems, base)
    batcher = Batcher(config, lexicon, corpus, device, encoder.arrays)
    network = TrainedNetwork(config, corpus.grammar, lexicon, encoder, stem_vectors)
    public = {name: public_name(getattr(training, name)) for name in ("head_rules", "word_vectors")}
    model = Model(
        config.updated(public),
        corpus.grammar,
        lexicon,
        corpus.conventions,
        {},
        encoder.described,
        {"data": data, **encoder.about},
        base.passes if base else {},
    )
    if base:
        network.restore(transferred_weights(base, model, network.export()))
    digest = fingerprint(config, model, corpus, base)
    return Setup(model, network.to(device), corpus, batcher, dev, digest, base)
