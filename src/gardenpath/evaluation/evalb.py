"""The rules and the report of Sekine and Collins's EVALB, quirks included.

Trees are taken as written, and each side's own tags decide what is deleted from it. A sentence
whose remaining words differ is an error, and is left out of the totals.
"""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from gardenpath.errors import GardenpathError, warn
from gardenpath.evaluation.matching import (
    count_crossing,
    count_right_tags,
    matched_pairs,
    percent,
    scored_brackets,
)
from gardenpath.evaluation.params import COLLINS, Params, equals_of
from gardenpath.files.reading import StrPath, display_name, read_lines
from gardenpath.nodes.labels import is_wrapper
from gardenpath.trees.brackets import read_brackets
from gardenpath.trees.formats.reading import Gaps
from gardenpath.trees.formats.signs import treebank_format, with_start
from gardenpath.trees.tree import Tree
from gardenpath.trees.treebank import located_trees, treebank_files

_VALID, _ERROR, _SKIPPED = range(3)
_QUOTE_WORDS = ("'", '"', "/")
_RULE = "=" * 76
_HEADER = (
    "  Sent.                        Matched  Bracket   Cross        Correct Tag",
    " ID  Len.  Stat. Recal  Prec.  Bracket gold test Bracket Words  Tags Accracy",
    _RULE,
)


class _Sentence(NamedTuple):
    trees: tuple[Tree, ...]  # a line may hold several, or none
    place: str


class _Row(NamedTuple):
    length: int
    status: int
    matched: int = 0
    gold: int = 0
    test: int = 0
    crossing: int = 0
    words: int = 0
    right_tags: int = 0


def evalb_report(
    gold_path: StrPath, test_path: StrPath, params: Params = COLLINS, encoding: str = "utf-8"
) -> str:
    """What `evalb -p PARAMS GOLD TEST` prints. What it says of a sentence becomes a warning."""
    gold, test = (list(_read_sentences(path, encoding)) for path in (gold_path, test_path))
    _check_lengths(gold, test)
    for side in (gold, test):
        _warn_of_scored_root(side, params)
    rows = []
    errors = 0
    for gold_sentence, test_sentence in zip(gold, test, strict=False):
        row, problem = _score(gold_sentence, test_sentence, params)
        rows.append(row)
        if problem:
            warn(f"{test_sentence.place} is not scored: {problem}")
            errors += 1
        if errors > params.max_errors + 1:  # EVALB lets one more pass than it says
            raise GardenpathError(
                f"{test_sentence.place}: too many sentences do not line up; raise MAX_ERROR "
                f"({params.max_errors}) with --params, or leave out --evalb, so that the gold "
                "tags decide what is punctuation"
            )
    short_rows = [row for row in rows if row.length <= params.cutoff_length]
    lines = [
        *_HEADER,
        *(_format_row(number, row) for number, row in enumerate(rows, 1)),
        _RULE,
        _format_total(_total(rows)),
        "=== Summary ===",
        *_summary("All", rows),
        *_summary(f"len<={params.cutoff_length}", short_rows),
    ]
    return "\n".join(lines) + "\n"


def _read_sentences(path: StrPath, encoding: str) -> Iterator[_Sentence]:
    """A sentence a line, blank lines included. Indented trees are a sentence each.

    EVALB reads only brackets, so another format is taken as `convert` would write it.
    """
    gaps = Gaps()
    for file in treebank_files(path, encoding):
        name = display_name(file)
        start, unread = with_start(read_lines(file, encoding))
        if treebank_format(start):
            for tree, place in located_trees(unread, name, gaps=gaps):
                yield _Sentence((tree,), place)
            continue
        lines = list(unread)
        trees_at: dict[int, list[Tree]] = {}
        if all(line.count("(") == line.count(")") for line in lines):
            trees_at = {number: [] for number, line in enumerate(lines, 1) if not line.strip()}
        for tree, number in read_brackets(lines, name, Tree):
            trees_at.setdefault(number, []).append(tree)
        for number, trees in sorted(trees_at.items()):
            yield _Sentence(tuple(trees), f"{name}, line {number}")
    gaps.report()


def _check_lengths(gold: list[_Sentence], test: list[_Sentence]) -> None:
    if not any(sentence.trees for sentence in gold):
        raise GardenpathError("the gold file holds no tree; check its path")
    shared = min(len(gold), len(test))
    for sentence in (*gold[shared:], *test[shared:]):
        if sentence.trees:
            raise GardenpathError(
                f"{sentence.place}: this tree has no partner, as gold has {len(gold)} sentences "
                f"and test has {len(test)}; with --evalb, a blank line counts as a sentence"
            )


def _warn_of_scored_root(sentences: list[_Sentence], params: Params) -> None:
    for trees, place in sentences:
        for tree in trees:
            if is_wrapper(tree.label) and tree.label not in params.deleted and tree.leaves():
                warn(
                    f"{place}: EVALB scores the root ({tree.label} ...) as a bracket; "
                    "name it TOP, or leave out --evalb"
                )
                return


