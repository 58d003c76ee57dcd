"""Labels that one of scikit-learn's wrappers has recoded.

VotingClassifier, BaggingClassifier, StackingClassifier and cross_val_predict hand an estimator the
rank of each label among the sorted ones, 0 to k - 1, in its place. They expect the same back.
"""

from typing import Any

import numpy as np

from circsvm._labels import Codec, Numbers, RingLike, Words, ring_codec
from circsvm._native import Array
from circsvm._ring import Ring

MOST_TARGETS = 60  # The most evenly spaced angles that are classes without sectors=.
LEAST_PRESENT = 0.75  # A fold may lack some of the ranks, but not many.


def count_ranks(y: Any) -> int:
    """k if these could be the ranks of k labels, as LabelEncoder writes them, and otherwise 0."""
    if not isinstance(y, np.ndarray) or y.dtype != np.intp or y.size == 0 or y.min() < 0:
        return 0
    count = int(y.max()) + 1
    return count if count > 1 and len(np.unique(y)) >= LEAST_PRESENT * count else 0


def refusal(count: int, cause: str) -> ValueError:
    return ValueError(
        f"the labels are 0 to {count - 1}, as when a wrapper such as VotingClassifier has recoded"
        f" {count} classes, but {cause}"
    )


def ranks_of_list(y: Array, count: int, ring: RingLike, period: float | None) -> Codec | None:
    listed = Ring.given(np.empty(0), ring, period)
    labels = listed.codec.decode(listed.numbers)
    if isinstance(listed.codec, Numbers) and np.isin(np.unique(y), labels).all():
        return None
    if count == len(labels):
        return Words.in_order(np.argsort(np.argsort(labels)), listed.period or 0)
    if y.min() == 0:
        raise refusal(count, f"ring= has {len(labels)}, so it is not known which they are")
    return None


def ranks_of_angles(y: Array, count: int, period: float, sectors: int | None) -> Codec | None:
    """Sorted angles go round the ring in order. Where they start is lost, and so is the period."""
    is_whole = period % 1 == 0
    if is_whole and abs(count - period) <= 1:  # The ranks are the angles.
        return None
    has_unit_steps = is_whole and period <= MOST_TARGETS  # Such as hours, whose ring is known.
    may_be_even = 3 <= count <= MOST_TARGETS and not (has_unit_steps and period % count)
    if count == sectors or (sectors is None and may_be_even and y.min() == 0):
        return ring_codec(range(count), y)
    if len(np.unique(y)) == count:
        raise refusal(
            count,
            "the ring does not have that many. Wrap an estimator whose labels are the centres of"
            " all its sectors; or give wrap=True if these are the real angles",
        )
    return None


def codec_if_recoded(
    y: Any, ring: RingLike, period: Any, sectors: int | None, wraps: bool
) -> Codec | None:
    if not (count := count_ranks(y)):
        return None
    if ring is not None:
        return ranks_of_list(y, count, ring, period)
    return ranks_of_angles(y, count, period, sectors) if period and not wraps else None
