"""Stimuli with regions and contexts, and corpora with a word in each row."""

import csv
import hashlib
import io
import random
import warnings

import pytest
from commands import run

import gardenpath
from gardenpath import GardenpathError, GardenpathWarning
from gardenpath.incremental.surprisal.rows import SurprisalTable

STORIES = {"a": 'Mary didn\'t fall. "The dog saw John."', "b": "the cat had had a duck"}
WORDS = [(item, n, w) for item, text in STORIES.items() for n, w in enumerate(text.split(), 1)]
GROUPED = ("--column", "word", "--group-by", "item")


@pytest.fixture(scope="module")
def parser(toy_model):
    return gardenpath.load(toy_model())


@pytest.fixture
def command(toy_model):
    return lambda text, *flags: run("surprisal", "-m", toy_model(), "--beam", 8, *flags, stdin=text)


def table(done, quiet=True):
    assert done.status == 0 and not (quiet and done.err), done.err
    return list(csv.DictReader(io.StringIO(done.out), delimiter="\t"))


def column(rows, name):
    return [row[name] for row in rows]


def sheet(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header.split(), *rows])
    return text.getvalue()


@pytest.mark.parametrize("mark", ["|", "*", "/", "<>"])
def test_marks_columns_and_plain_sentences_give_the_same_figures(command, mark):
    measures = ("--measures", "all,final", "--end")
    plain = table(command("the dog didn't see Mary.", *measures))
    line = f"the dog {mark} {mark}didn't see{mark}Mary."
    marked = table(command(line, "--region-mark", mark, *measures))
    in_cell = table(command(f"s\n{line}\n", "--column", "s", "--region-mark", mark, *measures))
    flags = [flag for name in "abcd" for flag in ("--column", name)]
    columns = table(command("d,a,b,c\nMary.,the dog,,didn't see\n", *flags, *measures))
    assert marked == in_cell == columns
    assert [row.pop("region") for row in marked] == ["1", "1", "3", "3", "4", "NA"]
    assert marked == plain


def test_a_region_has_the_sum_of_its_words(command, parser):
    words = parser.surprisal("the dog fell. Mary slept.", beam=8, measures="entropy,top_down")
    line = "s\nthe dog | | fell. Mary | slept. |\n"
    flags = ("--column", "s", "--region-mark", "|", "--measures", "entropy,top_down,length")
    rows = table(command(line, *flags, "--unit", "region"))
    assert column(rows, "token") == ["the dog", "", "fell. Mary", "slept.", ""]
    assert column(rows, "region") == list("12345")
    assert column(rows, "length") == list("60960")
    assert rows[1]["surprisal"] == "NA"
    assert rows[2]["surprisal"] == f"{words[2]['surprisal'] + words[3]['surprisal']:.4f}"
    assert rows[2]["top_down"] == str(words[2]["top_down"] + words[3]["top_down"])
    assert rows[2]["entropy"] == f"{words[3]['entropy']:.4f}"
    ended = table(command(line, *flags, "--unit", "region", "--end"))
    assert column(ended, "token")[3:] == ["</s>", "slept.", "", "</s>"]


def test_the_model_starts_afresh_after_a_context_sentence(command, parser):
    apart = table(command("Mary fell.\nThe dog slept.\nJohn fell.\n", "--end"))
    cells = "s\nMary fell. The dog slept.\nJohn fell.\n"
    assert table(command(cells, "--column", "s", "--end")) == apart
    rows = parser.surprisal("Mary fell. The dog slept.", beam=8, end=True)
    assert [f"{row['surprisal']:.4f}" for row in rows] == column(apart, "surprisal")[:7]
    whole = table(command(cells, "--column", "s", "--input", "lines"))
    assert column(whole, "sentence_id") == list("1111122")


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("the dog | fell\nthe cat|fell", (), "--region-mark '|'"),
        ("s\nthe dog * fell", ("--column", "s"), "--region-mark '*'"),
        ("the dog/ saw Mary", (), "--region-mark '/'"),
        ("the dog / fell", (), "--region-mark '/'"),
        ("the dog fell", ("--region-mark", "|"), "has no '|'"),
        ("item,n,word\na,1,a\na,2,b\na,4,d\n", (*GROUPED, "--order-by", "n"), "position 3"),
        ("item,word,surprisal\na,Mary,1\n", GROUPED, "'surprisal_2'"),
        ("item,word\na,Mary\na,\na,fell\n", GROUPED, "word 2 is empty"),
    ],
)
def test_a_likely_mistake_gets_one_warning(command, text, flags, message):
    done = command(text, *flags)
    assert table(done, quiet=False) and done.err.count("\n") == 1 and message in done.err


