"""Models on a frozen encoder: training them, using them, and getting their encoder."""

import errno
import json
import pickle
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import asdict

import numpy as np
import pytest
import safetensors.numpy
from commands import run, start, toy_lines
from model_files import FIXTURES, opened, rewrite
from random_models import batch_of, setup_on
from tiny_encoders import write_encoder
from toy_settings import SMALL
from toy_treebank import toy_trees

import gardenpath
from gardenpath import GardenpathError, load
from gardenpath.decoding.engine import Engine
from gardenpath.evaluation.scoring import score_trees
from gardenpath.loading import load_model
from gardenpath.pretrained import copies, quantizing
from gardenpath.pretrained.copies import copy_path
from gardenpath.pretrained.encoders import describe_frozen, open_frozen
from gardenpath.pretrained.frozen import FrozenEncoder
from gardenpath.pretrained.gpu import GpuEncoder
from gardenpath.pretrained.source import Source

huggingface_hub = pytest.importorskip("huggingface_hub")

ENCODER, MODEL = FIXTURES / "encoder", FIXTURES / "format-2-frozen.gp"
FROZEN = {"encoder": str(ENCODER), "freeze": True}
SETTINGS = {**SMALL, "epochs": 4, "encoder_dropout": 0, "input_dropout": 0}
SETTINGS |= {"span_hidden": 16, "span_weight": 0.5}
REVISION = "ab" * 20


@pytest.fixture(scope="module", autouse=True)
def shared_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GARDENPATH_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("HF_HUB_OFFLINE", "1")
        assert run("download", MODEL, "--from", ENCODER).status == 0
        yield


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GARDENPATH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def trained(toy_files, tmp_path_factory, shared_cache):
    path = tmp_path_factory.mktemp("frozen") / "m.gp"
    gardenpath.train(*toy_files, path, settings=SETTINGS, **FROZEN)
    return path


def test_it_learns_and_its_file_holds_only_the_head(trained):
    gold, parser = toy_trees(50, seed=13), load(trained)
    assert score_trees(gold, list(parser.parse_many(t.leaves() for t in gold))).f1 > 85
    assert list(trained.parent.iterdir()) == [trained]
    assert not any(name.startswith("pretrained") for name in load_model(trained).weights)
    assert str(FIXTURES).encode() not in trained.read_bytes()


def test_a_file_of_format_2_still_gives_its_trees():
    parser = load(MODEL)
    for case in json.loads((FIXTURES / "format-2.json").read_text("utf-8"))[MODEL.name]:
        parse = parser.parse(case["tokens"], beam=10, margin=0, precision="float32")
        assert str(parse) == case["tree"]
        assert parse.logprob == pytest.approx(case["logprob"], abs=0.05)


def test_training_the_plain_head_and_the_compiled_one_agree(trained, toy_files, tmp_path):
    model = load_model(trained)
    config = model.config.updated({"restyled": 0})
    setup = setup_on(config, toy_files[1], base=model, vectors=tmp_path / "vectors")
    engine, encoder = Engine(model, "float32"), open_frozen(model.pretrained)
    with closing(setup.network.encoder):
        for index, tree in enumerate(setup.dev[:5]):
            loss, _ = setup.network.eval().loss(batch_of(setup, [index]))
            # At equal weights, the score is the mean of the two that the loss adds up.
            assert 2 * engine.score(tree) == pytest.approx(-loss.item(), abs=0.02)
            batch = engine.prepare([tree.leaves()])
            expected = model.encoder.encode(
                model.weights, batch.rows, encoder.encode([tree.leaves()])
            )
            np.testing.assert_allclose(batch.contexts[:, : expected.shape[1]], expected, atol=1e-3)


def test_kept_vectors_are_not_computed_again(toy_files, tmp_path, monkeypatch):
    dev, options = toy_files[1], {"settings": SMALL, "epochs": 1, "vectors": tmp_path / "kept"}
    gardenpath.train(dev, dev, tmp_path / "a.gp", **options, **FROZEN)
    monkeypatch.delattr(FrozenEncoder, "run")
    gardenpath.train(dev, dev, tmp_path / "b.gp", **options, **FROZEN)
    assert (tmp_path / "a.gp").read_bytes() == (tmp_path / "b.gp").read_bytes()


