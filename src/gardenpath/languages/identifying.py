"""Whether a piece of text is in a model's language. See docs/languages.md.

Commands refuse text on this answer, so an alarm needs three things at once: hardly a word of the
expected language, letter sequences that fit another far better, and words of that other's grammar.
Made-up words, names and technical terms look foreign by their letters, but have no such grammar.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby, pairwise

from gardenpath.languages import ENGLISH, Language
from gardenpath.languages.lexicons import (
    CODES,
    FRAME,
    IN_OTHER_SCRIPTS,
    INFLECTED,
    NAMES,
    PARTICLES,
    common_english,
    kin,
    letter_ranking,
    small_words,
)
from gardenpath.languages.scripts import UNSPACED

UNNAMED = "another language"

# Shares of the words:
_PLAIN_FRAME = 1 / 6  # that makes English plain
_PLAIN_COMMON = 0.75  # likewise
_LEAST_STRANGE = 0.3  # for an alarm
_MOST_NATIVE = 0.25  # for an alarm, unless the other language's small words outnumber them
_LEAST_GRAMMAR = 0.1  # for an alarm

# Log odds, in nats, by which letter sequences favour a language:
_LEAD = 10  # over the expected one, for an alarm
_CLEAR_LEAD = 30  # likewise, if there is little grammar
_GREAT_LEAD = 60  # likewise, if there are only particles, or only a script that both have
_NAMING_LEAD = 15  # over every other, to be named

_FEWEST_STRANGE = 3  # different words
_INFLECTED_LETTERS = 9  # in a word that is taken to have endings
_MOST_CHARACTERS = 2_000

_OTHER_SCRIPT = re.compile("[\u0370-\u1cff\u1f00-\u1fff\u3040-\ud7ff]{2}")
_WORD = re.compile(r"['’]?[^\W\d_][^\d_@#/\\=<>.]*")
_BEFORE_A_CAPITAL = frozenset('.!?¿¡"“„«') | {"``"}
_AUTHOR = re.compile(r"[\W\d]*([^\W\d]+ ){1,2}(, [^\W\d] ?\.|[A-Z]{1,2} [,:(])")
_YEAR = re.compile(r"\b(1[5-9]|20)\d\d")
_LAUGHTER = re.compile("[aw]*(h[aeo]){2,}h?|a?ha")
_ENDS = frozenset(".!?")
_QUOTATION = re.compile(r"""(["“„«(]|``).*?(["”“»)]|'')""")


def apparent_language(words: Sequence[str], expected: Language) -> str | None:
    """`expected.name`, another language's name for a message, or None if the words do not show."""
    code = CODES.get(expected.name.lower())
    if code is None:
        return expected.name
    if code != "en":
        return _beside_another(words, code, expected)
    return expected.name if _plainly_english(words) else _beside_english(words)


def _plainly_english(words: Sequence[str]) -> bool:
    """The cheap test, which decides nearly all ordinary English."""
    lowered = [word.lower() for word in words if word[-1:].isalpha()]
    frame = list(filter(FRAME.__contains__, lowered))
    varied = "the" in frame or len(set(frame)) > 1
    if varied and len(frame) >= max(2, _PLAIN_FRAME * len(lowered)):
        return True
    common = list(filter(common_english().__contains__, lowered))
    telling = {word for word in common if _is_telling(word)}
    return len(telling) > 1 and len(common) >= _PLAIN_COMMON * len(lowered)


def _beside_english(words: Sequence[str]) -> str | None:
    ordinary = _ordinary_words(words)
    strange = [word for word in ordinary if word not in common_english()]
    if _length(strange) < _LEAST_STRANGE * _length(ordinary) or _variety(strange) < _FEWEST_STRANGE:
        return None
    if _quotes_in_english(words):
        return None
    return _rival(words, ordinary, _ranking(words), "en", common_english())


def _beside_another(words: Sequence[str], code: str, expected: Language) -> str | None:
    ordinary = _ordinary_words(words)
    own = small_words(code).union(expected.common_words)
    if _plainly_english(ordinary) and len(FRAME.intersection(ordinary) - own) > 1:
        return NAMES["en"]
    if _variety(ordinary) < _FEWEST_STRANGE:
        return None
    ranking = _ranking(words)
    if next(iter(ranking)) in kin(code):
        unrelated = max(fit for other, fit in ranking.items() if other not in kin(code))
        return expected.name if ranking[code] - unrelated > _LEAD else None
    return _rival(words, ordinary, ranking, code, own)


