"""The abbreviations that a user adds at parse time."""

import pickle
import unicodedata

import pytest
import spacy
from commands import run
from toy_languages import cut, toy_conventions

import gardenpath
from gardenpath import GardenpathError
from gardenpath.language_model import plain_conventions
from gardenpath.text.conventions import Conventions

TEXT = "We met Archdeac. Smith there."
WHOLE = ["We", "met", "Archdeac.", "Smith", "there", "."]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("model", ["english", "no cutter", "cutter"])
def test_any_model_keeps_them_whole_and_goes_on(model, form):
    kinds = {"english": Conventions, "no cutter": plain_conventions}
    conventions = kinds[model]() if model in kinds else toy_conventions("spaced")
    text = unicodedata.normalize(form, "La generalísimo. Bondara mira ultrageneralísimo. Tondara.")
    assert cut(text, conventions).count("|") == 2
    found = unicodedata.normalize("NFC", cut(text, conventions.knowing("generalísimo.")))
    assert found == "La generalísimo. Bondara mira ultrageneralísimo . | Tondara ."


def test_one_ends_a_sentence_only_before_an_opener_or_at_the_end():
    english = Conventions().knowing(["Parish", "z. Bsp."])
    assert cut("See the Parish. Smith came.", english) == "See the Parish. Smith came ."
    assert cut("See the Parish. The end, z. Bsp. Rome", english).split(" | ") == [
        "See the Parish .",
        "The end , z. Bsp. Rome",
    ]
    assert cut("See the parish. Smith came.", english) == "See the parish . | Smith came ."
    learned = toy_conventions("spaced").knowing("toma")
    assert cut("La toma. Bondara toma. La mira.", learned).count("|") == 1


@pytest.mark.parametrize(
    "listed",
    ["archdeac.\nfoo\n", "\ufeff# titles\r\n\r\nfoo.; Archdeac\r\n", '"foo.","ARCH.","Archdeac."'],
)
def test_from_a_file_as_people_save_it(listed, tmp_path, loading_once):
    (path := tmp_path / "short.txt").write_bytes(listed.encode())
    [record] = run("parse", "--abbreviations", path, "--format=json", stdin=TEXT).records
    assert record["tokens"] == WHOLE


def test_every_way_in_takes_them():
    assert len(run("parse", stdin=TEXT).lines) == 2
    flags = ["--abbreviations", "foo. archdeac."]
    rows = run("surprisal", *flags, "--input=text", "--format=json", "--beam=2", stdin=TEXT).records
    assert {row["sentence_id"] for row in rows} == {1}
    assert len(run("search", "TOP", "--input=text", *flags, stdin=TEXT).lines) == 1
    parser = pickle.loads(pickle.dumps(gardenpath.load(abbreviations="Archdeac.")))
    assert [parse.leaves() for parse in parser.parse_text(TEXT)] == [WHOLE]
    nlp = spacy.blank("en")
    nlp.add_pipe("gardenpath", config={"abbreviations": ["Archdeac."]})
    assert len(list(nlp(TEXT).sents)) == 1


def test_a_folder_is_parsed_again_when_they_change(tmp_path, loading_once):
    (text := tmp_path / "a.txt").write_text(TEXT)
    for flags, trees in (([], 2), (["--abbreviations", "Archdeac."], 1)):
        assert run("parse", text, "--out-dir", tmp_path / "out", *flags).status == 0
        [output] = (tmp_path / "out").glob("a.*")
        assert len(output.read_text().splitlines()) == trees


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("short.txt", "there is no file short.txt"),
        ("lists/short", "there is no file"),
        ("a(b", r"'a(b' is no abbreviation"),
        ("x" * 41, "is no abbreviation"),
        (" ".join(f"a{n}" for n in range(10_001)), "the limit is 10,000"),
    ],
    ids=lambda text: text[:12],
)
def test_a_mistake_is_explained(given, message):
    done = run("parse", "--abbreviations", given, stdin=TEXT)
    assert (done.status, done.out) == (1, "") and message in done.err


def test_they_must_be_strings():
    with pytest.raises(GardenpathError, match="must be strings"):
        Conventions().knowing([3])
