"""Every derivation that the tables of legal moves allow, with no network and no search."""

from gardenpath.derivation.grammar import WRAPPER_SYMBOL
from gardenpath.derivation.moves import JOINS, PROJECT, ROOT, SHIFT, TAG


def derivations(grammar, length, along=None):
    """The complete derivations over so many words; with `along`, only that one if it is legal."""
    tables = grammar.tables
    # A stack is linked: (symbol, phase, the stack below).
    pending = [((grammar.root, ROOT, None), 0, 0, 0, None)]
    while pending:
        stack, words, run, steps, trail = pending.pop()
        symbol, phase, below = stack
        if below is None and steps:
            if words == length:
                yield _unlinked(trail)
            continue
        below_phase = below[1] if below else ROOT
        legal = tables.legal[phase, below_phase, int(run >= tables.max_projections)]
        for decision in along[steps : steps + 1] if along else range(JOINS + grammar.root):
            move, new = grammar.move(decision), decision - JOINS
            if not legal[move] or (move == SHIFT and words == length):
                continue
            if move == SHIFT:
                after = (new, TAG, stack), words + 1, 0
            elif move != PROJECT:
                after = (below[0], tables.after_join[below_phase, move], below[2]), words, 0
            elif new != WRAPPER_SYMBOL or below_phase == ROOT:
                after = (new, tables.after_project[new, symbol], below), words, run + 1
            else:
                continue
            pending.append((*after, steps + 1, (decision, trail)))


def _unlinked(trail):
    decisions = []
    while trail:
        decision, trail = trail
        decisions.append(decision)
    return decisions[::-1]
