"""The guide from a treebank to a parser, on toy treebanks that are saved as the real ones are."""

import re
import shlex
import subprocess
from itertools import chain
from pathlib import Path

import pytest
from commands import run
from toy_settings import SMALL
from toy_treebank import toy_trees
from treebank_formats import as_tiger, lines_of

from gardenpath import Tree, read_trees
from gardenpath.nodes.node import fold

GUIDE = (Path(__file__).parents[2] / "docs" / "own-treebank.md").read_text("utf-8")
WITHOUT_DOWNLOAD = "--preset lookahead --epochs 5" + "".join(
    f" --set {key}={value}" for key, value in SMALL.items()
)


def respelled(tree, stop_tag, spell):
    def rebuild(node, children):
        label = stop_tag if node.label == "." else node.label
        return Tree(label, children or [spell(node.children[0])])

    return fold(tree, rebuild)


def follow(left_out):
    """Run the guide's commands, but for one. The result is what they print."""
    printed = ""
    for command in "".join(re.findall(r"```sh\n(.*?)```", GUIDE, re.DOTALL)).splitlines():
        if not command.startswith("gardenpath"):
            subprocess.run(command, shell=True, check=True)
        elif left_out not in command:
            done = run(*shlex.split(re.sub("--encoder .*", WITHOUT_DOWNLOAD, command))[1:])
            assert done.status == 0, done.err
            printed += done.err + done.out
    return printed


def check(printed, sentences):
    assert [tree.leaves() for tree in read_trees("text.trees")] == sentences
    parts = [
        Path(f"{part}.trees").read_text("utf-8").splitlines() for part in ("train", "dev", "test")
    ]
    assert sorted(chain(*parts)) == sorted(Path("all.trees").read_text("utf-8").splitlines())
    count, _, _, f1, *_ = printed.rpartition("test.out")[2].split()
    assert int(count) == 10 and float(f1) > 60


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_from_tiger_to_running_text():
    trees = [
        respelled(tree, "$.", lambda word: word.replace("a", "ä")) for tree in toy_trees(400, 1)
    ]
    sentences = [lines_of(tree, marks=["$."]) for tree in trees]
    Path("tiger.xml").write_text(as_tiger(sentences, "ISO-8859-1"), "latin-1")
    Path("text.txt").write_text("Märy säw the cät. John liked Abb. Päris.\n", "utf-8")
    printed = follow(left_out="ctb/")
    check(printed, [["Märy", "säw", "the", "cät", "."], ["John", "liked", "Abb.", "Päris", "."]])


def in_characters(word):
    """Two letters make a Chinese character."""
    pairs = re.findall("..?", word)
    return (
        "。" if word == "." else "".join(chr(0x4E00 + 128 * ord(p[0]) + ord(p[-1])) for p in pairs)
    )


def test_from_the_chinese_treebank_to_text_without_spaces():
    trees = [respelled(tree, "PU", in_characters) for tree in toy_trees(403, 1)]
    (folder := Path("ctb/bracketed")).mkdir(parents=True)
    for number in range(4):
        marked = (f"<S ID={n}>\n( {trees[n].children[0]} )\n</S>\n" for n in range(number, 400, 4))
        (folder / f"chtb_{number}.fid").write_text(f"<DOC>\n{''.join(marked)}</DOC>\n", "gb18030")
    sentences = [tree.leaves() for tree in trees[400:]]
    Path("text.txt").write_text("".join(map("".join, sentences)), "utf-8")
    check(follow(left_out="tiger.xml"), sentences)
