"""Where one model's requests wait for a thread. Short ones that wait together share a batch."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice, repeat, takewhile
from threading import Lock
from typing import Any, NamedTuple, TypeVar

from gardenpath.errors import GardenpathError
from gardenpath.parser import Parser, model_of
from gardenpath.serve import limits
from gardenpath.serve.corenlp.annotation import ROOT
from gardenpath.serve.corenlp.cutting import Tokens, cut
from gardenpath.serve.corenlp.properties import ANNOTATORS, Wishes
from gardenpath.serve.models import OfferedModel
from gardenpath.trees.parse import Parse

FROM_DEPENDENCIES = frozenset({"lemma", "depparse"})
_BATCH_CHARACTERS = 2 * limits.SHORT_CHARACTERS

T = TypeVar("T")
# It makes the answer, in the thread that parses. A parse is None if only tokens were asked for.
Answerer = Callable[[str, Wishes, Sequence[Tokens], Iterable[Any]], T]


class _Job(NamedTuple):
    text: str
    wishes: Wishes
    answerer: Answerer[Any]
    answer: Future[Any]

    @property
    def needs(self) -> tuple[bool, bool]:
        """Trees, and dependencies. The jobs of a batch agree on both."""
        asked = self.wishes.annotators
        return "pos" in asked, not asked.isdisjoint(FROM_DEPENDENCIES)


class ModelQueues:
    def __init__(self, model: OfferedModel, threads: int) -> None:
        self._model = model
        self._short = _Queue(limits.Capacity(limits.SHORT_REQUESTS, "short texts"), threads)
        self._long = _Queue(
            limits.Capacity(limits.LONG_REQUESTS, "long texts"), limits.LONG_THREADS
        )

    async def answer(self, text: str, wishes: Wishes, answerer: Answerer[T]) -> T:
        queue = self._short if len(text) <= limits.SHORT_CHARACTERS else self._long
        with queue.capacity.taken():
            parser = await self._model.parser()
            wishes = wishes._replace(annotators=self._annotators(wishes.annotators))
            answer: Future[T] = Future()
            queue.put(parser, _Job(text, wishes, answerer, answer))
            return await asyncio.wrap_future(answer)

    def _annotators(self, asked: frozenset[str]) -> frozenset[str]:
        lacking = frozenset() if self._model.has_dependencies else FROM_DEPENDENCIES
        if refused := sorted(asked & lacking):
            raise GardenpathError(
                f"the model {self._model.name} has no annotator {', '.join(map(repr, refused))}: "
                "leave that out, or give the model a converter with gardenpath train --dependencies"
            )
        return asked or frozenset(ANNOTATORS) - lacking

    def close(self) -> None:
        for queue in self._short, self._long:
            queue.pool.shutdown(wait=False, cancel_futures=True)


class _Queue:
    """A free thread takes what is waiting, so a request that comes alone is not held back."""

    def __init__(self, capacity: limits.Capacity, threads: int) -> None:
        self.capacity, self.pool = capacity, ThreadPoolExecutor(threads)
        self._waiting: deque[_Job] = deque()
        self._lock = Lock()

    def put(self, parser: Parser, job: _Job) -> None:
        with self._lock:
            self._waiting.append(job)
        self.pool.submit(self._work, parser)

    def _work(self, parser: Parser) -> None:
        if not (jobs := self._next_batch()):
            return
        try:
            for job, answer in zip(jobs, _answers(parser, jobs), strict=True):
                with suppress(InvalidStateError):  # it was cancelled
                    job.answer.set_result(answer)
        except Exception as error:
            for job in jobs:
                with suppress(InvalidStateError):
                    job.answer.set_exception(error)

    def _next_batch(self) -> list[_Job]:
        with self._lock:
            if not self._waiting:
                return []
            jobs = [self._waiting.popleft()]
            needs, size = jobs[0].needs, len(jobs[0].text)
            for _ in range(len(self._waiting)):
                job = self._waiting.popleft()
                if job.needs == needs and size + len(job.text) <= _BATCH_CHARACTERS:
                    jobs.append(job)
                    size += len(job.text)
                else:
                    self._waiting.append(job)
            return jobs


def _answers(parser: Parser, jobs: Sequence[_Job]) -> Iterator[Any]:
    conventions, (needs_trees, dependencies) = model_of(parser).conventions, jobs[0].needs
    texts = [cut(job.text, job.wishes, conventions) for job in jobs]
    parses: Iterator[Parse | None] = repeat(None)
    if needs_trees:
        words = (sentence.words for sentences in texts for sentence in sentences)
        wanted = takewhile(lambda _: not all(job.answer.cancelled() for job in jobs), words)
        parses = parser.parse_many(wanted, root=ROOT, dependencies=dependencies)
    for job, sentences in zip(jobs, texts, strict=True):
        yield job.answerer(job.text, job.wishes, sentences, islice(parses, len(sentences)))
