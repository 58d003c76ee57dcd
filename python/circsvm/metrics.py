"""Errors on a ring: as functions of any predictions, and as scorers of circsvm's estimators."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from circsvm._context import Context
from circsvm._header import Option, Score, lib
from circsvm._labels import RingLike, ring_codec
from circsvm._native import Rows, make_options
from circsvm._scores import score_on_ring
from circsvm.circular import RingEstimator


def measure(
    score: Score,
    y_true: Any,
    y_pred: Any,
    ring: RingLike,
    period: float | None,
    sectors: int | None,
) -> float:
    y_true, y_pred = np.ravel(y_true), np.ravel(y_pred)
    if ring is None and period is None:
        raise ValueError("give ring= or period=: a test set may lack some of the classes")
    context, codec = Context(), ring_codec(ring, y_true)
    given = {Option.PERIOD: period, Option.SECTORS: sectors}
    options = make_options(context, {key: value for key, value in given.items() if value})
    codec.set_ring(context, options)
    made = context.make(lib.csvm_ring_new, lib.csvm_ring_free, options, None)
    return score_on_ring(made, score, codec.encode(y_true), codec.encode(y_pred), None)


def circular_mae(
    y_true: Any,
    y_pred: Any,
    *,
    ring: RingLike = None,
    period: float | None = None,
    sectors: int | None = None,
) -> float:
    """The mean number of steps round the ring between the true and the predicted class."""
    return measure(Score.CIRCULAR_MAE, y_true, y_pred, ring, period, sectors)


def large_errors(
    y_true: Any,
    y_pred: Any,
    *,
    ring: RingLike = None,
    period: float | None = None,
    sectors: int | None = None,
) -> float:
    """The share of rows that are predicted opposite their true class."""
    return measure(Score.LARGE_ERRORS, y_true, y_pred, ring, period, sectors)


def angular_error(y_true: Any, y_pred: Any, *, period: float) -> float:
    """The mean shorter arc between the true and the predicted angle."""
    return measure(Score.ANGULAR_ERROR, y_true, y_pred, None, period, None)


def unwrap(estimator: Any, X: Rows) -> tuple[RingEstimator, Rows]:
    """The circular estimator within pipelines and searches, and the rows as it gets them."""
    while not isinstance(estimator, RingEstimator):
        if isinstance(estimator, Pipeline):
            X = estimator[:-1].transform(X) if len(estimator) > 1 else X
            estimator = estimator[-1]
        elif hasattr(estimator, "best_estimator_"):
            estimator = estimator.best_estimator_
        else:
            raise TypeError(f"{estimator!r} has no ring; try make_scorer(circular_mae, ring=...)")
    return estimator, X


@dataclass(frozen=True)
class Scorer:
    """For scoring=. It takes the ring from the estimator, and negates, so that more is better."""

    score: Score

    def __call__(self, estimator: Any, X: Rows, y: Any, sample_weight: Any = None) -> float:
        inner, X = unwrap(estimator, X)
        return -inner._score(self.score, X, y, sample_weight)


neg_circular_mae = Scorer(Score.CIRCULAR_MAE)
neg_large_errors = Scorer(Score.LARGE_ERRORS)
neg_angular_error = Scorer(Score.ANGULAR_ERROR)
