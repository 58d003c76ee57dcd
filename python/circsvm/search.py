"""The library's grid search, as an estimator."""

import itertools
import warnings
from collections.abc import Iterable, Sequence
from ctypes import byref, c_double, c_size_t
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from scipy.stats import rankdata
from sklearn.base import MetaEstimatorMixin, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import check_cv
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from circsvm._base import BaseSVM, Estimator, Problem
from circsvm._context import Handle
from circsvm._header import Option, PointState, Score, lib, struct
from circsvm._native import Array, Rows, as_doubles
from circsvm._parameters import one_of, options_for
from circsvm._ring import as_share
from circsvm.circular import RingEstimator

METRICS = {
    "accuracy": Score.ACCURACY,
    "circular-mae": Score.CIRCULAR_MAE,
    "large-errors": Score.LARGE_ERRORS,
    "angular-error": Score.ANGULAR_ERROR,
    "mse": Score.SQUARED_ERROR,
}
AxisValues = struct("csvm_axis_values")
AXES = ("C", "gamma", "epsilon")  # The library's, after that of types.
USUAL_COSTS = 2.0 ** np.arange(-5, 16, 2)
USUAL_GAMMAS = 2.0 ** np.arange(-15, 4, 2)


def fold_of_each_row(splits: Iterable[tuple[Array, Array]]) -> Array:
    trains, tests = zip(*splits, strict=True)
    held_out = np.concatenate(tests)
    is_partition = np.array_equal(np.sort(held_out), np.arange(len(held_out))) and all(
        len(np.union1d(train, test)) == len(train) + len(test) == len(held_out)
        for train, test in zip(trains, tests, strict=True)
    )
    if not is_partition:
        raise ValueError(
            "cv must hold out each row once and train on all the others; use folds='blocked' for"
            " a time series, or GridSearchCV"
        )
    return np.repeat(np.arange(len(tests)), list(map(len, tests)))[np.argsort(held_out)]


def delegated(name: str) -> Any:
    def method(self: "SVMSearchCV", *arguments: Any, **keywords: Any) -> Any:
        check_is_fitted(self, "best_estimator_")
        return getattr(self.best_estimator_, name)(*arguments, **keywords)

    method.__name__, method.__doc__ = name, f"The best estimator's {name}."
    return available_if(lambda self: hasattr(self.estimator, name))(method)


