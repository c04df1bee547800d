"""The input formats. Each is one module here, and one line in `FORMATS`.

A module has `read(file: InputFile, options: ReadOptions) -> Iterator[Document]`, and a module for
sheets has `grid(file, options) -> Grid` instead. It is imported only when a file needs it.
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

    def load(self) -> ModuleType:
        try:
            return importlib.import_module(f"{__name__}.{self.module}")
        except ImportError:
            if self.extra is None:
                raise
            raise missing_extra(f"reading {self.title}", self.extra) from None


FORMATS = {
    "text": Format("text", "running text", ".txt .text"),
    "lines": Format("lines", "a sentence a line", ".lines"),
    "tokens": Format("lines", "tokens", ".tokens"),
    "tagged": Format("lines", "tagged text", ".tagged"),
    "trees": Format("trees", "a treebank", ".trees .tree .mrg .ptb .psd .penn .gld"),
    "jsonl": Format("jsonl", "JSON Lines", ".jsonl .ndjson"),
    "conllu": Format("conllu", "CoNLL-U", ".conllu"),
    "subtitles": Format("subtitles", "subtitles", ".srt .vtt"),
    "markdown": Format("markdown", "Markdown", ".md .markdown .rmd .qmd"),
    "html": Format("html", "HTML", ".html .htm .xhtml"),
    "xml": Format("xml", "XML", ".xml .tei"),
    "docx": Format("docx", "a Word document", ".docx"),
    "odt": Format("odt", "an OpenDocument text", ".odt"),
    "rtf": Format("rtf", "RTF", ".rtf"),
    "pdf": Format("pdf", "a PDF", ".pdf", "formats"),
    "chat": Format("chat", "a CHAT transcript", ".cha", "formats"),
    "csv": Format("delimited", "CSV", ".csv"),
    "tsv": Format("delimited", "TSV", ".tsv .tab"),
    "xlsx": Format("excel", "an Excel workbook", ".xlsx .xlsm .xls .ods"),
    "parquet": Format("parquet", "Parquet", ".parquet .pq", "formats"),
}
