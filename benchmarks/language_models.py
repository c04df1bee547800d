"""Measure the parser, some language models and their mixtures, and print a Markdown table.

python benchmarks/language_models.py SUITES BLIMP TEXTS --lm NAME...

TEXTS is a folder of running text, such as MASC dev's. It needs the extra `transformer`.
"""

import argparse
from dataclasses import replace
from itertools import islice
from statistics import fmean

import gardenpath
from gardenpath.incremental.pairs.files import Columns, read_pairs
from gardenpath.incremental.pairs.scoring import models_of, report, score_pairs
from gardenpath.incremental.reader import WordReader
from gardenpath.incremental.surprisal.rows import SurprisalTable
from gardenpath.incremental.surprisal.stimuli import Stimuli
from gardenpath.incremental.surprisal.tables import scored
from gardenpath.incremental.syntaxgym.scoring import NOT_IN_SCORE, run_suites
from gardenpath.incremental.syntaxgym.suites import read_suites
from gardenpath.io.options import ReadOptions
from gardenpath.io.sources import find_sources
from gardenpath.languages import PLAIN, bundled
from gardenpath.lm.options import LmOptions
from gardenpath.lm.scorer import Scorer
from gardenpath.parser import open_reader

SENTENCES = 10  # from the start of each text
ANY_LANGUAGE = bundled(PLAIN)


def syntaxgym(reader: WordReader, lm: Scorer, folder: str) -> dict[str, str]:
    suites = [suite for suite in read_suites([folder]) if suite.name not in NOT_IN_SCORE]
    reports = run_suites(suites, reader, lm, reader.model.conventions)
    return {model: f"{each['score']:.3f}" for model, each in reports.items()}


def blimp(reader: WordReader, lm: Scorer, folder: str) -> dict[str, str]:
    options, table = ReadOptions(), SurprisalTable(reader, "word", False, (), lm=lm)
    sources = find_sources([folder], options).readable
    pairs = [pair for source in sources for pair in read_pairs(source, options, Columns())]
    reports = report(score_pairs(pairs, table, reader.model.conventions, ANY_LANGUAGE))
    return {model: f"{each['accuracy']:.3f}" for model, each in reports.items()}


def perplexity(reader: WordReader, lm: Scorer, folder: str) -> dict[str, str]:
    """For a word as it was typed, which is the only unit that all the models share."""
    options, table = ReadOptions("text"), SurprisalTable(reader, "word", False, (), lm=lm)
    stimuli = Stimuli(options, reader.model.conventions, region_mark="none")
    sources = find_sources([folder], options).readable
    starts = (each for source in sources for each in islice(stimuli.of_source(source), SENTENCES))
    rows = [row for _, its in scored(starts, table, ANY_LANGUAGE, 1) for row in its]
    return {
        model: f"{2 ** fmean(row[column] for row in rows):,.0f}"
        for model, column in models_of(table).items()
    }


def main() -> None:
    options = argparse.ArgumentParser(description="Measure the parser beside language models.")
    add = options.add_argument
    for name in ("suites", "blimp", "texts"):
        add(name, help="a folder")
    add("--lm", nargs="+", default=["openai-community/gpt2"], metavar="NAME")
    add("--device", default="cpu")
    arguments = options.parse_args()
    reader = open_reader(gardenpath.load("english-incremental"), None)
    table = {}
    for name in arguments.lm:
        lm = Scorer(name, LmOptions(device=arguments.device))
        found = [
            syntaxgym(reader, lm, arguments.suites),
            blimp(reader, lm, arguments.blimp),
            perplexity(reader, lm, arguments.texts),
        ]
        lm.options = replace(lm.options, context=False)
        found.append(perplexity(reader, lm, arguments.texts))
        titles = {"parser": "The parser", "lm": f"`{name}`", "mixed": f"`{name}` and the parser"}
        for model, title in titles.items():
            table[title] = [each[model] for each in found]
    print("| Model | SyntaxGym | BLiMP | Perplexity | With `--no-context` |")
    print("| --- " + "| ---: " * 4 + "|")
    for title, cells in table.items():
        print(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
