"""Jobs on real Dask clusters, which the tests start on loopback."""

import logging
import os
import signal
import socket

import pytest
from commands import run, toy_lines

from gardenpath.corpus.progress import Progress
from gardenpath.decoding import pipeline

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
            **options,
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def parse(toy_model, monkeypatch):
    monkeypatch.setattr(pipeline, "_LARGEST_BATCH", 40)  # so that a small file has many pieces
    return lambda *flags, **keywords: run("parse", "-m", toy_model(), *flags, **keywords)


@pytest.mark.parametrize(
    ("flags", "text"),
    [
        ("--input text --format json --k-best 2", toy_lines(150)),
        ("--input tagged", "a/X dog/NN\n\n" * 400 + "b/Y " * 10_001),
        ("--input tokens --strict", toy_lines(80) + "a " * 10_001 + "\n" + toy_lines(80)),
        ("--input jsonl", '{"text": "Mary fell.", "id": 1}\n' * 90 + "{\n" * 2000),
        ("--input lines", toy_lines(70).encode() + b"\xff\n"),
        ("--spans s", '{"text": "Mary fell.", "s": [[5, 10]]}\n' * 90 + '{"text": "", "s": 1}'),
    ],
    ids=range(6),
)
def test_output_warnings_and_errors_are_those_of_a_plain_run(parse, client, flags, text):
    plain = parse(*flags.split(), stdin=text)
    assert plain.out
    assert parse(*flags.split(), "--cluster", client.scheduler.address, stdin=text) == plain


def test_a_bad_input_does_not_disturb_the_next(parse, client, tmp_path):
    document = '{"text": "Mary fell."}\n'
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a").write_text(document * 99 + "{\n" + document * 300 + "{\n")
    (tmp_path / "in/b").write_text(document * 200)
    flags = (
        "--input",
        "jsonl",
        "--out-dir",
        tmp_path / "out",
        "--cluster",
        client.scheduler.address,
    )
    result = parse(tmp_path / "in", *flags)
    assert result.status == 1 and "line 100" in result.err
    [output] = (tmp_path / "out").glob("[!.]*")
    assert output.read_text() == parse(tmp_path / "in/b", "--input", "jsonl").out


def test_one_file_is_shared_out_and_survives_a_killed_worker(parse, client, monkeypatch):
    text = toy_lines(1500)
    plain = parse("--input", "tokens", stdin=text)
    victims = []

    def add(self, records, add=Progress.add):
        if self.sentences > 500 and not victims:
            holders = [worker for worker, keys in client.has_what().items() if keys]
            victims.append(client.run(os.getpid, workers=holders[:1])[holders[0]])
            os.kill(victims[0], signal.SIGKILL)
        add(self, records)

    monkeypatch.setattr(Progress, "add", add)
    with distributed.get_task_stream(client) as stream:
        assert (
            parse("--input", "tokens", "--cluster", client.scheduler.address, stdin=text) == plain
        )
    assert victims and len({task["worker"] for task in stream.data}) > 1
    plugins = client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.worker_plugins))
    assert not any("gardenpath" in name for name in plugins)


def test_it_starts_a_local_cluster(parse):
    text = toy_lines(60)
    assert parse("--cluster", "local", "--threads", 1, stdin=text) == parse(stdin=text)


def test_a_scheduler_that_does_not_answer_is_an_error(parse):
    with socket.socket() as unused, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        unused.bind(("127.0.0.1", 0))
        result = parse("--cluster", f"tcp://127.0.0.1:{unused.getsockname()[1]}")
    assert result.status == 1 and "cannot reach a Dask scheduler" in result.err


def test_text_that_was_sent_is_not_kept_in_dask_s_logs():
    from gardenpath.corpus.cluster import _client

    with _client("local", 1) as client:
        assert client.scheduler_comm.recent_message_log.maxlen <= 10
        [to_worker] = client.cluster.scheduler.stream_comms.values()
        assert to_worker.recent_message_log.maxlen <= 10
