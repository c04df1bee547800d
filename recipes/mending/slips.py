"""Mend the slips that the teacher makes again and again, before its students multiply them.

Most are a lost or a spurious phrase over one child. A left-corner parser adds such a phrase only
after the child's last word, and a derivation without it is a move shorter.
"""

from recipes.mending import clauses
from recipes.mending.nodes import CLAUSES, MARKS, Node, group
from recipes.mending.rules import rule

WH_PHRASES = frozenset({"WHNP", "WHADVP", "WHADJP", "WHPP"})
FINITE = frozenset({"VBD", "VBP", "VBZ", "MD"})
BE = frozenset({"am", "is", "are", "was", "were", "'m", "'s", "'re", "’m", "’s", "’re"})
HAVE = frozenset({"have", "has", "had", "'ve", "'d", "’ve", "’d"})
_AUXILIARIES = BE | HAVE | {"do", "does", "did", "s", "r", "ai"}


def verb_of(phrase: Node) -> Node:
    """The first verb of a `VP`, or its first word if it has none."""
    leaves = phrase.leaves()
    return next((leaf for leaf in leaves if leaf.label.startswith(("VB", "MD", "TO"))), leaves[0])


def _after_wh_phrase(clause: Node) -> list[Node]:
    content = clause.content
    places = [place for place, child in enumerate(content) if child.label in WH_PHRASES]
    return content[places[-1] + 1 :] if places else []


def _over(label: str, first: Node, last: Node) -> Node:
    return group(label, first.parent.children[first.place : last.place + 1])


@rule("SQ", "SBAR", "SBARQ")
def doubled_clause(clause: Node) -> bool:
    if clause.labels != [clause.label]:
        return False
    clause.children[0].dissolve()
    return True


@rule("PP")
def fronted_preposition(phrase: Node) -> bool:
    """`in which year` opens a question or a relative clause as a `WHPP`."""
    if phrase.labels != ["IN", "WHNP"] or phrase.parent.label not in ("SBAR", "SBARQ"):
        return False
    if phrase.sister(1).label not in CLAUSES:
        return False
    phrase.label = "WHPP"
    return True


@rule("S", "SQ")
def question_as_statement(clause: Node) -> bool:
    """A question that opens with something else than its wh-phrase is an `SBARQ` all the same."""
    rest = [node.label for node in _after_wh_phrase(clause)]
    if not clause.is_top or clause.children[-1].word != "?" or clause.words[0] == "that":
        return False
    if rest not in (["VP"], ["ADVP", "VP"], ["SQ"]) or "NP" in clause.labels:
        return False
    clause.label = "SBARQ"
    return True


@rule("SBARQ", "SBAR")
def lost_clause(clause: Node) -> bool:
    """What follows a wh-phrase is a clause, even if the wh-phrase is its subject."""
    rest = _after_wh_phrase(clause)
    labels = [node.label for node in rest]
    if "VP" not in labels or not {"ADVP", "PP"}.issuperset(labels[: labels.index("VP")]):
        return False
    if CLAUSES.intersection(labels):
        return False
    _over("SQ" if clause.label == "SBARQ" else "S", rest[0], rest[-1])
    return True


@rule("S")
def statement_in_question(clause: Node) -> bool:
    if clause.parent.label != "SBARQ" or clause.sister(-1).label != "WHNP":
        return False
    if clause.labels not in (["VP"], ["ADVP", "VP"]):
        return False
    if verb_of(clause.children[-1]).label not in FINITE:
        return False
    clause.label = "SQ"
    return True


@rule("SQ")
def inverted_main_verb(clause: Node) -> bool:
    """Only an auxiliary comes before its subject, so in `who won it` there is a `VP`."""
    verb = clause.children[0]
    if clause.sister(-1).label != "WHNP" or verb.label not in FINITE - {"MD"}:
        return False
    if verb.word.lower() in _AUXILIARIES or "VP" in clause.labels:
        return False
    _over("VP", verb, clause.content[-1])
    return True


@rule("S")
def inverted_quotation(clause: Node) -> bool:
    """`" Go , " said Ann` is an `SINV`."""
    labels = [child.label for child in clause.content]
    if labels[1:3] != ["VP", "NP"] or labels[0] not in CLAUSES | {"FRAG", "INTJ"}:
        return False
    verb = clause.content[1]
    if verb.sister(-1).label not in MARKS or verb.labels not in (["VBD"], ["VBZ"]):
        return False
    clause.label = "SINV"
    return True


@rule("S")
def clause_as_conjunct(clause: Node) -> bool:
    """The first of two joined `VP`s has no `S` of its own."""
    outer = clause.parent
    if outer.label != "VP" or clause.place or clause.labels != ["VP"]:
        return False
    if {child.label for child in outer.content[1:]} != {"CC", "VP"}:
        return False
    clause.dissolve()
    return True


@rule("VP")
def bare_gerund(phrase: Node) -> bool:
    """A gerund that is a subject, or the object of a preposition, is under an `S`."""
    outer, after = phrase.parent, phrase.sister(1)
    if phrase.labels[0] != "VBG":
        return False
    is_subject = outer.label == "S" and "NP" not in outer.labels and after.label == "VP"
    is_object = outer.label == "PP" and outer.labels == ["IN", "VP"]
    if not is_object and not (is_subject and verb_of(after).label in FINITE):
        return False
    group("S", [phrase])
    return True


@rule("SBAR")
def bare_wh_adverb(clause: Node) -> bool:
    """`even when` is a `WHADVP`."""
    if clause.labels != ["ADVP", "WRB", "S"]:
        return False
    adverb = clause.children[0]
    group("WHADVP", clause.children[:2])
    adverb.dissolve()
    return True


@rule("ADVP")
def subordinator_as_adverb(phrase: Node) -> bool:
    """`Although` before a whole clause opens an `SBAR`."""
    clause = phrase.parent
    if phrase.words not in (["although"], ["whereas"], ["unless"]) or clause.label != "S":
        return False
    if phrase.place or clause.labels[1:3] != ["NP", "VP"]:
        return False
    _over("S", clause.children[1], clause.content[-1])
    phrase.replace(Node("IN", word=phrase.leaves()[0].word))
    clause.label = "SBAR"
    return True


RULES = (
    doubled_clause,
    fronted_preposition,
    question_as_statement,
    lost_clause,
    statement_in_question,
    inverted_main_verb,
    inverted_quotation,
    clause_as_conjunct,
    bare_gerund,
    bare_wh_adverb,
    subordinator_as_adverb,
    clauses.bare_top_phrase,
)
