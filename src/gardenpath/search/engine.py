"""The Python side of the compiled search: it feeds the kernels, and makes room when they ask."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from gardenpath.derivation.grammar import Underivable
from gardenpath.kernels import encoder, workspace
from gardenpath.kernels.memory import reclaimed
from gardenpath.kernels.packing import label_names, pack_net
from gardenpath.kernels.sentences import search
from gardenpath.kernels.spans import pack_judge
from gardenpath.kernels.summary import Summarizer
from gardenpath.kernels.vectors import aligned, padded
from gardenpath.kernels.workspace import FREE_TAG, Sentences, Workspace
from gardenpath.model.model import Model
from gardenpath.pretrained.encoders import WordEncoder, open_encoder
from gardenpath.search.judging import judged
from gardenpath.search.results import Names, Results
from gardenpath.search.settings import Settings
from gardenpath.trees.tree import Tree

Tokens = Sequence[str]


class Engine:
    """A model packed at one precision. Threads may share it: each call has its own workspace."""

    def __init__(self, model: Model, precision: str, pretrained: WordEncoder | None = None) -> None:
        """`pretrained` is the model's encoder, if that is open already."""
        self.model = model
        self.net = pack_net(model, quantized=precision == "int8")
        self._names = Names.of(label_names(model.grammar), model.grammar.tags)
        self._idle: list[Workspace] = []
        if model.config.network.has_lstm:
            self._lstm = encoder.pack_encoder(model, self.net.embeddings, precision == "int8")
        self.summarizer = None
        if model.config.network.summary_hidden:
            self.summarizer = Summarizer(model, self.net.embeddings, precision == "int8")
        if model.config.network.span_hidden:
            self._spans = pack_judge(model)
        self._pretrained = pretrained or open_encoder(model, "cpu")

    def prepare(
        self, sentences: Sequence[Tokens], tags: Sequence[Sequence[int] | None] | None = None
    ) -> Sentences:
        """Sentences, none of them empty, as the kernels read them. Tags are numbers or FREE_TAG."""
        rows = self.model.lexicon.encode(sentences)
        starts = np.array([0, *accumulate(len(tokens) + 1 for tokens in sentences)])
        given = np.full(len(rows), FREE_TAG)
        for start, numbers in zip(starts, tags or (), strict=False):
            if numbers is not None:
                given[start : start + len(numbers)] = numbers
        contexts = self._contexts(sentences, rows, starts)
        return Sentences(starts, rows, given, contexts, np.zeros(0, np.int64))

    def _contexts(
        self, sentences: Sequence[Tokens], rows: np.ndarray, starts: np.ndarray
    ) -> np.ndarray:
        config = self.model.config
        if self.summarizer:
            return self.summarizer.before_each(rows)
        if config.network.encoder == "lstm":
            return encoder.encode(self._lstm, rows, starts)
        if self._pretrained is None or not sentences:
            return np.zeros((0, 0), np.float32)
        if config.network.encoder == "frozen":
            frozen = encoder.standardized(self.model, self._pretrained.encode(sentences))
            return encoder.encode(self._lstm, rows, starts, frozen)
        vectors = aligned((len(rows), padded(config.network.embedding)))
        vectors[:, : config.network.embedding] = self._pretrained.encode(sentences)
        return vectors

    def parse(
        self,
        sentences: Sequence[Tokens],
        settings: Settings,
        tags: Sequence[Sequence[int] | None] | None = None,
        abandoned: Callable[[], bool] = bool,
    ) -> Results:
        found = self._judged_search(self.prepare(sentences, tags), settings, abandoned)
        return Results(self._names, sentences, *found)

    def score(self, tree: Tree) -> float:
        """The log-probability of a cleaned tree's derivation."""
        grammar, pairs = self.model.grammar, tree.pos()
        if not pairs:
            return -math.inf
        try:
            decisions = np.array(grammar.derive(tree), np.int64)
        except Underivable:
            return -math.inf
        tags = [grammar.tag_ids[tag] for _, tag in pairs]
        batch = self.prepare([[word for word, _ in pairs]], [tags])._replace(forced=decisions)
        results, _, _ = self._judged_search(batch, Settings(beam=1))
        return float(results["logprob"][0]) if len(results) else -math.inf

    def _judged_search(
        self, batch: Sentences, settings: Settings, abandoned: Callable[[], bool] = bool
    ) -> tuple[np.ndarray, ...]:
        if not self.model.config.network.span_hidden:
            return self.search(batch, settings, abandoned)
        wider = replace(settings, k_best=max(settings.k_best, settings.beam))
        found = self.search(batch, wider, abandoned)
        return judged(
            self._spans, self.model.config.network.span_weight, batch, found, settings.k_best
        )

    def search(
        self, batch: Sentences, settings: Settings, abandoned: Callable[[], bool] = bool
    ) -> tuple[np.ndarray, ...]:
        """The workspace's results, tags and spans."""
        work = self.workspace(settings)
        work = self.run(work, batch, False, lambda work: work.beam[: work.now["beam"]], abandoned)
        now = work.now
        found = (
            work.results[: now["results"]],
            work.tags[: now["words"]],
            work.spans[: now["spans"]],
        )
        copies = tuple(array.copy() for array in found)
        self._idle.append(work)
        return copies

    def workspace(self, settings: Settings) -> Workspace:
        width = max(settings.beam, settings.k_best)
        try:
            work = self._idle.pop()
        except IndexError:
            work = None
        if work is None or len(work.beam) != width:
            work = workspace.new_workspace(self.net, width)
        now = work.now
        now["beam_width"], now["k_best"] = settings.beam, settings.k_best
        now["branching"] = settings.branching or len(work.options)
        now["margin"], now["slack"] = settings.margin, settings.slack
        # A slack counts on later derivations paying for a word's tag as the best did, up to this.
        # A wider beam has seen more of them by the time that it is full, and can bet more.
        now["dearest_tag"] = math.log10(settings.beam)
        now["lowest"] = -math.inf
        now["results"] = now["words"] = now["spans"] = now["taken"] = 0
        return work

    def keep_spare(self, work: Workspace) -> None:
        """Take back a workspace that was held for long, unless there is one to spare already."""
        if not self._idle:
            self._idle.append(work)

    def run(
        self,
        work: Workspace,
        batch: Sentences,
        one_word: bool,
        live_items: Callable[[Workspace], np.ndarray],
        abandoned: Callable[[], bool] = bool,
    ) -> Workspace:
        """Call the kernel until it is done. Returns the workspace, which may have grown."""
        work.now["sentence"] = work.now["position"] = 0
        last_reclaimed = -1
        while (status := search(self.net, work, batch, one_word)) != workspace.DONE:
            if status == workspace.FULL_STATES:
                position = work.now["position"]
                work = reclaimed(work, live_items(work), must_grow=position == last_reclaimed)
                last_reclaimed = position
            elif status != workspace.PAUSED:
                work = workspace.grown(work, status)
            elif abandoned():
                break
        return work
