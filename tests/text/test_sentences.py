import json
from itertools import count, islice, pairwise
from textwrap import fill
from unittest import mock

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tree_strategies import seeded

from benchmarks import segmentation
from gardenpath.text import sentences
from gardenpath.text.boundaries.learned import BoundaryModel, load_boundaries
from gardenpath.text.conventions import Conventions
from gardenpath.text.sentences import LONGEST_SENTENCE, Segment, split_sentences
from gardenpath.text.tokens.tokenizer import tokens_of

FRAGMENTS = [*'aI1  \n\r.?"()…\ufeff。', ". ", "\r\n", "\n\n", "The", "Dr", "said", "word " * 30]
FRAGMENTS += ["\n- ", "\n> ", "[2]", "Notes\n"]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=60).map("".join)


def split(*chunks):
    return list(split_sentences(chunks, Conventions()))


@pytest.mark.parametrize(
    "marked",
    [
        "It rained.| We left!| Did you?| Yes.",
        "Mrs. Abara met J. R. Cole at 9 a.m. on Jan. 4.| Both were late.",
        "They moved to the U.K.| Then the U.K. Treasury wrote.",
        "See Fig. 3 and No. 7.| I said no.| Ann agreed.",
        "So did I.| Ravi waited 20 ms.| Ms. Lund did not.",
        "Bring pens, ink, etc. to class.| Bring tea etc.| Cups are here.",
        "“Who is it?” she asked.| “Me!” Tom shouted.| “Go away.”| He went.",
        '"Why?"| She asked it twice.',
        "It was… odd.| Well...| Nobody knew.",
        "We won (at last! hooray) and left.| (It was late.)| Nobody stayed.",
        "1. Boil the water.| 2. Add 2.5 cups.",
        "It was the end.|The file is a.The.b or www.example.org.| Open it.",
        "It is a wrapped\nline that goes on\r\nand on|\n \t\nA heading|\r\n\r\nText|\r\rMore",
        'we met dr. ruiz.| was it late?| "yes!" he said.| fine',
        'WE MET DR. RUIZ.| WAS IT LATE?| "YES!" HE SAID.| FINE',
        "雨だ。|帰ろう。",
        "Это дом.| Он большой.",
        "The bridge fell in 1907.[12]| Work resumed.[a][3]| It opened.²| Trains ran.14| Few came.",
        "Use 3 qts. of water and 2 pkgs. of yeast.| Read Deut. 6:4 and Isa. 40 first.",
        "See Smith v. Jones, 347 U.S. 483 (9th Cir. 1993).| Id. at 497.| We affirm.",
        "Mice were fed E. coli (Lee et al. 2004).| S. cerevisiae grew at 30 °C.| Levels fell.",
        "I tried it.| it broke.| What a waste of money!| never again.",
        "The soup was cold.|Waiters ignored us.| Open report.PDF or os.path.Name in .NET now.",
        "We fell back on plan B.| Nobody liked it.| He has hepatitis C.| Doctors are hopeful.",
        "It was by John F. Kennedy and A. Baker.",
        "“It is late.” said the guard.| ‘Go home.’ whispered Ann.",
        "The island has no roads. [4]| Visitors come by boat.[2]:45| Few stay.",
        "Take the pills 2 hrs. before bed.| Ask Det. Marlowe about it.",
        "Great food!| friendly staff too.| I got up at 7.| then I had breakfast.",
        "The shop was shut.|Tomasz knocked twice.|We watched TV.|After that we slept.",
        "I live in Seoul.|I like music.| I finished my homework.|then I went to bed.",
        "The road was icy .|Lorries slid about .|Is it far ?|No , it is near .",
        "Mr． Sato is my teacher．| It is 3．5 km away．|We walked．| “Really？” she asked．",
        "We parked in lot G.| Rain was falling.| The answer is option C.| Students often miss it.",
        '"Enough!" Judge Okafor roared.| "It is mine." Tom said.| "Not again!" Mrs. Pell groaned.',
        '"Go away!"| Sarah slammed the door.| "I am tired."| Peter went to bed.',
        '"Fortune favours the bold." - Ann Lindqvist',
        "Call file.Name to get it.| The method calls list.Add with each item.",
        "Go to example.com for more.| Mr.Brown and Dr.Patel came late.",
        "Yahoo! bought the firm in May.| She watched Jeopardy! with her son.",
        "We thank A. Stone and R. Wood for help.| A letter from Mary T. Baker came today.",
        "2.1 Participants|\nTwenty students took part.",
        "Getting Started|\nInstall the package and\nrun it.",
        "You need:|\r\n* eggs|\r\n* brown sugar|\r\nMix them well.",
        "Steps|\n1. Open the lid|\n2. Press the button|\nThat is all.",
        "From: ann@example.org|\nTo: bo@example.org|\nSubject: Lunch on Friday|\nDate: 3 May",
        "> We have asked the board to meet with Professor\n> Lindqvist before the fair in\n> Oslo.",
    ],
)
def test_sentences(marked):
    found = [segment.text for segment in split(marked.replace("|", ""))]
    assert found == [sentence.strip() for sentence in marked.split("|")]


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n    "])
def test_wrapped_prose_stays_whole(case, line_end):
    prose = [
        "In March the Harbour Trust asked Ingrid Solberg of Bergen University to report on 14 "
        "ferries that Northern Lines had bought from Korea in 2019.",
        "She told the Minister that I had seen the papers, and that Captain Reyes called the "
        'engines "a disgrace" when he met the Board in Oslo.',
    ]
    for width in range(40, 101, 4):
        text = case(fill(" ".join(prose), width)).replace("\n", line_end)
        assert [" ".join(s.text.split()) for s in split(text)] == [*map(case, prose)]


