"""Pictures of circular predictions, as scikit-learn's displays. They need the extra `plot`.

`convention` is "compass", clockwise from the top, or "math", anticlockwise from the right. The
default is "math" for radians and for a ring with no period, and otherwise "compass".
"""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from circsvm._dial import MOST_NAMES, TURN, Dial, angle_text, ring_colours
from circsvm._labels import RingLike
from circsvm._native import Array, Rows, as_doubles
from circsvm.forecast import CircularForecaster
from circsvm.metrics import unwrap

MOST_PETALS = 36
DOTS_INSIDE = 0.98  # The rest are drawn on the rim.
BLUE, PALE_BLUE, GREY = "#1f5fa8", "#a9cbec", "0.75"


class Display:
    """After plot(), `ax_` and `figure_` are matplotlib's objects."""

    def _use_axes(self, ax: Any, projection: str | None = None, size: Any = None) -> Any:
        if ax is None:
            ax = plt.figure(figsize=size, layout="constrained").add_subplot(projection=projection)
        elif projection and ax.name != projection:
            raise ValueError("this needs polar axes: make them with projection='polar'")
        self.ax_, self.figure_ = ax, ax.figure
        return ax


class PlaneDisplay(Display):
    """Each row's point in the plane, coloured by its true class, among the sector lines."""

    def __init__(self, points: Any, y_true: Any, dial: Dial) -> None:
        self.points, self.y_true, self.dial = as_doubles(points), y_true, dial

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Rows,
        y: Any = None,
        *,
        convention: str | None = None,
        ax: Any = None,
    ) -> "PlaneDisplay":
        estimator, X = unwrap(estimator, X)
        display = cls(estimator.transform_to_plane(X), y, Dial(estimator._ring))
        return display.plot(ax, convention=convention)

    @classmethod
    def from_predictions(
        cls,
        y_true: Any,
        points: Any,
        *,
        ring: RingLike = None,
        period: float | None = None,
        sectors: int | None = None,
        convention: str | None = None,
        ax: Any = None,
    ) -> "PlaneDisplay":
        """`points` come from transform_to_plane. The ring must be the estimator's."""
        dial = Dial.given(y_true, ring, period, sectors)
        return cls(points, y_true, dial).plot(ax, convention=convention)

    def plot(self, ax: Any = None, *, convention: str | None = None) -> "PlaneDisplay":
        ax, dial = self._use_axes(ax, "polar"), self.dial
        dial.orient(ax, convention)
        sector = TURN / dial.size
        centres = np.arange(dial.size) * sector + dial.first * TURN / dial.whole
        lengths = np.hypot(*self.points.T)
        rim = 1.05 * np.quantile(lengths, DOTS_INSIDE) or 1
        # In the plane, class 0 begins at angle 0. On the dial it is centred on its label.
        directions = np.arctan2(self.points[:, 1], self.points[:, 0]) - sector / 2 + centres[0]
        colours = ring_colours(dial.size)
        self.scatter_ = ax.scatter(
            directions,
            np.minimum(lengths, rim),
            np.clip(6000 / len(lengths), 3, 24),
            color="0.4" if self.y_true is None else colours[dial.places(self.y_true)],
            linewidths=0,
        )
        if dial.size <= MOST_PETALS:
            ax.vlines(centres + sector / 2, 0, rim, GREY, linewidths=0.8, zorder=0)
        if self.y_true is not None:
            ax.bar(centres, 0.04 * rim, sector, 1.03 * rim, color=colours)
            self._add_key(colours)
        shown = dial.named_places()
        dial.label_rim(ax, centres[shown], dial.names(shown))
        ax.set(ylim=(0, 1.07 * rim), yticks=[])
        ax.grid(False)
        return self

    def _add_key(self, colours: Array) -> None:
        shown = self.dial.named_places()
        names = self.dial.names(shown)
        if len(shown) == len(colours):
            dots = [Line2D([], [], color=colour, marker="o", ls="") for colour in colours]
            place = {"loc": "center left", "bbox_to_anchor": (1.14, 0.5), "handletextpad": 0.1}
            key = self.ax_.legend(dots, names, title="true class", frameon=False, **place)
            plt.setp(key.get_texts(), parse_math=False)
        else:
            scale = ScalarMappable(Normalize(-0.5, len(colours) - 0.5), ListedColormap(colours))
            key = self.figure_.colorbar(
                scale, ax=self.ax_, label="true class", shrink=0.8, pad=0.08
            )
            key.set_ticks(shown, labels=names, parse_math=False)


