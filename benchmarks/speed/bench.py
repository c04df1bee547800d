"""The two measurements that every part is made of: a command's speed, and a setting's F1."""

import hashlib
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import gardenpath
from benchmarks.speed.processes import CORES, ONE_CORE, Finished, run, run_copies
from benchmarks.speed.samples import ONE_SENTENCE, Sentence, count_tokens, sample
from benchmarks.speed.settings import DATA_SETS, SECONDS, Setting
from gardenpath.model.storage import bundled_names, model_path
from recipes.masc import mend

GARDENPATH = (sys.executable, "-m", "gardenpath")
COMPILING = "compiling"  # the command says so on standard error


@dataclass(frozen=True)
class Command:
    """It takes a file of sentences as its last argument."""

    program: tuple[str, ...]
    flags: tuple[str, ...] = ()  # these have no bearing on its start-up
    reads_tokens: bool = False
    line_for_line: bool = True
    core_sets: tuple[tuple[int, ...], ...] = (ONE_CORE,)  # a copy runs on each
    variables: tuple[tuple[str, str], ...] = ()

    def on(self, cores: tuple[int, ...]) -> "Command":
        return replace(self, core_sets=(cores,))


def parse_command(setting: Setting, input: str = "lines", threads: int = 1) -> Command:
    program, flags = [*GARDENPATH, "parse", "--model", setting.model], []
    words = [*setting.flags.split(), "--input", input, "--threads", str(threads)]
    for pair in zip(words[::2], words[1::2], strict=True):
        (program if pair[0] in ("--precision", "--rerank") else flags).extend(pair)
    command = Command(tuple(program), tuple(flags), input == "tokens", input != "text")
    return command.on(CORES[-threads:])


@dataclass
class Bench:
    treebanks: Path
    folder: Path  # for inputs and caches
    peers: Path  # their environment
    scale: float  # of every sample; less than 1 only to try the benchmark out
    _start_ups: dict[Command, Finished] = field(default_factory=dict)

    @cached_property
    def dev(self) -> dict[str, list[Sentence]]:
        """Also writes each set's gold trees, as `gold` finds them."""
        sets = {}
        for data in DATA_SETS:
            trees = list(gardenpath.read_trees(self.treebanks / data / "dev.trees"))
            trees = trees[:: round(1 / self.scale)]
            trees = list(map(mend, trees)) if data == "masc" else trees
            self.gold(data).write_text("".join(f"{tree}\n" for tree in trees), "utf-8")
            sets[data] = [Sentence.of(tree) for tree in trees]
        return sets

    def gold(self, data: str) -> Path:
        return self.folder / f"{data}.trees"

    def file_of(self, text: str) -> Path:
        path = self.folder / "inputs" / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.txt"
        path.parent.mkdir(exist_ok=True)
        if not path.exists():
            path.write_text(text, "utf-8")
        return path

    def run(self, command: Command, sentences: Sequence[Sentence]) -> Finished:
        """The slowest copy's run. One that had to compile is run again."""
        lines = (" ".join(s.tokens) if command.reads_tokens else s.text for s in sentences)
        path = self.file_of("".join(f"{line}\n" for line in lines))
        arguments = [*command.program, *command.flags, path]
        for _ in range(2):
            finished = max(run_copies(arguments, command.core_sets, dict(command.variables)))
            if COMPILING not in finished.messages:
                break
        if command.line_for_line and finished.output.count("\n") != len(sentences):
            sys.exit(f"this command lost sentences: {' '.join(map(str, arguments))}")
        return finished

    def start_up(self, command: Command) -> Finished:
        """The faster of two runs on one short sentence. The first warms the disk cache."""
        key = replace(command, flags=(), reads_tokens=False, line_for_line=False)
        if key not in self._start_ups:
            self._start_ups[key] = min(self.run(command, ONE_SENTENCE) for _ in range(2))
        return self._start_ups[key]

    def speed(self, command: Command, sentences: Sequence[Sentence]) -> dict[str, float]:
        """Tokens a second over the whole command, less its start-up."""
        start_up = self.start_up(command).seconds
        seconds = self.run(command, sentences).seconds - start_up
        tokens = count_tokens(sentences) * len(command.core_sets)
        if seconds <= 0 and self.scale == 1:
            sys.exit("a run took less time than its start-up: is the machine busy?")
        return {"speed": tokens / abs(seconds), "tokens": tokens, "start_up": start_up}

    def sized(self, setting: Setting, data: str, threads: int = 1) -> list[Sentence]:
        """As much of a dev set, repeated if need be, as a setting parses in SECONDS."""
        rough_speed = self.accuracy(setting, data)["rough_speed"]
        return sample(self.dev[data], rough_speed * SECONDS * threads * self.scale)

    def accuracy(
        self, setting: Setting, data: str, cores: tuple[int, ...] = ONE_CORE
    ) -> dict[str, float]:
        """F1 from gold tokens. It is kept until the models, the search or the trees change."""
        sentences = self.dev[data]
        key = hashlib.sha256(f"{self._digest} {setting.name} {data}".encode()).hexdigest()[:16]
        saved = self.folder / "f1" / f"{key}.json"
        if not saved.exists():
            command = parse_command(setting, "tokens").on(cores)
            finished = self.run(command, sentences)
            trees = self.file_of(finished.output)
            scores = run([*GARDENPATH, "eval", "--json", self.gold(data), trees], cores).output
            seconds = max(finished.cpu_seconds - self.start_up(command).cpu_seconds, 0.2)
            figures = {
                "f1": json.loads(scores)["f1"],
                "rough_speed": count_tokens(sentences) / seconds,
            }
            saved.parent.mkdir(exist_ok=True)
            saved.write_text(json.dumps(figures))
        return json.loads(saved.read_text())

    @cached_property
    def _digest(self) -> str:
        package = Path(gardenpath.__file__).parent
        paths = [*map(model_path, bundled_names()), *map(self.gold, self.dev)]
        for folder in ("derivation", "model", "kernels", "search"):
            paths += sorted((package / folder).rglob("*.py"))
        return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
