"""Reading a file of a marked-up format, for the tests of each."""

from gardenpath.io.formats import FORMATS
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions


def documents(folder, format, content, encoding="utf-8", **options):
    path = folder / "in"
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return list(FORMATS[format].load().read(InputFile(path, encoding), ReadOptions(**options)))


def paragraphs(folder, format, content, encoding="utf-8"):
    (document,) = documents(folder, format, content, encoding)
    lines = "\n".join(" ".join(line.split()) for line in document.text.split("\n"))
    return [text.strip() for text in lines.split("\n\n") if text.strip()]
