import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tree_strategies import seeded

import gardenpath
from gardenpath import GardenpathError
from gardenpath.cli.main import main
from gardenpath.incremental.syntaxgym.formulas import Formula, Region
from gardenpath.incremental.syntaxgym.reading import Condition
from gardenpath.incremental.syntaxgym.suites import read_suites
from gardenpath.text.conventions import Conventions

VALUES = {Region(1, "a"): 1.0, Region(2, "no-gap"): 2.0, Region(None, "a"): 1000.0}


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        ("(1;%a%) < (2;%no-gap%)", True),
        ("( 1 ; %a% )>(2;%no-gap%)", False),
        ("5 - 2 - 1 = 2", True),
        ("5 - [2 - 1] = 4", True),
        ("((1;%a%) + 1.5) > (2;%no-gap%) & [.5 < 1e0]", True),
        ("(1;%a%) - (2;%no-gap%) > -1.5", True),
        ("1 < 2 | 1 < 2 & 2 < 1", False),
        ("2 < 1 & 1 < 2 | 1 < 2", True),
        ("1.001 = (1;%a%)", True),
        ("1.0011 = (1;%a%)", False),
        ("1000.01 = (*;%a%)", True),
        ("1000.012 = (*;%a%)", False),
        pytest.param("[" * 5000 + "1" + "+1]" * 5000 + "=5001", True, id="deep"),
    ],
)
def test_formulas(formula, truth):
    assert Formula(formula).holds(VALUES.__getitem__) is truth


@pytest.mark.parametrize(
    "formula",
    ["", "1", "1 <", "1 < 2 < 3", "1 & 2", "[1 < 2)", "[1 < 2", "1 < 2]", "(1;a) < 2", "1 2 <"],
)
def test_bad_formulas(formula):
    with pytest.raises(GardenpathError):
        Formula(formula)


@seeded
@given(st.lists(st.sampled_from([*"[]()+-<>=&| ;%*.e", "1", "(1;%a%)", "1<2", "٣", "os"])))
def test_a_formula_gives_a_verdict_or_our_error(parts):
    with suppress(GardenpathError):
        assert Formula("".join(parts)).holds(lambda region: 1.0) in (True, False)


def region_tokens(regions, conventions):
    condition = Condition.of("", regions, conventions)
    return list(zip(condition.regions, condition.tokens, strict=True))


def test_a_sentence_is_cut_as_a_whole():
    regions = {1: "Ask Dr.", 2: "", 3: " Lee's dog", 4: ",", 7: "now."}
    expected = [(1, "Ask"), (1, "Dr."), (3, "Lee"), (3, "'s"), (3, "dog"), (4, ",")]
    assert region_tokens(regions, Conventions()) == [*expected, (7, "now"), (7, ".")]


def test_control_characters_in_a_region_are_spaces():
    regions = {1: "\x1b[32mDogs\x1b[0m", 2: "bark\0"}
    assert region_tokens(regions, Conventions()) == [(1, "Dogs"), (2, "bark")]


def suite(name, formulas, *items, metric="sum"):
    def conditions(item):
        for condition, text in zip(("good", "bad"), item, strict=True):
            regions = enumerate(text.split("|"), 1)
            regions = [{"region_number": n, "content": content} for n, content in regions]
            yield {"condition_name": condition, "regions": regions}

    return {
        "meta": {"name": name, "metric": metric},
        "predictions": [{"type": "formula", "formula": formula} for formula in formulas],
        "items": [{"conditions": list(conditions(item))} for item in items],
    }


RIGHT, WRONG = ("the dog|fell", "the dog|the the"), ("the dog|zzyzx", "the dog|fell")
LOWER = "(2;%good%) < (2;%bad%)"


def test_the_report(toy_model, tmp_path, capsys):
    rows = gardenpath.load(toy_model()).surprisal("the dog fell")
    the, dog, fell = (row["surprisal"] for row in rows)
    suites = [
        suite("number_x", [LOWER], RIGHT, RIGHT, RIGHT, WRONG),
        suite("number_y", [LOWER, "1 > 2"], RIGHT),
        suite("sums", [f"(1;%good%) = {the + dog} & (*;%good%) = {the + dog + fell}"], RIGHT),
        suite("means", [f"(1;%good%) = {(the + dog) / 2}"], RIGHT, metric="mean"),
        suite("fgd-embed3", [LOWER], RIGHT),
    ]
    for number, each in enumerate(suites):
        (tmp_path / f"{number}.json").write_text(json.dumps(each))
    argv = ["syntaxgym", str(tmp_path), str(tmp_path / "0.json"), "-m", str(toy_model())]
    assert main([*argv, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    expected = {"number_x": 0.75, "number_y": 1, "sums": 1, "means": 1, "fgd-embed3": 1}
    assert report["suites"] == expected
    assert report["circuits"] == {"agreement": 0.875}
    assert report["predictions"]["number_y"] == [1, 0]
    assert report["score"] == 3.75 / 4
    assert report["unknown"]["number_x"] == 0.25
    assert main(argv) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert "score 0.938 over 4 suites; 14% of items" in printed
    assert "prediction 2 0.000 (not in the score)" in printed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "a suite is JSON"),
        pytest.param("[" * 100_000, "a suite is JSON", id="deep"),
        ("[]", "has 'items' here"),
        (json.dumps(suite("s", ["(3;%good%) > 0"], RIGHT)), "no region 3 in 'good'"),
        (
            json.dumps(suite("s", ["(1;%god%) > 0"], RIGHT)),
            "no condition 'god', only 'good', 'bad'",
        ),
        (json.dumps(suite("s", ["exit()"], RIGHT)), "prediction 1: cannot read the formula"),
        (json.dumps(suite("s", [LOWER], RIGHT, metric="max")), "sum or mean"),
    ],
)
def test_bad_suites(tmp_path, text, message):
    (tmp_path / "s.json").write_text(text)
    with pytest.raises(GardenpathError, match=rf"s\.json.*{message}"):
        read_suites([tmp_path])


@seeded
@given(st.data())
def test_a_damaged_suite_gives_a_suite_or_our_error(tmp_path_factory, data):
    stored = owner = suite("s", [LOWER], RIGHT)
    while True:
        key = data.draw(st.sampled_from(list(owner) if type(owner) is dict else range(len(owner))))
        if not isinstance(owner[key], dict | list) or data.draw(st.integers(0, 4)) == 0:
            break
        owner = owner[key]
    owner[key] = data.draw(st.sampled_from([None, 1, 1.5, True, "", "\ud800", [], {}, [1], [{}]]))
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_text(json.dumps(stored))
    with suppress(GardenpathError):
        assert read_suites([path])[0].items


def test_the_published_suites_are_read(shared):
    suites = read_suites([shared / "syntaxgym"])
    assert len(suites) == 34 and all(each.items and each.predictions for each in suites)
