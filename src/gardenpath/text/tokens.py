"""Cut a sentence into tokens as a Penn-style treebank does.

One regular expression does the work, so that no Python code runs for a token. It stays linear
because a rule that may fail either looks a bounded way ahead or scans only the word in hand.
"""

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby

from gardenpath.text import english
from gardenpath.text.boundaries import load_boundaries
from gardenpath.text.candidates import BARE_FOOTNOTE, FOOTNOTE
from gardenpath.text.characters import JOINER, MARK, simplify
from gardenpath.text.conventions import Conventions
from gardenpath.text.plain_cases import may_be_abbreviation

Span = tuple[int, int]


def tokenize(text: str, conventions: Conventions) -> list[Span]:
    """The (start, end) of each token of one sentence."""
    simple = simplify(text)
    return token_spans(simple.strip(), len(simple) - len(simple.lstrip()), conventions)


def token_spans(sentence: str, start: int, conventions: Conventions) -> list[Span]:
    """The same for a sentence that is simplified and stripped, and that begins at `start`."""
    spans: Iterable[Span] = map(re.Match.span, _token_pattern(conventions).finditer(sentence))
    if _STOP_IN_CLAUSE.search(sentence):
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


def any_of(words: Iterable[str]) -> str:
    """A pattern for these words in any case, grouped by first letter so that it fails early."""
    branches = (
        f"{first}(?:{'|'.join(re.escape(word[1:]) for word in group)})"
        for first, group in groupby(sorted(words), key=lambda word: word[0])
    )
    return f"(?i:{'|'.join(branches)})"


_MARKS = f"[{MARK}{JOINER}]"
_WORD_CHARACTER = r"[^\W_]"
_WORD_END = f"(?!{_WORD_CHARACTER})"
_CLITIC = f"'{any_of(english.CLITICS)}{_WORD_END}"

_STOP_IN_CLAUSE = re.compile(r"\.(?=[,;]|\s{1,80}[a-z\d])")
# An apostrophe that starts a word opens a quotation if this follows: 'cause of death', 're-entry'.
_TO_CLOSING_QUOTE = r"""[^'".,;!?]{0,40}\w(?<![a-z]in)'(?!\w)"""
_REST_OF_QUOTATION = rf"-\w|{_TO_CLOSING_QUOTE}"

_URL_CHARACTER = r"""[^\s<>"()\[\]{}—…。，、]"""
_URL = (
    r"(?i:[a-z]{2,8}://|www\.|mailto:|(?:[a-z\d-]{1,63}\.){1,4}(?:com|org|net|edu|gov|io)/)"
    rf"(?:{_URL_CHARACTER}|\({_URL_CHARACTER}{{0,200}}\)){{1,2000}}(?<![.,;:!?'*])"
)
_EMAIL = r"\w[\w.+%'-]{0,63}@\w+(?:[.-]\w+){0,20}"
_HANDLE = r"(?<!\w)[@#][^\W\d]\w*"

# A sentence's last full stop is a token even when it also closes an abbreviation.
_INNER_STOP = rf"""\.(?!\.\.|[\s"')\]}}]{{0,20}}(?:{FOOTNOTE}){{0,12}}$)"""
_ABBREVIATION = (
    r"(?=[^\W\d]{1,6}\.)(?:"
    rf"(?:[^\W\d_]\.){{1,8}}[^\W\d_](?:{_INNER_STOP}|(?!\w))"
    rf"|{any_of(english.LEADING_ABBREVIATIONS + english.ABBREVIATIONS)}{_INNER_STOP}(?![a-z]{{2}})"
    rf"|{any_of(english.NUMBER_ABBREVIATIONS)}\.(?=\s{{0,80}}[A-Z]?\d)"
    rf"|(?=[A-Z]){any_of(english.NAME_ABBREVIATIONS)}\.(?=\s{{1,80}}[A-Z])"
    rf"|(?<![\w'/-])[A-Za-z]{_INNER_STOP}(?![a-z\d]))"
)
# Dates, telephone numbers and postcodes keep the hyphens that a range of numbers loses.
_CODE_NUMBER = r"(?:\+?(?:\d{1,4}-){2,4}\d{1,8}|(?:\d{3}/|\(\d{3}\))?\d{3}-\d{4}|\d{5}-\d{4})\b"
_EXTENSION = r"""(?<![^\s"'(\[/*])\.(?:[a-z][a-z\d]{0,9}|[A-Z][A-Z\d]{1,4})\b"""
_LIST_NUMBER = rf"\A\d{{1,2}}{_INNER_STOP}(?=\s)"

