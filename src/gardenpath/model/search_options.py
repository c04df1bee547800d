"""The options of the search. The flags, the keywords and spaCy's keys all come from here."""

from dataclasses import dataclass, fields
from typing import TypedDict

from gardenpath.model.setting import setting

PRECISIONS = ("float32", "int8")
MAX_BEAM = 10_000


@dataclass(frozen=True)
class SearchConfig:
    """As users type them and files hold them, where 0 turns a limit off."""

    beam: int = setting(100, (1, MAX_BEAM), metavar="N", help="derivations to keep after each word")
    branching: int = setting(
        10, (0, 10**6), metavar="N", help="decisions to try at each step; 0 is all"
    )
    margin: float = setting(
        0.0, (0.0, 1000.0), metavar="NATS", help="drop what is this far below the best"
    )
    slack: float = setting(
        0.0, (0.0, 1000.0), metavar="NATS", help="smaller is faster; 0 is the exact search"
    )
    precision: str = setting("float32", PRECISIONS, help="of the arithmetic")


SEARCH_OPTIONS = {option.name: option for option in fields(SearchConfig)}


class ReadingOptions(TypedDict, total=False):
    """The keywords of the word-by-word methods, for type checkers. None leaves it to the model."""

    branching: int | None
    slack: float | None
    precision: str | None


class SearchOptions(ReadingOptions, total=False):
    beam: int | None
    margin: float | None
