"""Time one library's fit and predict on arrays in memory, and print the figures as JSON.

This runs in the benchmark's own Python. Each library gets a process, so their threads never meet.
"""

import argparse
import importlib
import itertools
import json
import logging
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import timing
from sklearn.datasets import load_svmlight_files
from sklearn.metrics.pairwise import rbf_kernel
from tasks import CACHE_MB, TOLERANCE

BLOCK_ROWS = 2048
MODULES = {"circsvm": "circsvm", "oneDAL": "sklearnex.svm", "scikit-learn": "sklearn.svm"}
C_CALLS = (
    "data_from_dense",
    "data_from_floats",
    "data_from_sparse",
    "train",
    "predict",
    "data_free",
    "model_free",
)


class DispatchLog(logging.Handler):
    """The messages in which sklearnex says whether a call went to oneDAL or to scikit-learn."""

    def __init__(self) -> None:
        super().__init__()
        self.messages: list[str] = []
        logger = logging.getLogger("sklearnex")
        logger.handlers = [self]
        logger.setLevel(logging.INFO)

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())

    def require_onedal(self, method: str) -> None:
        calls = [message for message in self.messages if f".{method}: " in message]
        if not calls or any("running accelerated version" not in call for call in calls):
            sys.exit(f"{method} did not run on oneDAL: {sorted(set(self.messages))}")


class NativeClock:
    """Adds up the time that circsvm spends within csvm.h's calls."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def start(self) -> None:
        library = importlib.import_module("circsvm._header").lib
        for name in C_CALLS:
            setattr(library, f"csvm_{name}", self.timed(getattr(library, f"csvm_{name}")))

    def timed(self, function: Callable[..., int]) -> Callable[..., int]:
        def call(*arguments: object) -> int:
            start = time.perf_counter()
            status = function(*arguments)
            self.seconds += time.perf_counter() - start
            return status

        return call

    def best(self, action: Callable[[], object], repeats: int) -> tuple[float, float]:
        """The least time, and the part of it that was native."""
        trials: list[tuple[float, float]] = []
        while len(trials) < repeats and not (trials and trials[0][0] > timing.SLOW_SECONDS):
            self.seconds = 0
            trials.append((timing.clock(action), self.seconds))
        return min(trials)


def dual_objective(vectors: Any, coefficients: Any, gamma: float) -> float:
    quadratic = 0.0
    for start in range(0, len(coefficients), BLOCK_ROWS):
        block = slice(start, start + BLOCK_ROWS)
        kernel = rbf_kernel(vectors[block], vectors, gamma=gamma)
        quadratic += coefficients[block] @ kernel @ coefficients
    return float(quadratic / 2 - np.abs(coefficients).sum())


def pair_objectives(model: Any, rows: Any, labels: Any) -> list[float]:
    """The objective that each pair reached, in double precision: oneDAL can stop early."""
    vectors, owners = rows[model.support_].astype(np.float64), labels[model.support_]
    table = model.dual_coef_
    table = (table.toarray() if hasattr(table, "toarray") else table).astype(np.float64)
    members = [np.flatnonzero(owners == label) for label in model.classes_]
    objectives = []
    for i, j in itertools.combinations(range(len(members)), 2):
        coefficients = np.concatenate([table[j - 1, members[i]], table[i, members[j]]])
        pair = vectors[np.concatenate([members[i], members[j]])]
        objectives.append(dual_objective(pair, coefficients, model.gamma))
    return objectives


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices=MODULES)
    parser.add_argument("estimator", choices=("SVC", "SVR"))
    parser.add_argument("arrays", choices=("dense", "sparse"))
    parser.add_argument("dtype", choices=("float32", "float64"))
    for name, kind in {
        "cost": float,
        "gamma": float,
        "repeats": int,
        "train": str,
        "test": str,
    }.items():
        parser.add_argument(name, type=kind)
    return parser.parse_args()


def quality(model: Any, rows: Any, labels: Any, found: Any, truth: Any) -> str:
    if not hasattr(model, "classes_"):
        return f"MSE {np.mean((found - truth) ** 2):.4f}"
    return f"{sum(pair_objectives(model, rows, labels)):.6g}, {np.mean(found == truth):.2%}"


def main() -> None:
    args = parse_arguments()
    rows, labels, test_rows, truth = load_svmlight_files([args.train, args.test], dtype=args.dtype)
    if args.arrays == "dense":
        rows, test_rows = rows.toarray(), test_rows.toarray()
    estimator = getattr(importlib.import_module(MODULES[args.library]), args.estimator)
    model = estimator(C=args.cost, gamma=args.gamma, tol=TOLERANCE, cache_size=CACHE_MB)
    log, clock = DispatchLog(), NativeClock()
    if args.library == "circsvm":
        clock.start()
    fit = clock.best(lambda: model.fit(rows, labels), args.repeats)
    predict = clock.best(lambda: model.predict(test_rows), 2 * args.repeats)
    if args.library == "oneDAL":
        log.require_onedal("fit")
        log.require_onedal("predict")
    reached = quality(model, rows, labels, model.predict(test_rows), truth)
    print(json.dumps({"fit": fit, "predict": predict, "quality": reached}))


if __name__ == "__main__":
    main()
