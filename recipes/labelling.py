"""Parse plain text with a teacher, in shards, so that a stopped run loses little."""

import lzma
import random
from collections.abc import Sequence
from pathlib import Path

from gardenpath import Parser
from gardenpath.files import atomic_write, read_lines
from gardenpath.parser import model_of
from gardenpath.text.inputs import running_text

SHARD_SENTENCES = 4000
LONGEST_SENTENCE = 80  # tokens; longer ones are mostly lists, and the teacher gets them wrong


def label_text(
    texts: Sequence[Path], count: int, teacher: Parser, folder: Path, device: str, threads: int
) -> None:
    """Write the teacher's trees of `count` sentences into `folder`."""
    folder.mkdir(exist_ok=True)
    conventions = model_of(teacher).conventions
    distinct = dict.fromkeys(
        tuple(sentence.tokens)
        for path in texts
        for sentence in running_text(read_lines(path), path.name, conventions)
        if len(sentence.tokens) <= LONGEST_SENTENCE
    )
    sentences = list(distinct)
    random.Random(1).shuffle(sentences)
    del sentences[count:]
    for first in range(0, len(sentences), SHARD_SENTENCES):
        if not (path := folder / f"{first:07}.trees.xz").exists():
            shard = sentences[first : first + SHARD_SENTENCES]
            parses = teacher.parse_many(shard, device=device, threads=threads)
            text = "".join(f"{parse}\n" for parse in parses if parse.status == "ok")
            with atomic_write(path) as file:
                file.write(lzma.compress(text.encode(), preset=2))
