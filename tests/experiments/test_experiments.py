import json
import re
import shutil

import pytest
from toy_treebank import toy_trees

import gardenpath
from experiments import paper
from experiments.claims import FAILED, HELD, NOISE, Claim, seed_noise
from experiments.splits import Split, wsj_split
from experiments.study import PAPER_PRESETS, Study, Trial
from gardenpath import Tree, read_trees
from gardenpath.cli.main import main as gardenpath_main
from gardenpath.evaluation.bootstrap import Comparison

BUDGET = ["--epochs", "1", "--set", "hidden=12", "--set", "embedding=8"]
BUDGET += ["--set", "learning_rate=0.1"]  # or the models would build no phrases


def noun_phrase(words):
    return Tree("TOP", [Tree("NP", [Tree("NN", ["dog"])] * words)])


def section(number):
    if number == 23:
        return [*toy_trees(8, number), noun_phrase(41), noun_phrase(101)]
    return toy_trees(8 if number > 21 else 1, number)


@pytest.fixture(scope="module")
def wsj(tmp_path_factory):
    """Generated trees in the layout and the dialect of the Penn Treebank's merged files."""
    folder = tmp_path_factory.mktemp("wsj")
    (folder / "MERGE.LOG").write_text("no trees here\n")
    for number in range(25):
        text = "".join(f"\n( {tree.children[0]} )\n" for tree in section(number))
        text = text.replace("(S (NP", "(S\n    (NP-SBJ-1")
        text = text.replace("(S (VP", "(S (NP-SBJ (-NONE- *-1))\n    (VP")
        (folder / f"{number:02}").mkdir()
        (folder / f"{number:02}" / f"wsj_{number:02}01.mrg").write_text(text)
    return folder


def run(wsj, folder, *options):
    paper.main(["--wsj", str(wsj), "-o", str(folder), *BUDGET, *map(str, options)])


