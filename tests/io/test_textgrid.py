import pytest
from commands import run

import gardenpath
from gardenpath import GardenpathError, GardenpathWarning

pytest.importorskip("praatio")

WORDS = ["", "mary", "<sil>", "didn't", "sp", "see", "{BR}", "the", "café", "[noise]"]
SPOKEN = [("mary", 0.5, 1), ("didn't", 1.5, 2), ("see", 2.5, 3), ("the", 3.5, 4), ("café", 4, 4.5)]


def textgrid(short=False, **tiers):
    """Each interval takes half a second."""
    end = max(map(len, tiers.values())) / 2
    lines = [
        'File type = "ooTextFile"',
        'Object class = "TextGrid"',
        "",
        "xmin = 0",
        f"xmax = {end}",
    ]
    lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, (name, labels) in enumerate(tiers.items(), 1):
        lines += [f"item [{number}]:", 'class = "IntervalTier"', f'name = "{name}"', "xmin = 0"]
        lines += [f"xmax = {len(labels) / 2}", f"intervals: size = {len(labels)}"]
        for n, label in enumerate(labels):
            lines += [f"intervals [{n + 1}]:", f"xmin = {n / 2}", f"xmax = {(n + 1) / 2}"]
            lines.append(f'text = "{label}"')
    if short:
        kept = (line for line in lines[2:] if not line.endswith(":"))
        lines[2:] = [line.split("= ")[-1].removeprefix("tiers? ") for line in kept]
    return "\n".join(lines)


def saved(tmp_path, content, encoding="utf-8"):
    (path := tmp_path / "talk.TextGrid").write_bytes(content.encode(encoding))
    return path


@pytest.mark.parametrize("short", [False, True])
@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("utf-8-sig", "\n\n")]
)
def test_words_and_times_without_pauses(tmp_path, short, encoding, end):
    content = textgrid(short, phones=["m", "e"], words=WORDS).replace("\n", end)
    [document] = gardenpath.read_documents(saved(tmp_path, content, encoding))
    assert document.text == "mary didn't see the café"
    assert [(document.text[at:].split()[0], *times) for at, *times in document.timings] == SPOKEN


def test_the_choice_of_tier(tmp_path):
    path = saved(tmp_path, textgrid(Ann=["yes"], Bo=["no"]))
    for tier, text in (("bo", "no"), ("1", "yes")):
        assert [each.text for each in gardenpath.read_documents(path, tier=tier)] == [text]
    for tier, fault in ((None, "several tiers"), ("Cy", "no tiers of intervals called 'Cy'")):
        with pytest.raises(GardenpathError, match=f"{fault}; give --tier .*: 1 'Ann', 2 'Bo'"):
            list(gardenpath.read_documents(path, tier=tier))
    assert "--tier needs a TextGrid" in run("parse", "--tier", "words", stdin="Yes.").err
    assert "--input textgrid" in run("parse", stdin=path.read_text()).err


def test_marks_silences_and_words_that_look_like_pauses(tmp_path):
    words = ["silence", ",", "<unk>", "fell.", *[""] * 6, "(0.4) spin"]
    [document] = gardenpath.read_documents(saved(tmp_path, textgrid(words=words)))
    assert document.text == "silence, <unk> fell.\n\nspin"


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("xmin = 1.5", "xmin = 0.2", "interval 4, from 0.2 to 2 s, is out of order"),
        ("xmin = 0.0", "xmin = -0.5", "times before 0"),
        ("xmin = 1.5", "xmin = 1,5", "damaged"),
        ('"TextGrid"', '"Pitch"', "does not begin as a TextGrid"),
    ],
)
def test_bad_files(tmp_path, old, new, fault):
    with pytest.raises(GardenpathError, match=fault):
        list(gardenpath.read_documents(saved(tmp_path, textgrid(words=WORDS).replace(old, new))))


def test_a_file_that_was_cut_short(tmp_path):
    content = textgrid(True, words=WORDS).partition('"the"')[0]
    with pytest.warns(GardenpathWarning, match="words may be lacking"):
        list(gardenpath.read_documents(saved(tmp_path, content)))


def test_surprisal_gives_each_word_its_times(tmp_path, toy_model):
    def rows(*arguments, **keywords):
        done = run(
            "surprisal", "-m", toy_model(), "--beam=3", "--format=json", *arguments, **keywords
        )
        return done.records, done.err

    found, warnings = rows(saved(tmp_path, textgrid(words=WORDS)))
    assert [(row["token"], row["onset"], row["offset"]) for row in found] == SPOKEN and not warnings
    typed, _ = rows(stdin="mary didn't see the café")
    assert [row["surprisal"] for row in found] == [row["surprisal"] for row in typed]
    found, _ = rows(tmp_path / "talk.TextGrid", "--unit=token", "--end")
    assert [row["onset"] for row in found] == [0.5, 1.5, 1.5, 2.5, 3.5, 4, None]
    found, warnings = rows(saved(tmp_path, textgrid(words=["mary", "saw john"])))
    assert [(row["onset"], row["offset"]) for row in found] == [(0, 0.5), (0.5, None), (None, 1)]
    assert "several words" in warnings


def test_several_recordings_are_told_apart(tmp_path, toy_model):
    first = saved(tmp_path, textgrid(words=["mary", "fell"])).rename(tmp_path / "a.TextGrid")
    second = saved(tmp_path, textgrid(words=["john"]))
    done = run("surprisal", "-m", toy_model(), "--beam=3", "--format=json", first, second)
    assert [row["source_file"] for row in done.records] == list(map(str, (first, first, second)))


def test_the_pause_marks_of_other_aligners(tmp_path):
    marks = ["sp1", "silB", "_SIL_", "SIL_S", "h#", "NSN", "br", "lg", "sentence_end"]
    words = ["silk", "spa", "brr", "silo"]
    [document] = gardenpath.read_documents(saved(tmp_path, textgrid(words=marks + words)))
    assert document.text.split() == words
    with pytest.warns(GardenpathWarning, match="the tier 'words' has no words"):
        list(gardenpath.read_documents(saved(tmp_path, textgrid(words=marks))))


@pytest.mark.parametrize("short", [False, True])
@pytest.mark.parametrize("time", ["2.5e-05", "1e-05", "-1.3e-17"])
def test_a_time_with_an_exponent(tmp_path, short, time):
    content = textgrid(short, words=["yes"]).replace("0.0\n", f"{time}\n")
    [document] = gardenpath.read_documents(saved(tmp_path, content))
    assert document.timings == [(0, pytest.approx(float(time), abs=1e-9), 0.5)]
