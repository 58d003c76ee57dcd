"""One library's fit and predict on arrays in memory. This runs in the peers' Python."""

import ctypes
import importlib
import itertools
import logging
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import timing
from sklearn.datasets import load_svmlight_files
from sklearn.metrics.pairwise import rbf_kernel
from tasks import CACHE_MB, TOLERANCE, USUAL_CACHE_MB

BLOCK_ROWS = 2048
MODULES = {"oneDAL": "sklearnex.svm", "scikit-learn": "sklearn.svm"}  # Otherwise circsvm.
C_CALLS = ("data_borrow", "train", "predict", "data_free", "model_free")
ONEDAL_INSTRUCTIONS = {0: "baseline", 2: "baseline", 4: "avx2", 6: "avx512"}  # By its CpuType.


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
        for _ in range(repeats):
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


def estimator(library: str, name: str) -> Any:
    return getattr(importlib.import_module(MODULES.get(library, "circsvm")), name)


def onedal_instructions() -> str:
    """The instruction set that oneDAL picks on this processor, in CIRCSVM_SIMD's words."""
    estimator("oneDAL", "SVC")  # Loads the libraries that its core needs.
    core = ctypes.CDLL(str(next(Path(sys.prefix).glob("lib/libonedal_core.so*"))))
    return ONEDAL_INSTRUCTIONS[core["_Z23daal_enabled_cpu_detectv"]()]


def quality(model: Any, rows: Any, labels: Any, found: Any, truth: Any) -> str:
    if not hasattr(model, "classes_"):
        return f"MSE {np.mean((found - truth) ** 2):.4f}"
    return f"{sum(pair_objectives(model, rows, labels)):.6g}, {np.mean(found == truth):.2%}"


def time_form(
    library: str, name: str, form: list[str], files: list[str], settings: Any, repeats: int
) -> dict[str, Any]:
    arrays, dtype = form
    rows, labels, test_rows, truth = load_svmlight_files(files, dtype=dtype)
    if arrays == "dense":
        rows, test_rows = rows.toarray(), test_rows.toarray()
    model = estimator(library, name)(**settings, tol=TOLERANCE, cache_size=CACHE_MB)
    few = slice(None, None, len(labels) // timing.WARM_UP_ROWS + 1)
    model.fit(rows[few], labels[few]).predict(rows[few])
    log, clock, found = DispatchLog(), NativeClock(), []
    if library == "circsvm":
        clock.start()
    fit = clock.best(lambda: model.fit(rows, labels), repeats)
    predict = clock.best(lambda: found.append(model.predict(test_rows)), repeats)
    if library == "oneDAL":
        log.require_onedal("fit")
        log.require_onedal("predict")
    return {
        "fit": fit,
        "predict": predict,
        "quality": quality(model, rows, labels, found[0], truth),
    }


def two_clouds(count: int) -> tuple[Any, Any]:
    """Rows of 50 features, in float32, and their classes."""
    rows = np.random.default_rng(0).random((count, 50), np.float32)
    labels = np.arange(count) % 2
    rows[:, 0] += 1.5 * labels
    return rows, labels


def time_precomputed(library: str, count: int, repeats: int) -> list[float]:
    rows, labels = two_clouds(count)
    kernel = rbf_kernel(rows.astype(np.float64), gamma=0.1)
    model, clock = estimator(library, "SVC")(kernel="precomputed"), NativeClock()
    actions = (lambda: model.fit(kernel, labels), lambda: model.predict(kernel))
    return [clock.best(action, repeats)[0] for action in actions]


def peak_mb() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def extra_memory(method: str, count: int) -> list[float]:
    """The MB of the input, and those that a call takes beyond its input and `-m` or its result."""
    rows, labels = two_clouds(count)
    model = estimator("circsvm", "SVC")(gamma=0.1, cache_size=USUAL_CACHE_MB)
    model.fit(rows[:1000], labels[:1000])
    Path("/proc/self/clear_refs").write_text("5")  # The peak starts again from the present size.
    before = peak_mb()
    if method == "fit":
        model.fit(rows, labels)
    allowed = USUAL_CACHE_MB if method == "fit" else model.predict(rows).nbytes / 2**20
    return [rows.nbytes / 2**20, peak_mb() - before - allowed]
