"""Reading a sentence again with a wider beam, when its analyses have turned bad."""

import dataclasses
from functools import reduce

import numpy as np

from gardenpath.decoding.incremental import Beam, History
from gardenpath.incremental.measures import reanalysis
from gardenpath.incremental.reader import WordReader, bits
from gardenpath.model.search_options import MAX_BEAM

# In bits. In a sample of MASC dev, about one sentence in ten passes each of these at some word.
_SYNTACTIC_SURPRISAL, _REANALYSIS = 9.0, 2.5
_WIDER, _NARROWEST = 4, 100


def _turned_bad(word: History) -> bool:
    """Whether no analysis expected the word's place in the tree, or only unlikely ones did."""
    if not len(word.logprobs):
        return True
    before = word.previous.logprobs if word.previous else np.zeros(1)
    if not len(before):
        return False
    syntactic_surprisal = bits(word.before_word - np.logaddexp.reduce(before))
    moved = reanalysis(before, word.logprobs, word.moves().origins)
    return syntactic_surprisal > _SYNTACTIC_SURPRISAL or moved > _REANALYSIS


def best_ending(reader: WordReader, beam: Beam) -> Beam:
    """The best finished derivation of both readings."""
    first = reader.close(beam, 1)
    assert first.history
    width = min(max(_WIDER * reader.settings.beam, _NARROWEST), MAX_BEAM)
    if width == reader.settings.beam or not any(map(_turned_bad, first.history.backwards())):
        return first
    wider = WordReader(reader.engine, dataclasses.replace(reader.settings, beam=width))
    second = wider.close(reduce(wider.advance, first.history.tokens(), wider.start()), 1)
    return second if second.logprob > first.logprob else first
