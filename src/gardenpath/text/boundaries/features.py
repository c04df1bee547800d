"""What the boundary model sees of a candidate."""

import re
from bisect import bisect
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from gardenpath.text.boundaries.candidates import Candidate


class Usage(NamedTuple):
    """How a language uses a word. All but the last two are grades, from 0 for the least."""

    frequency: int
    stopped: int  # of its uses, those before a full stop
    inner: int  # of those stops, the ones that a small letter, a digit or a comma follows
    capital: int  # of its uses inside a sentence, those with a capital
    opening: int  # of its uses, those that open a sentence
    lettered: int  # of its uses, those before a lone letter, as in "plan B"
    dotted: int  # its uses in a name from a program, as in "file.name"
    listed: int  # which of the language's word lists has it, if any
    word_class: int  # its commonest in the treebanks, if they have it


UNLISTED, LEADING, ABBREVIATION, BEFORE_NUMBER, BEFORE_NAME, OPENER, SPEECH_VERB = range(7)
UNTAGGED, NOUN, PLURAL, NAME, PAST, VERB, LINK, DETERMINER, ADJECTIVE, ADVERB = range(10)
NO_MARKS = "no marks"

# The last word of a run without spaces, and the first.
_LAST_WORD = re.compile(r"(?:[^\W_]|(?<=\w)[.'&](?=\w))++(?=[\W_]*+\Z)")
_FIRST_WORD = re.compile(r"([\W_]*+)([^\W_]*+)(.?)")
_LONGEST_WORD = 40
_VOWEL = re.compile(r"[aeiouy]|[^\x00-\x7f]")
_LINE_KIND = re.compile(
    r"(?P<rule>[-=_*~#]{3})|(?P<bullet>[^\w\s\"'(\[$&.]{1,2}\s|[•·▪●◦])"
    r"|(?P<number>\(?(?:\d{1,2}(?:\.\d{1,2}){0,3}|[a-zA-Z]|[ivx]{2,4})[.)]\s)"
    r"|(?P<link>\w+://|www\.)|(?P<field>[\w-]{1,30}(?: [\w-]{1,20})?:(?:\s|\Z))"
)
_ENDS_IN_STOP = re.compile(r"""[.!?…]["')\]]*\Z""")
_ENDING = re.compile(r"(?:ed|ly|ing|[^su]s)\Z")
# What may follow a quotation: a speaker, a verb, and then a word or a mark.
_ATTRIBUTION = re.compile(
    r"((?:[Tt]he (?:[a-z]++ ){1,2}?(?=\w+ed\b|said)|(?:[A-Z][\w'-]*+\.? ){0,4}+))"
    r"([A-Za-z]++) ?(\w++|.?)"
)
_WORD_LENGTHS = (2, 3, 4, 5, 7)
_WORD_COUNTS = (2, 3, 4, 6, 9, 15)
_TAIL_LENGTHS = (25, 100)
_LINE_LENGTHS = (12, 20, 28, 36, 44, 52, 60, 70, 82, 100, 130)
_ROOMS = (-20, -6, 0, 3, 7, 12, 20, 35)


def features_of(candidate: Candidate, usages: Mapping[str, Usage]) -> list[str]:
    _, before, marks, closers, note, gap, after, line = candidate
    words = ["", "", *before.split()]
    word, previous = last_word(words[-1]), last_word(words[-2])
    ahead = [*map(first_word, after.split(None, 3)[:3]), ("", "", ""), ("", "", "")]
    opener, following, next_mark = ahead[0]
    second = ahead[1][1]
    found = [
        f"marks {_kind_of_marks(marks)}" if marks else NO_MARKS,
        f"closer {closers[-1:]}",
        f"note {'bare' if note[:1].isdecimal() else bool(note)}",
        f"gap {'line' if line else min(len(gap), 2)}",
        f"last character {_kind_of_character(before[-1:])}",
        f"word joined to {_kind_of_character(words[-1].rpartition(word or ' ')[0][-1:])}",
        f"previous ends in {_kind_of_character(words[-2][-1:])}",
        f"opener {opener[:1]}",
        f"next ends in {next_mark}",
        *_brief_features("second", second, usages.get(second.lower())),
        f"rest of line {bisect(_TAIL_LENGTHS, len(after))} {_stops(after)}",
        f"words {bisect(_WORD_COUNTS, len(words) - 2)}",
        f"sentence opens with {_kind_of_character(before[:1])}",
        f"case {_case(before)} {_case(after)}",
        f"open quote {before.count(chr(34)) % 2}",
        f"open bracket {before.count('(') > before.count(')')}",
        *_word_features("word", word, usages.get(word.lower())),
        *_word_features("previous", previous, usages.get(previous.lower())),
        *_word_features("next", following, usages.get(following.lower())),
    ]
    if closers and (attribution := _ATTRIBUTION.match(after)):
        speaker, verb, sequel = attribution.groups()
        found.append(f"speaker's words {speaker.count(' ')}")
        found += _brief_features("verb", verb, usages.get(verb.lower()))
        found += _brief_features("after verb", sequel, usages.get(sequel))
    return found + _layout_features(candidate) if line else found


