"""The Python examples of the pages on the API and on trees, run as they are written."""

import ast
import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


def followed(page):
    """The names that a page's examples leave, and their code."""
    code = "".join(re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL))
    exec(code, names := {})
    return names, code


def test_a_column_of_documents_becomes_tables_that_parquet_can_hold(tmp_path):
    pytest.importorskip("pandas"), pytest.importorskip("pyarrow")
    names, _ = followed("api.md")
    assert list(map(len, names["reviews"]["trees"])) == [2, 0, 1]
    assert (2, "The lid") in zip(names["phrases"]["review"], names["phrases"]["text"], strict=True)
    for table in ("sentences", "phrases"):
        names[table].to_parquet(tmp_path / f"{table}.parquet")


def test_the_page_on_trees_shows_what_its_lines_give():
    names, code = followed("trees.md")
    shown = re.findall(r"^(\S.*)  # (.+)$", code, re.MULTILINE)
    assert len(shown) >= 5
    for line, value in shown:
        assert eval(line, names) == ast.literal_eval(value)
