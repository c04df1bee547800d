import random
import re

import pytest

from gardenpath.text.boundaries.learned import load_boundaries
from recipes.boundaries.inventions import Inventions
from recipes.boundaries.layout import lay_out
from recipes.boundaries.passages import typed


def test_tokens_are_joined_as_a_writer_would():
    words = "`` We ca n't pay $ 5 -LRB- far - off -RRB- to Acme Inc. . ''".split()  # noqa: SIM905
    tags = {"``": "``", "''": "''", "-": "HYPH"}
    text = typed((word, tags.get(word, "XX")) for word in words)
    assert text == '"We can\'t pay $5 (far-off) to Acme Inc."'


def test_a_page_s_spans_hold_all_its_words():
    sentences = ["The ferry left Oslo, and we waved (twice).", "No stop", "Did it sink?"] * 3
    draw = random.Random(1)
    inventions = Inventions(load_boundaries().usages, draw)
    for _ in range(200):
        page = lay_out(sentences, ["a red boat"], inventions, draw)
        spanned = "".join(page.text[start:end] for start, end in page.spans)
        assert len(page.spans) >= len(sentences)
        assert "".join(spanned.replace(">", "").split()) == "".join(
            page.text.replace(">", "").split()
        )


def test_hard_stops_are_invented_both_as_ends_and_within_sentences():
    draw = random.Random(1)
    inventions = Inventions(load_boundaries().usages, draw)
    made = "\n".join(inventions.varied("He left the boat with them.") for _ in range(1000))
    for kind in (r" [A-Z]\.$", r" [A-Z]\. [A-Z]", r"[a-z]\.[A-Z]", r'!"$', r'!" [A-Z]', r"\w! "):
        assert re.search(kind, made, re.MULTILINE), kind


def test_the_recipe_learns_another_language_s_abbreviation(tmp_path):
    pytest.importorskip("torch")
    from recipes.boundaries.__main__ import main

    trees, text, out = tmp_path / "a.mrg", tmp_path / "a.txt", tmp_path / "model.json"
    trees.write_text("(S (NP (D La) (N nave)) (VP (V deja) (N Vigo) (N hoy)) (. .))\n" * 200)
    text.write_text("Vea la pag. 12 del libro. Luego duerma.\n\n" * 1000)
    main([str(out), "--trees", str(trees), "--edited", str(text), "--informal", str(text)])
    found = load_boundaries(out).sentence_end("Vea la pag. 7 del libro. Luego", 0, 100)
    assert found.before == "Vea la pag. 7 del libro"
