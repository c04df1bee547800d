"""Score the sentence ends that are found in MASC dev without its capitals and punctuation.

    python -m benchmarks.unpunctuated MASC [--punctuated TEXT...]

MASC holds the documents' trees in raw/dev. Each document's words are run together on one line. The
end of a document is not scored. With --punctuated, it also counts the passages of ordinary text
that are taken for text without punctuation.
"""

import argparse
import re
import time
import warnings
from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import Path

from benchmarks.segmentation import EDITED_PROSE, read_sentences
from gardenpath.files.reading import read_lines
from gardenpath.text.conventions import Conventions
from gardenpath.text.cutting import running_text
from gardenpath.text.sentences import split_sentences
from gardenpath.text.unpunctuated import Divider


def spoken(tokens: list[str]) -> str:
    """Small letters and digits, and the apostrophes within words."""
    text = " ".join(re.sub(r"[^\w']", "", token.lower().replace("’", "'")) for token in tokens)
    text = re.sub(r" (?=n't\b|'(?:s|re|m|ve|ll|d)\b)", "", text)
    return " ".join(filter(None, (word.strip("'_") for word in text.split())))


def counts(path: Path) -> Counter[str]:
    sentences = list(filter(None, map(spoken, read_sentences(path))))
    starts = set(accumulate(len(sentence) + 1 for sentence in sentences[:-1]))
    found = {each.offsets[0][0] for each in running_text([" ".join(sentences)], "", Conventions())}
    words = sum(len(sentence.split()) for sentence in sentences)
    return Counter(true=len(starts), found=len(found) - 1, right=len(starts & found), words=words)


def print_scores(folder: Path) -> None:
    totals, start = defaultdict(Counter), time.process_time()
    for path in sorted(folder.rglob("*.mrg")):
        genre, its = path.relative_to(folder).parts[1], counts(path)
        for name in (genre, "all", *["edited prose"] * (genre in EDITED_PROSE)):
            totals[name] += its
    seconds = time.process_time() - start
    print(
        "| Genre | Sentence ends | Precision | Recall | F1 |\n| --- | ---: | ---: | ---: | ---: |"
    )
    for name, total in sorted(totals.items()):
        true, found, right = total["true"], total["found"], 100 * total["right"]
        scores = (right / max(found, 1), right / true, 2 * right / (true + found))
        print(f"| {name} | {true:,} | {' | '.join(f'{score:.1f}' for score in scores)} |")
    print(f"\n{totals['all']['words'] / seconds:,.0f} words a CPU second")


def print_false_alarms(path: Path) -> None:
    divider, total, cut = Divider(path.name, Conventions()), 0, []
    for sentence in split_sentences(read_lines(path), Conventions()):
        total += 1
        cut += [sentence.text] * (len(divider.parts(sentence)) > 1)
    print(f"{path.name}: {len(cut)} of {total:,} sentences were cut", *(t[:100] for t in cut[:3]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("masc", type=Path, help="the folder with raw/dev")
    parser.add_argument("--punctuated", type=Path, nargs="+", default=[], metavar="TEXT")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    print_scores(arguments.masc / "raw" / "dev")
    for path in arguments.punctuated:
        print_false_alarms(path)


if __name__ == "__main__":
    main()
