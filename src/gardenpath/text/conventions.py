"""How a treebank cuts words into tokens, so that running text can be cut the same way."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from gardenpath.errors import GardenpathError
from gardenpath.languages import ENGLISH, Language, bundled, english, language_names, read_record
from gardenpath.text.abbreviations import checked_abbreviations
from gardenpath.text.cutter.cutter import Cutter

_LETTERS = r"[^\W\d_]+"
_SWITCHES = ("split_hyphens", "split_slashes", "split_clitics")
_WORD_SETS = ("whole_words", "abbreviations")


@dataclass(frozen=True)
class Conventions:
    """The choices on which treebanks differ. The defaults are those of MASC and CRAFT."""

    split_hyphens: bool = True  # well - known
    split_slashes: bool = True  # and / or
    split_clitics: bool = True  # ca n't
    language: Language = field(default_factory=english)
    cutter: Cutter | None = None  # without one, the language's `text_rules` cut the text
    whole_words: frozenset[str] = frozenset()  # with a stop or a suffix that the plain rules keep
    abbreviations: frozenset[str] = frozenset()  # that the user has added, without their last stops

    @property
    def has_penn_rules(self) -> bool:
        return self.language.text_rules == "penn" and not self.cutter

    def knowing(self, abbreviations: str | Iterable[str]) -> Conventions:
        return replace(
            self, abbreviations=self.abbreviations | checked_abbreviations(abbreviations)
        )

    @classmethod
    def learn(
        cls, sentences: Iterable[Sequence[str]], language: Language | None = None
    ) -> Conventions:
        """Follow the language, or else the majority of a treebank's tokens, or else the default."""
        language = language or english()
        words: Counter[str] = Counter()
        between_words: Counter[str] = Counter()
        for sentence in sentences:
            lower = [token.lower().replace("’", "'") for token in sentence]
            words.update(lower)
            between_words.update(
                token
                for before, token, after in zip(lower, lower[1:], lower[2:], strict=False)
                if token in ("-", "/") and before[-1:].isalpha() and after[:1].isalpha()
            )

        def count(pattern: str) -> int:
            matches = re.compile(pattern).fullmatch
            return sum(n for word, n in words.items() if matches(word))

        prefix, clitics = (
            "|".join(map(re.escape, each)) for each in (language.bound_prefixes, language.clitics)
        )
        clitic = f"(?:n't|'(?:{clitics}))"
        hyphens = between_words["-"] >= count(f"(?!(?:{prefix})-){_LETTERS}(?:-{_LETTERS})+")
        # The original Penn Treebank writes a slash as \/.
        slashes = between_words["/"] >= count(rf"{_LETTERS}(?:\\?/{_LETTERS})+")
        return cls(
            hyphens if language.split_hyphens is None else language.split_hyphens,
            slashes if language.split_slashes is None else language.split_slashes,
            count(clitic) >= count(_LETTERS + clitic),
            language,
        )

    def to_json(self) -> dict[str, Any]:
        """All but the cutter. A bundled language goes by its name, and any other as its record."""
        language = self.language
        named = language.name if language.is_bundled else {"record": language.source}
        words = {name: sorted(getattr(self, name)) for name in _WORD_SETS}
        return {name: getattr(self, name) for name in _SWITCHES} | {"language": named} | words

    @classmethod
    def from_json(cls, stored: object) -> Conventions:
        """A field that is absent takes its default."""
        if not isinstance(stored, Mapping):
            raise GardenpathError(f"the token conventions must be a JSON object, not {stored!r}")
        choices = dict(stored)
        language = choices.pop("language", ENGLISH)
        words = {name: choices.pop(name, []) for name in _WORD_SETS}
        for name, value in choices.items():
            if name not in _SWITCHES:
                raise GardenpathError(
                    f"unknown token convention {name!r}: this version knows "
                    f"{', '.join(_SWITCHES)}; upgrade gardenpath if a later version wrote the model"
                )
            if not isinstance(value, bool):
                raise GardenpathError(
                    f"the token convention {name!r} must be true or false, not {value!r}"
                )
        for name, some in words.items():
            if not isinstance(some, list) or not all(isinstance(w, str) and w for w in some):
                raise GardenpathError(f"the {name.replace('_', ' ')} must be a list of strings")
        if isinstance(language, str) and language not in language_names():
            raise GardenpathError(f"this version has no language {language!r}")
        record = bundled(language) if isinstance(language, str) else read_record(language["record"])
        whole, added = map(frozenset, words.values())
        return cls(**choices, language=record, whole_words=whole, abbreviations=added)
