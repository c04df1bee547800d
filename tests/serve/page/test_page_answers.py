"""The page's endpoints: they agree with the commands, and keep uploads to themselves."""

import csv
import io
import stat
from xml.etree import ElementTree

import pytest
from commands import run
from page_client import Client
from servers import running
from treebank_formats import Line, as_tiger

from gardenpath import Tree
from gardenpath.serve import limits as server_limits
from gardenpath.serve.page import limits
from gardenpath.serve.page.pictures import pictured

pytestmark = pytest.mark.usefixtures("loading_once")

TEXT = "I saw a man with a telescope. Time flies (like an arrow)."
OWL = {"owl.txt": b"The owl slept."}


@pytest.fixture(scope="module")
def corpus(server, essays):
    client = Client(server.url).add(essays)
    client.parse()
    yield client
    client.send("corpus", method="DELETE")


@pytest.fixture
def command(essays, monkeypatch):
    monkeypatch.chdir(essays.parent)
    return lambda *arguments: run(*arguments, "essays", "--format", "csv", "--threads", 1).out


def cells(table):
    return list(csv.reader(io.StringIO(table)))


def test_trees_and_shares_are_those_of_parse(client):
    records = run(
        "parse", "--k-best", 16, "--function-tags", "--format", "json", stdin=TEXT
    ).records
    sentences = client.ask("parse", {"text": TEXT, "function_tags": True})["sentences"]
    assert " ".join("".join(sentence["words"]) for sentence in sentences) == TEXT
    for record, sentence in zip(records, sentences, strict=True):
        trees = sentence["trees"]
        assert [t["brackets"] for t in trees] == [a["tree"] for a in record["alternatives"][:5]]
        shares = [node["share"] for node in trees[0]["nodes"] if "share" in node]
        assert shares == pytest.approx(record["span_shares"], abs=1e-3)


def test_a_picture_numbers_its_nodes_as_the_list_does():
    tree = Tree.from_string("(S (A-VERY-WIDE-LABEL (B (C c)) (D d)) (E (F (G g) (H h))) (I i))")
    shown = pictured(tree)
    texts = [e for e in ElementTree.fromstring(shown["svg"]).iter() if "data-node" in e.attrib]
    labels = [e.text for e in sorted(texts, key=lambda e: int(e.get("data-node")))]
    assert labels == [node["label"] for node in shown["nodes"]]
    assert labels == [node.label for node in tree.subtrees()]


def test_complexity_is_the_commands_table(corpus, command):
    expected = command("complexity")
    assert corpus.table("complexity") == expected and len(cells(expected)) == 10
    shown = corpus.ask("corpus/complexity")
    assert [shown["columns"], *shown["texts"]] == cells(expected.replace("'=1+1", "=1+1"))


@pytest.mark.parametrize("pattern", ["@NP < PP=modifier", "/^[12*]/ !< __"])
def test_matches_and_counts_are_the_commands_tables(corpus, command, pattern):
    matches, counts = command("search", pattern), command("search", pattern, "--count")
    assert corpus.table("matches", pattern=pattern) == matches
    assert corpus.table("counts", pattern=pattern) == counts
    found = corpus.ask("corpus/search", {"pattern": pattern})
    assert [found["counts"]["columns"], *found["counts"]["texts"]] == cells(counts)
    texts = [row["text"] for row in csv.DictReader(io.StringIO(matches))]
    assert [line["text"] for line in found["lines"]] == texts and found["total"] == len(texts) > 2


def test_a_count_opens_as_many_lines_as_it_counted(corpus):
    table = corpus.ask("corpus/complexity")
    for row in table["rows"][3:]:
        for measure in ("W", "CN"):
            found = corpus.ask("corpus/search", {"measure": measure, "file": row[0], "row": row[1]})
            assert found["total"] == row[table["columns"].index(measure)]


def test_a_line_opens_its_own_node(corpus):
    for line in corpus.ask("corpus/search", {"pattern": "@PP"})["lines"][::5]:
        opened = corpus.ask("corpus/tree", line)
        match = opened["match"]
        node = opened["tree"]["nodes"][match["node"]]
        assert (node["label"][:2], node["start"], node["end"]) == (
            "PP",
            match["start"],
            match["end"],
        )
        assert line["text"] in opened["text"]


def test_failures_and_warnings_name_files_as_they_were_added(corpus):
    progress = corpus.ask("corpus")
    assert [fault.partition(":")[0] for fault in progress["failures"]] == [
        "cannot read essays/broken.docx"
    ]
    assert [note.partition(":")[0] for note in progress["notes"]] == [
        "essays/photo.png is left out"
    ]
    assert "did you mean SBAR?" in corpus.ask("corpus/search", {"pattern": "SBRA"})["notes"][0]


