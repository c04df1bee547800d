"""A work folder of models, parses and scores. Each is made when first needed, and then kept."""

import json
import logging
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import gardenpath
from experiments.splits import Split
from gardenpath import GardenpathError, GardenpathWarning, Parser, Tree
from gardenpath.evaluation.scoring import BracketCounts, Scores, score_trees
from gardenpath.files.atomic import atomic_write
from gardenpath.model.presets import PRESETS, preset_config

BASELINE = "paper-freq200"
TAGGER = "paper-freq20"
TAGS_ONLY = "paper-tags"
PAPER_PRESETS = [name for name in PRESETS if name.startswith("paper-")]
SEEDS = (1, 2, 3)
LONGEST = 100  # words in a dev or test sentence

_FORMAT = 1
# Setting one of these for every model would undo a contrast, or be overruled by the study.
_VARIED = {"seed", "beam", "branching", "precision"}.union(
    *(PRESETS[name] for name in PAPER_PRESETS)
)

_log = logging.getLogger("gardenpath")


@dataclass(frozen=True)
class Trial:
    """One model's parse of dev or test. The defaults are the paper's search."""

    preset: str = BASELINE
    part: str = "dev"
    seed: int = 1
    gold_tags: bool = False
    beam: int = 100
    branching: int = 10

    @property
    def model(self) -> str:
        return f"{self.preset}-seed{self.seed}"

    @property
    def name(self) -> str:
        search = f"beam{self.beam}-branching{self.branching}"
        return f"{self.model}-{self.part}-{search}{'-gold-tags' * self.gold_tags}"


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path) as file:
        file.write(text.encode())


def kept_json(path: Path, make: Callable[[], Any]) -> Any:
    if not path.exists():
        write_text(path, json.dumps(make()))
    try:
        return json.loads(path.read_bytes())
    except ValueError:
        raise GardenpathError(f"{path} is damaged: delete it, and it is made again") from None


class Study:
    def __init__(
        self,
        folder: Path,
        split: Split,
        settings: Mapping[str, str],
        device: str = "cpu",
        threads: int = 1,
        precision: str = "float32",
    ) -> None:
        self.folder, self.split, self.device, self.threads = folder, split, device, threads
        self.precision = precision
        self.settings = _shared_settings(settings)
        self._gold: dict[str, list[Tree]] = {}
        digests = {f"{part} trees": split.digest(part) for part in ("train", "dev", "test")}
        if rules := self.settings.get("head_rules"):
            digests["head rules"] = Path(rules).read_text("utf-8", "replace")
        options = {"format": _FORMAT, "settings": self.settings, "precision": precision}
        setup = json.loads(json.dumps(options | digests))
        if not (folder / "setup.json").exists():
            self.gold("dev"), self.gold("test")  # a bad tree must not wait for hours of training
        earlier = kept_json(folder / "setup.json", lambda: setup)
        if changed := [key for key in setup if setup[key] != earlier.get(key)]:
            raise GardenpathError(
                f"{folder} holds a run with other {' and '.join(changed)}: "
                "repeat that command, or name a new folder"
            )

    def gold(self, part: str) -> list[Tree]:
        if part not in self._gold:
            trees = gardenpath.read_trees(getattr(self.split, part), encoding=self.split.encoding)
            usable = [tree for tree in trees if 0 < len(tree.leaves()) <= LONGEST]
            if not usable:
                raise GardenpathError(
                    f"{part} has no tree of 1 to {LONGEST} words: give a bracketed treebank"
                )
            self._gold[part] = usable
            write_text(self.folder / f"{part}.trees", "".join(f"{tree}\n" for tree in usable))
        return self._gold[part]

    def parser(self, trial: Trial) -> Parser:
        path = self.folder / "models" / f"{trial.model}.gp"
        # `train` would see this too, but only after reading the whole treebank.
        if path.exists() and not path.with_suffix(".gp.checkpoint").exists():
            return gardenpath.load(path)
        _log.info(f"training {trial.model}")
        path.parent.mkdir(exist_ok=True)
        return gardenpath.train(
            self.split.train,
            self.split.dev,
            path,
            preset=trial.preset,
            seed=trial.seed,
            settings=self.settings,
            device=self.device,
            resume=True,
            encoding=self.split.encoding,
        )

    def parses(self, trial: Trial) -> list[Tree]:
        path = self.folder / "parses" / f"{trial.name}.trees"
        if path.exists():
            return list(gardenpath.read_trees(path))
        parser, tags = self.parser(trial), self._tags(trial)
        _log.info(f"parsing {trial.name}")
        with warnings.catch_warnings(action="ignore", category=GardenpathWarning):
            trees = list(
                parser.parse_many(
                    (tree.leaves() for tree in self.gold(trial.part)),
                    tags=tags,
                    beam=trial.beam,
                    branching=trial.branching,
                    precision=self.precision,
                    threads=self.threads,
                )
            )
        if failed := sum(tree.status != "ok" for tree in trees):
            _log.warning(f"{failed:,} sentences got a flat tree, and are scored with it")
        write_text(path, "".join(f"{tree}\n" for tree in trees))
        return list(trees)

    def _tags(self, trial: Trial) -> list[list[str]] | None:
        if trial.gold_tags:
            tagged = self.gold(trial.part)
        elif trial.preset == TAGS_ONLY:
            tagged = self.parses(replace(trial, preset=TAGGER))
        else:
            return None
        return [[tag for _, tag in tree.pos()] for tree in tagged]

    def scores(self, trial: Trial, max_length: int = LONGEST) -> Scores:
        """Without the counts by label."""

        def count() -> dict[str, Any]:
            scores = score_trees(self.gold(trial.part), self.parses(trial))
            sentences = [
                (len(tree.leaves()), counts.matched, counts.gold, counts.test)
                for tree, counts in zip(self.gold(trial.part), scores.by_sentence, strict=True)
            ]
            return {"words": scores.words, "right_tags": scores.right_tags, "sentences": sentences}

        kept = kept_json(self.folder / "scores" / f"{trial.name}.json", count)
        chosen = [BracketCounts(*row) for length, *row in kept["sentences"] if length <= max_length]
        return Scores(
            matched=sum(counts.matched for counts in chosen),
            gold=sum(counts.gold for counts in chosen),
            test=sum(counts.test for counts in chosen),
            words=kept["words"],  # tagging is always over the whole part
            right_tags=kept["right_tags"],
            wordless=0,
            by_label={},
            by_sentence=chosen,
        )


def _shared_settings(typed: Mapping[str, str]) -> dict[str, Any]:
    """Checked, and spelled one way, so that two runs' settings can be compared."""
    config = preset_config(BASELINE).updated(typed)
    names = sorted(name.strip().lower().replace("-", "_") for name in typed)
    if varied := _VARIED.intersection(names):
        raise GardenpathError(
            f"the experiments vary {' and '.join(sorted(varied))}: leave that out of --set"
        )
    return {name: config.by_name()[name] for name in names}
