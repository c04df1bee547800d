"""Which scores a state needs: its labels' only if it may project, its tags' only if it may shift.

The floor cannot fall before the batch is expanded, so a move that is below it now is never taken.
"""

import numpy as np

from gardenpath.derivation.moves import MOVES, PROJECT, SHIFT
from gardenpath.kernels.jit.compiling import as_int, kernel
from gardenpath.kernels.memory.workspace import Workspace
from gardenpath.kernels.network.packing import LABEL_SCORES, MOVE_SCORES, TAG_SCORES, Net
from gardenpath.kernels.scoring.step import multiply_states
from gardenpath.kernels.simd.vectors import log_normalizer


@kernel
def score_choices(net: Net, work: Workspace) -> None:
    """Score the labels and tags of the batch's states, whose moves have been scored."""
    batch, jobs, counts = work.batch, work.terms.jobs, work.terms.job_counts
    for number in range(len(work.tracks.now)):
        now = work.tracks.now[number]
        for slot in range(now.first_slot, now.end_slot):
            state, moves = work.states.records[batch.states[slot]], batch.moves[slot]
            capped = 1 if state.projections >= net.moves.max_projections else 0
            legal = net.moves.legal[state.phase, state.below_phase, capped]
            for move in range(MOVES):
                moves[move] = batch.scores[MOVE_SCORES, slot, move] if legal[move] else -np.inf
            logprob = work.tracks.items[number, batch.items[slot]].logprob
            base = batch.bases[slot] = logprob - log_normalizer(moves, as_int(0), as_int(MOVES))
            for kind in range(LABEL_SCORES, TAG_SCORES + 1):
                matrix, move = net.scores + kind, SHIFT if kind == TAG_SCORES else PROJECT
                job = counts[matrix]
                jobs[matrix, 0, job], jobs[matrix, 1, job] = batch.states[slot], slot
                counts[matrix] += base + moves[move] > now.floor
    for kind in range(LABEL_SCORES, TAG_SCORES + 1):
        matrix = net.scores + kind
        sources = jobs[matrix, 0][: counts[matrix]]
        multiply_states(net, work, matrix, sources, batch.scores[kind], jobs[matrix, 1])
        counts[matrix] = 0