class RoseDisplay(Display):
    """Predicted minus true direction, or class. A petal's area is its share of the rows."""

    def __init__(self, errors: Any, dial: Dial) -> None:
        self.errors, self.dial = as_doubles(errors), dial

    @classmethod
    def from_estimator(
        cls, estimator: Any, X: Rows, y: Any, *, convention: str | None = None, ax: Any = None
    ) -> "RoseDisplay":
        estimator, X = unwrap(estimator, X)
        dial = Dial(estimator._ring)
        found = estimator.predict_angle(X) if dial.period else dial.places(estimator.predict(X))
        return cls(found - dial.positions(y), dial).plot(ax, convention=convention)

    @classmethod
    def from_predictions(
        cls,
        y_true: Any,
        y_pred: Any,
        *,
        ring: RingLike = None,
        period: float | None = None,
        convention: str | None = None,
        ax: Any = None,
    ) -> "RoseDisplay":
        dial = Dial.given(y_true, ring, period)
        errors = dial.positions(y_pred) - dial.positions(y_true)
        return cls(errors, dial).plot(ax, convention=convention)

    def plot(self, ax: Any = None, *, convention: str | None = None) -> "RoseDisplay":
        ax, dial = self._use_axes(ax, "polar"), self.dial
        dial.orient(ax, convention)
        shares = self._shares()
        width = TURN / len(shares)
        directions = np.arange(len(shares)) * width
        self.bars_ = ax.bar(directions, np.sqrt(shares), width, color=PALE_BLUE, ec=BLUE, lw=0.6)
        marks = dial.even_marks()
        errors = np.where(2 * marks > dial.whole, marks - dial.whole, marks)
        texts = [angle_text(error, dial.period, signed=True) for error in errors]
        dial.label_rim(ax, marks * TURN / dial.whole, texts)
        ax.set_xlabel("predicted - true" + ("" if dial.period else ", in classes"))
        self._label_shares(shares.max())
        return self

    def _shares(self) -> Array:
        """Errors between classes get a petal for each class, so that none is empty by rounding."""
        errors = self.errors[np.isfinite(self.errors)] / self.dial.whole
        counts = range(3, MOST_PETALS + 1)
        fitting = (n for n in counts if np.allclose(errors * n, np.rint(errors * n), atol=1e-4))
        petals = next(fitting, MOST_PETALS) if self.dial.period and errors.any() else self.dial.size
        petals = min(petals, MOST_PETALS)
        places = np.rint(errors * petals).astype(int) % petals
        return np.asarray(np.bincount(places, minlength=petals) / len(errors))

    def _label_shares(self, greatest: float) -> None:
        """The labels go among the large errors, where the petals are short."""
        levels = [s for s in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1) if s <= 1.1 * greatest][-3:]
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        self.ax_.set_ylim(0, np.sqrt(1.2 * greatest))
        texts = [f"{level:.0%}" for level in levels]
        self.ax_.set_yticks(np.sqrt(levels), texts, color="0.25", size="small", bbox=backing)
        plt.setp(self.ax_.get_yticklabels(), ha="center", va="center")
        is_compass = self.ax_.get_theta_direction() < 0
        self.ax_.set_rlabel_position(202.5 if is_compass else 247.5)  # One below the other.
        self.ax_.grid(color="0.88")
        self.ax_.set_axisbelow(False)
        self.ax_.xaxis.set_zorder(0)


class ImportanceDisplay(Display):
    """How much each column matters to an estimator that was fitted with auto=True."""

    def __init__(self, importances: Any, feature_names: Sequence[str] | None = None) -> None:
        self.importances = as_doubles(importances)
        numbered = [f"x{column}" for column in range(len(self.importances))]
        self.feature_names = numbered if feature_names is None else list(feature_names)

    @classmethod
    def from_estimator(
        cls, estimator: Any, *, max_features: int = 20, ax: Any = None
    ) -> "ImportanceDisplay":
        display = cls(estimator.feature_importances_, getattr(estimator, "feature_names_in_", None))
        return display.plot(ax, max_features=max_features)

    def plot(self, ax: Any = None, *, max_features: int = 20) -> "ImportanceDisplay":
        shown = np.argsort(-self.importances, kind="stable")[:max_features]
        ax = self._use_axes(ax, size=(6.4, 1.2 + 0.24 * len(shown)))
        rows, shares = np.arange(len(shown)), self.importances[shown]
        self.bars_ = ax.barh(rows, shares, color=BLUE)
        ax.bar_label(self.bars_, [f"{share:.1%}" for share in shares], padding=3, size="small")
        ax.set_yticks(rows, [self.feature_names[column] for column in shown], parse_math=False)
        total = len(self.importances)
        rest = f" (the first {len(shown)} of {total} columns)" if len(shown) < total else ""
        ax.set(xlabel=f"share of importance{rest}", xticks=[], ylim=(len(shown) - 0.4, -0.6))
        ax.margins(x=0.1)
        ax.spines[["top", "right", "bottom"]].set_visible(False)
        return self


