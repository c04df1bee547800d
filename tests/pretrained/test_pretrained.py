"""`--encoder`, with a tiny random BERT that has a window of 12 subwords."""

import pickle
import shutil
from contextlib import nullcontext

import numpy as np
import pytest
import safetensors.numpy
import torch
from model_files import opened, rewrite
from random_models import batch_of, setup_on
from tiny_encoders import PIECES, WHOLE_WORDS, WINDOW, write_encoder
from toy_settings import SMALL
from toy_treebank import toy_trees

import gardenpath
from gardenpath import GardenpathError, load
from gardenpath.evaluation.scoring import score_trees
from gardenpath.loading import load_model
from gardenpath.model.features import casing
from gardenpath.pretrained.tuned import PretrainedEncoder

SETTINGS = {**SMALL, "encoder_learning_rate": 0.005, "epochs": 3}


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("bert"))


@pytest.fixture(scope="module")
def trained(toy_files, tmp_path_factory):
    """The encoder's folder is gone by the time that a test sees the model."""
    folder = tmp_path_factory.mktemp("pretrained")
    encoder = write_encoder(folder / "tiny-bert")
    gardenpath.train(*toy_files, folder / "m.gp", encoder=encoder, settings=SETTINGS)
    shutil.rmtree(encoder)
    return folder / "m.gp"


def test_the_model_file_is_self_contained_and_parses_well(trained):
    gold, parser = toy_trees(50, seed=13), load(trained)
    parses = list(parser.parse_many(tree.leaves() for tree in gold))
    assert score_trees(gold, parses).f1 > 85
    assert load_model(trained).about["encoder"] == "tiny-bert"
    assert str(trained.parent).encode() not in trained.read_bytes()
    assert pickle.loads(pickle.dumps(parser)).parse(gold[0].leaves()) == parses[0]


def test_training_and_the_compiled_search_give_one_log_probability(trained, toy_files):
    model = load_model(trained)
    setup = setup_on(model.config.updated({"restyled": 0}), toy_files[1], base=model)
    parser = gardenpath.Parser(model)
    for index, tree in enumerate(setup.dev[:5]):
        loss, _ = setup.network.eval().loss(batch_of(setup, [index]))
        assert parser.score(tree) == pytest.approx(-loss.item(), abs=1e-3)


@pytest.fixture(scope="module")
def encoder(bert):
    return PretrainedEncoder.from_name(bert, 8).eval()


@torch.no_grad()
def plainly_encoded(encoder, pieces, first, last, word):
    ids = torch.tensor([[PIECES.index(piece) for piece in ("[CLS]", *pieces, "[SEP]")]])
    hidden = encoder.transformer(input_ids=ids).last_hidden_state[0, 1:]
    return encoder.output((hidden[first] + hidden[last]) / 2) + encoder.casing.weight[casing(word)]


def test_a_word_is_the_mean_of_its_first_and_last_subwords(encoder):
    words, pieces = ["Mary", "wanted", "owls"], ["mary", "want", "##ed", "o", "##w", "##l", "##s"]
    vectors = encoder.encode([words])
    assert len(vectors) == 4
    for vector, word, ends in zip(vectors, words, [(0, 0), (1, 2), (3, 6)], strict=False):
        np.testing.assert_allclose(vector, plainly_encoded(encoder, pieces, *ends, word), atol=1e-5)


