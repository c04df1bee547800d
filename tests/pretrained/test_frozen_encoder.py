"""The 8-bit encoder, held to `transformers`."""

import os
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
import safetensors.torch
import tokenizers
import torch
from tiny_encoders import PIECES, WHOLE_WORDS, transformers, write_encoder
from toy_treebank import toy_trees

from gardenpath.pretrained import plain
from gardenpath.pretrained.architecture import Weights
from gardenpath.pretrained.freezable import check_freezable
from gardenpath.pretrained.frozen import FrozenEncoder
from gardenpath.pretrained.gpu import GpuEncoder
from gardenpath.pretrained.quantizing import write_copy
from gardenpath.pretrained.subwords import Subwords

SIZES = {"hidden_size": 64, "num_hidden_layers": 3, "intermediate_size": 112}
SIZES["max_position_embeddings"] = 40
LONG = np.random.default_rng(1).choice(WHOLE_WORDS.split(), 150).tolist()
SENTENCES = [*(tree.leaves() for tree in toy_trees(30, seed=14)), ["dog"], LONG]


def closeness(found, expected):
    """The cosine of each row, without what all rows share."""
    found, expected = found - expected.mean(0), expected - expected.mean(0)
    lengths = np.linalg.norm(found, axis=1) * np.linalg.norm(expected, axis=1)
    return (found * expected).sum(1) / lengths


@pytest.fixture(scope="module", params=["bert", "roberta", "xlm-roberta"])
def folders(request, tmp_path_factory):
    """With biases and norms that matter, and one channel far larger than the rest."""
    original, copy = tmp_path_factory.mktemp("original"), tmp_path_factory.mktemp("copy")
    heads = {"num_attention_heads": 1 if request.param == "bert" else 2}
    write_encoder(original, request.param, spread=0.15, **SIZES, **heads)
    path, rng = original / "model.safetensors", np.random.default_rng(0)
    weights = safetensors.numpy.load_file(path)
    for name, array in weights.items():
        if array.ndim == 1:
            array += rng.normal(0, 0.2, len(array))
        if "LayerNorm.bias" in name:
            array[5] = 6
    safetensors.numpy.save_file(weights, path, {"format": "pt"})
    write_copy(original, copy)
    return original, copy


def test_eight_bits_give_what_transformers_gives(folders):
    original, copy = folders
    expected = GpuEncoder(copy, [1, 3], original, "cpu").encode(SENTENCES)
    found = FrozenEncoder(copy, [1, 3]).encode(SENTENCES)
    assert found.shape == (sum(len(words) + 1 for words in SENTENCES), 2 * 64)
    assert closeness(found, expected).min() > 0.99


def test_the_copy_does_not_depend_on_the_rules_of_spelling(folders, tmp_path, monkeypatch):
    original, copy = folders
    monkeypatch.setattr("gardenpath.pretrained.subwords.plain", lambda word: "the")
    write_copy(original, tmp_path)
    assert (tmp_path / "balance.npy").read_bytes() == (copy / "balance.npy").read_bytes()


def test_the_plain_layers_give_what_transformers_gives(folders):
    original, copy = folders
    weights, windows = Weights(original), [[2, 5, 9, 30, 3], [2, 7, 3]]
    architecture, table = weights.architecture, weights.subwords(0, len(PIECES))
    hidden = np.vstack([table[window] + weights.positions()[: len(window)] for window in windows])
    hidden = plain.normalize(hidden, weights.first_norm(), architecture.epsilon)
    for number in range(3):
        hidden, _ = plain.run_layer(architecture, weights.layer(number), hidden, [5, 3])
    expected = GpuEncoder(copy, [3], original, "cpu").run(windows)[:, 0]
    np.testing.assert_allclose(hidden, expected, atol=3e-3)


def test_a_sentence_s_vectors_do_not_depend_on_its_neighbours(folders):
    encoder = FrozenEncoder(folders[1], [2, 3])
    alone = np.vstack([encoder.encode([words]) for words in SENTENCES])
    np.testing.assert_array_equal(encoder.encode(SENTENCES), alone)


