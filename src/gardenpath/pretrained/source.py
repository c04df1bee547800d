"""What a model file says of its frozen encoder, and getting that encoder's files."""

from __future__ import annotations

import hashlib
import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import huggingface_hub

from gardenpath.errors import GardenpathError, first_line
from gardenpath.model.encoders import ENCODER_FILES

_log = logging.getLogger("gardenpath")

_BY_HAND = (
    f"put its {', '.join(ENCODER_FILES)} in a folder, "
    "and run gardenpath download MODEL --from FOLDER"
)


@dataclass(frozen=True)
class Source:
    name: str  # of its repository on the hub, or else of the folder that it came from
    revision: str  # empty if it is not from the hub
    sha256: Mapping[str, str]  # of each of ENCODER_FILES
    megabytes: int

    @classmethod
    def find(cls, name: str) -> tuple[Source, Path]:
        """The encoder that a user names, and the folder of its files."""
        folder, revision = Path(name), ""
        if folder.is_dir():
            name = folder.absolute().name.encode(errors="replace").decode()
        else:
            _log.info(f"getting {name} from the Hugging Face hub")
            folder = _download(name, None, "give the name of an encoder there, or a folder")
            revision = folder.name
        sha256 = _checksums(folder)
        size = sum((folder / file).stat().st_size for file in ENCODER_FILES)
        return cls(name, revision, sha256, round(size / 1e6)), folder

    @property
    def identity(self) -> str:
        """A name that is the same for the same files, wherever they came from."""
        digest = hashlib.sha256("".join(self.sha256[file] for file in ENCODER_FILES).encode())
        return digest.hexdigest()[:20]

    def fetch(self, folder: Path | None) -> Path:
        """The folder of its checked files: the one that is given, or one in the hub's cache."""
        if folder is not None:
            if file := self._first_wrong(folder):
                raise GardenpathError(
                    f"{folder / file} is not the file that the model was trained on "
                    f"(its checksum differs): copy it again from {self.name}"
                )
            return folder
        if not self.revision:
            raise GardenpathError(
                f"this model needs the encoder {self.name}, which came from a folder: {_BY_HAND}"
            )
        _log.info(f"getting {self.name} ({self.megabytes} MB) from the Hugging Face hub, once")
        for afresh in (False, True):  # the hub's cache may hold a damaged file
            folder = _download(self.name, self.revision, f"try again, or {_BY_HAND}", afresh)
            if not (file := self._first_wrong(folder)):
                return folder
        raise GardenpathError(
            f"{file} of {self.name} came with the wrong checksum: try again, or {_BY_HAND}"
        )

    def _first_wrong(self, folder: Path) -> str | None:
        found = _checksums(folder)
        return next((file for file in ENCODER_FILES if found[file] != self.sha256[file]), None)


def _checksums(folder: Path) -> dict[str, str]:
    checksums = {}
    for name in ENCODER_FILES:
        try:
            with (folder / name).open("rb") as file:
                checksums[name] = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise GardenpathError(
                f"cannot read {folder / name} ({error.strerror}): "
                f"an encoder's folder needs {', '.join(ENCODER_FILES)}"
            ) from None
    return checksums


def _download(name: str, revision: str | None, remedy: str, afresh: bool = False) -> Path:
    try:
        for file in ENCODER_FILES:
            path = huggingface_hub.hf_hub_download(
                name, file, revision=revision, force_download=afresh
            )
            folder = Path(path).parent
            revision = folder.name
    except Exception as error:  # the hub passes on those of whichever HTTP library it uses
        reason = re.sub(r"\s*\(Request ID.*", "", first_line(error.__cause__ or error))
        raise GardenpathError(f"cannot download {name} ({reason}): {remedy}") from None
    return folder
