"""The library's grid search, as an estimator."""

from collections.abc import Iterable, Sequence
from ctypes import byref, c_double
from datetime import timedelta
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
from circsvm._context import Handle, warn
from circsvm._header import Option, PointState, Score, Trait, lib, struct
from circsvm._native import Array, Rows, as_doubles, count_rows
from circsvm._on_ring import RingEstimator
from circsvm._parameters import METRICS, name_of, one_of, options_for
from circsvm._ring import as_share

AXES = ("C", "gamma", "epsilon")  # The library's, after that of types.
USUAL_FOLDS = 5
AxisValues, Split = struct("csvm_axis_values"), struct("csvm_split")


def usual_values(options: Handle, name: str) -> Array | None:
    """svm-grid's, where the type and the kernel use this parameter."""
    kind, kernel = (int(lib.csvm_options_get(options, key)) for key in (Option.TYPE, Option.KERNEL))
    is_used = {
        "C": lib.csvm_type_has(kind, Trait.USES_COST),
        "gamma": lib.csvm_kernel_has(kernel, Trait.USES_GAMMA),
    }
    exponents = np.empty(3)
    if not (is_used.get(name) and lib.csvm_grid_usual_exponents(1 + AXES.index(name), exponents)):
        return None
    first, last, step = exponents
    return 2.0 ** np.arange(first, last + step / 2, step)


def set_splits(problem: Problem, splits: Iterable[tuple[Any, Any]], rows: int) -> int:
    """Returns their number. The data may lack some of X's rows, and have them in another order."""
    own = problem.of_its_rows(np.arange(rows))
    positions = np.full(rows, -1)
    positions[own] = np.arange(len(own))
    made = []
    for sides in splits:
        train, test = ((at := positions[side])[at >= 0].astype(np.uintp) for side in sides)
        made.append(Split(train=train, test=test, train_count=len(train), test_count=len(test)))
    problem.context.call(
        lib.csvm_data_set_splits, problem.data, (Split * len(made))(*made), len(made)
    )
    return len(made)


