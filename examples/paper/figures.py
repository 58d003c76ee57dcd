"""Figures 3, 4 and 5."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from methods import Array, tuned
from toys import draw

from circsvm.plot import plot_plane

RADIUS = 20  # Far enough out for equation (5)'s loss to fall again.


def hinge_loss(directions: Array, classes: int, all_lines: bool) -> Array:
    """Of a row of the first class, whose f is on a circle; by equation (8), or else (5)."""
    lines = np.arange(classes if all_lines else 2)
    sides = np.where((lines == 0) | (lines > classes / 2), 1, -1)
    margins = sides * RADIUS * np.sin(directions[:, None] - 2 * np.pi * lines / classes)
    return np.asarray(np.maximum(1 - margins, 0).sum(axis=1))


def draw_loss(ax: Any, classes: int, all_lines: bool) -> None:
    directions = np.linspace(0, 2 * np.pi, 721)
    loss = hinge_loss(directions, classes, all_lines)
    ax.fill_between(directions, loss, alpha=0.3)
    ax.plot(directions, loss)
    borders = 2 * np.pi * np.arange(classes) / classes
    ax.vlines(borders, 0, 1.1 * loss.max(), "0.6", lw=0.8)
    ax.set_xticks(borders + np.pi / classes, map(str, range(1, classes + 1)))
    ax.set(ylim=(0, 1.1 * loss.max()), yticks=[])
    ax.set_title(f"equation ({8 if all_lines else 5}), {classes} classes", y=1.12)
    ax.grid(False)


def draw_figures(folder: Path) -> None:
    polar = {"projection": "polar"}
    losses = Figure((9, 3.4))
    toys, planes = (Figure((9, 3.4), layout="constrained") for _ in range(2))
    cases = (4, False), (8, False), (8, True)
    for ax, case in zip(losses.subplots(1, 3, subplot_kw=polar), cases, strict=True):
        draw_loss(ax, *case)
    losses.subplots_adjust(0.04, 0.1, 0.96, 0.74, 0.3)
    losses.suptitle("Figure 3: the loss of a row of class 1, by the direction of its prediction")

    random = np.random.default_rng(0)
    panels = zip("AB", toys.subplots(1, 2), planes.subplots(1, 2, subplot_kw=polar), strict=True)
    for toy, flat, round_ in panels:
        training, test = draw(toy, 10, random), draw(toy, 10, random)
        colours = 0.8 * colormaps["hsv"](training.y / 4)[:, :3]
        flat.scatter(*training.X[:, :2].T, 14, color=colours)
        flat.set(title=f"toy {toy}", aspect="equal", adjustable="datalim")
        plot_plane(tuned("csvm", training, 4), *test, round_).set_title(f"toy {toy}")
        round_.set_xticks(round_.get_xticks(), "1234")
    toys.suptitle("Figure 4: the first two dimensions of a training set")
    planes.suptitle("Figure 5: cSVM's predictions for a test set, coloured by true class")
    for number, figure in enumerate((losses, toys, planes), 3):
        figure.savefig(folder / f"figure{number}.png", dpi=100)
