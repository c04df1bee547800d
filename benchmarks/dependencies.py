"""How good the dependencies are, whether their CoNLL-U is valid, and what they cost.

    python -m benchmarks.dependencies accuracy ewt-dev.conllu [-m MODEL]
    python -m benchmarks.dependencies validity FOLDER_OF_TEXT [-m MODEL]
    python -m benchmarks.dependencies speed FOLDER_OF_TEXT [-m MODEL]

The raw text of a treebank is its sentences joined by spaces, with a blank line between paragraphs.
The last two take about 100,000 words, evenly from the files of the folder. For speed, the two
formats take turns on one core, and each is given its least CPU time, less that for one sentence.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from gardenpath.cli.main import main as gardenpath
from gardenpath.files.reading import read_lines
from gardenpath.io.formats.conllu import read_annotated
from gardenpath.io.input_file import InputFile

WORDS, TURNS = 100_000, 5


def parse(source: Path, output: Path, model: str) -> float:
    """The ending of the output chooses its format. Returns the CPU time."""
    start = time.process_time()
    if gardenpath(["parse", "-m", model, "--threads", "1", str(source), "-o", str(output)]):
        sys.exit(1)
    return time.process_time() - start


def raw_text(treebank: Path) -> str:
    pieces = []
    for sentence in read_annotated(InputFile(treebank)):
        for comment in sentence.layout.comments:
            if comment.startswith(("# newpar", "# newdoc")):
                pieces.append("\n\n")
            elif comment.startswith("# text = "):
                pieces.append(comment.removeprefix("# text = ") + " ")
    return "".join(pieces)


def sample(folder: Path, output: Path) -> Path:
    files, lines = sorted(folder.glob("*.txt*")), []
    for file in files:
        words = 0
        for line in read_lines(file):
            lines.append(line)
            if (words := words + len(line.split())) > WORDS / len(files):
                break
        lines.append("\n\n")
    output.write_text("".join(lines), "utf-8")
    return output


def accuracy(treebank: Path, model: str, work: Path) -> None:
    (work / "raw.txt").write_text(raw_text(treebank), "utf-8")
    for title, source in ("From its tokens", treebank), ("From raw text", work / "raw.txt"):
        parse(source, work / "out.conllu", model)
        print(title, flush=True)
        gardenpath(["eval", str(treebank), str(work / "out.conllu")])


def validity(folder: Path, model: str, work: Path) -> None:
    from udtools.validator import Validator

    parse(sample(folder, work / "text.txt"), work / "out.conllu", model)
    words = sum(len(each.words) for each in read_annotated(InputFile(work / "out.conllu")))
    print(f"{words:,} words:", Validator(lang="en", level=2).validate_files([work / "out.conllu"]))


def speed(folder: Path, model: str, work: Path) -> None:
    text, short = sample(folder, work / "text.txt"), work / "short.txt"
    short.write_text("The owl slept.")
    runs = [
        (source, work / name) for name in ("out.trees", "out.conllu") for source in (short, text)
    ]
    turns = [[parse(source, output, model) for source, output in runs] for _ in range(TURNS)]
    their_start, trees, its_start, conllu = map(min, zip(*turns, strict=True))
    words = sum(len(each.words) for each in read_annotated(InputFile(work / "out.conllu")))
    trees, conllu = trees - their_start, conllu - its_start
    print(f"brackets: {words / trees:,.0f} tokens a second")
    print(f"CoNLL-U: {words / conllu:,.0f} tokens a second, {conllu / trees - 1:.0%} more time")


def main() -> None:
    checks = {check.__name__: check for check in (accuracy, validity, speed)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("check", choices=checks)
    parser.add_argument("source", type=Path)
    parser.add_argument("-m", "--model", default="english")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        checks[arguments.check](arguments.source, arguments.model, Path(work))


if __name__ == "__main__":
    main()
