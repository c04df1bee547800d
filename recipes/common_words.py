"""List the commonest English words, by which English is told from other languages.

python -m recipes.common_words TEXT... > src/gardenpath/languages/english-words.txt

Give one file for each kind of text. A word is ranked by its median rate in the files, so that
no one subject's terms get in. Only words in lower case count, which leaves out names.
"""

import argparse
import re
from collections import Counter
from itertools import islice
from statistics import median

from gardenpath.files.reading import read_lines

_WORDS = 6_000
_LINES = 30_000  # of each file
_WORD = re.compile(r"(?<!\S)[a-z]+(?=[.,;:?!]?(?!\S))")


def rates(path: str) -> dict[str, float]:
    counts = Counter(_WORD.findall(" ".join(islice(read_lines(path), _LINES))))
    total = counts.total()
    return {word: count / total for word, count in counts.items()}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("texts", nargs="+")
    files = [rates(path) for path in options.parse_args().texts]
    rate = {word: median(file.get(word, 0) for file in files) for word in set().union(*files)}
    print(*sorted(sorted(rate, key=lambda word: (-rate[word], word))[:_WORDS]), sep="\n")


if __name__ == "__main__":
    main()
