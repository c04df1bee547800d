"""Which treebank's labels some trees have, and so whose head rules fit them."""

from collections import Counter
from collections.abc import Mapping
from functools import cache

from gardenpath.languages import ENGLISH, bundled, language_names
from gardenpath.nodes.labels import basic_category, is_wrapper
from gardenpath.nodes.node import Node

OTHER = "other"  # the labels of no language that we know


def _set(labels: str) -> frozenset[str]:
    return frozenset(labels.split())


_ENGLISH_TAGS = _set(
    "CC CD DT EX IN JJ JJR JJS MD NN NNS NNPS PDT POS PRP PRP$ RB RBR RBS RP TO UH VB VBD VBG VBN "
    "VBZ WDT WP WP$ WRB ADD AFX AUX AUXG BES GW HVS HYPH LS NFP PRO$"
)
# These do not show English: Indonesian has the first three too, and any treebank may have the rest.
_SHARED_TAGS = _set("NNP VBP SYM FW XX X CODE SU -NONE- -LRB- -RRB- -LSB- -RSB- -LCB- -RCB- -DFL-")
_PHRASES = _set(
    "S SBAR SBARQ SINV SQ ADJP ADVP CONJP FRAG INTJ LST NAC NML NP NX PP PRN PRT QP RRC UCP VP "
    "WHADJP WHADVP WHNP WHPP CAPTION CIT EDITED HEADING META TITLE"
)
PENN_TAGS = _ENGLISH_TAGS | _SHARED_TAGS
PENN_LABELS = PENN_TAGS | _PHRASES


@cache
def labels_of(language: str) -> frozenset[str]:
    """The labels that a bundled language's head rules name."""
    lines = (line.partition("#")[0] for line in bundled(language).head_rules.splitlines())
    return _set(" ".join(lines).replace("|", " ")) - {"left", "right", "punctuation"}


class LabelEvidence:
    """What the labels of some trees show. Both arguments count nodes by their labels."""

    def __init__(self, tags: Mapping[str, int], phrases: Mapping[str, int]) -> None:
        self.english = sum(n for tag, n in tags.items() if basic_category(tag) in _ENGLISH_TAGS)
        self.strange = self._tags = _strange(tags, PENN_TAGS)
        if self._tags:  # Penn-style treebanks add phrases of their own, but keep the tags
            self.strange = self._tags + _strange(phrases, PENN_LABELS)

    @classmethod
    def of_tree(cls, tree: Node) -> "LabelEvidence":
        tags = Counter(tag for _, tag in tree.pos())
        return cls(tags, Counter(label for label, _, _ in tree.spans()))

    def language(self, margin: int = 0) -> str | None:
        """A bundled name or OTHER; None unless one side leads by more than `margin` nodes."""
        lead = self.english - self.strange.total()
        if abs(lead) <= margin:
            return None
        if lead > 0:
            return ENGLISH
        known = {
            name: sum(self._tags[label] for label in labels_of(name)) for name in language_names()
        }
        best = max(known, key=known.__getitem__)
        return best if 2 * known[best] > self._tags.total() else OTHER

    def examples(self) -> str:
        return ", ".join(label[:40] for label, _ in self.strange.most_common(3))


def _strange(counts: Mapping[str, int], known: frozenset[str]) -> Counter[str]:
    strange = Counter[str]()
    for label, count in counts.items():
        basic = basic_category(label)
        if basic not in known and any(map(str.isalpha, basic)) and not is_wrapper(basic):
            strange[basic] += count
    return strange
