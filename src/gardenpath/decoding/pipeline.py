"""From a stream of sentences to their trees: in batches, on threads, and in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, repeat
from operator import itemgetter
from threading import Event
from typing import Any, Protocol, TypeVar

import numpy as np

from gardenpath.decoding import reranking
from gardenpath.decoding.engine import Engine
from gardenpath.decoding.found_trees import FoundTrees
from gardenpath.decoding.given_spans import derive_with_spans, require_possible
from gardenpath.decoding.parsed_batch import ParsedBatch
from gardenpath.decoding.settings import MAX_TOKENS, Settings
from gardenpath.decoding.tags import StrangeTags, require_tags, tag_numbers
from gardenpath.errors import GardenpathError, warn
from gardenpath.nodes.labels import check_root
from gardenpath.nodes.node import ROOT_LABEL
from gardenpath.text.cutting import Sentence
from gardenpath.threads import InOrder, check_threads
from gardenpath.trees.parse import Analyse, Parse

_BATCH_WORK = 16_000  # tokens times the beam
_AHEAD = 4  # batches and marks for each thread
_LARGEST_BATCH = 2_000  # tokens
_MOST_WARNINGS = 20  # about tags

Mark = TypeVar("Mark")


class TreePass(Protocol):
    """A step that adds to finished trees, and keeps their number and order. Threads share it."""

    def apply(self, trees: FoundTrees) -> FoundTrees: ...

    def journal_settings(self) -> dict[str, str]:
        """What decides its results, by its flag. A folder is parsed again when this changes."""


@dataclass
class Pipeline:
    """The search, the reranker and the passes, with their settings. It does one run at a time."""

    engine: Engine
    settings: Settings
    reranker: Engine | None = None
    threads: int = 1
    strict: bool = False  # stop at a sentence that would get a flat tree
    passes: Sequence[TreePass] = ()
    root: str = ROOT_LABEL  # of what `parses` gives
    analyse: Analyse | None = None
    _warned_tags: set[str | None] = field(default_factory=set)

    def __post_init__(self) -> None:
        check_threads(self.threads)
        check_root(self.root, "root")

    @property
    def batch_tokens(self) -> int:
        width = max(self.settings.beam, self.settings.k_best)
        return max(1, min(_LARGEST_BATCH, _BATCH_WORK // width))

    def parses(self, sentences: Iterable[Sentence]) -> Iterator[list[Parse]]:
        """Each sentence's trees, best first. It warns of any sentence that gets a flat tree."""
        batches: Iterator[ParsedBatch] = self.run(sentences)
        for parsed in batches:
            self.warn(parsed.failures.values(), parsed.strange_tags)
            yield from map(parsed.parses, range(len(parsed.sentences)), repeat(self.root))

    def documents(self, documents: Iterable[list[Sentence]]) -> Iterator[list[Parse]]:
        """The best trees of each document's sentences. A batch may span many documents."""
        counts: deque[int] = deque()

        def sentences() -> Iterator[Sentence]:
            for document in documents:
                counts.append(len(document))
                yield from document or [Sentence([], "")]  # so that empty ones fill batches too

        best = map(itemgetter(0), self.parses(sentences()))
        for first in best:
            count = counts.popleft()
            yield [first, *islice(best, count - 1)] if count else []

    def run(self, items: Iterable[Sentence | Mark]) -> Generator[ParsedBatch | Mark, None, None]:
        """A mark, which is anything but a sentence, ends a batch and comes out in its place."""
        self._batch: list[Sentence] = []
        self._size, limit = 0, self.batch_tokens
        self._queue = queue = InOrder[Any](self.threads, _AHEAD)
        self._abandoned = abandoned = Event()
        reads_only_tags = self.engine.model.config.network.vocabulary == "tags"
        try:
            for item in items:
                if isinstance(item, Sentence):
                    if reads_only_tags:
                        require_tags(item)
                    if item.spans:
                        require_possible(item, self.engine.model.grammar)
                    self._batch.append(item)
                    self._size += len(item.tokens) + 1
                    if self._size < limit:
                        continue
                    self._submit()
                else:
                    self._submit()
                    queue.put(item)
                yield from self._finish(wait_for_all=False)
            yield from self.drain()
        except GardenpathError:
            yield from self.drain()  # what came before the bad input is not lost
            raise
        finally:
            abandoned.set()
            queue.close()

    def drain(self) -> Iterator[Any]:
        """Finish all that `run` has read. Its input may ask for this before it waits for more."""
        self._submit()
        return self._finish(wait_for_all=True)

    def _submit(self) -> None:
        if self._batch:
            self._queue.submit(partial(self.parse, self._batch, self._abandoned.is_set))
            self._batch, self._size = [], 0

    def _finish(self, wait_for_all: bool) -> Iterator[Any]:
        for done in self._queue.results(wait_for_all):
            if self.strict and isinstance(done, ParsedBatch) and done.failures:
                self._queue.abandon()
                index, failure = min(done.failures.items())
                yield done.before(index)
                raise GardenpathError(f"{failure}; mend it, or leave out --strict")
            yield done

    def warn(self, failures: Iterable[str], strange_tags: StrangeTags) -> None:
        warned = self._warned_tags
        for tag, message in strange_tags.items():
            if tag not in warned and len(warned) < _MOST_WARNINGS:
                warned.add(tag)
                warn(message if len(warned) < _MOST_WARNINGS else f"{message}, and names no more")
        for failure in failures:
            warn(f"{failure}; it gets a flat tree")

    def parse(self, batch: list[Sentence], abandoned: Callable[[], bool] = bool) -> ParsedBatch:
        settings, model = self.settings, self.engine.model
        if self.reranker:
            settings = replace(settings, k_best=max(settings.k_best, settings.beam))
        fit = [i for i, sentence in enumerate(batch) if 0 < len(sentence.tokens) <= MAX_TOKENS]
        tags, strange_tags = tag_numbers([batch[i] for i in fit], model)
        sentences = [batch[i].tokens for i in fit]
        if any(spans := [batch[i].spans for i in fit]):
            found = derive_with_spans(self.engine, sentences, spans, settings, tags, abandoned)
        else:
            found = self.engine.derive(sentences, settings, tags, abandoned)
        if model.config.network.heads and settings.k_best > 1:  # heads do not show in a tree
            brackets = self.engine.trees(sentences, found).brackets()
            keys = list(zip(found.finished["sentence"], brackets, strict=True))
            firsts = {key: number for number, key in reversed(list(enumerate(keys)))}
            found = found.take(np.array(sorted(firsts.values()), int))
        if self.reranker and not abandoned():
            found = reranking.rerank(self.engine, self.reranker, sentences, found, abandoned)
        trees = self.engine.trees(sentences, found.best(self.settings.k_best))
        places = {index: place for place, index in enumerate(fit)}
        ranked = [trees.of_sentence(places[i]) if i in places else () for i in range(len(batch))]
        failures = {
            index: f"{sentence.where}: {_failure(sentence)}"
            for index, sentence in enumerate(batch)
            if sentence.tokens and not ranked[index]
        }
        for tree_pass in self.passes:
            if not abandoned():
                trees = tree_pass.apply(trees)
        language = model.conventions.language
        return ParsedBatch(batch, trees, ranked, failures, strange_tags, language, self.analyse)


def _failure(sentence: Sentence) -> str:
    if len(sentence.tokens) > MAX_TOKENS:
        return f"this sentence has {len(sentence.tokens):,} tokens, and the limit is {MAX_TOKENS:,}"
    return "the search found no tree for this sentence"
