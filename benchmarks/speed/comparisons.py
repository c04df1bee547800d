"""The jobs that put the default model beside spaCy, BLLIP and an earlier release."""

import sys
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

from benchmarks.speed.bench import COMPILING, GARDENPATH, Bench, Command, Figures, Job
from benchmarks.speed.processes import CORES, ONE_CORE, run
from benchmarks.speed.samples import Sentence, count_tokens, paragraphs, sample
from benchmarks.speed.settings import (
    BLLIP_TOKENS,
    COMMAND_WORDS,
    ENGLISH,
    LARGE,
    PYTHON_WORDS,
    ROUNDS,
    WARM_UP_WORDS,
)

_ANOTHER_PROCESSOR = {"NUMBA_CPU_NAME": "btver2"}  # any name but this one's would do


@dataclass
class Comparisons:
    bench: Bench
    text: Path  # of paragraphs
    release: Path  # the folder that holds its package
    spacy: Path
    bllip: Path

    def __post_init__(self) -> None:
        if not (self.release / "gardenpath").is_dir():
            sys.exit(f"--release names the folder that holds the package, and not {self.release}")
        self._as_released = {"PYTHONPATH": str(self.release.absolute())}
        self._sample = sample(self.bench.dev(ENGLISH), BLLIP_TOKENS * self.bench.scale)
        self._bllip_trees: dict[Sentence, str] = {}

    def jobs(self) -> dict[str, Job]:
        return self._from_python() | self._commands() | {"BLLIP": self._bllip()}

    def _from_python(self) -> dict[str, Job]:
        """Each is warmed up on other paragraphs, so most of the rare words are new to it."""
        texts = paragraphs(self.text, PYTHON_WORDS * self.bench.scale + WARM_UP_WORDS)
        warm_up = paragraphs(self.text, WARM_UP_WORDS)
        timed = texts[len(warm_up) :]
        words = sum(len(text.split()) for text in timed)

        def job(way: str, *model: Path, variables: dict[str, str] | None = None) -> Job:
            def figures() -> Figures:
                found = self.bench.in_process(way, warm_up, timed, *model, variables=variables)
                outside = (found["seconds"] - found["in_kernels"]) / words
                return {"speed": words / found["seconds"], "outside": outside}

            return figures

        return {
            "parse_texts": job("parse_texts"),
            "the release's parse_text": job("parse_text", variables=self._as_released),
            "spaCy": job("spacy", self.spacy),
            "tuned spaCy": job("tuned_spacy", self.spacy),
        }

    def _commands(self) -> dict[str, Job]:
        """These have no flags, and their speeds count their start-up."""
        texts = paragraphs(self.text, COMMAND_WORDS * self.bench.scale)
        path, words = self.bench.file_of("\n\n".join(texts)), len(" ".join(texts).split())
        first_output: list[str] = []

        def job(cores: tuple[int, ...], variables: dict[str, str]) -> Job:
            def figures() -> Figures:
                done = self.bench.without_compiling([*GARDENPATH, "parse", path], cores, variables)
                if variables != self._as_released:
                    first_output[:] = first_output or [done.output]
                    if [done.output] != first_output:
                        sys.exit(f"the trees differ on {len(cores)} cores with {variables}")
                return {"speed": words / done.seconds, "megabytes": done.megabytes}

            return figures

        return {
            "the command": job(ONE_CORE, {}),
            "the command on two cores": job(CORES[-2:], {}),
            "the portable command": job(ONE_CORE, self._image() | _ANOTHER_PROCESSOR),
            "the release's command": job(ONE_CORE, self._as_released),
        }

    def _bllip(self) -> Job:
        """It is slow, so each round has its own part of the sample."""
        parts = cycle(self._sample[first::ROUNDS] for first in range(ROUNDS))

        def figures() -> Figures:
            part = next(parts)
            tokens = [sentence.tokens for sentence in part]
            found = self.bench.in_process("bllip", [["Yes", "."]], tokens, self.bllip)
            self._bllip_trees.update(zip(part, found["outputs"], strict=True))
            speed = count_tokens(part) / found["seconds"]
            return {"speed": speed, "start_up": found["start_up"], "megabytes": found["megabytes"]}

        return figures

    def scores(self) -> Figures:
        """F1 on the sentences that BLLIP has parsed, and the release's on the whole dev set."""
        bench, sentences = self.bench, list(self._bllip_trees)
        on_sample = {"BLLIP": bench.score(sentences, list(self._bllip_trees.values()))}
        on_sample |= {row.name: bench.f1(row, sentences) for row in (ENGLISH, LARGE)}
        released: Command = replace(bench.command(ENGLISH, "tokens"), variables=self._as_released)
        trees = bench.run(released, bench.dev(ENGLISH)).output.splitlines()
        return {
            "on_sample": on_sample,
            "sample": len(sentences),
            "release_f1": bench.score(bench.dev(ENGLISH), trees),
        }

    def _image(self) -> dict[str, str]:
        return {"NUMBA_CACHE_DIR": str(self.bench.folder / "image")}

    def cold_starts(self) -> Figures:
        """This also builds the cache that the portable command reads."""
        parse = [*GARDENPATH, "parse", self.bench.file_of("The owl hoots.\n")]
        first = run(parse, variables=self._image())
        if COMPILING not in first.messages:
            sys.exit("the run with an empty cache did not say that it was compiling")
        download = run([*GARDENPATH, "download", "--portable"], variables=self._image())
        moved = run(parse, variables=self._image() | _ANOTHER_PROCESSOR)
        if COMPILING in moved.messages:
            sys.exit("the portable build was not used under another processor's name")
        return {
            "first_run": first.seconds,
            "download": first.seconds + download.seconds,
            "moved": moved.seconds,
        }
