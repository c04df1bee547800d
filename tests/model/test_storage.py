import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy
from model_files import FIXTURES, opened, rewrite
from random_models import random_model

from gardenpath import GardenpathError, load
from gardenpath.cli.main import main
from gardenpath.loading import load_model
from gardenpath.model.storage import save_model

GENERATIVE = FIXTURES / "format-1-generative.gp"
EXPECTED = json.loads((FIXTURES / "format-1.json").read_text(encoding="utf-8"))
WITH_RECORD = json.loads((FIXTURES / "format-2-summary.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_a_file_of_format_1_still_gives_its_trees(name):
    """These files are never written again: see docs/model-file.md."""
    parser = load(FIXTURES / name)
    for case in EXPECTED[name]:
        parse = parser.parse(case["tokens"], beam=10, margin=0, precision="float32")
        assert (str(parse), parse.logprob) == (
            case["tree"],
            pytest.approx(case["logprob"], abs=2e-3),
        )


def test_a_file_of_format_2_with_a_summary_and_its_own_language_still_gives_its_figures():
    parser = load(FIXTURES / "format-2-summary.gp")
    for case in WITH_RECORD:
        assert (
            str(parser.parse(case["text"], beam=10, margin=0, precision="float32")) == case["tree"]
        )
        rows = parser.surprisal(case["text"], unit="token", precision="float32")
        assert [row["surprisal"] for row in rows] == pytest.approx(case["surprisal"], abs=5e-3)


def test_a_file_of_format_3_with_a_cutter_and_8_bit_weights_still_gives_its_trees():
    parser = load(FIXTURES / "format-3-cutter.gp")
    for case in json.loads((FIXTURES / "format-3.json").read_text(encoding="utf-8")):
        parses = parser.parse_text(case["text"], beam=10, margin=0, precision="float32")
        assert list(map(str, parses)) == case["trees"]


@pytest.mark.parametrize("preset", ["incremental", "lookahead", "paper-head-child"])
@pytest.mark.parametrize(
    ("storage", "error"), [("float32", 0), ("float16", 1e-3), ("compact", 5e-3), ("int8", 5e-3)]
)
def test_a_model_comes_back_from_its_file(tmp_path, preset, storage, error):
    model = random_model(preset)
    model = replace(model, config=model.config.updated({"storage": storage}))
    save_model(model, tmp_path / "m.gp")
    loaded = load_model(tmp_path / "m.gp")
    for part in ("config", "conventions", "about"):
        assert getattr(loaded, part) == getattr(model, part)
    assert replace(loaded.grammar, head_rules=None) == replace(model.grammar, head_rules=None)
    assert loaded.lexicon.features == model.lexicon.features
    for found, table in zip(loaded.lexicon.emissions, model.lexicon.emissions, strict=True):
        np.testing.assert_array_equal(found, table, strict=True)
    assert loaded.weights.keys() == model.weights.keys()
    for name, weight in model.weights.items():
        tolerance = error * np.abs(weight).max()
        np.testing.assert_allclose(loaded.weights[name], weight, rtol=0, atol=tolerance)


@pytest.mark.parametrize("kept", [0, 4, 8, 500, -5000, -1])
def test_a_truncated_file(tmp_path, kept):
    (tmp_path / "m.gp").write_bytes(GENERATIVE.read_bytes()[:kept])
    with pytest.raises(GardenpathError, match=r"m.gp .*truncated.*copy it again"):
        load(tmp_path / "m.gp")


@pytest.mark.parametrize(
    "content",
    [
        b"(TOP (NN tree))\n",
        pickle.dumps({"weights": [1.0]}),
        safetensors.numpy.save({"weight": np.zeros(3)}),
        safetensors.numpy.save({}, {"format": "pt"}),
        safetensors.numpy.save({}, {"gardenpath": "[1"}),
        safetensors.numpy.save({}, {"gardenpath": "[" * 100_000}),
    ],
    ids=["text", "pickle", "safetensors", "another's", "broken JSON", "deep JSON"],
)
def test_a_foreign_file(tmp_path, content):
    (tmp_path / "m.gp").write_bytes(content)
    with pytest.raises(GardenpathError, match=r"m.gp is not a gardenpath model"):
        load(tmp_path / "m.gp")


def test_a_newer_file_asks_for_an_upgrade(tmp_path, capsys):
    path = rewrite(tmp_path / "m.gp", {"format": 4}, {})
    assert main(["info", str(path)]) == 1
    assert "format version 4, and this gardenpath reads up to 3: upgrade" in capsys.readouterr().err


def test_a_setting_that_a_file_lacks_has_its_default_and_a_new_one_asks_for_an_upgrade(tmp_path):
    header, tensors = opened(GENERATIVE)
    del header["config"]["branching"]
    assert load_model(rewrite(tmp_path / "m.gp", header, tensors)).config.search.branching == 10
    header["config"]["flux"] = 1
    with pytest.raises(GardenpathError, match=r"no setting 'flux'.*upgrade"):
        load(rewrite(tmp_path / "m.gp", header, tensors))


@pytest.mark.parametrize(
    "name", ["absent.gp", ".", "", "x" * 5000, "a\0b"], ids=lambda n: repr(n[:9])
)
def test_what_is_no_file(name):
    with pytest.raises(GardenpathError, match="there is no model file"):
        load(name)


def test_one_changed_bit_fails_the_checksum(tmp_path):
    content = bytearray(GENERATIVE.read_bytes())
    content[-100] ^= 1
    (tmp_path / "m.gp").write_bytes(content)
    with pytest.raises(GardenpathError, match="checksum"):
        load(tmp_path / "m.gp")


@pytest.mark.parametrize(
    ("old", "new"),
    [(b"NNP", b"NNQ"), (b'beam\\":8', b'beam\\":9'), (b'format\\":2', b'format\\":1')],
)
def test_a_changed_header_fails_the_checksum(tmp_path, old, new):
    content = (FIXTURES / "format-2-frozen.gp").read_bytes()
    assert old in content
    (tmp_path / "m.gp").write_bytes(content.replace(old, new))
    with pytest.raises(GardenpathError, match="checksum"):
        load(tmp_path / "m.gp")


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("predict_move", lambda a: a[:-1], "predict_move has the wrong shape"),
        ("predict_move", lambda a: a * np.nan, "predict_move is not finite"),
        ("predict_move", lambda a: a.astype(np.float64), "damaged"),
        ("embed_word.scale", lambda a: a + np.inf, "embed_word is not finite"),
        ("emissions.pair_entry", lambda a: a + 60_000, "pair_entry has a value out of range"),
        ("emissions.pair_entry", lambda a: a[::-1], "a pair has another tag"),
        ("emissions.pair_logprob", lambda a: -a, "pair_logprob has a value out of range"),
        ("emissions.class_tag", lambda a: a[::-1], "a class is out of order"),
    ],
)
def test_a_wrong_tensor_is_named(tmp_path, name, change, message):
    header, tensors = opened(GENERATIVE)
    with pytest.raises(GardenpathError, match=message):
        load(rewrite(tmp_path / "m.gp", header, tensors | {name: change(tensors[name])}))


@pytest.mark.parametrize(
    ("tag", "message"), [("NN", "a tag twice"), ("\ud800", "damaged")], ids=ascii
)
def test_a_tag_that_cannot_be_told_apart_or_printed(tmp_path, tag, message):
    header, tensors = opened(GENERATIVE)
    header["grammar"]["tags"][0] = tag
    with pytest.raises(GardenpathError, match=message):
        load(rewrite(tmp_path / "m.gp", header, tensors))
