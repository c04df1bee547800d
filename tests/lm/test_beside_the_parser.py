"""`--lm` in the commands, and `lm=` in Python."""

import json
import math
import re
from itertools import groupby

import pytest
from commands import run
from tiny_lms import plain_bits

import gardenpath
from gardenpath import GardenpathError, GardenpathWarning

FIRST, SECOND = "The dog didn't fall.", 'Mary said "no."'
BOTH = f"{FIRST} {SECOND}"
GERMAN = "Wir sind gestern mit dem Zug gefahren. Das Wetter war leider sehr schlecht."
ADDED = ("lm_surprisal", "mixed_surprisal")

pytestmark = pytest.mark.usefixtures("loading_once")


@pytest.fixture
def table(tiny_lm):
    def rows(*flags, stdin=BOTH):
        flags = ("--lm", tiny_lm(), "--beam", 5, "--format", "json", *flags)
        done = run("surprisal", *flags, stdin=stdin)
        assert done.status == 0, done.err
        return done.records

    return rows


def column(rows, name="lm_surprisal"):
    return [row[name] for row in rows]


def near(expected):
    return pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("flags", [(), ("--unit", "token", "--end", "--measures", "depth")])
def test_two_columns_are_added_to_the_same_rows(table, flags):
    without = run("surprisal", "--beam", 5, "--format", "json", *flags, stdin=BOTH).records
    rows = table(*flags, "--threads", 2)
    assert [{k: v for k, v in row.items() if k not in ADDED} for row in rows] == without
    for row in rows:
        assert [row[name] is None for name in ADDED] == [row["token"] == "</s>"] * 2


@pytest.mark.parametrize("weight", [None, 0.9])
def test_the_mixtures_formula(table, weight):
    share = weight or 0.5
    for row in table(*["--lm-weight", weight] * bool(weight)):
        mean = (1 - share) * 2 ** -row["surprisal"] + share * 2 ** -row["lm_surprisal"]
        assert row["mixed_surprisal"] == near(-math.log2(mean))


def test_tokens_words_and_regions_add_up_alike(table, tiny_lm):
    marked, totals = 'The dog | didn\'t fall. Mary | said "no."', []
    for unit in ("token", "word", "region"):
        rows = table("--region-mark", "|", "--unit", unit, stdin=marked)
        regions = [list(its) for _, its in groupby(rows, lambda row: row["region"])]
        totals.append([sum(column(its, name)) for its in regions for name in ADDED])
    assert totals[0] == near(totals[1]) and totals[2] == near(totals[1])
    assert sum(totals[2][::2]) == near(plain_bits(tiny_lm(), BOTH))


def test_a_comma_that_begins_a_region_has_no_space_before_it(table):
    regions = table("--region-mark", "|", "--unit", "token", stdin="The dog fell | , Mary said")
    assert column(regions) == near(
        column(table("--unit", "token", stdin="The dog fell, Mary said"))
    )


TREES = (
    "(S (NP (DT The) (NN dog)) (VP (VBD did) (RB n't) (VB fall)) (. .))\n"
    "(S (NNP Mary) (VBD said) (`` ``) (UH no) (. .) ('' ''))\n"
)
WORDS = "item\tword\n" + "".join(f"1\t{word}\n" for word in BOTH.split())


@pytest.mark.parametrize(
    ("flags", "text", "is_one_document"),
    [
        (("--input", "text"), 'The dog\r\ndidn\'t  fall.\r\n\r\nMary said "no."', True),
        (("--input", "trees"), TREES, True),
        (("--column", "word", "--group-by", "item", "--quoting", "none"), WORDS, True),
        (("--input", "jsonl"), json.dumps({"text": BOTH}), True),
        (("--input", "jsonl"), "\n".join(json.dumps({"text": t}) for t in (FIRST, SECOND)), False),
        ((), f"{FIRST}\n\n{SECOND}", False),
        (("--input", "tokens"), 'The dog did n\'t fall .\nMary said " no . "', False),
        (("--no-context",), BOTH, False),
        (("--no-context", "--input", "text"), BOTH, False),
    ],
)
def test_the_context_is_the_document(table, tiny_lm, flags, text, is_one_document):
    texts = [BOTH] if is_one_document else [FIRST, SECOND]
    expected = sum(plain_bits(tiny_lm(), each) for each in texts)
    assert sum(column(table(*flags, stdin=text))) == near(expected)


def test_context_ends_with_a_file(table, tmp_path):
    for name in ("a.text", "b.text"):
        (tmp_path / name).write_text(BOTH)
    assert column(table(tmp_path)) == near(column(table()) * 2)


def test_the_uncorrected_figure(table, tiny_lm):
    found = sum(column(table("--no-space-correction")))
    assert found == near(plain_bits(tiny_lm(), BOTH, with_space=False))


def test_no_model_scores_the_words_after_a_missing_one(table):
    sheet = "item,at,word\n1,1,The\n1,3,fell.\n1,4,It\n1,5,left.\n"
    rows = table("--column", "word", "--group-by", "item", "--order-by", "at", stdin=sheet)
    for name in ADDED:
        assert [each is None for each in column(rows, name)] == [False, True, False, False]