def test_the_kinds_of_sentence_that_break_splitters(shared):
    cases = map(json.loads, (shared / "inputs/sentences.jsonl").read_text("utf-8").splitlines())
    assert sum([s.text for s in split(c["text"])] == c["sentences"] for c in cases) >= 12


def test_offsets_count_the_whole_input():
    assert split("\ufeffGo on.\r\n", "\r\n", " No") == [
        Segment("Go on.", 1, [(1, 3), (4, 6), (6, 7)], ["Go", "on", "."]),
        Segment("No", 12, [(12, 14)], ["No"]),
    ]


def test_blank_input_has_no_sentence():
    assert split() == split("") == split("\ufeff \n", "\n") == []


def test_a_paragraph_comes_out_at_its_blank_line():
    lines = iter(["One. Two\n", "\n", "Three\n"])
    found = islice(split_sentences(lines, Conventions()), 2)
    assert [segment.text for segment in found] == ["One.", "Two"]
    assert list(lines) == ["Three\n"]


@pytest.mark.parametrize("unit", ["It goes on. ", "no stop ", "x", ".", "a.", "(", "a@", "www."])
def test_an_endless_paragraph_is_not_held(unit):
    chunk = unit * 1000
    chunks_read = count()
    first = next(split_sentences((chunk for _ in chunks_read), Conventions()))
    assert 0 < len(first.text) <= LONGEST_SENTENCE
    assert next(chunks_read) * len(chunk) < 3 * LONGEST_SENTENCE


def test_a_sentence_of_5000_tokens_stays_whole():
    assert [len(segment.offsets) for segment in split("something " * 5000)] == [5000]


def test_an_overlong_sentence_breaks_between_words():
    text = "sixsix " * 40_000
    words = [text[start:end] for segment in split(text) for start, end in segment.offsets]
    assert words == text.split()


@seeded
@given(texts)
def test_segments_agree_with_the_input_and_the_tokeniser(text):
    segments = split(text)
    for sentence, start, offsets, _ in segments:
        assert text[offsets[0][0] : offsets[-1][1]] == sentence
        assert offsets == [(a + start, b + start) for a, b in tokens_of(sentence, Conventions())[1]]
    kept = "".join(text[a:b] for segment in segments for a, b in segment.offsets)
    assert kept == "".join(text.replace("\ufeff", "").split())


@seeded
@given(texts, st.lists(st.integers(0, 300)), st.sampled_from([20, LONGEST_SENTENCE]))
@example("\n\n …\r\nI", [], 20)  # the indent after a blank line is a feature
def test_where_chunks_are_cut_does_not_matter(text, cuts, longest):
    chunks = [text[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    with mock.patch.object(sentences, "LONGEST_SENTENCE", longest):
        assert split(*chunks) == split(*text) == split(text)


@seeded
@given(
    st.lists(st.sampled_from([*FRAGMENTS, " owl.", " owl. The", " etc. A", "-\nco. ", " Mr. A"])),
    st.sampled_from([9, LONGEST_SENTENCE]),
)
def test_the_short_cut_to_a_common_end_changes_nothing(fragments, longest):
    with mock.patch.object(sentences, "LONGEST_SENTENCE", longest):
        found = split(text := "".join(fragments))
        with mock.patch.object(BoundaryModel, "common_end", return_value=0):
            assert found == split(text)


def test_the_short_cut_finds_a_common_end():
    assert load_boundaries().common_end("We saw an owl. It left.", 0, 100) == 14


def test_accuracy_on_masc_dev(shared):
    documents = list(segmentation.read_documents(shared / "treebanks/masc"))
    edited = [document for document in documents if document.genre in segmentation.EDITED_PROSE]
    assert segmentation.recall(documents, "tokens", segmentation.our_tokens) >= 98
    assert segmentation.recall(edited, "sentences", segmentation.our_sentences) >= 93
    assert segmentation.recall(documents, "sentences", segmentation.our_sentences) >= 88.4
