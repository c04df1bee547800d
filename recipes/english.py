"""Rebuild the bundled models from raw treebanks and plain text: python -m recipes.english --help"""

import argparse
import logging
import sys
from pathlib import Path
from typing import Any

import gardenpath
from gardenpath import GardenpathError
from gardenpath.cli.main import EXIT_INTERRUPTED
from recipes.labelling import label_text
from recipes.masc import write_mended

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCES = 160_000  # that the teacher parses

_SMALL = {"bfloat16": True, "word_vectors": ENCODER, "learning_rate": 0.005, "word_dropout": 0.5}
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
    "teacher": {
        "encoder": ENCODER,
        "epochs": 6,
        "settings": {
            "bfloat16": True,
            "encoder_dropout": 0,
            "encoder_learning_rate": 0.0003,
            "learning_rate": 0.003,
            "restyled": 0,
            "averaging": 0.2,
            "dev_beam": 1,
        },
    },
    "judge": {
        "epochs": 10,
        "settings": {
            **_SMALL,
            "hidden": 192,
            "batch_words": 1500,
            "input_dropout": 0.3,
            "dev_beam": 3,
        },
    },
    "english": {
        "preset": "lookahead",
        "epochs": 6,
        "settings": {**_STUDENT, "learning_rate": 0.004},
    },
    "english-incremental": {"epochs": 5, "settings": {**_STUDENT, "dropout": 0.1, "dev_beam": 10}},
    # The teacher goes on with its own reranked trees. It has the gold ones by heart already.
    "english-pretrained": {
        "epochs": 1,
        "settings": {
            "extra_ratio": 3.5,
            "gold_epochs": 0,
            "batch_words": 1500,
            "encoder_learning_rate": 0.0002,
            "learning_rate": 0.002,
            "weight_decay": 0.05,
        },
    },
}
STEPS = ("teacher", "judge", "silver", "english", "english-incremental", "english-pretrained")


def _argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m recipes.english",
        description="Rebuild the bundled models. Run it again to go on where it stopped.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--masc", required=True, type=Path, metavar="FOLDER", help="has raw files in train and dev")
    add("--craft", required=True, type=Path, metavar="FOLDER", help="has raw files in train")
    add("--text", required=True, type=Path, nargs="+", metavar="FILE", help="for the teacher")
    add("-o", "--output", required=True, type=Path, metavar="FOLDER", help="gets all the work")
    add("--only", nargs="+", choices=STEPS, default=STEPS, help="run just these steps")
    add("--device", default="cpu", help="cpu (the default) or cuda")
    add("--jobs", type=int, default=1, metavar="N", help="processes that parse the text")
    return parser


def run(arguments: argparse.Namespace) -> None:
    folder: Path = arguments.output
    craft, silver = arguments.craft / "train", folder / "silver"
    for path in (arguments.masc / "train", arguments.masc / "dev", craft, *arguments.text):
        if not path.exists():  # now, and not after the teacher's training
            raise GardenpathError(f"there is no {path}: docs/models.md describes the data")
    folder.mkdir(parents=True, exist_ok=True)
    train, dev = (folder / f"masc-{part}.trees" for part in ("train", "dev"))
    for part, mended in (("train", train), ("dev", dev)):
        if not mended.exists():
            write_mended(arguments.masc / part, mended)

    sources: dict[str, dict[str, Any]] = {
        "english": {"extra": [silver, craft]},
        "english-incremental": {"extra": [silver]},
        "english-pretrained": {"extra": [silver], "base": folder / "teacher.gp"},
    }
    for step in filter(arguments.only.__contains__, STEPS):
        model = folder / f"{step}.gp"
        if step == "silver":
            labellers = (folder / "teacher.gp", folder / "judge.gp")
            label_text(
                arguments.text, SENTENCES, *labellers, silver, arguments.device, arguments.jobs
            )
        elif not model.exists() or model.with_suffix(".gp.checkpoint").exists():
            options = {"device": arguments.device, **sources.get(step, {}), **RUNS[step]}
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
