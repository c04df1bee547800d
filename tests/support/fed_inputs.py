"""Reading a format from blocks of text, as if they came from a file named `in`."""

from gardenpath.io.formats import FORMATS
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions
from gardenpath.io.reading import sentences_of
from gardenpath.text.conventions import Conventions


def sentences(format, blocks):
    class Fed(InputFile):
        def blocks(self):
            return iter(blocks)

    documents = FORMATS[format].load().read(Fed("in"), ReadOptions(format, gold_tags=True))
    return sentences_of(documents, Conventions())


def read(format, *blocks):
    return list(sentences(format, blocks))
