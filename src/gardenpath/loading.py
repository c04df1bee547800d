"""Loading a model whole. This is above `model/`, since only a pass can check what it stores."""

from gardenpath.files.reading import StrPath
from gardenpath.function_tags.labeller import LABELLER, Labeller
from gardenpath.model.model import Model
from gardenpath.model.storage import read_model

# By its key in a model file, what reads and checks the part of each pass.
_PASS_READERS = {LABELLER: Labeller.from_stored}


def load_model(name: StrPath) -> Model:
    """The model of a bundled name, or of a file."""
    return read_model(name, _PASS_READERS)
