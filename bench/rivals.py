"""A tuned forest and LightGBM for directions, and the scores of a forecast.

This runs in the peers' Python. Directions are in degrees.
"""

import functools
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np
from scipy import sparse
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GroupKFold, KFold

CORES = len(os.sched_getaffinity(0))
FOLDS = 5
MANY_ROWS = 5000  # Beyond these, one fold is enough to tune on.
TREES, TUNING_TREES = 300, 60
FORESTS = [
    functools.partial(kind, max_features=share, min_samples_leaf=leaf, random_state=0)
    for kind, share in ((ExtraTreesRegressor, 0.6), (RandomForestRegressor, 0.25))
    for leaf in (2, 8)
]
LEAVES, MOST_ROUNDS, PATIENCE = (8, 40), 3000, 50
BINS = np.arange(0, 360, 0.5)


@dataclass(frozen=True)
class Problem:
    rows: Any
    angles: Any
    folds: list[tuple[Any, Any]]  # The training rows that each fold learns from, and tests on.
    test_rows: Any
    truth: Any
    classes: int = 0  # If the answer must be one of so many equal steps.


def distance(first: Any, second: Any) -> Any:
    return np.abs((first - second + 180) % 360 - 180)


def mean_error(found: Any, truth: Any) -> float:
    return float(distance(found, truth).mean())


def plane(angles: Any) -> Any:
    return np.column_stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))])


def tuning_folds(count: int, kind: str, groups: Any = None) -> list[tuple[Any, Any]]:
    splitters = {
        "blocked": KFold(FOLDS),
        "shuffled": KFold(FOLDS, shuffle=True, random_state=0),
        "grouped": GroupKFold(FOLDS if groups is None else min(FOLDS, groups.nunique())),
    }
    folds = list(splitters[kind].split(np.arange(count), groups=groups))
    return folds[-1:] if count > MANY_ROWS else folds


def leaves_of(forest: Any, rows: Any) -> Any:
    """A row of indicators for each row, with a column for each node of each tree."""
    starts = np.cumsum([0, *(tree.tree_.node_count for tree in forest.estimators_)])
    nodes = (forest.apply(rows) + starts[:-1]).ravel()
    ends = np.arange(len(rows) + 1) * len(forest.estimators_)
    return sparse.csr_array((np.ones(len(nodes)), nodes, ends), (len(rows), starts[-1]))


def forest_scores(forest: Any, rows: Any, angles: Any, test_rows: Any, truth: Any) -> Any:
    """The error and the CRPS. The labels in a row's leaves are its distribution, and their
    circular median is its forecast."""
    forest.n_jobs = CORES if len(rows) > MANY_ROWS else 1  # On few rows, threads only waste time.
    trained = leaves_of(forest.fit(rows, plane(angles)), rows)
    bins = np.rint(angles * len(BINS) / 360).astype(int) % len(BINS)
    labels = sparse.eye_array(len(BINS), format="csr")[bins]
    shares = leaves_of(forest, test_rows) / np.maximum(trained.sum(axis=0), 1) / len(forest)
    chances = (shares @ (trained.T @ labels)).toarray()
    expected = chances @ distance(BINS[:, None], BINS)
    median = BINS[np.where(chances > 0, expected, np.inf).argmin(axis=1)]
    crps = (chances * (distance(truth[:, None], BINS) - expected / 2)).sum(axis=1)
    return mean_error(median, truth), float(crps.mean())


def tuned_forest(problem: Problem) -> dict[str, float]:
    gaps = SimpleImputer().fit(problem.rows)
    rows, angles = gaps.transform(problem.rows), problem.angles

    def held_out_error(forest: Any) -> Any:
        return sum(
            forest_scores(forest(TUNING_TREES), rows[fit], angles[fit], rows[held], angles[held])[0]
            for fit, held in problem.folds
        )

    best, test_rows = min(FORESTS, key=held_out_error), gaps.transform(problem.test_rows)
    error, crps = forest_scores(best(TREES), rows, angles, test_rows, problem.truth)
    return {"error": error, "crps": crps}


def boost(rows: Any, angles: Any, leaves: int, rounds: int, held: Any = None) -> list[Any]:
    """The models of the cosine and the sine. They stop early if given held-out rows and angles."""
    settings = {"objective": "huber", "learning_rate": 0.04, "num_leaves": leaves, "verbose": -1}
    settings["num_threads"] = max(CORES // 2, 1)

    def train(axis: int) -> Any:
        data = lightgbm.Dataset(rows, plane(angles)[:, axis])
        if held is None:
            return lightgbm.train(settings, data, rounds)
        checks = [data.create_valid(held[0], plane(held[1])[:, axis])]
        stop = lightgbm.early_stopping(PATIENCE, verbose=False)
        return lightgbm.train(settings, data, rounds, checks, callbacks=[stop])

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(train, range(2)))


def boosted_error(models: list[Any], rows: Any, truth: Any, classes: int) -> float:
    cosine, sine = (model.predict(rows) for model in models)
    found = np.degrees(np.arctan2(sine, cosine))
    return mean_error(np.rint(found * classes / 360) * 360 / classes if classes else found, truth)


def tuned_lightgbm(problem: Problem) -> dict[str, float]:
    def trial(leaves: int) -> tuple[float, int, int]:
        errors, rounds = [], []
        for fit, held in problem.folds:
            check = problem.rows[held], problem.angles[held]
            models = boost(problem.rows[fit], problem.angles[fit], leaves, MOST_ROUNDS, check)
            errors.append(boosted_error(models, *check, problem.classes))
            rounds += [model.best_iteration for model in models]
        return sum(errors), leaves, max(round(np.mean(rounds)), 1)

    models = boost(problem.rows, problem.angles, *min(map(trial, LEAVES))[1:])
    return {"error": boosted_error(models, problem.test_rows, problem.truth, problem.classes)}


def timed(learn: Callable[[], dict[str, float]]) -> dict[str, float]:
    start, processor = time.perf_counter(), time.process_time()
    scores = learn()
    seconds = {"seconds": time.perf_counter() - start, "processor": time.process_time() - processor}
    return scores | seconds


def both(problem: Problem) -> dict[str, Any]:
    return {
        "forest": timed(lambda: tuned_forest(problem)),
        "LightGBM": timed(lambda: tuned_lightgbm(problem)),
    }


def score_forecast(forecast: Any, truth: Any) -> dict[str, float]:
    """`forecast` has three columns: the direction, and the first and last of its arc."""
    found, first, last = forecast.T
    inside = (truth - first) % 360 <= (last - first) % 360 + 1e-6
    return {"error": mean_error(found, truth), "coverage": 100 * float(inside.mean())}