def last_word(run: str) -> str:
    word = run if run.isalnum() else (m := _LAST_WORD.search(run[-_LONGEST_WORD:])) and m[0]
    return word or ""


def first_word(run: str) -> tuple[str, str, str]:
    """The punctuation before the first word, that word, and the character after it."""
    match = _FIRST_WORD.match(run)
    assert match is not None
    return match[1], match[2], match[3]


def _layout_features(candidate: Candidate) -> list[str]:
    """A wrapped line is one that had no room for the next word."""
    line, after = candidate.line, candidate.after.rstrip()
    content = line.lstrip(" \t\xa0>")
    indent = len(line) - len(content)
    next_indent = len(candidate.gap) - 1 - max(map(candidate.gap.rfind, "\r\n"))
    earlier = candidate.before.splitlines()[:-1]
    with_next_word = len(content) + 1 + len(after.partition(" ")[0])
    words = content.split() or [""]
    capitals = sum(not word[:1].islower() for word in words)
    starts_line = len(candidate.before) + len(candidate.marks + candidate.closers) >= len(content)
    found = [
        f"line length {bisect(_LINE_LENGTHS, len(content))}",
        f"next line length {bisect(_LINE_LENGTHS, len(after))}",
        f"room by next line {bisect(_ROOMS, len(after) - with_next_word)}",
        f"indent {(next_indent > indent) - (next_indent < indent)}",
        f"earlier lines {min(len(earlier), 2)} {starts_line}",
        f"line capitals {3 * capitals // len(words)}",
        f"line kind {_line_kind(content)}",
        f"sentence kind {_line_kind(candidate.before)}",
        f"next line kind {_line_kind(after)}",
        f"lines start alike {content[:1] == after[:1] and not after[:1].isalnum()}",
    ]
    if earlier:
        widest = max(len(other.strip()) for other in earlier)
        found.append(f"room by earlier lines {bisect(_ROOMS, widest - with_next_word)}")
    return found


@lru_cache(maxsize=8192)
def _word_features(role: str, word: str, usage: Usage | None) -> tuple[str, ...]:
    form = (f"shape {_shape(word)}", f"length {bisect(_WORD_LENGTHS, len(word))}")
    if usage is None:
        known = [f"unknown, vowel {_VOWEL.search(word.lower()) is not None}"]
    else:
        known = [f"{name} {grade}" for name, grade in zip(Usage._fields, usage, strict=True)]
    return tuple(f"{role} {feature}" for feature in (*form, *known, *_ending(word)))


@lru_cache(maxsize=8192)
def _brief_features(role: str, word: str, usage: Usage | None) -> tuple[str, ...]:
    shape = _shape(word) if word[:1].isalnum() else word
    known = (f"listed {usage.listed}", f"word_class {usage.word_class}") if usage else ()
    return tuple(f"{role} {feature}" for feature in (f"shape {shape}", *known, *_ending(word)))


def _ending(word: str) -> tuple[str, ...]:
    """An ending such as -ed hints at the class of a word that the treebanks lack."""
    ending = _ENDING.search(word.lower()[2:][-3:])
    return (f"ending {ending[0][-1]}",) if ending else ()


def _shape(word: str) -> str:
    if word.isdecimal():
        return "0"
    if word.replace("'", "").isalpha():
        return "aA" if word[0].islower() and not word.islower() else _case(word)
    if "." in word and word.replace(".", "").isalpha():
        return "a.a" if max(map(len, word.split("."))) <= 2 else "aa.aa"
    return word and f"{_kind_of_character(word[0])}0"


def _kind_of_marks(marks: str) -> str:
    return marks[-1] if marks == "." or marks[-1] in "!?" else "..."


def _kind_of_character(character: str) -> str:
    if character.isalpha():
        return "a" if character.islower() else "A"
    return "0" if character.isdecimal() else " " if character.isspace() else character


def _case(text: str) -> str:
    return "a" if text.islower() else "A" if text.isupper() else "Aa"


def _stops(line: str) -> bool:
    return _ENDS_IN_STOP.search(line.rstrip()[-8:]) is not None


def _line_kind(line: str) -> str | None:
    kind = _LINE_KIND.match(line)
    return kind.lastgroup if kind else None
