"""Which trees are for training, for dev and for test."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gardenpath.errors import GardenpathError
from gardenpath.files.reading import read_lines
from gardenpath.trees.treebank import treebank_files

# The paper prints 2-22 for training, but the 39,832 sentences that it counts are those of 2-21.
WSJ_TRAIN = range(2, 22)
WSJ_DEV = {"paper": 24, "usual": 22}
WSJ_TEST = 23


@dataclass(frozen=True)
class Split:
    train: Sequence[Path]
    dev: Sequence[Path]
    test: Sequence[Path]
    encoding: str = "utf-8"

    def digest(self, part: str) -> str:
        """Of the text and not the names, so that a treebank may move between runs."""
        digest = hashlib.sha256()
        for path in treebank_files(getattr(self, part)):
            digest.update("".join(read_lines(path, self.encoding)).encode())
        return digest.hexdigest()


def wsj_split(folder: Path, name: str, encoding: str = "utf-8") -> Split:
    parts = [
        [folder / f"{section:02}" for section in sections]
        for sections in (WSJ_TRAIN, [WSJ_DEV[name]], [WSJ_TEST])
    ]
    if missing := sorted(path.name for part in parts for path in part if not path.is_dir()):
        raise GardenpathError(
            f"{folder} has no section {', '.join(missing)}: "
            "give --wsj the folder that holds 00 to 24, such as parsed/mrg/wsj"
        )
    train, dev, test = parts
    return Split(train, dev, test, encoding)
