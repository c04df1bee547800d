"""Where one model's requests wait for a thread. Short ones that wait together share a batch."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, repeat, takewhile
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
    parser: Parser
    text: str
    wishes: Wishes
    answerer: Answerer[Any]
    answer: asyncio.Future[Any]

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
            answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
            queue.put(_Job(parser, text, wishes, answerer, answer))
            return await answer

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
            queue.pool.shutdown(wait=False)


class _Queue:
    """It lives in the event loop, and hands batches to its threads."""

    def __init__(self, capacity: limits.Capacity, threads: int) -> None:
        self.capacity, self.pool, self._threads = capacity, ThreadPoolExecutor(threads), threads
        self._waiting: list[_Job] = []
        self._running: dict[asyncio.Future[list[Any]], list[_Job]] = {}

    def put(self, job: _Job) -> None:
        self._waiting.append(job)
        asyncio.get_running_loop().call_soon(self._start_batches)  # others may have come with it

    def _start_batches(self) -> None:
        self._waiting = [job for job in self._waiting if not job.answer.cancelled()]
        while len(self._running) < self._threads and self._is_worth_starting():
            jobs = self._next_batch()
            batch = asyncio.get_running_loop().run_in_executor(self.pool, _answers, jobs)
            self._running[batch] = jobs
            batch.add_done_callback(self._finish)

    def _is_worth_starting(self) -> bool:
        """Small batches are slow, so beside those that run we start none that is smaller still."""
        return len(self._waiting) >= min(map(len, self._running.values()), default=1)

    def _next_batch(self) -> list[_Job]:
        first, *others = self._waiting
        jobs, size, self._waiting = [first], len(first.text), []
        for job in others:
            if job.needs == first.needs and size + len(job.text) <= _BATCH_CHARACTERS:
                jobs.append(job)
                size += len(job.text)
            else:
                self._waiting.append(job)
        return jobs

    def _finish(self, batch: asyncio.Future[list[Any]]) -> None:
        for place, job in enumerate(self._running.pop(batch)):
            if job.answer.cancelled():
                continue
            if error := batch.exception():
                job.answer.set_exception(error)
            else:
                job.answer.set_result(batch.result()[place])
        self._start_batches()


def _answers(jobs: Sequence[_Job]) -> list[Any]:
    parser, (needs_trees, dependencies) = jobs[0].parser, jobs[0].needs
    texts = [cut(job.text, job.wishes, model_of(parser).conventions) for job in jobs]
    parses: Iterator[Parse | None] = repeat(None)
    if needs_trees:
        words = (sentence.words for sentences in texts for sentence in sentences)
        wanted = takewhile(lambda _: not all(job.answer.cancelled() for job in jobs), words)
        parses = parser.parse_many(wanted, root=ROOT, dependencies=dependencies)
    return [
        job.answerer(job.text, job.wishes, sentences, islice(parses, len(sentences)))
        for job, sentences in zip(jobs, texts, strict=True)
    ]
