"""Writing the results into docs/performance.md, between its two marker comments."""

import sys
import textwrap
from pathlib import Path

from benchmarks.speed.bench import Figures
from benchmarks.speed.settings import ENGLISH, ROWS, SUPAR, TREEBANKS

_START, _END = "<!-- benchmarks.speed writes from here -->", "<!-- to here -->"
_PEERS = {SUPAR.name: "SuPar's CRF parser"}


def write_page(results: Figures, source: Path, target: Path) -> None:
    before, _, rest = source.read_text("utf-8").partition(_START)
    _, found, after = rest.partition(_END)
    if not found:
        sys.exit(f"{source} needs the lines {_START} and {_END}")
    target.write_text(f"{before}{_START}\n\n{report(results)}\n\n{_END}{after}", "utf-8")


def report(results: Figures) -> str:
    rows = results["rows"]
    speed = {name: figures["speed"] for name, figures in rows.items()}
    headline = (
        f"The processor is {results['processor']}. On one core, `english` parses "
        f"{_rounded(speed[ENGLISH.name])} tokens a second. That is "
        f"{speed[ENGLISH.name] / speed[SUPAR.name]:.0f} times as many as SuPar. The very first "
        f"run of `english`, which compiles, takes {results['first_run']:.0f} seconds."
    )
    notes = f"The versions were {results['versions']}."
    if errors := [abs(x / row["speed"] - 1) for row in rows.values() for x in row["speeds"]]:
        notes += f" No single run was more than {max(errors):.0%} from its row's median speed."
    return "\n\n".join([textwrap.fill(headline, 100), _table(rows), textwrap.fill(notes, 100)])


def _table(rows: Figures) -> str:
    lines = [
        "| Model and flags | Dev set | F1 | Tokens a second | Start-up, seconds | Memory, MB |",
        "| --- | --- | ---: | ---: | ---: | ---: |",
    ]
    for row in ROWS:
        if found := rows.get(row.name):
            f1, start_up, megabytes = (
                f"{found[key]:,.{digits}f}" if key in found else ""
                for key, digits in (("f1", 1), ("start_up", 1), ("megabytes", 0))
            )
            name, speed = _PEERS.get(row.name, f"`{row.name}`"), _rounded(found["speed"])
            cells = name, TREEBANKS[row.treebank], f1, speed, start_up, megabytes
            lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):,.0f}"
