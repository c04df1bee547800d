"""Lemmas, from a word and its class: a list of exceptions, and rules for endings and capitals."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from os.path import commonprefix
from typing import Any, TypeVar

from gardenpath.model.checks import require, strings
from gardenpath.model.features import casing
from gardenpath.text.spelling import plain

_LONGEST_ENDING, _MOST_RULES = 5, 4
_INFLECTED_SHARE = 0.3  # of a class's words that differ from their lemmas
_CASES = _KEPT, _LOWER, _TITLE = "kept", "lower", "title"

T = TypeVar("T")
Example = tuple[str, str, str]  # a word, its class and its lemma


@dataclass(frozen=True)
class Lemmatizer:
    """A word's *group* is its universal tag, with a plus if its class is mostly inflected.

    So all the inflected verbs share their rules, whatever their person. A rule such as `ies>y`
    replaces an ending. Each key joins a class or a group to a word or an ending with a space.
    """

    inflected: frozenset[str]  # classes
    exceptions: Mapping[str, str]
    rules: Mapping[str, tuple[str, ...]]  # the commonest first
    cases: Mapping[str, str]  # by `_case_key`
    lemmas: frozenset[str]  # the treebank's, if they are in lower case
    words: frozenset[str]  # any others that are known to exist

    @classmethod
    def from_json(cls, stored: dict[str, Any], words: Iterable[str]) -> Lemmatizer:
        exceptions, cases = dict(stored["exceptions"]), dict(stored["cases"])
        rules = {key: strings(listed) for key, listed in stored["rules"].items()}
        written = [*strings([*exceptions.values()]), *(r for own in rules.values() for r in own)]
        json.dumps(written, ensure_ascii=False).encode()
        require(all(text and text.isprintable() for text in written), "a lemma is misspelt")
        inflected, lemmas = (frozenset(strings(stored[name])) for name in ("inflected", "lemmas"))
        return cls(inflected, exceptions, rules, cases, lemmas, frozenset(words))

    def to_json(self) -> dict[str, Any]:
        sets = {"inflected": sorted(self.inflected), "lemmas": sorted(self.lemmas)}
        return sets | {"exceptions": self.exceptions, "rules": self.rules, "cases": self.cases}

    def lemma(self, word: str, word_class: str) -> str:
        group, word, listed = self.group(word_class), plain(word), self.exceptions.get
        if found := listed(f"{word_class} {word}") or listed(f"{group} {word}"):
            return found
        lemma = listed(f"{group} {word.lower()}") or self._by_rules(word.lower(), group)
        if lemma != lemma.lower():
            return lemma
        return _recased(lemma, word, self.cases.get(_case_key(word, group, lemma in self.lemmas)))

    def group(self, word_class: str) -> str:
        return word_class.partition(" ")[0] + "+" * (word_class in self.inflected)

    def _by_rules(self, word: str, group: str) -> str:
        """The likeliest result that is a known lemma, or else a known word, or else new."""
        results = []
        for ending in _endings(word):
            for rule in self.rules.get(f"{group} {ending}", ()):
                cut, _, added = rule.partition(">")
                results.append(word.removesuffix(cut) + added)
        if not results or results[0] == word:
            return word
        others = [result for result in results if result != word]
        known = (other for words in (self.lemmas, self.words) for other in others if other in words)
        return next(known, results[0]) or word


def _endings(word: str) -> Iterator[str]:
    return (word[-size:] for size in range(min(_LONGEST_ENDING, len(word) - 1), 0, -1))


def _shared(word: str, lemma: str) -> int:
    return len(commonprefix([word, lemma]))  # noqa: RUF071 (characters are meant)


def _case_key(word: str, group: str, is_known: bool) -> str:
    return f"{group} {casing(word)} {'known' if is_known else 'new'}"


def _recased(lemma: str, word: str, case: str | None) -> str:
    if case in (_LOWER, _TITLE):
        return lemma if case == _LOWER else lemma.capitalize()
    shared = _shared(word.lower(), lemma)
    return word[:shared] + lemma[shared:]


def learn_lemmas(examples: Iterable[Example], words: Iterable[str]) -> Lemmatizer:
    """`words` are any that are known to exist, in lower case."""
    counts = Counter((plain(word), word_class, lemma) for word, word_class, lemma in examples)
    changes = ((kind, word.lower() != lemma.lower()) for word, kind, lemma in counts)
    inflected = frozenset(
        kind
        for kind, changed in _tallies(changes).items()
        if changed[True] > _INFLECTED_SHARE * changed.total()
    )
    lemmas = frozenset(lemma for _, _, lemma in counts if lemma.isalpha() and lemma.islower())
    learned = Lemmatizer(inflected, {}, {}, {}, lemmas, frozenset(words))
    # Each different word has one vote, since new words resemble rare ones.
    distinct = sorted({(word, learned.group(kind), lemma) for word, kind, lemma in counts})
    learned = replace(learned, rules=_rules(distinct), cases=_cases(distinct))
    return _with_exceptions(learned, counts)


def _tallies(pairs: Iterable[tuple[str, T]]) -> dict[str, Counter[T]]:
    tallies: dict[str, Counter[T]] = defaultdict(Counter)
    for key, value in pairs:
        tallies[key][value] += 1
    return tallies


def _rules(examples: list[Example]) -> dict[str, tuple[str, ...]]:
    """A rule needs two votes."""
    votes = []
    for word, group, lemma in dict.fromkeys((w.lower(), g, x.lower()) for w, g, x in examples):
        if group.endswith("+") and word.isalpha() and (shared := _shared(word, lemma)):
            cut, added = word[shared:], lemma[shared:]
            shortest = len(cut) + cut.startswith(word[shared - 1])  # "pped" is the rule for "ped"
            endings = (ending for ending in _endings(word) if len(ending) >= shortest)
            votes += [(f"{group} {ending}", f"{cut}>{added}") for ending in endings]
    return {
        key: kept
        for key, tally in _tallies(votes).items()
        if (kept := tuple(rule for rule, count in tally.most_common(_MOST_RULES) if count > 1))
    }


def _cases(examples: list[Example]) -> dict[str, str]:
    """For a vote, a lemma is known only if another word has it."""
    in_lower_case = Counter(lemma for _, _, lemma in examples if lemma.islower())
    votes = (
        (_case_key(word, group, in_lower_case[lemma.lower()] > lemma.islower()), case)
        for word, group, lemma in examples
        for case in _CASES
        if _recased(lemma.lower(), word, case) == lemma
    )
    return {key: max(_CASES, key=tally.__getitem__) for key, tally in _tallies(votes).items()}


def _with_exceptions(learned: Lemmatizer, counts: Counter[Example]) -> Lemmatizer:
    """List what would still be wrong: for words in lower case, for all words, and then by class."""
    exceptions: dict[str, str] = {}
    learned, everything = replace(learned, exceptions=exceptions), list(counts.elements())
    in_lower_case = [example for example in everything if example[0].islower()]
    by_class = everything, str, 2  # once would mostly be a slip
    levels = (in_lower_case, learned.group, 1), (everything, learned.group, 1), by_class
    for examples, name, fewest in levels:
        votes = _tallies((f"{name(kind)} {word}", lemma) for word, kind, lemma in examples)
        for word, kind, _ in dict.fromkeys(examples):
            key = f"{name(kind)} {word}"
            [(lemma, count)] = votes[key].most_common(1)
            if count >= fewest and learned.lemma(word, kind) != lemma:
                exceptions[key] = lemma
    return learned
