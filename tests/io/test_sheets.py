"""Sheets as Excel, pandas, R and people write them."""

import csv
import datetime
import io

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from tree_strategies import seeded

from gardenpath import GardenpathError, GardenpathWarning, read_documents

TEXTS = ['"Go," he said.', "It rained; we left.", 'A 5" nail, bent.', "Fine."]
ROWS = list(enumerate(TEXTS, 1))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sheets")

    def read(text, name="sheet.tsv", column="sentence", **options):
        (folder / name).write_bytes(text.encode())
        return list(read_documents(folder / name, column=column, **options))

    return read


def texts(documents):
    return [document.text for document in documents]


def written(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def from_r(rows, separator, row_names):
    def cell(value):
        return '"' + value.replace('"', '\\"') + '"' if isinstance(value, str) else str(value)

    named = [rows[0], *([str(n)] * row_names + [*row] for n, row in enumerate(rows[1:], 1))]
    return "".join(separator.join(map(cell, row)) + "\n" for row in named)


TABLE = [("item", "sentence"), *ROWS]
SAVED = {
    "csv": written(TABLE),
    "semicolons": "sep=;\n" + written(TABLE, delimiter=";"),
    "pandas": written(TABLE, delimiter="\t", lineterminator="\n"),
    "all quoted": written(TABLE, delimiter="\t", quoting=csv.QUOTE_ALL),
    "typed": "".join(f"{item}\t{text}\r" for item, text in TABLE),
    "titles": "\ufeffSentence\nmade in May\n\n" + written(TABLE) + ",\n",
    "padded": "Study 2,,\n" + written([(" ITEM ".lower(), "SENTENCE", ""), *ROWS]),
    "spaces before quotes": written(TABLE).replace(',"""', ', """'),
    "joined with cat": written(TABLE[:3]) + "\ufeff" + written([TABLE[0], *TABLE[3:]]),
    "R without quotes": "item\tsentence\n" + "".join(f"{n}\t{n}\t{t}\n" for n, t in ROWS),
} | {
    f"R, {separator!r}, {row_names}": from_r(TABLE, separator, row_names)
    for separator in "\t ,;"
    for row_names in (False, True)
}


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.txt"])
@pytest.mark.parametrize("how", SAVED)
def test_a_sheet_reads_the_same_however_it_was_saved(read, how, name):
    documents = read(SAVED[how], name)
    assert [(int(d.fields["item"]), d.text) for d in documents] == ROWS
    assert [document.row for document in documents] == [1, 2, 3, 4]


CELLS = st.lists(st.sampled_from(["a", "b c", ",", ";", '"', "\n", "\r\n", " ", "\t", "\\"]))
TABLES = st.lists(CELLS.map(lambda parts: "".join(["x", *parts])), min_size=1, max_size=4)


@seeded
@given(TABLES, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_what_a_program_wrote_is_read_back_or_has_two_readings(read, cells, delimiter, quoting):
    rows = [("item", "sentence", "note"), *((n, cell, "z") for n, cell in enumerate(cells))]
    try:
        found = texts(read(written(rows, delimiter=delimiter, quoting=quoting)))
    except GardenpathError as error:
        assert "two readings" in str(error)
        found = texts(read(written(rows, delimiter=delimiter, quoting=quoting), quoting="excel"))
    assert found == cells


@pytest.mark.parametrize(
    "cells",
    [
        ['"We are late.', "Hurry up.", 'Run."', "He ran."],
        ["She", "wrote", '"yes"', "again."],
        ['"Well, no."', "Then, he left."],
        ['"Never closed.', "Fine."],
    ],
)
def test_quotes_that_a_person_typed_are_text(read, cells):
    typed = "".join(f"{n}\t{cell}\n" for n, cell in enumerate(cells))
    assert texts(read(f"n\tsentence\n{typed}")) == cells


@pytest.mark.parametrize("cell", ["One.\nTwo.", "One.\nTwo.\n\tThree, indented.", "One, two."])
def test_what_excel_quotes_in_tsv_is_one_cell(read, cell):
    assert texts(read(f'n\tsentence\r\n1\t"{cell}"\r\n2\tFine.\r\n')) == [cell, "Fine."]


@pytest.mark.parametrize(
    ("text", "as_text", "as_cells"),
    [
        ('sentence\n"One.\nTwo."\n', ['"One.', 'Two."'], ["One.\nTwo."]),
        ('n\tsentence\n1\tSay\n2\t"no,"\n', ["Say", '"no,"'], ["Say", "no,"]),
        ('n\tsentence\nA\t"Go.\n\tNow."\n', ['"Go.', 'Now."'], ["Go.\n\tNow."]),
        ('n,sentence\n1,"Go.\n2,Now."\n', ['"Go.', 'Now."'], ["Go.\n2,Now."]),
        ('n\tsentence\n1\t"Yes."\n2\t"No."\n', ['"Yes."', '"No."'], ["Yes.", "No."]),
    ],
)
def test_a_file_with_two_readings_asks_which(read, text, as_text, as_cells):
    with pytest.raises(GardenpathError, match=r"line [23]: .*two readings.*--quoting none"):
        read(text)
    assert texts(read(text, quoting="none")) == as_text
    assert texts(read(text, quoting="excel")) == as_cells


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sentence\nHe slept.\nNo, sentence, I said.\nYes, yes, yes.\n", None),
        ('sentence\n"Go," he said.\nFine.\n', None),
        ('sentence\n"One,\ntwo."\nFine.\n', ["One,\ntwo.", "Fine."]),
        ('"sentence"\n"1" "He slept."\n"2" "Fine."\n', ["He slept.", "Fine."]),
        ("sentence\n1 He slept.\n2 Fine.\n", ["He slept.", "Fine."]),
        ("kind\tsentence\n1\tambiguous\tA\n2\tambiguous\tdog\n", ["A", "dog"]),
        ("sentence\n'- Go.\n'-ing' ends it.\n", ["- Go.", "'-ing' ends it."]),
        (",sentence\n0,sentence\n1,Fine.\n", ["sentence", "Fine."]),
    ],
)
def test_a_sheet_of_one_column(read, text, expected):
    assert texts(read(text, "a.csv")) == (expected or text.splitlines()[1:])


