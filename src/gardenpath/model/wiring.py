"""Which earlier vectors feed a step through which matrix, and the shape of every weight."""

from gardenpath.derivation.grammar import Grammar
from gardenpath.derivation.moves import JOINS, MOVES
from gardenpath.model import spans
from gardenpath.model.config import NODE_ROLES, WORD_ROLES, NetworkConfig
from gardenpath.model.features import CASINGS, END_OF_SENTENCE
from gardenpath.model.lexicon import Lexicon
from gardenpath.model.words.stored import word_shapes

ROLES = NODE_ROLES + WORD_ROLES
SELF, ANCESTOR, CORNER, CHILD, HEAD, LAST_WORD, FIRST_WORD, HEAD_WORD, NEXT_WORD = range(9)

# The kind of a step is the move that led to it. The first step counts as one after a shift.
KINDS = ("shift", "project", "join")
AFTER_SHIFT, AFTER_PROJECT, AFTER_JOIN = range(3)

_ROLES_PRESENT = {"shift": ("ancestor",), "project": NODE_ROLES[1:], "join": NODE_ROLES}
# After `project` these are the same node as the child, so their own matrices would add nothing.
_SAME_AS_CHILD = ("corner", "head")

DIRECTIONS = ("forward", "backward")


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
    return wired + [(NEXT_WORD, "role_summary")] * (config.summary_hidden > 0)


def label_wiring(config: NetworkConfig) -> list[tuple[int, str]]:
    return [(ROLES.index(role), f"symbol_{role}") for role in config.label_roles]


def gate_count(config: NetworkConfig) -> int:
    return 4 if config.cell == "gated" else 1


def weight_shapes(
    config: NetworkConfig, grammar: Grammar, lexicon: Lexicon, frozen_width: int = 0
) -> dict[str, tuple[int, ...]]:
    """Matrices are [inputs, outputs]; tables are [rows, width]. A pretrained encoder is apart."""
    hidden, width = config.hidden, config.embedding
    gates = gate_count(config) * hidden
    symbols = grammar.root + 1
    shapes: dict[str, tuple[int, ...]] = {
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
        shapes |= word_shapes(config, lexicon, len(grammar.tags))
    for name, size in outputs.items():
        shapes |= {f"predict_{name}": (hidden, size), f"predict_{name}_bias": (size,)}

    if config.vocabulary == "words" and not config.has_pretrained:
        shapes |= {f"embed_{name}": (size, width) for name, size in lexicon.features.sizes.items()}
    if config.has_lstm:
        shapes |= _lstm_shapes(config)
    if units := config.summary_hidden:
        shapes |= _cell_shapes("lstm_summary", width, units)
        shapes |= {"summary_output": (units, width), "summary_output_bias": (width,)}
    if config.span_hidden:
        shapes |= spans.shapes(width, config.span_hidden, len(grammar.phrase_labels))
    if config.encoder == "frozen":
        both_ways = 2 * config.encoder_hidden
        shapes |= {"head_centre": (frozen_width,), "head_gain": (frozen_width,)}
        shapes |= {"head_input": (frozen_width, both_ways)}
        shapes |= {"head_casing": (END_OF_SENTENCE + 1, both_ways)}
    return shapes


def _lstm_shapes(config: NetworkConfig) -> dict[str, tuple[int, ...]]:
    units = config.encoder_hidden
    shapes: dict[str, tuple[int, ...]] = {
        "encoder_output": (2 * units, config.embedding),
        "encoder_output_bias": (config.embedding,),
    }
    for layer in range(config.encoder_layers):
        for direction in DIRECTIONS:
            name = f"lstm{layer}_{direction}"
            reads_embeddings = layer == 0 and config.encoder == "lstm"
            inputs = config.embedding if reads_embeddings else 2 * units
            shapes |= _cell_shapes(name, inputs, units)
    return shapes


def _cell_shapes(name: str, inputs: int, units: int) -> dict[str, tuple[int, ...]]:
    return {
        f"{name}_input": (inputs, 4 * units),
        f"{name}_recurrent": (units, 4 * units),
        f"{name}_bias": (4 * units,),
    }
