"""Labelled recall and precision. The gold tags decide what is punctuation, so a sentence is
skipped only where the parser gave no tree."""

from collections import Counter, deque
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import compress, islice

from gardenpath.errors import GardenpathError
from gardenpath.evaluation.matching import (
    count_right_tags,
    function_tags,
    matched_pairs,
    percent,
    scored_brackets,
    scored_with_labels,
)
from gardenpath.evaluation.params import COLLINS, Params, equals_of
from gardenpath.nodes.labels import TO_PENN
from gardenpath.trees.clean import clean_tree
from gardenpath.trees.tree import Tree

Located = tuple[Tree, str]


@dataclass(frozen=True)
class BracketCounts:
    """Numbers of brackets, and their measures in percent."""

    matched: int
    gold: int
    test: int

    @property
    def recall(self) -> float:
        return percent(self.matched, self.gold)

    @property
    def precision(self) -> float:
        return percent(self.matched, self.test)

    @property
    def f1(self) -> float:
        return percent(2 * self.matched, self.gold + self.test)


@dataclass(frozen=True)
class Scores(BracketCounts):
    words: int  # without punctuation
    right_tags: int
    wordless: int  # gold trees that hold nothing to score
    by_label: dict[str, BracketCounts] = field(repr=False)  # the commonest in gold first
    by_sentence: list[BracketCounts] = field(repr=False)
    scored: frozenset[int] = field(default=frozenset(), repr=False)  # their gold trees' indices
    skipped: tuple[int, ...] = ()  # the indices of the gold trees at which the parser failed

    @property
    def sentences(self) -> int:
        return len(self.by_sentence)

    @property
    def tagging(self) -> float:
        return percent(self.right_tags, self.words)

    @property
    def exact_match(self) -> float:
        exact = sum(counts.matched == counts.gold == counts.test for counts in self.by_sentence)
        return percent(exact, self.sentences)


def score_trees(
    gold: Iterable[Tree],
    test: Iterable[Tree],
    max_length: int | None = None,
    params: Params = COLLINS,
) -> Scores:
    """Score the sentences of at most `max_length` tokens. Trees without a word are passed over."""
    return score_located(_numbered(gold, "gold"), _numbered(test, "test"), max_length, params)


def _numbered(trees: Iterable[Tree], side: str) -> Iterator[Located]:
    return ((clean_tree(tree), f"{side} tree {number}") for number, tree in enumerate(trees, 1))


def score_located(
    gold: Iterable[Located],
    test: Iterable[Located],
    max_length: int | None = None,
    params: Params = COLLINS,
    also_skip: Container[int] = (),
) -> Scores:
    """As `score_trees`, for clean trees that come with their places, which errors name."""
    gold = list(gold)
    matched, in_gold, in_test = Counter[str](), Counter[str](), Counter[str]()
    by_sentence, skipped = {}, []
    words = right_tags = 0
    for index, test_tree in _lined_up(gold, test, params):
        gold_tree = gold[index][0]
        gold_tags = [tag for _, tag in gold_tree.pos()]
        length = sum(tag not in params.deleted_for_length for tag in gold_tags)
        if max_length is not None and length > max_length:
            continue
        if test_tree is None or index in also_skip:
            skipped.append(index)
            continue
        kept = [tag not in params.deleted for tag in gold_tags]
        gold_brackets = scored_brackets(gold_tree.spans()[1:], kept, params)
        test_brackets = scored_brackets(test_tree.spans()[1:], kept, params)
        pairs = matched_pairs(gold_brackets, test_brackets, params)
        by_sentence[index] = BracketCounts(len(pairs), len(gold_brackets), len(test_brackets))
        matched.update(gold_brackets[place][0] for place, _ in pairs)
        in_gold.update(label for label, _, _ in gold_brackets)
        in_test.update(label for label, _, _ in test_brackets)
        tags = zip(gold_tags, (tag for _, tag in test_tree.pos()), strict=True)
        right_tags += count_right_tags(compress(tags, kept), params)
        words += sum(kept)
    return Scores(
        matched=matched.total(),
        gold=in_gold.total(),
        test=in_test.total(),
        words=words,
        right_tags=right_tags,
        wordless=sum(not tree.children for tree, _ in gold),
        by_label=_by_label(matched, in_gold, in_test, params) if params.labelled else {},
        by_sentence=list(by_sentence.values()),
        scored=frozenset(by_sentence),
        skipped=tuple(skipped),
    )


