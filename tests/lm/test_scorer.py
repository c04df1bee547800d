"""The language model by itself."""

import json
import math
import os
import random
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from tiny_lms import WINDOW, plain_bits

import gardenpath
from gardenpath import GardenpathError, GardenpathWarning
from gardenpath.language_model import scorer_of
from gardenpath.lm.batches import tries
from gardenpath.lm.network import Window
from gardenpath.lm.texts import Text, mixed
from gardenpath.text.tokens.joining import joined

SENTENCE = "The dog didn't fall, Mary said."


def figures(lm, text):
    return [row["lm_surprisal"] for row in lm.surprisal(text)]


@pytest.mark.parametrize(
    ("kind", "shares"),
    [("gpt2", True), ("mistral", True), ("gemma2", True), ("bloom", False), ("mamba", False)],
)
def test_batches_give_what_each_window_gives_alone(tiny_lm, kind, shares):
    network = scorer_of(gardenpath.load_lm(tiny_lm(kind))).network
    assert network.shares_prefixes is shares
    draw, windows = random.Random(1), []
    for _ in range(40):
        prefix = draw.choice([(0,), *(window.inputs for window in windows)])[: draw.randint(1, 16)]
        inputs = (*prefix, *draw.choices(range(5, 9), k=draw.randint(0, 14)))
        windows.append(Window(inputs, draw.choices(range(200), k=draw.randint(1, len(inputs)))))
    for window, found in zip(windows, network.predict(windows), strict=True):
        np.testing.assert_allclose(found, network.plainly(window), atol=1e-3)


def test_a_shared_prefix_is_read_once():
    [batch] = tries([(0, 1, 2, 3), (0, 7), (0, 1, 2, 4, 5), (0, 1)], 100)
    assert batch.arguments["input_ids"].tolist() == [[0, 1, 2, 3, 4, 5, 7]]
    [batch] = tries([(*range(600), last) for last in (1, 2, 3)], 1024)
    assert batch.arguments["input_ids"].shape == (1, 603)


@pytest.mark.parametrize("subwords", ["bytes", "marked", "slow"])
@pytest.mark.parametrize("correction", [True, False])
def test_the_words_of_each_prefix_add_up_to_its_surprisal(tiny_lm, subwords, correction):
    folder, words = tiny_lm("llama", subwords), SENTENCE.split()
    found = figures(gardenpath.load_lm(folder, correction=correction), SENTENCE)
    for count in (1, 3, 6):
        expected = plain_bits(folder, " ".join(words[:count]), correction)
        assert sum(found[:count]) == pytest.approx(expected, abs=1e-3)


def test_a_tokenizer_without_spaces_needs_no_correction(tiny_lm):
    folder = tiny_lm("gpt2", "spaceless")
    found = figures(gardenpath.load_lm(folder), SENTENCE)
    assert sum(found) == pytest.approx(plain_bits(folder, SENTENCE, False), abs=1e-3)


def test_a_word_that_the_model_cannot_spell_has_no_figure(tiny_lm):
    with pytest.warns(GardenpathWarning, match="cannot spell 'żubr'"):
        found = figures(gardenpath.load_lm(tiny_lm("llama", "marked")), "The żubr fell")
    assert [each is None for each in found] == [False, True, False]


def test_what_looks_the_same_costs_the_same(tiny_lm):
    lm = gardenpath.load_lm(tiny_lm())
    assert figures(lm, "Zoe\u0308\u00a0 fell\tdown\u00adstairs") == figures(
        lm, "Zoë fell downstairs"
    )


def test_the_start_token_is_text_if_it_is_typed(tiny_lm):
    [found] = scorer_of(gardenpath.load_lm(tiny_lm())).surprisals([Text(["<start>"])])
    assert found == [pytest.approx(plain_bits(tiny_lm(), "<start>"), abs=1e-3)]


@pytest.mark.parametrize("window", [None, 3, 8])
def test_context_goes_on_past_the_window(tiny_lm, window):
    """Each word here is one subword."""
    words = random.Random(2).choices([" the", " dog", " saw", " barn"], k=3 * WINDOW)
    lm = scorer_of(gardenpath.load_lm(tiny_lm(), window=window, correction=False))
    [whole] = lm.surprisals([Text(words)])
    for at in (WINDOW - 1, WINDOW, 2 * WINDOW + 5):
        near, far = at - (lm.window - 1) // 2, at - lm.window
        texts = [Text(words[: at + 1]), Text(words, context=at)]
        texts += [Text([*words[:n], " cat", *words[n + 1 :]]) for n in (near, max(far, 0))]
        cut, asked, near_changed, far_changed = (each[at] for each in lm.surprisals(texts))
        assert [cut, asked] == pytest.approx([whole[at]] * 2, abs=1e-3)
        assert near_changed != pytest.approx(whole[at], abs=1e-3)
        assert far < 0 or far_changed == pytest.approx(whole[at], abs=1e-3)


