"""From treebanks and settings to everything that a run needs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch

from gardenpath.errors import warn
from gardenpath.files.names import public_name
from gardenpath.model.config import Config
from gardenpath.model.model import Model
from gardenpath.pretrained.encoders import describe_frozen, open_frozen
from gardenpath.training.data.corpus import Corpus
from gardenpath.training.data.deriving import open_corpus
from gardenpath.training.data.sources import Sources, UsableTrees
from gardenpath.training.data.vectors import StoredVectors
from gardenpath.training.data.vocabulary import learn_lexicon
from gardenpath.training.loop.checkpoint import fingerprint
from gardenpath.training.network.batches import Batcher
from gardenpath.training.network.head import Projection
from gardenpath.training.network.module import TrainedNetwork
from gardenpath.training.network.transfer import transferred_weights
from gardenpath.trees.tree import Tree

_SAMPLED_BLOCKS = 50  # that standardise a frozen encoder's vectors
_SAMPLED_SENTENCES = 400


@dataclass
class Setup:
    model: Model  # without weights
    network: TrainedNetwork
    corpus: Corpus
    batcher: Batcher
    dev: list[Tree]
    fingerprint: str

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
    about: dict[str, Any] = {"data": data}

    torch.manual_seed(training.seed)
    stems: tuple[str, ...] = ()
    stem_vectors = encoder = None
    if training.word_vectors and not base:
        from gardenpath.pretrained.tuned import word_vectors

        stems, stem_vectors = word_vectors(training.word_vectors, width)
    if config.network.encoder == "pretrained":
        from gardenpath.pretrained.tuned import PretrainedEncoder

        if base:
            encoder = PretrainedEncoder.from_model(base)
        else:
            about["encoder"] = public_name(str(sources.encoder))
            encoder = PretrainedEncoder.from_name(str(sources.encoder), width)
    lexicon = learn_lexicon(config, corpus, stems, base)
    batcher = Batcher(config, lexicon, corpus, device)
    described = encoder.describe() if encoder is not None else {}
    projection = None
    if config.network.encoder == "frozen":
        described, batcher.vectors = _frozen_vectors(config, sources, device)
        about["encoder"] = described["source"]["name"]
        batcher.vectors.add(sample := _sample(corpus))
        projection = Projection(config, batcher.vectors.encode(sample))
    network = TrainedNetwork(config, corpus.grammar, lexicon, encoder, stem_vectors, projection)
    public = {name: public_name(getattr(training, name)) for name in ("head_rules", "word_vectors")}
    model = Model(
        config.updated(public),
        corpus.grammar,
        lexicon,
        base.conventions if base and not sources.language else corpus.conventions,
        {},
        described,
        about,
        base.passes if base else {},
    )
    if base:
        network.restore(transferred_weights(base, model, network.export()))
    digest = fingerprint(config, model, corpus, base)
    return Setup(model, network.to(device), corpus, batcher, dev, digest)


def _sample(corpus: Corpus) -> list[list[str]]:
    blocks = corpus.gold[:: -(-len(corpus.gold) // _SAMPLED_BLOCKS)]
    sentences = corpus.sentences(corpus.derivations(blocks))
    return sentences[:: -(-len(sentences) // _SAMPLED_SENTENCES)]


def _frozen_vectors(
    config: Config, sources: Sources, device: str
) -> tuple[dict[str, Any], StoredVectors]:
    """What the model file will say of the frozen encoder, and what stands in for it."""
    if sources.base:
        described, folder = sources.base.pretrained, None
    else:
        described, folder = describe_frozen(str(sources.encoder), config.network.read_layers)
    encoder = open_frozen(described, device, folder)
    from gardenpath.pretrained.source import Source

    identity = Source(**described["source"]).identity
    return described, StoredVectors(sources.vectors, encoder, identity)
