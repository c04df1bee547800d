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


def best_ending(reader: WordReader, beam: Beam) -> tuple[Beam, list[History]]:
    """The best finished derivation of both readings, and where the first turned bad."""
    first = reader.close(beam, 1)
    assert first.history
    troubles = [word for word in first.history.backwards() if _turned_bad(word)]
    width = min(max(_WIDER * reader.settings.beam, _NARROWEST), MAX_BEAM)
    if not troubles or width == reader.settings.beam:
        return first, troubles
    wider = WordReader(reader.engine, dataclasses.replace(reader.settings, beam=width))
    second = wider.close(reduce(wider.advance, first.history.tokens(), wider.start()), 1)
    return second if second.logprob > first.logprob else first, troubles


def revisions(reader: WordReader, beam: Beam) -> np.ndarray:
    """For each token, how far back the final derivation parts from the best one before the token.

    It is 0 except where the analyses turned bad. The end of the sentence counts as its last token.
    """
    ended, troubles = best_ending(reader, beam)
    assert ended.history
    distances = np.zeros(len(ended.history.tokens()), np.int64)
    if not len(ended.items):
        return distances
    final = list(ended.history.by_word(0))[::-1]
    for word in troubles:
        if word.previous and len(word.previous.logprobs):
            leader = list(word.previous.by_word(0))[::-1]
            parts = (place for place, moves in enumerate(leader) if moves != final[place])
            place = min(len(leader), len(distances) - 1)
            distances[place] = max(distances[place], place - next(parts, place))
    return distances
