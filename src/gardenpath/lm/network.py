"""Running any left-to-right network on windows, and finding by trial how it may be run."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple

import numpy as np
import torch
from tqdm import tqdm

from gardenpath.errors import GardenpathError
from gardenpath.lm.batches import Batch, Inputs, padded, tries

_ROUNDING = 0.01  # nats


class Window(NamedTuple):
    inputs: Inputs
    targets: Sequence[int]  # what comes after each of the last inputs; the others are context


class Network:
    """For each target of a window it gives two log-probabilities.

    The first is the target's own, and the second is that of any subword that begins with a space.
    """

    def __init__(self, module: Any, spaced: list[int], longest_row: int, trial: Inputs) -> None:
        """`trial` is a window of ordinary text, at most half as long as the longest row."""
        self._module, self._longest_row = module, longest_row
        self._spaced = torch.tensor(spaced, dtype=torch.long, device=module.device)
        self._lock = threading.Lock()
        start, *rest = trial
        inputs = {trial, trial[:2], (start, *rest[::-1][: len(rest) // 2])}
        windows = [Window(each, (*each[1:], start)) for each in inputs]
        expected = list(map(self.plainly, windows))
        if not _close(self._run(windows, padded(list(inputs))), expected):
            raise GardenpathError("it does not read from left to right")
        # One that is recurrent, or that takes distances from the row, cannot read a trie.
        try:
            found = self._run(windows, tries(list(inputs), longest_row))
            self.shares_prefixes = _close(found, expected)
        except Exception:  # each architecture refuses the mask in its own way
            self.shares_prefixes = False

    def predict(self, windows: Sequence[Window]) -> list[np.ndarray]:
        inputs = list(dict.fromkeys(window.inputs for window in windows))
        batches = tries(inputs, self._longest_row) if self.shares_prefixes else padded(inputs)
        return self._run(windows, batches)

    @torch.inference_mode()
    def plainly(self, window: Window) -> np.ndarray:
        """The plain twin of `predict`."""
        ids = torch.tensor([window.inputs], device=self._module.device)
        logprobs = self._module(input_ids=ids).logits[0, -len(window.targets) :].log_softmax(-1)
        own = logprobs[range(len(logprobs)), list(window.targets)]
        return torch.stack([own, logprobs[:, self._spaced].logsumexp(-1)], 1).cpu().numpy()

    def _run(self, windows: Sequence[Window], batches: Iterable[Batch]) -> list[np.ndarray]:
        by_inputs = defaultdict(list)
        for index, window in enumerate(windows):
            by_inputs[window.inputs].append(index)
        results: dict[int, np.ndarray] = {}
        total = sum(len(window.targets) for window in windows)
        with tqdm(total=total, unit="subword", leave=False, disable=None, delay=1) as progress:
            for batch in batches:
                indices = [index for inputs in batch.places for index in by_inputs[inputs]]
                places, targets, ends = list[int](), list[int](), list[int]()
                for inputs, its_targets in map(windows.__getitem__, indices):
                    places += batch.places[inputs][-len(its_targets) :]
                    targets += its_targets
                    ends.append(len(targets))
                found = self._logprobs(batch, places, targets)
                results.update(zip(indices, np.split(found, ends[:-1]), strict=True))
                progress.update(len(targets))
        return [results[index] for index in range(len(windows))]

    @torch.inference_mode()
    def _logprobs(self, batch: Batch, places: list[int], targets: list[int]) -> np.ndarray:
        wanted, rows = torch.tensor(places, device=self._module.device).unique(return_inverse=True)
        logits = self._logits(batch, wanted)
        logits -= logits.amax(-1, keepdim=True)
        own = logits[rows, targets]
        weights = logits.exp_()
        is_spaced = torch.zeros_like(weights[0]).index_fill_(0, self._spaced, 1)
        found = torch.stack([own, (weights @ is_spaced).log()[rows]], 1)
        return (found - weights.sum(-1).log()[rows, None]).cpu().numpy()

    def _logits(self, batch: Batch, wanted: torch.Tensor) -> torch.Tensor:
        """The output layer is a third of a small model's work, so it skips context and padding."""

        def only_wanted(_: object, arguments: tuple[torch.Tensor, ...]) -> torch.Tensor:
            return arguments[0].flatten(0, 1)[wanted][None]

        arguments = {name: each.to(wanted.device) for name, each in batch.arguments.items()}
        with self._lock, ExitStack() as hooks:
            if (output := self._module.get_output_embeddings()) is not None:
                hooks.enter_context(output.register_forward_pre_hook(only_wanted))
            logits = self._module(**arguments, use_cache=False).logits.flatten(0, 1)
        return logits if len(logits) == len(wanted) else logits[wanted]


def _close(found: list[np.ndarray], expected: list[np.ndarray]) -> bool:
    return np.allclose(np.concatenate(found), np.concatenate(expected), 0, _ROUNDING)
