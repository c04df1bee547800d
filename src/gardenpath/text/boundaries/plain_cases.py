"""The candidates that a word's usage settles. Sparing them the network keeps splitting fast."""

import re
from collections.abc import Mapping

from gardenpath.text.boundaries.candidates import Candidate
from gardenpath.text.boundaries.features import (
    BEFORE_NUMBER,
    DETERMINER,
    LEADING,
    OPENER,
    UNLISTED,
    Usage,
    first_word,
    last_word,
)

# Grades of a `Usage`.
OFTEN_STOPPED = 5  # half of its uses
OFTEN_CAPITAL = 2  # a fifth of those inside a sentence
FREQUENT, VERY_FREQUENT = 2, 3  # 20 and 200 in a million words

LONGEST_ABBREVIATION = 5  # letters, of one that is on no list
LONGEST_HEADING = 40  # characters, of one that needs no network

_ONLY_A_SPEAKER = re.compile(
    r"(?!We |They |It |Nobody |Everyone )"
    r"(?:[A-Z][\w'-]*+\.? ){1,3}(?:said|[a-z]+ed)(?: \w+ly)? ?\."
)


def plain_verdict(candidate: Candidate, usages: Mapping[str, Usage]) -> bool | None:
    """Whether the sentence ends here, or None if that is for the network to say."""
    _, before, marks, closers, _, gap, after, _ = candidate
    if not after:
        return True
    if marks.startswith(("。", "！", "？")):
        return not (marks.endswith(('"', "'", ")")) and after[0].islower())
    word = before.rsplit(None, 1)[-1] if before[-1:].strip() else ""
    if not marks:
        if word.endswith(",") or _needs_a_sequel(usages.get(word)):
            return False
        return _is_heading(candidate, word, usages) or None
    if not gap:
        return _verdict_without_space(word, after, usages)
    capital = after.lstrip("\"'")[:1].isupper()
    if closers.endswith(('"', "'")) and _ONLY_A_SPEAKER.match(after):
        return None
    if marks == "." and after[0].isdecimal():
        ends = len(word) > LONGEST_ABBREVIATION + 1 and is_whole_word(word, usages)
    elif marks == "." and after[0].islower():
        ends = not closers and _opens_with_small_letter(word, after, usages)
    elif marks == ".":
        ends = capital and (
            is_whole_word(word, usages)
            or _opens_sentence(after, word, usages)
            or _is_unit_spelt_as_title(before, word, usages)
        )
    elif marks[-1] in "!?" and not closers:
        ends = capital or (after[0].islower() and (before.islower() or _ends_clause(before)))
    else:
        following = first_word(after)[1]  # "Mother" or "Captain" may open the name of a speaker
        ends = is_capitalised_to_open(following, usages) and (
            not closers or (_listed(following, usages) == OPENER and following != "The")
        )
    return ends or None


def _verdict_without_space(word: str, after: str, usages: Mapping[str, Usage]) -> bool | None:
    if after[0].islower():  # nearly always an address, or the name of a file
        return None if _listed(first_word(after)[1], usages) == OPENER else False
    usage, following = usages.get(word.lower()), usages.get(first_word(after)[1].lower())
    in_programs = usage is not None and usage.dotted > 0
    if word.istitle():
        ends = len(word) > 3 and not in_programs and _opens_sentence(after, word, usages)
    elif is_everyday(usage) and not in_programs and not (following and following.dotted):
        ends = len(word) > 2
    else:
        ends = len(word) > 1 and _opens_sentence(after, word, usages)
    return ends or None


def _is_heading(candidate: Candidate, word: str, usages: Mapping[str, Usage]) -> bool:
    """A short line of capitalised words, where neither side of its end is like a name."""
    before = candidate.before
    if len(before) > LONGEST_HEADING or not before.istitle() or before != candidate.line.strip():
        return False
    return all(is_capitalised_to_open(w, usages) for w in (word, first_word(candidate.after)[1]))


def _opens_with_small_letter(word: str, after: str, usages: Mapping[str, Usage]) -> bool:
    """Whether a word such as "we" or "my" opens a sentence after an everyday word."""
    following = usages.get(after.partition(" ")[0])
    opens = following is not None and following[-2:] == (OPENER, DETERMINER)
    return opens and len(word) > 2 and is_everyday(usages.get(word))


def _ends_clause(before: str) -> bool:
    """Whether a mark ends a clause, and not a name such as "Yahoo!" or a cry between commas."""
    *_, previous, word = "", "", *before.split()[-2:]
    return word.islower() and previous.isalpha()


def is_everyday(usage: Usage | None) -> bool:
    """Whether a word is known, and shows no sign of being an abbreviation."""
    if usage is None or LEADING <= usage.listed < OPENER:
        return False
    return usage.stopped < OFTEN_STOPPED and usage.inner == 0


def is_capitalised_to_open(word: str, usages: Mapping[str, Usage]) -> bool:
    """Whether the word has a capital that it seldom has inside a sentence."""
    usage = usages.get(word.lower())
    return word.istitle() and usage is not None and usage.capital < OFTEN_CAPITAL


def may_be_abbreviation(word: str, usages: Mapping[str, Usage]) -> bool:
    if len(word) > LONGEST_ABBREVIATION or not word.isalpha():
        return False
    usage = usages.get(word.lower())
    return usage is None or usage.frequency < FREQUENT or usage.inner > 0


def is_whole_word(word: str, usages: Mapping[str, Usage]) -> bool:
    """Whether a word before a stop is no abbreviation. A short, capitalised one may be a title."""
    usage = usages.get(word.lower())
    is_common = usage is not None and usage.frequency == VERY_FREQUENT
    may_be_title = len(word) <= LONGEST_ABBREVIATION and word[:1].isupper() and not is_common
    if len(word) == 1 or may_be_title:
        return False
    if usage is None:
        return word.replace("'", "").isalpha() or word.endswith((")", "]"))
    return is_everyday(usage)


def _opens_sentence(after: str, word: str, usages: Mapping[str, Usage]) -> bool:
    """Whether what follows an abbreviation cannot be the rest of a name or of a reference."""
    _, following, next_mark = first_word(after)
    if next_mark == "." or not following.istitle() or not following.isalpha():
        return False
    listed = _listed(last_word(word), usages)
    if listed == BEFORE_NUMBER and word.islower():
        return True
    return listed != LEADING and word[-1:].isalpha() and _listed(following, usages) == OPENER


def _is_unit_spelt_as_title(before: str, word: str, usages: Mapping[str, Usage]) -> bool:
    """Whether it is a unit, as in "20 ms", since the title "Ms" would have a capital."""
    usage = usages.get(word)
    is_title = usage is not None and usage.listed == LEADING and usage.capital >= OFTEN_CAPITAL
    return is_title and before.removesuffix(word).rstrip()[-1:].isdecimal()


def _listed(word: str, usages: Mapping[str, Usage]) -> int:
    usage = usages.get(word.lower())
    return usage.listed if usage else UNLISTED


def _needs_a_sequel(usage: Usage | None) -> bool:
    """Whether the word never ends a sentence, like "the" and "of"."""
    return usage is not None and usage.frequency == VERY_FREQUENT and usage.stopped == 0
