"""Correlate each complexity ratio from running text with that from gold trees, on MASC dev.

    python benchmarks/complexity.py MASC [FLAG...]

MASC holds the documents' text in text/dev and their trees in raw/dev. The flags go to
`gardenpath complexity`, as in --beam 10. The text is read whole, with the mail headers and other
passages that have no gold tree. The last column parses the gold sentences and tokens instead, which
shows how much of a loss is the parser's.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import gardenpath
from gardenpath.queries.complexity import DEPTHS, RATIOS
from gardenpath.trees.tree import Tree, fold

TRANSCRIBERS_TAGS = ("CODE", "SU")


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
        pairs = [(gold[document][name], ours[document][name]) for document in gold]
        return list(zip(*(pair for pair in pairs if None not in pair), strict=True))

    print("| Measure | Documents | Gold mean | Mean from text | r from text | r from gold tokens |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for name in [*RATIOS, *DEPTHS]:
        right, found = columns(name, of_text)
        figures = [statistics.mean(right), statistics.mean(found)]
        figures += [statistics.correlation(*columns(name, ours)) for ours in (of_text, of_tokens)]
        print(f"| `{name}` | {len(right)} |", " | ".join(f"{x:.2f}" for x in figures), "|")


if __name__ == "__main__":
    main()
