"""Named patterns: in a user's file, or those of L2SCA."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING

import numpy as np

from gardenpath.errors import GardenpathError, warn
from gardenpath.files.reading import display_name, read_lines
from gardenpath.io.faults import Faults
from gardenpath.languages import ENGLISH, PLAIN, Language
from gardenpath.nodes.heads import HeadRules, misfit, rules_at, rules_to_name
from gardenpath.nodes.label_sets import OTHER, LabelEvidence
from gardenpath.queries.absent_labels import AbsentLabels
from gardenpath.queries.batches import TreeBatch, empty_batch
from gardenpath.queries.dependencies import add_dependencies
from gardenpath.queries.words import has_words, is_read_aloud
from gardenpath.tregex.matching import Matcher, TooManySteps, refuse_dotted
from gardenpath.tregex.notation import read_pattern
from gardenpath.tregex.syntax import Condition, Measure, dotted_names
from gardenpath.tregex.tree_arrays import TreeArrays

if TYPE_CHECKING:
    from gardenpath.dependencies.analyser import Analyser

L2SCA = "l2sca"
# The files of each built-in set. A later file redefines patterns of an earlier one.
BUILT_IN = {L2SCA: ("l2sca",), "l2sca-2010": ("l2sca", "l2sca-2010")}
_MARGIN = 50  # nodes with unknown labels that a later batch may have, if the first one fitted

# Spaces at the start of a line continue a pattern, unless a name and its colon follow them.
_NAMED = re.compile(r"\s*(\w[\w/.+-]*):(.*)|(\w[^\t:<>$]*?) *\t(.*)", re.DOTALL)


@dataclass(frozen=True)
class PatternSet:
    patterns: Mapping[str, Condition]  # a pattern from the command line has the name ""
    rules: HeadRules
    language: Language | None = None  # of the model, if the rules are its own
    rules_are_named: bool = False  # and so are taken to fit any trees
    analyser: Analyser | None = None  # if the trees are to get their dependencies

    @classmethod
    def of(
        cls, patterns: Mapping[str, Condition], head_rules: str | None, language: Language | None
    ) -> PatternSet:
        return cls(patterns, rules_at(head_rules, language), language, head_rules is not None)

    @property
    def has_measures(self) -> bool:
        """Whether a pattern is built in, so that saved trees must be cleaned for it."""
        return any(isinstance(pattern, Measure) for pattern in self.patterns.values())

    @property
    def uses_lemmas(self) -> bool:
        return any(pattern.uses_lemmas for pattern in self.patterns.values())

    def _check(self, batch: TreeBatch) -> None:
        """Refuse trees on which the patterns would give wrong answers."""
        refuse_dotted(dotted_names(self.patterns.values()), batch.arrays)
        guesses_heads = not self.rules_are_named and any(
            pattern.uses_heads for pattern in self.patterns.values()
        )
        if not len(batch.arrays) or not (guesses_heads or self.has_measures):
            return
        evidence, margin = LabelEvidence(*batch.arrays.label_counts()), _MARGIN * bool(batch.before)
        if self.has_measures:
            if (shown := evidence.language(margin)) not in (ENGLISH, None):
                what = "no Penn-style treebank" if shown == OTHER else shown
                raise _not_english(f"{what}, with labels such as {evidence.examples()}", batch.file)
        elif reason := misfit(self.language, evidence, margin):
            raise GardenpathError(
                f"{batch.file}: {reason}: name a language or a file of rules, "
                f"as in --head-rules {rules_to_name(evidence)}"
            )

    def checked(self, batches: Iterable[TreeBatch], faults: Faults) -> Iterator[TreeBatch]:
        """The batches of the files that fit, and then a warning for each label that none had."""
        own = {name: p for name, p in self.patterns.items() if not isinstance(p, Measure)}
        absent, is_refused = AbsentLabels(own), False
        for batch in batches:
            if is_refused and len(batch.arrays):
                continue
            try:
                self._check(batch)
                if self.analyser and len(batch.arrays):
                    add_dependencies(batch, self.analyser)
            except GardenpathError as error:
                is_refused = True
                yield empty_batch(batch.file, error)
                faults.of_file(str(error))
                if faults.must_stop:
                    return
            else:
                is_refused = False
                absent.see(batch.arrays)
                yield batch
        for warning in () if faults.must_stop else absent.warnings():
            warn(warning)

    def _matcher(self, name: str, arrays: TreeArrays) -> Matcher:
        pattern = self.patterns[name]
        seen = arrays.without_function_tags() if isinstance(pattern, Measure) else arrays
        return Matcher(pattern, seen, self.rules)

    def counts(self, batch: TreeBatch, every: bool = False) -> np.ndarray:
        """[tree, pattern] -> the number of matches."""
        arrays = batch.arrays
        counts = np.zeros((len(arrays), len(self.patterns)), np.intp)
        for column, (name, pattern) in enumerate(self.patterns.items()):
            if pattern.refers or (every and not pattern.is_plain):
                nodes = [node for node, _ in self.matches(name, batch, every)]
                counts[:, column] = np.bincount(arrays.tree[nodes], minlength=len(arrays))
            else:
                counts[:, column] = arrays.total(self._matcher(name, arrays).mask())
        return counts

    def matches(
        self, name: str, batch: TreeBatch, every: bool, with_names: bool = True
    ) -> Iterator[tuple[int, Mapping[str, int]]]:
        matcher = self._matcher(name, batch.arrays)
        try:
            if with_names or every or self.patterns[name].refers:
                yield from matcher.matches(every)
            else:
                yield from ((node, {}) for node in np.flatnonzero(matcher.mask()).tolist())
        except TooManySteps as error:
            which = f", pattern {name}" if name else ""
            raise GardenpathError(f"{batch.where(error.tree)}{which}: {error}") from None


def load_patterns(
    source: str, encoding: str, head_rules: str | None = None, language: Language | None = None
) -> PatternSet:
    """From a file, or by a built-in name."""
    if source.lower() not in BUILT_IN:
        own = read_patterns(read_lines(source, encoding), display_name(source))
        return PatternSet.of(own, head_rules, language)
    require_english(language)
    patterns: dict[str, Condition] = {}
    for stem in BUILT_IN[source.lower()]:
        text = files("gardenpath.queries").joinpath(f"{stem}.txt").read_text("utf-8")
        patterns |= read_patterns(text.splitlines(), stem)
    rules = rules_at(head_rules)
    if head_rules is None:  # L2SCA has Collins's heads, which favour the first conjunct
        rules = HeadRules(f"{rules.text}\nconjunctions CC CONJP\n")
    measures = {
        name: Measure((pattern,), allowed=_over_a_word if name == "W" else _in_a_sentence)
        for name, pattern in patterns.items()
    }
    return PatternSet(measures, rules)


def _over_a_word(arrays: TreeArrays) -> np.ndarray:
    return np.roll(is_read_aloud(arrays), -1) & _in_a_sentence(arrays)


@lru_cache(maxsize=1)  # L2SCA's nine patterns all need it
def _in_a_sentence(arrays: TreeArrays) -> np.ndarray:
    return has_words(arrays)[arrays.tree]


def require_english(language: Language | None) -> None:
    if language and language.name not in (ENGLISH, PLAIN):
        raise _not_english(language.name)


def _not_english(what: str, file: str = "") -> GardenpathError:
    return GardenpathError(
        f"{file and f'{file}: '}the measures of complexity and their patterns are for English, "
        f"and this is {what}: count your own with gardenpath search --count --patterns FILE"
    )


def read_patterns(lines: Iterable[str], file: str) -> dict[str, Condition]:
    texts: dict[str, list[str]] = {}
    places: dict[str, str] = {}
    name = None
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if named := _NAMED.fullmatch(line):
            name, text = named.group(1, 2) if named[1] else named.group(3, 4)
            if name in texts:
                raise GardenpathError(
                    f"{file}, line {number}: {name} is taken; choose another name"
                )
            texts[name], places[name] = [text.strip()], f"{file}, line {number}, pattern {name}"
        elif name and line[0].isspace():
            texts[name].append(line.strip())
        else:
            raise GardenpathError(
                f"{file}, line {number}: start with a name and a colon, as in 'PPs: NP < PP'; "
                "indent a line that continues a pattern, and start a comment with #"
            )
    if not texts:
        raise GardenpathError(f"{file} has no pattern; write one such as 'relative: NP < SBAR'")
    return {
        name: read_pattern(" ".join(filter(None, text)), places[name])
        for name, text in texts.items()
    }
