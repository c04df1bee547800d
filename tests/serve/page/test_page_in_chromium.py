"""Each of the page's jobs, done in a browser."""

import csv
import io
from concurrent.futures import Future
from xml.etree import ElementTree

import pytest
from commands import run
from python_calamine import CalamineWorkbook

from gardenpath import Tree, read_trees

HOSTILE = '<img src=x onerror=alert(1)> & "</svg><script>alert(2)</script>'


@pytest.fixture
def tab(browser, server):
    """The test fails if the page asks another host, alerts, has an error or scrolls sideways."""
    tab, events = browser.new_page(viewport={"width": 380, "height": 900}), []
    ours = (server.url, "blob:")
    tab.set_default_timeout(120_000)  # a kernel may have to be compiled
    tab.on("pageerror", events.append)
    tab.on("console", lambda line: "status of 4" in line.text or events.append(line.text))
    tab.on("dialog", lambda dialog: (events.append(dialog), dialog.dismiss()))
    tab.on("request", lambda request: request.url.startswith(ours) or events.append(request))
    tab.goto(server.url)
    tab.wait_for_selector("#text")
    yield tab
    width = tab.evaluate("document.documentElement.scrollWidth")
    tab.close()
    assert events == [] and width <= 380


def saved(tab, selector):
    with tab.expect_download() as download:
        tab.click(selector)
    return download.value.path()


def brackets(tab, selector=".sentence svg"):
    return tab.get_attribute(selector, "aria-label")


def test_parse_marks_doubts_and_saves_each_format(tab):
    tab.fill("#text", f"I saw a man with a telescope. It said {HOSTILE}")
    tab.press("#text", "Control+Enter")
    tab.wait_for_selector(".sentence text.doubtful")
    assert tab.inner_text(".words >> nth=1") == f"It said {HOSTILE}"
    assert "telescope" in "".join(ElementTree.parse(saved(tab, "text=SVG")).getroot().itertext())
    assert saved(tab, "text=PNG").read_bytes().startswith(b"\x89PNG")
    latex = run("convert", "--format", "latex", stdin=brackets(tab)).out
    assert saved(tab, "text=LaTeX").read_text().strip() == latex.strip()

    best = brackets(tab)
    tab.click(".sentence summary")
    rival = brackets(tab, ".card svg")
    tab.click("text=Use this tree")
    first, _ = read_trees(saved(tab, "#save-brackets"))
    assert str(first) == rival != best

    tab.check("#parse-form [name=function_tags]")
    tab.check("[name=dependencies]")
    tab.wait_for_selector(".sentence svg:has-text('NP-SBJ'):has-text('nsubj')")


def test_words_become_a_phrase_by_keyboard_or_mouse_and_outlast_a_reload(tab):
    def spans():
        return Tree.from_string(brackets(tab)).spans()

    tab.fill("#text", "We ate pizza with a fork.")
    tab.click("#parse-form .primary")
    assert ("NP", 2, 6) not in spans()
    tab.focus(".words span")
    for key in ["ArrowRight"] * 2 + ["Space", "End", "ArrowLeft", "Space"]:
        tab.keyboard.press(key)
    assert tab.inner_text(".selection q") == "pizza with a fork"
    tab.select_option(".selection select", "NP")
    tab.press(".selection .primary", "Enter")
    tab.wait_for_selector("text.given")
    tab.reload()
    tab.wait_for_selector("text.given")
    assert ("NP", 2, 6) in spans() and tab.input_value("#text") == "We ate pizza with a fork."

    tab.drag_and_drop(".words [data-word='1']", ".words [data-word='2']")
    tab.click("text=Make one phrase")
    tab.wait_for_selector("button.given:has-text('ate pizza')")
    assert (1, 3) in [span[1:] for span in spans()] and tab.locator("button.given").count() == 1
    tab.click("button.given")
    tab.wait_for_selector("text.given", state="detached")


