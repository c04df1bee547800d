"""The rules for tokens of English, as a Penn-style treebank has them."""

import re

from gardenpath.languages import Language
from gardenpath.text.boundaries.candidates import BARE_FOOTNOTE
from gardenpath.text.conventions import Conventions
from gardenpath.text.tokens.shapes import ALNUM, INNER_STOP, LINKS, PUNCTUATION, WORD_END, any_of

# An apostrophe that starts a word opens a quotation if this follows: 'cause of death', 're-entry'.
_TO_CLOSING_QUOTE = r"""[^'".,;!?]{0,40}\w(?<![a-z]in)'(?!\w)"""
_REST_OF_QUOTATION = rf"-\w|{_TO_CLOSING_QUOTE}"

# Dates, telephone numbers and postcodes keep the hyphens that a range of numbers loses.
_CODE_NUMBER = r"(?:\+?(?:\d{1,4}-){2,4}\d{1,8}|(?:\d{3}/|\(\d{3}\))?\d{3}-\d{4}|\d{5}-\d{4})\b"
_EXTENSION = r"""(?<![^\s"'(\[/*])\.(?:[a-z][a-z\d]{0,9}|[A-Z][A-Z\d]{1,4})\b"""


def penn_rules(conventions: Conventions) -> list[str]:
    language = conventions.language
    return [
        *LINKS,
        _abbreviation(language),
        *(_clitic_rules(language) if conventions.split_clitics else ()),
        rf"(?<!\w)'{any_of(language.clipped_words)}(?![\w'])",
        rf"(?<!\w)'(?:{any_of(language.clipped_or_quoted)}|\d\ds?)(?![\w']|{_REST_OF_QUOTATION})",
        _EXTENSION,
        r"[A-Z]{1,2}\$",
        _CODE_NUMBER,
        r"(?<![^\s(\[=<>])(?:[-+]\.?|\.)\d+(?:[.,]\d+){0,9}(?!\w)",
        rf"\d{{1,9}}(?:[.:]\d{{1,9}})?(?={any_of(language.units)}\b)",
        _word(conventions),
        *PUNCTUATION,
    ]


def plain_words(conventions: Conventions) -> str:
    """Any number of words that are sure to be whole tokens, each with the spaces after it."""
    return rf"(?:{_letters(conventions)}\s++)*"


def short_cuts(conventions: Conventions) -> list[str]:
    """Rules that spare the commonest tokens the others. They change no result."""
    ends = [r'[,;!?")—]', r'\."?\Z', r":\s"]
    rules = [r'[,")]', r"\.\Z", r"[;:](?=\s)", r"\((?!\d)", "-(?=[a-z])", r"\d++(?=\s)"]
    if conventions.split_clitics and "s" in conventions.language.clitics:
        ends.append(r"'s\s")
        rules.append(r"'(?<=[a-z]')s(?=\s)")
    return [f"{_letters(conventions)}(?={'|'.join(ends)})", *rules]


def _letters(conventions: Conventions) -> str:
    """Letters that do not end like a word that is cut in two, such as "gonna" or "dont"."""
    language = conventions.language
    cut = [pair.replace("+", "") for pair in language.fused_words]
    cut += [f"{stem}nt" for stem in language.negated_stems]
    if not (cut and conventions.split_clitics):
        return "[A-Za-z]++"
    width = min(map(len, cut))  # a pattern can look back only by one width
    lasts = re.escape("".join(sorted({word[-1] for word in cut})))
    return f"[A-Za-z]++(?<!(?i:[{lasts}])(?<={any_of({word[-width:] for word in cut})}))"


def _abbreviation(language: Language) -> str:
    listed = any_of(language.leading_abbreviations + language.abbreviations)
    return (
        r"(?=[^\W\d]{1,6}+\.)(?:"
        rf"(?:[^\W\d_]\.){{1,8}}[^\W\d_](?:{INNER_STOP}|(?!\w))"
        rf"|{listed}{INNER_STOP}(?![a-z]{{2}})"
        rf"|{any_of(language.number_abbreviations)}\.(?=\s{{0,80}}[A-Z]?\d)"
        rf"|(?=[A-Z]){any_of(language.name_abbreviations)}\.(?=\s{{1,80}}[A-Z])"
        rf"|(?<![\w'/-])[A-Za-z]{INNER_STOP}(?![a-z\d]))"
    )


def _clitic(language: Language) -> str:
    return f"'{any_of(language.clitics)}{WORD_END}"


def _clitic_rules(language: Language) -> list[str]:
    clitic = _clitic(language)
    pairs = (map(re.escape, pair.split("+")) for pair in language.fused_words)
    fused = "|".join(f"{first}(?={second}{WORD_END})" for first, second in pairs)
    return [
        f"(?i:{fused})",
        f"{any_of(language.negated_stems)}(?=[nN][tT]{WORD_END})",
        f"[A-Za-z]{{1,20}}(?=[nN]'[tT]{WORD_END})",
        rf"(?<=\S)(?<![(\[\"]){clitic}(?!'(?!\w))",
        rf"(?='[a-z]|'[A-Z]+\s[^a-z]{{2}}){clitic}(?!'|{_REST_OF_QUOTATION})",  # already cut off
    ]


def _word(conventions: Conventions) -> str:
    """Letters and digits, with the punctuation that may stand inside a word or a number."""
    language, clitic = conventions.language, _clitic(conventions.language)
    apostrophe = f"'(?!(?<=[a-z]{{3}}')[A-Za-z]{{3}}{_TO_CLOSING_QUOTE})"  # not: said'come in'
    inner = [
        r"(?<=\d)[.:/](?=\d)",
        r"(?<=\d),(?=\d{3}(?!\d))",
        rf"\.(?=[a-z\d])(?!https?:|{BARE_FOOTNOTE}\Z)",
        "_{1,2}",
        r"(?<=[A-Z\d])\.(?=[A-Z]{2})",
        r"(?<=[A-Z])&(?=[A-Z])",
        f"(?!{clitic}){apostrophe}" if conventions.split_clitics else apostrophe,
        r"(?<=\d)'(?=s\b)",
    ]
    if not conventions.split_hyphens:
        inner.append("-")
    if not conventions.split_slashes:
        inner.append("/")
    prefixes = f"(?:{any_of(language.bound_prefixes)}-(?=\\w)){{0,3}}"
    letters = f"{ALNUM}+"
    dropped_g = r"(?:(?<=[a-z]in)'(?!\w))?"
    return f"{prefixes}{letters}(?:(?:{'|'.join(inner)}){letters}){{0,100}}{dropped_g}"
