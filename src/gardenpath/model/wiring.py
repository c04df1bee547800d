"""Which earlier vectors feed a step through which matrix, and the shape of every weight."""

from gardenpath.derivation.grammar import Grammar
from gardenpath.derivation.moves import JOINS, MOVES
from gardenpath.model import spans
from gardenpath.model.config import NODE_ROLES, WORD_ROLES, NetworkConfig
from gardenpath.model.encoders import Encoder, Shapes, kind_of
from gardenpath.model.features import CASINGS
from gardenpath.model.lexicon import Lexicon

ROLES = NODE_ROLES + WORD_ROLES
SELF, ANCESTOR, CORNER, CHILD, HEAD, LAST_WORD, FIRST_WORD, HEAD_WORD, NEXT_WORD = range(9)

# The kind of a step is the move that led to it. The first step counts as one after a shift.
KINDS = ("shift", "project", "join")
AFTER_SHIFT, AFTER_PROJECT, AFTER_JOIN = range(3)

_ROLES_PRESENT = {"shift": ("ancestor",), "project": NODE_ROLES[1:], "join": NODE_ROLES}
# After `project` these are the same node as the child, so their own matrices would add nothing.
_SAME_AS_CHILD = ("corner", "head")


def node_wiring(config: NetworkConfig, kind: int) -> list[tuple[int, str]]:
    """(role, weight name) for each history vector that feeds a step of this kind."""
    move = KINDS[kind]
    roles = [role for role in _ROLES_PRESENT[move] if role in config.vector_roles]
    if not config.roles_by_move:
        return [(ROLES.index(role), f"role_{role}") for role in roles]
    if kind == AFTER_PROJECT and "child" in roles:
        roles = [role for role in roles if role not in _SAME_AS_CHILD]
    return [(ROLES.index(role), f"role_{role}_after_{move}") for role in roles]


def word_wiring(config: NetworkConfig) -> list[tuple[int, str]]:
    """A generative model has not seen the next word, and its summary takes that role's place."""
    wired = [(ROLES.index(role), f"role_{role}") for role in config.word_roles]
    return wired + [(NEXT_WORD, name) for name in kind_of(config).role_weights]


def label_wiring(config: NetworkConfig) -> list[tuple[int, str]]:
    return [(ROLES.index(role), f"symbol_{role}") for role in config.label_roles]


def gate_count(config: NetworkConfig) -> int:
    return 4 if config.cell == "gated" else 1


def weight_shapes(encoder: Encoder, grammar: Grammar, lexicon: Lexicon) -> Shapes:
    """Matrices are [inputs, outputs], and tables are [rows, width]."""
    config = encoder.config
    hidden, width = config.hidden, config.embedding
    gates = gate_count(config) * hidden
    symbols = grammar.root + 1
    shapes: Shapes = {
        "symbol_decision": (JOINS + symbols, gates),
        "symbol_top": (symbols, gates),
    }
    shapes |= {name: (symbols, gates) for _, name in label_wiring(config)}
    shapes |= {name: (width, gates) for _, name in word_wiring(config)}
    for kind in range(len(KINDS)):
        shapes |= {name: (hidden, gates) for _, name in node_wiring(config, kind)}

    outputs = {"move": MOVES, "label": len(grammar.labels), "tag": len(grammar.tags)}
    if config.predicts_words:
        outputs |= {"query": width, "casing": CASINGS}
        shapes |= _word_shapes(config, lexicon, len(grammar.tags))
    for name, size in outputs.items():
        shapes |= {f"predict_{name}": (hidden, size), f"predict_{name}_bias": (size,)}

    if config.vocabulary == "words" and not encoder.is_pretrained:
        shapes |= {f"embed_{name}": (size, width) for name, size in lexicon.features.sizes.items()}
    shapes |= encoder.shapes()
    if config.span_hidden:
        shapes |= spans.shapes(width, config.span_hidden, len(grammar.phrase_labels))
    return shapes


def _word_shapes(config: NetworkConfig, lexicon: Lexicon, tags: int) -> Shapes:
    width = config.embedding
    classes, entries = len(lexicon.emissions.class_tag), len(lexicon.emissions.entry_class)
    shapes: Shapes = {
        "embed_tag": (tags, width),
        "embed_class": (classes, width),
        "class_bias": (classes,),
        "entry_bias": (entries,),
    }
    if config.vocabulary == "words":
        return shapes | {"entry_casing_bias": (entries, CASINGS)}
    return shapes | {"embed_pair": (entries, width), "embed_entry": (entries, width)}
