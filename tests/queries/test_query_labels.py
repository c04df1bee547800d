"""Patterns on trees whose labels are not the ones that they expect, and what counts as a word."""

import pytest
from commands import run

from gardenpath import GardenpathError, Pattern, Tree

RAW = """\
( (S (NP-SBJ-1 (DT The) (JJ old) (NN owl))
     (VP (VBD wanted) (S (NP-SBJ (-NONE- *-1)) (VP (TO to) (VP (VB eat)
         (NP (NP (NNS mice)) (CC and) (NP (NNS voles))) (NP-TMP (JJ last) (NN night))))))
     (. .)))
(S-HLN (S-NOM-SBJ (NP-SBJ (-NONE- *)) (VP (VBG Hunting))) (VP (VBZ is) (ADJP-PRD (JJ hard))))
"""
FOREIGN = {
    "spanish": "(sentence (sn (spec (da0000 El)) (grup.nom (nc0s000 perro))) (fp .))",
    "icelandic": "(S0 (S (IP (NP (no Hundurinn)) (VP (so sefur))) (grm .)))",
    "indonesian": "(S (NP (NNP Budi) (NNP Santoso)) (VP (VBP ditahan)) (PUN .))",
    "french": "(SENT (NP (DET Le) (NC chien)) (VN (V dort)) (PONCT .))",
    "dutch": "(smain (np (lid De) (n hond)) (ww slaapt) (let .))",
    "japanese": "(IP (PP (NP (N 犬)) (P が)) (VB 寝る) (PU 。))",
    "german": "(S (NP (ART Der) (NN Hund)) (VVFIN schläft) ($. .))",
}
COUNTS = ("W", "S", "VP", "C", "T", "DC", "CT", "CP", "CN")


def counts(*arguments, stdin):
    [row] = run(*arguments, "--format", "json", stdin=stdin).records
    return {name: row[name] for name in COUNTS}


def measured(trees):
    return counts("complexity", "--input", "trees", stdin=trees)


@pytest.mark.parametrize("patterns", ["l2sca", "l2sca-2010"])
def test_built_in_counts_are_the_same_with_function_tags_and_empty_elements(patterns):
    search = "search", "--count", "--patterns", patterns
    assert counts(*search, stdin=RAW) == counts(*search, "--clean", stdin=RAW) == measured(RAW)
    assert measured(RAW)["CN"] == 3


def test_built_in_counts_are_the_same_for_text_with_function_tags():
    search = "search", "--patterns", "l2sca", "--input", "text"
    text = "The old owl ate a small mouse. Big cats sleep."
    plain = counts(*search, "--count", stdin=text)
    assert counts(*search, "--count", "--function-tags", stdin=text) == plain and plain["CN"] == 3
    assert "(NP-SBJ (DT The)" in run(*search, "--only", "CN", "--function-tags", stdin=text).out


@pytest.mark.parametrize("mark", "-=|#^~_[")
def test_the_category_ends_where_it_does_in_tregex(mark):
    tree = Tree("TOP", [Tree(f"NP{mark}S", [Tree(mark, ["a"]), Tree("-LRB-", ["b"])])])
    assert [match.text for match in tree.search("@NP < @-LRB- < @/^.$/")] == ["a b"]
    assert run("convert", stdin=str(tree)).out.startswith(
        "(TOP (NP " if mark in "-=" else str(tree)
    )


@pytest.mark.parametrize(
    "pattern", ["S <+ (VP) VB", "VB >+ (VP) S", "DT .+ (JJ) NN", "NN ,+ (JJ) DT"]
)
def test_a_chain_may_have_a_space(pattern):
    found = run("search", pattern, stdin=RAW).lines
    assert found and found == run("search", pattern.replace("+ ", "+"), stdin=RAW).lines


@pytest.mark.parametrize(
    ("arguments", "warning"),
    [
        (["np"], "the label np; did you mean NP?"),
        (["VP < nns"], "the label nns; did you mean NNS?"),
        (["VP << np"], "the label np; did you mean NP?"),
        (["NP < NN|NNSS"], "the label NNSS; did you mean NNS?"),
        (["S <+(VPP) VB"], "the label VPP; did you mean VP?"),
        (["NP < grup.z"], "the label grup; a dot is a relation"),
        (["NP !< SBAR"], "the label SBAR\n"),
        (["ADJP"], "the label ADJP; to match ADJP-PRD too, write @ADJP"),
        (["@NP-SBJ"], "the label NP-SBJ; @ looks only at a label's category"),
        (["NP-SBJ", "--clean"], "the label NP-SBJ; the trees have no function tags"),
        (["/-TMP/", "--clean"], "a label that fits /-TMP/; the trees have no function tags"),
    ],
)
def test_a_label_that_no_tree_had_gets_a_warning(arguments, warning):
    done = run("search", *arguments, stdin=RAW)
    assert done.status == 0 and done.err.count("\n") == 1
    assert f"no tree had {warning}" in done.err


@pytest.mark.parametrize(
    "pattern",
    [
        "NN < IBM",
        "/^VB/ < is|was|Were",
        "TO < To",
        "S << zebra",
        "zebra > NN",
        "NP < NN|NNP|NNPS",
        "S > ROOT",
        "__ < /^un/",
        "--patterns=l2sca",
    ],
)
def test_absent_words_and_rare_alternatives_get_no_warning(pattern):
    done = run("search", pattern, stdin=RAW)
    assert (done.status, done.err) == (0, "")