def test_the_mixture_is_a_mean_of_each_words_probabilities():
    pieces, parser, lm = ["a", " b", "c"], [1.0, 2.0, 3.0], [3.0, 1.0, 1.0]
    a, b, c = mixed(pieces, parser, lm, 0.25)
    assert 2**-a == pytest.approx(0.75 / 2 + 0.25 / 8)
    assert 2 ** -(b + c) == pytest.approx(0.75 / 32 + 0.25 / 4)
    assert mixed(pieces, parser, lm, 0) == parser and mixed(pieces, parser, lm, 1) == lm
    assert mixed(["a"], [5000.0], [4000.0], 0.5) == [4001]
    assert [*map(math.isnan, mixed(pieces, [math.nan, 1, 1], lm, 0.5))] == [True, False, False]


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("I do n't know , Ann 's dog said .", "I don't know, Ann's dog said."),
        ("`` No ! '' he said -LRB- twice -RRB- .", '"No!" he said (twice).'),
        ('A " well - known " fee : $ 5 , or 3 %', 'A "well-known" fee: $5, or 3%'),
    ],
)
def test_tokens_are_joined_as_they_were_typed(tokens, text):
    assert "".join(joined(tokens.split())) == text


def test_models_that_are_refused(tiny_lm, tmp_path):
    def changed(name, **settings):
        folder = shutil.copytree(tiny_lm(), tmp_path / name)
        config = json.loads((folder / "config.json").read_text())
        (folder / "config.json").write_text(json.dumps(config | settings))
        return folder

    own = changed("own", model_type="mine", auto_map={"AutoConfig": "mine.Config"})
    (own / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    for file in (bare := changed("bare")).glob("tokenizer*"):
        file.unlink()
    for folder, cause in (
        (tiny_lm("bert"), "does not read from left to right"),
        (own, "needs code of its own"),
        (changed("deeper", n_layer=2), "lack the weight"),
        (changed("both", is_encoder_decoder=True), "encoder with a decoder"),
        (bare, "tokenizer"),
        (tmp_path, "cannot load"),
    ):
        with pytest.raises(GardenpathError, match=cause):
            gardenpath.load_lm(folder)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weight": 1.5}, "from 0 to 1"),
        ({"weight": math.nan}, "from 0 to 1"),
        ({"window": 0}, "3 or more"),
        ({"window": WINDOW + 1}, f"has {WINDOW} subwords"),
        ({"device": "abacus"}, "cannot run on"),
        ({"revision": "main"}, "no revisions"),
    ],
)
def test_bad_options(tiny_lm, options, message):
    with pytest.raises(GardenpathError, match=message):
        gardenpath.load_lm(tiny_lm(), **options)


def test_without_the_extra(monkeypatch):
    for name in ("scorer", "loading"):
        monkeypatch.delitem(sys.modules, f"gardenpath.lm.{name}", raising=False)
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(GardenpathError, match="needs the extra 'transformer'"):
        gardenpath.load_lm("any")


def test_a_folders_revision_follows_its_files(tiny_lm, tmp_path):
    copy = gardenpath.load_lm(shutil.copytree(tiny_lm(), tmp_path / "copy"))
    assert copy.revision == gardenpath.load_lm(Path(tiny_lm())).revision
    assert copy.revision != gardenpath.load_lm(tiny_lm("llama")).revision


@pytest.mark.skipif(not os.environ.get("GARDENPATH_TEST_HUB"), reason="downloads 800 MB")
@pytest.mark.parametrize("name", ["openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M"])
def test_it_agrees_with_minicons(name):
    text = "The horse raced past the barn fell. Zoë didn't see it, unsurprisingly."
    theirs = pytest.importorskip("minicons.scorer").IncrementalLMScorer(name)
    theirs.model.float()
    lm = gardenpath.load_lm(name)
    assert scorer_of(lm).network.shares_prefixes and len(lm.revision) == 40
    for correction in (True, False):
        scorer_of(lm).corrects = correction
        options = {"surprisal": True, "base_two": True, "bow_correction": correction}
        [[_, *subwords]] = theirs.token_score(text, bos_token=True, **options)
        expected = [0.0]
        for subword, bits in subwords:
            expected += [0.0] * subword.startswith("Ġ")
            expected[-1] += bits
        assert figures(lm, text) == pytest.approx(expected, abs=0.005)
