"""`gardenpath distil`: adapt a model to plain text, with a stronger model as its teacher."""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path

from gardenpath.cli.parsing_options import (
    add_input_arguments,
    chosen_paths,
    chosen_sentences,
    core_count,
    tuned_interpreter,
)
from gardenpath.cli.search_options import add_search_arguments, chosen_search
from gardenpath.cli.train import chosen_settings
from gardenpath.errors import GardenpathError
from gardenpath.files import display_name
from gardenpath.model.storage import DEFAULT_MODEL, model_path, save_model
from gardenpath.training import adapted_config, check_output, require_torch
from gardenpath.training.names import printable_name
from gardenpath.trees.treebank import read_trees

_FEWEST_SET_ASIDE = 5  # sentences


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.set_defaults(rerank=None, strict=True)
    add = parser.add_argument
    add("-o", "--output", required=True, type=Path, metavar="MODEL", help="the model file to write")
    add("--work", type=Path, metavar="DIR", help="keeps the labels (default: MODEL.distil)")
    add("--device", default="cpu", help="cpu (the default) or cuda")

    add = parser.add_argument_group("the teacher").add_argument
    add("--teacher", dest="model", default="english-large", help="default: %(default)s")
    add("--threads", type=int, metavar="N", help="default: one for each core")
    add("--cluster", metavar="ADDRESS", help="label on Dask: a scheduler's address, or local")
    add_search_arguments(add)

    add = parser.add_argument_group("the student").add_argument
    add("--from", dest="base", default=DEFAULT_MODEL, metavar="MODEL", help="default: %(default)s")
    add("--gold", action="append", default=[], metavar="TREES", help="a treebank to mix in")
    add("--epochs", type=int, metavar="N", help="default: 4")
    add("--seed", type=int, metavar="N")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="change any setting")


def run(arguments: argparse.Namespace) -> None:
    from gardenpath.distilling.pieces import set_aside, usable_lines
    from gardenpath.distilling.student import agreement, teach
    from gardenpath.distilling.teacher import Teacher
    from gardenpath.parser import load, model_of, open_pipeline

    # Whatever can be refused is refused now, and not after hours of labelling.
    output, paths = arguments.output, chosen_paths(arguments, arguments.output)
    check_output(output, [model_path(arguments.base), *arguments.gold])
    require_torch()
    student, settings = load(arguments.base), chosen_settings(arguments)
    adapted_config(model_of(student), settings)
    for _ in read_trees(arguments.gold):
        pass
    work = arguments.work or output.with_name(output.name + ".distil")
    _check_work(work, [output, *map(Path, arguments.files)])
    threads = core_count() if arguments.threads is None else arguments.threads
    options = chosen_search(arguments) | {"device": arguments.device, "threads": threads}
    teacher = Teacher(arguments.model, work, options, arguments.cluster)

    with tuned_interpreter():
        held: dict[str, dict[str, None]] = {"dev": {}, "test": {}}
        lines = usable_lines(chosen_sentences(arguments, paths, open_pipeline(student)))
        tokens = teacher.take("train", set_aside(lines, list(held.values())))
        if min(map(len, held.values())) < _FEWEST_SET_ASIDE or not tokens:
            raise GardenpathError(
                "this is too little text to learn from and to set some aside: "
                "give at least 500 different sentences"
            )
        for part, kept in held.items():
            teacher.take(part, kept)
        test = teacher.label("test")
        before = agreement(student, test)
        dev, labelled = teacher.label("dev"), teacher.label("train")
    common = {"base": arguments.base, "device": arguments.device}
    taught = teach([labelled], arguments.gold, dev, work / "student.gp", settings, **common)
    after, model = agreement(taught, test), model_of(taught)
    agreed = {"before": round(before, 2), "after": round(after, 2)}
    facts = {"teacher": printable_name(arguments.model), "agreement": agreed}
    save_model(replace(model, about=model.about | facts), output)
    print(
        f"agreement with the teacher on {len(held['test']):,} sentences set aside: "
        f"F1 {before:.2f} before, {after:.2f} after"
    )


def _check_work(work: Path, others: list[Path]) -> None:
    """Its files are replaced without asking, and must not be read as text."""
    real = work.resolve()
    names = {path.name for path in real.glob("[!.]*") if not path.name.startswith("student.gp")}
    is_ours = not names or (names <= {"text", "trees"} and (real / "text" / "train").is_dir())
    if real.is_file() or not is_ours:
        raise GardenpathError(f"{display_name(work)} has other files: give --work a new folder")
    for path in others:
        if real.is_relative_to(path.resolve()) or path.resolve().is_relative_to(real):
            raise GardenpathError(
                f"{display_name(path)} and the work folder {display_name(work)} are one inside "
                "the other: give --work a folder elsewhere"
            )
