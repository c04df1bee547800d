"""`gardenpath eval`: score trees against gold trees, or CoNLL-U against CoNLL-U."""

import argparse
import json
from collections import Counter
from dataclasses import asdict, replace
from typing import Any

from gardenpath.errors import GardenpathError, warn
from gardenpath.evaluation.bootstrap import Comparison, compare_scores
from gardenpath.evaluation.dependencies import score_dependencies
from gardenpath.evaluation.evalb import evalb_report
from gardenpath.evaluation.matching import function_tags
from gardenpath.evaluation.params import COLLINS, Params, params_of
from gardenpath.evaluation.scoring import (
    BracketCounts,
    Located,
    Scores,
    score_function_tags,
    score_located,
)
from gardenpath.files.reading import STANDARD_INPUT, display_name, ending_of, read_lines
from gardenpath.io.appearance import apparent_format, first_text
from gardenpath.io.formats.conllu import read_annotated
from gardenpath.io.input_file import InputFile
from gardenpath.languages import ENGLISH, PLAIN, english, load_language, recognised
from gardenpath.nodes.label_sets import LabelEvidence
from gardenpath.trees.formats.reading import Gaps
from gardenpath.trees.treebank import located_trees, read_located, treebank_files

_COUNTS = ("matched", "gold", "test")
_FOR_BRACKETS = (
    "params",
    "language",
    "evalb",
    "compare",
    "by_label",
    "function_tags",
    "max_length",
)
_HEADINGS = {"f1": "F1", "exact_match": "exact match"}