def test_adapting_keeps_the_encoder(trained, toy_files, tmp_path):
    gardenpath.train(toy_files[1], toy_files[1], tmp_path / "m.gp", base=trained, epochs=1)
    adapted = load_model(tmp_path / "m.gp")
    assert adapted.pretrained == load_model(trained).pretrained
    assert adapted.about["dev"]["f1"] > 85


def test_every_way_of_parsing_gives_the_same_trees(tmp_path):
    lines, parser = toy_lines(40), load(MODEL)
    expected = [str(parser.parse(line.split())) for line in lines.splitlines()]
    command = ("parse", "-m", MODEL, "--input", "tokens")
    assert run(*command, "--threads", 2, stdin=lines).lines == expected
    (tmp_path / "in.txt").write_text(lines)
    assert run(*command, tmp_path / "in.txt", "--out-dir", tmp_path / "out").status == 0
    [written] = (tmp_path / "out").glob("in*")
    assert written.read_text().splitlines() == expected
    words = lines.split("\n")[0].split()
    assert str(pickle.loads(pickle.dumps(parser)).parse(words)) == expected[0]
    assert len({parse for parse, _ in parser.k_best(words, 3)}) == 3


def test_long_sentences_and_words_that_the_tokenizer_drops_or_shreds():
    parser = load(MODEL)
    for words in (
        ["the", "dog"] * 300,
        ["\u200b", "\x00", "x" * 9000, "猫", "a b", "\ud800", "n't"],
    ):
        parse = parser.parse(words)
        assert (parse.status, parse.leaves()) == ("ok", words)
    assert parser.parse([]).status == "empty"


def test_parsing_imports_no_pytorch():
    code = (
        "import gardenpath, sys; gardenpath.load(sys.argv[1]).parse('a dog'); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code, MODEL], text=True).split()
    assert "tokenizers" in modules and not {"torch", "transformers"} & set(modules)


def test_two_processes_may_start_at_once(empty_cache, monkeypatch):
    monkeypatch.setenv("GARDENPATH_ENCODER", str(ENCODER))
    both = [start("download", MODEL) for _ in range(2)]
    said = b"".join(process.communicate()[1] for process in both)
    assert (said.count(b"making an 8-bit copy"), said.count(b"is ready")) == (1, 2)


class Hub:
    """Keeps what it has sent, as the real one's cache does."""

    def __init__(self, cache):
        self.cache, self.faults = cache / REVISION, []
        self.cache.mkdir()

    def __call__(self, repository, file, revision, force_download):
        assert (repository, revision) == ("maker/tiny", REVISION)
        if force_download or not (self.cache / file).exists():
            content = (ENCODER / file).read_bytes()
            if file == "model.safetensors" and self.faults:
                if isinstance(fault := self.faults.pop(), Exception):
                    raise fault
                content = content[:fault]
            (self.cache / file).write_bytes(content)
        return str(self.cache / file)


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ([ConnectionError("no route")], "cannot download maker/tiny (no route): try again"),
        ([OSError(errno.ENOSPC, "No space left")], "No space left"),
        ([500, 500], "model.safetensors of maker/tiny came with the wrong checksum"),
    ],
)
def test_a_failed_download_is_one_error_and_the_next_run_recovers(
    empty_cache, tmp_path, monkeypatch, faults, message
):
    header, tensors = opened(MODEL)
    header["pretrained"]["source"] |= {"name": "maker/tiny", "revision": REVISION, "megabytes": 7}
    path, hub = rewrite(tmp_path / "m.gp", header, tensors), Hub(tmp_path)
    hub.faults += faults
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", hub)
    failed = run("parse", "-m", path, stdin="A dog.")
    assert (failed.status, failed.err.count("error:")) == (1, 1) and message in failed.err
    recovered = run("parse", "-m", path, stdin="A dog.")
    assert "maker/tiny (7 MB)" in recovered.err and len(recovered.lines) == 1
    assert run("parse", "-m", path, stdin="A dog.") == (0, recovered.out, "")


def test_a_full_disk_leaves_no_part_of_a_copy(empty_cache, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left")

    with monkeypatch.context() as patch:
        patch.setattr(quantizing, "_balance", fail)
        assert "(No space left): make room" in run("download", MODEL, "--from", ENCODER).err
    assert not list(empty_cache.glob("*/*"))
    assert run("download", MODEL, "--from", ENCODER).status == 0


def flipped(content, place):
    return content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :]


