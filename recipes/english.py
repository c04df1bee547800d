"""Rebuild the bundled models from raw treebanks and plain text: python -m recipes.english --help"""

import argparse
from collections.abc import Callable, Container, Sequence
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import gardenpath
from gardenpath import GardenpathError
from gardenpath.distilling.student import teach
from gardenpath.distilling.teacher import Teacher
from gardenpath.files.reading import read_lines
from recipes import craft, masc, question_labels, shapes, silver
from recipes.credits import CREDITS
from recipes.running import as_command
from recipes.variants import write_variants

VECTORS = "sentence-transformers/all-MiniLM-L6-v2"

# Not all of CRAFT in an epoch: it teaches conventions, but few users bring its kind of text.
_LARGE: dict[str, Any] = {
    "encoder": "FacebookAI/roberta-base",
    "freeze": True,
    "settings": {"extra_ratio": 0.75, "gold_epochs": 0},
}
# With this much data, a small network needs little to keep it from overfitting. An epoch has the
# gold trees and a third of the teacher's.
_SMALL = {
    "epochs": 6,
    "extra_ratio": 2.5,
    "batch_words": 3000,
    "learning_rate": 0.003,
    "weight_decay": 0.03,
    "word_dropout": 0.5,
    "dropout": 0.0,
    "input_dropout": 0.1,
    "averaging": 0.2,
}
STUDENTS: dict[str, tuple[str, dict[str, Any]]] = {
    "english": ("lookahead", {**_SMALL, "max_words": 48_000, "dev_beam": 4, "margin": 0.75}),
    "english-incremental": (
        "incremental",
        {
            **_SMALL,
            "max_words": 40_000,
            "dev_beam": 10,
            "summary_hidden": 256,
            "saved_epoch": "last",
        },
    ),
}
_SECOND_ROUND = {
    "keep_vocabulary": False,  # the first round's words are among these, and would count again
    "epochs": 2,
    "extra_ratio": 9,  # so that each model-labelled tree is read once
    "batch_words": 3000,
    "learning_rate": 0.002,
    "weight_decay": 0.03,
    "summary_dropout": 0.3,
    "saved_epoch": "last",
}
_LAST_ROUND = {
    "max_words": 3000,  # beside its own words, which fill most of its 15 MB
    "epochs": 3,
    "extra_ratio": 6.5,  # so that each model-labelled tree is read once
    "batch_words": 4000,
    "learning_rate": 0.002,
    "weight_decay": 0.03,
    "restyled": 0.05,
    "saved_epoch": "last",
}
_LAST_ROUND_OF_LARGE = {
    **_LARGE["settings"],
    "epochs": 2,
    "batch_words": 2000,
    "weight_decay": 0.1,
    "restyled": 0.03,
    "dev_beam": 5,
    "saved_epoch": "last",
}
# MASC has too few plain sentences for some kinds, so the teacher's trees of these texts serve too.
_VARIED_TEXTS = ("encyclopedia", "news", "stories", "textbooks")
_VARIANTS = {
    **{"subject question": 2500, "inverted question": 1000, "long subject": 700},
    **{"relative subject": 1200, "headline": 4000, "caption": 1200, "instruction": 2500},
    **{"list item": 2000, "learner": 1200, "fronted clause": 800, "fronted verb": 1500},
    "reduced relative": 2000,
}
STEPS: tuple[str, ...] = ("english-large", "silver", *STUDENTS, "more-text", "mend")
STEPS += ("final-large", "final-english", "final-incremental")


def _argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m recipes.english",
        description="Rebuild the bundled models. Run it again to go on where it stopped.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--masc", required=True, type=Path, metavar="FOLDER", help="has raw/train and dev.trees")
    add("--craft", required=True, type=Path, metavar="FOLDER", help="has raw/train")
    add("--text", required=True, type=Path, nargs="+", metavar="FILE", help="for the teacher")
    add("-o", "--output", required=True, type=Path, metavar="FOLDER", help="gets all the work")
    add("--only", nargs="+", choices=STEPS, default=STEPS, help="run just these steps")
    add(
        "--from",
        dest="start",
        type=Path,
        metavar="FOLDER",
        help="has the small models to start from (default: start afresh)",
    )
    add("--relabel", action="store_true", help="ignore the labels that are stored in the project")
    add("--device", default="cpu", help="cpu (the default) or cuda")
    add("--jobs", type=int, default=1, metavar="N", help="threads that parse the text")
    return parser


def _write_sample(sources: list[Path], every: int, output: Path) -> None:
    lines = chain.from_iterable(map(read_lines, sources))
    with output.open("w", encoding="utf-8") as file:
        file.writelines(islice(lines, 0, None, every))


