"""What we know of each language and its treebank, as data. See docs/languages.md."""

from __future__ import annotations

import difflib
import os
import tomllib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import StrPath, display_name, read_lines

ENGLISH, PLAIN = "english", "plain"
LONGEST_RECORD = 200_000  # characters

_FOLDER = Path(__file__).parent
_TEXT_RULES = ("plain", "penn")
_RECOGNISED_SHARE = 0.05  # of a text's tokens, that a language's common words must make up

Words = tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Language:
    """A record's keys. None leaves a choice to the treebank's own tokens."""

    source: str = ""  # the record as it is written
    name: str = ""
    common_words: Words = ()
    punctuation_tags: Words = ()
    equal_labels: Words = ()
    head_rules: str = ""

    text_rules: str = "plain"
    abbreviations: Words = ()
    leading_abbreviations: Words = ()
    number_abbreviations: Words = ()
    sentence_openers: Words = ()
    split_hyphens: bool | None = None
    split_slashes: bool | None = None
    suffixes: Words = ()

    # Only the plain rules read these, for a stored model that has no cutter.
    split_dashes: bool = False
    join_ranges: bool = False
    join_percent: bool = False
    ordinals: bool = False
    hanging_hyphens: bool = False

    # And only the Penn rules these.
    name_abbreviations: Words = ()
    speech_verbs: Words = ()
    clitics: Words = ()
    negated_stems: Words = ()
    fused_words: Words = ()
    clipped_words: Words = ()
    clipped_or_quoted: Words = ()
    bound_prefixes: Words = ()
    units: Words = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Language) and self.source == other.source

    def __hash__(self) -> int:
        return hash(self.source)

    def __repr__(self) -> str:
        return f"<Language {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return (bundled, (self.name,)) if self.is_bundled else (read_record, (self.source,))

    @property
    def is_bundled(self) -> bool:
        return self.name in language_names() and self == bundled(self.name)


def read_record(source: str, where: str = "the language record") -> Language:
    if len(source) > LONGEST_RECORD:
        raise GardenpathError(f"{where} has more than {LONGEST_RECORD:,} characters: shorten it")
    try:
        given = tomllib.loads(source)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise GardenpathError(
            f'{where} is not TOML ({error}): write lines such as name = "dutch"'
        ) from None
    defaults, values = {key.name: key.default for key in fields(Language)[1:]}, {}
    for typed, value in given.items():
        if (key := typed.lower().replace("-", "_")) not in defaults:
            near = difflib.get_close_matches(key, defaults) or defaults
            raise GardenpathError(f"{where} has no use for {typed!r}: try {', '.join(near)}")
        values[key] = _checked(value, defaults[key], f"{where}: {key}")
        if key.endswith(("abbreviations", "openers", "suffixes", "common_words")):
            values[key] = tuple(filter(None, (w.lower().removesuffix(".") for w in values[key])))
    language = Language(source, **values)
    if not language.name.strip() or not language.name.isprintable():
        raise GardenpathError(f'{where} needs a name of visible characters, as in name = "dutch"')
    if language.text_rules not in _TEXT_RULES:
        raise GardenpathError(f"{where}: text_rules must be {' or '.join(_TEXT_RULES)}")
    for key, mark, example in (("equal_labels", "=", "ADVP=PRT"), ("fused_words", "+", "can+not")):
        if any(pair.count(mark) != 1 or pair != pair.strip(mark) for pair in values.get(key, ())):
            raise GardenpathError(f"{where}: {key} takes pairs, such as {example}")
    return language


def _checked(value: Any, default: Any, what: str) -> Any:
    if isinstance(default, tuple):
        parts = value if isinstance(value, list) else [value]
        if all(isinstance(part, str) for part in parts):
            return tuple(" ".join(parts).split())
        raise GardenpathError(f"{what} must be words in quotes, with spaces between them")
    if not isinstance(value, str if isinstance(default, str) else bool):
        wanted = "text in quotes" if isinstance(default, str) else "true or false, without quotes"
        raise GardenpathError(f"{what} must be {wanted}")
    return value


@cache
def language_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))


@cache
def bundled(name: str) -> Language:
    return read_record((_FOLDER / f"{name}.toml").read_text("utf-8"))


def english() -> Language:
    return bundled(ENGLISH)


def load_language(name: StrPath) -> Language:
    """Load a language by its bundled name, or from a record's file."""
    if isinstance(name, str) and name.lower() in language_names():
        return bundled(name.lower())
    if not os.path.exists(name):  # noqa: PTH110 (`Path` raises on a name that is too long)
        raise GardenpathError(
            f"there is no language {display_name(name)}: choose from "
            f"{', '.join(language_names())}, or give the file of a record (see docs/languages.md)"
        )
    lines = (line.rstrip("\r\n") + "\n" for line in read_lines(name))
    return read_record("".join(lines), display_name(name))


def recognised(tokens: Iterable[str]) -> Language:
    """The language whose common words these have most of, or else the plain one."""
    counts = Counter(map(str.lower, tokens))
    found = {
        name: sum(counts[word] for word in bundled(name).common_words) for name in language_names()
    }
    best = max(found, key=found.__getitem__)
    return bundled(best if found[best] > _RECOGNISED_SHARE * counts.total() else PLAIN)
