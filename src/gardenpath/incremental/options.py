"""What a caller may choose. The commands read this without loading Numba."""

import difflib
from collections.abc import Iterable

from gardenpath.errors import GardenpathError

DEFAULT_BEAM = 100
NO_MARK = "none"  # for --region-mark: what looks like a mark is a word
NO_PARSER = "none"  # for --model: the language model reads alone
UNITS = ("word", "token", "region")
COLUMNS = ("sentence_id", "token_id", "token", "surprisal", "unknown")
LM_COLUMNS = ("lm_surprisal", "mixed_surprisal")
TIME_COLUMNS = ("onset", "offset")
MEASURES = (
    *("syntactic_surprisal", "lexical_surprisal", "entropy", "entropy_reduction"),
    *("next_tag_entropy", "next_word_entropy"),
    *("opened", "closed", "depth", "opened_best", "closed_best", "depth_best"),
    *("reanalysis", "spelling_surprisal", "steps", "log_frequency", "length"),
)
TREE_MEASURES = ("top_down", "bottom_up", "left_corner", "open_nodes", "embedding_depth")
DEPENDENCY_MEASURES = ("upos", "integration_cost", "storage_cost")
# These wait for the whole sentence. `all` leaves them out, so that no figure in it looks ahead.
FINAL_MEASURES = (*TREE_MEASURES, "revision", "tag", *DEPENDENCY_MEASURES)
_GROUPS = {"all": MEASURES, "final": FINAL_MEASURES}


def chosen_measures(names: str | Iterable[str], has_trees: bool = False) -> tuple[str, ...]:
    """Checked names, from a list, or a string with commas between them.

    Trees that were given ask for all the node counts, unless some are named.
    """
    typed = names if isinstance(names, str) else ",".join(map(str, names))
    known = MEASURES + FINAL_MEASURES
    chosen: list[str] = []
    for name in typed.lower().replace("-", "_").replace(",", " ").split():
        if name in _GROUPS:
            chosen += _GROUPS[name]
        elif name in known:
            chosen.append(name)
        elif name not in COLUMNS:
            near = difflib.get_close_matches(name, known, 1)
            hint = f"did you mean {near[0]}? Choose" if near else "choose"
            raise GardenpathError(
                f"there is no measure '{name}': {hint} all, final, or some of {', '.join(known)}"
            )
    if has_trees and set(chosen).isdisjoint(TREE_MEASURES):
        chosen += TREE_MEASURES
    return tuple(dict.fromkeys(chosen))
