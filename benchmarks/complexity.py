"""Correlate each complexity ratio from running text with that from gold trees, on MASC dev.

    python benchmarks/complexity.py MASC [FLAG...]

MASC holds the documents' text in text/dev and their trees in raw/dev. The flags go to
`gardenpath complexity`, as in --beam 10. The text is read whole, with the mail headers and other
passages that have no gold tree. The last columns show where a loss comes from: one leaves out the
short documents, and one parses the gold sentences and tokens.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import gardenpath
from gardenpath.nodes.node import fold
from gardenpath.queries.complexity import DEPTHS, RATIOS
from gardenpath.trees.tree import Tree

TRANSCRIBERS_TAGS = ("CODE", "SU")
LONG = 200  # words in the gold trees


def without_notes(node: Tree, children: list[Tree | None]) -> Tree | None:
    if node.is_tag:
        return None if node.label in TRANSCRIBERS_TAGS else node
    kept = [child for child in children if child]
    return Tree(node.label, kept) if kept else None


def measures(folder: Path, *flags: str) -> dict[str, dict]:
    command = [sys.executable, "-m", "gardenpath", "complexity", folder, "--format", "json", *flags]
    lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return {Path(row["file"]).stem: row for row in map(json.loads, lines)}


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    masc, flags = Path(sys.argv[1]), sys.argv[2:]
    with tempfile.TemporaryDirectory() as trees, tempfile.TemporaryDirectory() as tokens:
        for path in (masc / "raw" / "dev").rglob("*.mrg"):
            kept = [t for tree in gardenpath.read_trees(path) if (t := fold(tree, without_notes))]
            Path(trees, path.name).write_text("".join(f"{tree}\n" for tree in kept), "utf-8")
            lines = "".join(" ".join(tree.leaves()) + "\n" for tree in kept)
            Path(tokens, path.name).write_text(lines, "utf-8")
        gold = measures(Path(trees), "--input", "trees")
        of_tokens = measures(Path(tokens), "--input", "tokens", *flags)
    of_text = measures(masc / "text" / "dev", *flags)

    def columns(name: str, ours: dict[str, dict]) -> list[tuple[float, ...]]:
        pairs = [(gold[document][name], row[name]) for document, row in ours.items()]
        return list(zip(*(pair for pair in pairs if None not in pair), strict=True))

    long = {document: row for document, row in of_text.items() if gold[document]["W"] >= LONG}
    samples = of_text, long, of_tokens
    print(f"{len(gold)} documents, of which {len(long)} have at least {LONG} words\n")
    print("| Measure | Gold mean | Mean from text | r | r, long documents | r, gold tokens |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for name in [*RATIOS, *DEPTHS]:
        right, found = columns(name, of_text)
        figures = [statistics.mean(right), statistics.mean(found)]
        figures += [statistics.correlation(*columns(name, ours)) for ours in samples]
        print(f"| `{name}` |", " | ".join(f"{x:.2f}" for x in figures), "|")


if __name__ == "__main__":
    main()
