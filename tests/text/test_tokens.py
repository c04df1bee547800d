import json
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tree_strategies import seeded

from gardenpath.errors import GardenpathError
from gardenpath.text.characters import simplify
from gardenpath.text.conventions import Conventions
from gardenpath.text.spelling import plain
from gardenpath.text.tokens import tokenizer as tokens
from gardenpath.text.tokens.offsets import Offsets
from gardenpath.text.tokens.tokenizer import tokens_of

MASC = Conventions()
PENN = Conventions(split_hyphens=False, split_slashes=False)

FRAGMENTS = [
    *"aIT5 \n.,:'\"-/@()_$&!’“…—é\u0301\u200d\u200b\ufeff\u00a0👍🏽",
    *["can", "not", "n't", "do", "nt", "Gonna", "Mr", "etc", "non", "http://", "www.", "pm"],
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=25).map("".join)
conventions = st.builds(Conventions, st.booleans(), st.booleans(), st.booleans())


def cut(text, conventions=MASC):
    return " ".join(text[start:end] for start, end in tokens_of(text, conventions)[1])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("I won't, and they'd've known.", "I wo n't , and they 'd 've known ."),
        ("SHE DOESN'T KNOW IT'S HERE", "SHE DOES N'T KNOW IT 'S HERE"),
        ("We cannot, so we're gonna stop", "We can not , so we 're gon na stop"),
        ("i dont want a cannon", "i do nt want a cannon"),
        ("O'Hara's cats' bowls", "O'Hara 's cats ' bowls"),
        ("Get 'em, I'm goin' in '98", "Get 'em , I 'm goin' in '98"),
        ("He said 'maybe' twice", "He said ' maybe ' twice"),
        ("a half-baked non-answer by e-mail", "a half - baked non-answer by e-mail"),
        ("his/her 3/4 share, pages 10-12", "his / her 3/4 share , pages 10 - 12"),
        ("Ring 555-0123 on 2031-04-09", "Ring 555-0123 on 2031-04-09"),
        ("US$1,200.75 or 8% by 6:45pm", "US$ 1,200.75 or 8 % by 6:45 pm"),
        ("r = -.31 (p<.01), items 1,2", "r = -.31 ( p < .01 ) , items 1 , 2"),
        ("Prof. J. Ito of R&D, e.g. in Fig. 2.", "Prof. J. Ito of R&D , e.g. in Fig. 2 ."),
        ('"Ask Acme Inc."', '" Ask Acme Inc . "'),
        ("Save as .csv, (.PDF) or *.txt", "Save as .csv , ( .PDF ) or * .txt"),
        ("the 'cause of death' and 're-entry'", "the ' cause of death ' and ' re-entry '"),
        ("the '10 best' of 'D-Day'", "the ' 10 best ' of ' D - Day '"),
        (
            "'Stay 'till six, 'cause it rains,' I said",
            "' Stay 'till six , 'cause it rains , ' I said",
        ),
        ("He said'come in' to the rock'n'roll fan", "He said ' come in ' to the rock'n'roll fan"),
        ("he 's here and WE 'RE NOT", "he 's here and WE 'RE NOT"),
        ("Use 3 qts. of it, as in Deut. 6", "Use 3 qts. of it , as in Deut. 6"),
        ("it was late. we left", "it was late . we left"),
        ("Trains ran.14", "Trains ran . 14"),
        ("Ask Acme Inc.[3]", "Ask Acme Inc . [ 3 ]"),
        ("2. Stir well", "2. Stir well"),
        ("Wait--what?! Well...no", "Wait -- what ?! Well ... no"),
        ("the file(s) [sic] -LRB- :-)", "the file ( s ) [ sic ] -LRB- :-)"),
        ("a _very_ long_name in notes.txt", "a _ very _ long_name in notes.txt"),
        ("@ana likes #tea", "@ana likes #tea"),
        ("(at http://a.example/x_(y)?q=1-2).", "( at http://a.example/x_(y)?q=1-2 ) ."),
        ("Try www.my-site.example/a, please", "Try www.my-site.example/a , please"),
        ("Mail <jo.o'neil+x@my-host.example>.", "Mail < jo.o'neil+x@my-host.example > ."),
        ("“It isn’t—wasn’t…”", "“ It is n’t — was n’t … ”"),
        ("\ufeffone\u200btwo\u00a0three\t", "one two three"),
        ("re\u0301sume\u0301's hy\u00adphen हिन्दी", "re\u0301sume\u0301 's hy\u00adphen हिन्दी"),
    ],
)
def test_tokens(text, expected):
    assert cut(text) == expected