def _rival(
    words: Sequence[str],
    ordinary: list[str],
    ranking: dict[str, float],
    code: str,
    own: frozenset[str],
) -> str | None:
    """The name of a language that the words plainly are, in place of that of the code."""
    best, second, *_ = ranking
    lead, margin = ranking[best] - ranking[code], ranking[best] - ranking[second]
    close = {best, second} if lead > _CLEAR_LEAD and margin < _LEAD else {best}
    theirs = frozenset().union(*map(small_words, close - {code}))
    native = sum(3 if word in FRAME else word in own for word in ordinary if word not in theirs)
    small = [word for word in ordinary if word in theirs and word not in own and len(word) > 1]
    if _is_citation(words):
        return None
    if code == "en" and small and lead > _NAMING_LEAD and _lacks_english(words, ordinary, theirs):
        plain = True
    elif native > max(_MOST_NATIVE * _length(ordinary), len(small) - 1):
        return None
    elif 2 * _length(list(filter(_OTHER_SCRIPT.search, ordinary))) >= _length(ordinary):
        plain = code not in IN_OTHER_SCRIPTS or lead > _GREAT_LEAD
    else:
        signs = set(small) - PARTICLES
        strange = set(ordinary) - own - PARTICLES
        if _has_case(words) and not _is_list(words) and native <= _MOST_NATIVE * len(strange):
            signs |= _phrase_signs(words, strange, best)
            if lead > _GREAT_LEAD and len(strange) >= _FEWEST_STRANGE:
                signs.update(small)
        grammar = sum(word in theirs or word in signs for word in ordinary if len(word) > 1)
        dense = grammar >= _LEAST_GRAMMAR * len(ordinary) or (best in INFLECTED and margin > _LEAD)
        plain = lead > _LEAD and dense and len(signs) >= _signs_needed(words, lead)
    if not plain:
        return None
    return NAMES.get(best, UNNAMED) if margin > _NAMING_LEAD and best != code else UNNAMED


def _lacks_english(words: Sequence[str], ordinary: list[str], theirs: frozenset[str]) -> bool:
    """Several whole sentences with another language's small words, and none of English grammar."""
    sentences = sum(a.isalpha() and len(a) > 2 and b in _ENDS for a, b in pairwise(words))
    english = sum(word in common_english() and word not in theirs for word in ordinary)
    return (
        sentences > 1
        and _has_case(words)
        and FRAME.isdisjoint(map(str.lower, words))
        and len(theirs.intersection(ordinary)) > 1
        and english <= len(ordinary) / 3
        and len(ordinary) > sum(map(str.isalpha, words)) / 2  # so they are not mostly names
    )


def is_mostly_strange(words: Sequence[str], expected: Language) -> bool:
    """Whether a piece that is too short to judge may be foreign. Only English has a word list."""
    spoken = [word.lower() for word in words if word.isalpha()]
    known = sum(word in common_english() for word in spoken) if expected.name == ENGLISH else 0
    return 2 * known <= len(spoken) > 0


def _signs_needed(words: Sequence[str], lead: float) -> int:
    """The better the letters fit, the less grammar is asked for. Names can pass for some."""
    if _is_list(words) or lead <= 2 * _LEAD:
        return 3
    return 1 if lead > _CLEAR_LEAD and _has_case(words) else 2


def _phrase_signs(words: Sequence[str], strange: set[str], code: str) -> set[str]:
    """Signs of grammar other than small words: accents or endings, in whole phrases."""
    unbroken = (_folded(word) for word in words if word not in _ENDS)
    runs = [set(run) for inside, run in groupby(unbroken, strange.__contains__) if inside]
    phrased = set().union(*(run for run in runs if len(run) >= _FEWEST_STRANGE))
    signs = {word for word in phrased if not word.isascii()}
    if code in INFLECTED and words[-1] in _ENDS:
        signs.update(word for word in phrased if len(word) >= _INFLECTED_LETTERS)
    return signs


def _is_citation(words: Sequence[str]) -> bool:
    """An English list of references may cite a title in any language."""
    text = " ".join(words)
    return bool(_AUTHOR.match(text) and _YEAR.search(text))


def _is_list(words: Sequence[str]) -> bool:
    commas = words.count(",") + words.count(";")
    return commas >= max(3, len(words) / 7)


def _has_case(words: Sequence[str]) -> bool:
    """Whether capitals can tell names from other words."""
    return any(map(str.islower, words))


def _ordinary_words(words: Sequence[str]) -> list[str]:
    """The words that are no name, number or address, in lower case."""
    cased = _has_case(words)
    return [
        _folded(word)
        for before, word, after in zip([".", *words], words, [*words[1:], "."], strict=False)
        if UNSPACED.search(word)
        or (
            _WORD.fullmatch(word)
            and (
                word == word.lower()
                or (word.isupper() and not cased)
                or (before in _BEFORE_A_CAPITAL and word.istitle() and after[:1].isalpha())
            )
        )
    ]


def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).lower().replace("’", "'")


def _length(words: list[str]) -> int:
    """Count the words. Where a script has no spaces, a word has about two characters."""
    return sum(max(1, len(UNSPACED.findall(word)) // 2) for word in words)


def _variety(words: list[str]) -> int:
    """How many different words there are, without laughter and a formula's single letters."""
    different = {word for word in words if len(word) > 1 or UNSPACED.match(word)}
    return _length([word for word in different if not _LAUGHTER.fullmatch(word)])


def _quotes_in_english(words: Sequence[str]) -> bool:
    text, quotations = _QUOTATION.subn(" , ", " ".join(words))
    outside = _ordinary_words(text.split()) if quotations else []
    telling = [word for word in outside if word in common_english() and _is_telling(word)]
    return bool(telling) and 2 * len(telling) >= len(outside)


def _is_telling(common_word: str) -> bool:
    return len(common_word) > 3 or common_word in FRAME


def _ranking(words: Sequence[str]) -> dict[str, float]:
    kept = (word for word in words if _WORD.fullmatch(word) or UNSPACED.search(word))
    return letter_ranking(" ".join(map(_folded, kept))[:_MOST_CHARACTERS])
