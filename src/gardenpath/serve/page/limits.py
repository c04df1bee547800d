"""How much the page takes on. docs/page.md states each of these."""

from starlette.exceptions import HTTPException

from gardenpath.serve import limits

TYPED_CHARACTERS = 20_000
REQUESTS = 16  # that wait or run, besides uploads and searches
CORPUS_FILES, CORPUS_MEGABYTES, CORPUS_TOKENS = 10_000, 500, 5_000_000
CORPORA, CORPORA_BEING_PARSED = 32, 4
IDLE_SECONDS = 12 * 3600  # after which a corpus may have to make room for another


def check_length(text: str) -> None:
    if len(text) > TYPED_CHARACTERS:
        raise HTTPException(
            413,
            f"the text has {len(text):,} characters, and the limit here is {TYPED_CHARACTERS:,}: "
            "take a part of it, or add it as a file under Corpus",
        )


def pattern_seconds(tokens: int, files: int) -> int:
    return round(limits.PATTERN_SECONDS * (1 + tokens / 100_000 + files / 1_000))
