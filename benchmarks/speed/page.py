"""The results in words and tables, for docs/performance.md and the README."""

import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from benchmarks.speed.bench import Figures
from benchmarks.speed.settings import ENGLISH, LARGE, ROWS, TREEBANKS

_START, _END = "<!-- benchmarks.speed writes from here -->", "<!-- to here -->"
_FROM_PYTHON = {
    "parse_texts": "`parse_texts`, and `str` of each parse",
    "the release's parse_text": "Release 0.1.0: `parse_text` on the whole text, and `str`",
    "spaCy": "spaCy's tagger and dependency parser",
    "tuned spaCy": "The same, tuned: with NumPy's matrix products, and batches of 32",
}
_COMMANDS = {
    "the command": "One core",
    "the command on two cores": "Two cores",
    "the portable command": "One core, from the [portable build](containers.md)",
    "the release's command": "Release 0.1.0, on one core",
}
_KERNELS = {  # by their modules
    "bilstm": "LSTM encoder",
    "dependencies": "dependencies",
    "function_tags": "function tags",
    "sentences": "search",
    "spans": "span scorer",
    "summary": "LSTM summary",
    "transformer": "transformer",
}


def write_between_markers(text: str, source: Path, target: Path) -> None:
    before, _, rest = source.read_text("utf-8").partition(_START)
    _, found, after = rest.partition(_END)
    if not found:
        sys.exit(f"{source} needs the lines {_START} and {_END}")
    target.write_text(f"{before}{_START}\n\n{text}\n\n{_END}{after}", "utf-8")


def headline(results: Figures) -> str:
    rows, on_sample = results["rows"], results["on_sample"]
    encoder, search = (
        rows["arithmetic"][f"english {name} share"] for name in ("bilstm", "sentences")
    )
    return _paragraph(
        f"On one core of an {results['processor']}, the default model takes paragraphs to trees at "
        f"{_rounded(rows['parse_texts']['speed'])} words a second from Python. That is "
        f"{_ratio(rows, 'parse_texts', 'spaCy')} times as fast as spaCy's small tagger and "
        f"dependency parser, or {_ratio(rows, 'parse_texts', 'tuned spaCy')} times if we tune "
        f"spaCy. The model's encoder runs at {encoder:.0%} and its search at {search:.0%} of "
        "the core's [arithmetic limit](docs/performance.md#how-near-the-limit). From words "
        "alone, its F1 on general American English (MASC dev, on "
        "[Penn conventions](docs/conventions.md)) is "
        f"{rows[ENGLISH.name]['f1']:.1f}. BLLIP, which was trained on newspaper text, has "
        f"{on_sample['BLLIP']:.1f} on a sample of that set, at {_rounded(rows['BLLIP']['speed'])} "
        f"tokens a second. For the best trees, `english-large` has {rows[LARGE.name]['f1']:.1f}, "
        f"at {_rounded(rows[LARGE.name]['speed'])} tokens a second."
    )


def report(results: Figures) -> str:
    rows = results["rows"]
    errors = [
        abs(run["speed"] / row["speed"] - 1)
        for name, row in rows.items()
        if "speed" in row and name != "BLLIP"  # whose turns read different sentences
        for run in row["runs"]
    ]
    machine = _paragraph(
        f"All the speeds come from one run, on an {results['processor']} with "
        f"{results['versions']}. No single turn was more than {max(errors):.0%} from its row's "
        "median speed."
    )
    parts = _from_python, _commands, _models, _arithmetic
    return "\n\n".join([machine, *(block for part in parts for block in part(results))])


def _from_python(results: Figures) -> Iterator[str]:
    rows, old = results["rows"], "the release's parse_text"
    yield "## From Python"
    yield _table(
        ("From paragraphs, on one core", "Words a second", "Outside the kernels, µs a word"),
        (
            (
                title,
                _rounded(rows[name]["speed"]),
                f"{rows[name]['outside'] * 1e6:.1f}" * ("spaCy" not in name),
            )
            for name, title in _FROM_PYTHON.items()
        ),
    )
    yield _paragraph(
        f"`parse_texts` is {_ratio(rows, 'parse_texts', 'spaCy')} times as fast as spaCy, "
        f"{_ratio(rows, 'parse_texts', 'tuned spaCy')} times as fast as tuned spaCy, and "
        f"{_ratio(rows, 'parse_texts', old)} times as fast as the fastest way in release 0.1.0. It "
        f"spends {rows['parse_texts']['outside'] / rows[old]['outside']:.0%} as long outside the "
        f"kernels. The default model has {rows[ENGLISH.name]['f1']:.2f} F1 on MASC dev, and that "
        f"release's had {results['release_f1']:.2f}."
    )


