"""The models that ship in the package."""

import json
import math
import os
import re
from pathlib import Path

import pytest
import spacy
from commands import run

import gardenpath
from gardenpath import GardenpathError
from gardenpath.evaluation.scoring import score_trees
from gardenpath.model.storage import model_path
from gardenpath.parser import model_of, open_pipeline
from recipes.credits import CREDITS
from recipes.masc import mend

MEGABYTES = {"english": 15, "english-incremental": 20, "english-large": 10}
OTHER_LANGUAGES = ("dutch", "french", "icelandic", "indonesian", "japanese", "spanish")
MEGABYTES |= dict.fromkeys(OTHER_LANGUAGES, 5)
needs_hub = pytest.mark.skipif(
    not os.environ.get("GARDENPATH_TEST_HUB"), reason="downloads an encoder"
)


@pytest.mark.parametrize(("name", "megabytes"), MEGABYTES.items())
def test_a_model_stays_small(name, megabytes):
    assert model_path(name).stat().st_size <= megabytes * 10**6


def test_the_models_leave_room_in_a_wheel_of_80_megabytes():
    assert sum(path.stat().st_size for path in model_path("english").parent.iterdir()) < 74 * 10**6


def test_info_lists_the_models_and_what_each_downloads():
    rows = {line.split()[0]: line.split()[1:] for line in run("info").lines[1:]}
    assert rows.keys() == MEGABYTES.keys()
    assert (rows["english"][-1], rows["spanish"][3]) == ("nothing", "FacebookAI/xlm-roberta-base")
    assert all(row[0] == name.partition("-")[0] for name, row in rows.items())
    [(key, listed)] = json.loads(run("info", "--json").out).items()
    assert (key, [model["name"] for model in listed]) == ("bundled", list(rows))


@pytest.mark.parametrize(
    "path", sorted(model_path("english").parent.iterdir()), ids=lambda p: p.name
)
def test_info_the_recipes_and_the_notice_give_the_same_credit(path):
    described = json.loads(run("info", path.stem, "--json").out)
    passes = {".labeller": "bundled_function_tags", ".converter": "bundled_dependencies"}
    described = described[passes[path.suffix]] if path.suffix in passes else described
    assert {key: described[key] for key in ("licence", "credit")} == CREDITS[path.name]
    notice = (Path(__file__).parents[2] / "NOTICE").read_text("utf-8")
    [section] = (" ".join(s.split()) for s in notice.split("\n\n") if path.name in s.split()[:3])
    assert all(text in section for text in (described["licence"], *described["credit"]))


def test_the_readme_shows_real_output():
    readme = (Path(__file__).parents[2] / "README.md").read_text("utf-8")
    text = re.search(r'echo "(.+)" \| gardenpath parse', readme)[1]
    trees = run("parse", stdin=text).lines
    assert len(trees) == 2
    assert "\n".join(trees) in readme


@pytest.mark.parametrize("name", ["english", "english-incremental"])
def test_naming_a_model_s_own_default_changes_nothing(name):
    parser = gardenpath.load(name)
    own, usual = vars(model_of(parser).config.search), open_pipeline(parser).settings
    assert usual.margin == own["margin"] > 0
    for options in (*({key: value} for key, value in own.items()), own, {"k_best": 1}):
        assert open_pipeline(parser, **options).settings == usual
    reranked = {"beam": own["beam"], "rerank": "english-incremental"}
    for options in ({"beam": own["beam"] + 1}, {"k_best": 2}, reranked):
        assert open_pipeline(parser, **options).settings.margin == math.inf


def test_the_default_model_sends_word_by_word_calls_to_the_other():
    with pytest.raises(GardenpathError, match="english-incremental"):
        gardenpath.load().start()


@pytest.mark.parametrize(
    ("name", "options", "least"),
    [
        ("english", {}, 89.7),
        ("english-incremental", {"margin": 0}, 89),
        ("english", {"rerank": "english-incremental"}, 90.3),
    ],
)
def test_accuracy_on_masc(shared, name, options, least):
    gold = list(map(mend, gardenpath.read_trees(shared / "treebanks" / "masc" / "dev.trees")))
    found = gardenpath.load(name).parse_many((tree.leaves() for tree in gold), **options)
    assert score_trees(gold, list(found)).f1 >= least


@pytest.mark.parametrize(
    "name", ["english", "english-incremental", pytest.param("english-large", marks=needs_hub)]
)
def test_a_question_about_the_subject_has_its_clause(name):
    text = "Which trains stop here? Who left the gate open? What makes bread rise?"
    for parse in gardenpath.load(name).parse_text(text):
        [question] = parse.children
        assert [child.label for child in question.children] == ["WHNP", "SQ", "."]


@needs_hub
def test_english_large_is_well_ahead(shared):
    trees = list(gardenpath.read_trees(shared / "treebanks" / "masc" / "dev.trees"))
    gold = [mend(tree) for tree in trees[::10]]
    small, large = (
        score_trees(gold, list(gardenpath.load(name).parse_many(t.leaves() for t in gold))).f1
        for name in ("english", "english-large")
    )
    assert large > max(small + 2, 89)


@needs_hub
@pytest.mark.parametrize(
    ("name", "text", "label", "phrase", "head"),
    [
        ("spanish", "¿Dónde está el libro rojo? No lo sé.", "sn", "el libro rojo", "libro"),
        ("indonesian", "Dia membaca buku baru. Anaknya tidur.", "NP", "buku baru", "buku"),
        ("icelandic", "Hún las nýja bók. Hann kom 17. júní.", "NP", "nýja bók", "bók"),
        ("french", "J'ai lu le livre rouge. Qu'en dis-tu ?", "NP", "le livre rouge", "livre"),
        ("dutch", "Zij las het rode boek. Hij kwam op 3 mrt. 2020.", "np", "het rode boek", "boek"),
        ("japanese", "私の猫が庭で寝ている。犬は走った。", "NP", "私の猫", "猫"),
    ],
)
def test_another_language_from_running_text(name, text, label, phrase, head):
    first, _ = gardenpath.load(name).parse_text(text)
    assert (phrase, head) in [(each.text, each.head) for each in first.constituents(label)]
    assert head in run("parse", "-m", name, "--format", "draw", stdin=text).out
    found = run(
        "search",
        f"{label} <<# {head}",
        "--input",
        "text",
        "-m",
        name,
        "--format",
        "kwic",
        stdin=text,
    )
    assert f"[{phrase}]" in found.out
    nlp = spacy.blank("xx")
    nlp.add_pipe("gardenpath", config={"model": name})
    assert phrase in [span.text for span in next(nlp(text).sents)._.constituents]


@needs_hub
@pytest.mark.parametrize(
    "flags",
    [["complexity"], ["parse", "--function-tags"], ["parse", "--rerank", "english-incremental"]],
)
def test_what_is_only_for_english_says_so(flags):
    done = run(*flags, "-m", "spanish", stdin="Hola.")
    assert done.status == 1 and "english" in done.err.lower() and "spanish" in done.err
