"""What one solver did on one task."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float


@dataclass(frozen=True)
class Result:
    train: Cost
    predict: Cost | None  # None for a cross-validation.
    objectives: tuple[float, ...]
    accuracy: float | None = None  # Per cent.
    squared_error: float | None = None
    model: Path | None = None
    labels: tuple[float, ...] = ()


def total_cost(costs: Sequence[Cost]) -> Cost:
    peak = max((cost.peak_mb for cost in costs), default=0)
    return Cost(sum(cost.seconds for cost in costs), peak)


def in_sequence(parts: Sequence[Result]) -> Result:
    """Problems solved one after another, as one result. Their scores do not combine."""
    if len(parts) == 1:
        return parts[0]
    return Result(
        train=total_cost([part.train for part in parts]),
        predict=total_cost([part.predict for part in parts if part.predict]),
        objectives=tuple(value for part in parts for value in part.objectives),
    )
