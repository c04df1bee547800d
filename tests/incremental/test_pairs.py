import csv
import json

import pytest
from commands import run

import gardenpath
from gardenpath.incremental.pairs.scoring import accuracy

PAIRS = [
    ("order", "The dog saw a cat.", "Dog the saw cat a."),
    ("order", "It fell, and we left.", "Fell it, we and left."),
    ("swapped", "Cat a saw I.", "I saw a cat."),
]

pytestmark = pytest.mark.usefixtures("loading_once")


def sheet(header="paradigm,good,bad", delimiter=","):
    rows = (delimiter.join(f'"{cell}"' for cell in pair) for pair in PAIRS)
    return "\n".join([header, *rows, ""])


def blimp():
    keys = ("UID", "sentence_good", "sentence_bad")
    return "".join(json.dumps(dict(zip(keys, pair, strict=True))) + "\n" for pair in PAIRS)


def scored(tmp_path, name, text, *flags):
    (tmp_path / name).write_text(text, "utf-8")
    return run("pairs", tmp_path / name, "--beam", 5, *flags)


@pytest.mark.parametrize(
    ("name", "text", "flags"),
    [
        ("a.csv", sheet(), ()),
        ("a.jsonl", blimp(), ("--threads", 2)),
        ("a.csv", "\ufeffMy pairs\r\n\r\n" + sheet("Paradigm;Good;BAD", ";") + ";;\n", ()),
        ("a.txt", sheet("UID\tsentence_good\tsentence_bad", "\t"), ()),
        ("a.csv", sheet("kind,a,b"), ("--good", "a", "--bad", "b", "--paradigm", "kind")),
    ],
)
def test_each_layout_gives_the_same_report(tmp_path, name, text, flags):
    [report] = scored(tmp_path, name, text, "--json", *flags).records
    assert (report["right"], report["pairs"], report["accuracy"]) == (2, 3, 2 / 3)
    by_paradigm = {name: each["accuracy"] for name, each in report["paradigms"].items()}
    assert by_paradigm == {"order": 1, "swapped": 0}


def test_the_printed_report_and_the_table_of_pairs(tmp_path, tiny_lm):
    flags = ("--lm", tiny_lm(), "-o", tmp_path / "out.csv")
    done = scored(tmp_path, "mine.csv", sheet("note,good,bad"), *flags)
    assert done.lines[0].split() == ["paradigm", "pairs", "parser", "lm", "mixed"]
    assert done.lines[1].split()[:5] == ["mine", "3", "0.667", "[0.208,", "0.939]"]
    parser = gardenpath.parser.load("english-incremental")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [(row["note"], row["good"], row["bad"]) for row in rows] == PAIRS
    for row in rows:
        for model in ("", "lm_", "mixed_"):
            name = f"{model}surprisal"
            good, bad = (
                sum(word[name] for word in parser.surprisal(row[side], beam=5, lm=tiny_lm()))
                for side in ("good", "bad")
            )
            found = [float(row[f"{side}_{name}"]) for side in ("good", "bad")]
            assert found == pytest.approx([good, bad], abs=0.01)
            assert row[f"{model}right"] == str(int(good < bad))


def test_wilsons_interval():
    assert accuracy([True] * 81 + [False] * 182)["interval"] == pytest.approx(
        [0.2553, 0.3662], 1e-3
    )
    assert accuracy([False] * 20 + [None])["interval"] == pytest.approx([0, 0.1611], abs=1e-4)
    assert accuracy([None])["accuracy"] is None


def test_a_tie_is_wrong():
    done = run("pairs", "--beam", 5, "--json", stdin="good,bad\nIt fell.,It fell.\n")
    assert done.records[0]["accuracy"] == 0 and "line 2: the two sentences are the same" in done.err


def test_only_a_language_model_scores_another_language(tmp_path, tiny_lm):
    good = "Wir sind gestern mit dem Zug gefahren und das Wetter war leider sehr schlecht."
    text = f"good,bad\n{good},{good.replace('sind', 'ist')}\n"
    assert "is in German" in scored(tmp_path, "a.csv", text).err
    [report] = scored(tmp_path, "a.csv", text, "--lm", tiny_lm(), "--json").records
    assert (report["accuracy"], report["unscored"], report["lm"]["pairs"]) == (None, 1, 1)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "a.csv",
            sheet("x,y,z"),
            "no column 'good'. Its columns are 'x', 'y', 'z': name one with --good",
        ),
        ("a.csv", sheet("x,good,z"), "name one with --bad"),
        ("a.csv", sheet("good,bad,bad"), "several columns are called 'bad'"),
        ("a.csv", "good,bad\nIt fell.,\n", "line 2: 'bad' holds no text"),
        ("a.csv", "good,bad\n", "holds no pairs"),
        ("a.jsonl", '{"good": "It fell.", "bad": ["It"]}', "'bad' holds no text"),
        ("a.jsonl", blimp() + "{", "line 4: this is not JSON"),
        ("a.md", "good bad", "neither a sheet nor JSON Lines"),
    ],
)
def test_bad_files(tmp_path, name, text, message):
    done = scored(tmp_path, name, text)
    assert done.status == 1 and message in done.err and not done.out


def test_the_input_is_not_overwritten(tmp_path):
    done = scored(tmp_path, "a.csv", sheet(), "-o", tmp_path / "a.csv")
    assert done.status == 1 and (tmp_path / "a.csv").read_text() == sheet()


def test_blimps_own_files(shared):
    path = shared / "blimp" / "determiner_noun_agreement_1.jsonl"
    [report] = run("pairs", path, "--beam", 5, "--json").records
    assert list(report["paradigms"]) == [path.stem] and report["interval"][0] > 0.5


@pytest.mark.parametrize("bad", ["*It fell.", "* It fell.", "??It fell.", "#It fell.", "It *fell."])
def test_a_mark_of_judgement_does_not_decide_a_pair(tmp_path, bad):
    text = f"Good sentence,Bad sentence\nFell it.,{bad}\n"
    [row] = csv.DictReader(scored(tmp_path, "a.csv", text, "-o", "-").lines, delimiter="\t")
    assert (row["bad"], row["right"]) == ("It fell.", "0")
