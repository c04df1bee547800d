"""The scores of the CoNLL 2018 shared task (Zeman and others 2018), for two files of one text.

The files may cut the text differently, so their words are first aligned by their characters.
"""

from __future__ import annotations

import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from os.path import commonprefix

from gardenpath.errors import GardenpathError
from gardenpath.evaluation.scoring import BracketCounts
from gardenpath.trees.dependencies import AnnotatedSentence, Word


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FUNCTION_RELATIONS = _names("aux case cc clf cop det mark")
_CONTENT_RELATIONS = _names(
    "acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl fixed "
    "flat goeswith iobj list nmod nsubj nummod obj obl orphan parataxis reparandum root vocative "
    "xcomp"
)
_UNIVERSAL_FEATURES = _names(
    "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person "
    "Polarity Polite Poss PronType Reflex Tense VerbForm Voice"
)

Span = tuple[int, int]  # of characters, with spaces left out


@dataclass(eq=False)
class _Placed:
    word: Word
    start: int  # of its token
    end: int
    is_part: bool  # of a token of several words
    head: _Placed | None = None
    function_words: list[_Placed] = field(default_factory=list)
    twin: _Placed | None = None  # in the other file

    @property
    def relation(self) -> str:
        return self.word.deprel.partition(":")[0]

    @property
    def spelling(self) -> str:
        return (self.word.form if self.is_part else _unspaced(self.word.form)).lower()


class _File:
    def __init__(self, sentences: Iterable[AnnotatedSentence]) -> None:
        self.words: list[_Placed] = []
        self.tokens: list[Span] = []
        self.sentences: list[Span] = []
        self._places: list[str] = []
        forms, end = [], 0
        for sentence in sentences:
            first, own = end, list[_Placed]()
            for form, words in _tokens(sentence):
                forms.append(_unspaced(form))
                start, end = end, end + len(forms[-1])
                self.tokens.append((start, end))
                own += [_Placed(word, start, end, len(words) > 1) for word in words]
            for placed in own:
                placed.head = own[placed.word.head - 1] if placed.word.head else None
                if placed.head and placed.relation in _FUNCTION_RELATIONS:
                    placed.head.function_words.append(placed)
            self.words += own
            self.sentences.append((first, end))
            self._places.append(sentence.where)
        self.text = "".join(forms)

    def quote(self, position: int) -> str:
        where = self._places[bisect_right(self.sentences, (position, len(self.text))) - 1]
        rest = self.text[position : position + 20]
        return f"{where} has {rest!r}" if rest else f"the text ends after {where}"


def _unspaced(form: str) -> str:
    return "".join(c for c in form if unicodedata.category(c) != "Zs")


def _tokens(sentence: AnnotatedSentence) -> Iterator[tuple[str, list[Word]]]:
    done = 0
    while done < len(sentence.words):
        token = sentence.layout.multiwords.get(done + 1)
        words = sentence.words[done : token.last if token else done + 1]
        yield (token or words[0]).form, words
        done += len(words)


def score_dependencies(
    gold: Sequence[AnnotatedSentence], test: Sequence[AnnotatedSentence]
) -> dict[str, BracketCounts]:
    """The counts of each measure, by its usual name. Each file must have a sentence."""
    right, found = _File(gold), _File(test)
    if right.text != found.text:
        at = len(commonprefix([right.text, found.text]))  # noqa: RUF071 (characters are meant)
        raise GardenpathError(
            f"the two files have different text: {right.quote(at)}, and {found.quote(at)}; "
            "parse the gold file itself, or its text"
        )
    pairs = list(_aligned(right.words, found.words))
    for one, other in pairs:
        one.twin, other.twin = other, one

    def of_spans(ones: list[Span], others: list[Span]) -> BracketCounts:
        return BracketCounts(len(set(ones) & set(others)), len(ones), len(others))

    def of_words(
        *tests: Callable[[_Placed, _Placed], bool], content: bool = False
    ) -> BracketCounts:
        def counts(word: _Placed) -> bool:
            return not content or word.relation in _CONTENT_RELATIONS

        matched = sum(counts(g) and all(agree(g, t) for agree in tests) for g, t in pairs)
        return BracketCounts(matched, *(sum(map(counts, file.words)) for file in (right, found)))

    return {
        "Tokens": of_spans(right.tokens, found.tokens),
        "Sentences": of_spans(right.sentences, found.sentences),
        "Words": of_words(),
        "UPOS": of_words(_upos),
        "XPOS": of_words(_xpos),
        "UFeats": of_words(_feats),
        "AllTags": of_words(_upos, _xpos, _feats),
        "Lemmas": of_words(_lemma),
        "UAS": of_words(_head),
        "LAS": of_words(_head, _relation),
        "CLAS": of_words(_head, _relation, content=True),
        "MLAS": of_words(_head, _relation, _upos, _feats, _function_words, content=True),
        "BLEX": of_words(_head, _relation, _lemma, content=True),
    }


