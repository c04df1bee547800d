"""Short sentences, cut down from the clauses of a treebank.

In news, a short line is nearly always a heading. Without these, a model takes "Il pleut." for one.
"""

import random
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gardenpath import Tree
from gardenpath.languages import bundled
from gardenpath.nodes.heads import HeadRules, rules_of

_LONGEST = 7  # words
_MOST_TREES = 4000
_STATEMENTS = 0.85  # of them; the others get a question mark or an exclamation mark


class Labels(NamedTuple):
    sentence: str
    marks: list[str]  # around a statement, and then around other sentences, with {} between them
    # The rest are regular expressions.
    clause: str
    finite: str  # the tag of a verb
    subject: str
    own_subject: str  # a tag in a verb's phrase with which it needs no other subject
    before_verb: str
    after_verb: str
    whole: str  # the phrases that need what follows their head


LABELS = {
    "french": Labels(
        sentence="SENT",
        marks=["{} (PONCT .)", "{} (PONCT ?)", "{} (PONCT !)"],
        clause="SENT|Sint|Ssub",
        finite="V|VIMP",
        subject="NP",
        own_subject="CLS|VIMP",
        before_verb="",
        after_verb="NP|PP|AP|ADV",
        whole="PP|VN",
    ),
    "spanish": Labels(
        sentence="sentence",
        marks=["{} (fp .)", "(fia ¿) {} (fit ?)", "(faa ¡) {} (fat !)"],
        clause="sentence|S",
        finite="v.[im].*",
        subject="sn",
        own_subject="v.*",
        before_verb=r"neg|morfema\..*",
        after_verb="sn|sp|sa|sadv",
        whole="sp",
    ),
}


def with_short_clauses(trees: Iterable[Tree], language: str) -> Iterator[Tree]:
    labels, rules, rng = LABELS[language], rules_of(bundled(language)), random.Random(1)
    found: dict[tuple[str, ...], Tree] = {}
    for tree in trees:
        yield tree
        for clause in (node for node in tree.subtrees() if _is(labels.clause, node)):
            parts = [_core(part, labels, rules) for part in _main_parts(clause, labels, rng)]
            words = tuple(word for part in parts for word in part.leaves())
            if 0 < len(words) <= _LONGEST and all(word[0].isalnum() for word in words):
                found[words] = _sentence(parts, labels, rng)
    yield from rng.sample(list(found.values()), min(len(found), _MOST_TREES))


def _is(pattern: str, node: Tree) -> bool:
    return re.fullmatch(pattern, node.label) is not None


def _has(pattern: str, node: Tree) -> bool:
    return not node.is_tag and any(_is(pattern, child) for child in node.children)


def _main_parts(clause: Tree, labels: Labels, rng: random.Random) -> list[Tree]:
    """The finite verb, with any subject just before it and up to two phrases after it."""
    children = clause.children
    verbs = (place for place, child in enumerate(children) if _has(labels.finite, child))
    if (verb := next(verbs, None)) is None:
        return []
    first, last = verb, verb
    while first and _is(labels.before_verb, children[first - 1]):
        first -= 1
    if first and _is(labels.subject, children[first - 1]):
        first -= 1
    elif not _has(labels.own_subject, children[verb]):
        return []
    most = min(len(children) - 1, verb + rng.choice((0, 1, 1, 2)))
    while last < most and _is(labels.after_verb, children[last + 1]):
        last += 1
    return list(children[first : last + 1])


def _core(phrase: Tree, labels: Labels, rules: HeadRules) -> Tree:
    """Without the phrases that follow its head."""
    if phrase.is_tag:
        return phrase
    children = phrase.children
    end = rules.head_index(phrase.label, [child.label for child in children]) + 1
    while end < len(children) and (_is(labels.whole, phrase) or _is_word(children[end])):
        end += 1
    return Tree(phrase.label, [_core(child, labels, rules) for child in children[:end]])


def _is_word(node: Tree) -> bool:
    return node.is_tag and node.children[0][0].isalnum()


def _sentence(parts: list[Tree], labels: Labels, rng: random.Random) -> Tree:
    statement, *others = labels.marks
    marks = statement if rng.random() < _STATEMENTS else rng.choice(others)
    brackets = " ".join(map(str, parts))
    capitalised = re.sub(r"(?<= )[^ (]", lambda first: first[0].upper(), brackets, count=1)
    return Tree.from_string(f"(TOP ({labels.sentence} {marks.format(capitalised)}))")