def test_a_call_that_was_meant_another_way_is_named(parser):
    for call, meant in [
        (lambda: parser.surprisal(["The boy left.", "The girl left."]), "for each"),
        (lambda: parser.surprisal(["Mary", "fell."]), 'unit="region"'),
        (lambda: parser.start().feed("didn't"), r"""feed\('did'\).feed\("n't"\)"""),
    ]:
        with pytest.raises(GardenpathError, match=meant):
            call()
    with pytest.warns(GardenpathWarning, match=r'text.split\("\|"\)'):
        rows = parser.surprisal("Mary | fell. John fell.")
    assert [row["surprisal"] is None for row in rows] == [False, True, True, False, False]
    tokens = ["Dr.", "Lee", "'s", "U.S.", "n't", "-LRB-", "3.5", "...", "``", "well-fed"]
    with warnings.catch_warnings(action="error"):
        parser.surprisal(tokens, beam=2)
        parser.start(2).probability(tokens)
    for bad in ("Mary fell", ["Mary", None], 3):
        with pytest.raises(GardenpathError, match="region"):
            parser.surprisal(bad, unit="region")


LAYOUTS = {
    "once": [(1, *word) for word in WORDS],
    "by participant": [(person, *word) for person in range(3) for word in WORDS],
    "by word": [(person, *word) for word in WORDS for person in range(3)],
}
LAYOUTS["shuffled, with rows missing"] = random.Random(1).sample(
    LAYOUTS["once"] + LAYOUTS["by word"][::2], len(WORDS) + len(LAYOUTS["by word"][::2])
)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_corpus_comes_back_row_for_row(command, parser, monkeypatch, layout):
    expected = {
        (item, str(n)): f"{row['surprisal']:.4f}"
        for item, text in STORIES.items()
        for n, row in enumerate(parser.surprisal(text, beam=8), 1)
    }
    read, rows_of = [], SurprisalTable.rows
    monkeypatch.setattr(SurprisalTable, "rows", lambda *given: read.append(1) or rows_of(*given))
    order = ("--order-by", "n") * layout.startswith("shuffled")
    rows = table(command(sheet("person item n word", LAYOUTS[layout]), *GROUPED, *order))
    assert list(rows[0])[4:] == ["sentence_id", "token_id", "surprisal", "unknown"]
    assert [tuple(row.values())[:4] for row in rows] == [
        tuple(map(str, row)) for row in LAYOUTS[layout]
    ]
    assert column(rows, "surprisal") == [expected[row["item"], row["n"]] for row in rows]
    assert len(read) == len(STORIES)


def test_groups_may_have_several_keys_and_a_tab_sheet_keeps_its_quotes(command):
    rows = LAYOUTS["by participant"]
    expected = table(command(sheet("person item n word", rows), *GROUPED))
    typed = "Study 1\n\nperson\titem\tn\tword\n" + "".join(
        "\t".join(map(str, row)) + "\r\n" for row in rows
    )
    assert table(command(typed, "--column", "Word", "--group-by", "person,ITEM")) == expected


def test_a_list_of_words_is_read_as_the_rows_of_a_group(parser):
    words = parser.surprisal(STORIES["a"].split(), unit="region", beam=8)
    assert words == parser.surprisal(STORIES["a"], beam=8)
    assert column(words, "sentence_id") == [1, 1, 1, 2, 2, 2, 2]


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("the\ndog\nfell.\n" * 9, (), "--group-by"),
        ("word\nthe\ndog\nfell.\n", ("--column", "word"), "--group-by"),
        ("The old dog of the barn saw Mary in the park and\nfell.\n", (), "--input text"),
        (sheet("item word", [("a", w) for w in "abcdefgabcdef"]), GROUPED, "--order-by"),
        ("item,word\n1,The\n1,The\n1,dog\n1,fell.\n", GROUPED, "--order-by"),
        ("who,item,word\na,1,a\na,1,b\na,1,c\nb,1,a\nb,1,c\n", GROUPED, "--order-by"),
        (sheet("p item word", [(n > 4, 1, w) for n, w in enumerate("abcdfabdef")]), GROUPED, "-by"),
        ("item,word\n,a\n", GROUPED, "line 2: 'item' is empty"),
        ("story,word\n1,a\n", GROUPED, "'story', 'word': name one with --group-by"),
        ('item,word\n1,"Go\n1,on"\n', GROUPED, "line 2: the word runs on"),
        ("item,n,word\n1,x,a\n", (*GROUPED, "--order-by", "n"), "'n' is 'x'"),
        ("item,n,word\n1,1,a\n1,1,b\n", (*GROUPED, "--order-by", "n"), "lines 2 and 3"),
        (sheet("item word", [(1, w) for w in "aaabbcccddd"]), GROUPED, "--order-by"),
        ("item,word\n", (*GROUPED, "--end"), "exactly the sheet's rows"),
        ("item,word\n", ("--group-by", "item"), "needs one --column"),
        ("item,word\n", ("--column", "word", "--order-by", "item"), "needs --group-by"),
        ("a,b\n", ("--column", "a", "--column", "A"), "twice"),
        ("a b", ("--unit", "region"), "--region-mark"),
        ("a b", ("--region-mark", " "), "--region-mark takes"),
    ],
)
def test_what_is_unclear_is_refused(command, text, flags, message):
    done = command(text, *flags)
    assert done.status == 1 and message in done.err and "fell" not in done.out


