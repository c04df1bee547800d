"""Models on a frozen encoder: training them, using them, and getting their encoder."""

import errno
import json
import pickle
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from commands import run, start, toy_lines
from conftest import SMALL
from model_files import FIXTURES, opened, rewrite
from random_models import batch_of, setup_on
from tiny_encoders import write_encoder
from toy_treebank import toy_trees

import gardenpath
from gardenpath import GardenpathError, load
from gardenpath.model.network import Network
from gardenpath.model.storage import load_model
from gardenpath.pretrained import quantizing
from gardenpath.pretrained.encoders import open_frozen
from gardenpath.pretrained.frozen import FrozenEncoder
from gardenpath.search.engine import Engine
from gardenpath.trees.scoring import score_trees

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
        parse = parser.parse(case["tokens"], beam=10, precision="float32")
        assert str(parse) == case["tree"]
        assert parse.logprob == pytest.approx(case["logprob"], abs=0.05)


def test_training_the_plain_head_and_the_compiled_one_agree(trained, toy_files, tmp_path):
    model = load_model(trained)
    config = model.config.updated({"restyled": 0})
    setup = setup_on(config, toy_files[1], base=model, vectors=tmp_path / "vectors")
    engine, encoder = Engine(model, "float32"), open_frozen(model.pretrained)
    with closing(setup.batcher.vectors):
        for index, tree in enumerate(setup.dev[:5]):
            loss, _ = setup.network.eval().loss(batch_of(setup, [index]))
            # At equal weights, the score is the mean of the two that the loss adds up.
            assert 2 * engine.score(tree) == pytest.approx(-loss.item(), abs=0.02)
            batch = engine.prepare([tree.leaves()])
            expected = Network(model).encode(batch.rows, encoder.encode([tree.leaves()]))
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


@pytest.mark.parametrize("name", ["cells.npy", "tokenizer.json"])
def test_a_damaged_copy_is_made_again(empty_cache, name):
    run("download", MODEL, "--from", ENCODER)
    [path] = empty_cache.glob(f"*/{name}")
    whole = path.read_bytes()
    path.write_bytes(whole[:-100])
    assert run("download", MODEL, "--from", ENCODER).status == 0
    assert path.read_bytes() == whole


def test_a_folder_in_place_of_the_hub_is_checked(empty_cache, tmp_path):
    assert "download MODEL --from FOLDER" in run("parse", "-m", MODEL, stdin="A dog.").err
    folder = shutil.copytree(ENCODER, tmp_path / "encoder")
    (folder / "tokenizer.json").write_text("{}")
    assert "tokenizer.json is not the file" in run("download", MODEL, "--from", folder).err
    (folder / "tokenizer.json").unlink()
    assert "folder needs config.json" in run("download", MODEL, "--from", folder).err
    assert "needs no download" in run("download", "english").err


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
