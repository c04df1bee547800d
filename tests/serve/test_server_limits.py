"""The guard, the queues, the limits and the command."""

import asyncio
import os
import re
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import psutil
import pytest
import requests
from commands import run, start
from servers import annotate, running
from starlette.exceptions import HTTPException

import gardenpath
from gardenpath.model.storage import model_path
from gardenpath.serve import limits
from gardenpath.serve.listening import listen
from gardenpath.serve.patterns import PatternRunner

LONG = "Owls sleep. " * (limits.SHORT_CHARACTERS // 10)


def until(is_so):
    for _ in range(6000):
        if is_so():
            return
        time.sleep(0.01)
    pytest.fail("it never came about")


@contextmanager
def holding(monkeypatch):
    """A batch that starts with "Owls" waits until the end. Gives the batches so far."""
    batches, released, parse_many = [], Event(), gardenpath.Parser.parse_many

    def held(parser, sentences, **options):
        batches.append(sentences := list(sentences))
        if sentences[0][0] == "Owls":
            released.wait()
        return parse_many(parser, sentences, **options)

    monkeypatch.setattr(gardenpath.Parser, "parse_many", held)
    try:
        yield batches
    finally:
        released.set()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "[::1]:9000", "Origin": "http://[::1]:9000"}, 200),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "site.example", "Origin": "http://site.example"}, 403),
        ({"Host": "localhost.site.example"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Origin": "http://site.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
    ],
)
def test_host_and_origin(server, headers, status):
    for method, path in ("POST", "/"), ("GET", "/ping"):
        answer = requests.request(method, server.url + path, headers=headers)
        assert answer.status_code == status
        assert "access-control-allow-origin" not in answer.headers


def test_a_public_server_answers_to_addresses_and_to_its_names(server):
    with running(server.app.state.models, host="0.0.0.0", other_names=["Parser"]) as public:
        for host, status in ("192.0.2.1:80", 200), ("parser", 200), ("site.example", 403):
            assert requests.get(f"{public.url}/live", headers={"Host": host}).status_code == status


def test_too_large_a_body(server):
    body = b" " * (limits.BODY_BYTES + 1)
    for sent in body, iter([body[:10], body[10:]]):
        answer = requests.post(server.url, sent)
        assert answer.status_code == 413 and "1,000,000 bytes" in answer.text
    assert requests.post(server.url, body[1:]).json() == {"sentences": []}


def test_requests_that_wait_share_a_batch_and_one_more_is_refused(server, monkeypatch, english):
    texts = ["Owls sleep.", "Go home.", "It rains. We stay.", "Why not?"]
    monkeypatch.setattr(limits, "SHORT_REQUESTS", len(texts))
    with running(server.app.state.models) as small, ThreadPoolExecutor(4) as clients:
        with holding(monkeypatch) as batches:
            answers = [clients.submit(annotate, small, texts[0])]
            until(lambda: batches)
            answers += [clients.submit(annotate, small, text) for text in texts[1:]]
            until(lambda: len(small.app.state.queues["english"]._short._waiting) == 3)
            refusal = annotate(small, "Stop.")
            assert refusal.status_code == 503 and refusal.headers["Retry-After"] == "1"
        for text, answer in zip(texts, answers, strict=True):
            trees = [str(parse) for parse in english.parse_text(text, root="ROOT")]
            assert [each["parse"] for each in answer.result().json()["sentences"]] == trees
        assert list(map(len, batches)) == [1, 4]
        assert annotate(small, "Stop.").ok


def test_a_slow_job_blocks_nothing(server, monkeypatch):
    with ThreadPoolExecutor(1) as clients:
        with holding(monkeypatch) as batches:
            slow = clients.submit(annotate, server, LONG, annotators="pos")
            until(lambda: batches)
            assert requests.get(f"{server.url}/ready").text == "ready\n"
            assert annotate(server, "Go.").ok and not slow.done()
        assert len(slow.result().json()["sentences"]) == LONG.count(".")


def test_an_endless_pattern_is_stopped(server, monkeypatch):
    def search(pattern):
        return requests.post(f"{server.url}/tregex", "a" * 60, params={"pattern": pattern})

    assert search("NP").ok
    searchers = [p for p in psutil.Process().children() if "anyio.to_process" in p.cmdline()]
    with monkeypatch.context() as patch:
        patch.setattr(limits, "PATTERN_SECONDS", 0.3)
        answer = search("/^(a+)+b/")
    assert answer.status_code == 503 and "limit of 0.3 seconds" in answer.text
    until(lambda: not all(process.is_running() for process in searchers))


def test_a_search_whose_process_dies():
    with pytest.raises(HTTPException, match="the search was ended"):
        asyncio.run(PatternRunner().run(os._exit, 1))


def test_a_model_that_cannot_be_loaded(tmp_path):
    (path := tmp_path / "mine.gp").write_text("no model")
    with running([path]) as broken:
        for answer in annotate(broken, "Go."), requests.get(f"{broken.url}/ready"):
            assert answer.status_code == 503 and "mine cannot be used" in answer.text
        assert requests.get(f"{broken.url}/live").ok
    assert "is not a gardenpath model" in run("serve", "-m", path).err


def test_the_commands_refusals(tmp_path, monkeypatch):
    with listen("127.0.0.1", 0) as taken:
        assert "choose another with --port" in run("serve", "--port", taken.getsockname()[1]).err
    assert "--port must be" in run("serve", "--port", 70000).err
    twin = shutil.copy(model_path("spanish"), tmp_path)
    assert "two models would be named spanish" in run("serve", "-m", twin).err
    monkeypatch.setattr("gardenpath.cli.commands.serve.find_spec", lambda name: None)
    assert "the extra 'serve'" in run("serve").err


def test_listening_beyond_loopback_is_warned_of(monkeypatch):
    monkeypatch.setattr("gardenpath.serve.guard.is_loopback", lambda host: False)
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    assert "no log-in" in run("serve", "--port", 0).err


def test_ctrl_c_ends_the_command_cleanly(server):
    def heeding_ctrl_c():  # a shell's background job ignores it
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options = {"text": True, "process_group": 0, "preexec_fn": heeding_ctrl_c}
    with start("serve", "--port", 0, **options) as command, ThreadPoolExecutor(1) as clients:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", command.stderr.readline())[0]
            assert requests.post(f"{url}/tregex?pattern=VP", "Go.").json()["sentences"][0]
            [searcher] = psutil.Process(command.pid).children()
            idle, query = searcher.cpu_times().user, {"pattern": "/^(a+)+b/"}
            endless = clients.submit(requests.post, f"{url}/tregex", "a" * 60, params=query)
            until(lambda: searcher.cpu_times().user > idle + 0.1)
        finally:
            os.killpg(command.pid, signal.SIGINT)  # as a terminal does
        assert endless.result().status_code == 503
        assert command.communicate() == ("", "") and command.returncode == 0
