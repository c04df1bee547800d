"""Reading Tregex's notation.

pattern      = node {"|" node}
node         = ("(" node ")" | description) [alternatives]
alternatives = conjunction {"|" conjunction}
conjunction  = condition {["&"] condition}
condition    = ["!" | "?"] ("[" alternatives "]" | "(" alternatives ")" | relation)
relation     = SYMBOL ("(" node ")" | description)
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NoReturn

from gardenpath.errors import GardenpathError
from gardenpath.languages import language_names
from gardenpath.nodes.label_sets import labels_of
from gardenpath.tregex.regexes import compile_regex
from gardenpath.tregex.relations import RELATIONS, SYNONYMS
from gardenpath.tregex.syntax import ANY, All, Condition, Either, Labels, Maybe, Node, Not, Related

DEEPEST = 50  # brackets within brackets
LONGEST = 100_000  # characters

_ROOTS = ("ROOT", "_ROOT_")
_SHOWN = 60  # characters on each side of a fault
_SYMBOLS = sorted([*RELATIONS, *SYNONYMS, "<..."], key=len, reverse=True)
_RELATION = re.compile(
    r"(?P<numbered><<<|<|>)(?P<number>-?[0-9]+)|(?P<chain>[<>.,]\+)\s*\(|"
    + "|".join(re.escape(symbol) for symbol in _SYMBOLS if re.fullmatch(r"\W+", symbol))
)
_LITERAL = r"[^\s()/|@!#%&=?\[\]><~.,$:{};]+"
_LABEL = re.compile(rf"/(?P<regex>(?:\\.|[^\\/])*)/|{_LITERAL}", re.DOTALL)
_DOTTED = re.compile(rf"{_LITERAL}(?:\.{_LITERAL})+")
_NAME = re.compile(_LITERAL)
_GROUP = re.compile(rf"#([0-9]{{1,4}})%({_LITERAL})")
_SPACE = re.compile(r"\s*")


def read_pattern(text: str, where: str = "the pattern") -> Condition:
    if len(text) > LONGEST:
        raise GardenpathError(f"{where} has more than {LONGEST:,} characters; split it up")
    return _Reader(text, where).pattern()


def _joined(kind: type[All | Either], conditions: list[Condition]) -> Condition:
    return kind(tuple(conditions)) if len(conditions) > 1 else conditions[0]


class _Reader:
    def __init__(self, text: str, where: str) -> None:
        self.text, self.where = text, where
        self.at = self.depth = self.negations = 0
        self.names: set[str] = set()  # of the nodes that may have been matched by here
        self.dotted: re.Match[str] | None = None  # the last A.B that was not read as a label

    def fail(self, problem: str, at: int | None = None) -> NoReturn:
        at = self.at if at is None else at
        line = re.sub(r"\s", " ", self.text)
        before, after = line[max(0, at - _SHOWN) : at], line[at : at + _SHOWN]
        pointer = f"\n  {before}{after}\n  {' ' * len(before)}^"
        raise GardenpathError(f"{self.where}, character {at + 1}: {problem}{pointer}")

    def read(self, regex: re.Pattern[str]) -> re.Match[str] | None:
        if match := regex.match(self.text, self.at):
            self.at = match.end()
        return match

    def sees(self, *marks: str) -> bool:
        self.read(_SPACE)
        return self.text.startswith(marks, self.at)

    def take(self, mark: str) -> bool:
        if found := self.sees(mark):
            self.at += len(mark)
        return found

    def sees_condition(self) -> bool:
        self.read(_SPACE)
        at = self.at
        while self.take("!") or self.take("?") or self.take("("):
            pass
        found = self.sees("[") or bool(_RELATION.match(self.text, self.at))
        self.at = at
        return found

    def pattern(self) -> Condition:
        condition = self.either(self.node, lambda: True)
        if self.sees(")", "]", "}"):
            self.fail("this closes nothing; remove it")
        if self.at < len(self.text):
            self.fail("expected a relation, such as < or $+")
        return condition

    def either(self, branch: Callable[[], Condition], continues: Callable[[], bool]) -> Condition:
        """Each branch may give the same names anew."""
        before, after, branches = self.names, set(), []
        while True:
            self.names = set(before)
            branches.append(branch())
            after |= self.names
            at = self.at
            if not (self.take("|") and continues()):
                self.at, self.names = at, after
                return _joined(Either, branches)

    def inside(self, closer: str, content: Callable[[], Condition]) -> Condition:
        """What follows an opening bracket."""
        opened = self.at - 1
        self.depth += 1
        if self.depth > DEEPEST:
            self.fail(f"brackets nest more than {DEEPEST} deep; simplify the pattern", opened)
        condition = content()
        if self.sees("|"):
            self.fail("a relation must follow this |; between labels, write it as NN|NNS")
        if not self.take(closer):
            if self.at == len(self.text):
                self.fail(f"this is never closed; add the missing {closer}", opened)
            self.fail(f"expected {closer} or a relation, such as < or $+")
        self.depth -= 1
        return condition

    def node(self) -> Condition:
        node = self.operand()
        return All((node, self.alternatives())) if self.sees_condition() else node

    def operand(self) -> Condition:
        return self.inside(")", self.node) if self.take("(") else self.description()

    def alternatives(self) -> Condition:
        return self.either(self.conjunction, self.sees_condition)

    def conjunction(self) -> Condition:
        conditions = [self.condition()]
        while self.take("&") or self.sees_condition():
            conditions.append(self.condition())
        return _joined(All, conditions)

    def condition(self) -> Condition:
        negated = self.take("!")
        optional = not negated and self.take("?")
        if self.sees("!", "?"):
            self.fail("a relation takes one ! or one ?; remove this one")
        self.negations += negated
        if self.take("["):
            condition = self.inside("]", self.alternatives)
        elif self.take("("):
            condition = self.inside(")", self.alternatives)
        else:
            condition = self.relation()
        self.negations -= negated
        return Not((condition,)) if negated else Maybe((condition,)) if optional else condition

    def relation(self) -> Condition:
        if not (match := self.read(_RELATION)):
            self.fail("expected a relation, such as < or $+")
        if match["numbered"]:
            if not 0 < len(match["number"].lstrip("-0")) < 10:
                self.fail("count from 1, or back from -1, in at most 9 digits", match.start())
            symbol, number = f"{match['numbered']}i", int(match["number"])
            return Related((self.operand(),), symbol=symbol, number=number)
        if match["chain"]:
            through = self.labels()
            if through.lemma or not self.take(")"):
                self.fail("expected ), since a chain takes only labels, as in <+(VP|S)")
            return Related((self.operand(),), symbol=f"{match['chain']}(C)", through=through)
        if match[0] == "<...":
            if not self.take("{"):
                self.fail("expected the children in braces, as in <... { DT ; NN }")
            return self.inside("}", self.children)
        symbol, number = SYNONYMS.get(match[0], (match[0], 0))
        dotted = self.dotted[0] if self.dotted and match.start() < self.dotted.end() else None
        return Related((self.operand(),), symbol=symbol, number=number, dotted=dotted)

    def children(self) -> Condition:
        children = [self.node()]
        while self.take(";"):
            children.append(self.node())
        placed = [Related((child,), symbol="<i", number=n) for n, child in enumerate(children, 1)]
        one_more = Related((Node(),), symbol="<i", number=len(children) + 1)
        return All((*placed, Not((one_more,))))

    def description(self) -> Condition:
        if not self.sees("==") and self.take("="):
            return Node(same_as=self.earlier_name())
        label_of = self.earlier_name() if self.take("~") else None
        labels = ANY if label_of else self.labels()
        groups = []
        while group := self.read(_GROUP):
            if labels.negated or labels.lemma or labels.literals or len(labels.regexes) != 1:
                self.fail("a variable must follow one regular expression", group.start())
            if int(group[1]) > labels.regexes[0].groups:
                self.fail(f"the regular expression has no group {group[1]}", group.start())
            groups.append((int(group[1]), group[2]))
        node = Node(labels=labels, label_of=label_of, groups=tuple(groups))
        if self.sees("==") or not self.take("="):
            return node
        if (name := self.name()) in self.names:
            return replace(node, same_as=name)
        if self.negations:
            self.fail("a node under ! is never matched; remove its name", self.at - len(name))
        self.names.add(name)
        return replace(node, name=name)

    def name(self) -> str:
        self.read(_SPACE)
        match = self.read(_NAME)
        return match[0] if match else self.fail("expected a name, as in NP=subject")

    def earlier_name(self) -> str:
        if (name := self.name()) not in self.names:
            problem = f"no earlier node has this name; give it to one, as in NP={name}"
            self.fail(problem, self.at - len(name))
        return name

    def labels(self) -> Labels:
        negated, basic = self.take("!"), self.take("@")
        lemma = not basic and self.take("{")
        self.read(_SPACE)
        literals, regexes = set(), []
        while True:
            match = self.dotted_label() or self.read(_LABEL) or self.fail(self.no_label())
            if match.lastgroup != "regex":
                literals.add(match[0])
            else:
                try:
                    regexes.append(compile_regex(match["regex"]))
                except re.error as error:
                    self.fail(f"mend this regular expression: {error.msg}", match.start())
            if not (self.text.startswith("|", self.at) and _LABEL.match(self.text, self.at + 1)):
                break
            self.at += 1
        if lemma:
            if not self.take("}"):
                self.fail("expected }, since braces hold only lemmas, as in {be|have}")
            return Labels(frozenset(literals), tuple(regexes), negated=negated, lemma=True)
        if "__" in literals:
            return Labels(negated=not negated)
        spelled = any("ROOT" in regex.pattern and regex.search("ROOT") for regex in regexes)
        root = spelled or not literals.isdisjoint(_ROOTS)
        return Labels(frozenset(literals), tuple(regexes), basic, negated, root)

    def dotted_label(self) -> re.Match[str] | None:
        """A label of a bundled language, such as grup.nom. Any other dot is a relation."""
        if self.dotted and self.at < self.dotted.end():
            return None
        if not (match := _DOTTED.match(self.text, self.at)):
            return None
        if any(match[0] in labels_of(language) for language in language_names()):
            return self.read(_DOTTED)
        self.dotted = match
        return None

    def no_label(self) -> str:
        if self.sees("/"):
            return "this regular expression is never closed; add the missing /"
        if re.search(r"\w\$\s*$", self.text[: self.at]):
            return r"$ is a relation, so write a label such as PRP$ as /^PRP\$$/"
        if re.search(r"\w\.\s*$", self.text[: self.at]):
            return r"a dot is a relation, so write a word such as U.S. as /^U\.S\.$/"
        return "expected a label, such as NP, __ or /^VB/; write punctuation as in /^,$/"
