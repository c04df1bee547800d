"""Cut a sentence into tokens as a treebank does.

One regular expression does the work, so that no Python code runs for a token. It stays linear
because a rule that may fail either looks a bounded way ahead or scans only the word in hand.
"""

import re
from collections.abc import Iterable
from functools import cache

from gardenpath.text.boundaries import load_boundaries
from gardenpath.text.characters import simplify
from gardenpath.text.conventions import Conventions
from gardenpath.text.penn_tokens import penn_rules
from gardenpath.text.plain_cases import may_be_abbreviation
from gardenpath.text.plain_tokens import plain_rules
from gardenpath.text.token_shapes import LIST_NUMBER, MARKS

Span = tuple[int, int]

_STOP_IN_CLAUSE = re.compile(r"\.(?=[,;]|\s{1,80}[a-z\d])")


def tokenize(text: str, conventions: Conventions) -> list[Span]:
    """The (start, end) of each token of one sentence."""
    simple = simplify(text)
    return token_spans(simple.strip(), len(simple) - len(simple.lstrip()), conventions)


def token_spans(sentence: str, start: int, conventions: Conventions) -> list[Span]:
    """The same for a sentence that is simplified and stripped, and that begins at `start`."""
    spans: Iterable[Span] = map(re.Match.span, _token_pattern(conventions).finditer(sentence))
    if conventions.language.text_rules == "penn" and _STOP_IN_CLAUSE.search(sentence):
        spans = _with_unlisted_abbreviations(sentence, spans)
    return [(first + start, last + start) for first, last in spans]


def _with_unlisted_abbreviations(sentence: str, spans: Iterable[Span]) -> list[Span]:
    """A short, rare word keeps a full stop that a small letter, a digit or a comma follows."""
    joined: list[Span] = []
    for first, last in spans:
        if joined and joined[-1][1] == first and _STOP_IN_CLAUSE.match(sentence, first):
            start = joined[-1][0]
            if may_be_abbreviation(sentence[start:first], load_boundaries().usages):
                joined[-1] = (start, last)
                continue
        joined.append((first, last))
    return joined


@cache
def _token_pattern(conventions: Conventions) -> re.Pattern[str]:
    """What matches each token of a simplified sentence. The first rule that fits wins."""
    rules = penn_rules if conventions.language.text_rules == "penn" else plain_rules
    return re.compile(rf"(?=\S)(?:{LIST_NUMBER}|{'|'.join(rules(conventions))}){MARKS}*")
