"""The pictures: where things are drawn, and that their text can be read."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from problems import ring

from circsvm import CircularSVC, CircularSVR
from circsvm.plot import (
    ForecastDisplay,
    ImportanceDisplay,
    PlaneDisplay,
    RoseDisplay,
    plot_plane,
    plot_rose,
)

X = ring().points
ANGLES = np.degrees(np.arctan2(*X.T))
FITTED = CircularSVR(period=360, sectors=8, C=10, epsilon=0.01).fit(X, ANGLES)


def axes(projection="polar"):
    return Figure().add_subplot(projection=projection)


def texts(labels):
    return [label.get_text() for label in labels]


@pytest.mark.parametrize(("convention", "on_screen"), [(None, [90, 0]), ("math", [0, 90])])
def test_north_is_up_or_zero_is_to_the_right(convention, on_screen):
    ax = plot_plane(FITTED, [[0, 2], [2, 0]], [0, 90], axes(), convention=convention)
    ax.figure.savefig("plane.png")
    dots = ax.transData.transform(ax.collections[0].get_offsets())
    right, up = (dots - ax.transData.transform([0, 0])).T
    assert_allclose(np.degrees(np.arctan2(up, right)), on_screen, atol=3)


def test_the_rose_counts_every_row():
    shares = [petal.get_height() ** 2 for petal in plot_rose(FITTED, X, ANGLES, axes()).patches]
    assert sum(shares) == pytest.approx(1)
    assert shares[0] > 0.9


def test_a_rose_of_words_has_a_petal_for_each_class():
    order = ["up", "right", "down", "left"]
    truth, found = ["up", "up", "left", "down"], ["up", "left", "up", "down"]
    display = RoseDisplay.from_predictions(truth, found, ring=order, ax=axes())
    assert_allclose([bar.get_height() ** 2 for bar in display.bars_], [0.5, 0.25, 0, 0.25])


def test_radians_are_named_as_fractions_of_pi_outside_the_rim_and_in_the_key():
    targets = np.rint(ANGLES / 45) % 8 * np.pi / 4
    fitted = CircularSVC(period=2 * np.pi, sectors=8).fit(X, targets)
    ax = PlaneDisplay.from_estimator(fitted, X, targets, ax=axes()).ax_
    ax.figure.savefig("plane.png")
    names = ["0", "π/4", "π/2", "3π/4", "π", "5π/4", "3π/2", "7π/4"]
    assert texts(ax.get_xticklabels()) == texts(ax.get_legend().get_texts()) == names
    centre = ax.transData.transform([0, 0])
    for label in ax.get_xticklabels():
        box = label.get_window_extent()
        assert np.hypot(*(np.clip(centre, box.min, box.max) - centre)) > ax.bbox.width / 2


def test_many_classes_get_a_colour_bar():
    points = FITTED.transform_to_plane(X)
    display = PlaneDisplay.from_predictions(ANGLES, points, period=360, sectors=36, ax=axes())
    assert display.figure_.axes[1].get_ylabel() == "true class"


def test_an_arc_across_north_is_drawn_the_short_way():
    arcs = [[341.0, 21.0], [151.0, 211.0]]
    display = ForecastDisplay.from_predictions(
        [5, 185], [1, 181], arcs=arcs, period=360, ax=axes(None)
    )
    bottom, top = display.ax_.get_ylim()
    heights = np.arange(bottom + 0.1, top)
    paths = [path for bands in display.ax_.collections for path in bands.get_paths()]
    for time, (first, last) in enumerate(arcs):
        points = np.column_stack([np.full(360, time), heights])
        covered = np.any([path.contains_points(points) for path in paths], axis=0)
        assert (covered == ((heights - first) % 360 < (last - first) % 360)).all()


def test_importance_is_sorted_and_names_stay_text():
    display = ImportanceDisplay([0.2, 0.7, 0.1], ["a", r"$\b$", "c"])
    display.plot(axes(None), max_features=2).figure_.savefig("importance.png")
    assert texts(display.ax_.get_yticklabels()) == [r"$\b$", "a"]
    assert [bar.get_width() for bar in display.bars_] == [0.7, 0.2]


@pytest.mark.parametrize("first", [-180, 22.5])
def test_a_dot_lies_in_the_direction_of_its_label_wherever_the_classes_start(first):
    targets = np.rint((ANGLES - first) / 45) % 8 * 45 + first
    fitted = CircularSVC(period=360, C=10).fit(X, targets)
    for display in (
        PlaneDisplay.from_estimator(fitted, X, targets, ax=axes()),
        PlaneDisplay.from_predictions(targets, fitted.transform_to_plane(X), period=360, ax=axes()),
    ):
        errors = np.degrees(display.scatter_.get_offsets()[:, 0]) - targets
        assert np.mean(np.abs((errors + 180) % 360 - 180) < 22.5) > 0.9
