"""`LanguageModel`: a model of `transformers` that reads beside the parser, or alone."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import StrPath
from gardenpath.incremental.surprisal.arguments import given_passage
from gardenpath.incremental.surprisal.rows import Row, SurprisalTable
from gardenpath.languages import PLAIN, bundled
from gardenpath.lm.options import DEFAULT_WEIGHT, LmOptions
from gardenpath.text.conventions import Conventions

if TYPE_CHECKING:
    from gardenpath.lm.scorer import Scorer


def load_lm(
    name: StrPath,
    *,
    weight: float = DEFAULT_WEIGHT,
    context: bool = True,
    correction: bool = True,
    window: int | None = None,
    revision: str | None = None,
    device: str = "cpu",
) -> LanguageModel:
    """A left-to-right model, by its name on the Hugging Face hub or from a folder."""
    if not isinstance(name, str | os.PathLike):
        raise GardenpathError(f"give a language model's name or folder, not {type(name).__name__}")
    options = LmOptions(weight, context, correction, window, revision, device)
    from gardenpath.lm.scorer import Scorer

    return LanguageModel(Scorer(os.fspath(name), options))


class LanguageModel:
    """Made by `load_lm`. Threads may share one."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer

    @property
    def revision(self) -> str:
        """Its commit on the hub, or a checksum of its folder."""
        return self._scorer.revision

    def surprisal(self, sentence: str | Sequence[str], *, unit: str = "word") -> list[Row]:
        """The rows of `Parser.surprisal` without the parser's columns, for text in any language."""
        table = SurprisalTable(None, unit, False, (), lm=self._scorer)
        return table.rows(given_passage(sentence, plain_conventions(), None, unit == "region"), 1)

    def __repr__(self) -> str:
        return f"<LanguageModel {self._scorer.name}>"


# The rest serves the commands and the parser, and is not public.


def scorer_of(lm: LanguageModel) -> Scorer:
    return lm._scorer


def plain_conventions() -> Conventions:
    """For text that no parser reads."""
    return Conventions(False, False, False, bundled(PLAIN))
