import pytest
from hypothesis import given
from hypothesis import strategies as st
from tree_strategies import seeded

from gardenpath.languages import bundled
from gardenpath.text import broken_words
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import running_text, typed_sentence
from recipes import hyphens

MASC = Conventions()


def cut(text, conventions=MASC):
    return " | ".join(" ".join(s.tokens) for s in running_text([text], "", conventions))


@pytest.mark.parametrize("hyphen", "-\u2010\u00ad")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \t\r\n", "\n    "])
def test_a_broken_word_is_one_token_over_both_halves(hyphen, line_end):
    broken = f"exam{hyphen}{line_end}ined"
    text = f"Go. We {broken} it."
    sentence = list(running_text([text], "", MASC))[1]
    assert sentence.tokens == ["We", "examined", "it", "."]
    assert [text[a:b] for a, b in sentence.offsets] == ["We", broken, "it", "."]
    assert sentence.text == text[4:]
    assert typed_sentence(text[4:], "", MASC).tokens == sentence.tokens


@pytest.mark.parametrize(
    "text",
    [
        "The thera=pist came with=out a note=book, and was care=less.",
        "He threw a pota=to in=to the mir=ror for the gover=nor and left.",
        "THE HAR=BOUR WAS CLOSED",
        "Ann Mc=Donald did=n't see Quarn=by's cafe\u0301=teria.",
        "It is in=compre=hensible, and well-docu=mented.",
        "We flew to Mexi=co. Smith stayed.",
        "They had a ques=tion: why?",
    ],
)
def test_broken_words_are_cut_as_whole_ones(text):
    assert cut(text.replace("=", "-\n")) == cut(text.replace("=", ""))


@pytest.mark.parametrize("conventions", [MASC, Conventions(split_hyphens=False)])
@pytest.mark.parametrize(
    "compound",
    [
        *["far-reaching", "co-operate", "e-mail", "re-enter", "self-taught", "twenty-six"],
        *["mother-in-law", "black-and-white", "up-to-date", "Anglo-Saxon", "DNA-binding"],
        *["12-year", "mid-1990s", "10-12", "lemon-scented", "www.example.org/note-book"],
    ],
)
def test_a_compound_is_cut_as_on_one_line(compound, conventions):
    text = f"Its {compound} one."
    for place in (i + 1 for i, character in enumerate(text) if character == "-"):
        assert cut(f"{text[:place]}\n{text[place:]}", conventions) == cut(text, conventions)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("both pre-\nand post-war", "both pre - and post-war"),
        ("two-\nor three-day trips", "two - or three - day trips"),
        ("we came in -\nside by side", "we came in - side by side"),
        ("we came in--\nside by side", "we came in -- side by side"),
        ("we came in\u2013\nside by side", "we came in \u2013 side by side"),
        ("come in-\n\nside", "come in - | side"),
    ],
)
def test_other_hyphens_join_nothing(text, expected):
    assert cut(text) == expected


@pytest.mark.parametrize("mark", ["a)", "-", "ii)"])
def test_a_list_item_is_no_second_half(mark):
    assert "these" in cut(f"Bring these-\n{mark} pens").split()


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("spanish", "Llegó tar-\nde a Castilla-\nLeón", "Llegó tarde a Castilla-León"),
        ("icelandic", "mennta-\nog menningar-\nmál", "mennta- og menningarmál"),
        ("indonesian", "anak-\nanak ber-\nmain", "anak - anak bermain"),
    ],
)
def test_other_languages_join_without_a_list(language, text, expected):
    assert cut(text, Conventions.learn([], bundled(language))) == expected


def test_the_lists_are_read_only_for_a_break():
    broken_words.load_compounds.cache_clear()
    cut("A far-off\nplace -\nso they say.")
    assert broken_words.load_compounds.cache_info().currsize == 0


@seeded
@given(st.lists(st.sampled_from([*"aB1 .'`\n\u00ad", "-\n", "-\r\n ", "don", "t", "and", " s"])))
def test_a_token_is_its_span_less_spaces_and_hyphens(pieces):
    text, end = "".join(pieces), 0
    unseen = str.maketrans("", "", " \r\n-\u00ad")
    for sentence in running_text([text] if text else [], "", MASC):
        for token, (start, stop) in zip(sentence.tokens, sentence.offsets, strict=True):
            assert token.split() == [token]
            assert end <= start
            assert token.translate(unseen) == text[end:stop].translate(unseen)
            end = stop
    assert not text[end:].translate(unseen)


def test_the_recipe_learns_from_text(tmp_path):
    text, out = tmp_path / "a.txt", tmp_path / "hyphens.json.gz"
    text.write_text("A blue-green boat, a house and a houseboat. A wi-fi mast.\n" * 30)
    hyphens.main([str(out), str(text)])
    has_hyphen = broken_words.load_compounds(out).has_hyphen
    assert has_hyphen("wi", "fi")
    assert has_hyphen("blue", "mast")
    assert not has_hyphen("house", "boat")
    assert not has_hyphen("ri", "ver")
