"""The results as Markdown. A table is left out if its part has not been run."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from benchmarks.speed import settings
from benchmarks.speed.settings import DATA_SETS, DEFAULTS, ENGLISH, INCREMENTAL_10, LARGE

Results = dict[str, Any]

F1_ALLOWANCE = 1.5
OTHER_ROWS = {
    "supar": "SuPar CRF, default size, untrained",
    "roberta-base": "`roberta-base`, forward pass (a bound)",
    "gpt2": "`gpt2`, forward pass (a bound)",
    "surprisal": f"`gardenpath surprisal {settings.WIDE_BEAM}`",
    "measures": "The same with `--measures all`",
}


def tables(results: Results) -> str:
    sections = [
        results.get("machine", ""),
        _table("Ratios", ["What", "Measured"], _ratios(results)),
    ]
    for part, section in _SECTIONS.items():
        if part in results and not (part == "f1" and "one-core" in results):
            sections.append(section(results))
    return "\n\n".join(filter(None, sections)) + "\n"


def peak(results: Results, kind: str) -> float:
    """Multiply-adds a second. For float32 it is that of our tiles or BLAS, whichever is faster."""
    kinds = (kind, "blas") if kind == "float32" else (kind,)
    return max(run["peaks"][each] for run in results["arithmetic"].values() for each in kinds)


def limit(results: Results, data: str, name: str) -> float:
    """Tokens a second, if a setting did nothing but its matrix products, and those at the peak."""
    profile = results["arithmetic"][data]["profiles"][name]
    work = profile["search"][1] + profile["encoder"][1]
    return peak(results, profile["precision"]) * profile["tokens"] / work


def _share(results: Results, profile: dict[str, Any], stage: str) -> str:
    seconds, work = profile[stage]
    return f"{work / seconds / peak(results, profile['precision']):.0%}" if work else ""


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
    return "\n".join([f"### {title}", "", *lines]) if lines[2:] else ""


def _rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):,.0f}"


def _on_each_set(figures: Iterable[str]) -> str:
    return "; ".join(f"{x} on {name}" for x, name in zip(figures, DATA_SETS.values(), strict=True))


def _ratios(results: Results) -> Iterator[tuple[str, str]]:
    if "one-core" in results:
        sets = [results["one-core"][data] for data in DATA_SETS]

        def against(name: str, peer: str) -> str:
            return _on_each_set(f"{r[name]['speed'] / r[peer]['speed']:.3g}×" for r in sets)

        near = [
            name
            for name in sets[0]
            if name.split()[0] == ENGLISH.model
            and all(r[name]["f1"] >= r[ENGLISH.name]["f1"] - F1_ALLOWANCE for r in sets)
        ]
        fastest = min(near, key=lambda name: sum(1 / r[name]["speed"] for r in sets))
        yield "`english` at its defaults, one core, against SuPar", against(ENGLISH.name, "supar")
        yield (
            f"`{fastest}`, the fastest within {F1_ALLOWANCE} F1 of that, against SuPar",
            against(fastest, "supar"),
        )
        yield f"`{INCREMENTAL_10.name}`, against SuPar", against(INCREMENTAL_10.name, "supar")
        yield f"`surprisal {settings.WIDE_BEAM}`, against `gpt2`", against("surprisal", "gpt2")
        yield "`--measures all`, against plain `surprisal`", against("measures", "surprisal")
        yield "`english-large`, against `roberta-base`", against(LARGE.name, "roberta-base")
    if "arithmetic" in results:
        runs = [results["arithmetic"][data]["profiles"] for data in DATA_SETS]
        for name in runs[0]:
            yield (
                f"`{name}`: the search's arithmetic, as a share of the core's peak",
                _on_each_set(_share(results, run[name], "search") for run in runs),
            )
    for name, speeds in results.get("threads", {}).items():
        yield (
            f"`{name}`: two threads, against two processes",
            f"{speeds['threads'] / speeds['processes']:.0%}",
        )
    for name, speeds in results.get("length", {}).items():
        yield (
            f"`{name}`: time for a token in a {settings.LONG_SENTENCE:,}-token sentence, "
            "against a 20-token one",
            f"{speeds['short'] / speeds['long']:.2f}×",
        )


def _f1(results: Results) -> str:
    sets = [results["f1"][data] for data in DATA_SETS]
    rows = ([f"`{name}`", *(f"{scores[name]:.1f}" for scores in sets)] for name in sets[0])
    return _table("F1", ["Setting", *DATA_SETS.values()], rows)


def _speeds(title: str, figures: Results) -> str:
    sets = [figures[data] for data in DATA_SETS]
    header = [f"{name}: {what}" for name in DATA_SETS.values() for what in ("F1", "tokens/s")]
    rows = []
    for name, first in sets[0].items():
        row = [OTHER_ROWS.get(name, f"`{name}`")]
        for found in (each[name] for each in sets):
            row += [f"{found['f1']:.1f}" if "f1" in found else "", _rounded(found["speed"])]
        rows.append([*row, f"{first['start_up']:.1f} s"])
    return _table(title, ["Command", *header, "Start-up"], rows)


def _one_core(results: Results) -> str:
    figures = results["one-core"]
    return (
        f"{_speeds('One core', figures)}\n\n"
        "On MASC dev's running text, where it must also find the sentences, `english` parses "
        f"{_rounded(figures['running_text']['speed'])} tokens a second. Peers: {figures['peers']}."
    )


def _arithmetic(results: Results) -> str:
    rows = []
    for data, title in DATA_SETS.items():
        for name, profile in results["arithmetic"][data]["profiles"].items():
            row = [f"`{name}`", title, profile["precision"]]
            for stage in ("search", "encoder"):
                seconds, work = (total / profile["tokens"] for total in profile[stage])
                share = _share(results, profile, stage)
                row.append(f"{work / 1e6:.2f} M in {seconds * 1e6:.1f} µs: {share}" if work else "")
            cold = f"{profile['cold'] / profile['tokens'] * 1e6:.1f} µs"
            rows.append([*row, _rounded(limit(results, data, name)), cold])
    stages = [f"{stage}: multiply-adds a token, share of peak" for stage in ("Search", "Encoder")]
    header = ["Setting", "Data", "Precision", *stages, "Limit, tokens/s", "First pass adds"]
    floats, bytes, blas = (2 * peak(results, kind) / 1e9 for kind in ("float32", "int8", "blas"))
    return (
        f"{_table('Arithmetic', header, rows)}\n\n"
        f"The core's peak is {floats:.0f} GFLOPS in float32 (NumPy's BLAS reaches {blas:.0f}) and "
        f"{bytes:.0f} G operations a second in 8 bits. A multiply-add counts as two."
    )


def _builds(results: Results) -> str:
    rows = []
    for name, builds in results["builds"].items():
        for build, found in builds.items():
            same = f"{found['same']} of {found['trees']}" if "same" in found else ""
            rows.append([f"`{name}`", build, _rounded(found["speed"]), same])
    header = ["Setting", "Built for", "Tokens/s", "Identical trees"]
    return _table("Other processors, on MASC dev", header, rows)


def _start_up(results: Results) -> str:
    names = {
        "--help": "`gardenpath --help`",
        "eval": "`gardenpath eval`, one tree",
        **{setting.name: f"`{setting.name}`, one sentence" for setting in DEFAULTS},
        "cold": "`english`, one sentence, compiling first",
    }
    rows = ([title, f"{results['start-up'][name]:.2f}"] for name, title in names.items())
    return _table("Start-up", ["Command", "Seconds"], rows)


def _memory(results: Results) -> str:
    long = f"{settings.WIDE_BEAM}`, a sentence of {settings.LONG_SENTENCE:,} tokens"
    names = {
        "stream": f"`english`, a stream of {settings.STREAM_TOKENS:,} tokens",
        "tenth": "`english`, a tenth of it",
        "large": "`english-large`, a twentieth of it",
        **{setting.model: f"`{setting.model} {long}" for setting in DEFAULTS},
    }
    rows = ([title, f"{results['memory'][name]:.0f}"] for name, title in names.items())
    return _table("Memory", ["Job", "Peak resident MB"], rows)


_SECTIONS = {
    "f1": _f1,
    "one-core": _one_core,
    "all-cores": lambda results: _speeds("All cores", results["all-cores"]),
    "arithmetic": _arithmetic,
    "builds": _builds,
    "start-up": _start_up,
    "memory": _memory,
}
