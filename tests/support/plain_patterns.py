"""The plain twin of `gardenpath.queries`: each relation as Tregex's manual defines it.

A node is its path from the root, and every pair of nodes is tried.
"""

from gardenpath.nodes.heads import rules_at
from gardenpath.nodes.node import escape
from gardenpath.tregex.syntax import All, Either, Maybe, Node, Not, Related

RULES = rules_at(None)


class PlainTree:
    def __init__(self, tree):
        self.labels, self.children = {}, {}
        self._add(tree, ())
        self.nodes = list(self.labels)
        self.leaves = [node for node in self.nodes if not self.children[node]]

    def _add(self, tree, path):
        is_word = isinstance(tree, str)
        self.labels[path] = escape(tree if is_word else tree.label)
        self.children[path] = [] if is_word else [(*path, i) for i in range(len(tree.children))]
        for child in self.children[path]:
            self._add(tree.children[child[-1]], child)

    def fits(self, labels, node):
        return (labels.lists(self.labels[node]) or (labels.root and not node)) != labels.negated

    def head(self, node):
        children = self.children[node]
        return children[RULES.head_index(self.labels[node], [self.labels[c] for c in children])]

    def related(self, written, a, b):
        symbol, number = written.symbol, written.number
        if symbol[0] == ">":
            symbol, a, b = symbol.replace(">", "<"), b, a
        elif symbol[0] == ",":
            symbol, a, b = symbol.replace(",", "."), b, a
        elif symbol.startswith("$-"):
            symbol, a, b = symbol.replace("-", "+"), b, a
        if symbol[0] == ".":
            return self.precedes(a, b) if symbol == ".." else self.leads(a, b, written.through)
        if symbol[0] == "$":
            sisters = a != b and a and b and a[:-1] == b[:-1]
            return sisters and {"$": True, "$++": a < b, "$+": a[-1] + 1 == b[-1]}[symbol]
        if symbol in (":", "==") or (symbol == "<=" and a == b):
            return symbol == ":" or a == b
        if a == b or b[: len(a)] != a:
            return False
        way = [b[:length] for length in range(len(a) + 1, len(b) + 1)]  # below a, down to b
        leaves = [leaf for leaf in self.leaves if leaf[: len(a)] == a]
        if symbol.startswith("<<<"):
            return b in leaves and (not number or b in nth(leaves, number))
        if symbol == "<+(C)":
            return all(self.fits(written.through, node) for node in way[:-1])
        step = {
            "": lambda node, sisters: True,
            "=": lambda node, sisters: True,
            "i": lambda node, sisters: node in nth(sisters, number),
            ",": lambda node, sisters: node == sisters[0],
            "-": lambda node, sisters: node == sisters[-1],
            ":": lambda node, sisters: len(sisters) == 1,
            "#": lambda node, sisters: node == self.head(node[:-1]),
        }[symbol.lstrip("<")]
        near_enough = symbol.startswith("<<") or len(way) == 1
        return near_enough and all(step(node, self.children[node[:-1]]) for node in way)

    def precedes(self, a, b):
        return a < b and b[: len(a)] != a

    def touches(self, a, b):
        between = (self.precedes(a, c) and self.precedes(c, b) for c in self.leaves)
        return self.precedes(a, b) and not any(between)

    def leads(self, a, b, through):
        chain = [a]
        for c in self.nodes if through else []:
            if self.fits(through, c) and any(self.touches(link, c) for link in chain):
                chain.append(c)
        return any(self.touches(link, b) for link in chain)

    def ways(self, condition, node, bound):
        """Each dictionary of names and variables with which the condition holds at the node."""
        match condition:
            case Node():
                return self.bindings(condition, node, bound)
            case Related():
                others = [other for other in self.nodes if self.related(condition, node, other)]
                return [way for other in others for way in self.ways(condition.inner, other, bound)]
            case All():
                ways = [bound]
                for part in condition.parts:
                    found = (new for way in ways for new in self.ways(part, node, way))
                    ways = list({frozenset(way.items()): way for way in found}.values())
                return ways
            case Either():
                return [way for part in condition.parts for way in self.ways(part, node, bound)]
            case Not():
                return [] if self.ways(condition.inner, node, bound) else [bound]
            case Maybe():
                return self.ways(condition.inner, node, bound) or [bound]

    def bindings(self, wanted, node, bound):
        label, bound = self.labels[node], dict(bound)
        fits = self.fits(wanted.labels, node)
        fits &= not wanted.same_as or bound.get(wanted.same_as) == node
        fits &= not wanted.label_of or self.labels.get(bound.get(wanted.label_of)) == label
        for group, variable in wanted.groups if fits else []:
            text = wanted.labels.regexes[0].search(label)[group]
            fits &= bound.setdefault(f"%{variable}", text) == text
        return [bound | ({wanted.name: node} if wanted.name else {})] if fits else []

    def matches(self, pattern):
        """A set of (node, named nodes), with each node as its number."""
        number = self.nodes.index
        return {
            (number(node), frozenset((k, number(v)) for k, v in way.items() if k[0] != "%"))
            for node in self.nodes
            for way in self.ways(pattern, node, {})
        }


def nth(items, number):
    return items[number - 1 : number] if number > 0 else items[::-1][-number - 1 : -number]