def test_the_description_gives_the_search_that_is_used(toy_model):
    done = run("surprisal", "--describe", "-m", toy_model(), "--slack", "0.5")
    facts = dict(line.split(": ") for line in done.lines)
    assert facts["sha256"] == hashlib.sha256(toy_model().read_bytes()).hexdigest()
    assert [facts[name] for name in ("gardenpath", "beam", "slack")] == [
        *(gardenpath.__version__, "100", "0.5")
    ]


def scored(done):
    """A + for each row that has a figure."""
    return "".join("-" if row["surprisal"] == "NA" else "+" for row in table(done, quiet=False))


TWO = ["The", "dog", "fell.", "Mary", "saw", "John."]


@pytest.mark.parametrize(
    ("header", "positions", "expected"),
    [
        ("n", "1 2 3 4 5 6", "++++++"),
        ("n", "0 1 2 3 4 5", "++++++"),
        ("n", "1 3 4 5 6 7", "+--+++"),
        ("n", "2 3 4 5 6 7", "---+++"),
        ("n", "1 2 3 5 6 7", "+++---"),
        ("n", "1 3 5 7 9 11", "+-----"),
        ("n", "1 2 2.5 3 4 5", "++++++"),
        ("n", "250 610 930 2500 2790 3100", "++++++"),
        ("n", "0.5 1.1 1.4 4.5 4.9 5.2", "++++++"),
        ("timestep", "1 3 4 5 6 7", "+--+++"),
        ("onset", "2 3 4 8 9 10", "++++++"),
        ("page,n", "1,1 1,2 1,3 2,1 2,2 2,3", "++++++"),
        ("page,n", "1,1 1,2 1,3 2,4 2,5 2,6", "++++++"),
        ("page,n", "1,1 1,2 1,3 2,2 2,3 2,4", "+++---"),
        ("page,n", "1,1 1,2 1,3 3,1 3,2 3,3", "++++++"),
        ("page,n", "1,1 1,2 3,1 3,2 3,3 3,4", "++-+++"),
        ("sentence,n", "1,1 2,1 2,2 3,1 3,2 3,3", "+--+++"),
    ],
)
def test_a_missing_position_gives_na_to_the_end_of_its_sentence(
    command, header, positions, expected
):
    rows = [f"a,{at},{word}" for at, word in zip(positions.split(), TWO, strict=True)]
    done = command("\n".join([f"item,{header},word", *rows]), *GROUPED, "--order-by", header)
    assert scored(done) == expected and bool(done.err) == ("-" in expected)


def test_positions_may_run_on_through_the_texts(command):
    rows = [(n // 4, n, word) for n, word in enumerate(TWO, 1)]
    assert scored(command(sheet("item n word", rows), *GROUPED, "--order-by", "n")) == "++++++"


def test_an_empty_word_is_a_gap_and_an_empty_region_is_not(command):
    assert scored(command("item,word\na,Mary\na,\na,fell\n", *GROUPED)) == "+--"
    assert scored(command("item,word\na,the dog\na,\na,fell\n", *GROUPED)) == "+-+"


@pytest.mark.parametrize("flags", [(), ("--input", "text"), ("--input", "tokens")])
def test_a_mark_without_its_flag_gives_na_unless_it_is_called_a_word(command, flags):
    assert scored(command("the dog | fell", *flags, "--end")) == "++---"
    assert scored(command("the dog | fell", *flags, "--region-mark", "none")) == "++++"


def test_the_sentences_of_a_line_are_found_and_keep_its_number(command):
    rows = table(command("Mary fell. The dog slept.\nJohn fell.\n"))
    apart = table(command("Mary fell.\nThe dog slept.\nJohn fell.\n"))
    assert column(rows, "surprisal") == column(apart, "surprisal")
    assert column(rows, "sentence_id") == list("1111122")
    assert column(rows, "token_id") == list("1234512")


def test_a_word_that_a_line_breaks_has_one_row(command):
    rows = table(command("They recom-\nmended a well-\nknown dog.", "--input", "text"))
    assert rows == table(command("They recommended a well-known dog.", "--input", "text"))
