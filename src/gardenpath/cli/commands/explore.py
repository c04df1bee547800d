"""`gardenpath explore`: write a page that steps through sentences word by word."""

import argparse
import os
import sys

from gardenpath.cli.options.word_by_word import (
    add_lm_arguments,
    add_model_arguments,
    chosen_lm,
    chosen_reader,
)
from gardenpath.errors import GardenpathError
from gardenpath.files.reading import ending_of
from gardenpath.io.writers.targets import STANDARD_OUTPUT, check_paths, open_output
from gardenpath.model.storage import model_path
from gardenpath.text.arguments import given_sentences


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "sentences", nargs="+", metavar="SENTENCE", help="each in quotes; similar ones are lined up"
    )
    help = "the HTML file to write; one named *.svg gets only the figures"
    add("-o", "--output", default=STANDARD_OUTPUT, metavar="FILE", help=help)
    add_model_arguments(parser)
    add_lm_arguments(parser, has_context=False, may_be_alone=False)


def run(arguments: argparse.Namespace) -> None:
    from gardenpath.incremental.explorer.page import explore

    if arguments.output == STANDARD_OUTPUT and sys.stdout.isatty():
        raise GardenpathError("name a file for the page, as in -o page.html")
    for given in arguments.sentences:
        if ending_of(given) and os.path.isfile(given):  # noqa: PTH113 (`Path` raises if too long)
            raise GardenpathError(f"{given} is a file: give the sentences themselves, in quotes")
    check_paths([model_path(arguments.model)], [arguments.output])
    reader = chosen_reader(arguments)
    sentences = given_sentences(arguments.sentences, None, reader.model.conventions)
    page = explore(reader, list(sentences), chosen_lm(arguments))
    with open_output(arguments.output) as write:
        write(page.svg if ending_of(arguments.output) == ".svg" else str(page))
