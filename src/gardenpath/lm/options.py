"""What a caller may choose. The commands read this without loading PyTorch."""

from dataclasses import dataclass
from numbers import Real

from gardenpath.errors import GardenpathError

DEFAULT_WEIGHT = 0.5
LONGEST_DEFAULT_WINDOW = 2048  # subwords; a longer one takes gigabytes for little gain
SHORTEST_WINDOW = 3  # the start token, one subword of context, and one that is new


@dataclass(frozen=True)
class LmOptions:
    """The keywords of `load_lm`. See docs/language-models.md."""

    weight: float = DEFAULT_WEIGHT
    context: bool = True
    correction: bool = True
    window: int | None = None
    revision: str | None = None
    device: str = "cpu"

    def __post_init__(self) -> None:
        if not isinstance(self.weight, Real) or not 0 <= self.weight <= 1:
            raise GardenpathError(
                f"the language model's weight must be from 0 to 1, not '{self.weight}'"
            )
        window = SHORTEST_WINDOW if self.window is None else self.window
        if not isinstance(window, int) or window < SHORTEST_WINDOW:
            raise GardenpathError(
                f"the language model's window must be a whole number of subwords, "
                f"{SHORTEST_WINDOW} or more, not '{window}'"
            )
