"""Train and score every model of the paper: python -m experiments.paper --help"""

import argparse
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from experiments.speed import forget_timings, report_speed
from experiments.splits import WSJ_DEV, Split, wsj_split
from experiments.study import BASELINE, PAPER_PRESETS, SEEDS, Study, Trial, write_text
from experiments.tables import results
from gardenpath import GardenpathError
from gardenpath.cli.main import EXIT_INTERRUPTED
from gardenpath.model.search_options import PRECISIONS
from gardenpath.threads import MAX_THREADS

MODELS = [*map(Trial, PAPER_PRESETS), *(Trial(BASELINE, seed=seed) for seed in SEEDS[1:])]


def _argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m experiments.paper",
        description="Repeat the paper's experiments. Run it again to go on where it stopped.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("-o", "--output", required=True, type=Path, metavar="FOLDER", help="gets all the work")
    for part in ("train", "dev", "test"):
        add(f"--{part}", nargs="+", type=Path, metavar="TREES", help="files or folders")
    add("--wsj", type=Path, metavar="FOLDER", help="in place of those: it holds 00 to 24")
    add("--split", choices=WSJ_DEV, help="dev is section 24 (paper, the default) or 22 (usual)")
    add("--epochs", metavar="N", help="for every model")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="for every model")
    add("--device", default="cpu", help="to train on: cpu (the default) or cuda")
    add("--threads", type=int, default=1, metavar="N", help="to parse with; timing uses one")
    add("--precision", choices=PRECISIONS, default="float32", help="to parse with; int8 is faster")
    add("--encoding", default="utf-8", metavar="NAME", help="of the trees (default: utf-8)")
    add("--retime", action="store_true", help="only time the searches afresh and draw the plot")
    add("--plot", type=Path, metavar="FILE.png", help="default: speed.png in the output folder")
    return parser


def _split(arguments: argparse.Namespace) -> Split:
    files = (arguments.train, arguments.dev, arguments.test)
    if arguments.wsj and not any(files):
        return wsj_split(arguments.wsj, arguments.split or "paper", arguments.encoding)
    if all(files) and not arguments.wsj and not arguments.split:
        return Split(*files, arguments.encoding)
    raise GardenpathError("give all of --train, --dev and --test, or else --wsj with its --split")


def _settings(arguments: argparse.Namespace) -> dict[str, str]:
    for setting in arguments.set:
        if "=" not in setting:
            raise GardenpathError(f"--set takes KEY=VALUE, such as hidden=80, not '{setting}'")
    settings = dict(setting.split("=", 1) for setting in arguments.set)
    return settings if arguments.epochs is None else settings | {"epochs": arguments.epochs}


def run(arguments: argparse.Namespace) -> None:
    folder = arguments.output
    plot = arguments.plot or folder / "speed.png"
    if plot.suffix.lower() != ".png":
        raise GardenpathError(f"the plot is a PNG: end the name {plot} with .png")
    if not 1 <= arguments.threads <= MAX_THREADS:
        raise GardenpathError(f"--threads must be from 1 to {MAX_THREADS}")
    how = (arguments.device, arguments.threads, arguments.precision)
    study = Study(folder, _split(arguments), _settings(arguments), *how)
    if arguments.retime:
        forget_timings(study)
    else:
        for model in MODELS:
            study.parser(model)
        write_text(folder / "tables.md", results(study))
        print(f"wrote {folder / 'tables.md'}")
    report_speed(study, plot)
    print(f"wrote {folder / 'speed.md'} and {plot}")


def main(argv: Sequence[str] | None = None) -> None:
    try:
        run(_argument_parser().parse_args(argv))
    except (GardenpathError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("gardenpath").setLevel(logging.INFO)
    main()