def _commands(results: Figures) -> Iterator[str]:
    rows, old = results["rows"], "the release's command"
    yield "## The command"
    yield _table(
        ("`gardenpath parse FILE`", "Words a second", "Times the release's", "Memory, MB"),
        (
            (title, _rounded(row["speed"]), _ratio(rows, name, old, 2), f"{row['megabytes']:.0f}")
            for name, title in _COMMANDS.items()
            for row in [rows[name]]
        ),
    )
    yield _paragraph(
        "These runs have no flags, and their speeds count the start-up. The first three gave the "
        f"same trees. With an empty cache, the first sentence takes {results['first_run']:.0f} "
        f"seconds. `gardenpath download --portable` takes about {results['download']:.0f}, and "
        f"the first sentence under another processor's name then takes {results['moved']:.1f}."
    )


def _models(results: Figures) -> Iterator[str]:
    rows, on_sample = results["rows"], results["on_sample"]

    def cells(found: Figures) -> tuple[str, ...]:
        f1 = f"{found['f1']:.1f}" if "f1" in found else ""
        return (
            f1,
            _rounded(found["speed"]),
            f"{found['start_up']:.1f}",
            f"{found['megabytes']:,.0f}",
        )

    ours = [(f"`{row.name}`", TREEBANKS[row.treebank], *cells(rows[row.name])) for row in ROWS]
    bllip = "BLLIP", "MASC, a sample", *cells(rows["BLLIP"] | {"f1": on_sample["BLLIP"]})
    titles = "F1", "Tokens a second", "Start-up, seconds", "Memory, MB"
    yield "## Speed and accuracy"
    yield _table(("Model and flags", "Dev set", *titles), [*ours, bllip], words=2)
    yield _paragraph(
        f"BLLIP's sample has {results['sample']} sentences. On the same ones, `english` has "
        f"{on_sample[ENGLISH.name]:.1f} F1, and `english-large` has {on_sample[LARGE.name]:.1f}."
    )


def kernel_figures(results: Figures) -> Iterator[tuple[str, str, Figures]]:
    """Each model, with the title and the figures of each of its kernels."""
    found = results["rows"]["arithmetic"]
    for key in [key.removesuffix(" share") for key in found if key.endswith(" share")]:
        model, module = key.split()
        figures = {part: found[f"{key} {part}"] for part in ("seconds", "work", "share")}
        yield model, _KERNELS[module], figures


def _arithmetic(results: Figures) -> Iterator[str]:
    found = results["rows"]["arithmetic"]
    lines = [
        (
            f"`{model}`",
            kernel,
            f"{x['work'] / 1e6:.2f}",
            f"{x['seconds'] * 1e6:.1f}",
            f"{x['share']:.0%}",
        )
        for model, kernel, x in kernel_figures(results)
    ]
    titles = "Millions of multiply-adds a token", "µs a token", "Share of the limit"
    yield "## How near the limit"
    yield _table(("Model", "Kernel", *titles), lines, words=2)
    yield _paragraph(
        f"The limit is {found['int8'] / 1e9:.0f} billion multiply-adds a second in 8 bits, and "
        f"{found['float32'] / 1e9:.0f} billion for the kernels in 32-bit floats. It "
        "is the speed of our inner loop on data in the first-level cache, without AMX. A kernel's "
        "time also holds all that is not a product, such as the gates and the beam."
    )


def _table(titles: Sequence[str], rows: Iterable[Sequence[str]], words: int = 1) -> str:
    """The columns after the first `words` hold numbers."""
    rule = ["---"] * words + ["---:"] * (len(titles) - words)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (titles, rule, *rows))


def _paragraph(text: str) -> str:
    return textwrap.fill(text, 100, break_long_words=False, break_on_hyphens=False)


def _ratio(rows: Figures, name: str, other: str, digits: int = 1) -> str:
    return f"{rows[name]['speed'] / rows[other]['speed']:.{digits}f}"


def _rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):,.0f}"
