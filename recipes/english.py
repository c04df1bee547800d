"""Rebuild the bundled models from raw treebanks and plain text: python -m recipes.english --help"""

import argparse
import logging
import sys
from functools import partial
from pathlib import Path
from typing import Any

import gardenpath
from gardenpath import GardenpathError
from gardenpath.cli.main import EXIT_INTERRUPTED
from recipes import craft, masc
from recipes.labelling import label_text

VECTORS = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCES = 160_000  # that english-large parses

_SMALL = {"bfloat16": True, "word_vectors": VECTORS, "learning_rate": 0.005, "word_dropout": 0.5}
# With this much data, a small network needs little to keep it from overfitting.
_STUDENT = {
    **_SMALL,
    "max_words": 20_000,
    "batch_words": 2000,
    "extra_ratio": 4.5,
    "weight_decay": 0.05,
    "dropout": 0.05,
    "input_dropout": 0.15,
}
RUNS: dict[str, dict[str, Any]] = {
    # Not all of CRAFT in an epoch: it teaches conventions, but few users bring its kind of text.
    "english-large": {
        "encoder": "FacebookAI/roberta-base",
        "freeze": True,
        "settings": {"extra_ratio": 0.75, "gold_epochs": 0},
    },
    "english": {
        "preset": "lookahead",
        "epochs": 6,
        "settings": {**_STUDENT, "learning_rate": 0.004},
    },
    "english-incremental": {"epochs": 5, "settings": {**_STUDENT, "dropout": 0.1, "dev_beam": 10}},
}
STEPS = ("english-large", "silver", "english", "english-incremental")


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

    (train, dev, biomedical), silver = mended, folder / "silver"
    sources: dict[str, dict[str, Any]] = {
        "english-large": {"extra": [biomedical]},
        "english": {"extra": [silver, biomedical]},
        "english-incremental": {"extra": [silver]},
    }
    for step in filter(arguments.only.__contains__, STEPS):
        model = folder / f"{step}.gp"
        if step == "silver":
            teacher = gardenpath.load(folder / "english-large.gp")
            label_text(arguments.text, SENTENCES, teacher, silver, arguments.device, arguments.jobs)
        elif not model.exists() or model.with_suffix(".gp.checkpoint").exists():
            options = {"device": arguments.device, **sources[step], **RUNS[step]}
            gardenpath.train(train, dev, model, resume=True, **options)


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