DAMAGES = {
    "cut": lambda content: content[:-1],
    "emptied": lambda content: b"",
    "longer": lambda content: content + b" ",
    "zeroed": lambda content: bytes(len(content)),
    "a bit of the header": lambda content: flipped(content, 3),
    "a bit of the middle": lambda content: flipped(content, len(content) * 2 // 3),
}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def copy(empty_cache):
    assert run("download", MODEL, "--from", ENCODER).status == 0
    return next(empty_cache.glob("*/cells.npy")).parent


@pytest.mark.parametrize("damage", DAMAGES)
def test_no_damage_to_any_file_of_a_copy_is_trusted(copy, damage):
    described = load_model(MODEL).pretrained
    for name, whole in contents(copy).items():
        (copy / name).write_bytes(DAMAGES[damage](whole))
        with pytest.raises(GardenpathError, match=r"is damaged.*download MODEL --from FOLDER"):
            open_frozen(described)
        (copy / name).write_bytes(whole)
    open_frozen(described)


@pytest.mark.parametrize("name", ["cells.npy", "tokenizer.json", "checksum"])
@pytest.mark.parametrize("lost", [False, True])
def test_download_repairs_a_copy_or_says_that_it_cannot(copy, name, lost):
    whole = contents(copy)
    (copy / name).write_bytes(DAMAGES["a bit of the middle"](whole[name]))
    if lost:
        (copy / name).unlink()
    failed = run("download", MODEL)
    assert failed.status == 1 and "must be made again" in failed.err and "ready" not in failed.err
    assert run("download", MODEL, "--from", ENCODER).status == 0
    assert contents(copy) == whole


def test_parsing_repairs_a_copy_and_ignores_a_stray_file(copy, monkeypatch):
    command, lines = ("parse", "-m", MODEL, "--input", "tokens"), toy_lines(5)
    (copy / ".DS_Store").write_text("a file manager's")
    expected = run(*command, stdin=lines)
    assert (expected.status, expected.err) == (0, "")
    np.save(copy / "cells.npy", np.zeros_like(np.load(copy / "cells.npy")))
    monkeypatch.setenv("GARDENPATH_ENCODER", str(ENCODER))
    found = run(*command, stdin=lines)
    assert found.out == expected.out and "is damaged" in found.err


def test_an_earlier_release_s_copy_serves_only_if_its_checksum_is_known(copy, monkeypatch):
    known = (copy / "checksum").read_bytes()
    (copy / "checksum").unlink()
    assert "has no checksum" in run("download", MODEL).err
    monkeypatch.setitem(copies._KNOWN, copy.name.partition("-")[0], known)
    assert run("download", MODEL).status == 0
    (copy / "cells.npy").write_bytes(flipped((copy / "cells.npy").read_bytes(), 500))
    assert run("download", MODEL).status == 1


def changed_encoder(folder, settings=None, weights=None):
    shutil.copytree(ENCODER, folder)
    config = json.loads((folder / "config.json").read_bytes()) | (settings or {})
    (folder / "config.json").write_text(json.dumps(config))
    stored = safetensors.numpy.load_file(folder / "model.safetensors") | (weights or {})
    kept = {name: array for name, array in stored.items() if array is not None}
    safetensors.numpy.save_file(kept, folder / "model.safetensors", {"format": "pt"})
    return str(folder)


@pytest.mark.parametrize(
    "settings",
    [
        {"is_decoder": True},
        {"is_causal": True},
        {"add_cross_attention": True},
        {"model_type": "electra"},
        {"hidden_act": "relu"},
        {"position_embedding_type": "relative_key"},
        {"pruned_heads": {"0": [1]}},
        {"quantization_config": {"load_in_8bit": True}},
        {"auto_map": {"AutoModel": "mine.Model"}},
        {"num_attention_heads": 0},
        {"pad_token_id": None, "model_type": "roberta"},
    ],
)
def test_a_setting_that_cannot_be_frozen_is_named(tmp_path, settings):
    with pytest.raises(GardenpathError, match=f"cannot be frozen.* sets {next(iter(settings))} to"):
        describe_frozen(changed_encoder(tmp_path / "e", settings), "")


@pytest.mark.parametrize(
    ("name", "array"),
    [
        ("encoder.layer.1.adapter.weight", np.ones(4, np.float32)),
        ("embeddings.task_embeddings.weight", np.ones((2, 32), np.float32)),
        ("encoder.layer.1.output.dense.bias", None),
        ("encoder.layer.1.output.dense.bias", np.full(32, np.nan, np.float32)),
        ("encoder.layer.1.output.dense.weight", np.ones((32, 32), np.int8)),
        ("embeddings.position_embeddings.weight", np.ones((9, 32), np.float32)),
    ],
)
def test_a_weight_that_cannot_be_frozen_is_named(tmp_path, name, array):
    with pytest.raises(GardenpathError, match=name):
        describe_frozen(changed_encoder(tmp_path / "e", weights={name: array}), "")


def test_what_changes_no_vector_may_be_frozen(tmp_path):
    weights = {"cls.bias": np.ones(3), "embeddings.position_ids": np.arange(16)[None]}
    folder = changed_encoder(tmp_path / "e", {"num_hidden_layers": 1, "notes": "mine"}, weights)
    assert describe_frozen(folder, "")[0]["layers"] == [1]


def test_a_head_that_was_trained_on_a_decoder_keeps_its_vectors(tmp_path):
    source, folder = Source.find(changed_encoder(tmp_path / "e", {"is_decoder": True}))
    described, words = load_model(MODEL).pretrained, [["the", "dog", "fell"]]
    expected = open_frozen(described).encode(words)
    encoder = open_frozen({**described, "source": asdict(source)}, folder=folder)
    np.testing.assert_array_equal(encoder.encode(words), expected)
    on_gpu = GpuEncoder(copy_path(source), described["layers"], folder, "cpu")
    np.testing.assert_allclose(on_gpu.encode(words), expected, atol=0.05)


def test_a_folder_in_place_of_the_hub_is_checked(empty_cache, tmp_path):
    assert "download MODEL --from FOLDER" in run("parse", "-m", MODEL, stdin="A dog.").err
    folder = shutil.copytree(ENCODER, tmp_path / "encoder")
    (folder / "tokenizer.json").write_text("{}")
    assert "tokenizer.json is not the file" in run("download", MODEL, "--from", folder).err
    (folder / "tokenizer.json").unlink()
    assert "folder needs config.json" in run("download", MODEL, "--from", folder).err
    assert "english is ready" in run("download", "english").err


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    assert "needs the extra 'pretrained'" in run("parse", "-m", MODEL, stdin="A dog.").err


@pytest.mark.parametrize(
    ("model", "message"), [(MODEL, "cannot run on 'cuda:99'"), ("english", "this model has none")]
)
def test_a_device_that_cannot_serve(model, message):
    assert message in run("parse", "-m", model, "--device", "cuda:99", stdin="A dog.").err


@pytest.mark.parametrize(
    "change",
    [
        lambda stored: stored.clear(),
        lambda stored: stored.update(layers=[2, 1]),
        lambda stored: stored.update(layers=[1, 9]),
        lambda stored: stored.update(layers=[1, 2, 3, 4], width=16),
        lambda stored: stored["source"].update(revision="../../x"),
        lambda stored: stored["source"]["sha256"].popitem(),
    ],
)
def test_a_damaged_description_of_the_encoder(tmp_path, change):
    header, tensors = opened(MODEL)
    change(header["pretrained"])
    with pytest.raises(GardenpathError, match="copy it again"):
        load(rewrite(tmp_path / "m.gp", header, tensors)).parse(["dog"])


def test_what_cannot_be_trained(toy_files, tmp_path):
    def error(*flags):
        return run(
            "train", toy_files[1], "--dev", toy_files[1], "-o", tmp_path / "m.gp", *flags
        ).err

    frozen = ("--encoder", ENCODER, "--freeze")
    assert "--freeze goes with --encoder" in error("--freeze")
    assert "add --freeze" in error("--vectors", tmp_path / "v")
    assert "from 1 to 2" in error(*frozen, "--set", "read_layers=3")
    assert "cannot be frozen" in error("--encoder", write_encoder(tmp_path / "odd"), "--freeze")
    with closing(sqlite3.connect(tmp_path / "notes.db")) as database:
        database.execute("CREATE TABLE notes (text)")
    for foreign in (tmp_path / "notes.db", toy_files[0]):
        before = foreign.read_bytes()
        assert "name a new file with --vectors" in error(*frozen, "--vectors", foreign)
        assert foreign.read_bytes() == before
