"""The processor time to read a usual file of each marked-up format, and one ten times as long.

python -m benchmarks.formats [paragraphs]
"""

import sys
import tempfile
import textwrap
import time
from pathlib import Path

from gardenpath.io.formats import FORMATS
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions
from tests.support.documents import docx, odt, pdf

START = "The ferry left at dawn, and Anna was late. She ran all the way down to the "
END = ", where her brother stood waiting in the rain with the bags. Nobody spoke of it afterwards."
PARAGRAPH = f"{START}pier{END}"


def printed(count):
    lines = [*textwrap.wrap(PARAGRAPH, 70), ""] * count
    pages = (lines[start : start + 48] for start in range(0, len(lines), 48))
    return pdf(*([(72, 700 - 12 * n, 10, line) for n, line in enumerate(page)] for page in pages))


def cues(count):
    times = (f"{n // 3600}:{n // 60 % 60:02}:{n % 60:02},000" for n in range(count))
    return "".join(f"{n}\n{at} --> {at}\n{START}<i>pier</i>{END}\n\n" for n, at in enumerate(times))


RUNS = f"<r><t>{START}</t></r><r><rPr><i/></rPr><t>pier</t></r><r><t>{END}</t></r>"
WRITERS = {
    "markdown": lambda count: f"{START}[*pier*](a.html){END}\n\n" * count,
    "html": lambda count: f"<p>{START}<a href='a.html'>pier</a>{END}</p>\n" * count,
    "xml": lambda count: "<text>" + f"<p>{START}<hi>pier</hi>{END}</p>\n" * count + "</text>",
    "docx": lambda count: docx(f"<p>{RUNS}</p>" * count),
    "odt": lambda count: odt(f"<p>{START}<span>pier</span>{END}</p>" * count),
    "rtf": lambda count: "{\\rtf1 " + f"{START}{{\\i pier}}{END}\\par\n" * count + "}",
    "pdf": printed,
    "chat": lambda count: f"*CHI:\t{START}&-um pier .\n%com:\tslowly\n" * count,
    "subtitles": cues,
}


def seconds(format, count, path):
    content = WRITERS[format](count)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    read, times = FORMATS[format].load().read, []
    for _ in range(3):
        start = time.process_time()
        texts = [document.text for document in read(InputFile(path), ReadOptions())]
        times.append(time.process_time() - start)
        assert sum(text.count("pier") for text in texts) == count
    return min(times)


def main(count=1000):
    print(f"format\t{count} paragraphs\t{10 * count} paragraphs\tratio")
    with tempfile.TemporaryDirectory() as folder:
        for format in WRITERS:
            short, long = (seconds(format, n, Path(folder, "in")) for n in (count, 10 * count))
            print(f"{format}\t{short:.3f} s\t{long:.3f} s\t{long / short:.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
