"""Checks that the fast answers are also the right ones."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import shell
from datafiles import Split
from errors import BenchError
from results import Result
from solvers import Programs
from tasks import MIN_EQUAL_LABELS, OBJECTIVE_TOLERANCE, Peer, Task

# The types whose sub-problems are exactly those of a peer.
SAME_PROBLEMS = {(0, Peer.ONE_VS_ONE), (6, Peer.CODE_COLUMNS)}


@dataclass(frozen=True)
class Check:
    subject: str
    found: str
    target: str
    met: bool


def relative_difference(value: float, expected: float) -> float:
    if value == expected:
        return 0.0
    if expected == 0 or not math.isfinite(value - expected):
        return math.inf
    return abs(value / expected - 1)


def compare_objectives(source: str, found: Sequence[float], expected: Sequence[float]) -> Check:
    subject = f"`obj` against {source}, worst relative difference"
    target = f"≤ {OBJECTIVE_TOLERANCE:g}"
    if not found or len(found) != len(expected):
        return Check(subject, f"{len(found)} values for {len(expected)}", target, False)
    worst = max(map(relative_difference, found, expected))
    return Check(subject, f"{worst:.1e}", target, worst <= OBJECTIVE_TOLERANCE)


def compare_labels(
    subject: str, found: Sequence[float], expected: Sequence[float], share: float
) -> Check:
    target = "all" if share == 1 else f"≥ {share:.1%}"
    if not found or len(found) != len(expected):
        return Check(subject, f"{len(found)} labels for {len(expected)}", target, False)
    equal, count = sum(a == b for a, b in zip(found, expected, strict=True)), len(found)
    return Check(subject, f"{equal / count:.2%} ({equal}/{count})", target, equal / count >= share)


def read_foreign_model(subject: str, reader: Programs, split: Split, written: Result) -> Check:
    """A model must give the same labels in either svm-predict."""
    assert written.model is not None
    try:
        labels = reader.predict(split, written.model)
    except BenchError as error:
        shell.progress(str(error))
        return Check(subject, "failed", "all", False)
    return compare_labels(subject, labels, written.labels, 1)


def check_objectives(task: Task, ours: Result, libsvm: Result) -> Iterator[Check]:
    if task.objectives:
        yield compare_objectives("the reference", ours.objectives, task.objectives)
    if (task.svm_type, task.peer) in SAME_PROBLEMS:
        yield compare_objectives("LIBSVM", ours.objectives, libsvm.objectives)


def check_drop_in(
    split: Split, our_programs: Programs, ours: Result, stock_programs: Programs, stock: Result
) -> Iterator[Check]:
    yield compare_labels("labels equal to LIBSVM's", ours.labels, stock.labels, MIN_EQUAL_LABELS)
    yield read_foreign_model("LIBSVM reads our model, same labels", stock_programs, split, ours)
    yield read_foreign_model("we read LIBSVM's model, same labels", our_programs, split, stock)
