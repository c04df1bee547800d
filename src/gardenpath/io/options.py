"""How the user asked for files to be read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    """Named after the flags. A reader looks only at those that apply to its format."""

    input: str | None = None  # None leaves it to each file's ending
    encoding: str = "utf-8"
    gold_tags: bool = False
    field: str | None = None
    columns: tuple[str, ...] = ()
    delimiter: str | None = None
    quoting: str | None = None
    sheet: str | None = None
    speakers: tuple[str, ...] = ()
