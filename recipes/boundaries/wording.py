"""Learn where sentences end from their words alone, for text without punctuation.

The sentences are those of treebanks, and those that gardenpath finds in punctuated text. The
network starts as the encoder of a parser, which knows much about words and phrases already.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save
from torch.nn.functional import binary_cross_entropy_with_logits
from tqdm import tqdm

from gardenpath.errors import GardenpathError
from gardenpath.files.atomic import atomic_write
from gardenpath.loading import load_model
from gardenpath.model.arithmetic import embed
from gardenpath.model.features import FEATURES
from gardenpath.model.model import Model
from gardenpath.text.boundaries.wording import (
    EDGE,
    LAYERS,
    SUFFIX,
    UNKNOWN,
    WINDOW,
    entry_of,
    key_of,
)
from gardenpath.text.conventions import Conventions
from gardenpath.text.sentences import split_sentences
from gardenpath.trees.treebank import read_trees
from recipes.boundaries.__main__ import read_text

WORDS, SUFFIXES = 16_000, 1_000
WIDTH, GAP_UNITS = 64, 128
BATCH, MOST_STEPS = 48, 2600  # windows in a step
RATE = 0.003
# Transcribers differ. These are the shares of the text that have each habit.
NO_APOSTROPHES, ALL_CAPITALS_KEPT, NAMES_KEPT = 0.08, 0.06, 0.1
EDGES = 0.03  # of the sentences, after which the text seems to end and another to begin
MARK_WEIGHT = 0.5  # of a second task, which is to say where a mark stood within a sentence

# A row for each word. The first two columns are read, and the last two are predicted.
ENTRY, CAPITAL, ENDS, MARKED = range(4)


def sentences_of(trees: Sequence[Path], texts: Sequence[Path]) -> Iterator[Sequence[str]]:
    draw, conventions = random.Random(1), Conventions()
    for path in trees:
        yield from (tree.leaves() for tree in read_trees(path))
    for path in tqdm(texts, "reading", disable=None):
        for paragraph in read_text(path).split("\n\n"):
            if draw.random() < NO_APOSTROPHES:
                paragraph = paragraph.replace("'", "")
            yield from (found.tokens for found in split_sentences([paragraph], conventions))


def word_rows(sentences: Iterator[Sequence[str]]) -> tuple[list[str], np.ndarray]:
    """The vocabulary, and the rows of the whole text."""
    draw, keys, known_as = random.Random(2), list[str](), cache(key_of)
    flags = bytearray()
    for tokens in sentences:
        first = len(keys)
        for token in tokens:
            if key := known_as(token):
                keys.append(key)
                flags += bytes((token[0].isupper(), 0, 0))
            elif len(keys) > first and token != "-":
                flags[-1] = 1
        if len(keys) > first:
            flags[-2] = flags[-1] = 1
            if draw.random() < EDGES:
                keys.append(EDGE)
                flags += bytes((0, 1, 1))
    counts = Counter(keys)
    words = [key for key, _ in counts.most_common() if key != EDGE]
    suffixes = Counter(f"-{key[-SUFFIX:]}" for key in words[WORDS:]).most_common(SUFFIXES)
    vocabulary = [EDGE, UNKNOWN, *words[:WORDS], *(suffix for suffix, _ in suffixes)]
    entries = {key: entry for entry, key in enumerate(vocabulary)}
    entries = {key: entry_of(key, entries) for key in words} | {EDGE: 0}
    numbered = np.fromiter(map(entries.__getitem__, keys), np.int16)
    return vocabulary, np.column_stack([numbered, np.frombuffer(flags, np.uint8).reshape(-1, 3)])


class Network(torch.nn.Module):
    """The twin of `WordingModel`, which reads these weights by their names."""

    def __init__(self, entries: int, units: int) -> None:
        super().__init__()
        self.words = torch.nn.Embedding(entries, WIDTH)
        self.capitals = torch.nn.Embedding.from_pretrained(torch.zeros(2, WIDTH), freeze=False)
        self.lstm = torch.nn.LSTM(WIDTH, units, LAYERS, bidirectional=True)
        self.gap = torch.nn.Linear(4 * units, GAP_UNITS)
        self.marks = torch.nn.Linear(GAP_UNITS, 2)

    def forward(self, entries: torch.Tensor, capitals: torch.Tensor) -> torch.Tensor:
        vectors, _ = self.lstm(self.words(entries) + self.capitals(capitals))
        return self.marks(self.gap(torch.cat([vectors, vectors.roll(-1, 0)], -1)).relu())


def network_from(parser: Model, vocabulary: Sequence[str]) -> Network:
    """The parser's encoder, with its word vectors cut down to their principal components."""
    network = Network(len(vocabulary), parser.config.network.encoder_hidden)
    tokens = [".", "qzx", *(key.replace("-", "qzx") for key in vocabulary[2:])]
    vectors = embed(parser.weights, parser.lexicon.encode([tokens])[:-1, : len(FEATURES)])
    by_frequency = vectors / np.arange(1, len(vectors) + 1)[:, None] ** 0.25
    components = np.linalg.eigh(by_frequency.T @ by_frequency)[1][:, -WIDTH:]
    weights = {"words.weight": vectors @ components}
    for layer in range(LAYERS):
        for direction, ending in (("forward", ""), ("backward", "_reverse")):
            theirs, ours = f"lstm{layer}_{direction}", f"l{layer}{ending}"
            inward = parser.weights[f"{theirs}_input"].T
            weights[f"lstm.weight_ih_{ours}"] = inward if layer else inward @ components
            weights[f"lstm.weight_hh_{ours}"] = parser.weights[f"{theirs}_recurrent"].T
            for bias in ("bias_ih", "bias_hh"):
                weights[f"lstm.{bias}_{ours}"] = parser.weights[f"{theirs}_bias"] / 2
    network.load_state_dict({name: torch.tensor(w) for name, w in weights.items()}, strict=False)
    return network


