"""Tables, in each format that they are written in."""

import csv
import json

import pytest
from commands import run
from python_calamine import CalamineWorkbook

from gardenpath import GardenpathError
from gardenpath.io.writers.tables import Row, open_table

FORMULAS = ["=1+2", "+A1", "-B2*3", "@SUM(A1)", " =cmd|' /C calc'!A0", "\t=x", "-LRB-", "- Go."]
HARMLESS = ["-", "--", "=", "+", "@", "-3", "+1.5e-3", "-2,5", "-5%", "a=b", "007", "<r>x</r>"]


def write(path, format, rows, columns=("text",)):
    with open_table(path, format, columns) as add:
        add(rows)
    return path


def read(path):
    if path.suffix == ".xlsx":
        book = CalamineWorkbook.from_path(str(path))
        return book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    if path.suffix == ".parquet":
        table = pytest.importorskip("pyarrow.parquet").read_table(path)
        return [table.column_names, *([*row.values()] for row in table.to_pylist())]
    with path.open(newline="", encoding="utf-8") as file:
        if path.suffix == ".json":
            records = list(map(json.loads, file))
            return [list(records[0]), *([*record.values()] for record in records)]
        return list(csv.reader(file, delimiter="," if path.suffix == ".csv" else "\t"))


@pytest.mark.parametrize("format", ["tsv", "csv", "json", "xlsx", "parquet"])
def test_no_cell_is_a_formula_and_only_delimited_text_is_changed(tmp_path, format):
    if format == "parquet":
        pytest.importorskip("pyarrow")
    rows = [Row([text], {"=name": text}) for text in FORMULAS + HARMLESS]
    mark = "'" if format in ("tsv", "csv") else ""
    cells = [mark + text for text in FORMULAS] + HARMLESS
    expected = [["text", f"{mark}=name"], *([cell, cell] for cell in cells)]
    assert read(write(tmp_path / f"a.{format}", format, rows)) == expected


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("csv", [["0.3333", "2", "0.123456789"], ["0.0000", "NA", "NA"]]),
        ("xlsx", [[0.3333, 2, 0.123456789], [0, "", ""]]),
        ("parquet", [[0.3333, 2, 0.123456789], [0, None, None]]),
    ],
)
def test_our_figures_are_rounded_and_the_users_are_not(tmp_path, format, expected):
    if format == "parquet":
        pytest.importorskip("pyarrow")
    rows = [Row([1 / 3, 2], {"x": 0.123456789}), Row([-1e-9, None], {})]
    assert read(write(tmp_path / f"a.{format}", format, rows, ("a", "b")))[1:] == expected


def test_a_cell_too_long_for_excel_is_an_error_and_leaves_no_file(tmp_path):
    with pytest.raises(GardenpathError, match=r"32,767 characters.*\.csv"):
        write(tmp_path / "a.xlsx", "xlsx", [Row(["x" * 40_000])])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
@pytest.mark.parametrize(
    "command",
    [
        ["parse"],
        ["complexity"],
        ["search", "NP"],
        ["search", "NP", "--count"],
        ["surprisal", "--beam", "2"],
        ["surprisal", "--beam", "2", "--group-by", "id"],
    ],
)
def test_the_ending_of_the_output_chooses_the_table(tmp_path, command, ending):
    if ending == "parquet":
        pytest.importorskip("pyarrow")
    tables = []
    for path in (tmp_path / "a.tsv", tmp_path / f"b.{ending}"):
        done = run(*command, "--column", "s", "-o", path, stdin="id,s\nx,The owl slept. We left.\n")
        assert done.status == 0, done.err
        tables.append([list(map(comparable, row)) for row in read(path)])
    assert tables[0] == tables[1] and len(tables[0]) > 1


def comparable(cell):
    try:
        return None if cell in ("NA", "", None) else float(cell)
    except ValueError:
        return cell


def test_parse_gives_a_row_for_each_sentence(tmp_path):
    run("parse", "-o", tmp_path / "a.csv", stdin="It  rained. We left.")
    header, first, second = read(tmp_path / "a.csv")
    assert dict(zip(header, second, strict=True))["tree"].startswith("(TOP (S (NP (PRP We))")
    assert first[:6] == ["standard input", "NA", "1", "0", "11", "It  rained."]
    assert "leave out --format" in run("parse", "--format=json", "-o", tmp_path / "a.xlsx").err
