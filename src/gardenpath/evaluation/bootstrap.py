"""The paired bootstrap: is a difference in F1 more than the luck of the test sentences?"""

from dataclasses import dataclass

import numpy as np

from gardenpath.errors import GardenpathError
from gardenpath.evaluation.matching import percent
from gardenpath.evaluation.scoring import Scores

SAMPLES = 10_000


@dataclass(frozen=True)
class Comparison:
    difference: float  # the F1 of a less that of b, in points
    interval: tuple[float, float]  # 95%
    p_value: float  # two-sided


def compare_scores(a: Scores, b: Scores, *, samples: int = SAMPLES, seed: int = 0) -> Comparison:
    """Compare two parsers' scores against the same gold trees."""
    if not a.sentences or [s.gold for s in a.by_sentence] != [s.gold for s in b.by_sentence]:
        raise GardenpathError("to compare two parsers, score both on the same sentences")
    counts = np.array(
        [
            (2 * x.matched, x.gold + x.test, 2 * y.matched, y.gold + y.test)
            for x, y in zip(a.by_sentence, b.by_sentence, strict=True)
        ]
    ).T.copy()
    random = np.random.default_rng(seed)
    differences = np.empty(samples)
    for sample in range(samples):
        drawn = random.integers(a.sentences, size=a.sentences)
        totals = counts @ np.bincount(drawn, minlength=a.sentences)
        differences[sample] = percent(*totals[:2].tolist()) - percent(*totals[2:].tolist())
    observed = a.f1 - b.f1
    low, high = np.percentile(differences, [2.5, 97.5]).tolist()
    # Centred on zero, the resampled differences stand for two parsers that are equally good.
    as_extreme = int(np.sum(np.abs(differences - observed) >= abs(observed)))
    return Comparison(observed, (low, high), (as_extreme + 1) / (samples + 1))
