"""The input formats. Each is one module here, and one line in `FORMATS`.

A module has `read(file: InputFile, options: ReadOptions) -> Iterator[Document]`. One for sheets is
in `sheets`, and has `grid(file, options) -> Grid`. Each is imported only when a file needs it.
"""

import importlib
from types import ModuleType
from typing import NamedTuple

from gardenpath.errors import missing_extra


class Format(NamedTuple):
    module: str
    title: str  # for messages
    endings: str = ""  # of its files, with spaces between them
    extra: str | None = None  # that installs its library

    @property
    def is_sheet(self) -> bool:
        return self.module.startswith("sheets.")

    def load(self) -> ModuleType:
        try:
            return importlib.import_module(f"{__name__}.{self.module}")
        except ImportError:
            if self.extra is None:
                raise
            raise missing_extra(f"reading {self.title}", self.extra) from None


FORMATS = {
    "text": Format("plain", "running text", ".text"),
    "lines": Format("plain", "a sentence a line", ".lines"),
    "tokens": Format("plain", "tokens", ".tokens"),
    "tagged": Format("plain", "tagged text", ".tagged"),
    "trees": Format(
        "trees", "a treebank", ".trees .tree .mrg .ptb .psd .penn .gld .fid .export .negra"
    ),
    "parsed": Format("trees", "the JSON of parse"),
    "jsonl": Format("jsonl", "JSON Lines", ".jsonl .ndjson"),
    "conllu": Format("conllu", "CoNLL-U", ".conllu"),
    "subtitles": Format("subtitles", "subtitles", ".srt .vtt"),
    "markdown": Format("markup.markdown", "Markdown", ".md .markdown .rmd .qmd"),
    "html": Format("markup.html", "HTML", ".html .htm .xhtml"),
    "xml": Format("markup.xml", "XML", ".xml .tei"),
    "docx": Format("markup.docx", "a Word document", ".docx"),
    "odt": Format("markup.odt", "an OpenDocument text", ".odt"),
    "rtf": Format("markup.rtf", "RTF", ".rtf"),
    "pdf": Format("markup.pdf", "a PDF", ".pdf", "formats"),
    "chat": Format("chat", "a CHAT transcript", ".cha", "formats"),
    "textgrid": Format("textgrid", "a TextGrid", ".textgrid", "formats"),
    "csv": Format("sheets.delimited", "CSV", ".csv"),
    "tsv": Format("sheets.delimited", "TSV", ".tsv .tab"),
    "xlsx": Format("sheets.excel", "an Excel workbook", ".xlsx .xlsm .xls .ods"),
    "parquet": Format("sheets.parquet", "Parquet", ".parquet .pq", "formats"),
}

BY_ENDING = {ending: name for name, format in FORMATS.items() for ending in format.endings.split()}
PLAIN_FORMATS = ("text", "lines", "tokens", "tagged")  # any text can be read as one of these
TREE_FORMATS = ("trees", "parsed")
SHEET_FORMATS = tuple(name for name, format in FORMATS.items() if format.is_sheet)
ROW_FORMATS = ("jsonl", *SHEET_FORMATS)  # a file holds many documents
FIELD_FORMATS = (*ROW_FORMATS, "parsed", "conllu", "chat")  # its sentences may carry fields
