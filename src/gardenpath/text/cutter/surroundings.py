"""What a cutter sees around a place where a sentence might end."""

import re
from bisect import bisect

from gardenpath.languages.scripts import UNSPACED
from gardenpath.text.characters import MARK, simplify
from gardenpath.text.cutter.letters import STOPS, folded, kinds
from gardenpath.text.cutter.lexicon import Lexicon

_AHEAD = re.compile(r"""(\s*+)([^\w\s]{0,3} ?)((?:[^\W_]|(?<=\w)'){0,30})(.?)""", re.DOTALL)
_WORD = re.compile(r"(?:[^\W_]|(?<=\w)\.(?=\w)){0,30}")
_ITEM = re.compile(r"\d{1,2}(?:\.\d{1,2}){0,3}|[IVX]{1,4}|[^\W\d]")  # of a list
_VOWEL = re.compile(r"[aeiouy]|[^\x00-\x7f]")
_REPEATS = re.compile(r"(.)\1+")
_OPENING, _CLOSING = "([（「『", ")]）」』"
_BRACKET = re.compile(f"[{re.escape(_OPENING + _CLOSING)}].?")

_WORD_LENGTHS = (1, 2, 3, 4, 5, 7)
_SENTENCE_LENGTHS = (4, 12, 25, 50, 100)
_LINE_LENGTHS = (8, 14, 20, 28, 36, 44, 52, 60, 70, 82, 100, 130)
_ROOMS = (-20, -6, 0, 3, 7, 12, 20, 35)


def what_follows(ahead: str) -> tuple[str, ...]:
    """The spaces, any opening marks, the next word, and the character after it."""
    found = _AHEAD.match(ahead)
    assert found is not None
    return found.groups()


class Enclosure:
    """The quotations and brackets that the sentence has opened so far."""

    def __init__(self) -> None:
        self.is_quoted, self.depth = False, 0

    def read(self, typed: str) -> None:
        simple = simplify(typed)
        self.is_quoted ^= simple.count('"') % 2 == 1
        self.depth += sum(map(simple.count, _OPENING)) - sum(map(simple.count, _CLOSING))

    def features(self, ahead: str) -> tuple[str, str]:
        """What is open, and how it closes. What does not close in sight may never do so."""
        if self.depth > 0 and (nearest := _BRACKET.search(ahead)):
            return "bracket", kinds(nearest[0])
        if self.is_quoted and (at := ahead.find('"')) >= 0:
            return "quote", kinds(ahead[max(at - 1, 0) : at + 2])
        return "", ""


def features(
    before: str,
    behind: str,
    marks: str,
    closers: str,
    ahead: str,
    enclosure: Enclosure,
    lexicon: Lexicon,
) -> list[str]:
    gap, opener, following, next_mark = what_follows(ahead)
    word = _last_word(before)
    earlier = _last_word(before[: len(before) - len(word)].rstrip(" .\n"))
    whole, dotted, its_next = map(lexicon.usage, (word, f"{word}.", following))
    has_vowel = _VOWEL.search(folded(word)) is not None

    shape, length = _shape(word or before[-1:]), bisect(_WORD_LENGTHS, len(word))
    known = f"{whole.frequency}{dotted.frequency}{dotted.listed}"
    sequel = f"{_shape(following)[:2]}{its_next.capital}"
    lead = f"{opener.strip()[:1]}{kinds(following[:1])}"
    inside, closing = enclosure.features(ahead)
    so_far = bisect(_SENTENCE_LENGTHS, len(before))
    found = [
        "",
        f"marks {marks[:3]} {closers[:1]}",
        f"gap {gap[:1] and ' '} {lead}",
        f"closers {closers.strip()[:2]} {lead} {inside}",
        f"word {folded(word)}",
        f"ending {folded(before[-1:])} {min(length, 6)}",
        f"longer ending {folded(before[-2:])}",
        f"longest ending {folded(before[-3:])}",
        f"form {shape} {length} {has_vowel} {whole.frequency > 0}",
        f"form and next {shape} {length} {whole.frequency > 0} {sequel}",
        f"known {known} {shape}",
        f"known and next {known} {sequel}",
        f"closing {whole.frequency}{whole.closing}",
        f"earlier {_shape(earlier)} {_dot_before(before, word)} {shape} {min(length, 4)}",
        f"next {folded(following)}",
        f"next start {folded(ahead[len(gap) :][:1])}",
        f"longer start {folded(ahead[len(gap) :][:2])}",
        f"next usage {lead} {its_next.frequency}{its_next.capital}{its_next.opening}",
        f"next form {_shape(following)} {min(len(following), 4)} {next_mark == '.'}",
        f"inside {inside}",
        f"closes {inside} {closing}",
        f"so far {so_far} {shape}",
        f"case {before.islower()} {sequel} {whole.frequency}",
    ]
    # Each sort of place has weights of its own, so dates do not teach it to run on before a number.
    sort = _sort(marks, gap)
    if sort == "stop" and _ITEM.fullmatch(before):
        sort = "item"
    elif sort == "stop" and earlier.isdecimal() and word.isalpha() and following.isdecimal():
        sort = "between numbers"
    found = [f"{sort} {feature}" for feature in found]
    if "\n" in gap:
        layout = _layout(before, behind, ahead[len(gap) :], len(following))
        found += [f"{bool(marks)} line {feature}" for feature in layout]
    return found


def _sort(marks: str, gap: str) -> str:
    if not marks:
        return "line" if "\n" in gap else "space"
    if marks[-1] in ".…":
        return "stop" if marks == "." else "dots"
    return "sure stop" if marks[-1] in folded(STOPS) else f"pause {chr(10) in gap}"


def _layout(before: str, behind: str, after: str, next_word: int) -> list[str]:
    """A wrapped line is one that had no room for the next word."""
    *_, above, line = ["", *(each.strip() for each in behind.split("\n"))]
    below = after.partition("\n")[0].rstrip()
    needed = len(line) + (0 if UNSPACED.match(after) else 1 + next_word)
    is_first = "\n" not in before
    starts_line = len(before) >= len(line)
    return [
        f"start {is_first} {starts_line}",
        f"length {bisect(_LINE_LENGTHS, len(line))} {is_first and starts_line}",
        f"room below {bisect(_ROOMS, len(below) - needed)} {is_first and starts_line}",
        f"room above {bisect(_ROOMS, len(above) - needed) if above else ''} {is_first}",
        f"same as below {len(below) == len(line)} {len(above) == len(line)}",
        f"opens alike {kinds(line[:2])} {kinds(below[:2])}",
    ]


def _last_word(text: str) -> str:
    """Where there are no spaces, a word is taken to have two characters."""
    found = _WORD.match(text[:-32:-1])
    word = found[0][::-1] if found else ""
    return word[-2:] if UNSPACED.match(word[-1:]) else word


def _dot_before(before: str, word: str) -> bool:
    return before[: len(before) - len(word)].rstrip().endswith(".")


def _shape(word: str) -> str:
    return _REPEATS.sub(r"\1", kinds(word.replace(MARK, "")))[:4]
