"""Turning a row into a command, and measuring its speed and its F1."""

import hashlib
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

import gardenpath
from benchmarks.languages import written
from benchmarks.speed.processes import CORES, ONE_CORE, Finished, run
from benchmarks.speed.samples import Sentence, count_tokens, sample
from benchmarks.speed.settings import ROUNDS, Row
from gardenpath.loading import load_model
from gardenpath.text.spelling import plain
from recipes.masc import mend

Figures = dict[str, Any]
Job = Callable[[], Figures]  # one timed run

GARDENPATH = (sys.executable, "-m", "gardenpath")
COMPILING = "compiling"  # the command says so on standard error
_IN_PROCESS = (sys.executable, "-P", Path(__file__).with_name("in_process.py"))
_ONE_SENTENCE = [Sentence(("Anna", "."), "Anna.")]  # in any language


@dataclass(frozen=True)
class Command:
    """It takes a file of sentences as its last argument."""

    words: tuple[str, ...]
    reads_tokens: bool
    line_for_line: bool
    cores: tuple[int, ...]
    variables: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Bench:
    treebanks: Path
    folder: Path  # for inputs and outputs
    scale: float  # of every sample; less than 1 only to try the benchmark out
    _dev: dict[str, list[Sentence]] = field(default_factory=dict)

    def command(self, row: Row, input: str = "lines") -> Command:
        words = *GARDENPATH, row.command, "--model", row.model, *row.flags.split()
        words += "--input", input, "--threads", str(row.threads)
        return Command(words, input == "tokens", row.command == "parse", CORES[-row.threads :])

    def dev(self, row: Row) -> list[Sentence]:
        if row.treebank not in self._dev:
            trees = list(gardenpath.read_trees(self.treebanks / row.treebank / "dev.trees"))
            trees = trees[:: round(1 / self.scale)]
            if row.treebank == "masc":
                sentences = [Sentence.of(mend(tree)) for tree in trees]
            else:
                conventions = load_model(row.model).conventions
                texts = (written([*map(plain, tree.leaves())], conventions) for tree in trees)
                sentences = [
                    Sentence(tuple(tree.leaves()), text, str(tree))
                    for tree, text in zip(trees, texts, strict=True)
                ]
            self._dev[row.treebank] = sentences
        return self._dev[row.treebank]

    def sample(self, row: Row) -> list[Sentence]:
        return sample(self.dev(row), row.tokens * self.scale)

    def file_of(self, text: str) -> Path:
        path = self.folder / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.txt"
        path.write_text(text, "utf-8")
        return path

    def without_compiling(
        self, arguments: Sequence[str | Path], cores: Sequence[int], variables: Mapping[str, str]
    ) -> Finished:
        """A run that had to compile is run again."""
        finished = run(arguments, cores, variables)
        return run(arguments, cores, variables) if COMPILING in finished.messages else finished

    def run(self, command: Command, sentences: Sequence[Sentence] = _ONE_SENTENCE) -> Finished:
        lines = (" ".join(s.tokens) if command.reads_tokens else s.text for s in sentences)
        arguments = [*command.words, self.file_of("".join(f"{line}\n" for line in lines))]
        finished = self.without_compiling(arguments, command.cores, command.variables)
        if command.line_for_line and finished.output.count("\n") != len(sentences):
            sys.exit(f"this command lost sentences: {' '.join(map(str, arguments))}")
        return finished

    def in_process(
        self,
        way: str,
        warm_up: Sequence[Any],
        timed: Sequence[Any],
        *model: str | Path,
        variables: Mapping[str, str] | None = None,
    ) -> Figures:
        """What `in_process.py` finds on one core. The rest of its time is its start-up."""
        path = self.file_of(json.dumps([warm_up, timed]))
        done = run([*_IN_PROCESS, way, path, *model], ONE_CORE, variables)
        found: Figures = json.loads(done.output)
        return found | {"start_up": done.seconds - found["seconds"], "megabytes": done.megabytes}

    def f1(self, row: Row, sentences: Sequence[Sentence]) -> float:
        """From the gold tokens. Nothing is timed, so it uses every core."""
        command = self.command(row._replace(threads=len(CORES)), "tokens")
        return self.score(sentences, self.run(command, sentences).output.splitlines())

    def score(self, sentences: Sequence[Sentence], trees: Sequence[str]) -> float:
        files = [self.file_of("\n".join(each)) for each in ([s.gold for s in sentences], trees)]
        return float(json.loads(run([*GARDENPATH, "eval", "--json", *files], CORES).output)["f1"])

    def job(self, command: Command, sentences: Sequence[Sentence]) -> Job:
        """Its speed is tokens a second over the whole command, less its start-up."""

        def figures() -> Figures:
            start_up, finished = self.run(command).seconds, self.run(command, sentences)
            if (seconds := finished.seconds - start_up) <= 0 and self.scale == 1:
                sys.exit(f"{command.words} took less time than its start-up: is the machine busy?")
            speed = count_tokens(sentences) / abs(seconds)
            return {"speed": speed, "start_up": start_up, "megabytes": finished.megabytes}

        return figures

    def in_turns(self, jobs: Mapping[str, Job]) -> dict[str, Figures]:
        """Medians. The jobs take turns, so that a slow spell of the machine falls on all."""
        count = ROUNDS if self.scale == 1 else 1
        rounds = [{name: job() for name, job in jobs.items()} for _ in range(count)]
        figures = {}
        for name in jobs:
            runs = [each[name] for each in rounds]
            figures[name] = {key: median(one[key] for one in runs) for key in runs[0]}
            figures[name]["runs"] = runs
        return figures