@pytest.fixture(scope="module")
def finished(wsj, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    run(wsj, folder)
    return folder


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


def rows(folder, first_cell):
    lines = (folder / "tables.md").read_text("utf-8").splitlines()
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    return [row[1:] for row in cells if row[:1] == [first_cell]]


def parses(folder, trial):
    return folder / "parses" / f"{trial.name}.trees"


def evaluated(capsys, *arguments):
    capsys.readouterr()
    assert gardenpath_main(["eval", "--json", *map(str, arguments)]) == 0
    return json.loads(capsys.readouterr().out)


def measures(scores):
    return [f"{scores[name]:.2f}" for name in ("recall", "precision", "f1")]


def written(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("*/*")}


@pytest.mark.parametrize(("name", "dev"), [("paper", 24), ("usual", 22)])
def test_wsj_splits(wsj, name, dev):
    split = wsj_split(wsj, name)
    assert list(read_trees(split.train)) == [tree for n in range(2, 22) for tree in section(n)]
    assert list(read_trees(split.dev)) == section(dev)
    assert list(read_trees(split.test)) == section(23)


def test_every_preset_has_a_model_and_a_row(finished):
    assert len(PAPER_PRESETS) == 11
    assert len({path.read_bytes() for path in (finished / "models").iterdir()}) == 13
    for preset in PAPER_PRESETS:
        assert re.fullmatch(r"\d+\.\d\d", rows(finished, f"`{preset}`")[0][2])
    assert (finished / "speed.png").read_bytes().startswith(b"\x89PNG")


def test_sentences_over_100_words_are_left_out(finished):
    assert list(read_trees(finished / "test.trees")) == section(23)[:-1]


def test_table_1_is_what_eval_says(finished, capsys):
    for gold_tags in (False, True):
        trial = Trial("paper-freq20", "test", gold_tags=gold_tags)
        files = finished / "test.trees", parses(finished, trial)
        short, whole = evaluated(capsys, *files, "--max-length", 40), evaluated(capsys, *files)
        assert (short["sentences"], whole["sentences"]) == (8, 9)
        assert rows(finished, "`paper-freq20`")[gold_tags][1:] == measures(short) + measures(whole)


def test_table_2_is_what_eval_compare_says(finished, capsys):
    variant, baseline = parses(finished, Trial("paper-all-labels")), parses(finished, Trial())
    scores = evaluated(capsys, finished / "dev.trees", variant, "--compare", baseline)
    low, high = scores["compare"]["interval"]
    assert rows(finished, "`paper-all-labels`")[0][:5] == [
        *measures(scores),
        f"{scores['compare']['difference']:+.2f}",
        f"{low:+.2f} to {high:+.2f}",
    ]


def test_the_tags_only_model_gets_predicted_tags_unless_the_row_says_gold(wsj, copy):
    def tags(path):
        return [tree.pos() for tree in read_trees(path)]

    tagger, tags_only = (
        parses(copy, Trial(f"paper-{name}", "test")) for name in ("freq20", "tags")
    )
    tagger.write_text(tagger.read_text().replace("(DT ", "(JJ "))  # a tagger that errs
    tags_only.unlink()
    settings = {"epochs": "1", "hidden": "12", "embedding": "8", "learning_rate": "0.1"}
    Study(copy, wsj_split(wsj, "paper"), settings).parses(Trial("paper-tags", "test"))
    assert tags(tags_only) == tags(tagger) != tags(copy / "test.trees")
    with_gold = parses(copy, Trial("paper-tags", "test", gold_tags=True))
    assert tags(with_gold) == tags(copy / "test.trees")


def test_a_stopped_run_does_only_what_is_missing(wsj, finished, copy):
    lost = {*copy.glob("*/paper-head-word-*"), next(copy.glob("timings/*"))}
    for path in lost:
        path.unlink()
    before = written(copy)
    run(wsj, copy)
    assert {path for path, _ in written(copy).items() - before.items()} == lost
    assert (copy / "tables.md").read_bytes() == (finished / "tables.md").read_bytes()


def test_a_half_trained_model_is_not_taken_for_a_finished_one(toy_files, tmp_path, monkeypatch):
    study = Study(tmp_path, Split(*[[toy_files[1]]] * 3), {})
    (tmp_path / "models").mkdir()
    for suffix in (".gp", ".gp.checkpoint"):
        (tmp_path / "models" / f"{Trial().model}{suffix}").touch()
    monkeypatch.setattr(gardenpath, "train", lambda *_, **options: options)
    assert study.parser(Trial())["resume"]


def test_retime_redoes_only_the_timings_and_the_plot(wsj, copy, tmp_path):
    before = written(copy)
    run(wsj, copy, "--retime", "--plot", tmp_path / "images" / "speed.png")
    redone = {path for path, _ in written(copy).items() - before.items()}
    assert redone == set(copy.glob("timings/*"))
    assert len(redone) == 36
    assert (tmp_path / "images" / "speed.png").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--split", "usual"], "holds a run with other dev trees"),
        (["--epochs", "2"], "holds a run with other settings"),
        (["--set", "Min-Count=5"], "the experiments vary min_count"),
        (["--set", "hidden"], "KEY=VALUE"),
        (["--set", "hiden=3"], "no setting 'hiden'"),
        (["--epochs", "many"], "epochs must be a whole number"),
        (["--dev", "dev.trees"], "or else --wsj"),
        (["--wsj", "nowhere"], "has no section 02, 03"),
        (["--plot", "speed.pdf"], "the plot is a PNG"),
        (["--threads", "0"], "--threads must be from 1"),
    ],
)
def test_bad_options_get_a_message(wsj, finished, options, message):
    with pytest.raises(SystemExit, match=message):
        run(wsj, finished, *options)


@pytest.mark.parametrize(
    ("text", "message"), [("(S (NN dog)\n", r"test\.mrg, line 1"), ("", "test has no tree")]
)
def test_a_bad_test_file_is_refused_before_training(toy_files, tmp_path, text, message):
    (tmp_path / "test.mrg").write_text(text)
    files = ["--train", toy_files[0], "--dev", toy_files[1], "--test", tmp_path / "test.mrg"]
    with pytest.raises(SystemExit, match=message):
        paper.main([*map(str, files), "-o", str(tmp_path / "work")])
    assert not (tmp_path / "work" / "models").exists()


@pytest.mark.parametrize(
    ("small", "low", "high", "verdict"),
    [
        (False, 0.6, 1.4, HELD),
        (False, -1.4, -0.6, FAILED),
        (False, -0.1, 2.1, NOISE),  # the luck of the sentences
        (False, 0.3, 0.5, NOISE),  # the luck of training
        (True, -0.1, 0.2, HELD),
        (True, 0.2, 0.4, NOISE),
        (True, 0.35, 0.45, FAILED),
    ],
)
def test_verdicts(small, low, high, verdict):
    found = Comparison((low + high) / 2, (low, high), 0.01)
    assert Claim("", Trial(), Trial(), small).verdict(found, seed_noise=0.5) == verdict


def test_seed_noise_is_of_a_difference_between_two_runs():
    assert seed_noise([80.0, 81.0, 82.0]) == pytest.approx(2.83, abs=0.01)
