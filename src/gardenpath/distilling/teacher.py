"""A teacher's trees for sentences, made by the corpus runner and kept in a folder."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from gardenpath.corpus.folder import FolderRun
from gardenpath.corpus.job import Job
from gardenpath.corpus.naming import Inputs
from gardenpath.corpus.outputs import OutputFolder
from gardenpath.distilling.pieces import Piece, write_pieces
from gardenpath.files.reading import StrPath
from gardenpath.io.journal import digest
from gardenpath.io.options import ReadOptions
from gardenpath.io.writers.formats import Writer
from gardenpath.model.storage import model_path
from gardenpath.parser import load

_log = logging.getLogger("gardenpath")


class Teacher:
    """Each part of the text has its pieces in `work/text/PART`, and trees in `work/trees/PART`."""

    def __init__(
        self, name: StrPath, work: Path, options: dict[str, Any], cluster: str | None = None
    ) -> None:
        """`options` are those of `open_pipeline`."""
        parser = load(name)
        self._job = Job(parser, options | {"strict": True}, ReadOptions("tokens"), Writer())
        self._settings = {"model": digest(model_path(name))}
        self._settings |= self._job.pipeline().settings.as_typed()
        self._work, self._cluster = work, cluster
        self._pieces: dict[str, list[Piece]] = {}
        self._rate = 0.0  # tokens a second, in the last part that it labelled

    def take(self, part: str, lines: Iterable[str]) -> int:
        """Returns how many tokens they have. What an earlier, longer text left is removed."""
        self._pieces[part] = pieces = write_pieces(lines, self._work / "text" / part)
        for kind in ("text", "trees"):
            for path in (self._work / kind / part).glob("[0-9]" * 6 + ".t*"):
                if int(path.name[:6]) >= len(pieces):
                    path.unlink()
        return sum(piece.tokens for piece in pieces)

    def label(self, part: str) -> Path:
        """The folder of a part's trees. Those that are there already are not made again."""
        out = OutputFolder(self._work / "trees")
        named = {f"{part}/{piece.path.stem}.trees": piece for piece in self._pieces[part]}
        due = sum(piece.tokens for name, piece in named.items() if not out.entry(name))
        if due:
            wait = f", which will take about {math.ceil(due / (self._rate or 1) / 60):,} min"
            _log.info(f"labelling {due:,} tokens for {part}{wait * (self._rate > 0)}")
        started = time.monotonic()
        paths = {name: piece.path for name, piece in named.items()}
        inputs = Inputs(paths, dict.fromkeys(paths, "tokens"))
        FolderRun(self._job, inputs, out, lambda _: self._settings).run(self._cluster)
        self._rate = due / max(time.monotonic() - started, 1e-3) or self._rate
        return out.path / part