Figures = dict[str, float | None]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", metavar="GOLD", help="the right trees: a file or a folder; or CoNLL-U")
    add("test", metavar="TEST", help="the trees to score, or - for standard input")
    rules = parser.add_mutually_exclusive_group().add_argument
    rules("--params", metavar="FILE.prm", help="an EVALB parameter file")
    rules(
        "--language",
        metavar="NAME",
        help="ignore its punctuation (default: that of the gold trees)",
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print the scores as JSON")
    output.add_argument("--evalb", action="store_true", help="follow EVALB's rules and report")
    add("--compare", metavar="OTHER", help="test the difference in F1 from these trees")
    add("--by-label", action="store_true", help="also score each label")
    add("--function-tags", action="store_true", help="also score those of the right phrases")
    add("--max-length", type=int, metavar="N", help="score only sentences of up to N tokens")
    add("--encoding", default="utf-8", metavar="NAME", help="of the files (default: utf-8)")


def run(arguments: argparse.Namespace) -> None:
    inputs = [arguments.gold, arguments.test, arguments.compare, arguments.params]
    if inputs.count(STANDARD_INPUT) > 1:
        raise GardenpathError("only one input can be standard input (-); give files for the rest")
    if arguments.max_length is not None and arguments.max_length < 1:
        raise GardenpathError(f"--max-length must be at least 1, not {arguments.max_length}")
    if any(_is_conllu(path, arguments.encoding) for path in (arguments.gold, arguments.test)):
        _run_dependencies(arguments)
    elif arguments.evalb:
        _run_evalb(arguments, _chosen_params(arguments, []))
    else:
        _run_default(arguments)


def _is_conllu(path: str, encoding: str) -> bool:
    return ending_of(path) == ".conllu" or apparent_format(first_text(path, encoding)) == "conllu"


def _run_dependencies(arguments: argparse.Namespace) -> None:
    for name in _FOR_BRACKETS:
        if getattr(arguments, name):
            flag = f"--{name.replace('_', '-')}"
            raise GardenpathError(f"{flag} is for bracketed trees, and not CoNLL-U; leave it out")
    files = []
    for path in (arguments.gold, arguments.test):
        files.append(list(read_annotated(InputFile(path, arguments.encoding))))
        if not files[-1]:
            raise GardenpathError(f"{display_name(path)} holds no sentence to score")
    report = {name: _label_figures(counts) for name, counts in score_dependencies(*files).items()}
    print(json.dumps(report) if arguments.json else _table(list(report.items())))


def _chosen_params(arguments: argparse.Namespace, gold: list[Located]) -> Params:
    if arguments.params:
        return Params.from_file(arguments.params, arguments.encoding)
    trees = [tree for tree, _ in gold]
    if arguments.language:
        return params_of(load_language(arguments.language), trees)
    language = recognised(word for tree in trees for word in tree.leaves())
    if language.name not in (ENGLISH, PLAIN):
        return params_of(language, trees)
    tags = Counter(tag for tree in trees for _, tag in tree.pos())
    has_penn_marks = not tags.keys().isdisjoint(english().punctuation_tags)
    if has_penn_marks or LabelEvidence(tags, {}).language() in (ENGLISH, None):
        return COLLINS
    return params_of(load_language(PLAIN), trees)


def _run_evalb(arguments: argparse.Namespace, params: Params) -> None:
    if arguments.compare or arguments.by_label or arguments.function_tags:
        raise GardenpathError(
            "EVALB's report has no --compare or --by-label, nor --function-tags; leave out --evalb"
        )
    if arguments.max_length:
        params = replace(params, cutoff_length=arguments.max_length)
    print(evalb_report(arguments.gold, arguments.test, params, arguments.encoding), end="")


def _run_default(arguments: argparse.Namespace) -> None:
    gold, tagged_gold = _read(arguments.gold, arguments)
    params = _chosen_params(arguments, gold)
    if arguments.by_label and not params.labelled:
        raise GardenpathError(f"--by-label needs LABELED 1 in {display_name(arguments.params)}")
    paths = [arguments.test, *([arguments.compare] if arguments.compare else [])]
    tests, tagged_tests = zip(*(_read(path, arguments) for path in paths), strict=True)
    each = [score_located(gold, test, arguments.max_length, params) for test in tests]
    for path, scores in zip(paths, each, strict=True):
        if scores.skipped:
            warn(
                f"sentences that {display_name(path)} has no tree for, which are skipped: "
                f"{len(scores.skipped):,}; the first is {gold[scores.skipped[0]][1]}"
            )
    if each[0].skipped != each[-1].skipped:  # a comparison needs the same sentences
        skipped = {*each[0].skipped, *each[-1].skipped}
        each = [score_located(gold, test, arguments.max_length, params, skipped) for test in tests]
    scores, other = each[0], each[-1]
    if scores.skipped and not scores.sentences:
        raise GardenpathError("every sentence is skipped, so there is nothing to score")
    if not scores.sentences:
        limit = f" of up to {arguments.max_length} tokens" if arguments.max_length else ""
        raise GardenpathError(f"{display_name(arguments.gold)} holds no sentence{limit} to score")
    if scores.wordless:
        warn(f"gold trees that have no word, and so no score: {scores.wordless}")
    figures = _figures(scores)
    report: dict[str, Any] = figures | {"skipped": len(scores.skipped)}
    rows = [(display_name(arguments.test), figures)]
    notes = []
    if arguments.compare:
        comparison = compare_scores(scores, other)
        report["compare"] = _figures(other) | asdict(comparison)
        rows.append((display_name(arguments.compare), _figures(other)))
        notes.append(_describe(comparison))
    if arguments.by_label:
        labels = {label: _label_figures(counts) for label, counts in scores.by_label.items()}
        report["by_label"] = labels
        notes += [_table(list(labels.items()))] if labels else []
    if arguments.function_tags:
        _check_tagged(arguments, tagged_gold, tagged_tests[0])
        by_tag = score_function_tags(tagged_gold, tagged_tests[0], params, scores.scored)
        total = BracketCounts(*(sum(getattr(c, n) for c in by_tag.values()) for n in _COUNTS))
        tags = {tag: _label_figures(counts) for tag, counts in by_tag.items()}
        report["function_tags"] = _label_figures(total) | {"by_tag": tags}
        notes.append(_table([("function tags", _label_figures(total)), *tags.items()]))
    print(json.dumps(report) if arguments.json else "\n\n".join([_table(rows), *notes]))


def _read(path: str, arguments: argparse.Namespace) -> tuple[list[Located], list[Located]]:
    """The clean trees, and if asked for, those with function tags. A pipe is read only once."""
    if not arguments.function_tags:
        return list(read_located(path, encoding=arguments.encoding)), []
    plain: list[Located] = []
    tagged: list[Located] = []
    gaps = Gaps()
    for file in treebank_files(path, arguments.encoding):
        lines, name = list(read_lines(file, arguments.encoding)), display_name(file)
        plain += located_trees(lines, name, gaps=gaps)
        tagged += located_trees(lines, name, keep_function_tags=True)
    gaps.report()
    return plain, tagged


def _check_tagged(arguments: argparse.Namespace, gold: list[Located], test: list[Located]) -> None:
    for path, trees, remedy in (
        (arguments.gold, gold, "give the treebank as it is distributed"),
        (arguments.test, test, "parse with --function-tags"),
    ):
        if not any(function_tags(label) for tree, _ in trees for label, _, _ in tree.spans()):
            raise GardenpathError(
                f"no phrase in {display_name(path)} has a function tag, such as NP-SBJ: {remedy}"
            )


def _figures(scores: Scores) -> Figures:
    counts: Figures = {"sentences": scores.sentences}
    counts |= {"skipped": len(scores.skipped)} if scores.skipped else {}
    tagging = scores.tagging if scores.words else None
    return counts | _measures(scores) | {"exact_match": scores.exact_match, "tagging": tagging}


def _label_figures(counts: BracketCounts) -> Figures:
    return {"gold": counts.gold, "test": counts.test, **_measures(counts)}


def _measures(counts: BracketCounts) -> Figures:
    """A measure is None, and not zero, where there are no brackets to take a share of."""
    return {
        "recall": counts.recall if counts.gold else None,
        "precision": counts.precision if counts.test else None,
        "f1": counts.f1 if counts.gold or counts.test else None,
    }


def _describe(comparison: Comparison) -> str:
    low, high = comparison.interval
    return (
        f"Difference in F1: {comparison.difference:+.2f} "
        f"(95% interval {low:+.2f} to {high:+.2f}, p = {comparison.p_value:.4f})"
    )


def _cell(figure: float | None) -> str:
    if figure is None:
        return "NA"
    return f"{figure:.2f}" if isinstance(figure, float) else str(figure)


def _table(rows: list[tuple[str, Figures]]) -> str:
    cells = [["", *(_HEADINGS.get(name, name) for name in rows[0][1])]]
    for title, figures in rows:
        cells.append([title, *map(_cell, figures.values())])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join([title.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
        for title, *rest in cells
    )
