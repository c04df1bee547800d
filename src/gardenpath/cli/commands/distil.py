"""`gardenpath distil`: adapt a model to plain text, with a stronger model as its teacher."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from gardenpath.cli.commands.train import chosen_settings
from gardenpath.cli.options.abbreviations import add_abbreviations_argument, chosen_abbreviations
from gardenpath.cli.options.input import (
    add_input_arguments,
    add_language_argument,
    chosen_reading,
    chosen_sources,
)
from gardenpath.cli.options.parsing import (
    add_gold_tags_argument,
    add_search_arguments,
    add_threads_argument,
    chosen_search,
    chosen_threads,
    tuned_interpreter,
)
from gardenpath.errors import GardenpathError
from gardenpath.files.names import printable_name
from gardenpath.files.reading import display_name
from gardenpath.io.reading import documents_of, sentences_of
from gardenpath.io.sources import Sources
from gardenpath.languages import ENGLISH, PLAIN, Language
from gardenpath.languages.verdicts import LanguageEvidence, not_in
from gardenpath.loading import load_model
from gardenpath.model.storage import DEFAULT_MODEL, model_path, save_model, stored_language
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import Sentence
from gardenpath.training.api import adapted_config, check_output, require_torch
from gardenpath.trees.treebank import read_trees

_FEWEST_SET_ASIDE = 5  # sentences
_ENGLISH_TEACHER = "english-large"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_gold_tags_argument(parser)
    add_language_argument(parser)
    add = parser.add_argument
    add("-o", "--output", required=True, type=Path, metavar="MODEL", help="the model file to write")
    add("--work", type=Path, metavar="DIR", help="keeps the labels (default: MODEL.distil)")
    add("--device", default="cpu", help="cpu (the default) or cuda")

    add = parser.add_argument_group("the teacher").add_argument
    add("--teacher", dest="model", help=f"default, for an English student: {_ENGLISH_TEACHER}")
    add_threads_argument(add, by_model=True)
    add("--cluster", metavar="ADDRESS", help="label on Dask: a scheduler's address, or local")
    add_search_arguments(add)
    add_abbreviations_argument(parser)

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
    from gardenpath.parser import load, model_of

    # Whatever can be refused is refused now, and not after hours of labelling.
    arguments.model = _chosen_teacher(arguments.model, stored_language(arguments.base))
    output, sources = arguments.output, chosen_sources(arguments, [model_path(arguments.model)])
    if sources.faults:
        raise GardenpathError(sources.faults[0])
    check_output(output, [model_path(arguments.base), *arguments.gold])
    require_torch()
    student, settings = load(arguments.base), chosen_settings(arguments)
    adapted_config(model_of(student), settings)
    conventions = model_of(student).conventions.knowing(chosen_abbreviations(arguments))
    for _ in read_trees(arguments.gold):
        pass
    work = arguments.work or output.with_name(output.name + ".distil")
    _check_work(work, [output, *map(Path, arguments.files)])
    threads = chosen_threads(arguments, load_model(arguments.model))
    options = chosen_search(arguments) | {"device": arguments.device, "threads": threads}
    teacher = Teacher(arguments.model, work, options, arguments.cluster)

    with tuned_interpreter():
        held: dict[str, dict[str, None]] = {"dev": {}, "test": {}}
        lines = usable_lines(_sentences(arguments, sources, conventions))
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
    credit = load_model(arguments.model).about.get("credit", ())
    common = {"base": arguments.base, "device": arguments.device, "credit": credit}
    taught = teach([labelled], arguments.gold, dev, work / "student.gp", settings, **common)
    after, model = agreement(taught, test), model_of(taught)
    agreed = {"before": round(before, 2), "after": round(after, 2)}
    facts = {"teacher": printable_name(arguments.model), "agreement": agreed}
    save_model(replace(model, about=model.about | facts), output)
    print(
        f"agreement with the teacher on {len(held['test']):,} sentences set aside: "
        f"F1 {before:.2f} before, {after:.2f} after"
    )


def _chosen_teacher(named: str | None, language: Language) -> str:
    """Trees in another language's labels would ruin the student."""
    if named is None and language.name != ENGLISH:
        raise GardenpathError(
            f"the student's language is {language.name}, and the usual teacher is for English: "
            "name a stronger model for that language with --teacher"
        )
    theirs = stored_language(named or _ENGLISH_TEACHER).name
    if theirs != language.name and PLAIN not in (theirs, language.name):
        raise GardenpathError(
            f"a model for {theirs} cannot teach one for {language.name}: "
            "give --teacher and --from models of the same language"
        )
    return named or _ENGLISH_TEACHER


def _sentences(
    arguments: argparse.Namespace, sources: Sources, conventions: Conventions
) -> Iterator[Sentence]:
    language, options = conventions.language, chosen_reading(arguments)
    for source in sources.readable:
        evidence = LanguageEvidence(language)
        for sentence in sentences_of(documents_of(source, options), conventions):
            evidence.add(() if arguments.any_language else sentence.tokens)
            yield sentence
        if (found := evidence.verdict()) not in (None, language.name):
            raise GardenpathError(
                f"{source.name} {not_in(language, found or '')}, so the teacher's trees would be "
                "wrong: leave it out, or if that is a mistake, give --any-language"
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
