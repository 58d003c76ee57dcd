"""Checks that the fast answers are also the right ones."""

import math
from collections.abc import Iterator, Sequence

import shell
from datafiles import Split
from errors import BenchError
from report import Row, finding
from results import Result
from solvers import Programs
from tasks import (
    ACCURACY_TOLERANCE,
    ERROR_TOLERANCE,
    MIN_EQUAL_LABELS,
    OBJECTIVE_TOLERANCE,
    VALUE_TOLERANCE,
    Peer,
    Recipe,
    Task,
)

BINARY_RELEVANCE = 6  # Its sub-problems are the code columns.


def relative_difference(value: float, expected: float) -> float:
    if value == expected:
        return 0.0
    if expected == 0 or not math.isfinite(value - expected):
        return math.inf
    return abs(value / expected - 1)


def compare_objectives(source: str, found: Sequence[float], expected: Sequence[float]) -> Row:
    subject = f"`obj` against {source}, worst relative difference"
    target = f"≤ {OBJECTIVE_TOLERANCE:g}"
    if not found or len(found) != len(expected):
        return finding(subject, f"{len(found)} values for {len(expected)}", target, False)
    worst = max(map(relative_difference, found, expected))
    return finding(subject, f"{worst:.1e}", target, worst <= OBJECTIVE_TOLERANCE)


def compare_labels(
    subject: str, found: Sequence[float], expected: Sequence[float], share: float
) -> Row:
    target = "all" if share == 1 else f"≥ {share:.1%}"
    if not found or len(found) != len(expected):
        return finding(subject, f"{len(found)} labels for {len(expected)}", target, False)
    equal, count = (
        sum(abs(a - b) <= VALUE_TOLERANCE for a, b in zip(found, expected, strict=True)),
        len(found),
    )
    return finding(
        subject, f"{equal / count:.2%} ({equal}/{count})", target, equal / count >= share
    )


def compare_scores(source: str, ours: Result, expected: float | None, points: float) -> Row:
    """A regression's error, or an accuracy, which may be `points` off."""
    if ours.squared_error is None:
        name, found, slack = "accuracy", ours.accuracy, points
    else:
        name, found = "mean squared error", ours.squared_error
        slack = ERROR_TOLERANCE * found
    subject = f"{name} against {source}"
    if found is None or expected is None:
        return finding(subject, "no score", "a score", False)
    target = f"{expected:g} ± {slack:.1g}" if slack else f"{expected:g}"
    return finding(subject, f"{found:g}", target, abs(found - expected) <= slack)


def read_foreign_model(
    subject: str, reader: Programs, split: Split, recipe: Recipe, written: Result
) -> Row:
    """A model must give the same labels in either svm-predict."""
    assert written.model is not None
    subject += f", values within {VALUE_TOLERANCE:g}" if recipe.is_regression else ", same labels"
    try:
        labels = reader.predict(split, recipe, written.model)
    except BenchError as error:
        shell.progress(str(error))
        return finding(subject, "failed", "all", False)
    return compare_labels(subject, labels, written.labels, 1)


def check_objectives(task: Task, ours: Result, libsvm: Result) -> Iterator[Row]:
    if task.objectives:
        yield compare_objectives("the reference", ours.objectives, task.objectives)
    if task.recipe.calibrated:  # Calibration's sub-problems are logged in another order.
        yield compare_objectives("LIBSVM", sorted(ours.objectives), sorted(libsvm.objectives))
    elif task.peer is Peer.SAME or task.recipe.svm_type == BINARY_RELEVANCE:
        yield compare_objectives("LIBSVM", ours.objectives, libsvm.objectives)


def check_answers(task: Task, ours: Result, stock: Result) -> Iterator[Row]:
    if task.score is not None:
        yield compare_scores("the reference", ours, task.score, 0)
    elif task.recipe.is_regression:
        yield compare_scores("LIBSVM", ours, stock.squared_error, 0)
    elif task.recipe.folds:
        yield compare_scores("LIBSVM", ours, stock.accuracy, ACCURACY_TOLERANCE)
    elif task.peer is Peer.SAME:
        yield compare_labels(
            "labels equal to LIBSVM's", ours.labels, stock.labels, MIN_EQUAL_LABELS
        )


def check_models(
    split: Split,
    recipe: Recipe,
    our_programs: Programs,
    ours: Result,
    stock_programs: Programs,
    stock: Result,
) -> Iterator[Row]:
    yield read_foreign_model("LIBSVM reads our model", stock_programs, split, recipe, ours)
    yield read_foreign_model("we read LIBSVM's model", our_programs, split, recipe, stock)