def test_a_folder_is_searched_and_measured(tab, essays, monkeypatch, loading_once):
    tab.click("header >> text=Corpus")
    tab.wait_for_selector("#drop")
    devtools = tab.context.new_cdp_session(tab)  # a script cannot drop a folder
    data = {"items": [], "files": [str(essays)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 190, "y": 200, "data": data})
    assert "essays/broken.docx: it is damaged" in tab.inner_text("#corpus-notes .error li")

    tab.fill("#pattern", "NP < ) PP")
    tab.press("#pattern", "Enter")
    assert tab.inner_text("#search-status mark") == ")"
    tab.click("#ready-patterns >> text=Noun phrases")
    tab.click("text=Show more")
    tab.press(".line >> nth=60", "Enter")
    assert tab.text_content(".opened text.match") == "NP"
    marked = tab.locator(".opened text.within").all_text_contents()
    assert "".join(marked) == tab.inner_text(".line mark >> nth=60").replace(" ", "")

    tab.reload()
    tab.wait_for_selector(".line")
    tab.click("nav >> text=Complexity")
    monkeypatch.chdir(essays.parent)
    table = run("complexity", "essays", "--format", "csv", "--threads", 1).out
    assert saved(tab, "#complexity >> text=CSV").read_text() == table
    header, *rows = csv.reader(io.StringIO(table))
    with saved(tab, "#complexity >> text=Save for Excel").open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
        sheet = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert sheet[0] == header and [row[2] for row in sheet[1:]] == [int(row[2]) for row in rows]
    assert tab.locator(".plot circle").count() == sum(
        row[header.index("MLT")] != "NA" for row in rows
    )

    for _ in range(2):
        tab.click("#complexity th >> text='W'")
    longest = max(rows, key=lambda row: int(row[2]))
    assert tab.locator("#complexity tbody tr").first.locator("td").all_inner_texts() == longest
    tab.click("#complexity [aria-label$='what DC counted']")
    tab.wait_for_selector("dialog .line")
    assert tab.locator("dialog .line").count() == int(longest[header.index("DC")])


def test_a_wait_is_explained_and_can_be_cancelled(tab, server, monkeypatch):
    model, loading = server.app.state.models.default, Future()
    parser = model.load().result()
    monkeypatch.setattr(model, "state", "downloading")
    monkeypatch.setattr(model, "load", lambda: loading)
    name = "<img src=x onerror=alert(1)>.txt"
    tab.click("header >> text=Corpus")
    tab.wait_for_selector("#drop")
    file = {"name": name, "mimeType": "text/plain", "buffer": b"The owl said <b>hello</b>."}
    tab.set_input_files("#choose-files", file)
    tab.wait_for_selector("#corpus-status >> text=downloaded only once")
    tab.click("#cancel")
    tab.wait_for_selector("text=Parsing was cancelled")
    loading.set_result(parser)
    tab.click("#parse-again")
    tab.click("nav >> text=Complexity")
    assert tab.inner_text("#complexity td") == tab.inner_text("#corpus-name") == name
    with tab.expect_response("**/corpus"):
        tab.click("#remove")
    assert tab.is_visible("#drop") and not list(server.app.state.corpora.folder.rglob("<img*"))


def test_word_by_word_shows_the_explorer(tab):
    tab.emulate_media(color_scheme="dark")
    tab.click("header >> text=Word by word")
    tab.wait_for_selector("#explore-form option", state="attached")
    assert tab.locator("#explore-form option").all_inner_texts() == ["english-incremental"]
    tab.fill("#lines", "Owls <b>sleep</b>.")
    tab.click("text=Read word by word")
    explorer = tab.frame_locator("iframe")
    assert explorer.locator(".step:visible > p b").inner_text() == "Owls"
    explorer.locator("[data-move='1']").press("End")
    assert explorer.locator(".step:visible > p").inner_text().startswith("The end costs")
    tab.reload()
    tab.wait_for_selector("iframe")
    assert tab.input_value("#lines") == "Owls <b>sleep</b>."