def ranks_of(scores: list[float], states: list[int]) -> Array:
    """A point that did not converge ranks below all that did."""
    by_score = rankdata(-np.nan_to_num(scores, nan=-np.inf), "min")
    return np.asarray(rankdata(np.multiply(states, len(scores)) + by_score, "min"), np.int32)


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
    cv: the number of folds, any splitter, such as TimeSeriesSplit, or a list of (train, test).
    folds: how a number of folds is cut: "blocked", "shuffled" or "forward". By default they are
        contiguous for a circular type or an encoded frame, and otherwise shuffled and stratified.
    gap: between the training and test rows of such folds: a number of rows, or a timedelta.
    metric: "accuracy", "circular-mae", "large-errors", "angular-error", "crps" or "mse". The
        default is the angular error with a period, the circular MAE with a ring, else accuracy or
        "mse".
    random_state: asks for shuffled folds, and seeds them.

    As in GridSearchCV, errors are negated in best_score_ and cv_results_. A score is over all the
    held-out rows. The best point is the one that svm-grid would choose.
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
        gap: float | timedelta | None = None,
        metric: str | None = None,
        refit: bool = True,
        random_state: Any = None,
    ) -> None:
        self._keep(locals())

    def fit(
        self, X: Rows, y: Any = None, sample_weight: Any = None, groups: Any = None
    ) -> "SVMSearchCV":
        """Rows that share one of `groups` stay in one fold."""
        if not isinstance(self.estimator, BaseSVM):
            raise TypeError("the estimator must be circsvm's; a Pipeline goes around the search")
        if getattr(self.estimator, "auto", False):
            raise ValueError("an estimator with auto=True tunes itself, and needs no search")
        self.__dict__.pop("best_estimator_", None)
        trial = clone(self.estimator)
        problem = trial._pose(X, y, sample_weight, groups)  # It must outlive the grid.
        if self.cv is None or isinstance(self.cv, Integral):
            self.n_splits_ = USUAL_FOLDS if self.cv is None else max(int(self.cv), 0)
        else:
            splits = check_cv(self.cv).split(X, y, groups)
            self.n_splits_ = set_splits(problem, splits, count_rows(X))
        axes = self._axes(problem.options)
        self._keep_results(axes, self._run(problem, axes))
        for name in {"n_features_in_", "feature_names_in_"} & vars(trial).keys():
            setattr(self, name, getattr(trial, name))
        if self.refit:
            best = clone(self.estimator).set_params(**self.best_params_)
            if isinstance(best, RingEstimator) and best.folds is None:
                best.set_params(folds=self.folds, gap=self.gap if best.gap is None else best.gap)
            self.best_estimator_ = best._train(best._pose(X, y, sample_weight, groups))
        return self

    def _axes(self, options: Handle) -> dict[str, Array]:
        parameters, axes = self.estimator.get_params(), {}
        for name in AXES:
            given = getattr(self, name)
            values = usual_values(options, name) if given is None else given
            if values is None:
                continue
            axes[name] = np.unique(as_doubles(values))
            if name not in parameters or len(axes[name]) == 0:
                raise ValueError(f"{name} has no values, or is no parameter of {self.estimator!r}")
        return axes

    def _run(self, problem: Problem, axes: dict[str, Array]) -> Handle:
        context = problem.context
        cutting = {name: getattr(self, name) for name in ("folds", "gap", "random_state")}
        settings = {**options_for(cutting), Option.PROBABILITY: 0}
        for option, value in settings.items():
            context.call(lib.csvm_options_set, problem.options, option, value)
        lists = (AxisValues * (1 + len(AXES)))()
        for name, values in axes.items():
            lists[1 + AXES.index(name)] = AxisValues(values=values, count=len(values))
        arguments = problem.data, problem.options, self.n_splits_, lists
        grid = context.make(lib.csvm_grid_new, lib.csvm_grid_free, *arguments)
        if self.metric is not None:
            context.call(lib.csvm_grid_set_metric, grid, one_of(METRICS, "metric", self.metric))
        chains = np.arange(lib.csvm_grid_chains(grid), dtype=np.uintp)
        context.call(lib.csvm_grid_run, grid, chains, len(chains))
        return grid

    def _keep_results(self, axes: dict[str, Array], grid: Handle) -> None:
        metric = Score(lib.csvm_grid_metric(grid))
        sign = -1 if lib.csvm_score_is_error(metric) else 1
        shape = [len(axes.get(name, [0])) for name in AXES]
        points, scores, states = [], [], []
        for at in np.ndindex(*shape):
            score = c_double(np.nan)
            states.append(lib.csvm_grid_score(grid, np.array((0, *at), np.uintp), byref(score)))
            scores.append(as_share(metric, sign * score.value))
            points.append({name: float(axes[name][at[AXES.index(name)]]) for name in axes})
        if np.isnan(scores).all():
            raise ValueError("every point failed: its numbers overflow")
        if troubled := len(states) - states.count(PointState.DONE):
            message = f"{troubled} point(s) did not converge, or overflowed and have no score"
            warn(message, ConvergenceWarning)
        best = np.zeros(1 + len(AXES), np.uintp)
        lib.csvm_grid_best(grid, best)
        self.cv_results_ = {
            "params": points,
            **{f"param_{name}": np.array([point[name] for point in points]) for name in axes},
            "mean_test_score": np.array(scores),
            "rank_test_score": ranks_of(scores, states),
        }
        self.metric_ = name_of(METRICS, metric)
        self.best_index_ = int(np.ravel_multi_index(tuple(best[1:].astype(int)), shape))
        self.best_params_, self.best_score_ = points[self.best_index_], scores[self.best_index_]

    predict = delegated("predict")
    predict_proba = delegated("predict_proba")
    predict_angle = delegated("predict_angle")
    predict_arc = delegated("predict_arc")
    decision_function = delegated("decision_function")
    predict_log_proba = delegated("predict_log_proba")
    transform_to_plane = delegated("transform_to_plane")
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