class SVMSearchCV(MetaEstimatorMixin, Estimator):
    """Tunes one of circsvm's estimators as svm-grid does, sharing kernels and warm starts.

    C, gamma, epsilon: the values to try. The first two default to svm-grid's, where the estimator
        uses them, and epsilon to the estimator's own.
    cv: the number of folds, or a splitter that holds out each row once, such as GroupKFold.
    folds: "blocked" for a time series. The default is "shuffled", and stratified by class.
    metric: "accuracy", "circular-mae", "large-errors", "angular-error" or "mse". The default is
        the angular error with a period, the circular MAE with a ring, else accuracy or "mse".
    random_state: for other shuffles than svm-grid's.

    As in GridSearchCV, errors are negated in best_score_ and cv_results_. A score is over all the
    held-out rows, and a tie goes to the smallest C, then the smallest gamma.
    """

    __metadata_request__fit: ClassVar = {"groups": True}
    best_estimator_: Any

    def __init__(
        self,
        estimator: BaseSVM,
        *,
        C: Sequence[float] | Array | None = None,
        gamma: Sequence[float] | Array | None = None,
        epsilon: Sequence[float] | Array | None = None,
        cv: Any = 5,
        folds: str | None = None,
        metric: str | None = None,
        refit: bool = True,
        random_state: Any = None,
    ) -> None:
        self.estimator, self.C, self.gamma, self.epsilon = estimator, C, gamma, epsilon
        self.cv, self.folds, self.metric = cv, folds, metric
        self.refit, self.random_state = refit, random_state

    def fit(
        self, X: Rows, y: Any = None, sample_weight: Any = None, groups: Any = None
    ) -> "SVMSearchCV":
        """Rows that share one of `groups` stay in one fold."""
        if not isinstance(self.estimator, BaseSVM):
            raise TypeError("the estimator must be circsvm's; a Pipeline goes around the search")
        self.__dict__.pop("best_estimator_", None)
        axes, trial = self._axes(), clone(self.estimator)
        count, fold_groups = 5 if self.cv is None else self.cv, groups
        if not isinstance(count, Integral):
            fold_groups = fold_of_each_row(check_cv(self.cv).split(X, y, groups))
            count = fold_groups.max() + 1
        problem = trial._pose(X, y, sample_weight, fold_groups)  # It must outlive the grid.
        self._keep_results(axes, self._run(problem, axes, max(count, 0)))
        self.n_features_in_ = trial.n_features_in_
        if hasattr(trial, "feature_names_in_"):
            self.feature_names_in_ = trial.feature_names_in_
        if self.refit:
            best = clone(self.estimator).set_params(**self.best_params_)
            if isinstance(best, RingEstimator) and best.folds is None:
                best.set_params(folds=self.folds)
            self.best_estimator_ = best._train(best._pose(X, y, sample_weight, groups))
        return self

    def _axes(self) -> dict[str, Array]:
        parameters = self.estimator.get_params()
        has_gamma = self.estimator.kernel in ("poly", "rbf", "sigmoid")
        usual = {
            "C": USUAL_COSTS if "C" in parameters else None,
            "gamma": USUAL_GAMMAS if has_gamma else None,
        }
        axes = {}
        for name in AXES:
            values = usual.get(name) if getattr(self, name) is None else getattr(self, name)
            if values is None:
                continue
            axes[name] = np.unique(as_doubles(values))
            if name not in parameters or len(axes[name]) == 0:
                raise ValueError(f"{name} has no values, or is no parameter of {self.estimator!r}")
        return axes

    def _run(self, problem: Problem, axes: dict[str, Array], folds: int) -> Handle:
        context = problem.context
        settings = {
            **options_for({"random_state": self.random_state, "folds": self.folds}),
            Option.PROBABILITY: 0,
        }
        for option, value in settings.items():
            context.call(lib.csvm_options_set, problem.options, option, value)
        lists = (AxisValues * (1 + len(AXES)))()
        for name, values in axes.items():
            lists[1 + AXES.index(name)] = AxisValues(values=values, count=len(values))
        arguments = problem.data, problem.options, folds, lists
        grid = context.make(lib.csvm_grid_new, lib.csvm_grid_free, *arguments)
        if self.metric is not None:
            context.call(lib.csvm_grid_set_metric, grid, one_of(METRICS, "metric", self.metric))
        chains = np.arange(lib.csvm_grid_chains(grid), dtype=np.uintp)
        context.call(lib.csvm_grid_run, grid, chains.ctypes.data, len(chains))
        return grid

    def _keep_results(self, axes: dict[str, Array], grid: Handle) -> None:
        metric = Score(lib.csvm_grid_metric(grid))
        points, scores, states = [], [], []
        for at in itertools.product(*(range(len(axes.get(name, [0]))) for name in AXES)):
            score = c_double(np.nan)
            states.append(lib.csvm_grid_score(grid, (c_size_t * 4)(0, *at), byref(score)))
            scores.append(
                as_share(metric, score.value if metric == Score.ACCURACY else -score.value)
            )
            points.append({name: float(axes[name][at[AXES.index(name)]]) for name in axes})
        if np.isnan(scores).all():
            raise ValueError("every point failed: its numbers overflow")
        if troubled := len(states) - states.count(PointState.DONE):
            message = f"{troubled} point(s) did not converge, or overflowed and have no score"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        ranks = rankdata(-np.nan_to_num(scores, nan=-np.inf), "min").astype(np.int32)
        self.cv_results_ = {
            "params": points,
            **{f"param_{name}": np.array([point[name] for point in points]) for name in axes},
            "mean_test_score": np.array(scores),
            "rank_test_score": ranks,
        }
        self.metric_ = next(name for name in METRICS if METRICS[name] == metric)
        self.best_index_ = int(np.argmin(ranks))
        self.best_params_, self.best_score_ = points[self.best_index_], scores[self.best_index_]

    predict = delegated("predict")
    predict_proba = delegated("predict_proba")
    predict_angle = delegated("predict_angle")
    predict_arc = delegated("predict_arc")
    decision_function = delegated("decision_function")
    save = delegated("save")

    @available_if(lambda self: hasattr(self.estimator, "score"))
    def score(self, X: Rows, y: Any, sample_weight: Any = None) -> float:
        """The best estimator's own score, which need not be the search's metric."""
        check_is_fitted(self, "best_estimator_")
        return float(self.best_estimator_.score(X, y, sample_weight))

    @property
    def classes_(self) -> Any:
        return self.best_estimator_.classes_

    def __sklearn_tags__(self) -> Any:
        return get_tags(self.estimator)
