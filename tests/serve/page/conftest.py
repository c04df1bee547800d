import json
import shutil
from pathlib import Path

import pytest
from page_client import Client

ESSAYS = Path(__file__).parents[3] / "examples" / "essays"


@pytest.fixture(scope="session")
def essays(tmp_path_factory):
    """A folder as a teacher might have it, with a file that cannot be read and one to pass over."""
    folder = tmp_path_factory.mktemp("page") / "essays"
    shutil.copytree(ESSAYS, folder / "first year")
    (folder / "list.txt").write_text(
        "I packed these.\n\n1. The map that I drew\n\n2. A hat (red)\n"
    )
    (folder / "notes.md").write_text("# Notes\n\nThe *owl* in the barn slept, and we left.\n")
    (folder / "old.mrg").write_text(
        "( (S (NP-SBJ-1 (NNS Owls)) (VP (VBP seem) (S (NP-SBJ (-NONE- *-1)) (VP (TO to) "
        "(VP (VB sleep) (PP-LOC (IN in) (NP (NP (NNS barns)) (PP (IN of) (NP (NN wood))))))))) "
        "(. .)) )\n"
    )
    posts = [{"text": "I think that it works.", "by": "=1+1"}, {"text": "A cup of tea.", "by": "B"}]
    (folder / "posts.jsonl").write_text("".join(f"{json.dumps(post)}\n" for post in posts))
    (folder / "broken.docx").write_text("no archive")
    (folder / "photo.png").write_bytes(b"\x89PNG")
    return folder


@pytest.fixture
def client(server):
    client = Client(server.url)
    yield client
    client.send("corpus", method="DELETE")
