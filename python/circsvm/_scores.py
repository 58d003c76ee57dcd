"""The library's scores, with shares in place of its percentages."""

from typing import Any

import numpy as np

from circsvm._base import per_row
from circsvm._context import Context
from circsvm._header import Score, lib
from circsvm._native import Array, as_doubles


def as_share(score: Score, value: Any) -> Any:
    return value / 100 if score in (Score.ACCURACY, Score.LARGE_ERRORS) else value


def plain_score(ring: object, score: Score, truth: Array, found: Array) -> float:
    truth, found = as_doubles(truth), as_doubles(found)
    scores = Context().make(lib.csvm_scores_for_ring, lib.csvm_scores_free, ring)
    lib.csvm_scores_add(scores, len(truth), truth.ctypes.data, found.ctypes.data, None)
    if strays := lib.csvm_scores_get(scores, Score.ROWS_OFF_RING):
        raise ValueError(f"{strays:.0f} row(s) have a label that is not on the ring")
    return float(as_share(score, lib.csvm_scores_get(scores, score)))


def score_on_ring(ring: object, score: Score, truth: Array, found: Array, weights: Any) -> float:
    if score == Score.ANGULAR_ERROR and not lib.csvm_ring_period(ring):
        raise ValueError("an angular error needs a period")
    truth = per_row("y", truth, len(found))
    if weights is None:
        return plain_score(ring, score, truth, found)
    # Each score is a mean, so rows of equal weight can be scored together.
    weights = as_doubles(per_row("sample_weight", weights, len(truth)))
    levels, counts = np.unique(weights, return_counts=True)
    sets = np.split(np.argsort(weights), np.cumsum(counts)[:-1])
    means = [plain_score(ring, score, truth[rows], found[rows]) for rows in sets]
    return float(np.average(means, weights=levels * counts))
