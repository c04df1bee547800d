"""A parsing job on a Dask cluster. Only this process reads and writes: workers need no files."""

import logging
import pickle
import uuid
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

from gardenpath.batching import in_batches
from gardenpath.corpus.job import CountBytes, End, Events, FormattedBatch, Job, with_end
from gardenpath.errors import GardenpathError, missing_extra, warn
from gardenpath.io.document import Document
from gardenpath.io.sources import Source
from gardenpath.text.cutting import Sentence

try:
    import dask
    import distributed
    from distributed.comm import CommClosedError
except ImportError:
    raise missing_extra("--cluster", "dask") from None

LOCAL = "local"

_BATCHES_IN_A_PIECE = 8
_CHARACTERS_IN_A_TOKEN = 5
_PIECES_AHEAD = 6  # for each thread of the cluster; the ends of inputs count too
_LOOPBACK = "127.0.0.1"
# Dask keeps its last thousand messages for debugging, and ours hold the text.
_SHORT_LOGS = {"distributed.admin.low-level-log-length": 10}

Piece = list[Document] | list[Sentence]
# An End stands for bad input. An error stops the whole job.
Done = list[FormattedBatch | End | GardenpathError]


class _Holder(distributed.WorkerPlugin):
    """Gives the job to each worker, also to one that joins later or takes a dead one's place."""

    def __init__(self, job: Job) -> None:
        self.job = job


def run_on_cluster(
    job: Job, sources: Iterable[Source], count_bytes: CountBytes, address: str
) -> Events:
    """A local cluster has as many workers as the job has threads."""
    name = f"gardenpath-{uuid.uuid4().hex}"
    with _client(address, job.options["threads"]) as client, ExitStack() as cleanup:
        client.register_plugin(_Holder(replace(job, options=job.options | {"threads": 1})), name)
        cleanup.callback(_unregister, client, name)
        cut = partial(_pieces, job)
        pieces = (piece for source in sources for piece in job.read(source, cut, count_bytes))
        yield from _events(_in_order(client, name, pieces))


@contextmanager
def _client(address: str, workers: int) -> Iterator[Any]:
    with dask.config.set(_SHORT_LOGS), ExitStack() as cleanup:
        cluster: Any = address
        if address == LOCAL:
            cluster = distributed.LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host=_LOOPBACK,
                dashboard_address=f"{_LOOPBACK}:0",  # Dask opens this port even with no dashboard
                scheduler_kwargs={"dashboard": False},
                memory_limit=None,
                silence_logs=logging.CRITICAL,
            )
            cleanup.enter_context(cluster)
        try:
            client = cleanup.enter_context(distributed.Client(cluster, set_as_default=False))
        except (OSError, ValueError) as error:
            raise GardenpathError(
                f"cannot reach a Dask scheduler at {address!r} ({error}): "
                f"give --cluster an address such as tcp://HOST:8786, or {LOCAL}"
            ) from None
        if not client.nthreads():
            warn(f"the cluster at {address} has no workers yet; the job waits for one")
        try:
            yield client
        except (distributed.KilledWorker, CancelledError, CommClosedError) as error:
            raise GardenpathError(
                f"the cluster failed ({error}): see its log, and run this again"
            ) from None


def _unregister(client: Any, name: str) -> None:
    if client.status == "running":
        with suppress(OSError):
            client.unregister_worker_plugin(name)


def _pieces(job: Job, documents: Iterable[Document]) -> Iterator[Piece]:
    """Workers cut lines and rows into tokens. Running text is cut here, so they can share it."""
    tokens = _BATCHES_IN_A_PIECE * job.pipeline().batch_tokens
    for is_short, run in groupby(documents, lambda each: bool(each.row) or each.layout != "text"):
        if is_short:
            yield from in_batches(run, _CHARACTERS_IN_A_TOKEN * tokens, lambda d: len(d.text) + 1)
        else:
            yield from in_batches(job.sentences(run), tokens, lambda s: len(s.tokens) + 1)


def _in_order(client: Any, name: str, pieces: Iterable[Piece | End]) -> Iterator[Done | End]:
    running: deque[Any] = deque()
    ahead = 0

    def finish(leaving: int) -> Iterator[Done | End]:
        while len(running) > leaving:
            oldest = running.popleft()
            yield oldest if isinstance(oldest, End) else oldest.result()

    for number, piece in enumerate(pieces):
        if not isinstance(piece, End):
            # As bytes, or Dask would search every token for a future.
            data = pickle.dumps(piece)
            piece = client.submit(_parse, name, data, key=f"{name}-{number}", priority=-number)
        running.append(piece)
        if len(running) > ahead:  # the cluster may have grown
            ahead = _PIECES_AHEAD * max(1, sum(client.nthreads().values()))
        yield from finish(ahead)
    yield from finish(0)


def _parse(name: str, piece: bytes) -> Done:
    """Runs on a worker."""
    job = distributed.get_worker().plugins[name].job
    given = pickle.loads(piece)
    items = with_end(job.sentences(given) if isinstance(given[0], Document) else given)
    done: Done = []
    try:
        for item in job.pipeline().run(items):
            if not isinstance(item, End) or item.error:
                done.append(job.event(item))
    except GardenpathError as error:
        done.append(error)
    return done


def _events(finished: Iterable[Done | End]) -> Events:
    """Once a worker has met bad input, the later pieces of that input count for nothing."""
    failed = False
    for done in finished:
        if isinstance(done, End):
            if not failed:
                yield done
            failed = False
        elif not failed:
            for event in done:
                if isinstance(event, GardenpathError):
                    raise event
                failed = isinstance(event, End)
                yield event