def test_a_treebank_in_xml_is_searched_and_its_gaps_are_counted(client):
    gapped = [Line("What", "WP", "OA", 500), Line("did", "VBD", "HD", 501)]
    gapped += [Line("break", "VB", "HD", 500), Line(None, "VP", "OC", 501), Line(None, "S", "-", 0)]
    notes = client.add({"bank.xml": as_tiger([gapped]).encode()}).parse()["notes"]
    assert [note.partition("continuous: ")[2] for note in notes] == [
        "1, in 1 of 1 trees (the first: bank.xml, line 3)"
    ]
    found = client.ask("corpus/search", {"pattern": "@VP"})
    assert [line["text"] for line in found["lines"]] == ["break"]


def test_the_log_names_no_upload(client, caplog):
    caplog.set_level("INFO", "gardenpath")
    notes = client.add(OWL | {"photo.png": b"", ".hidden": b""}).parse()["notes"]
    assert [note.split()[0] for note in notes] == [".hidden", "photo.png"]
    assert "photo.png" not in caplog.text and ".hidden" not in caplog.text


def test_a_sheet_is_parsed_again_once_its_column_is_named(client):
    client.add({"answers.csv": b"id;answer\r\n7;It works. We left.\r\n"})
    failed = client.parse()
    assert failed["stage"] == "failed" and "--column" in failed["failures"][0]
    assert client.parse(column="Answer", function_tags=True)["stage"] == "ready"
    [row] = csv.DictReader(io.StringIO(client.table("complexity")))
    assert (row["file"], row["row"], row["S"], row["id"]) == ("answers.csv", "1", "2", "7")
    assert client.ask("corpus/search", {"pattern": "NP-SBJ"})["total"] == 2


def test_another_language_can_be_searched_but_not_measured(client):
    assert client.add({"a.txt": b"El perro come pan."}).parse(model="spanish")["stage"] == "ready"
    assert client.ask("corpus/search", {"pattern": "perro"})["total"] == 1
    status, message = client.send("corpus/complexity")
    assert status == 400 and b"for English" in message


def test_uploads_are_private_and_go_when_the_server_stops(server):
    with running(server.app.state.models) as own:
        Client(own.url).add(OWL)
        folder = own.app.state.corpora.folder
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700 and list(folder.rglob("owl.txt"))
        assert Client(own.url).send("corpus")[0] == 410
        assert Client(own.url).add({}).ask("corpus")["files"] == 0
    assert not folder.exists()


@pytest.mark.parametrize("name", ["../a.txt", "b/../../a.txt", "", "a\0", "owl.txt", "owl.txt/a"])
def test_a_name_stays_in_its_folder_and_replaces_no_file(client, server, name):
    assert client.add(OWL).put(name, b"Hello.")[0] == 400
    assert not list(server.app.state.corpora.folder.rglob("a.txt"))


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({"text": "Hi.", "model": "models/english.gp"}, 400, "offers no model"),
        ({"text": 3}, 400, "'text' must be"),
        (b"[", 400, "JSON object"),
        ({"tokens": ["a", "b"], "spans": [[0, 9]]}, 400, "out of range"),
        ({"text": "a " * limits.TYPED_CHARACTERS}, 413, "under Corpus"),
    ],
)
def test_a_bad_request_is_refused_with_its_reason(client, body, status, words):
    answer = client.send("parse", body)
    assert answer[0] == status and words in answer[1].decode()


def test_a_corpus_has_limits(client, monkeypatch):
    monkeypatch.setattr(limits, "CORPUS_TOKENS", 3)
    assert "may have 3 tokens" in client.add(OWL).parse()["error"]
    client.send("corpus", method="DELETE")
    monkeypatch.setattr(limits, "CORPUS_FILES", 1)
    assert client.add(OWL).put("more.txt", b"")[0] == 413
    monkeypatch.setattr(limits, "CORPORA", 1)
    assert client.send("corpus", {})[0] == 503


def test_a_pattern_is_stopped_at_its_time_limit(client, monkeypatch):
    client.add({"a.txt": b"a" * 60 + b"b"}).parse()
    monkeypatch.setattr(server_limits, "PATTERN_SECONDS", 1)
    status, message = client.send("corpus/search", {"pattern": "/^(a+)+$/"})
    assert status == 503 and b"stopped at its limit" in message
