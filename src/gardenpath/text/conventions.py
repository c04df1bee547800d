"""How a treebank cuts words into tokens, so that running text can be cut the same way."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import pairwise
from typing import Any

from gardenpath.errors import GardenpathError
from gardenpath.languages import ENGLISH, Language, bundled, english, language_names, read_record

_LETTERS = r"[^\W\d_]+"
_SHORTENED = re.compile(r"(?:[^\W\d_]{1,8}\.){1,6}")
_MOST_WHOLE_WORDS = 5000


@dataclass(frozen=True)
class Conventions:
    """The choices on which treebanks differ. The defaults are those of MASC and CRAFT."""

    split_hyphens: bool = True  # well - known
    split_slashes: bool = True  # and / or
    split_clitics: bool = True  # ca n't
    language: Language = field(default_factory=english)
    whole_words: frozenset[str] = frozenset()  # with a stop or a suffix that the plain rules keep

    @classmethod
    def learn(
        cls, sentences: Iterable[Sequence[str]], language: Language | None = None
    ) -> Conventions:
        """Follow the language, or else the majority of a treebank's tokens, or else the default."""
        language = language or english()
        words: Counter[str] = Counter()
        between_words: Counter[str] = Counter()
        cut: Counter[str] = Counter()
        for sentence in sentences:
            lower = [token.lower().replace("’", "'") for token in sentence]
            words.update(lower)
            between_words.update(
                token
                for before, token, after in zip(lower, lower[1:], lower[2:], strict=False)
                if token in ("-", "/") and before[-1:].isalpha() and after[:1].isalpha()
            )
            cut.update(a + b for a, b in pairwise(lower) if b == "." or b in language.suffixes)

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
        whole = [
            word
            for word, n in words.most_common()
            if (_SHORTENED.fullmatch(word) or word.endswith(language.suffixes)) and n > cut[word]
        ]
        return cls(
            hyphens if language.split_hyphens is None else language.split_hyphens,
            slashes if language.split_slashes is None else language.split_slashes,
            count(clitic) >= count(_LETTERS + clitic),
            language,
            frozenset(whole[:_MOST_WHOLE_WORDS] if language.text_rules == "plain" else ()),
        )

    def to_json(self) -> dict[str, Any]:
        """A bundled language goes by its name, and any other as its whole record."""
        language = self.language
        named = language.name if language.is_bundled else {"record": language.source}
        return vars(self) | {"language": named, "whole_words": sorted(self.whole_words)}

    @classmethod
    def from_json(cls, stored: object) -> Conventions:
        """A field that is absent takes its default."""
        if not isinstance(stored, Mapping):
            raise GardenpathError(f"the token conventions must be a JSON object, not {stored!r}")
        choices, names = dict(stored), [field.name for field in fields(cls)]
        language, whole = choices.pop("language", ENGLISH), choices.pop("whole_words", [])
        for name, value in choices.items():
            if name not in names:
                raise GardenpathError(
                    f"unknown token convention {name!r}: this version knows {', '.join(names)}; "
                    "upgrade gardenpath if a later version wrote the model"
                )
            if not isinstance(value, bool):
                raise GardenpathError(
                    f"the token convention {name!r} must be true or false, not {value!r}"
                )
        if not isinstance(whole, list) or not all(isinstance(w, str) and w for w in whole):
            raise GardenpathError("the whole words must be a list of strings")
        if isinstance(language, str) and language not in language_names():
            raise GardenpathError(f"this version has no language {language!r}")
        record = bundled(language) if isinstance(language, str) else read_record(language["record"])
        return cls(**choices, language=record, whole_words=frozenset(whole))
