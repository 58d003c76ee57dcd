"""One of the library's rings, with the labels that the user has for its classes."""

from typing import Any

import numpy as np

from circsvm._context import Context
from circsvm._header import Score, lib
from circsvm._labels import Codec, RingLike, ring_codec
from circsvm._native import Array, as_doubles, make_options, per_row, ring_labels
from circsvm._parameters import options_for


def as_share(score: int, value: Any) -> Any:
    """The library gives percentages."""
    return value / 100 if score in (Score.ACCURACY, Score.LARGE_ERRORS) else value


class Ring:
    """`handle` is a Handle, or the address of a ring that belongs to `owner`."""

    def __init__(self, handle: Any, codec: Codec, owner: object = None) -> None:
        self.handle, self.owner = handle, owner
        self.numbers = ring_labels(handle)
        self.codec = codec.holding(self.numbers)
        self.period: float | None = lib.csvm_ring_period(handle) or None

    @classmethod
    def given(
        cls, labels: Array, ring: RingLike, period: float | None, sectors: int | None = None
    ) -> "Ring":
        if ring is None and period is None:
            raise ValueError("give ring= or period=: a test set may lack some of the classes")
        context, codec = Context(), ring_codec(ring, labels)
        options = make_options(context, options_for({"period": period, "sectors": sectors}))
        codec.set_ring(context, options)
        return cls(context.make(lib.csvm_ring_new, lib.csvm_ring_free, options, None), codec)

    def place(self, number: float) -> int:
        """-1 if it is not on the ring."""
        return int(lib.csvm_ring_place(self.handle, number))

    def places(self, numbers: Array) -> Array:
        distinct, inverse = np.unique(numbers, return_inverse=True)
        places: Array = np.array(list(map(self.place, distinct)), int)[inverse]
        if strays := (places < 0).sum():
            raise ValueError(f"{strays} row(s) have a label that is not on the ring")
        return places

    def score(self, score: int, y_true: Any, found: Array, weights: Any = None) -> float:
        """`found` has the library's numbers for labels."""
        if score == Score.ANGULAR_ERROR and not self.period:
            raise ValueError("an angular error needs a period")
        truth = per_row("y", self.codec.encode(np.ravel(y_true)), len(found))
        if weights is None:
            return self._plain_score(score, truth, found)
        # Each score is a mean, so rows of equal weight can be scored together.
        weights = as_doubles(per_row("sample_weight", weights, len(truth)))
        levels, counts = np.unique(weights, return_counts=True)
        sets = np.split(np.argsort(weights), np.cumsum(counts)[:-1])
        means = [self._plain_score(score, truth[rows], found[rows]) for rows in sets]
        return float(np.average(means, weights=levels * counts))

    def _plain_score(self, score: int, truth: Array, found: Array) -> float:
        scores = Context().make(lib.csvm_scores_for_ring, lib.csvm_scores_free, self.handle)
        lib.csvm_scores_add(scores, len(truth), as_doubles(truth), as_doubles(found), None)
        if strays := lib.csvm_scores_get(scores, Score.ROWS_OFF_RING):
            raise ValueError(f"{strays:.0f} row(s) have a label that is not on the ring")
        return float(as_share(score, lib.csvm_scores_get(scores, score)))
