"""Named patterns: in a user's file, or those of L2SCA."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from gardenpath.errors import GardenpathError
from gardenpath.files import display_name, read_lines
from gardenpath.languages import ENGLISH, PLAIN, Language
from gardenpath.queries.batches import Batch
from gardenpath.queries.matching import Matcher, TooManySteps
from gardenpath.queries.notation import read_pattern
from gardenpath.queries.syntax import Condition
from gardenpath.trees.heads import HeadRules, rules_at

L2SCA = "l2sca"
# Each with its files, of which the later redefine names of the earlier.
BUILT_IN = {L2SCA: ("l2sca",), "l2sca-2010": ("l2sca", "l2sca-2010")}

# Spaces at the start of a line continue a pattern, unless a name and its colon follow them.
_NAMED = re.compile(r"\s*(\w[\w/.+-]*):(.*)|(\w[^\t:<>$]*?) *\t(.*)", re.DOTALL)


@dataclass(frozen=True)
class PatternSet:
    patterns: Mapping[str, Condition]  # a pattern from the command line has the name ""
    rules: HeadRules

    def counts(self, batch: Batch, every: bool = False) -> np.ndarray:
        """[tree, pattern] -> the number of matches."""
        forest = batch.forest
        counts = np.zeros((len(forest), len(self.patterns)), np.intp)
        for column, (name, pattern) in enumerate(self.patterns.items()):
            if pattern.refers or (every and not pattern.is_plain):
                nodes = [node for node, _ in self.matches(name, batch, every)]
                counts[:, column] = np.bincount(forest.tree[nodes], minlength=len(forest))
            else:
                counts[:, column] = forest.total(Matcher(pattern, forest, self.rules).mask())
        return counts

    def matches(
        self, name: str, batch: Batch, every: bool, with_names: bool = True
    ) -> Iterator[tuple[int, Mapping[str, int]]]:
        matcher = Matcher(self.patterns[name], batch.forest, self.rules)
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
    rules = rules_at(head_rules, language)
    if source.lower() not in BUILT_IN:
        return PatternSet(read_patterns(read_lines(source, encoding), display_name(source)), rules)
    require_english(language)
    patterns: dict[str, Condition] = {}
    for stem in BUILT_IN[source.lower()]:
        text = files("gardenpath.queries").joinpath(f"{stem}.txt").read_text("utf-8")
        patterns |= read_patterns(text.splitlines(), stem)
    if head_rules is None:  # L2SCA has Collins's heads, which favour the first conjunct
        rules = HeadRules(f"{rules.text}\nconjunctions CC CONJP\n")
    return PatternSet(patterns, rules)


def require_english(language: Language | None) -> None:
    if language and language.name not in (ENGLISH, PLAIN):
        raise GardenpathError(
            f"the measures of complexity and their patterns are for English, and this is "
            f"{language.name}: count your own with gardenpath search --count --patterns FILE"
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
