"""How often text is taken for another language than the expected one, by its length.

python -m benchmarks.identifying FILE... [--expected english] [--sentences 2000] [--show 5]

For files in the expected language the figures are false alarms, and for others they are catches.
A file holds trees (.trees), a BLiMP paradigm (.jsonl), a SyntaxGym suite (.json), a program's
translated messages (.mo), CoNLL-U or running text. The files of a folder make one row.
"""

import argparse
import gettext
import json
import time
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import gardenpath
from gardenpath.files.reading import read_lines
from gardenpath.languages import Language, load_language
from gardenpath.languages.identifying import apparent_language
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import running_text, typed_sentence

_LENGTHS = (1, 2, 5)  # sentences
_MOST_TOKENS = 150


def sentences(path: Path, conventions: Conventions) -> Iterator[list[str]]:
    if path.is_dir():
        for file in sorted(path.glob("*.*")):
            yield from sentences(file, conventions)
    elif path.suffix == ".trees":
        yield from (list(tree.leaves()) for tree in gardenpath.read_trees(path))
    elif {".jsonl", ".json", ".mo", ".conllu"} & set(path.suffixes):
        yield from (list(typed_sentence(text, "", conventions).tokens) for text in _typed(path))
    else:
        yield from (list(each.tokens) for each in running_text(read_lines(path), "", conventions))


def _typed(path: Path) -> Iterator[str]:
    if path.suffix == ".jsonl":
        for pair in map(json.loads, read_lines(path)):
            yield from (pair["sentence_good"], pair["sentence_bad"])
    elif path.suffix == ".json":
        for item in json.loads(path.read_text("utf-8"))["items"]:
            for condition in item["conditions"]:
                yield " ".join(region["content"] for region in condition["regions"])
    elif path.suffix == ".mo":
        yield from _translations(path)
    else:
        yield from (line[9:] for line in read_lines(path) if line.startswith("# text = "))


def _translations(path: Path) -> Iterator[str]:
    """Those of whole sentences, with no placeholder or option in them."""
    try:
        with path.open("rb") as file:
            catalogue = gettext.GNUTranslations(file)._catalog
    except (UnicodeDecodeError, IndexError):  # a header that Python cannot read
        return
    for source, text in catalogue.items():
        whole = isinstance(source, str) and source.endswith(".") and source.count(" ") >= 5
        if whole and text != source and ". " not in source and not set(source) & set("%-_<=\n{"):
            yield text


def report(name: str, text: list[list[str]], expected: Language, show: int) -> None:
    cells, names, examples = [], Counter(), []
    for length in _LENGTHS:
        starts = range(0, len(text) - length + 1, length)
        pieces = [list(chain(*text[at : at + length]))[:_MOST_TOKENS] for at in starts]
        began = time.process_time()
        answers = [apparent_language(piece, expected) for piece in pieces]
        each = (time.process_time() - began) / max(1, len(pieces))
        alarms = [answer for answer in answers if answer not in (None, expected.name)]
        names.update(alarms)
        cells.append(
            f"{len(alarms)}/{len(pieces)} {len(alarms) / max(1, len(pieces)):.1%} "
            f"(passed {answers.count(expected.name)}, {each * 1e6:.0f} µs)"
        )
        if length == 1:
            pairs = list(zip(pieces, answers, strict=True))
            rarer = 2 * len(alarms) < len(pieces)
            examples = [pair for pair in pairs if (pair[1] not in (None, expected.name)) == rarer]
    print(name, *cells, dict(names.most_common(3)), sep=" | ")
    for piece, answer in examples[:show]:
        print(f"    {answer}: {' '.join(piece)[:200]}")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("files", nargs="+", type=Path)
    options.add_argument("--expected", type=load_language, default="english")
    options.add_argument("--sentences", type=int, help="the most to read for a row")
    options.add_argument("--show", type=int, default=0, help="sentences with the rarer answer")
    arguments = options.parse_args()
    conventions = Conventions(language=arguments.expected)
    print("text", *(f"alarms in pieces of {length}" for length in _LENGTHS), "names", sep=" | ")
    for path in arguments.files:
        text = list(islice(sentences(path, conventions), arguments.sentences))
        report(str(path), text, arguments.expected, arguments.show)


if __name__ == "__main__":
    main()
