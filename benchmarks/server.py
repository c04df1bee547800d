"""Time `gardenpath serve` on the loopback address, beside `parse_texts` on the same paragraphs.

    python -m benchmarks.server TEXT [--requests N] [--threads N] [--annotators NAMES]

TEXT is prose with blank lines between its paragraphs. The benchmark starts a server of its own, and
talks to nothing else. The two take turns, so that a change in the machine's speed falls on both.
The exit status is 1 if a request fails, or if the server's memory grows.
"""

import argparse
import asyncio
import json
import re
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlencode

import psutil  # which Dask brings

import gardenpath
from benchmarks.speed.samples import paragraphs
from gardenpath.threads import default_threads

HOST = "127.0.0.1"
CLIENTS = 16
ROUNDS = 10
WORDS = 50_000  # that are read from TEXT
SHORTEST, LONGEST = 30, 300  # words of a paragraph; the shorter ones are mostly headings
OWN_PARAGRAPHS = 1_500  # for each turn of parse_texts
SINGLE_SENTENCES = 2_000
SECONDS_A_TURN = 120
GROWTH = 1.1  # the most that memory may grow after the second round


@contextmanager
def started_server(model: str, threads: int) -> Iterator[tuple[int, psutil.Process]]:
    flags = ["--host", HOST, "--port", "0", "-m", model, "--threads", str(threads)]
    command = [sys.executable, "-m", "gardenpath", "serve", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            if not (found := re.search(r":(\d+);", line := server.stderr.readline())):
                sys.exit(f"the server did not start: {line}")
            yield int(found[1]), psutil.Process(server.pid)
        finally:
            server.send_signal(signal.SIGINT)
            sys.stderr.write(server.communicate()[1])


def request_for(text: str, annotators: str) -> bytes:
    query = urlencode({"properties": json.dumps({"annotators": annotators})})
    body = text.encode()
    head = f"POST /?{query} HTTP/1.1\r\nHost: {HOST}\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body


async def client(port: int, requests: Iterator[bytes]) -> list[float | None]:
    """The seconds that each request took, or None. It is bare, since it shares the cores."""
    reader, writer = await asyncio.open_connection(HOST, port)
    times: list[float | None] = []
    for request in requests:
        start = time.perf_counter()
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        is_good = head.startswith(b"HTTP/1.1 200") and b'"tokens"' in body
        times.append(time.perf_counter() - start if is_good else None)
    writer.close()
    return times


def sent(port: int, requests: Sequence[bytes], clients: int) -> list[float | None]:
    async def together() -> list[list[float | None]]:
        unsent = iter(requests)
        async with asyncio.timeout(SECONDS_A_TURN):
            return await asyncio.gather(*(client(port, unsent) for _ in range(clients)))

    return [seconds for times in asyncio.run(together()) for seconds in times]


def main() -> int:
    flags = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    flags.add_argument("text", type=Path)
    flags.add_argument("-m", "--model", default="english")
    flags.add_argument("--requests", type=int, default=50_000)
    flags.add_argument("--threads", type=int, default=default_threads(), help="of the server")
    flags.add_argument("--annotators", default="tokenize,ssplit,pos,parse")
    arguments = flags.parse_args()

    texts = [t for t in paragraphs(arguments.text, WORDS) if SHORTEST <= len(t.split()) <= LONGEST]
    parser, annotators = gardenpath.load(arguments.model), arguments.annotators
    parse_texts = partial(parser.parse_texts, dependencies=bool(re.search("lemma|dep", annotators)))
    parsed = list(parse_texts(texts))
    tokens = [sum(len(parse.leaves()) for parse in parses) for parses in parsed]
    requests = [request_for(text, annotators) for text in texts]
    sentences = [request_for(parse.text, annotators) for parses in parsed for parse in parses]
    del parsed
    print(f"{len(texts)} paragraphs of {statistics.mean(tokens):.0f} tokens on average")

    def own_rate(chosen: list[int], threads: int) -> float:
        start = time.perf_counter()
        for _ in parse_texts((texts[i] for i in chosen), threads=threads):
            pass
        return sum(tokens[i] for i in chosen) / (time.perf_counter() - start)

    order, memory = cycle(range(len(texts))), []
    ratios: dict[int, list[float]] = {1: [], arguments.threads: []}  # by the threads of parse_texts
    with started_server(arguments.model, arguments.threads) as (port, process):
        failures = sent(port, requests[:100], CLIENTS).count(None)  # it waits for the model
        for _ in range(ROUNDS):
            chosen, start = list(islice(order, arguments.requests // ROUNDS)), time.perf_counter()
            failures += sent(port, [requests[i] for i in chosen], CLIENTS).count(None)
            served = sum(tokens[i] for i in chosen) / (time.perf_counter() - start)
            memory.append(process.memory_info().rss / 1e6)
            print(f"server: {memory[-1]:.0f} MB, {served:,.0f} tokens/s", end="")
            for threads, found in ratios.items():
                found.append(served / (rate := own_rate(chosen[:OWN_PARAGRAPHS], threads)))
                print(f"; parse_texts(threads={threads}): {rate:,.0f}", end="")
            print(flush=True)
        times = sent(port, list(islice(cycle(sentences), SINGLE_SENTENCES)), 1)
    failures += times.count(None)
    percentiles = statistics.quantiles((1000 * each for each in times if each), n=100)
    for threads, found in ratios.items():
        share = statistics.median(found)
        print(f"{CLIENTS} clients get {share:.2f} of the rate of parse_texts(threads={threads})")
    print(f"failures: {failures}; memory after round 2: {memory[1]:.0f} MB, last: {memory[-1]:.0f}")
    print(f"one sentence: median {percentiles[49]:.1f} ms, 99th percentile {percentiles[98]:.1f}")
    return int(failures > 0 or memory[-1] > GROWTH * memory[1])


if __name__ == "__main__":
    sys.exit(main())
