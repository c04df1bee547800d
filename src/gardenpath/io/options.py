"""How the user asked for files to be read."""

from dataclasses import dataclass

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import check_encoding
from gardenpath.io.formats import FORMATS, PLAIN_FORMATS, SHEET_FORMATS

QUOTINGS = ("excel", "r", "none")


@dataclass(frozen=True)
class ReadOptions:
    """The fields are named after the flags. A reader uses only those that fit its format."""

    input: str | None = None  # None leaves it to each file's ending
    encoding: str = "utf-8"
    gold_tags: bool = False
    field: str | None = None
    columns: tuple[str, ...] = ()
    delimiter: str | None = None
    quoting: str | None = None
    sheet: str | None = None
    speakers: tuple[str, ...] = ()
    usual: str = "text"  # what the command takes a file for, if its ending does not say
    word_a_row: bool = False  # so that no cell of a sheet has several lines
    spans: str | None = None  # both name a field
    entities: str | None = None
    tier: str | None = None

    def check(self) -> None:
        for flag, value, choices in (
            ("--input", self.input, FORMATS),
            ("--quoting", self.quoting, QUOTINGS),
        ):
            if value is not None and value not in choices:
                raise GardenpathError(f"{flag} takes one of {', '.join(choices)}: not {value!r}")
        if self.columns and self.input and self.input not in (*PLAIN_FORMATS, *SHEET_FORMATS):
            raise GardenpathError(
                f"with --column, --input says what a cell holds: {', '.join(PLAIN_FORMATS)}"
            )
        for flag in ("delimiter", "quoting", "sheet"):
            if getattr(self, flag) is not None and not self.columns:
                raise GardenpathError(f"--{flag} needs --column, to name the column of text")
        check_encoding(self.encoding)

    @property
    def cell_layout(self) -> str:
        """How the text in a sheet's cell is cut."""
        return self.input if self.input in PLAIN_FORMATS else "text"
