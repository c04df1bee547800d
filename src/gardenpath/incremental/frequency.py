"""The frequency of a word as it was typed. docs/measures.md defines it."""

import gzip
import json
import math
import re
from functools import cache
from pathlib import Path

from gardenpath.model.features import LISTED
from gardenpath.model.model import Model
from gardenpath.model.words.plain import word_model_of
from gardenpath.text.conventions import Conventions
from gardenpath.text.spelling import plain
from gardenpath.text.tokens.tokenizer import tokens_of

ENGLISH = Path(__file__).with_name("english_words.json.gz")

_BETWEEN_WORDS = re.compile(r"\s+|--+|\.\.\.+")
_BARE = re.compile(r"[^\W_](?:.*[^\W_])?")


def words_of(typed: str) -> list[str]:
    """In small letters, and with their marks. Marks that stand alone count if there is no word."""
    pieces = [piece for piece in _BETWEEN_WORDS.split(plain(typed).lower()) if piece]
    return list(filter(_BARE.search, pieces)) or typed.split()


def bare(word: str) -> str:
    return found[0] if (found := _BARE.search(word)) else word


def tokens_in(word: str, conventions: Conventions) -> list[str]:
    return tokens_of(word, conventions)[0]


def log_frequency(model: Model, typed: str) -> float:
    """The sum over the words of a row."""
    return sum(_of_word(model, word) for word in words_of(typed))


def _of_word(model: Model, word: str) -> float:
    """A model counts only tokens, so a word of several takes a share of its rarest one's count."""
    of_token, key = word_model_of(model).log_frequency, bare(word)
    unseen = of_token("")
    if word != key and model.lexicon.features.row(word)[LISTED] >= 0 and not word.endswith("."):
        return of_token(word)  # as 's and 'em do, it may need its marks
    whole = max(of_token(key), of_token(f"{key}.") if f"{key}." in word else unseen)
    if len(tokens := tokens_in(key, model.conventions)) < 2:
        return whole
    is_english = model.conventions.language.text_rules == "penn"
    share = _english_shares().get(key, -math.inf) if is_english else 0.0
    return max(whole, min(map(of_token, tokens)) + share)


@cache
def _english_shares() -> dict[str, float]:
    """The log of each word's count over that of its rarest token, by recipes/typed_words.py."""
    groups = json.loads(gzip.decompress(ENGLISH.read_bytes()))
    return {word: float(share) for share, words in groups.items() for word in words.split()}
