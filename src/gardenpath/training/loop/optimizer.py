"""AdamW with its schedule, and a running average of the weights."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor
from torch.nn import Module

from gardenpath.model.config import TrainingConfig

_WARM_UP, _FLAT_UNTIL = 0.02, 0.3  # shares of the run
_LARGEST_GRADIENT = 1.0
_BETAS, _EPSILON = (0.9, 0.98), 1e-8
_STEPS_BETWEEN_SWEEPS = 8


class Optimizer:
    """AdamW's weight decay is scaled by the learning rate, so it falls to zero with it.

    A table with a sparse gradient takes at once the whole move that momentum would spread over
    later steps, so only its rows in the batch change. What decays is swept every few steps.
    """

    def __init__(
        self, network: Module, config: TrainingConfig, pretrained: Iterable[Tensor] = ()
    ) -> None:
        groups: dict[tuple[float, float], list[Tensor]] = {}
        slow = set(pretrained)
        for name, parameter in network.named_parameters():
            rate = config.encoder_learning_rate if parameter in slow else config.learning_rate
            decay = 0.0 if "bias" in name or parameter.ndim == 1 else config.weight_decay
            groups.setdefault((rate, decay), []).append(parameter)
        self._adam = torch.optim.AdamW(
            [
                {"params": p, "peak": rate, "weight_decay": decay}
                for (rate, decay), p in groups.items()
            ],
            betas=_BETAS,
            eps=_EPSILON,
            fused=True,
        )
        self._config, self._steps = config, 0
        self.parameters = [p for p in network.parameters() if p.requires_grad]
        self._weights = [parameter.data for parameter in network.parameters()]
        self._average = [p.clone() for p in self._weights] if config.averaging else []

    def step(self, gradients: Sequence[Tensor | None], progress: float, memory: float) -> None:
        """`progress` is the share of the run that is done once this step is.

        The average is of about the last `memory` steps.
        """
        factor = min(progress / _WARM_UP, 1.0, (1.001 - progress) / (1 - _FLAT_UNTIL))
        for group in self._adam.param_groups:
            group["lr"] = group["peak"] * factor
        self._steps += 1
        tables = []
        for parameter, gradient in zip(self.parameters, gradients, strict=True):
            if gradient is not None and gradient.is_sparse:
                tables.append((parameter, gradient.coalesce()))
            else:
                parameter.grad = gradient if gradient is None else gradient.contiguous()
        dense = [p.grad for p in self.parameters if p.grad is not None]
        _clip([*dense, *(gradient.values() for _, gradient in tables)])
        self._adam.step()
        self._adam.zero_grad()
        for table, gradient in tables:
            self._step_rows(table, gradient, self._config.learning_rate * factor)
        period = max(1, min(_STEPS_BETWEEN_SWEEPS, int(memory / 2)))
        if self._average and self._steps % period == 0:
            torch._foreach_lerp_(self._average, self._weights, min(1.0, period / memory))

    @torch.no_grad()
    def _step_rows(self, table: Tensor, gradient: Tensor, rate: float) -> None:
        state = self._adam.state[table]
        if not state:
            state |= {"step": torch.zeros(()), "exp_avg_sq": torch.zeros_like(table)}
        squares, rows, values = state["exp_avg_sq"], gradient.indices()[0], gradient.values()
        if self._steps % _STEPS_BETWEEN_SWEEPS == 0:
            squares *= _BETAS[1] ** _STEPS_BETWEEN_SWEEPS
            table *= max(0.0, 1 - rate * self._config.weight_decay) ** _STEPS_BETWEEN_SWEEPS
        squares.index_add_(0, rows, values * values, alpha=1 - _BETAS[1])
        spread = squares.index_select(0, rows).div_(1 - _BETAS[1] ** self._steps).sqrt_()
        table.index_add_(0, rows, values / spread.add_(_EPSILON), alpha=-rate)

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """Within this block the network has the averaged weights."""
        kept = [parameter.clone() for parameter in self._weights]
        _copy(self._weights, self._average)
        yield
        _copy(self._weights, kept)

    def state_dict(self) -> dict[str, Any]:
        return {"adam": self._adam.state_dict(), "average": self._average}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._adam.load_state_dict(state["adam"])
        self._steps = max((int(own["step"]) for own in self._adam.state.values()), default=0)
        _copy(self._average, state["average"])


def _clip(gradients: list[Tensor]) -> None:
    norm = torch.stack(torch._foreach_norm(gradients)).norm()
    torch._foreach_mul_(gradients, (_LARGEST_GRADIENT / (norm + 1e-6)).clamp(max=1.0))


def _copy(targets: list[Tensor], sources: list[Tensor]) -> None:
    for target, source in zip(targets, sources, strict=False):
        target.copy_(source)
