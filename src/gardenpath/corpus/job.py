"""A parsing job: how to read its inputs, parse them and format their trees."""

import hashlib
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from gardenpath.decoding.given_spans import require_possible
from gardenpath.decoding.parsed_batch import ParsedBatch
from gardenpath.decoding.pipeline import Pipeline
from gardenpath.decoding.tags import StrangeTags
from gardenpath.errors import GardenpathError
from gardenpath.io.document import Document
from gardenpath.io.options import ReadOptions
from gardenpath.io.reading import documents_of, sentences_of
from gardenpath.io.sources import Source
from gardenpath.io.writers.formats import Writer
from gardenpath.languages.verdicts import CHUNK
from gardenpath.parser import Parser, model_of, open_pipeline
from gardenpath.text.cutting import Sentence


class FormattedBatch(NamedTuple):
    """A parsed batch as text to write, with what the warnings and the progress bar need."""

    text: str
    sentences: int
    tokens: int
    failures: list[str]
    strange_tags: StrangeTags
    sample: list[str]  # its first tokens, to check its language
    file: str


class End(NamedTuple):
    """Follows the records of each input. With an error, the rest of it could not be read."""

    error: GardenpathError | None = None
    sha256: str | None = None  # of the very bytes that were parsed


Events = Generator[FormattedBatch | End, None, None]
CountBytes = Callable[[int], None]
T = TypeVar("T")


def with_end(
    items: Iterable[T], sha256: Callable[[], str | None] = lambda: None
) -> Iterator[T | End]:
    try:
        yield from items
    except GardenpathError as error:
        yield End(error)
    else:
        yield End(None, sha256())


@dataclass(frozen=True)
class Job:
    """It pickles, so that it can be sent to a cluster's workers."""

    parser: Parser
    options: dict[str, Any]  # of `open_pipeline`
    reading: ReadOptions
    writer: Writer

    def pipeline(self) -> Pipeline:
        return open_pipeline(self.parser, **self.options)

    def sentences(self, documents: Iterable[Document]) -> Iterator[Sentence]:
        model = model_of(self.parser)
        for sentence in sentences_of(documents, model.conventions):
            if sentence.spans:  # refused here, they are a fault of this input, and not of the job
                require_possible(sentence, model.grammar)
            yield sentence

    def read(
        self,
        source: Source,
        cut: Callable[[Iterable[Document]], Iterable[T]],
        count_bytes: CountBytes,
        before_waiting: Callable[[], None] | None = None,
    ) -> Iterator[T | End]:
        """Yield what `cut` makes of an input's documents, and then an `End`."""
        digest = hashlib.sha256()

        def watch(data: bytes) -> None:
            digest.update(data)
            count_bytes(len(data))

        documents = documents_of(source, self.reading, before_waiting, watch)
        return with_end(cut(documents), digest.hexdigest)

    def event(self, parsed: ParsedBatch | End) -> FormattedBatch | End:
        if isinstance(parsed, End):
            return parsed
        lengths = [len(sentence.tokens) for sentence in parsed.sentences]
        tokens = chain.from_iterable(sentence.tokens for sentence in parsed.sentences)
        origin = parsed.sentences[0].origin if lengths else None
        return FormattedBatch(
            self.writer.text(parsed),
            len(lengths) - lengths.count(0),
            sum(lengths),
            list(parsed.failures.values()),
            parsed.strange_tags,
            list(islice(tokens, CHUNK)),
            origin.file if origin else "",
        )
