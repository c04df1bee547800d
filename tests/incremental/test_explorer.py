from xml.etree import ElementTree

import pytest

import gardenpath
from gardenpath import GardenpathError
from gardenpath.cli.main import main
from gardenpath.incremental.explorer.alignment import lined_up
from gardenpath.incremental.explorer.story import tell
from gardenpath.parser import open_reader
from gardenpath.text.cutting import Sentence

TOKENS = ["Mary", "saw", "the", "dog", "with", "a", "fork", "."]
HOSTILE = ["<script>alert(1)</script>", "&amp;", '"><img/src=x/onerror=alert(1)>', "日本語", "\x1b"]


@pytest.fixture(scope="module")
def parser(toy_model):
    return gardenpath.load(toy_model())


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page fetches anything, alerts or has an error."""
    tab, events = browser.new_page(viewport={"width": 1300, "height": 900}), []
    tab.on("pageerror", events.append)
    tab.on("console", events.append)
    tab.on("dialog", lambda dialog: (events.append(dialog), dialog.dismiss()))
    tab.on("request", lambda request: request.is_navigation_request() or events.append(request))

    def opened(path):
        tab.goto(path.as_uri())
        return tab

    yield opened
    tab.close()
    assert events == []


def test_the_story_agrees_with_the_states(parser):
    story = tell(open_reader(parser, 30), Sentence(TOKENS, "here"))
    state = parser.start(30)
    for number, step in enumerate(story.steps[:-1]):
        state = state.feed(step.token)
        analyses = state.analyses(30)
        assert step.increment.surprisal == state.surprisal
        assert all((each.tree, each.share) == analyses[each.rank - 1] for each in step.analyses)
        [winner] = [each for each in step.analyses if each.line == 0]
        assert winner.tree.pos() == story.lines[0].tree.pos()[: number + 1]
        assert winner.share == story.lines[0].shares[number]
        assert sum(line.shares[number] for line in story.lines) <= 1 + 1e-9
    assert story.lines[0].tree == state.finish()
    assert len(story.lines) > 1
    for rival in story.lines[1:]:
        assert not any(rival.shares[: rival.start]) and rival.shares[rival.start] > 0


def test_stepping_by_key_and_by_click(toy_model, parser, visit, tmp_path):
    path = tmp_path / "page.html"
    sentences = ["Mary saw the dog.", "John fell."]
    assert main(["explore", *sentences, "-o", str(path), "-m", str(toy_model())]) == 0
    tab = visit(path)
    first, _ = tab.locator("section").all()
    figures = [row["surprisal"] for row in parser.surprisal(sentences[0], unit="token", end=True)]
    assert first.locator(".bits").all_text_contents() == [f"{x:.1f}" for x in figures]

    def current():
        return tab.locator("[aria-current=step] .token").all_text_contents()

    assert current() == ["Mary", "John"]
    tab.keyboard.press("ArrowRight")
    assert current() == ["saw", "fell"]
    first.locator(".word").nth(3).click()
    assert current() == ["dog", "fell"]
    tree = first.locator(".tree:visible").first
    assert tree.locator(".leaves text").all_text_contents() == ["Mary", "saw", "the", "dog"]
    assert tree.locator("text.open").all_text_contents() == ["S", "VP", "NP"]
    tab.keyboard.press("End")
    assert tab.locator(".tree:visible text.open").count() == 0
    tab.get_by_label("Previous word").click()
    assert current() == [".", "."]


@pytest.mark.parametrize(
    "rows",
    [
        ["the dog _ _ fed fell", "the dog that was fed fell"],
        ["the dog that was fed fell", "the dog _ _ fed fell"],
        ["the key was lost", "the keys were lost"],
        ["as he ate _ _ it fell", "as he ate , _ it fell", "as he sat , so it fell"],
    ],
)
def test_conditions_line_up_by_their_shared_words(rows):
    conditions = [row.replace("_", "").split() for row in rows]
    columns = lined_up(conditions)
    for number, (row, words) in enumerate(zip(rows, conditions, strict=True)):
        assert [words[c[number]] if number in c else "_" for c in columns] == row.split()


def test_an_item_fits_the_window_and_is_saved(parser, visit, tmp_path):
    rest = "near the telescope with a fork saw the big dog in the park."
    long = " ".join(["Mary saw the dog and"] * 12) + " John fell."
    page = parser.explore(f"The dog {rest}", f"The dog that was {rest}", long, beam=5)
    (path := tmp_path / "page.html").write_text(str(page), "utf-8")
    tab = visit(path)
    tab.keyboard.press("End")
    item, wrapped = tab.locator("section").all()
    boxes = "all => all.map(each => each.getBoundingClientRect().toJSON())"
    shown = tab.locator(".token, .axes").evaluate_all(boxes)
    assert all(box["left"] >= 0 and box["right"] <= 1300 and box["height"] > 11 for box in shown)
    assert item.locator(".axes").count() == 2 and wrapped.locator(".axes").count() > 1
    above, below = item.locator(".token", has_text="saw").evaluate_all(boxes)
    assert above["x"] == below["x"] and above["y"] < below["y"]

    item.locator(".word", has_text="that").click()
    assert item.locator(".step:visible > p b").all_inner_texts() == ["dog", "that"]
    for button, words in (("figure", "telescope"), ("tree", "dog")):
        with tab.expect_download() as saving:
            item.locator(f"[data-save={button}]:visible").first.click()
        saved = ElementTree.parse(saving.value.path())
        assert words in [each.text for each in saved.iter("{http://www.w3.org/2000/svg}text")]


def test_the_figures_as_a_file(toy_model, tmp_path):
    path = tmp_path / "figure.SVG"
    assert (
        main(["explore", "Mary saw <b> &amp; \x01.", "-o", str(path), "-m", str(toy_model())]) == 0
    )
    texts = [each.text for each in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]
    assert {"Mary saw <b> &amp; \\x01.", "Mary", "surprisal (bits)"} <= set(texts)


def test_in_a_notebook_text_stays_text(parser, visit, tmp_path):
    path = tmp_path / "notebook.html"
    path.write_text(f"<meta charset=utf-8>{parser.explore(HOSTILE, beam=5)._repr_html_()}", "utf-8")
    frame = visit(path).frame_locator("iframe")
    frame.locator(".word").nth(2).click()
    assert frame.locator(".token").all_text_contents() == [*HOSTILE[:-1], "\\x1b", "end"]
    assert frame.locator(".tree:visible .leaves text").nth(2).text_content() == HOSTILE[2]
    assert (frame.locator("script").count(), frame.locator("img").count()) == (1, 0)


@pytest.mark.parametrize("sentences", [[], [" "], ["dog " * 201], ["dog"] * 51])
def test_limits(parser, sentences):
    with pytest.raises(GardenpathError, match="page takes"):
        parser.explore(*sentences)
