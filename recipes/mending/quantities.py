"""Keep `QP` for complex numbers."""

from recipes.mending.nodes import NOUNS, Node, group
from recipes.mending.rules import rule


@rule("QP")
def partitive(quantity: Node) -> bool:
    """`(NP (QP all of) them)` is `(NP (NP all) (PP of (NP them)))`."""
    phrase, of = quantity.parent, quantity.children[-1]
    if of.word.lower() != "of" or phrase.label != "NP" or len(quantity.children) < 2:
        return False
    whole = phrase.children[quantity.place + 1 :]
    if not whole:
        return False
    of.remove()
    of.label = "IN"
    part = group("NP", phrase.children[: quantity.place + 1])
    if len(quantity.children) == 1 or not _is_complex_number(quantity):
        quantity.dissolve()
    noun = whole[0] if [node.label for node in whole] == ["NP"] else Node("NP", whole)
    outer = phrase.parent
    if outer.label == "NP" and outer.labels[1:] in (["PP"], ["SBAR"], ["VP"]) and not phrase.place:
        noun = Node("NP", [noun, outer.children[1]])
        phrase.owner, phrase = None, outer
    phrase.adopt([part, Node("PP", [of, noun])])
    return True


def _is_complex_number(quantity: Node) -> bool:
    labels = quantity.labels
    return "IN" in labels or (bool({"CD", "RB"} & set(labels)) and labels[-1] != "NN")


@rule("QP")
def simple_quantity(quantity: Node) -> bool:
    """One number with its unit, or `a few`, is no `QP`."""
    labels = quantity.labels
    has_unit = labels in (["$", "CD"], ["CD", "NN"], ["CD", "NNS"])
    if not (has_unit or labels in (["DT", "JJ"], ["DT", "NN"], ["CD"])):
        return False
    if quantity.parent.label not in ("NP", "NML"):
        quantity.label = "NP"
    elif has_unit and quantity.sister(1).label in ("JJ", "NML", *NOUNS):
        quantity.label = "NML"
    else:
        quantity.dissolve()
    return True


@rule("QP")
def unit_in_quantity(quantity: Node) -> bool:
    unit = quantity.children[-1]
    if unit.word not in ("%", "percent") or quantity.labels[-2:-1] != ["CD"]:
        return False
    if quantity.parent.label not in ("NP", "NML") or quantity.words.count(unit.word) > 1:
        return False
    unit.remove()
    quantity.replace(quantity, unit)
    return True