def _score(gold: _Sentence, test: _Sentence, params: Params) -> tuple[_Row, str | None]:
    gold_tree, test_tree = Tree("", gold.trees), Tree("", test.trees)
    gold_tokens, test_tokens = gold_tree.pos(), test_tree.pos()
    length = sum(tag not in params.deleted_for_length for _, tag in gold_tokens)
    gold_kept = [tag not in params.deleted for _, tag in gold_tokens]
    test_kept = [tag not in params.deleted for _, tag in test_tokens]
    if not any(test_kept):
        return _Row(length, _SKIPPED), None
    if sum(gold_kept) != sum(test_kept):
        _restore_quotes(gold_tokens, gold_kept, test_tokens, test_kept, params)
    if sum(gold_kept) != sum(test_kept):
        return _Row(length, _ERROR), f"Length unmatch ({sum(gold_kept)}|{sum(test_kept)})"
    pairs = list(
        zip(compress(gold_tokens, gold_kept), compress(test_tokens, test_kept), strict=True)
    )
    for (expected, _), (found, _) in pairs:
        if found not in equals_of(expected, params.equal_words):
            return _Row(length, _ERROR), f"Words unmatch ({expected}|{found})"
    gold_brackets = scored_brackets(gold_tree.spans()[1:], gold_kept, params)
    test_brackets = scored_brackets(test_tree.spans()[1:], test_kept, params)
    row = _Row(
        length,
        _VALID,
        matched=len(matched_pairs(gold_brackets, test_brackets, params)),
        gold=len(gold_brackets),
        test=len(test_brackets),
        crossing=count_crossing(gold_brackets, test_brackets, len(pairs)),
        words=len(pairs),
        right_tags=count_right_tags(((ours[1], theirs[1]) for ours, theirs in pairs), params),
    )
    return row, None


def _restore_quotes(
    gold: list[tuple[str, str]],
    gold_kept: list[bool],
    test: list[tuple[str, str]],
    test_kept: list[bool],
    params: Params,
) -> None:
    """QUOTE_LABEL: keep on both sides a quote that one side took for a possessive."""

    def quotes(tokens: list[tuple[str, str]]) -> list[int]:
        return [
            index
            for index, (word, tag) in enumerate(tokens)
            if word in _QUOTE_WORDS and tag in params.quote_tags
        ]

    for in_test in quotes(test):
        for in_gold in quotes(gold):
            same_place = sum(gold_kept[:in_gold]) == sum(test_kept[:in_test])
            if same_place and gold_kept[in_gold] != test_kept[in_test]:
                gold_kept[in_gold] = test_kept[in_test] = True


def _total(rows: Sequence[_Row]) -> _Row:
    return _Row(*map(sum, zip(_Row(0, 0), *rows, strict=True)))


def _format_row(number: int, row: _Row) -> str:
    return (
        f"{number:4}  {row.length:3}    {row.status}  "
        f"{percent(row.matched, row.gold):6.2f} {percent(row.matched, row.test):6.2f}   "
        f"{row.matched:3}    {row.gold:3}  {row.test:3}    {row.crossing:3}   "
        f"{row.words:4}  {row.right_tags:4}   {percent(row.right_tags, row.words):6.2f}"
    )


def _format_total(total: _Row) -> str:
    brackets = (
        f"{percent(total.matched, total.gold):22.2f} {percent(total.matched, total.test):6.2f} "
        f"{total.matched:6} {total.gold:5} {total.test:5}  {total.crossing:5}"
    )
    tags = f"  {total.words:5} {total.right_tags:5}   {percent(total.right_tags, total.words):6.2f}"
    return brackets + tags if total.gold and total.test else tags


def _summary(title: str, rows: Sequence[_Row]) -> list[str]:
    valid = [row for row in rows if row.status == _VALID]
    total = _total(valid)
    recall, precision = percent(total.matched, total.gold), percent(total.matched, total.test)
    complete = sum(row.matched == row.gold == row.test for row in valid)
    figures = {
        "Number of sentence": len(rows),
        "Number of Error sentence": sum(row.status == _ERROR for row in rows),
        "Number of Skip  sentence": sum(row.status == _SKIPPED for row in rows),
        "Number of Valid sentence": len(valid),
        "Bracketing Recall": recall,
        "Bracketing Precision": precision,
        # EVALB divides zero by zero when nothing matches.
        "Bracketing FMeasure": 2 * precision * recall / (precision + recall) if recall else "-nan",
        "Complete match": percent(complete, len(valid)),
        "Average crossing": total.crossing / len(valid) if valid else 0.0,
        "No crossing": percent(sum(row.crossing == 0 for row in valid), len(valid)),
        "2 or less crossing": percent(sum(row.crossing <= 2 for row in valid), len(valid)),
        "Tagging accuracy": percent(total.right_tags, total.words),
    }
    return [
        f"\n-- {title} --",
        *(
            f"{name:26}= {value:{'6.2f' if isinstance(value, float) else '>6'}}"
            for name, value in figures.items()
        ),
    ]