@pytest.mark.parametrize("mark", ["´", "`", " '", "' ", " ' ", " ’", "’ ", " ´", "´ ", " `", "` "])
@pytest.mark.parametrize(
    "text",
    ["I didn't go", "We can't.", "THEY AREN'T", "it's Al's", "I'm in", "we're, you've, he'll, I'd"],
)
def test_a_mistyped_contraction_is_read_as_a_plain_one(text, mark):
    found, _ = tokens_of(text.replace("'", mark), MASC)
    assert " ".join(map(plain, found)) == cut(text)


def test_a_contraction_keeps_its_spelling_but_not_its_space():
    assert tokens_of("isn´t don 't", MASC) == (
        ["is", "n´t", "do", "n't"],
        [(0, 2), (2, 5), (6, 8), (8, 12)],
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the boys' re-entry", "the boys ' re-entry"),
        ("the letter ' s ' and an 't'", "the letter ' s ' and an ' t '"),
        ("run `ls` on `t` in `d` now", "run ` ls ` on ` t ` in ` d ` now"),
        ("the twins' T shirts", "the twins ' T shirts"),
        ("the twins' D grades", "the twins ' D grades"),
        ("O´Hara at 5 o`clock", "O´Hara at 5 o`clock"),
    ],
)
def test_other_apostrophes_make_no_contraction(text, expected):
    assert " ".join(tokens_of(text, MASC)[0]) == expected


@pytest.mark.parametrize("emoji", ["👋🏿", "👩\u200d👩\u200d👧", "🇰🇪", "❤\ufe0f", "#\ufe0f\u20e3"])
def test_an_emoji_sequence_is_one_token(emoji):
    assert cut(f"hi{emoji}{emoji}!") == f"hi {emoji} {emoji} !"


@pytest.mark.parametrize("around", ["", " ", "  ", "\u200b"])
def test_an_invisible_space_parts_words(around):
    assert tokens_of(f"{around}an old\u200bowl{around}", MASC)[0] == ["an", "old", "owl"]


def test_conventions_change_the_cuts():
    text = "Al's far-off and/or near--by"
    assert cut(text, PENN) == "Al 's far-off and/or near -- by"
    assert cut(text, Conventions(split_clitics=False)) == "Al's far - off and / or near -- by"


@seeded
@given(texts, conventions)
def test_tokens_hold_every_visible_character_once(text, conventions):
    found, spans = tokens_of(text, conventions)
    assert all(token.split() == [token] for token in found)
    for (_, end), (start, _) in pairwise([(0, 0), *spans, (len(text), 0)]):
        assert end <= start
        between = re.sub(r"-(?=\s*[\r\n])", "", text[end:start])  # it may break a word
        assert all(c.isspace() or not c.isprintable() for c in between)


@seeded
@given(st.lists(st.sampled_from([*"ab1 .'\"-", "n't", "'s", "non"])).map("".join), conventions)
def test_typographic_marks_are_cut_as_plain_ones(text, conventions):
    curly = text.translate(str.maketrans("'\"-", "’”‑"))
    assert tokens_of(curly, conventions)[1] == tokens_of(text, conventions)[1]


WORDS = [
    "dont",
    "want",
    "cannot",
    "gonna",
    "Al",
    "'s",
    "(12)",
    "12",
    "-LRB-",
    "etc",
    "vol",
    "mailto",
]
wordy = st.lists(st.sampled_from([*WORDS, *"    \n\u200b\u0301.,:;()-—'@é"]), max_size=20)


@seeded
@given(texts | wordy.map("".join), conventions)
def test_the_short_cuts_change_nothing(text, conventions):
    """The plain way matches one token at a time, and takes its offsets from the match."""
    simple = simplify(text)
    spans = [found.span() for found in tokens._token_pattern(conventions, False).finditer(simple)]
    spans = tokens._with_unlisted_abbreviations(simple, spans)
    found = tokens._tokens(text, simple, conventions)
    assert found == [text[start:end] for start, end in spans]
    assert list(Offsets(text, found, 7)) == [(start + 7, end + 7) for start, end in spans]


@pytest.mark.parametrize(
    ("treebank", "expected"),
    [
        ([], MASC),
        (["a far - off non-issue , pre-war and / or Al 's"], MASC),
        ([r"a far-off , long-lost and\/or Al 's", "- a list - 1"], PENN),
        (["it's Al's and isn’t mine"], Conventions(split_clitics=False)),
    ],
)
def test_conventions_are_learned(treebank, expected):
    assert Conventions.learn(sentence.split() for sentence in treebank) == expected


def test_conventions_survive_json():
    assert Conventions.from_json(json.loads(json.dumps(PENN.to_json()))) == PENN
    assert Conventions.from_json({}) == MASC


@pytest.mark.parametrize(
    ("stored", "message"),
    [([], "JSON object"), ({"split_hyphens": 1}, "true or false"), ({"colour": True}, "colour")],
)
def test_bad_conventions_are_refused(stored, message):
    with pytest.raises(GardenpathError, match=message):
        Conventions.from_json(stored)
