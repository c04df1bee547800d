"""The Python side of the compiled search: it feeds the kernels, and makes room when they ask."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np

from gardenpath.decoding.derivations import Derivations
from gardenpath.decoding.encoders import pack_encoder
from gardenpath.decoding.found_trees import FoundTrees, Names
from gardenpath.decoding.settings import Settings
from gardenpath.decoding.span_scoring import span_logprobs
from gardenpath.derivation.grammar import Underivable
from gardenpath.kernels.beam.sentences import search
from gardenpath.kernels.beam.trees import flat_trees
from gardenpath.kernels.beam.trie import build_trie
from gardenpath.kernels.encoders.spans import pack_span_scorer
from gardenpath.kernels.jit.compiling import SameTypes
from gardenpath.kernels.memory import workspace
from gardenpath.kernels.memory.allocation import reclaimed
from gardenpath.kernels.memory.records import (
    EVERY_TAG,
    FREE_TAG,
    NO_CONTEXTS,
    NO_GOALS,
    NO_TRIE,
    SentenceArrays,
)
from gardenpath.kernels.memory.workspace import Workspace
from gardenpath.kernels.network.packing import label_names, pack_net
from gardenpath.kernels.network.states import NONE
from gardenpath.kernels.network.token_rows import TokenRows
from gardenpath.model.model import Model
from gardenpath.trees.tree import Tree

Tokens = Sequence[str]


class Engine:
    """A model packed at one precision. Threads may share it: each call has its own workspace."""

    def __init__(
        self, model: Model, precision: str, device: str = "cpu", pretrained: Any = None
    ) -> None:
        self.model, quantized = model, precision == "int8"
        self.net = pack_net(model, quantized)
        self.encoder = pack_encoder(model, self.net.embeddings, quantized, device, pretrained)
        self._names = Names.of(label_names(model.grammar), model.grammar.tags)
        self._idle: list[Workspace] = []
        self._idle_for_spans: list[Workspace] = []  # these are wider
        self._search_by_word = SameTypes(search)
        if model.config.network.span_hidden:
            self._spans = pack_span_scorer(model)

    @cached_property
    def _rows(self) -> TokenRows:
        return TokenRows(self.model.lexicon)

    def prepare(
        self, sentences: Sequence[Tokens], tags: Sequence[Sequence[int] | None] | None = None
    ) -> SentenceArrays:
        """Sentences, none of them empty, as the kernels read them. Tags are numbers or FREE_TAG."""
        rows = self._rows.encode(sentences)
        starts = np.array([0, *accumulate(len(tokens) + 1 for tokens in sentences)])
        given = np.full(len(rows), FREE_TAG)
        for start, numbers in zip(starts, tags or (), strict=False):
            if numbers is not None:
                given[start : start + len(numbers)] = numbers
        order = np.argsort(-np.diff(starts), kind="stable")  # so that tracks end together
        contexts = self.encoder.encode(sentences, rows, starts) if sentences else NO_CONTEXTS
        return SentenceArrays(starts, order, rows, given, contexts, NO_TRIE, NO_GOALS)

    def derive(
        self,
        sentences: Sequence[Tokens],
        settings: Settings,
        tags: Sequence[Sequence[int] | None] | None = None,
        abandoned: Callable[[], bool] = bool,
    ) -> Derivations:
        """Find the `settings.k_best` best derivations of each sentence."""
        return self.best(self.prepare(sentences, tags), settings, abandoned)

    def best(
        self, batch: SentenceArrays, settings: Settings, abandoned: Callable[[], bool]
    ) -> Derivations:
        keep = settings.k_best
        if self.model.config.network.span_hidden:
            settings = replace(settings, k_best=max(keep, settings.beam))
        return self._with_spans(batch, self.search(batch, settings, abandoned)).best(keep)

    def trees(self, sentences: Sequence[Tokens], found: Derivations) -> FoundTrees:
        return FoundTrees(self._names, sentences, found.finished, flat_trees(self.net, *found))

    def parse(
        self,
        sentences: Sequence[Tokens],
        settings: Settings,
        tags: Sequence[Sequence[int] | None] | None = None,
    ) -> FoundTrees:
        return self.trees(sentences, self.derive(sentences, settings, tags))

    def decisions_of(self, tree: Tree) -> list[int]:
        """The decisions of a cleaned tree. There are none if the grammar cannot derive it."""
        try:
            return self.model.grammar.derive(tree) if tree.leaves() else []
        except Underivable:
            return []

    def score(self, tree: Tree) -> float:
        """The log-probability of a cleaned tree's derivation."""
        if not (decisions := self.decisions_of(tree)):
            return -math.inf
        return float(self.scores([tree.leaves()], Derivations.listed([0], [decisions]))[0])

    def scores(
        self, sentences: Sequence[Tokens], given: Derivations, abandoned: Callable[[], bool] = bool
    ) -> np.ndarray:
        """The log-probability of each derivation: -inf if it is not a legal one."""
        batch, (trie, leaves) = self.prepare(sentences), build_trie(len(sentences), *given)
        batch = batch._replace(given=np.full_like(batch.given, EVERY_TAG), trie=trie)
        most = int(np.bincount(given.finished["sentence"], minlength=1).max())
        width = 1 << max(most - 1, 0).bit_length()  # a power of two, so workspaces are reused
        found = self._with_spans(
            batch, self.search(batch, Settings(width, k_best=width), abandoned)
        )
        by_node = np.full(len(trie), -math.inf)
        by_node[found.finished["node"]] = found.finished["logprob"]
        return by_node[leaves]

    def _with_spans(self, batch: SentenceArrays, found: Derivations) -> Derivations:
        """Each log-probability becomes a weighted mean with that of the span scorer, if any."""
        if not self.model.config.network.span_hidden:
            return found
        weight, trees = self.model.config.network.span_weight, flat_trees(self.net, *found)
        of_spans = span_logprobs(self._spans, batch, found.finished["sentence"], trees)
        return found.scored((1 - weight) * found.finished["logprob"] + weight * of_spans)

    def search(
        self, batch: SentenceArrays, settings: Settings, abandoned: Callable[[], bool] = bool
    ) -> Derivations:
        has_goals = len(batch.goals.records) > 0
        work = self.workspace(settings, has_goals=has_goals)
        work = self.run(work, batch, abandoned=abandoned)
        finished = work.output.finished[: work.counters["finished"]]
        order = np.argsort(finished["sentence"], kind="stable")
        found = Derivations(
            finished[order], work.output.decisions[: work.counters["decisions"]].copy()
        )
        (self._idle_for_spans if has_goals else self._idle).append(work)
        return found

    def workspace(
        self, settings: Settings, by_word: bool = False, has_goals: bool = False
    ) -> Workspace:
        """With `by_word`, a run goes on from the beam on its one track, and keeps each word's."""
        width = max(settings.beam, settings.k_best)
        tracks = 1 if by_word else workspace.track_count(width)
        try:
            work = (self._idle_for_spans if has_goals else self._idle).pop()
        except IndexError:
            work = None
        if work is None or work.tracks.beam.shape != (tracks, width):
            work = workspace.new_workspace(self.net, width, tracks)
        limits = work.limits
        limits["beam"], limits["k_best"] = settings.beam, settings.k_best
        limits["branching"] = settings.branching or len(work.batch.options)
        limits["margin"], limits["slack"] = settings.margin, settings.slack
        limits["max_tag_cost"], limits["lowest"] = settings.max_tag_cost, -math.inf
        limits["batch_width"], limits["by_word"] = workspace.batch_width(width), by_word
        # Given spans treat like steps differently, by what lies deep in their stacks.
        limits["by_precedent"] = settings.prunes_by_precedent and not has_goals
        work.tracks.now["taken"] = 0
        return work

    def keep_spare(self, work: Workspace) -> None:
        """Take back a workspace that was held for long, unless there is one to spare already."""
        if not self._idle:
            self._idle.append(work)

    def run(
        self,
        work: Workspace,
        batch: SentenceArrays,
        kept: Callable[[], Iterable[np.ndarray]] = tuple,
        abandoned: Callable[[], bool] = bool,
    ) -> Workspace:
        """Call the kernel until it is done. Returns the workspace, which may have grown.

        `kept` gives the items, outside the workspace, whose states must stay.
        """
        counters, now, blocked = work.counters, work.tracks.now, set[int]()
        counters["started"] = counters["finished"] = counters["decisions"] = 0
        now["sentence"], now["begun"] = NONE, False
        kernel = self._search_by_word if work.limits["by_word"] else search
        while (status := kernel(self.net, work, batch)) != workspace.DONE:
            if status == workspace.FULL_STATES:
                work = reclaimed(work, kept(), must_grow=counters["blocked"] in blocked)
                blocked.add(counters["blocked"])
            elif status != workspace.PAUSED:
                work = workspace.grown(work, status)
            if abandoned():  # checked at every return, since arrays may fill before any pause
                break
        return work