_PUNCTUATION = (
    r"(?<!\S)[:;]-?[()DP](?![^\s.,!?])",  # an emoticon
    r"-[LR][RSC]B-",
    r"[.…]+",
    r"[!?]+",
    r"[-—]+",
    r"``|''",
    r"(?P<repeated>[_*=#~+/<>|&§])(?P=repeated){0,1000}",
    "[\U0001f1e6-\U0001f1ff]{2}",  # a flag
    rf"\S(?:{MARK}*{JOINER}[^\w\s\x00-\x7f]){{0,20}}",
)


@cache
def _token_pattern(conventions: Conventions) -> re.Pattern[str]:
    """What matches each token of a simplified sentence. The first rule that fits wins."""
    rules = [
        _plain_word(conventions),
        r'[,"]|;(?=\s)|\.\Z',  # the commonest marks, spared the rules below
        _URL,
        _EMAIL,
        _HANDLE,
        _ABBREVIATION,
        *(_clitic_rules() if conventions.split_clitics else ()),
        rf"(?<!\w)'{any_of(english.CLIPPED_WORDS)}(?![\w'])",
        rf"(?<!\w)'(?:{any_of(english.CLIPPED_OR_QUOTED)}|\d\ds?)(?![\w']|{_REST_OF_QUOTATION})",
        _EXTENSION,
        r"[A-Z]{1,2}\$",
        _CODE_NUMBER,
        r"(?<![^\s(\[=<>])(?:[-+]\.?|\.)\d+(?:[.,]\d+){0,9}(?!\w)",
        rf"\d{{1,9}}(?:[.:]\d{{1,9}})?(?={any_of(english.UNITS)}\b)",
        _word(conventions),
        *_PUNCTUATION,
    ]
    return re.compile(rf"(?=\S)(?:{_LIST_NUMBER}|{'|'.join(rules)}){_MARKS}*")


def _plain_word(conventions: Conventions) -> str:
    """A short cut for most words. It changes no result."""
    endings = ("nnot", "nna", "tta", "nt") if conventions.split_clitics else ()
    word = r"""[A-Za-z]++(?=\s|[,;!?"]|\."?\Z)"""
    return word + "".join(f"(?<!(?i:{ending}))" for ending in endings)


def _clitic_rules() -> list[str]:
    fused = "|".join(f"{first}(?={second}{_WORD_END})" for first, second in english.FUSED_WORDS)
    return [
        f"(?i:{fused})",
        f"{any_of(english.NEGATED_STEMS)}(?=[nN][tT]{_WORD_END})",
        f"[A-Za-z]{{1,20}}(?=[nN]'[tT]{_WORD_END})",
        rf"(?<=\S)(?<![(\[\"]){_CLITIC}(?!'(?!\w))",
        rf"(?='[a-z]|'[A-Z]+\s[^a-z]{{2}}){_CLITIC}(?!'|{_REST_OF_QUOTATION})",  # already cut off
    ]


def _word(conventions: Conventions) -> str:
    """Letters and digits, with the punctuation that may stand inside a word or a number."""
    apostrophe = f"'(?!(?<=[a-z]{{3}}')[A-Za-z]{{3}}{_TO_CLOSING_QUOTE})"  # not: said'come in'
    inner = [
        r"(?<=\d)[.:/](?=\d)",
        r"(?<=\d),(?=\d{3}(?!\d))",
        rf"\.(?=[a-z\d])(?!https?:|{BARE_FOOTNOTE}\Z)",
        "_{1,2}",
        r"(?<=[A-Z\d])\.(?=[A-Z]{2})",
        r"(?<=[A-Z])&(?=[A-Z])",
        f"(?!{_CLITIC}){apostrophe}" if conventions.split_clitics else apostrophe,
        r"(?<=\d)'(?=s\b)",
    ]
    if not conventions.split_hyphens:
        inner.append("-")
    if not conventions.split_slashes:
        inner.append("/")
    prefixes = f"(?:{any_of(english.BOUND_PREFIXES)}-(?=\\w)){{0,3}}"
    letters = f"{_WORD_CHARACTER}+"
    dropped_g = r"(?:(?<=[a-z]in)'(?!\w))?"
    return f"{prefixes}{letters}(?:(?:{'|'.join(inner)}){letters}){{0,100}}{dropped_g}"
