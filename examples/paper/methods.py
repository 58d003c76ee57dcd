"""The learners, each tuned by cross-validation on the training rows alone, and their scores."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import KFold

from circsvm import CircularSVC, SVMSearchCV, circular_mae, large_errors

Array = NDArray[Any]

PAPERS = {
    "BR": "binary_relevance",
    "cSVM": "csvm",
    "1-vs-all": "one_vs_all",
    "1-vs-1": "one_vs_one",
}
TYPES = {
    "`-s 0`": "one_vs_one",
    "`-s 5`": "csvm",
    "`-s 6`": "binary_relevance",
    "`-s 7`": "adjacent",
    "`-s 8`": "one_vs_all",
    "`-s 9`": "regression",
    "forest": "forest",
}
FOLDS = 5
LEAF_SIZES = (1, 4, 16)
TREES = 100


class Rows(NamedTuple):
    X: Array
    y: Array  # Places on the ring, from 0.


class Scores(NamedTuple):
    hamming: float  # The circular MAE.
    accuracy: float
    large: float


@dataclass(frozen=True)
class Tuning:
    """None stands for svm-grid's own values."""

    costs: Array | None = None
    gammas: Array | None = None
    is_time_series: bool = False


class MedianForest:
    """A random forest that predicts the circular median: the class of least expected distance."""

    def __init__(self, classes: int, leaf_size: int, rows: Rows) -> None:
        self.classes = classes
        self.forest = RandomForestClassifier(
            TREES,
            min_samples_leaf=leaf_size,
            random_state=0,
            n_jobs=-1 if len(rows.y) > 2000 else 1,
        ).fit(*rows)

    def predict(self, X: Array) -> Array:
        apart = np.abs(self.forest.classes_[:, None] - np.arange(self.classes))
        distances = np.minimum(apart, self.classes - apart)
        return np.asarray(np.argmin(self.forest.predict_proba(X) @ distances, axis=1))


def score(truth: Array, found: Array, classes: int) -> Scores:
    ring = range(classes)
    return Scores(
        circular_mae(truth, found, ring=ring),
        100 * float(np.mean(truth == found)),
        100 * large_errors(truth, found, ring=ring),
    )


def tuned_forest(rows: Rows, classes: int, is_time_series: bool) -> MedianForest:
    folds = KFold(FOLDS) if is_time_series else KFold(FOLDS, shuffle=True, random_state=0)

    def held_out_loss(leaf_size: int) -> float:
        found = np.empty_like(rows.y)
        for inside, outside in folds.split(rows.X):
            forest = MedianForest(classes, leaf_size, Rows(rows.X[inside], rows.y[inside]))
            found[outside] = forest.predict(rows.X[outside])
        return score(rows.y, found, classes).hamming

    return MedianForest(classes, min(LEAF_SIZES, key=held_out_loss), rows)


def tuned(method: str, rows: Rows, classes: int, tuning: Tuning | None = None) -> Any:
    """Every method is tuned for the same score, the Hamming loss."""
    tuning = tuning or Tuning()
    if method == "forest":
        return tuned_forest(rows, classes, tuning.is_time_series)
    return SVMSearchCV(
        CircularSVC(method=method, ring=range(classes), cache_size=1000),
        C=tuning.costs,
        gamma=tuning.gammas,
        cv=FOLDS,
        folds="blocked" if tuning.is_time_series else "shuffled",
    ).fit(*rows)


def contest(
    methods: dict[str, str], training: Rows, test: Rows, classes: int, tuning: Tuning | None = None
) -> list[Scores]:
    models = (tuned(method, training, classes, tuning) for method in methods.values())
    return [score(test.y, model.predict(test.X), classes) for model in models]
