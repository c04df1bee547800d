"""A corpus's trees on disk, so that they take no memory and another process can search them."""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gardenpath.queries.batches import TreeBatch
from gardenpath.tregex.tree_arrays import TreeArrays
from gardenpath.tregex.vocabulary import Piece, Vocabulary


@dataclass
class TreeStore:
    """Only the server writes its file, which lies apart from the uploads."""

    path: Path
    files: list[str] = field(default_factory=list)  # of each batch
    _offsets: list[int] = field(default_factory=list)

    def kept(self, batches: Iterable[TreeBatch]) -> Iterator[TreeBatch]:
        """Adds each batch as it passes."""
        with self.path.open("ab") as disk:
            for batch in batches:
                self.files.append(batch.file)
                self._offsets.append(disk.tell())
                file, before, arrays, *rest = batch
                pickle.dump((file, before, _pieces(arrays), *rest), disk)
                yield batch

    def read(self, numbers: Iterable[int]) -> Iterator[TreeBatch]:
        vocabulary = Vocabulary()
        with self.path.open("rb") as disk:
            for number in numbers:
                disk.seek(self._offsets[number])
                file, before, pieces, *rest = pickle.load(disk)
                vocabulary = vocabulary.renewed()
                arrays = TreeArrays(vocabulary, vocabulary.of_pieces(pieces))
                yield TreeBatch(file, before, arrays, *rest)


def _pieces(arrays: TreeArrays) -> list[Piece]:
    nodes = np.flatnonzero(~arrays.is_word)
    labels = map(arrays.vocabulary.spellings.__getitem__, arrays.label[nodes].tolist())
    words = dict(zip((arrays.word_nodes - 1).tolist(), arrays.words(), strict=True))
    closings = 1 - np.diff(arrays.depth[nodes], append=0)
    return list(zip(labels, map(words.get, nodes.tolist()), closings.tolist(), strict=True))