def test_a_cell_is_as_pythons_csv_reads_it_and_may_be_long(read):
    cells = ["  Lead. ", "One.\r\nTwo.", "Long. " * 100_000]
    assert texts(read(written([("n", "sentence"), *enumerate(cells)]), "a.csv")) == cells


def test_a_missing_value_is_no_text(read):
    with pytest.warns(GardenpathWarning, match="line 2: this row has no text"):
        assert texts(read('"n","sentence"\n1,NA\n', "a.csv")) == [""]


def test_each_of_several_columns_is_a_document(read):
    documents = read("b,n,a\nTwo.,7,One.\n", column=["a", "B"])
    assert [(d.text, d.row, d.fields) for d in documents] == [
        ("One.", 1, {"n": "7", "source_column": "a"}),
        ("Two.", 1, {"n": "7", "source_column": "b"}),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no header"),
        ("item,text\n1,a\n", "columns are 'item', 'text'"),
        ("item,long sentence\n1,a b\n", "columns are 'item', 'long sentence'"),
        ("item|sentence\n1|a\n", "--delimiter"),
        ("a;sentence;b,sentence\n", "both ',' and ';'"),
        ("item,sentence\n1,Yes, he did\n", "line 2: this row has 3 cells"),
        ("item\tsentence\n1\tHe did it.\tx\n", "line 2: this row has 3 cells"),
        ('item,sentence\n1,"Yes\n2,No\n', "line 2: cannot read this row"),
        ("sentence,sentence\na,b\n", "several columns"),
    ],
)
def test_an_unclear_sheet_is_refused(read, text, message):
    with pytest.raises(GardenpathError, match=message):
        read(text)


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number + 2, 1, row)
    return path


def test_a_workbook_gives_the_sheet_that_has_the_column(tmp_path):
    rows = [["Study 2"], [], ["item", "day", "Sentence"], [1, datetime.date(2020, 5, 4), "Go."]]
    path = workbook(tmp_path / "a.xlsx", notes=[["nothing"]], data=rows)
    [document] = read_documents(path, column="sentence")
    assert (document.text, document.fields) == ("Go.", {"item": 1, "day": "2020-05-04"})
    assert document.where.endswith("a.xlsx, row 6")
    with pytest.raises(GardenpathError, match=r"'item', 'day', 'Sentence'.*--column"):
        list(read_documents(path))


def test_two_sheets_with_the_column_need_a_choice(tmp_path):
    path = workbook(tmp_path / "a.xlsx", one=[["s"], ["A."]], two=[["s"], ["B."]])
    with pytest.raises(GardenpathError, match=r"'one', 'two'.*--sheet"):
        list(read_documents(path, column="s"))
    assert texts(read_documents(path, column="s", sheet="Two")) == ["B."]


def test_a_stray_cell_in_a_far_corner_is_refused(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "s"), sheet.write("XFD1048576", "x")
    with pytest.raises(GardenpathError, match="column XFD and row 1,048,576"):
        list(read_documents(path, column="s"))


def test_parquet_keeps_the_types_of_its_cells(tmp_path):
    pandas = pytest.importorskip("pandas")
    pytest.importorskip("pyarrow")
    frame = pandas.DataFrame({"s": ["A.", "B."], "n": [1, 2], "x": [0.5, None], "l": [[1], []]})
    frame.to_parquet(path := tmp_path / "a.parquet")
    assert [(d.text, d.fields) for d in read_documents(path, column="S")] == [
        ("A.", {"n": 1, "x": 0.5, "l": [1]}),
        ("B.", {"n": 2, "x": None, "l": []}),
    ]
    with pytest.raises(GardenpathError, match="not text"):
        list(read_documents(path, column="l"))


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet"])
@pytest.mark.parametrize("data", [b"", b"s\nGo.\n", b"PK\x03\x04 cut short"])
def test_a_damaged_sheet_is_one_clear_error(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(GardenpathError, match=name):
        list(read_documents(tmp_path / name, column="s"))
