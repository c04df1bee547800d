"""A token's row, against the lists of forms, suffixes and stems that it is learned from."""

from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tree_strategies import seeded

from gardenpath.kernels.network.token_rows import TokenRows
from gardenpath.loading import load_model
from gardenpath.model import features, lexicon
from gardenpath.model.features import END_ROW, FORM, STEM, Features, key_of

LETTERS = "abÉ1-"
COUNTS = {"".join(word): 1 for word in product(LETTERS + "é", repeat=5)}


@pytest.fixture(scope="module", params=[True, False])
def learned(request):
    counts = {key_of(word, request.param): 1 for word in list(COUNTS)[::3]}
    found = Features.learn(counts, min_count=2, max_words=1000, fold_case=request.param)
    return replace(found, stems=(*found.stems, "ababab"))  # as word vectors bring them


@seeded
@given(st.text(LETTERS + " ", min_size=1, max_size=8) | st.just("abababa"))
def test_a_row_has_the_longest_form_suffix_and_stem(learned, token):
    def first(options, known):
        return next((known.index(option) + 1 for option in options if option in known), 0)

    key = key_of(token, learned.fold_case)
    assert learned.row(token)[FORM : STEM + 1] == (
        first(features._forms(key), learned.forms),
        first(features._suffixes(key, 4), learned.suffixes),
        first(features._stems(key, 20), learned.stems),
    )


@seeded
@given(st.lists(st.lists(st.text("aabbZzAB@[`{É1\n", max_size=14), max_size=4), max_size=4))
def test_the_compiled_rows_are_the_same(learned, sentences):
    table = lexicon.Lexicon(learned)
    assert TokenRows(table).encode(sentences).tolist() == table.encode(sentences).tolist()


@pytest.mark.parametrize("model", ["english", "spanish"])
def test_the_compiled_rows_of_a_bundled_model(model):
    table = load_model(model).lexicon
    words = table.features.words[::20]
    sentences = [words, *([change(w) for w in words] for change in (str.title, str.upper))]
    sentences += [[f"{word}Ing" for word in words], [word[1:] for word in words]]
    assert TokenRows(table).encode(sentences).tolist() == table.encode(sentences).tolist()


def test_rows_are_right_when_their_cache_overflows(learned, monkeypatch):
    monkeypatch.setattr(lexicon, "_CACHED_TOKENS", 3)
    tokens, table = list(COUNTS)[:7] * 2, lexicon.Lexicon(learned)
    assert list(map(tuple, table.encode([tokens]))) == [*map(learned.row, tokens), END_ROW]
    assert len(table._packed_rows) <= 3
