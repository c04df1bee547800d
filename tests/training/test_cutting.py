"""Learning where tokens and sentences end."""

import random
import textwrap
import unicodedata

import pytest
from commands import run
from hypothesis import given, settings
from hypothesis import strategies as st
from toy_languages import cut, learned, spaced_sentences, toy_conventions, unspaced_sentences
from toy_settings import SMALL

import gardenpath
from gardenpath import GardenpathError, GardenpathWarning, Tree
from gardenpath.languages import bundled, read_record
from gardenpath.parser import model_of
from gardenpath.text.conventions import Conventions
from gardenpath.training.cutting.aligning import as_in_text
from gardenpath.training.cutting.writing import typed_tokens, written


def write_trees(path, sentences):
    trees = (Tree("TOP", [Tree("S", [Tree("W", [token]) for token in s])]) for s in sentences)
    path.write_text("".join(f"{tree}\n" for tree in trees), "utf-8")
    return path


def with_endings(count, seed):
    """The ending -ko is a token, and only running text can show that it touches its word."""
    sentences = spaced_sentences(count, seed)
    return [[*tokens[:-1], "ko", "."] if tokens[-2] != "sí" else tokens for tokens in sentences]


def as_text(sentences):
    text = " ".join(map(" ".join, sentences))
    return text.replace(" ko", "ko").replace(" .", ".").replace(" ,", ",").replace("' ", "'")


@pytest.mark.parametrize(
    ("name", "tokens", "text"),
    [
        ("french", "Qu' a -t-il dit à l' ex- roi ?", "Qu'a-t-il dit à l'ex-roi?"),
        ("dutch", 'in- en uitvoer " , zei -LRB- hij -RRB- .', 'in- en uitvoer", zei (hij).'),
        ("spanish", 'Dijo : " ¿ Qué ? " .', 'Dijo: "¿Qué?".'),
        ("indonesian", "anak - anak nya", "anak-anaknya"),
        ("japanese", "猫 が New York で 3 匹 。", "猫がNew Yorkで3匹。"),
    ],
)
def test_tokens_are_joined_as_a_writer_would(name, tokens, text):
    conventions = Conventions.learn([], bundled(name))
    pieces, _ = written(typed_tokens(tokens.split()), conventions, random.Random(1))
    assert "".join(pieces) == text


def test_new_sentences_are_cut_as_the_treebank_would():
    gold = spaced_sentences(30, seed=2)
    expected = " | ".join(map(" ".join, gold))
    for text in (as_text(gold), textwrap.fill(as_text(gold), 50, break_on_hyphens=False)):
        assert cut(text, toy_conventions("spaced")) == expected


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.text('aİ1.-"\xa0\u200b一。', min_size=1), min_size=1), min_size=1))
def test_any_treebank_gives_a_cutter_that_loses_nothing(sentences):
    assert cut("Ab, 一。 c.", learned(sentences)).replace("|", "").replace(" ", "") == "Ab,一。c."


def test_a_record_s_lists_reach_the_cutter():
    record = read_record('name = "x"\nleading_abbreviations = "señora"\nsuffixes = "-tu"')
    conventions = learned(spaced_sentences(100), language=record)
    assert cut("Mira-tu con Señora. Bondara.", conventions) == "Mira -tu con Señora. Bondara ."


def test_running_text_is_matched_in_any_order_form_and_layout():
    sentences = [
        ["«", "Véase", "la", "bola", "ko", "»", "."],
        ["Sí"],
        ["一丁", "がをです一丁がをです", "。"],
    ]
    text = "Title\r\n一丁がをです一丁\r\nがをです。 “Véase la\r\nbolako”. Sí"
    found = as_in_text([*sentences, ["Absent"]], unicodedata.normalize("NFD", text))
    assert [("|".join(pieces), after) for pieces, after in found] == [
        ("«|Véase| la| bola|ko|»|.", " "),
        ("Sí", None),
        ("一丁|がをです一丁がをです|。", " "),
    ]


def test_train_learns_from_running_text_and_adapting_keeps_that(tmp_path):
    trees = write_trees(tmp_path / "t.trees", with_endings(100, 1))
    (text := tmp_path / "t.txt").write_text(as_text(with_endings(100, 1)), "utf-8")
    flags = [f"--set={key}={value}" for key, value in SMALL.items()]
    done = run(
        "train", trees, "--dev", trees, "--text", text, "--epochs=1", *flags, "-o", tmp_path / "m"
    )
    assert done.status == 0 and "the running text has 100 of 100 training sentences" in done.err
    few = write_trees(tmp_path / "few.trees", spaced_sentences(5))
    adapted = gardenpath.train(few, few, tmp_path / "a", base=tmp_path / "m", epochs=1)
    gold = with_endings(10, 2)
    for parser in (gardenpath.load(tmp_path / "m"), adapted):
        assert [parse.leaves() for parse in parser.parse_text(as_text(gold))] == gold
    assert "cutting: learned" in run("info", tmp_path / "a").lines


def test_a_model_for_a_script_without_spaces_reads_running_text(tmp_path):
    trees = write_trees(tmp_path / "t.trees", unspaced_sentences(100))
    (record := tmp_path / "r.toml").write_text('name = "x"\nordinals = true')
    options = {"settings": SMALL, "epochs": 1, "language": record}
    with pytest.warns(GardenpathWarning, match="ordinals will have no effect"):
        gardenpath.train(trees, trees, tmp_path / "m", **options)
    gold = unspaced_sentences(3, seed=2)
    text = "".join(map("".join, gold))
    done = run("parse", "-m", tmp_path / "m", "--format=json", stdin=text)
    assert [record["tokens"] for record in done.records] == gold and done.err == ""


def test_english_keeps_the_penn_rules(toy_model):
    assert model_of(gardenpath.load(toy_model())).conventions.has_penn_rules


def test_the_wrong_text_is_refused_before_training(tmp_path):
    trees = write_trees(tmp_path / "t.trees", spaced_sentences(20))
    (text := tmp_path / "t.txt").write_text("Something else altogether.")
    with pytest.raises(GardenpathError, match=r"has 0 of 20 training sentences.*leave out --text"):
        gardenpath.train(trees, trees, tmp_path / "m", text=text)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["t.trees", "t.txt"]
