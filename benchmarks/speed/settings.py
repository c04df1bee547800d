"""What the benchmark measures, and for how long."""

from typing import NamedTuple


class Setting(NamedTuple):
    model: str
    flags: str = ""

    @property
    def name(self) -> str:
        return f"{self.model} {self.flags}".strip()


ENGLISH = Setting("english")
INCREMENTAL = Setting("english-incremental")
LARGE = Setting("english-large")
INCREMENTAL_10 = Setting("english-incremental", "--beam 10 --margin 0")

# Those with a beam and no margin form the plot's curves.
SETTINGS = [
    ENGLISH,
    Setting("english", "--beam 1 --margin 1"),
    Setting("english", "--beam 1"),
    Setting("english", "--beam 2"),
    Setting("english", "--beam 4 --margin 0"),
    Setting("english", "--beam 8"),
    Setting("english", "--precision float32"),
    Setting("english", "--rerank english-incremental"),
    INCREMENTAL,
    Setting("english-incremental", "--beam 2"),
    Setting("english-incremental", "--beam 3"),
    Setting("english-incremental", "--beam 5"),
    INCREMENTAL_10,
    Setting("english-incremental", "--beam 20"),
    Setting("english-incremental", "--beam 10 --margin 0 --slack 0"),
    LARGE,
]
DEFAULTS = [ENGLISH, INCREMENTAL]
# These are also timed on all cores, and have their arithmetic counted.
MAIN_SETTINGS = [*DEFAULTS, INCREMENTAL_10]
WIDE_BEAM = "--beam 100"

DATA_SETS = {"masc": "MASC dev", "craft": "CRAFT dev"}

SECONDS = 2.0  # of parsing in a timed run of ours, roughly
ROUNDS = 5  # of a comparison whose sides take turns
# Each takes a peer well over its start-up, which varies by seconds.
SAMPLE_TOKENS = {
    "supar": 13_000,
    "roberta-base": 4_000,
    "gpt2": 5_000,
    "surprisal": 5_000,
    "measures": 5_000,
}
STREAM_TOKENS = 1_000_000
LONG_SENTENCE = 5_000
SHORT_SENTENCES = range(18, 23)
