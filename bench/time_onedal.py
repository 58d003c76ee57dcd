"""Time oneDAL's C-SVC on float32 arrays in memory, and print the figures as JSON.

This runs in the Python that has scikit-learn-intelex.
"""

import argparse
import itertools
import json
import logging
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.datasets import load_svmlight_files
from sklearn.metrics.pairwise import rbf_kernel
from sklearnex.svm import SVC

# isort: split
import timing
from tasks import CACHE_MB, TOLERANCE

BLOCK_ROWS = 2048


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
            sys.exit(f"SVC.{method} did not run on oneDAL: {sorted(set(self.messages))}")


def best_time(action: Callable[[], object], repeats: int) -> float:
    return timing.best_of(repeats, timing.clock(action), lambda: timing.clock(action))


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
    parser.add_argument("train")
    parser.add_argument("test")
    parser.add_argument("--cost", type=float, required=True)
    parser.add_argument("--gamma", type=float, required=True)
    parser.add_argument("--repeats", type=int, required=True)
    parser.add_argument("--arrays", choices=("dense", "sparse"), required=True)
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    rows, labels, test_rows, truth = load_svmlight_files([args.train, args.test], dtype=np.float32)
    if args.arrays == "dense":
        rows, test_rows = rows.toarray(), test_rows.toarray()
    log = DispatchLog()
    model = SVC(C=args.cost, gamma=args.gamma, tol=TOLERANCE, cache_size=CACHE_MB)
    fit = best_time(lambda: model.fit(rows, labels), args.repeats)
    log.require_onedal("fit")
    predict = best_time(lambda: model.predict(test_rows), args.repeats)
    log.require_onedal("predict")
    accuracy = 100 * float(np.mean(model.predict(test_rows) == truth))
    objectives = pair_objectives(model, rows, labels)
    figures = {"fit": fit, "predict": predict, "accuracy": accuracy, "objectives": objectives}
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