class Recipe:
    """Each step reads what earlier ones left in the folder."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments, self.folder = arguments, arguments.output
        names = ("masc-train", "masc-dev", "craft-train", "variants", "late-verbs")
        self.masc, self.dev, self.craft, self.variants, self.late_verbs = (
            self.folder / f"{name}.trees" for name in names
        )
        self.large, self.final = self.folder / "english-large.gp", self.folder / "final"

    def run(self) -> None:
        self.mend_treebanks()
        steps: dict[str, Callable[[], object]] = {
            "english-large": self.train_teacher,
            "silver": self.silver,
            **{name: partial(self.train_student, name) for name in STUDENTS},
            "more-text": self.read_more_text,
            "mend": self.mend_labels,
            "final-large": self.finish_large,
            "final-english": self.finish_english,
            "final-incremental": self.finish_incremental,
        }
        for step in filter(self.arguments.only.__contains__, STEPS):
            steps[step]()

    def mend_treebanks(self) -> None:
        arguments = self.arguments
        originals = (arguments.masc / "raw/train", arguments.masc / "dev.trees")
        originals += (arguments.craft / "raw/train",)
        for path in (*originals, *arguments.text):
            if not path.exists():  # now, and not after the teacher's training
                raise GardenpathError(f"there is no {path}: docs/models.md describes the data")
        self.final.mkdir(parents=True, exist_ok=True)
        menders = (partial(masc.write_mended, training=True), masc.write_mended, craft.write_mended)
        mended = (self.masc, self.dev, self.craft)
        for write, original, path in zip(menders, originals, mended, strict=True):
            if not path.exists():
                write(original, path)

    def options(self, model: Path) -> dict[str, Any]:
        return {"device": self.arguments.device, **CREDITS[model.name]}

    def train_teacher(self) -> None:
        options = {"extra": [self.craft], **_LARGE, **self.options(self.large)}
        gardenpath.train(self.masc, self.dev, self.large, resume=True, **options)

    @cached_property
    def teacher(self) -> Teacher:
        search = {**silver.SEARCH, "device": self.arguments.device, "threads": self.arguments.jobs}
        model = self.large if self.large.exists() else "english-large"
        return Teacher(model, self.folder / "labelling", search)

    def silver(self, more: bool = False) -> list[Path]:
        folder = self.folder / ("more-text" if more else "silver")
        return sorted(
            silver.write_silver(source, folder, lambda: self.teacher, self.arguments.relabel, more)
            for source in self.arguments.text
            if not more or silver.name_of(source) in silver.MORE
        )

    def teach(
        self, labelled: list[Path], model: Path, settings: dict[str, Any], **options: Any
    ) -> None:
        gold = [self.masc, self.craft]
        teach(labelled, gold, self.dev, model, settings, **self.options(model), **options)

    def all_silver(self) -> list[Path]:
        return self.silver() + self.silver(more=True)

    def train_student(self, name: str) -> None:
        (preset, settings), model = STUDENTS[name], self.folder / f"{name}.gp"
        if self.arguments.start:
            self.teach(self.silver(), model, settings, base=self.arguments.start / model.name)
        else:
            self.teach(self.silver(), model, {**settings, "word_vectors": VECTORS}, preset=preset)

    def read_more_text(self) -> None:
        model = self.folder / "more-text/english-incremental.gp"
        self.teach(self.all_silver(), model, _SECOND_ROUND, base=self.folder / model.name)

    def mended(self, names: Container[str] | None = None) -> list[Path]:
        paths = (self.folder / "mended" / path.name for path in self.all_silver())
        return [path for path in paths if names is None or path.stem in names]

    def mend_labels(self) -> None:
        attested = shapes.attested(gardenpath.read_trees([self.masc, self.craft]))
        (self.folder / "mended").mkdir(exist_ok=True)
        for labelled, mended in zip(self.all_silver(), self.mended(), strict=True):
            if not mended.exists():
                silver.write_mended(labelled, mended, attested)
        if not self.variants.exists():
            write_variants([self.masc, *self.mended(_VARIED_TEXTS)], _VARIANTS, self.variants)
        if not self.late_verbs.exists():
            sources = [self.masc, *self.mended(("news",))]
            write_variants(sources, {"late verb": 700}, self.late_verbs)

    def finish_large(self) -> None:
        questions, variants = (self.folder / f"some-{name}.trees" for name in ("questions", "made"))
        _write_sample(self.mended(("questions",)), 3, questions)
        _write_sample([self.variants, self.late_verbs], 2, variants)
        model = self.final / self.large.name
        extra = [path for path in (self.craft, questions, variants) if path.stat().st_size]
        options = {"extra": extra, "settings": _LAST_ROUND_OF_LARGE, **self.options(model)}
        gardenpath.train(self.masc, self.dev, model, base=self.large, resume=True, **options)

    def finish_english(self) -> None:
        model = self.final / "english.gp"
        labelled = [self.variants, *sorted(self.mended())]
        self.teach(labelled, model, _LAST_ROUND, base=self.folder / model.name)

    def finish_incremental(self) -> None:
        """It learns only questions, since garden paths must stay as rare for it as they are."""
        questions, model = self.folder / "questions.trees", self.final / "english-incremental.gp"
        others = [self.variants, *self.mended(("chat", "questions")), self.late_verbs]
        question_labels.write_questions(self.masc, others, questions)
        question_labels.tune(self.folder / "more-text" / model.name, questions, self.dev, model)


def main(argv: Sequence[str] | None = None) -> None:
    with as_command():
        Recipe(_argument_parser().parse_args(argv)).run()


if __name__ == "__main__":
    main()