def test_a_label_needs_to_be_in_only_one_file_and_complexity_warns_too(tmp_path):
    (a := tmp_path / "a.mrg").write_text("(INTJ (UH Oh))")
    (b := tmp_path / "b.mrg").write_text(RAW)
    assert run("search", "UH | VB", a, b).err == ""
    (mine := tmp_path / "mine.txt").write_text("nouns: nn")
    done = run("complexity", "--input", "trees", "--patterns", mine, b)
    assert "pattern nouns: no tree had the label nn" in done.err


def test_a_dot_is_in_a_label_or_is_a_relation():
    assert len(run("search", "sn < grup.nom|s.a", stdin=FOREIGN["spanish"]).lines) == 1
    assert run("search", "DT.JJ", stdin=RAW).lines == ["(DT The)"]
    assert run("search", "old.owl", stdin=RAW).lines == ["old"]
    tree = "(sn (grup.x.y (z 3.5)))"
    for pattern, advice in [("sn < grup.x.y", r"/^grup\.x\.y$/"), ("z < 3.5", r"/^3\.5$/")]:
        done = run("search", pattern, stdin=tree)
        assert done.status == 1 and advice in done.err
        with pytest.raises(GardenpathError, match="a dot is a relation"):
            Tree.from_string(tree).search(pattern)
    assert r"/^U\.S\.$/" in run("search", "NNP < U.K.", stdin=RAW).err


@pytest.mark.parametrize("language", FOREIGN)
def test_english_heads_and_measures_refuse_other_labels(language):
    tree = f"(TOP {FOREIGN[language]})"
    advice = "FILE" if language == "german" else language
    done = run("search", "__ <# __", stdin=tree)
    assert (done.status, done.out) == (1, "") and f"--head-rules {advice}" in done.err
    assert run("search", "__ <# __", "--head-rules", "english", stdin=tree).lines
    assert run("search", "__ < __", stdin=tree).lines
    for command in (["complexity", "--input", "trees"], ["search", "--patterns", "l2sca"]):
        done = run(*command, stdin=tree)
        assert done.status == 1 and "are for English" in done.err


def test_a_foreign_file_does_not_cost_the_others_their_rows(tmp_path):
    for name, trees in [("a", RAW * 9), ("b", FOREIGN["indonesian"]), ("c", RAW)]:
        (tmp_path / f"{name}.mrg").write_text(trees)
    done = run("complexity", "--input", "trees", "--format", "json", tmp_path)
    assert done.status == 1 and "b.mrg: the measures" in done.err
    assert [row["S"] for row in done.records] == [18, 2]


def test_saved_trees_take_the_heads_of_the_model_that_is_named():
    search = "search", "sn <<# perro", "-m", "spanish"
    assert len(run(*search, stdin=FOREIGN["spanish"]).lines) == 1
    assert "--head-rules english" in run(*search, stdin=RAW).err
    assert "--head-rules icelandic" in run(*search, stdin=FOREIGN["icelandic"]).err


@pytest.mark.parametrize(
    "tree",
    [RAW, "(TOP (XX a) (XX b))", "(HEADLINE (NNP Polk) (. .))", "(S (CODE a) (SU b) (NN-HLN c))"],
)
def test_penn_trees_are_never_refused(tree):
    assert run("search", "__ <# __", stdin=tree).lines
    assert measured(tree)["S"]


def test_python_gives_no_english_heads_to_other_labels():
    tree = Tree.from_string(FOREIGN["spanish"])
    with pytest.raises(GardenpathError, match='head_rules="spanish"'):
        tree.head()
    with pytest.raises(GardenpathError, match='head_rules="spanish"'):
        tree.search("sn <<# perro")
    assert [(c.text, c.head, c.head_index) for c in tree.constituents("sn")] == [
        ("El perro", None, None)
    ]
    assert tree.head(head_rules="spanish") == "perro"
    assert Pattern("sn <<# perro", head_rules="spanish").search(tree) == tree.search("sn")


ORDER = "(S {} (VP (VB Shut) (NP (DT the) (NN gate)) {}) (. .))"
MARKS = "• ◦ *** → ✓ 😀 ❤️ 1️⃣ :-RRB- :--LRB- :D :-D ;-P =D xD <3 o_O ^_^"


@pytest.mark.parametrize("mark", MARKS.split())
def test_marks_are_no_words_and_make_no_sentence(mark):
    def row(trees):
        return run("complexity", "--input", "trees", stdin=trees).lines

    marked = ORDER.format("", f"(NN {mark})") + f"(S (VP (VBZ {mark}))) (FRAG (NN {mark}))"
    assert row(marked) == row(ORDER.format("", ""))
    assert run("search", "S", "--count", "--format", "json", stdin=marked).records[0]["words"] == 3


@pytest.mark.parametrize("bullet", ["(LST (LS •))", "(SYM *)", "(: -)", "(SYM +)", "(NFP >)"])
def test_a_bullet_changes_no_count(bullet):
    assert measured(ORDER.format(bullet, "")) == measured(ORDER.format("", ""))


@pytest.mark.parametrize(
    ("tokens", "words"),
    [
        ("CD/5 NN/% CC/& $/$ CD/3", 4),
        ("NNS/owls POS/' NN/D NN/x", 4),
        ("PRP/I SYM/< CD/3 NNS/owls", 2),
        ("NNS/thanks SYM/< CD/3", 1),
        ("NN/n SYM/< CD/3", 3),
        ("NN/age SYM/< CD/3 NNS/days", 4),
    ],
)
def test_signs_that_are_read_aloud_count_as_in_l2sca(tokens, words):
    leaves = " ".join(f"({token.replace('/', ' ')})" for token in tokens.split())
    assert measured(f"(NP {leaves})")["W"] == words
