"""Head rules: which child of a phrase is its head. docs/treebanks.md explains the format."""

from __future__ import annotations

import io
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from gardenpath.errors import GardenpathError, warn
from gardenpath.files.reading import BYTE_ORDER_MARK, StrPath, display_name, read_lines
from gardenpath.languages import ENGLISH, Language, english, language_names, load_language
from gardenpath.nodes.label_sets import OTHER, LabelEvidence, labels_of
from gardenpath.nodes.labels import category
from gardenpath.nodes.node import Node, fold

_OTHER_LABELS = "*"


class _Rule(NamedTuple):
    from_right: bool
    wanted: list[set[str]]

    def order(self, children: int) -> range:
        return range(children)[::-1] if self.from_right else range(children)


class HeadRules:
    """A table of head rules. `text` is the table as written, for storing in a model."""

    def __init__(self, text: str, name: str = "the head rules") -> None:
        self.text = text
        self._rules: dict[str, list[_Rule]] = {}
        self._punctuation: set[str] = set()
        self._conjunctions: set[str] = set()
        lines = io.StringIO(text.removeprefix(BYTE_ORDER_MARK), newline="")
        for number, line in enumerate(lines, 1):
            if fields := list(takewhile(lambda field: field[0] != "#", line.split())):
                self._add(fields, f"{name}, line {number}")
        if not self._rules:
            raise GardenpathError(f"there is no rule in {name}; write one such as: VP left VB VP")
        self._rules.setdefault(_OTHER_LABELS, [_Rule(False, [])])

    def cost(self, label: str, child_label: str) -> int:
        """The rules as numbers: the cheapest child is the head, and odd costs tie to the right.

        They leave out the step from a later conjunct to the first.
        """
        rules = self._rules.get(category(label)) or self._rules[_OTHER_LABELS]
        names = {child_label, category(child_label)}
        choices = [(wanted, rule.from_right) for rule in rules for wanted in rule.wanted]
        for rank, (wanted, from_right) in enumerate(choices):
            if names & wanted:
                return 2 * rank + from_right
        return 2 * (len(choices) + bool(names & self._punctuation)) + rules[0].from_right

    def _add(self, fields: list[str], where: str) -> None:
        if odd := [field for field in fields if not field.isprintable()]:
            raise GardenpathError(f"{where}: remove the invisible character from {odd[0][:40]!r}")
        label, *rest = fields
        if label.lower() == "punctuation":
            self._punctuation.update(rest)
            return
        if label.lower() == "conjunctions":
            self._conjunctions.update(rest)
            return
        side = rest[0].lower() if rest else ""
        if side not in ("left", "right"):
            raise GardenpathError(
                f"{where}: expected left or right after {label[:40]!r}, as in: VP left VB VP"
            )
        rule = _Rule(side == "right", [set(choice.split("|")) for choice in rest[1:]])
        self._rules.setdefault(label, []).append(rule)

    def head_index(self, label: str, child_labels: Sequence[str]) -> int:
        """Which of a phrase's children is its head."""
        return 0 if len(child_labels) == 1 else self._head_index(label, tuple(child_labels))

    @lru_cache(maxsize=1 << 14)  # noqa: B019 (there are few tables, and they are small)
    def _head_index(self, label: str, child_labels: tuple[str, ...]) -> int:
        # A wanted label may be a whole tag with a hyphen in it, such as VB-P.
        children = [{child, category(child)} for child in child_labels]
        head = self._by_rules(label, children)
        is_conjunct = head > 1 and children[head - 1] & self._conjunctions
        return head - 2 if is_conjunct and not children[head - 2] & self._punctuation else head

    def _by_rules(self, label: str, children: list[set[str]]) -> int:
        rules = self._rules.get(category(label)) or self._rules[_OTHER_LABELS]
        for rule in rules:
            for wanted in rule.wanted:
                for index in rule.order(len(children)):
                    if children[index] & wanted:
                        return index
        order = rules[0].order(len(children))
        return next((index for index in order if not children[index] & self._punctuation), order[0])


class _NoRules(HeadRules):
    """Stands in for a language without head rules, and warns when it is asked for a head."""

    def __init__(self, language: Language) -> None:
        super().__init__(f"punctuation {' '.join(language.punctuation_tags)}\n* left")
        self._name = language.name

    def head_index(self, label: str, child_labels: Sequence[str]) -> int:
        warn(
            f"the language '{self._name}' has no head rules, so each phrase's head is its first "
            "child: give a file of rules as head_rules, or as --head-rules"
        )
        return super().head_index(label, child_labels)


@cache
def rules_of(language: Language) -> HeadRules:
    if not language.head_rules.strip():
        return _NoRules(language)
    return HeadRules(language.head_rules, f"the head rules of {language.name}")


def rules_at(source: StrPath | None, language: Language | None = None) -> HeadRules:
    """The rules in a file or of a named language. By default, those of `language` or English."""
    if source is None:
        return rules_of(language or english())
    is_name = isinstance(source, str) and source in language_names() and not Path(source).is_file()
    if is_name or str(source).lower().endswith(".toml"):
        return rules_of(load_language(source))
    return HeadRules("".join(read_lines(source)), display_name(source))


def misfit(language: Language | None, evidence: LabelEvidence, margin: int = 0) -> str | None:
    """Why a language's rules, or else English's, would find wrong heads in some trees."""
    language = language or english()
    if not language.head_rules.strip():
        return f"the language '{language.name}' has no head rules"
    shown = evidence.language(margin)
    if shown in (None, language.name) or not language.is_bundled:
        return None
    if shown == ENGLISH:
        return f"these trees have English labels, which the {language.name} head rules do not fit"
    is_possible = not labels_of(language.name).isdisjoint(evidence.strange)
    if shown == OTHER and is_possible:
        return None  # its rules name only some of its tags
    return f"the {language.name} head rules do not fit labels such as {evidence.examples()}"


def rules_to_name(evidence: LabelEvidence) -> str:
    """What a message should advise as the head rules: a language, or FILE."""
    shown = evidence.language()
    return "FILE" if shown in (None, OTHER) else str(shown)


def fitting_rules(tree: Node, source: StrPath | None) -> HeadRules | None:
    """The rules that are named, or else those of the tree's language if they fit the tree."""
    language = getattr(tree, "_language", None)  # a Parse has one
    if source is None and misfit(language, LabelEvidence.of_tree(tree)):
        return None
    return rules_at(source, language)


def no_rules_for(tree: Node, call: str) -> GardenpathError:
    """`call` has {} in the place of the argument that names rules."""
    language, evidence = getattr(tree, "_language", None), LabelEvidence.of_tree(tree)
    argument = f'head_rules="{rules_to_name(evidence)}"'
    return GardenpathError(
        f"{misfit(language, evidence)}: "
        f"name a language or a file of rules, as in {call.format(argument)}"
    )


def lexical_head(tree: Node, rules: HeadRules) -> int:
    """The position of the tree's head word among its leaves."""
    positions = count()

    def head_of(node: Node, child_heads: list[int]) -> int:
        if node.is_tag:
            return next(positions)
        if not child_heads:
            raise GardenpathError(f"({node.label}) has no word, and so no head")
        return child_heads[rules.head_index(node.label, [child.label for child in node.children])]

    return fold(tree, head_of)
