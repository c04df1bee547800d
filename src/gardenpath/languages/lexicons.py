"""The words and letter sequences by which languages are known. Each source loads on first use."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

from gardenpath.languages import bundled, language_names


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NAMED = _words("""
af:Afrikaans ar:Arabic bg:Bulgarian bn:Bengali ca:Catalan cs:Czech cy:Welsh da:Danish de:German
el:Greek en:English es:Spanish et:Estonian eu:Basque fa:Persian fi:Finnish fr:French ga:Irish
gl:Galician he:Hebrew hi:Hindi hr:Croatian hu:Hungarian id:Indonesian is:Icelandic it:Italian
ja:Japanese ko:Korean lt:Lithuanian lv:Latvian ms:Malay nl:Dutch no:Norwegian pl:Polish
pt:Portuguese ro:Romanian ru:Russian sk:Slovak sl:Slovene sv:Swedish sw:Swahili ta:Tamil th:Thai
tl:Tagalog tr:Turkish uk:Ukrainian ur:Urdu vi:Vietnamese zh:Chinese
""")
NAMES = dict(pair.split(":") for pair in _NAMED)  # by ISO 639-1 code
CODES = {name.lower(): code for code, name in NAMES.items()}

IN_OTHER_SCRIPTS = _words("ar bg bn el fa he hi ja ko ru ta th uk ur zh")
# Their endings do the work of small words, so two sentences may have none of those.
INFLECTED = _words("et eu fi hu is lt lv pl tr")
# Too alike to tell apart in a sentence or two, so none is refused as another of its group.
_KIN = ("id ms jv", "no nb nn da", "nl af", "hr bs sr sl", "cs sk", "is fo", "es gl an", "pt gl")

# English function words that are rare in other languages, as "is", "was", "to" and "for" are not.
FRAME = _words("""
the and that with you this it they she his him their them your our its are were been being has
have does did would could should might can n't 're 've 'll from about into after before because
if when where which what who why how there these those than then not but some any very said
""")
# They stand in the names of people, places and dishes, so alone they show no grammar.
PARTICLES = _words("""
al alla au aux bin con da das de degli dei del della den der des di do dos du el en et la las
le les los ten ter van von y zu à
""")


def kin(code: str) -> set[str]:
    return {code}.union(*(group.split() for group in _KIN if code in group.split()))


@cache
def common_english() -> frozenset[str]:
    """Mostly the list that `recipes.common_words` makes."""
    listed = Path(__file__).with_name("english-words.txt").read_text("utf-8")
    return FRAME | _words(listed) | _words("i 's 'm 'd")


@cache
def small_words(code: str) -> frozenset[str]:
    """The function words of a language and its kin."""
    from stopwordsiso import stopwords

    name = NAMES.get(code, "").lower()
    ours = bundled(name).common_words if name in language_names() else ()
    return frozenset(stopwords(kin(code))).union(ours)


def letter_ranking(text: str) -> dict[str, float]:
    """Each language's log probability from letter sequences, the best first."""
    return {code: float(fit) for code, fit in _identifier().rank(f" {text} ")}


@cache
def _identifier() -> Any:
    """Make our own, since a program may have narrowed the languages of the library's shared one."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

    return LanguageIdentifier.from_pickled_model(MODEL_FILE)