def batches(rows: np.ndarray, vocabulary: Sequence[str]) -> list[torch.Tensor]:
    """Each is [word, window, column], with the capitals that its transcriber would have kept."""
    draw = np.random.default_rng(3)
    is_i = np.equal(vocabulary, "i")[rows[:, ENTRY]]
    begins = np.roll(rows[:, ENDS], 1).astype(bool) & ~is_i
    habits = draw.random(len(rows) // WINDOW + 1).repeat(WINDOW)[: len(rows)]
    is_kept = (habits < ALL_CAPITALS_KEPT) | ((habits > 1 - NAMES_KEPT) & ~begins)
    windows = rows[: len(rows) // WINDOW * WINDOW].copy()
    windows[:, CAPITAL] *= is_kept[: len(windows)]
    shuffled = draw.permutation(windows.reshape(-1, WINDOW, rows.shape[1]))
    return list(torch.from_numpy(shuffled).transpose(0, 1).split(BATCH, 1))[:MOST_STEPS]


def fit(network: Network, steps: Sequence[torch.Tensor]) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 50, 1, 1.7 * (1 - step / len(steps)))
    )
    costs = torch.tensor([1, MARK_WEIGHT])
    for batch in tqdm(steps, "learning", disable=None):
        with torch.autocast("cpu", torch.bfloat16):
            scores = network(batch[..., ENTRY].long(), batch[..., CAPITAL].long())
        marks = batch[:-1, :, ENDS:].float()  # a window's last word has no next one
        optimiser.zero_grad()
        binary_cross_entropy_with_logits(scores[:-1].float(), marks, costs).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 0.25)
        optimiser.step()
        schedule.step()


def write_model(network: Network, vocabulary: Sequence[str], out: Path) -> None:
    stored = {name: weights.numpy() for name, weights in network.state_dict().items()}
    for name, weights in list(stored.items()):
        if weights.ndim == 2:
            scale = np.abs(weights).max(1, keepdims=True).clip(1e-9) / 127
            stored |= {name: np.rint(weights / scale).astype(np.int8), f"{name}.scale": scale}
    with atomic_write(out) as file:
        file.write(save(stored, {"vocabulary": " ".join(vocabulary)}))


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog=f"python -m {__spec__.name}", description=__doc__)
    parser.add_argument("out", type=Path, help="gets the model")
    for flag, holds in (
        ("--trees", "treebanks, in the order of their documents"),
        ("--texts", "punctuated text, with a blank line between paragraphs"),
    ):
        parser.add_argument(flag, type=Path, nargs="+", required=True, metavar="FILE", help=holds)
    parser.add_argument("--parser", default="english", help="a model with a BiLSTM of two layers")
    arguments = parser.parse_args(argv)
    torch.manual_seed(1)
    try:
        model = load_model(arguments.parser)
        vocabulary, rows = word_rows(sentences_of(arguments.trees, arguments.texts))
        fit(network := network_from(model, vocabulary), batches(rows, vocabulary))
        write_model(network, vocabulary, arguments.out)
    except GardenpathError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