def test_rows_before_bad_input_are_not_lost(tiny_lm):
    flags = ("-m", "none", "--lm", tiny_lm(), "--input", "jsonl", "--format", "json")
    done = run("surprisal", *flags, stdin='{"text": "The dog fell."}\n{')
    assert done.status == 1 and column(done.records, "token") == ["The", "dog", "fell."]


def test_alone_it_serves_any_language(table, tiny_lm):
    alone = table("-m", "none", "--measures", "length", stdin=GERMAN)
    assert list(alone[0]) == ["sentence_id", "token_id", "token", "lm_surprisal", "length"]
    assert column(alone, "token") == GERMAN.split() and alone[-1]["sentence_id"] == 1
    beside = table(stdin=GERMAN)
    assert {*column(beside, "surprisal"), *column(beside, "mixed_surprisal")} == {None}
    lm = gardenpath.load_lm(tiny_lm())
    with pytest.warns(GardenpathWarning, match="is in German"):
        called = gardenpath.parser.load("english-incremental").surprisal(GERMAN, lm=lm)
    cut = gardenpath.load().surprisal(GERMAN, lm=lm)
    for rows in (beside, table("-m", "english", stdin=GERMAN), called, cut, lm.surprisal(GERMAN)):
        assert column(rows) == near(column(alone))


def test_python_gives_the_commands_rows(table, tiny_lm):
    parser = gardenpath.parser.load("english-incremental")
    for lm, flags in (
        (tiny_lm(), ()),
        (
            gardenpath.load_lm(tiny_lm(), context=False, weight=1),
            ("--no-context", "--lm-weight", 1),
        ),
    ):
        rows = table("--input", "text", *flags)
        assert parser.surprisal(BOTH, beam=5, lm=lm) == list(map(near, rows))
    assert parser.surprisal("", lm=tiny_lm()) == []
    with pytest.raises(GardenpathError, match="name or folder"):
        parser.surprisal(BOTH, lm=3)


def test_describe_names_the_revision(tiny_lm):
    lines = run("surprisal", "--describe", "--lm", tiny_lm(), "--no-context").lines
    revision = gardenpath.load_lm(tiny_lm()).revision
    assert {f"lm revision: {revision}", "lm context: sentence", "beam: 100"} < set(lines)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--no-context",), "--no-context is for a language model"),
        (("-m", "none"), "give --lm"),
        (("-m", "none", "--lm", None, "--measures", "depth"), "depth needs a word-by-word parser"),
        (("-m", "none", "--lm", None, "--end"), "--end needs a word-by-word parser"),
    ],
)
def test_flags_that_do_not_fit(tiny_lm, flags, message):
    done = run("surprisal", *(flag or tiny_lm() for flag in flags), stdin=FIRST)
    assert done.status == 1 and message in done.err


def test_syntaxgym_judges_each_model_by_the_tables_figures(table, tiny_lm, tmp_path):
    regions = ["The old", "dog fell", ",", "Mary said"]
    rows = table("--region-mark", "|", "--unit", "region", stdin="|".join(regions))
    figures = [column(rows, name) for name in ("surprisal", *ADDED)]
    formulas = [
        " & ".join(
            f"(({n};%a%) - {each[n - 1]}) < .01 & (({n};%a%) - {each[n - 1]}) > -.01"
            for n in (2, 3)
        )
        for each in figures
    ]
    numbered = [{"region_number": n, "content": text} for n, text in enumerate(regions, 1)]
    items = [{"conditions": [{"condition_name": "a", "regions": numbered}]}]
    (tmp_path / "s.json").write_text(json.dumps({"predictions": formulas, "items": items}))
    command = ("syntaxgym", tmp_path, "--lm", tiny_lm(), "--beam", 5)
    [report] = run(*command, "--json").records
    found = [each["predictions"]["s"] for each in (report, report["lm"], report["mixed"])]
    assert found == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    assert "score 1.000 (parser), 0.000 (lm), 0.000 (mixed) over 1" in run(*command).out
    assert run(*command, "-m", "none", "--json").records == [{"lm": report["lm"]}]


def test_the_explorer_shows_the_tables_figures(table, tiny_lm):
    page = run("explore", FIRST, "The dog fell.", "--lm", tiny_lm(), "--beam", 5).out
    rows = table("--unit", "token", stdin=f"{FIRST}\nThe dog fell.")
    told = re.findall(r"Language model: (\S+) bits. Mixture: (\S+) bits", page)
    assert told == [tuple(f"{row[name]:.1f}" for name in ADDED) for row in rows]
    assert re.findall(r'class="lm"[^>]*>([^<]*)', page) == [lm for lm, _ in told]
    parser = gardenpath.parser.load("english-incremental")
    assert str(parser.explore(FIRST, "The dog fell.", beam=5, lm=tiny_lm())) == page
