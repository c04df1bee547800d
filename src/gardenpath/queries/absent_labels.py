"""Warning of the labels in a pattern that no tree had."""

import difflib
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from gardenpath.nodes.label_sets import PENN_LABELS, PENN_TAGS
from gardenpath.nodes.labels import basic_category
from gardenpath.tregex.syntax import ANY, All, Condition, Labels, Node, Related, dotted_names
from gardenpath.tregex.tree_arrays import TreeArrays

_MOST_WARNINGS = 10
_CHILD = ("<", "<i", "<:", "<#")
_PARENT = (">", ">i", ">:", ">#")
_MARKS_WITH_LEMMAS = Labels(frozenset({".-.", ",-,"}))
_LIKE_A_LABEL = re.compile(r"-?[A-Z][A-Z0-9$+]+(?:[-=]\w*)*")
_FUNCTION_TAG = re.compile(r"(?<![A-Z])(?:ADV|BNF|CLR|DIR|DTV|EXT|LGS|LOC|MNR|PRD|SBJ|TMP|TPC)\b")


class _Place(NamedTuple):
    """A description, with what its pattern says of its node."""

    pattern: str
    labels: Labels
    parents: tuple[Labels, ...]
    is_label: bool  # it has something below it
    is_subject: bool  # it is what the pattern finds


def _places(
    name: str, condition: Condition, parent: Labels | None = None, is_subject: bool = True
) -> Iterator[_Place]:
    node, *rest = condition.parts if isinstance(condition, All) else (condition,)
    if not isinstance(node, Node):
        for part in condition.parts:
            yield from _places(name, part, parent, is_subject)
        return
    relations = [relation for part in rest for relation in _relations(part)]
    above = [next(r.inner.nodes()).labels for r in relations if r.symbol in _PARENT]
    is_label = any(relation.symbol[0] == "<" for relation in relations)
    yield _Place(name, node.labels, (*filter(None, [parent]), *above), is_label, is_subject)
    for relation in relations:
        if relation.through:
            yield _Place(name, relation.through, (), True, False)
        own = node.labels if relation.symbol in _CHILD else None
        for place in _places(name, relation.inner, own, False):
            yield place._replace(is_label=place.is_label or relation.symbol[0] == ">")


def _relations(condition: Condition) -> Iterator[Related]:
    """Those that start from the node at which the condition holds."""
    if isinstance(condition, Related):
        yield condition
    else:
        for part in condition.parts:
            yield from _relations(part)


def _alternatives(labels: Labels) -> list[Labels]:
    one = replace(labels, literals=frozenset(), regexes=(), negated=False, root=False)
    return [
        *(replace(one, literals=frozenset({literal})) for literal in sorted(labels.literals)),
        *(replace(one, regexes=(regex,)) for regex in labels.regexes),
    ]


class AbsentLabels:
    def __init__(self, patterns: Mapping[str, Condition]) -> None:
        places = (place for name, pattern in patterns.items() for place in _places(name, pattern))
        self._places = [place for place in places if not (place.labels.root or place.labels.lemma)]
        self._unseen = {one for place in self._places for one in _alternatives(place.labels)}
        self._dotted, self._has_lemmas = sorted(dotted_names(patterns.values())), False
        self._tags: set[str] = set()
        self._phrases: set[str] = set()

    def see(self, arrays: TreeArrays) -> None:
        self._unseen = {one for one in self._unseen if not arrays.described(one).any()}
        if self._unseen:
            self._has_lemmas |= bool(arrays.described(_MARKS_WITH_LEMMAS).any())
            tags, phrases = arrays.label_counts()
            self._tags.update(tags)
            self._phrases.update(phrases)

    def warnings(self) -> list[str]:
        found: dict[Labels, str] = {}
        for place in self._places if self._tags else ():
            alternatives = _alternatives(place.labels)
            absent = [one for one in alternatives if one in self._unseen]
            for one in absent:
                if one not in found and self._is_notable(one, place, absent == alternatives):
                    found[one] = self._warning(one, place.pattern)
        return list(found.values())[:_MOST_WARNINGS]

    def _is_notable(self, one: Labels, place: _Place, is_all: bool) -> bool:
        """That a word is absent, or a rare label among others, is an answer like any other."""
        if self._has_lemmas and one.literals and is_all:
            return True
        if any(map(self._is_tag, place.parents)):
            return False
        if one.regexes:
            return is_all and bool(re.search("[A-Z]{2}", one.regexes[0].pattern))
        [text] = one.literals
        if text in PENN_LABELS:
            return is_all
        if _LIKE_A_LABEL.fullmatch(text):
            return True
        is_label = place.is_label or any(parent != ANY for parent in place.parents)
        if text.upper() in self._phrases or (is_label and text.upper() in self._tags):
            return True
        return is_all and (is_label or place.is_subject)

    def _is_tag(self, labels: Labels) -> bool:
        tags = self._tags | PENN_TAGS
        return not labels.negated and (
            any(map(labels.lists, tags)) and not any(map(labels.lists, self._phrases - tags))
        )

    def _warning(self, one: Labels, pattern: str) -> str:
        text = f"/{one.regexes[0].pattern}/" if one.regexes else min(one.literals)
        which = f"pattern {pattern}: " if pattern else ""
        what = "a label that fits" if one.regexes else "the label"
        return f"{which}no tree had {what} {text}{self._advice(text, one)}"

    def _advice(self, text: str, one: Labels) -> str:
        labels = sorted(self._tags | self._phrases)
        basic = basic_category(text)
        if dotted := next((name for name in self._dotted if text in name.split(".")), None):
            return f"; a dot is a relation, so write a label with one as /^{re.escape(dotted)}$/"
        if self._has_lemmas and one.literals and not text.isupper():
            return f"; these trees write a word with its lemma, as {text}-LEMMA, until --clean"
        if one.literals and one.basic and basic != text:
            return f"; @ looks only at a label's category, so write @{basic} or /^{text}/"
        is_bare = all(basic_category(label) == label for label in self._phrases)
        if is_bare and (_FUNCTION_TAG.search(text) or (basic != text and basic in self._phrases)):
            return (
                "; the trees have no function tags, which text gets with --function-tags, "
                "and a treebank keeps without --clean"
            )
        if one.regexes:
            return ""
        if longer := [label for label in labels if label.startswith((f"{text}-", f"{text}="))]:
            wider = f"@{text}" if basic == text else f"/^{text}/"
            return f"; to match {longer[0]} too, write {wider}"
        by_capitals = {label.upper(): label for label in labels}
        near = difflib.get_close_matches(text.upper(), by_capitals, 1, 0.65)
        return f"; did you mean {by_capitals[near[0]]}?" if near and text not in PENN_LABELS else ""
