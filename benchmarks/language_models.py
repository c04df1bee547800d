"""Measure the parser, some language models and their mixtures, and print a Markdown table.

python benchmarks/language_models.py SUITES BLIMP TREES --lm NAME...

It needs the extra `transformer`, and downloads the models.
"""

import argparse
from itertools import islice
from statistics import fmean

import gardenpath
from gardenpath.incremental.pairs.files import Columns, read_pairs
from gardenpath.incremental.pairs.scoring import models_of, report, score_pairs
from gardenpath.incremental.reader import WordReader
from gardenpath.incremental.surprisal.passages import Passage
from gardenpath.incremental.surprisal.rows import SurprisalTable
from gardenpath.incremental.surprisal.stimuli import Stimulus
from gardenpath.incremental.surprisal.tables import scored
from gardenpath.incremental.syntaxgym.scoring import NOT_IN_SCORE, run_suites
from gardenpath.incremental.syntaxgym.suites import read_suites
from gardenpath.io.options import ReadOptions
from gardenpath.io.sources import find_sources
from gardenpath.languages import PLAIN, bundled
from gardenpath.lm.options import LmOptions
from gardenpath.lm.scorer import Scorer
from gardenpath.parser import open_reader

EVERY = 5  # the perplexity is that of every fifth sentence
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


def perplexity(reader: WordReader, lm: Scorer, treebank: str) -> dict[str, str]:
    """For one of the treebank's tokens. Each sentence is read alone, as the parser reads it."""
    table = SurprisalTable(reader, "token", False, (), lm=lm)
    trees = islice(gardenpath.read_trees(treebank), 0, None, EVERY)
    stimuli = (Stimulus(Passage.of_tokens([tree.leaves()], treebank), "", {}) for tree in trees)
    rows = [row for _, its in scored(stimuli, table, ANY_LANGUAGE, 1) for row in its]
    return {
        model: f"{2 ** fmean(row[column] for row in rows):,.0f}"
        for model, column in models_of(table).items()
    }


def main() -> None:
    options = argparse.ArgumentParser(description="Measure the parser beside language models.")
    add = options.add_argument
    add("suites", help="a folder of SyntaxGym's suites")
    add("blimp", help="a folder of BLiMP's files")
    add("trees", help="a treebank whose tokens are read")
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
            perplexity(reader, lm, arguments.trees),
        ]
        titles = {"parser": "The parser", "lm": f"`{name}`", "mixed": f"`{name}` and the parser"}
        for model, title in titles.items():
            table[title] = [each[model] for each in found]
    print("| Model | SyntaxGym | BLiMP | Perplexity |")
    print("| --- " + "| ---: " * 3 + "|")
    for title, cells in table.items():
        print(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
