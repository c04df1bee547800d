"""Running any network of `transformers` on windows, and finding by trial how it may be run."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from gardenpath.errors import GardenpathError, first_line
from gardenpath.pretrained.subwords import Subwords

# cuDNN's makes a plan for each shape of batch, and on a CPU flash is slow to train in bfloat16.
_ATTENTION = [SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
_TRIAL = "the old dog saw a cat in the barn and fell past it to the horse"
_TRIAL_WORDS = (16, 6, 5)  # odd and even, as some networks pool pairs
_ROUNDING = 1e-5  # as a share of a vector's length


def padded_windows(windows: list[list[int]], transformer: Any) -> tuple[torch.Tensor, torch.Tensor]:
    """The subwords as a rectangle, and where it is filled, on the transformer's device."""
    lengths = np.array([len(window) for window in windows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, getattr(transformer.config, "pad_token_id", None) or 0)
    ids[mask] = [piece for window in windows for piece in window]
    device = transformer.device
    return torch.from_numpy(ids).to(device), torch.from_numpy(mask).to(device)


def run_padded(transformer: Any, windows: list[list[int]]) -> torch.Tensor:
    """A vector for each subword of the windows, end to end."""
    ids, mask = padded_windows(windows, transformer)
    with sdpa_kernel(_ATTENTION):
        output = transformer(input_ids=ids, attention_mask=mask.long(), return_dict=True)
    hidden = getattr(output, "last_hidden_state", None)
    if hidden is None or hidden.shape != (*ids.shape, transformer.config.hidden_size):
        raise GardenpathError("it does not give a vector of hidden_size for each subword")
    return hidden.float()[mask]


def run_unpadded(transformer: Any, windows: list[list[int]]) -> torch.Tensor:
    """Like `run_padded`, but with a pass for each length, for a network that padding changes."""
    by_length = defaultdict(list)
    for index, window in enumerate(windows):
        by_length[len(window)].append(index)
    vectors: dict[int, torch.Tensor] = {}
    for length, group in by_length.items():
        hidden = run_padded(transformer, [windows[index] for index in group])
        vectors.update(zip(group, hidden.split(length), strict=True))
    return torch.cat([vectors[index] for index in range(len(windows))])


def trial_windows(subwords: Subwords) -> list[list[int]]:
    words = _TRIAL.split()
    return subwords.windows([words[-count:] for count in _TRIAL_WORDS]).pieces


@torch.no_grad()
def ignores_padding(transformer: Any, windows: list[list[int]]) -> bool:
    try:
        return _close(run_padded(transformer, windows), run_unpadded(transformer, windows))
    except Exception:  # such as a pad_token_id that it has no vector for
        return False


@torch.no_grad()
def agree(one: Any, other: Any, windows: list[list[int]]) -> bool:
    return _close(run_unpadded(one, windows), run_unpadded(other, windows))


@torch.no_grad()
def check_runs(transformer: Any, windows: list[list[int]], subwords: Subwords) -> None:
    """It must give the same vectors each time, use context, and read a sentence of any length."""
    if not run_unpadded(transformer, windows).isfinite().all():
        raise GardenpathError("its vectors are not numbers")
    if not agree(transformer, transformer, windows):
        raise GardenpathError("its vectors are drawn at random")
    window = windows[0]
    changed = [window[-1]] * (len(window) - 2) + window[-2:]
    if _close(*(run_padded(transformer, [pieces])[-2:] for pieces in (window, changed))):
        raise GardenpathError("a word's vector does not depend on the words before it")
    for count in (*range(1, 9), subwords.window):
        window = subwords.windows([["a"] * count]).pieces[0]
        try:
            run_padded(transformer, [window])
        except Exception as error:  # each architecture fails in its own way
            raise GardenpathError(
                f"it cannot read {len(window)} subwords: {first_line(error)}"
            ) from None


@torch.enable_grad()
def check_learns(transformer: Any, windows: list[list[int]], missing: set[str]) -> None:
    """Gradients must flow, and reach no weight that its files lacked. A pooler may be missing."""
    run_unpadded(transformer, windows[-1:]).sum().backward()
    table = transformer.get_input_embeddings().weight  # it is used, but not tuned
    weights = transformer.named_parameters()
    used = {name for name, weight in weights if weight.grad is not None or weight is table}
    transformer.zero_grad()
    if lacking := used & missing:
        raise GardenpathError(f"its files lack the weight {min(lacking)}")


def _close(found: torch.Tensor, expected: torch.Tensor) -> bool:
    return bool(((found - expected).norm(dim=1) <= _ROUNDING * expected.norm(dim=1)).all())
