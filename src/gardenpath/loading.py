"""Loading a model whole. This is above `model/`, since only a pass can check what it stores."""

from gardenpath.dependencies.converter import CONVERTER, Converter
from gardenpath.files.reading import StrPath
from gardenpath.function_tags.labeller import LABELLER, Labeller
from gardenpath.model.model import Model, StoredPass
from gardenpath.model.storage import PassReader, read_model

# By its key in a model file, what reads and checks the part of each pass.
_PASS_READERS: dict[str, PassReader[StoredPass]] = {
    LABELLER: Labeller.from_stored,
    CONVERTER: Converter.from_stored,
}


def load_model(name: StrPath) -> Model:
    """The model of a bundled name, or of a file."""
    return read_model(name, _PASS_READERS)