class ForecastDisplay(Display):
    """Forecasts over time, with their arcs and what then happened."""

    def __init__(self, times: Any, y_true: Any, y_pred: Any, arcs: Any, dial: Dial) -> None:
        self.times, self.y_true, self.y_pred = times, y_true, y_pred
        self.arcs, self.dial = arcs, dial

    @classmethod
    def from_predictions(
        cls,
        y_true: Any,
        y_pred: Any,
        *,
        times: Any = None,
        arcs: Any = None,
        coverage: float | None = None,
        ring: RingLike = None,
        period: float | None = None,
        ax: Any = None,
    ) -> "ForecastDisplay":
        """`y_true` may be None. `arcs` come from predict_arc, and `coverage` labels them."""
        times = np.arange(len(y_pred)) if times is None else times
        display = cls(
            times,
            y_true,
            y_pred,
            arcs,
            Dial.given(y_pred if y_true is None else y_true, ring, period),
        )
        return display.plot(ax, coverage=coverage)

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Rows,
        y: Any = None,
        *,
        times: Any = None,
        ahead: str | None = None,
        coverage: float = 0.9,
        ax: Any = None,
    ) -> "ForecastDisplay":
        """A CircularForecaster needs no `y` or `times`. It takes the rows of one series, and one of
        its horizons as `ahead`: by default, the first."""
        if isinstance(estimator, CircularForecaster):
            ahead = estimator.ahead_[0] if ahead is None else ahead
            outlook = estimator._outlook(X, ahead, coverage)
            display = cls(*outlook, Dial(estimator._ring)).plot(ax, coverage=coverage)
            display.ax_.set_ylabel(f"{estimator.label}, forecast {ahead} before", parse_math=False)
            return display
        estimator, X = unwrap(estimator, X)
        found = estimator.predict(X)
        arcs = estimator.predict_arc(X, coverage) if hasattr(estimator, "predict_arc") else None
        times = np.arange(len(found)) if times is None else times
        return cls(times, y, found, arcs, Dial(estimator._ring)).plot(ax, coverage=coverage)

    def plot(self, ax: Any = None, *, coverage: float | None = None) -> "ForecastDisplay":
        ax, dial = self._use_axes(ax, size=(9, 3.6)), self.dial
        with plt.rc_context({"date.converter": "concise"}):
            ax.xaxis.update_units(times := np.asarray(self.times))
        times = as_doubles(ax.xaxis.convert_units(times))
        found = dial.positions(self.y_pred)
        bottom = self._bottom(found)

        def heights(labels: Any) -> Array:
            return (dial.positions(labels) - bottom) % dial.whole + bottom

        if self.arcs is not None:
            first, last = map(heights, np.asarray(self.arcs).T)
            self._draw_arcs(
                times, first, last, "arc" if coverage is None else f"{coverage:.0%} arc"
            )
        size = np.clip(600 / len(times), 2, 4)
        ax.plot(times, heights(self.y_pred), "o", color=BLUE, ms=size, label="forecast")
        if self.y_true is not None:
            ax.plot(times, heights(self.y_true), "x", color="k", ms=size, mew=0.8, label="observed")
        marks = dial.even_marks()
        ax.set_yticks((marks - bottom) % dial.whole + bottom, dial.texts(marks), parse_math=False)
        ax.set_ylim(bottom, bottom + dial.whole)
        ax.margins(x=0.01)
        if not ax.xaxis.have_units():
            ax.xaxis.set_major_locator(MaxNLocator(MOST_NAMES // 2))
        ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, frameon=False, borderpad=0)
        return self

    def _bottom(self, found: Array) -> float:
        """The circle is cut opposite the mean forecast, between classes, where few cross it."""
        whole, step = self.dial.whole, self.dial.whole / self.dial.size
        mean = np.angle(np.nanmean(np.exp(1j * TURN * found / whole))) / TURN * whole
        return float(
            (np.floor(self.dial.in_classes(mean - whole / 2)) + 0.5) * step + self.dial.first
        )

    def _draw_arcs(self, times: Array, first: Array, last: Array, label: str) -> None:
        """A bar for each time, so that a hole stays empty, and again where it comes round."""
        whole, steps = self.dial.whole, np.diff(np.unique(times))
        half_width = np.median(steps) / 2 if len(steps) else 0.5
        margin = self.dial.margin_of(first, last)
        low, high = first - margin, first + (last - first) % whole + margin
        x = np.column_stack([times - half_width, times + half_width, times * np.nan]).ravel()
        style = {"color": PALE_BLUE, "lw": 0, "antialiased": False}
        for turns in (0, -1, 1):
            ends = (np.repeat(end + turns * whole, 3) for end in (low, high))
            self.ax_.fill_between(x, *ends, label=None if turns else label, **style)


def plot_plane(
    estimator: Any, X: Rows, y: Any = None, ax: Any = None, *, convention: str | None = None
) -> Any:
    """Draws a PlaneDisplay, and returns its axes."""
    return PlaneDisplay.from_estimator(estimator, X, y, convention=convention, ax=ax).ax_


def plot_rose(
    estimator: Any, X: Rows, y: Any, ax: Any = None, *, convention: str | None = None
) -> Any:
    """Draws a RoseDisplay, and returns its axes."""
    return RoseDisplay.from_estimator(estimator, X, y, convention=convention, ax=ax).ax_
