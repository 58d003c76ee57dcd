"""Pictures of a circular estimator's predictions. They need the extra `plot`."""

import math
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from circsvm._header import lib
from circsvm._native import Array, Rows
from circsvm.circular import RingEstimator
from circsvm.metrics import unwrap

MOST_NAMES, MOST_PETALS = 18, 36
DOTS_INSIDE = 0.98  # The rest are drawn on the rim.


def is_compass(estimator: RingEstimator) -> bool:
    """As in svm-predict's report, any period but radians runs clockwise from the top."""
    period = estimator.period_
    return period is not None and not math.isclose(period, 2 * math.pi, abs_tol=0.01)


def polar_axes(ax: Any, zero: str, clockwise: bool) -> Any:
    ax = plt.figure().add_subplot(projection="polar") if ax is None else ax
    ax.set_theta_zero_location(zero)
    ax.set_theta_direction(-1 if clockwise else 1)
    return ax


def places_of(estimator: RingEstimator, y: Any) -> Array:
    labels = estimator._codec.encode(np.ravel(y))
    places = np.array([lib.csvm_ring_place(estimator._ring, label) for label in labels])
    if (places < 0).any():
        raise ValueError(f"{(places < 0).sum()} row(s) have a label that is not on the ring")
    return places


def plot_plane(estimator: Any, X: Rows, y: Any = None, ax: Any = None) -> Any:
    """The rows in the plane, coloured by their true class, and the sector lines, on polar axes."""
    estimator, X = unwrap(estimator, X)
    names = estimator.ring_
    sector = 2 * np.pi / len(names)
    turn = sector / 2 if estimator.period_ else 0  # With a period, class 0 is centred on angle 0.
    ax = polar_axes(ax, "N" if is_compass(estimator) else "E", is_compass(estimator))
    x, up = estimator.transform_to_plane(X).T
    lengths = np.hypot(x, up)
    rim = 1.05 * np.quantile(lengths, DOTS_INSIDE) or 1
    colours = "0.4" if y is None else 0.8 * plt.cm.hsv(places_of(estimator, y) / len(names))[:, :3]
    size = np.clip(4000 / len(x), 3, 20)
    ax.scatter(np.arctan2(up, x) - turn, np.minimum(lengths, rim), size, color=colours, lw=0)
    borders = np.arange(len(names)) * sector - turn
    ax.vlines(borders, 0, rim, "0.6", lw=0.8)
    shown = slice(None, None, math.ceil(len(names) / MOST_NAMES))
    texts = [f"{name:g}" if isinstance(name, float) else str(name) for name in names[shown]]
    ax.set_xticks(borders[shown] + sector / 2, texts, parse_math=False)
    ax.set(ylim=(0, rim), yticks=[])
    ax.grid(False)
    return ax


def plot_rose(estimator: Any, X: Rows, y: Any, ax: Any = None) -> Any:
    """Predicted minus true direction, or class. A petal's area is its share of the rows."""
    estimator, X = unwrap(estimator, X)
    whole = estimator.period_ or len(estimator.ring_)
    if estimator.period_:
        petals, errors = (
            MOST_PETALS,
            estimator.predict_angle(X) - estimator._codec.encode(np.ravel(y)),
        )
    else:
        petals = min(int(whole), MOST_PETALS)
        errors = places_of(estimator, estimator.predict(X)) - places_of(estimator, y)
    counts = np.bincount(np.rint(errors / whole * petals).astype(int) % petals, minlength=petals)
    ax = polar_axes(ax, "N", is_compass(estimator))
    width = 2 * np.pi / petals
    ax.bar(np.arange(petals) * width, np.sqrt(counts / len(errors)), width, edgecolor="white")
    marks = petals if petals <= MOST_NAMES else 12
    steps = np.arange(marks)
    signed = np.where(2 * steps > marks, steps - marks, steps) * whole / marks
    ax.set_xticks(
        steps * 2 * np.pi / marks, [f"{error:+.3g}" if error else "0" for error in signed]
    )
    ax.yaxis.set_major_formatter(lambda radius, _: f"{radius**2:.0%}")
    return ax
