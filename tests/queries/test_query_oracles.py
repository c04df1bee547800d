"""`search` and `complexity` on MASC dev, beside other programs. Each test needs its variables:

    GARDENPATH_TREGEX    the folder that holds stanford-tregex.jar; java must be on the path
    GARDENPATH_ORACLES   the python of an environment with pytregex and neosca

`.ci/run` sets both. These programs are under the GPL, so they are only ever run as commands.
"""

import csv
import os
import re
import shutil
import subprocess
from itertools import compress
from pathlib import Path

import pytest
from commands import run

import gardenpath
from gardenpath import Tree
from gardenpath.nodes.heads import HeadRules, rules_at
from gardenpath.nodes.node import fold
from gardenpath.queries.words import has_words, is_read_aloud
from gardenpath.tregex.matching import Matcher
from gardenpath.tregex.notation import read_pattern
from gardenpath.tregex.relations import RELATIONS
from gardenpath.tregex.syntax import Related
from gardenpath.tregex.tree_arrays import TreeArrays
from gardenpath.tregex.vocabulary import Vocabulary

LINES = (Path(__file__).parents[1] / "fixtures" / "tregex-patterns.txt").read_text("utf-8")
PATTERNS = dict(re.findall(r"^(\w+): (.*)", LINES, re.MULTILINE))
NEWER = [name for name in PATTERNS if name.startswith("newer_")]
# Tregex leaves heads to a head finder, and its own prefers the first of two conjuncts.
RULES = HeadRules(rules_at(None).text + "conjunctions CC CONJP\n")
# Tregex 3.3 is given these in other words: it departs from its manual in the first, does not
# finish the next two, and has neither | between whole patterns nor <=.
REWORDED = {
    "chain_backward": "NN " + "[, DT | , (JJ|NN " * 8 + ", DT" + ")]" * 8,
    "negated_group": "@NP !< DT !< PRP",
    "optional_group": "VP < VBD",
    "root_disjunction": "__ [== (@NP < CD) | == (@PP < TO)]",
    "same_or_parent": "@NP [== NP-SBJ | < NP-SBJ]",
}
COUNTS = ["W", "S", "VP", "C", "T", "DC", "CT", "CP", "CN"]


def needed(variable):
    return os.environ.get(variable) or pytest.skip(f"needs {variable}")


def output_of(*command, **keywords):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **keywords)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


def write_rooted(trees, path):
    path.write_text("".join(f"{Tree('ROOT', tree.children)}\n" for tree in trees), "utf-8")
    return path


@pytest.fixture(scope="module")
def raw_dev(shared, tmp_path_factory):
    """With function tags and empty elements: a file for the others, and arrays for us."""
    needed("GARDENPATH_TREGEX")
    trees = list(gardenpath.read_trees(shared / "treebanks/masc/raw/dev", clean=False))
    path = write_rooted(trees, tmp_path_factory.mktemp("oracle") / "dev.mrg")
    return path, TreeArrays.of_trees(trees, Vocabulary())


def our_nodes(name, arrays):
    return [node for node, _ in Matcher(read_pattern(PATTERNS[name]), arrays, RULES).matches()]


def test_the_patterns_cover_every_relation():
    def symbols(condition):
        own = {condition.symbol} if isinstance(condition, Related) else set()
        return own.union(*map(symbols, condition.parts))

    assert set().union(*(symbols(read_pattern(p)) for p in PATTERNS.values())) == set(RELATIONS)


@pytest.mark.parametrize("name", [name for name in PATTERNS if name not in NEWER])
def test_the_same_nodes_match_as_in_tregex(name, raw_dev):
    path, arrays = raw_dev
    jar = Path(needed("GARDENPATH_TREGEX")) / "stanford-tregex.jar"
    java = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", jar]
    program = [*java, "edu.stanford.nlp.trees.tregex.TregexPattern"]
    codes = output_of(*program, REWORDED.get(name, PATTERNS[name]), path, "-x", "-o")
    places = re.findall(r"^(\d+):(\d+)$", codes, re.MULTILINE)
    theirs = [arrays.roots.item(int(tree) - 1) + int(node) - 1 for tree, node in places]
    assert theirs
    assert our_nodes(name, arrays) == theirs


@pytest.mark.parametrize("name", NEWER)
def test_the_same_subtrees_match_as_in_pytregex(name, raw_dev):
    """It prints a subtree for each way of matching, and not its place."""
    path, arrays = raw_dev
    printed = output_of(
        needed("GARDENPATH_ORACLES"), "-m", "pytregex", "pattern", PATTERNS[name], path
    )
    theirs = {line for line in printed.splitlines() if line.startswith("(")}
    assert theirs
    assert set(map(arrays.brackets, our_nodes(name, arrays))) == theirs


def with_marks_hidden(trees):
    """NeoSCA counts bullets and smileys, but no token with a hyphen, so each becomes one."""
    trees = list(trees)
    arrays = TreeArrays.of_trees(trees, Vocabulary())
    aloud = iter(is_read_aloud(arrays)[arrays.word_nodes].tolist())

    def hidden(node, children):
        if node.is_tag:
            return node if next(aloud) else Tree(node.label, ["-"])
        return Tree(node.label, children)

    return compress([fold(tree, hidden) for tree in trees], has_words(arrays))


@pytest.mark.parametrize("source", ["masc/raw/dev", "masc/dev.trees", "craft/dev.trees"])
def test_the_nine_counts_equal_those_of_neosca(source, shared, tmp_path):
    python, tregex = needed("GARDENPATH_ORACLES"), needed("GARDENPATH_TREGEX")
    given = shared / "treebanks" / source
    files = [
        write_rooted(with_marks_hidden(gardenpath.read_trees(path)), tmp_path / f"{n}.txt")
        for n, path in enumerate(sorted(given.rglob("*.mrg")) or [given])
    ]
    # Told where its parts are, NeoSCA downloads nothing. It needs no parser for trees.
    homes = dict.fromkeys(["STANFORD_TREGEX_HOME", "STANFORD_PARSER_HOME"], tregex)
    homes["JAVA_HOME"] = str(Path(shutil.which("java")).resolve().parents[1])
    flags = ["--no-parse", "--stdout", "--quiet"]
    table = output_of(python, "-m", "neosca", *flags, *files, env=os.environ | homes, cwd=tmp_path)
    theirs = {Path(row["Filename"]).name: row for row in csv.DictReader(table.splitlines())}
    ours = run("complexity", "--input", "trees", "--format", "json", given).records
    assert len(ours) == len(theirs) == len(files)
    for file, row in zip(files, ours, strict=True):
        expected = {name: int(theirs[file.name][name]) for name in COUNTS}
        assert {name: row[name] for name in COUNTS} == expected, row["file"]