def score_function_tags(
    gold: list[Located], test: list[Located], params: Params, scored: Container[int]
) -> dict[str, BracketCounts]:
    """Each function tag's counts over the matching brackets of the sentences in `Scores.scored`."""
    matched, in_gold, in_test = Counter[str](), Counter[str](), Counter[str]()
    for index, test_tree in _lined_up(gold, test, params):
        if test_tree is None or index not in scored:
            continue
        gold_tree = gold[index][0]
        kept = [tag not in params.deleted for _, tag in clean_tree(gold_tree).pos()]
        right, found = (
            scored_with_labels(tree.spans()[1:], kept, params) for tree in (gold_tree, test_tree)
        )
        for i, j in matched_pairs((b for b, _ in right), (b for b, _ in found), params):
            wanted, given = function_tags(right[i][1]), function_tags(found[j][1])
            matched.update(wanted & given)
            in_gold.update(wanted)
            in_test.update(given)
    tags = sorted(in_gold | in_test, key=lambda tag: (-in_gold[tag], tag))
    return {tag: BracketCounts(matched[tag], in_gold[tag], in_test[tag]) for tag in tags}


def _by_label(
    matched: Counter[str], gold: Counter[str], test: Counter[str], params: Params
) -> dict[str, BracketCounts]:
    """Labels that count as equal share a row, such as ADVP/PRT."""
    rows = {}
    for label in sorted(gold | test):
        group = equals_of(label, params.equal_labels)
        for _ in params.equal_labels:  # follow chains, so that a label is in one row
            group = group.union(*(equals_of(member, params.equal_labels) for member in group))
        totals = (sum(counts[member] for member in group) for counts in (matched, gold, test))
        rows["/".join(sorted(group & (gold.keys() | test.keys())))] = BracketCounts(*totals)
    return dict(sorted(rows.items(), key=lambda row: -row[1].gold))


def _lined_up(
    gold: list[Located], test: Iterable[Located], params: Params
) -> Iterator[tuple[int, Tree | None]]:
    """The index of each gold tree with words, and its test tree, or None where the parser failed.

    A test tree with no word is such a failure, unless it stands for a gold tree with none. For that
    a parser may also write nothing, so the words of the next tree tell which it is.
    """
    waiting = deque(index for index, (tree, _) in enumerate(gold) if tree.children)
    total, position, wordless = len(waiting), 0, 0
    for tree, where in test:
        if not tree.children:
            position, wordless = position + 1, wordless + 1
            continue
        if not waiting:
            raise _no_partner(where, "gold", total)
        words = tree.leaves()
        candidates = sorted(islice(waiting, wordless + 1), key=lambda i: abs(i - position))
        fitting = (
            i for i in candidates if not _word_difference(gold[i][0].leaves(), words, params)
        )
        if (partner := next(fitting, None)) is None:
            expected, place = gold[candidates[0]]
            raise GardenpathError(
                f"{where} does not line up with {place}: "
                f"{_word_difference(expected.leaves(), words, params)}; "
                "both sides need the same sentences, in the same order and with the same tokens"
            )
        while (index := waiting.popleft()) != partner:
            yield index, None
        yield partner, tree
        position, wordless = partner + 1, 0
    if len(waiting) > wordless:
        raise _no_partner(gold[waiting[wordless]][1], "test", total - len(waiting) + wordless)
    yield from ((index, None) for index in waiting)


def _no_partner(where: str, other_side: str, count: int) -> GardenpathError:
    return GardenpathError(
        f"{where}: this tree has no partner, as the {other_side} trees end after {count}; "
        "both sides need the same sentences"
    )


def _word_difference(gold: list[str], test: list[str], params: Params) -> str | None:
    for number, (expected, found) in enumerate(zip(gold, test, strict=False), 1):
        if expected != found and _spelling(found) not in map(
            _spelling, equals_of(expected, params.equal_words)
        ):
            return f"word {number} is {found!r}, not {expected!r}"
    return None if len(gold) == len(test) else f"it has {len(test)} words, not {len(gold)}"


def _spelling(word: str) -> str:
    """What is left of a word when tools have escaped its brackets or dropped its spaces."""
    return "".join(word.translate(TO_PENN).split())