@pytest.mark.parametrize("length", [WINDOW, WINDOW + 1, 18, 19, 40])
def test_past_the_window_a_word_is_read_with_context_on_both_sides(encoder, length):
    words = np.random.default_rng(length).choice(WHOLE_WORDS.split(), length).tolist()
    for place, vector in enumerate(encoder.encode([words])[:-1]):
        [start] = [
            start
            for start in range(0, place + 1, WINDOW // 2)
            if (at := place - start) < WINDOW
            and np.allclose(
                vector,
                plainly_encoded(encoder, words[start:][:WINDOW], at, at, words[place]),
                atol=1e-5,
            )
        ]
        assert place - start >= min(place, WINDOW // 4)
        assert start + WINDOW - place > min(length - 1 - place, WINDOW // 4 - 1)


def test_vectors_do_not_depend_on_the_batch(encoder):
    sentences = [tree.leaves() for tree in toy_trees(12, seed=14)]
    alone = np.vstack([encoder.encode([words]) for words in sentences])
    np.testing.assert_allclose(encoder.encode(sentences), alone, atol=1e-5)


XLNET = {"max_position_embeddings": None, "d_head": 12, "d_inner": 32}
FUNNEL = {"num_hidden_layers": None, "d_head": 12, "d_inner": 32, "architectures": ["FunnelModel"]}


@pytest.mark.parametrize(
    ("kind", "settings", "padded"),
    [
        ("bert", {"is_decoder": True}, True),
        ("roberta", {}, True),
        ("xlnet", XLNET, True),
        ("ibert", {}, True),
        ("xmod", {"default_language": "en_XX"}, True),
        ("xglm", {"dtype": "bfloat16", "ffn_dim": 32}, True),
        ("fnet", {}, False),
        ("funnel", FUNNEL | {"block_sizes": [1, 1]}, False),
        ("convbert", {}, False),
    ],
)
def test_an_architecture_gives_each_sentence_its_own_vectors(tmp_path, kind, settings, padded):
    encoder = PretrainedEncoder.from_name(write_encoder(tmp_path, kind, **settings), 8)
    sentences = [WHOLE_WORDS.split()[start:][:n] for start, n in enumerate([9, 1, 4, 12, 4, 3])]
    expected = [
        plainly_encoded(encoder, words, place, place, word)
        for words in sentences
        for place, word in enumerate(words)
    ]
    ends = np.cumsum([len(words) + 1 for words in sentences]) - 1
    for found in (encoder.encode(sentences), encoder(sentences).detach().numpy()):
        np.testing.assert_allclose(np.delete(found, ends, 0), np.stack(expected), atol=1e-5)
    assert encoder._may_pad == padded


def test_a_model_on_an_encoder_that_padding_changes(toy_files, tmp_path):
    dev, fnet = toy_files[1], write_encoder(tmp_path / "fnet", "fnet")
    gardenpath.train(dev, dev, tmp_path / "m.gp", encoder=fnet, settings=SMALL, epochs=1)
    parser, sentences = load(tmp_path / "m.gp"), [t.leaves() for t in toy_trees(8, seed=14)]
    alone = [parser.parse(words, precision="float32").logprob for words in sentences]
    together = [parse.logprob for parse in parser.parse_many(sentences, precision="float32")]
    assert together == pytest.approx(alone, abs=1e-3)


@pytest.mark.parametrize(
    ("kind", "settings", "reason"),
    [
        ("xmod", {}, "must name a default_language"),
        ("funnel", FUNNEL | {"block_sizes": [1, 1, 1]}, "cannot read 3 subwords"),
        ("dpr", {}, "a vector of hidden_size for each subword"),
        ("t5", {"d_ff": 8}, "with a decoder"),
        ("bert", {"num_hidden_layers": 0}, "does not depend on the words before it"),
        ("vit", {}, ""),
    ],
)
def test_an_architecture_that_cannot_serve_is_refused_by_name(tmp_path, kind, settings, reason):
    with pytest.raises(GardenpathError, match=f"cannot fine-tune .* type {kind} .*{reason}"):
        PretrainedEncoder.from_name(write_encoder(tmp_path, kind, **settings), 8)


@pytest.mark.parametrize("lost", ["pooler", "encoder.layer.0.output", "embeddings.word"])
def test_no_weight_that_is_used_may_be_missing(bert, tmp_path, lost):
    path = shutil.copytree(bert, tmp_path / "bert") / "model.safetensors"
    kept = {n: w for n, w in safetensors.numpy.load_file(path).items() if not n.startswith(lost)}
    safetensors.numpy.save_file(kept, path, {"format": "pt"})
    refused = pytest.raises(GardenpathError, match=f"lack the weight {lost}")
    with nullcontext() if lost == "pooler" else refused:
        assert len(PretrainedEncoder.from_name(str(path.parent), 8).encode([["dog"]])) == 2


def test_long_sentences_and_words_that_the_tokenizer_drops_or_shreds(trained):
    parser = load(trained)
    for words in (["the", "dog"] * 300, ["\u200b", "\x00", "x" * 90, "猫", "New York", "\ud800"]):
        parse = parser.parse(words)
        assert (parse.status, parse.leaves()) == ("ok", words)
    assert parser.parse([]).status == "empty"


def test_word_vectors_come_from_an_encoder_s_table(bert, toy_files, tmp_path):
    settings, dev = {**SMALL, "epochs": 1, "word_vectors": bert}, toy_files[1]
    gardenpath.train(dev, dev, tmp_path / "m.gp", preset="lookahead", settings=settings)
    model = load_model(tmp_path / "m.gp")
    assert {"horse", "chase"} <= set(model.lexicon.features.stems)
    assert not model.pretrained and "/" not in model.config.training.word_vectors


@pytest.mark.parametrize("damaged", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_damaged_encoder_folder(bert, toy_files, tmp_path, damaged):
    folder = shutil.copytree(bert, tmp_path / "bert")
    (folder / damaged).write_text("{}")
    with pytest.raises(GardenpathError, match="cannot load the pretrained model"):
        gardenpath.train(*toy_files, tmp_path / "m.gp", encoder=str(folder))


@pytest.mark.parametrize(
    "change",
    [
        lambda stored: stored["config"].update(model_type="new"),
        lambda stored: stored["config"].update(hidden_size=48),
        lambda stored: stored.update(tokenizer="{"),
        lambda stored: stored.update(tokenizer=stored["tokenizer"].replace('"dog":5', '"dog":999')),
        lambda stored: stored.clear(),
    ],
)
def test_a_damaged_encoder_in_a_model_file(trained, tmp_path, change):
    header, tensors = opened(trained)
    change(header["pretrained"])
    with pytest.raises(GardenpathError, match="pretrained encoder"):
        load(rewrite(tmp_path / "m.gp", header, tensors)).parse(["dog"])
