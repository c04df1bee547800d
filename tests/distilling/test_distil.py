import json
from pathlib import Path

import pytest
from commands import run, toy_lines
from toy_settings import SMALL
from toy_treebank import toy_trees

import gardenpath
from gardenpath import GardenpathError, Tree, read_trees
from gardenpath.decoding.pipeline import Pipeline
from gardenpath.distilling import pieces
from gardenpath.distilling.teacher import Teacher
from recipes import silver, wordless


@pytest.fixture(scope="module")
def weak(toy_files, tmp_path_factory):
    path, dev = tmp_path_factory.mktemp("weak") / "weak.gp", toy_files[1]
    gardenpath.train(dev, dev, path, preset="lookahead", settings=SMALL, epochs=1)
    return path


@pytest.fixture
def distil(toy_model, weak, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pieces, "PIECE_TOKENS", 1000)
    Path("text.txt").write_text(toy_lines(400))
    common = ["--input", "lines", "--teacher", toy_model(), "--from", weak, "-o", "m.gp"]
    return lambda *more: run("distil", *common, "--epochs", "1", "--set=learning_rate=0.01", *more)


def lines_of(part):
    paths = Path("m.gp.distil/text", part).iterdir()
    return [line for path in paths for line in path.read_text().splitlines()]


def test_the_student_comes_nearer_to_the_teacher_on_text_that_it_never_saw(distil):
    done = distil("text.txt", "--epochs", "3")
    facts = json.loads(run("info", "m.gp", "--json").out)
    before, after = facts["agreement"].values()
    assert done.status == 0 and f"F1 {before:.2f} before, {after:.2f} after" in done.out
    assert after > before + 10 and "will take about" in done.err
    assert (facts["teacher"], facts["from"]) == ("incremental.gp", "weak.gp")
    train, dev, test = (set(lines_of(part)) for part in ("train", "dev", "test"))
    assert not (train & dev or train & test or dev & test)
    assert train | dev | test == set(toy_lines(400).splitlines())
    assert facts["data"]["gold"]["trees"] == len(lines_of("train"))


def test_a_stopped_run_labels_only_what_is_left_and_gives_the_same_model(distil, monkeypatch):
    assert distil("text.txt", "-o", "unbroken.gp").status == 0
    parse, batches = Pipeline.parse, []

    def stopping(pipeline, batch, *rest):
        batches.append(batch[0].where)
        if "000002" in batches[-1] and batches.count(batches[-1]) == 1:
            raise KeyboardInterrupt
        return parse(pipeline, batch, *rest)

    monkeypatch.setattr(Pipeline, "parse", stopping)
    assert distil("text.txt", "--threads", "1").status == 130 and not Path("m.gp").exists()
    assert distil("text.txt").status == 0
    assert sum("train/000000" in Path(where).as_posix() for where in batches) == 1
    assert Path("m.gp").read_bytes() == Path("unbroken.gp").read_bytes()
    assert "already trained" in distil("text.txt").err


def test_a_changed_text_replaces_the_old_one_s_trees(distil, toy_files):
    assert distil("text.txt").status == 0
    Path("text.txt").write_text(toy_lines(300, seed=9) + "dog " * 101)
    done = distil("text.txt", "--gold", toy_files[1])
    assert "left out 1 sentence of more than 100 tokens (the first: text.txt, line 301)" in done.err
    labelled = [" ".join(tree.leaves()) for tree in read_trees("m.gp.distil/trees/train")]
    assert sorted(labelled) == sorted(lines_of("train"))
    assert set(labelled) <= set(toy_lines(300, seed=9).splitlines())
    data = json.loads(run("info", "m.gp", "--json").out)["data"]
    assert (data["gold"]["trees"], data["extra"]["trees"]) == (40, len(labelled))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.txt"], "cannot read absent.txt"),
        (["text.txt", "-o", "text.txt"], "same file as the input"),
        (["text.txt", "-o", "absent/m.gp"], "a folder that exists"),
        (["text.txt", "--set", "hidden=9"], "do not set hidden"),
        (["text.txt", "--epochs", "0"], "epochs must be"),
        (["text.txt", "--beam", "0"], "beam must be"),
        (["text.txt", "--gold", "text.txt"], "expected a tree"),
        (["text.txt", "--teacher", "absent"], "no model file absent"),
        (["text.txt", "--work", "."], "has other files"),
        (["text.txt", "--work", "text.txt"], "has other files"),
        (["."], "one inside the other"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(distil, arguments, message):
    done = distil(*arguments)
    assert done.status == 1 and message in done.err
    assert [path.name for path in Path().iterdir()] == ["text.txt"]


def test_too_little_text_is_refused_before_labelling(distil):
    Path("text.txt").write_text(toy_lines(8) * 100)
    done = distil("text.txt")
    assert done.status == 1 and "too little text" in done.err and "labelling" not in done.err


def test_stored_labels_give_the_trees_back_with_the_text(tmp_path):
    odd = Tree.from_string("(TOP (NP (-LRB- -LRB-) (NN dog) (HYPH /) (CD 1/2) (-RRB- -RRB-)))")
    trees = [*toy_trees(30, seed=1), odd, odd]
    sentences = [" ".join(tree.leaves()).replace(" .", ".") for tree in trees[:-2]]
    text, packed, output = (tmp_path / name for name in ("text", "labels.bz2", "trees"))
    text.write_text("\n\nNot labelled.  ".join([*sentences, "(dog/1/2)(dog /\r\n1/2 )"]))
    assert wordless.pack([*trees, trees[0]], text, packed) == 1
    wordless.unpack(packed, text, output)
    assert list(read_trees(output)) == trees
    text.write_text("Another text.")
    with pytest.raises(GardenpathError, match="another text"):
        wordless.unpack(packed, text, output)


def test_the_recipe_labels_a_text_that_has_no_stored_labels(toy_model, tmp_path):
    (text := tmp_path / "toy.txt").write_text(toy_lines(20).replace("\n", "\n\n"))
    teacher = Teacher(toy_model(), tmp_path / "work", {})
    trees = list(read_trees(silver.write_silver(text, tmp_path / "out", lambda: teacher, False)))
    expected = gardenpath.load(toy_model()).parse_many(toy_lines(20).splitlines())
    assert list(map(str, trees)) == list(map(str, expected))


def test_a_second_sample_takes_only_what_the_first_left(tmp_path):
    text = tmp_path / "prose.txt"
    text.write_text("".join(f"{number}{' word' * 299}\n\n" for number in range(20)))
    first, second = silver.sample(text, 1), silver.sample(text, 2, past=1)
    assert (len(first), len(second)) == (4, 6)
    assert sorted(first + second) == sorted(silver.sample(text, 3))


def test_more_labels_are_for_other_sentences_and_in_a_file_of_their_own(
    toy_model, tmp_path, monkeypatch
):
    lines = dict.fromkeys(toy_lines(500).splitlines())
    (text := tmp_path / "toy.txt").write_text("\n\n".join(lines))
    monkeypatch.setitem(silver.SAMPLES, "toy", 1)
    monkeypatch.setitem(silver.MORE, "toy", 1)
    teacher = Teacher(toy_model(), tmp_path / "work", {})
    first, second = (
        set(read_trees(silver.write_silver(text, tmp_path / "out", lambda: teacher, False, more)))
        for more in (False, True)
    )
    assert first and second and not first & second
