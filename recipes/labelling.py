"""Parse plain text with a teacher, in shards, so that a stopped run loses little."""

import lzma
import random
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import torch

from gardenpath.files import atomic_write, read_lines
from gardenpath.model.storage import load_model
from gardenpath.pretrained.tuned import PretrainedEncoder
from gardenpath.search.engine import Engine
from gardenpath.search.pipeline import Pipeline
from gardenpath.search.settings import Settings
from gardenpath.text.inputs import Sentence, running_text

SHARD_SENTENCES = 4000
LONGEST_SENTENCE = 80  # tokens; longer ones are mostly lists, and the teacher gets them wrong
SEARCH = Settings(beam=5, branching=10, margin=4.0, precision="int8")


def label_text(
    texts: Sequence[Path],
    count: int,
    teacher: Path,
    judge: Path,
    folder: Path,
    device: str,
    jobs: int,
) -> None:
    """Write the teacher's trees of `count` sentences, reranked by the judge, into `folder`."""
    folder.mkdir(exist_ok=True)
    conventions = load_model(teacher).conventions
    distinct = dict.fromkeys(
        tuple(sentence.tokens)
        for path in texts
        for sentence in running_text(read_lines(path), path.name, conventions)
        if len(sentence.tokens) <= LONGEST_SENTENCE
    )
    sentences = list(distinct)
    random.Random(1).shuffle(sentences)
    del sentences[count:]
    shards = {
        folder / f"{first:07}.trees.xz": sentences[first : first + SHARD_SENTENCES]
        for first in range(0, len(sentences), SHARD_SENTENCES)
    }
    missing = {path: shard for path, shard in shards.items() if not path.exists()}
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        list(pool.map(partial(_label_shard, teacher, judge, device), missing, missing.values()))


@cache
def teacher_pipeline(teacher: Path, judge: Path, device: str) -> Pipeline:
    model = load_model(teacher)
    engine = Engine(model, SEARCH.precision, PretrainedEncoder.from_model(model).to(device))
    return Pipeline(engine, SEARCH, Engine(load_model(judge), SEARCH.precision))


def _label_shard(
    teacher: Path, judge: Path, device: str, path: Path, shard: Sequence[Sequence[str]]
) -> None:
    lines = []
    pipeline = teacher_pipeline(teacher, judge, device)
    by_length = sorted(shard, key=len)  # spares the encoder padding
    with torch.autocast(torch.device(device).type, torch.bfloat16):
        for outcomes in pipeline.run(Sentence(tokens, path.name) for tokens in by_length):
            brackets = outcomes.results.brackets()
            lines += [f"{brackets[numbers[0]]}\n" for numbers in outcomes.ranked if numbers]
    with atomic_write(path) as file:
        file.write(lzma.compress("".join(lines).encode(), preset=2))
