"""The paper's claims as differences in F1, and the rule that judges them."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from experiments.study import BASELINE, Trial
from gardenpath.evaluation.bootstrap import Comparison

HELD, FAILED, NOISE = "held", "did not hold", "within noise"

# The paper gives no figure for "very small". This is the gap between its two best models.
SMALL_GAIN = 0.3


@dataclass(frozen=True)
class Claim:
    """That `higher` has the better F1; or, if `small`, that it gains at most SMALL_GAIN."""

    text: str
    higher: Trial
    lower: Trial
    small: bool = False

    def verdict(self, found: Comparison, seed_noise: float) -> str:
        low, high = found.interval
        if self.small:  # two searches of one model, so the luck of training plays no part
            return HELD if high <= SMALL_GAIN else FAILED if low > SMALL_GAIN else NOISE
        if low <= 0 <= high or abs(found.difference) <= seed_noise:
            return NOISE
        return HELD if found.difference > 0 else FAILED


def seed_noise(f1_of_seeds: Sequence[float]) -> float:
    """Two standard deviations of the difference between two runs of one preset."""
    return 2 * math.sqrt(2) * statistics.stdev(f1_of_seeds)


def _on_test(text: str, higher: str, lower: str) -> list[Claim]:
    return [
        Claim(
            text + ", with gold tags" * gold,
            Trial(higher, "test", gold_tags=gold),
            Trial(lower, "test", gold_tags=gold),
        )
        for gold in (False, True)
    ]


def _on_dev(text: str, higher: str, lower: str) -> Claim:
    return Claim(text, Trial(f"paper-{higher}"), Trial(f"paper-{lower}"))


CLAIMS = [
    *_on_test("Pairs seen 200 times beat tags alone", BASELINE, "paper-tags"),
    *_on_test("Pairs seen 20 times beat pairs seen 200 times", "paper-freq20", BASELINE),
    _on_dev("The ancestor's vector beats its label", "freq200", "ancestor-label"),
    _on_dev("The latest child's vector beats its label", "freq200", "child-label"),
    _on_dev("The first child's vector beats its label", "freq200", "corner-label"),
    _on_dev("The node's own vector beats its label", "freq200", "self-label"),
    _on_dev("Four vectors beat four labels", "freq200", "all-labels"),
    _on_dev("The ancestor matters more than the latest child", "child-label", "ancestor-label"),
    _on_dev("The latest child matters more than the first", "corner-label", "child-label"),
    _on_dev("The first child matters more than the node itself", "self-label", "corner-label"),
    _on_dev("Marking heads costs accuracy", "freq200", "head-move"),
    _on_dev("The head word wins some of it back", "head-word", "head-move"),
    _on_dev("The head word does not win all of it back", "freq200", "head-word"),
    _on_dev("Adding the head child makes it worse", "head-word", "head-child"),
    Claim("Beam 200 gains very little over 100", Trial(beam=200), Trial(), small=True),
    Claim("Unlimited branching gains very little over 10", Trial(branching=0), Trial(), small=True),
]
