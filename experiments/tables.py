"""The results as Markdown."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from experiments.claims import CLAIMS, seed_noise
from experiments.study import BASELINE, LONGEST, PAPER_PRESETS, SEEDS, Study, Trial
from gardenpath.evaluation.bootstrap import Comparison, compare_scores
from gardenpath.evaluation.scoring import Scores

VOCABULARIES = ("paper-tags", BASELINE, "paper-freq20")
VARIANTS = [name for name in PAPER_PRESETS if name not in VOCABULARIES]
BEAMS = (1, 2, 3, 5, 10, 20, 50, 100, 200)
BRANCHINGS = {2: "2", 5: "5", 10: "10", 0: "unlimited"}

_SHORT = 40  # words
_TESTED = ("95% interval", "p")

Compare = Callable[[Trial, Trial], Comparison]


def results(study: Study) -> str:
    """Every table that does not depend on the machine's speed."""

    @cache
    def compare(a: Trial, b: Trial) -> Comparison:
        return compare_scores(study.scores(a), study.scores(b))

    noise = seed_noise([study.scores(Trial(seed=seed)).f1 for seed in SEEDS])
    sections = {
        "Table 1: vocabularies, on test": _vocabularies(study),
        "Table 2: ablations and heads, on dev": _variants(study, compare),
        f"Three seeds of `{BASELINE}`, on dev": _seeds(study, compare),
        f"F1 of `{BASELINE}` by beam and branching, on dev": by_search(
            lambda trial: f"{study.scores(trial).f1:.2f}"
        ),
        f"The claims, with a seed noise of {noise:.2f}": _claims(compare, noise),
    }
    return "\n".join(f"## {title}\n\n{table}" for title, table in sections.items())


def by_search(cell: Callable[[Trial], str]) -> str:
    rows = [
        [name, *(cell(Trial(beam=beam, branching=branching)) for beam in BEAMS)]
        for branching, name in BRANCHINGS.items()
    ]
    return _markdown(["Branching", f"Beam {BEAMS[0]}", *map(str, BEAMS[1:])], rows)


def _vocabularies(study: Study) -> str:
    rows = []
    for gold_tags in (False, True):
        for preset in VOCABULARIES:
            trial = Trial(preset, "test", gold_tags=gold_tags)
            short, whole = study.scores(trial, _SHORT), study.scores(trial)
            tags = "gold" if gold_tags else f"predicted, {whole.tagging:.2f}%"
            rows.append([f"`{preset}`", tags, *_measures(short), *_measures(whole)])
    measures = [f"{name} ≤ {words}" for words in (_SHORT, LONGEST) for name in ("R", "P", "F1")]
    return _markdown(["Preset", "Tags", *measures], rows)


def _variants(study: Study, compare: Compare) -> str:
    baseline = study.scores(Trial())
    rows = [[f"`{BASELINE}`", *_measures(baseline), "", "", "", ""]]
    for preset in VARIANTS:
        scores = study.scores(Trial(preset))
        error = f"{(100 - scores.f1) / (100 - baseline.f1) - 1:+.0%}" if baseline.f1 < 100 else ""
        difference = _difference(compare(Trial(preset), Trial()))
        rows.append([f"`{preset}`", *_measures(scores), *difference, error])
    return _markdown(["Preset", "R", "P", "F1", "Difference", *_TESTED, "Error"], rows)


def _seeds(study: Study, compare: Compare) -> str:
    rows = []
    for trial in (Trial(seed=seed) for seed in SEEDS):
        difference = [""] * 3 if trial == Trial() else _difference(compare(trial, Trial()))
        rows.append([str(trial.seed), *_measures(study.scores(trial)), *difference])
    return _markdown(["Seed", "R", "P", "F1", "Difference", *_TESTED], rows)


def _claims(compare: Compare, noise: float) -> str:
    rows = []
    for claim in CLAIMS:
        found = compare(claim.higher, claim.lower)
        rows.append([claim.text, *_difference(found), claim.verdict(found, noise)])
    return _markdown(["Claim", "Difference", *_TESTED, "Verdict"], rows)


def _measures(scores: Scores) -> list[str]:
    return [f"{value:.2f}" for value in (scores.recall, scores.precision, scores.f1)]


def _difference(found: Comparison) -> list[str]:
    low, high = found.interval
    p_value = "< 0.001" if found.p_value < 0.001 else f"{found.p_value:.3f}"
    return [f"{found.difference:+.2f}", f"{low:+.2f} to {high:+.2f}", p_value]


def _markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))
