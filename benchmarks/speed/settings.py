"""The rows of the table of speeds, and the sizes of the other jobs."""

from typing import NamedTuple


class Row(NamedTuple):
    model: str
    flags: str = ""
    tokens: int = 0  # in a timed run: about two seconds' work for a recent core
    treebank: str = "masc"
    command: str = "parse"  # or surprisal
    threads: int = 1

    @property
    def name(self) -> str:
        first = "surprisal" if self.command == "surprisal" else self.model
        threads = f"--threads {self.threads}" if self.threads > 1 else ""
        return " ".join(filter(None, (first, self.flags, threads)))


ENGLISH = Row("english", tokens=90_000)
INCREMENTAL = Row("english-incremental", tokens=28_000)
LARGE = Row("english-large", tokens=7_000)
SURPRISAL = Row("english-incremental", tokens=2_000, command="surprisal")
DEFAULTS = [ENGLISH, INCREMENTAL]
ARITHMETIC = [row._replace(tokens=row.tokens // 3) for row in (ENGLISH, INCREMENTAL, LARGE)]

ROWS = [
    ENGLISH,
    INCREMENTAL,
    LARGE,
    Row("spanish", tokens=5_000, treebank="ancora"),
    Row("indonesian", tokens=5_000, treebank="icon"),
    Row("icelandic", tokens=5_000, treebank="greynir"),
    Row("french", tokens=5_000, treebank="sequoia"),
    Row("dutch", tokens=5_000, treebank="alpino"),
    Row("japanese", tokens=5_000, treebank="keyaki/open"),
    Row("english", tokens=180_000, threads=2),
    Row("english-large", tokens=14_000, threads=2),
    Row("english", "--beam 1", 90_000),
    Row("english", "--margin 0", 60_000),
    Row("english", "--precision float32", 50_000),
    Row("english", "--rerank english-incremental", 14_000),
    Row("english-incremental", "--margin 0", 20_000),
    Row("english-incremental", "--margin 0 --slack 0", 7_000),
    SURPRISAL,
]
TREEBANKS = {
    "masc": "MASC",
    "ancora": "AnCora",
    "icon": "ICON",
    "greynir": "Greynir",
    "sequoia": "Sequoia",
    "alpino": "Alpino",
    "keyaki/open": "Keyaki",
}
ROUNDS = 3

WARM_UP_WORDS = 2_000
PYTHON_WORDS = 60_000
COMMAND_WORDS = 300_000
BLLIP_TOKENS = 3_600  # over all the rounds
