"""Running the command, in this process or in another."""

import contextlib
import io
import json
import re
import subprocess
import sys
from typing import NamedTuple
from unittest import mock

from toy_treebank import toy_trees

from gardenpath.cli.main import main

COMMAND = [sys.executable, "-m", "gardenpath"]


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return self.out.split("\n")[:-1]

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


def run(*arguments, stdin=b""):
    data = stdin.encode() if isinstance(stdin, str) else stdin
    out, err = io.TextIOWrapper(io.BytesIO(), "ascii"), io.StringIO()
    with (
        mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(data))),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        status = main([str(argument) for argument in arguments])
    # Whichever test first needs a kernel would otherwise hear of its compiling.
    messages = re.sub(r"gardenpath: compiling .*\n", "", err.getvalue())
    return Run(status, out.buffer.getvalue().decode(), messages)


def start(*arguments, **keywords):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes | keywords)


def toy_lines(count, seed=5):
    return "".join(" ".join(tree.leaves()) + "\n" for tree in toy_trees(count, seed))
