"""Turning a row into a command, and measuring its speed and its F1."""

import hashlib
import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median
from typing import Any

import gardenpath
from benchmarks.languages import written
from benchmarks.speed.peers import VARIABLES, peer_program
from benchmarks.speed.processes import CORES, ONE_CORE, Finished, run
from benchmarks.speed.samples import Sentence, count_tokens, sample
from benchmarks.speed.settings import ROUNDS, SUPAR, Row
from gardenpath.loading import load_model
from gardenpath.text.spelling import plain
from recipes.masc import mend

Figures = dict[str, Any]

GARDENPATH = (sys.executable, "-m", "gardenpath")
COMPILING = "compiling"  # the command says so on standard error
_ONE_SENTENCE = [Sentence(["Anna", "."], "Anna.")]  # in any language


@dataclass(frozen=True)
class Command:
    """It takes a file of sentences as its last argument."""

    program: tuple[str, ...]
    flags: tuple[str, ...] = ()  # these have no bearing on its start-up
    reads_tokens: bool = False
    line_for_line: bool = True
    cores: tuple[int, ...] = ONE_CORE
    variables: tuple[tuple[str, str], ...] = ()


Job = tuple[Command, list[Sentence]]


@dataclass
class Bench:
    treebanks: Path
    folder: Path  # for inputs and outputs
    peers: Path  # their environment
    scale: float  # of every sample; less than 1 only to try the benchmark out
    _dev: dict[str, list[Sentence]] = field(default_factory=dict)

    def command(self, row: Row, input: str = "lines") -> Command:
        if row.command == "peer":
            program = peer_program(self.peers, self.treebanks / "masc/train.trees", row.model)
            return Command(program, (), row == SUPAR, row == SUPAR, variables=VARIABLES)
        first, flags = [*GARDENPATH, row.command, "--model", row.model], []
        words = [*row.flags.split(), "--input", input, "--threads", str(row.threads)]
        for pair in zip(words[::2], words[1::2], strict=True):
            loads_more = pair[0] in ("--precision", "--rerank", "--measures")
            (first if loads_more else flags).extend(pair)
        parses, cores = row.command == "parse", CORES[-row.threads :]
        return Command(tuple(first), tuple(flags), input == "tokens", parses, cores)

    def dev(self, row: Row) -> list[Sentence]:
        """Also writes the gold trees, where `f1` finds them."""
        if row.treebank not in self._dev:
            trees = list(gardenpath.read_trees(self.treebanks / row.treebank / "dev.trees"))
            trees = trees[:: round(1 / self.scale)]
            if row.treebank == "masc":
                trees = list(map(mend, trees))
                sentences = list(map(Sentence.of, trees))
            else:
                conventions = load_model(row.model).conventions
                sentences = [
                    Sentence(tree.leaves(), written(list(map(plain, tree.leaves())), conventions))
                    for tree in trees
                ]
            self._gold(row).write_text("".join(f"{tree}\n" for tree in trees), "utf-8")
            self._dev[row.treebank] = sentences
        return self._dev[row.treebank]

    def _gold(self, row: Row) -> Path:
        return self.folder / f"{row.treebank}.trees"

    def job(self, row: Row) -> Job:
        return self.command(row), sample(self.dev(row), row.tokens * self.scale)

    def file_of(self, text: str) -> Path:
        path = self.folder / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.txt"
        path.write_text(text, "utf-8")
        return path

    def run(self, command: Command, sentences: Sequence[Sentence] = _ONE_SENTENCE) -> Finished:
        """A run that had to compile is run again."""
        lines = (" ".join(s.tokens) if command.reads_tokens else s.text for s in sentences)
        path = self.file_of("".join(f"{line}\n" for line in lines))
        arguments = [*command.program, *command.flags, path]
        for _ in range(2):
            finished = run(arguments, command.cores, dict(command.variables))
            if COMPILING not in finished.messages:
                break
        if command.line_for_line and finished.output.count("\n") != len(sentences):
            sys.exit(f"this command lost sentences: {' '.join(map(str, arguments))}")
        return finished

    def f1(self, row: Row) -> float:
        """From the gold tokens of the whole dev set. Nothing is timed, so it uses every core."""
        command = self.command(row._replace(threads=len(CORES)), "tokens")
        trees = self.file_of(self.run(command, self.dev(row)).output)
        scores = run([*GARDENPATH, "eval", "--json", self._gold(row), trees], CORES).output
        return float(json.loads(scores)["f1"])

    def in_turns(self, jobs: Mapping[str, Job]) -> dict[str, Figures]:
        """Medians. The jobs take turns, so that a slow spell of the machine falls on all."""
        rounds = [self._round(jobs) for _ in range(ROUNDS if self.scale == 1 else 1)]
        figures = {}
        for name in jobs:
            runs = [each[name] for each in rounds]
            figures[name] = {key: median(one[key] for one in runs) for key in runs[0]}
            figures[name]["speeds"] = [one["speed"] for one in runs]
        return figures

    def _round(self, jobs: Mapping[str, Job]) -> dict[str, Figures]:
        """A speed is tokens a second over the whole command, less its start-up."""
        start_ups: dict[Command, float] = {}
        figures = {}
        for name, (command, sentences) in jobs.items():
            program = replace(command, flags=())
            if program not in start_ups:
                start_ups[program] = self.run(command).seconds
            finished = self.run(command, sentences)
            seconds = finished.seconds - start_ups[program]
            if seconds <= 0 and self.scale == 1:
                sys.exit(f"{name} took less time than its start-up: is the machine busy?")
            figures[name] = {
                "speed": count_tokens(sentences) / abs(seconds),
                "start_up": start_ups[program],
                "megabytes": finished.megabytes,
            }
        return figures
