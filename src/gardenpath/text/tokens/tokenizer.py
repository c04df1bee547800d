"""Cut a sentence into tokens as a treebank does.

One regular expression does the work, so that no Python code runs for a token. It stays linear
because a rule that may fail either looks a bounded way ahead or scans only the word in hand.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

from gardenpath.text.abbreviations import abbreviation_pattern
from gardenpath.text.boundaries.learned import load_boundaries
from gardenpath.text.boundaries.plain_cases import may_be_abbreviation
from gardenpath.text.broken_words import line_breaks, unspaced_line_breaks
from gardenpath.text.characters import simplify, visible_part
from gardenpath.text.conventions import Conventions
from gardenpath.text.tokens.contractions import stray_spaces, with_apostrophes
from gardenpath.text.tokens.offsets import Offsets, Span
from gardenpath.text.tokens.penn import penn_rules, plain_words, short_cuts
from gardenpath.text.tokens.plain import plain_rules
from gardenpath.text.tokens.shapes import LIST_NUMBER, MARKS

_STOP_IN_CLAUSE = re.compile(r"\.(?=[,;]|\s{1,80}[a-z\d])")


def tokens_of(text: str, conventions: Conventions) -> tuple[list[str], Sequence[Span]]:
    """The tokens of one sentence, and their spans."""
    start, end = visible_part(text)
    return cut_sentence(typed := text[start:end], simplify(typed), start, conventions)


def cut_sentence(
    typed: str, simple: str, start: int, conventions: Conventions
) -> tuple[list[str], Sequence[Span]]:
    """`tokens_of` for a sentence at the offset `start`. No space is at either end."""
    gaps: list[Span] = []
    if "\n" in simple or "\r" in simple:
        gaps += line_breaks(typed, simple, conventions.language)
        if conventions.cutter:
            gaps += unspaced_line_breaks(typed)
    if ("'" in simple or "`" in simple) and conventions.has_penn_rules:
        simple = with_apostrophes(simple)
        if "' " in simple or " '" in simple:
            gaps += stray_spaces(simple)
    if gaps:
        return _cut_without(sorted(gaps), typed, simple, start, conventions)
    tokens = _tokens(typed, simple, conventions)
    return tokens, Offsets(typed, tokens, start)


def _cut_without(
    gaps: list[Span], typed: str, simple: str, start: int, conventions: Conventions
) -> tuple[list[str], list[Span]]:
    """A token lacks the gaps within it, though its span covers them."""
    edges = [0, *chain.from_iterable(gaps), len(simple)]
    kept = list(zip(edges[::2], edges[1::2], strict=True))
    typed, simple = ("".join(text[a:b] for a, b in kept) for text in (typed, simple))
    places = list(chain.from_iterable(range(a + start, b + start) for a, b in kept))
    tokens = _tokens(typed, simple, conventions)
    return tokens, [(places[a], places[b - 1] + 1) for a, b in Offsets(typed, tokens, 0)]


def _tokens(typed: str, simple: str, conventions: Conventions) -> list[str]:
    if conventions.cutter:
        added = abbreviation_pattern(conventions.abbreviations)
        return [typed[start:end] for start, end in conventions.cutter.token_spans(typed, added)]
    # One match takes many words, which `split` then parts. But it cannot see an invisible space.
    in_runs = typed is simple or typed.count(" ") == simple.count(" ")
    spans: Iterable[Span] = map(
        re.Match.span, _token_pattern(conventions, in_runs).finditer(simple)
    )
    if conventions.language.text_rules == "penn" and _STOP_IN_CLAUSE.search(simple):
        spans = _with_unlisted_abbreviations(simple, spans)
    return " ".join([typed[start:end] for start, end in spans]).split()


def _with_unlisted_abbreviations(sentence: str, spans: Iterable[Span]) -> list[Span]:
    """A short, rare word keeps a full stop that a small letter, a digit or a comma follows."""
    joined: list[Span] = []
    for first, last in spans:
        if joined and joined[-1][1] == first and _STOP_IN_CLAUSE.match(sentence, first):
            start = joined[-1][0]
            if may_be_abbreviation(sentence[start:first].split()[-1], load_boundaries().usages):
                joined[-1] = (start, last)
                continue
        joined.append((first, last))
    return joined


@cache
def _token_pattern(conventions: Conventions, is_quick: bool) -> re.Pattern[str]:
    """What matches each token of a simplified sentence. The first rule that fits wins.

    The quick pattern also takes in the plain words before the token.
    """
    if conventions.language.text_rules != "penn":
        before, rules = "", plain_rules(conventions)
    elif is_quick:
        before, rules = plain_words(conventions), short_cuts(conventions) + penn_rules(conventions)
    else:
        before, rules = "", penn_rules(conventions)
    if added := abbreviation_pattern(conventions.abbreviations):
        rules.insert(0, added.pattern)
    return re.compile(rf"(?=\S){before}(?:{'|'.join([LIST_NUMBER, *rules])}){MARKS}*")