def _upos(gold: _Placed, test: _Placed) -> bool:
    return gold.word.upos == test.word.upos


def _xpos(gold: _Placed, test: _Placed) -> bool:
    return gold.word.xpos == test.word.xpos


def _feats(gold: _Placed, test: _Placed) -> bool:
    return _universal(gold.word.feats) == _universal(test.word.feats)


@cache
def _universal(feats: str) -> list[str]:
    return sorted(f for f in feats.split("|") if f.partition("=")[0] in _UNIVERSAL_FEATURES)


def _lemma(gold: _Placed, test: _Placed) -> bool:
    return gold.word.lemma in ("_", test.word.lemma)


def _head(gold: _Placed, test: _Placed) -> bool:
    return gold.head.twin is test.head is not None if gold.head else test.head is None


def _relation(gold: _Placed, test: _Placed) -> bool:
    return gold.relation == test.relation


def _function_words(gold: _Placed, test: _Placed) -> bool:
    return [word.twin for word in gold.function_words] == test.function_words and all(
        agree(*pair)
        for pair in zip(gold.function_words, test.function_words, strict=True)
        for agree in (_relation, _upos, _feats)
    )


def _aligned(gold: list[_Placed], test: list[_Placed]) -> Iterator[tuple[_Placed, _Placed]]:
    """Plain words pair by their spans. Around a token of several words, they pair by spelling."""
    files = gold[::-1], test[::-1]  # the next word is last
    while all(files):
        one, other = (words[-1] for words in files)
        if one.is_part or other.is_part:
            yield from _common_subsequence(*_take_stretch(files))
        elif (one.start, one.end) == (other.start, other.end):
            yield files[0].pop(), files[1].pop()
        else:
            files[other.start < one.start].pop()


def _take_stretch(files: Sequence[list[_Placed]]) -> tuple[list[_Placed], list[_Placed]]:
    """Take the words of both files up to where no token of several words goes on in either."""
    leading, trailing = files if files[0][-1].is_part else files[::-1]
    end, taken = leading[-1].end, (list[_Placed](), list[_Placed]())
    if not trailing[-1].is_part and trailing[-1].start < leading[-1].start:
        trailing.pop()

    def is_inside(word: _Placed) -> bool:
        return word.start < end if word.is_part else word.end <= end

    while any(words and is_inside(words[-1]) for words in files):
        _, side = min((words[-1].start, side) for side, words in enumerate(files) if words)
        taken[side].append(word := files[side].pop())
        end = max(end, word.end) if word.is_part else end
    return taken


def _common_subsequence(
    gold: list[_Placed], test: list[_Placed]
) -> Iterator[tuple[_Placed, _Placed]]:
    longest = [[0] * (len(test) + 1) for _ in range(len(gold) + 1)]  # from each pair of places on
    for g in reversed(range(len(gold))):
        for t in reversed(range(len(test))):
            both = longest[g + 1][t + 1] + (gold[g].spelling == test[t].spelling)
            longest[g][t] = max(both, longest[g + 1][t], longest[g][t + 1])
    g = t = 0
    while g < len(gold) and t < len(test):
        if gold[g].spelling == test[t].spelling:
            yield gold[g], test[t]
            g, t = g + 1, t + 1
        elif longest[g + 1][t] == longest[g][t]:
            g += 1
        else:
            t += 1
