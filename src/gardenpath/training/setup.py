"""From treebanks and settings to everything that a run needs."""

from __future__ import annotations

import dataclasses
import hashlib
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from gardenpath.derivation.grammar import Grammar
from gardenpath.errors import GardenpathError, warn
from gardenpath.files import StrPath
from gardenpath.model.config import Config
from gardenpath.model.model import Model
from gardenpath.model.validation import MAX_SYMBOLS
from gardenpath.pretrained.encoders import describe_frozen, open_frozen
from gardenpath.search.settings import MAX_TOKENS
from gardenpath.text.conventions import Conventions
from gardenpath.training.batches import Batcher
from gardenpath.training.corpus import Corpus
from gardenpath.training.head import Projection
from gardenpath.training.names import printable_name, public_name
from gardenpath.training.network import TrainedNetwork
from gardenpath.training.transfer import transferred_weights
from gardenpath.training.vectors import StoredVectors
from gardenpath.training.vocabulary import learn_lexicon
from gardenpath.trees.heads import HeadRules
from gardenpath.trees.tree import Tree
from gardenpath.trees.treebank import read_located

_SAMPLED_SENTENCES = 400  # that standardise a frozen encoder's vectors


@dataclass(frozen=True)
class Sources:
    gold: Sequence[StrPath]
    dev: Sequence[StrPath]
    extra: Sequence[StrPath] = ()
    encoding: str = "utf-8"
    encoder: str | None = None
    base: Model | None = None
    vectors: Path = Path()  # the file for those of a frozen encoder
    function_tags: bool = False  # learn those of the gold trees


@dataclass
class Setup:
    model: Model  # without weights
    network: TrainedNetwork
    batcher: Batcher
    gold: np.ndarray  # numbers of sentences in the batcher
    extra: np.ndarray
    dev: list[Tree]
    fingerprint: str
    vectors: StoredVectors | None

    def sentences(self) -> Iterator[list[str]]:
        yield from (tree.leaves() for tree in self.dev)
        yield from self.batcher.sentences(np.append(self.gold, self.extra))


def prepare(config: Config, sources: Sources, device: str) -> Setup:
    about: dict[str, Any] = {}
    base = sources.base
    trees = list(_usable_trees(config, sources, "gold", about))
    dev = list(_usable_trees(config, sources, "dev", about))
    grammar = _learn_grammar(config, trees, base)
    conventions = Conventions.learn(tree.leaves() for tree in trees)

    corpus, rng = Corpus(grammar), random.Random(config.seed)
    corpus.extend(trees, config.restyled, rng)
    del trees
    gold = len(corpus)
    if sources.extra:
        extra = _usable_trees(config, sources, "extra", about)
        if left_out := corpus.extend(extra, config.restyled, rng):
            warn(
                f"skipped {left_out:,} extra trees with a label, tag or chain that no gold tree has"
            )

    torch.manual_seed(config.seed)
    stems: tuple[str, ...] = ()
    stem_vectors = encoder = None
    if config.word_vectors and not base:
        from gardenpath.pretrained.tuned import word_vectors

        stems, stem_vectors = word_vectors(config.word_vectors, config.embedding)
    if config.encoder == "pretrained":
        from gardenpath.pretrained.tuned import PretrainedEncoder

        if base:
            encoder = PretrainedEncoder.from_model(base)
        else:
            about["encoder"] = public_name(str(sources.encoder))
            encoder = PretrainedEncoder.from_name(str(sources.encoder), config.embedding)
    lexicon = learn_lexicon(config, corpus, stems, base)
    batcher = Batcher(config, lexicon, corpus, device)
    described = encoder.describe() if encoder is not None else {}
    projection = None
    if config.encoder == "frozen":
        described, batcher.vectors = _frozen_vectors(config, sources, device)
        about["encoder"] = described["source"]["name"]
        sample = list(batcher.sentences(np.arange(0, gold, -(-gold // _SAMPLED_SENTENCES))))
        batcher.vectors.add(sample)
        projection = Projection(config, batcher.vectors.encode(sample))
    network = TrainedNetwork(config, grammar, lexicon, encoder, stem_vectors, projection)
    public = {name: public_name(getattr(config, name)) for name in ("head_rules", "word_vectors")}
    model = Model(
        config.updated(public),
        grammar,
        lexicon,
        base.conventions if base else conventions,
        {},
        described,
        about,
        base.labeller if base else None,
    )
    if base:
        network.restore(transferred_weights(base, model, network.export()))
    digest = hashlib.sha256(repr((dataclasses.astuple(config), about, list(corpus.types))).encode())
    digest.update(repr(described).encode() if projection else b"")
    digest.update(corpus.tokens.tobytes() + corpus.decisions.tobytes())
    digest.update(str(base.about.get("run")).encode() if base else b"")
    numbers = np.arange(len(corpus))
    parts = (numbers[:gold], numbers[gold:], dev)
    return Setup(model, network.to(device), batcher, *parts, digest.hexdigest(), batcher.vectors)


def _frozen_vectors(
    config: Config, sources: Sources, device: str
) -> tuple[dict[str, Any], StoredVectors]:
    """What the model file will say of the frozen encoder, and what stands in for it."""
    if sources.base:
        described, folder = sources.base.pretrained, None
    else:
        described, folder = describe_frozen(str(sources.encoder), config.read_layers)
    encoder = open_frozen(described, device, folder)
    from gardenpath.pretrained.source import Source

    identity = Source(**described["source"]).identity
    return described, StoredVectors(sources.vectors, encoder, identity)


def _usable_trees(
    config: Config, sources: Sources, part: str, about: dict[str, Any]
) -> Iterator[Tree]:
    """The trees that have words. It says what it skips, and notes in `about` what it read."""
    paths = getattr(sources, part)
    trees = tokens = 0
    wordless = []
    for tree, where in read_located(
        paths, encoding=sources.encoding, keep_function_tags=config.keep_function_tags
    ):
        length = len(tree.leaves())
        if length > MAX_TOKENS:
            raise GardenpathError(
                f"{where}: this tree has {length:,} tokens, and the limit is {MAX_TOKENS:,}; "
                "split it into sentences"
            )
        if length:
            trees, tokens = trees + 1, tokens + length
            yield tree
        else:
            wordless.append(where)
    if wordless:
        count = f"{len(wordless):,} tree{'s' * (len(wordless) > 1)}"
        warn(f"skipped {count} with no word (the first: {wordless[0]})")
    if not trees:
        names = ", ".join(map(str, paths))
        raise GardenpathError(f"there is no tree with a word in {names}: give a bracketed treebank")
    files = [printable_name(path) for path in paths]
    about.setdefault("data", {})[part] = {"files": files, "trees": trees, "tokens": tokens}


def _learn_grammar(config: Config, trees: list[Tree], base: Model | None) -> Grammar:
    rules = None
    if base:
        rules = base.grammar.head_rules
    elif config.heads:
        rules = HeadRules.from_file(config.head_rules) if config.head_rules else HeadRules.default()
    grammar = Grammar.learn(trees, config.chain_count, rules, base.grammar if base else None)
    if grammar.root > MAX_SYMBOLS:
        raise GardenpathError(
            f"the treebank has {grammar.root:,} labels and tags, and the limit is {MAX_SYMBOLS:,}: "
            "strip the rarest features from them"
        )
    return grammar
