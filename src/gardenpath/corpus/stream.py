"""Running a job as one stream of events, and writing that to one output."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing

from gardenpath.corpus.job import CountBytes, End, Events, FormattedBatch, Job
from gardenpath.corpus.progress import reporting
from gardenpath.files.reading import StrPath
from gardenpath.io.sources import Source
from gardenpath.io.writers.targets import STANDARD_OUTPUT
from gardenpath.text.cutting import Sentence


def fill_stream(job: Job, sources: Sequence[Source], output: StrPath, cluster: str | None) -> None:
    paths = [source.path for source in sources]
    with (
        reporting(job.pipeline(), paths, output == STANDARD_OUTPUT) as progress,
        job.writer.open(output) as write,
    ):

        def answer(event: FormattedBatch | End) -> None:
            if isinstance(event, FormattedBatch):
                progress.add(event)
                write(event.text)
            elif event.error:
                raise event.error

        with closing(run_job(job, sources, progress.count_bytes, cluster, answer)) as events:
            for event in events:
                answer(event)


def run_job(
    job: Job,
    sources: Iterable[Source],
    count_bytes: CountBytes,
    cluster: str | None,
    answer: Callable[[FormattedBatch | End], None] | None = None,
) -> Events:
    """The events of all the inputs in order, made on a cluster or in this process.

    Those that are due when a pipe has nothing more to read go to `answer` instead, since its writer
    may be waiting for them.
    """
    if cluster:
        from gardenpath.corpus.cluster import run_on_cluster

        yield from run_on_cluster(job, sources, count_bytes, cluster)
        return
    pipeline = job.pipeline()

    def before_waiting() -> None:
        if answer:
            for event in map(job.event, pipeline.drain()):
                answer(event)

    def items() -> Iterator[Sentence | End]:
        for source in sources:
            yield from job.read(source, job.sentences, count_bytes, before_waiting)

    with closing(pipeline.run(items())) as done:
        yield from map(job.event, done)
