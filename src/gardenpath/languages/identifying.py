"""Whether a piece of text is in a model's language. See docs/languages.md.

Commands refuse text on this answer, so an alarm needs three things at once: hardly a word of the
expected language, letter sequences that fit another far better, and words of that other's grammar.
Made-up words, names and technical terms look foreign by their letters, but have no such grammar.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

from gardenpath.languages import Language, bundled, language_names

UNNAMED = "another language"

_NAMES = dict(
    pair.split(":")
    for pair in """
    af:Afrikaans ar:Arabic bg:Bulgarian bn:Bengali ca:Catalan cs:Czech cy:Welsh da:Danish de:German
    el:Greek en:English es:Spanish et:Estonian eu:Basque fa:Persian fi:Finnish fr:French ga:Irish
    gl:Galician he:Hebrew hi:Hindi hr:Croatian hu:Hungarian id:Indonesian is:Icelandic it:Italian
    ja:Japanese ko:Korean lt:Lithuanian lv:Latvian ms:Malay nl:Dutch no:Norwegian pl:Polish
    pt:Portuguese ro:Romanian ru:Russian sk:Slovak sl:Slovene sv:Swedish sw:Swahili ta:Tamil
    th:Thai tl:Tagalog tr:Turkish uk:Ukrainian ur:Urdu vi:Vietnamese zh:Chinese
    """.split()  # noqa: SIM905
)
_CODES = {name.lower(): code for code, name in _NAMES.items()}
# Too alike to tell apart in a sentence or two, so none is refused as another of its group.
_KIN = ("id ms jv", "no nb nn da", "nl af", "hr bs sr sl", "cs sk", "is fo", "es gl an", "pt gl")

# English words that are no common word of another language, as "is", "was", "to" and "for" are.
_FRAME = frozenset(
    """
    the and that with you this it they she his him their them your our its are were been being has
    have does did would could should might can n't 're 've 'll from about into after before because
    if when where which what who why how there these those than then not but some any very said
    """.split()  # noqa: SIM905
)
# They stand in lists of names and dishes, so alone they show no grammar.
_PARTICLES = frozenset(
    """
    al alla au aux bin con da das de degli dei del della den der des di do dos du el en et la las
    le les los ten ter van von y zu à
    """.split()  # noqa: SIM905
)

# Their endings do the work of small words, so two sentences may have none of those.
_INFLECTED = frozenset({"et", "eu", "fi", "hu", "is", "lt", "lv", "pl", "tr"})

# Shares of the words:
_PLAIN_FRAME = 1 / 6  # that makes English plain
_PLAIN_COMMON = 0.75  # likewise
_LEAST_STRANGE = 0.3  # for an alarm
_MOST_NATIVE = 0.25  # for an alarm, unless the other language's small words outnumber them
_LEAST_GRAMMAR = 0.1  # for an alarm

# Log odds, in nats, by which letter sequences favour a language:
_LEAD = 10  # over the expected one, for an alarm
_CLEAR_LEAD = 30  # likewise, if there is little grammar
_NAMING_LEAD = 15  # over every other, to be named

_FEWEST_STRANGE = 3  # different words
_MOST_CHARACTERS = 2_000

_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_OTHER_SCRIPT = re.compile("[\u0370-\u1cff\u1f00-\u1fff\u3040-\ud7ff]{2}")
_WORD = re.compile(r"['’]?[^\W\d_][^\d_@#/\\=<>.]*")
_BEFORE_A_CAPITAL = frozenset('.!?¿¡"“„«') | {"``"}
_AUTHOR = re.compile(r"[\W\d]*([^\W\d]+ ){1,2}(, [^\W\d] ?\.|[A-Z]{1,2} [,:(])")
_YEAR = re.compile(r"\b(1[5-9]|20)\d\d")
_ENDS = frozenset(".!?")
_QUOTATION = re.compile(r"""(["“„«(]|``).*?(["”“»)]|'')""")


def apparent_language(words: Sequence[str], expected: Language) -> str | None:
    """`expected.name`, another language's name for a message, or None if the words do not show."""
    code = _CODES.get(expected.name.lower())
    if code is None:
        return expected.name
    if code != "en":
        return _beside_another(words, code, expected)
    return expected.name if _plainly_english(words) else _beside_english(words)


def _plainly_english(words: Sequence[str]) -> bool:
    """The cheap test, which decides nearly all ordinary English."""
    lowered = [word.lower() for word in words if word[-1:].isalpha()]
    frame = list(filter(_FRAME.__contains__, lowered))
    varied = "the" in frame or len(set(frame)) > 1
    if varied and len(frame) >= max(2, _PLAIN_FRAME * len(lowered)):
        return True
    common = list(filter(_common_english().__contains__, lowered))
    telling = {word for word in common if _is_telling(word)}
    return len(telling) > 1 and len(common) >= _PLAIN_COMMON * len(lowered)


