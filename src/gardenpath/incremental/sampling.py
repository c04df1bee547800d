"""Drawing the next token of a prefix."""

import math

import numpy as np

from gardenpath.decoding.incremental import Beam
from gardenpath.incremental.reader import WordReader

_NEGLIGIBLE = 14.0  # nats: an ending this dear is drawn once in a million times


def drawn_token(reader: WordReader, beam: Beam, random: np.random.Generator) -> str | None:
    """A known token, or None for the end of the sentence.

    A derivation is drawn first, so that only its words need scoring. If it gives an unknown word,
    both are drawn again.
    """
    logprobs, vectors = reader.about_to_shift(beam)
    if not len(logprobs):
        return None
    ending = math.exp(reader.ended(beam, _NEGLIGIBLE).logprob - beam.logprob)
    shares = np.append(np.exp(logprobs - beam.logprob), ending)
    tokens = reader.words.known.tokens
    while (place := random.choice(len(shares), p=shares / shares.sum())) < len(logprobs):
        found = reader.known_probabilities(beam, np.ones(1), vectors[place : place + 1])
        if (index := np.searchsorted(np.cumsum(found), random.random())) < len(tokens):
            return tokens[index]
    return None
