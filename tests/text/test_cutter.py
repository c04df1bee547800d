"""Cutting text with a learned cutter."""

import unicodedata
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toy_languages import cut, toy_conventions, unspaced_sentences

from gardenpath.files.reading import PAUSE
from gardenpath.text.characters import simplify
from gardenpath.text.cutter.gaps import Gaps
from gardenpath.text.cutter.tables import Stretches, Table, keys_of, word_keys
from gardenpath.text.cutting import running_text, typed_sentence

seeded = settings(max_examples=150, derandomize=True, deadline=None)
kinds = st.sampled_from(["spaced", "unspaced"])
PARTS = [*"aÁé1.,?!:-'\"«»()/@ \n\r\u200b\u200d\u0301一丁がを。「」한≠😀", ". ", "La ", "www."]
texts = st.lists(st.sampled_from(PARTS), max_size=30).map("".join)
composed = partial(unicodedata.normalize, "NFC")


@seeded
@given(kinds, texts)
def test_the_offsets_are_exact_and_lose_nothing(kind, text):
    sentences = list(running_text([text], "", toy_conventions(kind)))
    spans = [span for sentence in sentences for span in sentence.offsets]
    assert spans == sorted(spans) and all(sentence.tokens for sentence in sentences)
    covered = "".join(text[start:end] for start, end in spans)
    if "\u200d" not in text:  # a line with nothing else in it is blank
        assert "".join(simplify(covered).split()) == "".join(simplify(text).split())
    if "\n" not in text and "\r" not in text:
        assert [text[a:b] for a, b in spans] == [t for each in sentences for t in each.tokens]


@seeded
@given(kinds, texts)
def test_composed_and_decomposed_accents_give_the_same_result(kind, text):
    results = [
        composed(cut(unicodedata.normalize(form, text), toy_conventions(kind)))
        for form in ("NFC", "NFD")
    ]
    assert results[0] == results[1]


@seeded
@given(kinds, texts, st.integers(1, 9))
def test_it_does_not_matter_how_the_text_arrives(kind, text, size):
    text, conventions = text.replace("\r", ""), toy_conventions(kind)
    blocks = [text[first : first + size] for first in range(0, len(text), size)]
    found = [" ".join(sentence.tokens) for sentence in running_text(blocks, "", conventions)]
    assert (
        " | ".join(found) == cut(text, conventions) == cut(text.replace("\n", "\r\n"), conventions)
    )


@seeded
@given(st.lists(st.text(min_size=1, max_size=5), min_size=1, max_size=6))
def test_a_stretch_has_the_key_of_its_word_and_a_table_is_a_dictionary(words):
    keys = word_keys(words)
    for word, key in zip(words, keys, strict=True):
        alone = Stretches(f"ab{word}").hashes(np.array([2]), np.array([2 + len(word)]))
        assert keys_of(alone) == [key]
    known = words[::2]
    table = Table.of(word_keys(known), np.array([len(word.encode()) for word in known]))
    plain = {word.rstrip("\0"): len(word.encode()) for word in reversed(known) if word.strip("\0")}
    assert table.get(keys).tolist() == [plain.get(word.rstrip("\0"), 0) for word in words]


@seeded
@given(st.text("一丁がをです", min_size=2, max_size=25), st.data())
def test_what_a_gap_shows_does_not_depend_on_which_others_are_asked(sentence, data):
    gaps, lexicon = Gaps(sentence), toy_conventions("unspaced").cutter.lexicon
    some = sorted(data.draw(st.sets(st.integers(0, len(sentence) - 2), min_size=1)))
    every = gaps.features(np.arange(len(sentence) - 1), lexicon)
    assert gaps.features(np.array(some), lexicon).tolist() == every[some].tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("L'amiga mira la bola-roja. La toma.", "L' amiga mira la bola-roja . | La toma ."),
        ("¿La toma? «Sí», mira…", "¿ La toma ? | « Sí » , mira …"),
        ("La toma 1.250,5 € a 9 km/h.", "La toma 1.250,5 € a 9 km/h ."),
        ("Mira la tbl. 5 con J. Bondara.", "Mira la tbl. 5 con J. Bondara ."),
        (
            "Bondara mira la bola con\nTondara. La toma.",
            "Bondara mira la bola con Tondara . | La toma .",
        ),
        ("Mira con J.-P. Bondara la 4 Nov. 1999.", "Mira con J.-P. Bondara la 4 Nov. 1999 ."),
        ("Mira www.a.es/b?c=1 con a@b.es 👍🏽🇪🇸.", "Mira www.a.es/b?c=1 con a@b.es 👍🏽 🇪🇸 ."),
        ('Mira "la Bondara. La toma.', 'Mira " la Bondara . | La toma .'),
    ],
)
def test_ordinary_text_of_which_the_treebank_has_little(text, expected):
    assert cut(text, toy_conventions("spaced")) == expected


def test_a_script_without_spaces_may_break_its_lines_inside_a_word():
    gold, conventions = unspaced_sentences(6, seed=2), toy_conventions("unspaced")
    text, expected = "".join(map("".join, gold)), " | ".join(map(" ".join, gold))
    assert cut(text, conventions) == expected
    assert (
        cut("\n".join(text[n : n + 20] for n in range(0, len(text), 20)), conventions) == expected
    )
    assert cut("www.a.jp/bをiPhoneです。", conventions) == "www.a.jp/b を iPhone です 。"


def test_a_very_long_sentence_is_cut_like_a_short_one():
    [tokens], conventions = unspaced_sentences(1, seed=3), toy_conventions("unspaced")
    long = tokens[2:-2] * 1500
    assert typed_sentence("".join(long), "", conventions).tokens == long


def test_a_pipe_gets_its_answer_at_a_stop():
    def blocks():
        yield "".join(unspaced_sentences(1)[0]) + "\n"
        yield PAUSE
        raise AssertionError("it waited for more")

    first = next(running_text(blocks(), "", toy_conventions("unspaced")))
    assert first.tokens == unspaced_sentences(1)[0]
