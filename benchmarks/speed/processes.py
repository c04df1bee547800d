"""Running whole commands on chosen cores, and timing them from outside."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

CORES = tuple(sorted(os.sched_getaffinity(0)))
ONE_CORE = CORES[-1:]  # the first core takes most interrupts


class Finished(NamedTuple):
    seconds: float
    megabytes: float  # the peak of resident memory
    output: str
    messages: str


def run(
    arguments: Sequence[str | Path],
    cores: Sequence[int] = ONE_CORE,
    variables: Mapping[str, str] | None = None,
) -> Finished:
    """Standard output goes to a file, as it would in a real job."""
    environment = {**os.environ, "OMP_NUM_THREADS": str(len(cores)), **(variables or {})}
    with tempfile.TemporaryDirectory() as folder:
        usage, output = Path(folder, "usage"), Path(folder, "output")
        # A child of this process would count this process's memory as its own.
        measured = ["time", "--format=%M", f"--output={usage}", *arguments]
        pinned = ["taskset", "--cpu-list", ",".join(map(str, cores)), *measured]
        with output.open("wb") as file:
            start = time.perf_counter()
            done = subprocess.run(pinned, stdout=file, stderr=subprocess.PIPE, env=environment)
            seconds = time.perf_counter() - start
        messages = done.stderr.decode()
        if done.returncode:
            sys.exit(f"this command failed: {' '.join(map(str, arguments))}\n{messages}")
        megabytes = int(usage.read_text()) * 1024 / 1e6
        return Finished(seconds, megabytes, output.read_text("utf-8"), messages)
