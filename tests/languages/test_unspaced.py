"""A script without spaces, on each way into the parser."""

from dataclasses import replace

import pytest
import spacy
from commands import run
from spacy.tokens import Doc
from toy_languages import toy_conventions, unspaced_sentences

import gardenpath
from gardenpath import GardenpathWarning
from gardenpath.loading import load_model
from gardenpath.model.storage import save_model

GOLD = unspaced_sentences(3, seed=2)
TEXT = "".join(map("".join, GOLD))


@pytest.fixture
def model(toy_model, tmp_path):
    changed = replace(load_model(toy_model()), conventions=toy_conventions("unspaced"))
    save_model(changed, path := tmp_path / "unspaced.gp")
    return path


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.md", "{}"),
        ("a.html", "<html><body><p>{}</p></body></html>"),
        ("a.xml", "<doc><p>{}</p></doc>"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n{}\n"),
    ],
)
def test_a_document_may_wrap_inside_a_word(model, tmp_path, name, form):
    content = form.format("\n".join(TEXT[n : n + 3] for n in range(0, len(TEXT), 3)))
    (path := tmp_path / name).write_text(content, "utf-8")
    records = run("parse", "-m", model, path, "--format=json").records
    assert [record["tokens"] for record in records] == GOLD
    if name in ("a.md", "a.html"):
        slices = [[content[a:b].replace("\n", "") for a, b in each["offsets"]] for each in records]
        assert slices == GOLD


def test_a_wrap_beside_another_script_is_a_space(tmp_path):
    (path := tmp_path / "a.md").write_text("猫が\nNew\nYork\nで寝\nた。\n\n犬\n\n鳥", "utf-8")
    [document] = gardenpath.read_documents(path)
    assert document.text.strip() == "猫が New York で寝た。\n\n犬\n\n鳥"


def test_parse_many_warns_of_several_sentences(model):
    with pytest.warns(GardenpathWarning, match="holds several sentences"):
        list(gardenpath.load(model).parse_many([TEXT]))


def test_spacy_gets_words_where_its_tokenizer_found_none(model):
    nlp = spacy.blank("xx")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "END", "pattern": "Fin"}])
    nlp.add_pipe("gardenpath", config={"model": str(model)})
    [(doc, number)] = nlp.pipe([(text := f"{TEXT} \n\nFin ", 7)], as_tuples=True)
    assert (doc.text, number, [each.text for each in doc.ents]) == (text, 7, ["Fin"])
    assert [[t.text for t in s if not t.is_space] for s in doc.sents] == [*GOLD, ["Fin"]]


def test_spacy_keeps_the_words_of_a_tokenizer_that_cuts(model):
    nlp = spacy.blank("xx")
    nlp.add_pipe("gardenpath", config={"model": str(model)})
    words = [TEXT[n : n + 3] for n in range(0, len(TEXT), 3)]
    doc = Doc(nlp.vocab, words, [False] * len(words))
    assert nlp(doc) is doc and [token.text for token in doc] == words