def test_a_word_is_the_mean_of_its_first_and_last_subwords(folders):
    encoder = FrozenEncoder(folders[1], [2])
    pieces = ["[CLS]", "mary", "o", "##w", "##l", "[SEP]"]
    rows = encoder.run([[PIECES.index(piece) for piece in pieces]])[:, 0]
    expected = [rows[1], (rows[2] + rows[4]) / 2, rows[5]]
    np.testing.assert_allclose(encoder.encode([["Mary", "owl"]]), expected, atol=1e-6)


@pytest.mark.parametrize("length", [1, 9, 10, 11, 15, 16, 47])
def test_every_word_is_found_in_the_windows(folders, length):
    subwords = Subwords((folders[0] / "tokenizer.json").read_text("utf-8"), 12, as_written=True)
    windows, places = subwords.windows([LONG[:length], ["dog", "[SEP]"]])
    assert max(map(len, windows)) <= 12
    read = [PIECES[piece] for piece in np.concatenate(windows)[places[:, 0]]]
    assert read == [*LONG[:length], "[SEP]", "dog", "[UNK]", "[SEP]"]


@pytest.mark.parametrize(
    ("unspaced", "expected"), [(False, "▁ 猫 ▁ が . ▁ a"), (True, "猫 が 。 ▁ a")]
)
def test_only_a_newer_head_reads_japanese_without_spaces(unspaced, expected):
    pieces = ["?", "▁", "a", "猫", "が", "。", "."]
    tokenizer = tokenizers.Tokenizer(tokenizers.models.Unigram([(p, -1.0) for p in pieces], 0))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    [window], _ = Subwords(tokenizer.to_str(), 20, True, unspaced).windows(
        [["猫", "が", "。", "a"]]
    )
    assert " ".join(pieces[piece] for piece in window) == expected


def test_older_names_of_weights(folders, tmp_path):
    original, copy = folders
    for name in ("config.json", "tokenizer.json"):
        (tmp_path / name).write_bytes((original / name).read_bytes())
    weights = {
        "bert." + name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): array
        for name, array in safetensors.numpy.load_file(original / "model.safetensors").items()
    }
    safetensors.numpy.save_file(weights, tmp_path / "model.safetensors")
    (tmp_path / "copy").mkdir()
    write_copy(tmp_path, tmp_path / "copy")
    assert (tmp_path / "copy" / "cells.npy").read_bytes() == (copy / "cells.npy").read_bytes()


@pytest.mark.parametrize("kind", [torch.bfloat16, torch.float16, torch.float64])
def test_weights_in_other_floats_give_the_copy_of_their_values(tmp_path, kind):
    copies = []
    for stored in (kind, torch.float32):
        folder, copy = tmp_path / str(stored), tmp_path / f"copy of {stored}"
        path = Path(write_encoder(folder, **SIZES), "model.safetensors")
        weights = safetensors.torch.load_file(path)
        safetensors.torch.save_file({n: w.to(kind).to(stored) for n, w in weights.items()}, path)
        check_freezable("tiny", folder)
        copy.mkdir()
        write_copy(folder, copy)
        copies.append({file.name: file.read_bytes() for file in copy.iterdir()})
    assert copies[0] == copies[1]


@pytest.mark.skipif(not os.environ.get("GARDENPATH_TEST_HUB"), reason="downloads 500 MB")
def test_roberta_itself():
    from gardenpath.pretrained.copies import copy_path, open_copy
    from gardenpath.pretrained.source import Source

    source, folder = Source.find("FacebookAI/roberta-base")
    check_freezable(source.name, folder)
    texts = ["We ca n't leave , since Ana 's train was late .", "Stir in 2 eggs !", "Why not ?"]
    sentences = [text.split() for text in texts]
    found = open_copy(source, [4, 8], folder).encode(sentences)
    expected = GpuEncoder(copy_path(source), [4, 8], folder, "cpu").encode(sentences)
    assert closeness(found, expected).min() > 0.99

    subwords = Subwords(Path(folder, "tokenizer.json").read_text("utf-8"), 512, as_written=True)
    written = transformers.AutoTokenizer.from_pretrained(folder)
    typed = written(" We can't leave, since Ana's train was late.")["input_ids"]
    assert subwords.windows(sentences[:1]).pieces == [typed]
