"""From treebanks to a `Corpus`, a tree at a time."""

from __future__ import annotations

import hashlib
import logging
import pickle
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import IO

import numpy as np
from tqdm import tqdm

from gardenpath.derivation.grammar import Grammar, Underivable
from gardenpath.errors import GardenpathError
from gardenpath.files.reading import STANDARD_INPUT
from gardenpath.model.config import Config
from gardenpath.model.validation import MAX_SYMBOLS
from gardenpath.nodes.heads import HeadRules, rules_at
from gardenpath.training.cutting.aligning import text_files
from gardenpath.training.data.conventions import conventions_for
from gardenpath.training.data.corpus import Corpus, remove_corpus
from gardenpath.training.data.shards import BLOCK, BLOCK_SENTENCES, Examples, ShardWriter
from gardenpath.training.data.sources import Sources, UsableTrees
from gardenpath.training.data.styles import occasional_copy
from gardenpath.trees.tree import Tree
from gardenpath.trees.treebank import treebank_files

_log = logging.getLogger("gardenpath")


def open_corpus(config: Config, sources: Sources, resume: bool) -> Corpus:
    rules = _head_rules(config, sources)
    key = _key(config, sources, rules)
    if resume and key and (corpus := Corpus.load(sources.shards, key)):
        _log.info(f"taking the trees as they were derived, from {sources.shards}")
        return corpus
    remove_corpus(sources.shards)
    sources.shards.mkdir(exist_ok=True)
    corpus = _derive(config, sources, rules)
    corpus.save(key)
    return corpus


def _head_rules(config: Config, sources: Sources) -> HeadRules | None:
    if sources.base:
        return sources.base.grammar.head_rules
    path = config.training.head_rules or None
    return rules_at(path, sources.language) if config.network.heads else None


def _key(config: Config, sources: Sources, rules: HeadRules | None) -> str:
    """A digest of all that decides the corpus. It is empty if an input can be read only once."""
    training, base = config.training, sources.base and sources.base.grammar
    facts: list[object] = [sources.encoding, rules and rules.text, training.chain_count]
    facts += [training.keep_function_tags, training.restyled, training.seed]
    facts += [sources.language and sources.language.source]
    facts += [base and (base.labels, base.tags, base.max_projections)]
    facts += [sources.base and (sources.base.about.get("run"), sources.base.conventions.to_json())]
    listed = [treebank_files(paths, sources.encoding) for paths in (sources.gold, sources.extra)]
    facts += [list(map(str, paths)) for paths in (sources.gold, sources.extra)]
    for path in chain(*listed, text_files(sources.text)):
        if path == STANDARD_INPUT or not Path(path).is_file():
            return ""
        with Path(path).open("rb") as file:
            facts.append((str(path), hashlib.file_digest(file, "sha256").digest()))
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def _derive(config: Config, sources: Sources, rules: HeadRules | None) -> Corpus:
    training, base = config.training, sources.base.grammar if sources.base else None
    gold, extra = (
        UsableTrees(paths, sources.encoding, training.keep_function_tags)
        for paths in (sources.gold, sources.extra)
    )
    with tempfile.TemporaryFile(dir=sources.shards) as file:
        trees = _Spool(_shown(gold, "reading"), file)
        grammar = Grammar.learn(trees, training.chain_count, rules, base)
        if grammar.root > MAX_SYMBOLS:
            raise GardenpathError(
                f"the treebank has {grammar.root:,} labels and tags, and the limit is "
                f"{MAX_SYMBOLS:,}: strip the rarest features from them"
            )
        conventions = conventions_for(trees, len(trees), sources)
        numbering = _Numbering(grammar, sources.shards, training.restyled, training.seed)
        gold_blocks = numbering.blocks(_shown(trees, "deriving"))
    read, warnings = {"gold": gold.facts()}, gold.warnings()
    extra_blocks = numbering.blocks(_shown(extra if sources.extra else (), "deriving"))
    if sources.extra:
        read["extra"], warnings = extra.facts(), warnings + extra.warnings()
    if numbering.left_out:
        warnings.append(
            f"skipped {numbering.left_out:,} extra trees with a label, tag or chain "
            "that no gold tree has"
        )
    numbering.writer.flush()
    described = (grammar, conventions, list(numbering.types), read, warnings)
    return Corpus(sources.shards, *described, gold_blocks, extra_blocks, *numbering.counts())


def _shown(trees: Iterable[Tree], what: str) -> Iterable[Tree]:
    return tqdm(trees, what, unit="tree", unit_scale=True, leave=False, disable=None, delay=1)


class _Spool:
    """Trees on disk, to go through many times. Their input may be a pipe."""

    def __init__(self, trees: Iterable[Tree], file: IO[bytes]) -> None:
        self._file, self._count = file, 0
        for tree in trees:
            pickle.dump(tree, file)
            self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Tree]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))


class _Numbering:
    def __init__(self, grammar: Grammar, folder: Path, copied_share: float, seed: int) -> None:
        self.grammar, self.writer, self.left_out = grammar, ShardWriter(folder), 0
        self.types: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        self._copied_share, self._rng = copied_share, random.Random(seed)
        self._pairs: Counter[int] = Counter()
        self._copied: Counter[int] = Counter()

    def blocks(self, trees: Iterable[Tree]) -> np.ndarray:
        """Add the trees, and copies of some in another style."""
        found, block = [], _new_block()
        for tree in trees:
            self.left_out += not self._add(block, tree, is_copy=False)
            if copy := occasional_copy(tree, self._copied_share, self._rng):
                self._add(block, copy, is_copy=True)
            if len(block[0]) >= BLOCK_SENTENCES:
                found.append(self.writer.add(block))
                block = _new_block()
        return np.array([*found, self.writer.add(block)] if block[0] else found, BLOCK)

    def _add(self, block: list[list[int]], tree: Tree, is_copy: bool) -> bool:
        try:
            decisions = self.grammar.derive(tree)
        except Underivable:
            return False
        first_shift, tag_count = self.grammar.shift(0), len(self.grammar.tags)
        tokens = [self.types[word] for word in tree.leaves()]
        tags = [decision - first_shift for decision in decisions if decision >= first_shift]
        numbers = ([len(tokens)], [len(decisions)], [*tokens, 0], [*tags, 0], decisions)
        for field, more in zip(block, numbers, strict=True):
            field += more
        if is_copy:
            self._copied.update(tokens)
        else:
            self._pairs.update([a * tag_count + b for a, b in zip(tokens, tags, strict=True)])
        return True

    def counts(self) -> tuple[np.ndarray, np.ndarray]:
        """The arrays for `Corpus.pairs` and `Corpus.token_counts`."""
        pairs, counts = (
            np.fromiter(part, np.int64) for part in (self._pairs, self._pairs.values())
        )
        tokens, tags = np.divmod(pairs, len(self.grammar.tags))
        token_counts = np.bincount(tokens, counts, len(self.types))
        token_counts[list(self._copied)] += list(self._copied.values())
        return np.stack([tokens, tags, counts], 1), token_counts


def _new_block() -> list[list[int]]:
    return [[] for _ in Examples._fields]
