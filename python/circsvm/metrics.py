"""Errors on a ring: as functions of any predictions, and as scorers of circsvm's estimators."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from circsvm._header import Score, constant
from circsvm._labels import RingLike
from circsvm._native import Rows
from circsvm._on_ring import RingEstimator
from circsvm._ring import Ring


def measure(
    score: int, y_true: Any, y_pred: Any, ring: RingLike, period: float | None, sectors: int | None
) -> float:
    made = Ring.given(np.ravel(y_true), ring, period, sectors)
    return made.score(
        score, made.codec.encode(np.ravel(y_true)), made.codec.encode(np.ravel(y_pred))
    )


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


def circular_crps(
    y_true: Any, y_proba: Any, classes: Any, *, ring: RingLike = None, period: float | None = None
) -> float:
    """The continuous ranked probability score: in the labels' unit with a period, else in steps.

    `classes` names the columns of `y_proba`, as the estimator's classes_ does.
    """
    y_true, y_proba, classes = np.ravel(y_true), np.asarray(y_proba), np.ravel(classes)
    made = Ring.given(classes, ring, period, len(classes) if ring is None else None)
    centres, truth = made.codec.encode(classes), made.codec.encode(y_true)
    if made.period:  # The score is the same wherever the first sector is centred.
        centres, truth = centres - centres[0], truth - centres[0]
    places = made.places(centres)
    if y_proba.shape[1:] != classes.shape or len(set(places)) < len(classes):
        raise ValueError("y_proba needs a column for each of `classes`, which must all differ")
    in_ring_order = np.zeros((len(y_proba), len(made.numbers)))
    in_ring_order[:, places] = y_proba
    return made.score(Score.CIRCULAR_CRPS, truth, in_ring_order)


def arc_coverage(
    y_true: Any,
    arcs: Any,
    *,
    ring: RingLike = None,
    period: float | None = None,
    sectors: int | None = None,
) -> float:
    """The share of rows within their arc from predict_arc. Give `sectors` if it ends in those."""
    y_true, arcs = np.ravel(y_true), np.asarray(arcs)
    if arcs.shape[1:] != (2,):
        raise ValueError(f"arcs needs a first and a last label in each row, not {arcs.shape}")
    finest = constant("CSVM_LARGEST_RING") if ring is None else None
    made = Ring.given(y_true, ring, period, sectors or finest)
    ends = made.codec.encode(arcs.ravel()).reshape(-1, 2)
    return made.score(Score.ARC_COVERAGE, made.codec.encode(y_true), ends)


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

    score: int

    def __call__(self, estimator: Any, X: Rows, y: Any, sample_weight: Any = None) -> float:
        inner, X = unwrap(estimator, X)
        return -inner._score(self.score, X, y, sample_weight)


neg_circular_mae = Scorer(Score.CIRCULAR_MAE)
neg_large_errors = Scorer(Score.LARGE_ERRORS)
neg_angular_error = Scorer(Score.ANGULAR_ERROR)
neg_circular_crps = Scorer(Score.CIRCULAR_CRPS)
