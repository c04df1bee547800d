"""All the inputs to one output."""

from collections.abc import Sequence
from contextlib import closing

from gardenpath.corpus.job import End, FormattedBatch, Job, run_here
from gardenpath.corpus.progress import reporting
from gardenpath.files.reading import StrPath
from gardenpath.io.sources import Source
from gardenpath.io.writers.targets import STANDARD_OUTPUT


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

        if cluster:
            from gardenpath.corpus.cluster import run_on_cluster

            events = run_on_cluster(job, sources, progress.count_bytes, cluster)
        else:
            events = run_here(job, sources, progress.count_bytes, answer)
        with closing(events):
            for event in events:
                answer(event)
