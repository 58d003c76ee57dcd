"""One of the library's rings, with the labels that the user has for its classes."""

from ctypes import byref
from typing import Any

import numpy as np

from circsvm._context import Context
from circsvm._header import Score, lib
from circsvm._labels import Codec, Numbers, RingLike, ring_codec
from circsvm._native import (
    Array,
    Model,
    Predictions,
    as_doubles,
    borrow,
    make_options,
    per_row,
    ring_labels,
)
from circsvm._parameters import options_for

# The prediction that a score needs, where it is not the label.
SCORED_BY = {
    Score.ANGULAR_ERROR: "angles",
    Score.CIRCULAR_CRPS: "probabilities",
    Score.ARC_COVERAGE: "arcs",
    Score.ARC_WIDTH: "arcs",
}


def as_share(score: int, value: Any) -> Any:
    """The library gives percentages."""
    return (
        value / 100 if score in (Score.ACCURACY, Score.LARGE_ERRORS, Score.ARC_COVERAGE) else value
    )


class Ring:
    """`handle` is a Handle, or the address of a ring that belongs to `model`."""

    def __init__(self, handle: Any, codec: Codec, model: Model | None = None) -> None:
        self.handle, self.model = handle, model
        self.numbers = ring_labels(handle)
        is_fine = model is not None and lib.csvm_model_predicts_angles(model.handle)
        self.codec = Numbers() if is_fine else codec.holding(self.numbers)
        self.period: float | None = lib.csvm_ring_period(handle) or None

    @classmethod
    def given(
        cls,
        labels: Array,
        ring: RingLike,
        period: float | None,
        sectors: int | None = None,
        fits_labels: bool = False,
    ) -> "Ring":
        """With `fits_labels`, the sectors follow the labels' grid and range, as in training."""
        if ring is None and period is None:
            raise ValueError("give ring= or period=: a test set may lack some of the classes")
        context, codec = Context(), ring_codec(ring, labels, period)
        options = make_options(
            context, options_for({"period": period, "sectors": sectors, "wrap": True})
        )
        data = None
        if fits_labels and not codec.lists_ring and len(known := labels[np.isfinite(labels)]):
            data = borrow(context, np.zeros((len(known), 1)), known, is_kernel=False)
        codec.set_ring(context, options)
        return cls(context.make(lib.csvm_ring_new, lib.csvm_ring_free, options, data), codec)

    def place(self, number: float) -> int:
        """-1 if it is not on the ring."""
        return int(lib.csvm_ring_place(self.handle, number))

    def places(self, numbers: Array) -> Array:
        distinct, inverse = np.unique(numbers, return_inverse=True)
        places: Array = np.array(list(map(self.place, distinct)), int)[inverse]
        if strays := (places < 0).sum():
            raise ValueError(f"{strays} row(s) have a label that is not on the ring")
        return places

    def score(self, score: int, truth: Array, found: Array, weights: Any = None) -> float:
        """Takes the library's numbers for labels. `found` is what SCORED_BY says."""
        if score == Score.ANGULAR_ERROR and not self.period:
            raise ValueError("an angular error needs a period")
        truth = as_doubles(per_row("y", truth, len(found)))
        if weights is not None:
            weights = as_doubles(per_row("sample_weight", weights, len(truth)))
        make = lib.csvm_scores_new if self.model else lib.csvm_scores_for_ring
        scores = Context().make(
            make, lib.csvm_scores_free, self.model.handle if self.model else self.handle
        )
        wanted = SCORED_BY.get(score, "labels")
        given = {"labels": truth, wanted: as_doubles(found)}
        lib.csvm_scores_add_predictions(
            scores, len(truth), truth, weights, byref(Predictions(**given))
        )
        if lib.csvm_scores_get(scores, Score.ROWS_OFF_RING):
            raise ValueError("some rows have a label that is not on the ring")
        return float(as_share(score, lib.csvm_scores_get(scores, score)))