def _beside_english(words: Sequence[str]) -> str | None:
    ordinary = _ordinary_words(words)
    strange = [word for word in ordinary if word not in _common_english()]
    if _length(strange) < _LEAST_STRANGE * _length(ordinary) or _variety(strange) < _FEWEST_STRANGE:
        return None
    if _quotes_in_english(words):
        return None
    return _rival(words, ordinary, _ranking(words), "en", _common_english())


def _beside_another(words: Sequence[str], code: str, expected: Language) -> str | None:
    ordinary = _ordinary_words(words)
    own = _small_words(code).union(expected.common_words)
    if _plainly_english(ordinary) and len(_FRAME.intersection(ordinary) - own) > 1:
        return _NAMES["en"]
    if _variety(ordinary) < _FEWEST_STRANGE:
        return None
    ranking = _ranking(words)
    if next(iter(ranking)) in _kin(code):
        unrelated = max(fit for other, fit in ranking.items() if other not in _kin(code))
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
    lead = ranking[best] - ranking[code]
    if lead < _LEAD or _is_citation(words):
        return None
    close = [best, second] if lead > _CLEAR_LEAD > 3 * (ranking[best] - ranking[second]) else [best]
    theirs = frozenset().union(*(_small_words(other) for other in close if other != code))
    native = sum(3 if word in _FRAME else word in own for word in ordinary if word not in theirs)
    small = [word for word in ordinary if word in theirs and word not in own and len(word) > 1]
    if native > max(_MOST_NATIVE * _length(ordinary), len(small) - 1):
        return None
    if 2 * _length(list(filter(_OTHER_SCRIPT.search, ordinary))) < _length(ordinary):
        signs, enough = set(small) - _PARTICLES, 3
        if not _is_list(words):
            enough -= (lead > 2 * _LEAD) + (lead > _CLEAR_LEAD and _has_case(words))
            strange = set(ordinary) - own - _PARTICLES
            if _has_case(words) and native <= _MOST_NATIVE * len(strange):
                signs |= _phrase_signs(words, strange, best)
                if lead > 2 * _CLEAR_LEAD and len(strange) >= _FEWEST_STRANGE:
                    signs.update(small)
        if len(signs) < enough or len(signs) + len(small) < _LEAST_GRAMMAR * len(ordinary):
            return None
    return _NAMES.get(best, UNNAMED) if ranking[best] - ranking[second] > _NAMING_LEAD else UNNAMED


def _phrase_signs(words: Sequence[str], strange: set[str], code: str) -> set[str]:
    """Signs of grammar other than small words: accents or endings, in whole phrases."""
    runs = [
        set(run) for inside, run in groupby(map(_folded, words), strange.__contains__) if inside
    ]
    phrased = set().union(*(run for run in runs if len(run) >= _FEWEST_STRANGE))
    signs = {word for word in phrased if not word.isascii()}
    if phrased and code in _INFLECTED and words[-1] in _ENDS:
        signs.add(words[-1])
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
    """Those that are no name, number or address, in lower case."""
    cased = _has_case(words)
    return [
        _folded(word)
        for before, word, after in zip([".", *words], words, [*words[1:], "."], strict=False)
        if _UNSPACED.search(word)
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
    """In words. Where a script has no spaces, a word has about two characters."""
    return sum(max(1, len(_UNSPACED.findall(word)) // 2) for word in words)


def _variety(words: list[str]) -> int:
    """Laughter repeats one word, and a formula has single letters."""
    return _length([word for word in set(words) if len(word) > 1 or _UNSPACED.match(word)])


def _quotes_in_english(words: Sequence[str]) -> bool:
    text, quotations = _QUOTATION.subn(" , ", " ".join(words))
    outside = _ordinary_words(text.split()) if quotations else []
    telling = [word for word in outside if word in _common_english() and _is_telling(word)]
    return bool(telling) and 2 * len(telling) >= len(outside)


def _is_telling(common_word: str) -> bool:
    return len(common_word) > 3 or common_word in _FRAME


def _kin(code: str) -> set[str]:
    return {code}.union(*(group.split() for group in _KIN if code in group.split()))


@cache
def _common_english() -> frozenset[str]:
    listed = Path(__file__).with_name("english-words.txt").read_text("utf-8")
    return _FRAME.union(listed.split(), ("i", "'s", "'m", "'d"))


@cache
def _small_words(code: str) -> frozenset[str]:
    from stopwordsiso import stopwords

    name = _NAMES.get(code, "").lower()
    ours = bundled(name).common_words if name in language_names() else ()
    return frozenset(stopwords(_kin(code))).union(ours)


def _ranking(words: Sequence[str]) -> dict[str, float]:
    """Languages with their log probabilities, the best first."""
    kept = (word for word in words if _WORD.fullmatch(word) or _UNSPACED.search(word))
    text = " ".join(map(_folded, kept))[:_MOST_CHARACTERS]
    return {code: float(fit) for code, fit in _identifier().rank(f" {text} ")}


@cache
def _identifier() -> Any:
    """Our own, since a program may have narrowed the languages of the library's shared one."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

    return LanguageIdentifier.from_pickled_model(MODEL_FILE)
