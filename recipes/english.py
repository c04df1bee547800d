"""Rebuild the bundled models from raw treebanks and plain text: python -m recipes.english --help"""

import argparse
import logging
import sys
from functools import cache, partial
from pathlib import Path
from typing import Any

import gardenpath
from gardenpath import GardenpathError
from gardenpath.cli.main import EXIT_INTERRUPTED
from gardenpath.distilling.student import teach
from gardenpath.distilling.teacher import Teacher
from recipes import craft, masc, silver
from recipes.credits import CREDITS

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
    "english": ("lookahead", {**_SMALL, "max_words": 48_000, "dev_beam": 4, "margin": 1.5}),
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
STEPS = ("english-large", "silver", *STUDENTS, "more-text")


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


def run(arguments: argparse.Namespace) -> None:
    folder: Path = arguments.output
    originals = (arguments.masc / "raw/train", arguments.masc / "dev.trees")
    originals += (arguments.craft / "raw/train",)
    for path in (*originals, *arguments.text):
        if not path.exists():  # now, and not after the teacher's training
            raise GardenpathError(f"there is no {path}: docs/models.md describes the data")
    folder.mkdir(parents=True, exist_ok=True)
    mended = [folder / f"{name}.trees" for name in ("masc-train", "masc-dev", "craft-train")]
    menders = (partial(masc.write_mended, training=True), masc.write_mended, craft.write_mended)
    for write, original, path in zip(menders, originals, mended, strict=True):
        if not path.exists():
            write(original, path)

    train, dev, biomedical = mended
    large, labelled = folder / "english-large.gp", folder / "silver"
    search = {**silver.SEARCH, "device": arguments.device, "threads": arguments.jobs}

    @cache
    def teacher() -> Teacher:
        return Teacher(large if large.exists() else "english-large", folder / "labelling", search)

    for step in filter(arguments.only.__contains__, STEPS):
        if step == "english-large":
            options = {"device": arguments.device, "extra": [biomedical], **_LARGE}
            gardenpath.train(train, dev, large, resume=True, **options, **CREDITS[large.name])
        elif step == "silver":
            for source in arguments.text:
                silver.write_silver(source, labelled, teacher, arguments.relabel)
        elif step == "more-text":
            work = folder / step
            trees = sorted(labelled.glob("*.trees")) + [
                silver.write_silver(source, work, teacher, arguments.relabel, more=True)
                for source in arguments.text
                if silver.name_of(source) in silver.MORE
            ]
            name = "english-incremental.gp"
            options = {"device": arguments.device, "base": folder / name, **CREDITS[name]}
            teach(trees, [train, biomedical], dev, work / name, _SECOND_ROUND, **options)
        else:
            preset, settings = STUDENTS[step]
            options = {"device": arguments.device, **CREDITS[f"{step}.gp"]}
            if arguments.start:
                options["base"] = arguments.start / f"{step}.gp"
            else:
                options["preset"], settings = preset, {**settings, "word_vectors": VECTORS}
            trees = sorted(labelled.glob("*.trees"))
            teach(trees, [train, biomedical], dev, folder / f"{step}.gp", settings, **options)


def main() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("gardenpath").setLevel(logging.INFO)
    try:
        run(_argument_parser().parse_args())
    except (GardenpathError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)


if __name__ == "__main__":
    main()
