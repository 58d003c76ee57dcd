"""What every estimator shares: parameters to options, arrays to data, and the fitted model."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, TypeAlias, TypeVar

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from circsvm._context import Context, Handle
from circsvm._header import FOLDS, KERNELS, Option, Type, lib
from circsvm._labels import Codec, Numbers
from circsvm._native import (
    Array,
    FilePath,
    Model,
    Rows,
    as_doubles,
    copy_of,
    make_data,
    make_options,
    with_serials,
)

Kernel: TypeAlias = str | Callable[[Any, Any], Any]
Self = TypeVar("Self", bound="BaseSVM")

ARRAY_RULES = {"dtype": (np.float64, np.float32), "order": "C"}
LARGEST_SEED = 2**31 - 2

# The parameters that go to the library as they are, where an estimator has them and they are set.
PLAIN_OPTIONS = {
    "C": Option.COST,
    "nu": Option.NU,
    "epsilon": Option.EPSILON,
    "degree": Option.DEGREE,
    "coef0": Option.COEF0,
    "tol": Option.TOLERANCE,
    "shrinking": Option.SHRINKING,
    "probability": Option.PROBABILITY,
    "cache_size": Option.CACHE_SIZE,
    "period": Option.PERIOD,
    "sectors": Option.SECTORS,
}


def position_in(choices: Sequence[Any], name: str, value: object) -> int:
    if value not in choices:
        raise ValueError(f"{name} must be one of {list(choices)}, not {value!r}")
    return choices.index(value)


def number(name: str, value: Any) -> float:
    if not isinstance(value, Real | np.bool_):
        raise ValueError(f"{name} must be a number, not {value!r}")
    return float(value)


def shuffle_options(random_state: Any, folds: str | None) -> dict[Option, float]:
    """With no random state the folds are svm-train's, and a whole number is its --seed."""
    options: dict[Option, float] = {Option.FOLDS: position_in(FOLDS, "folds", folds)}
    if isinstance(random_state, Integral):
        options[Option.SEED] = int(random_state) % (LARGEST_SEED + 1)
    elif random_state is not None:
        options[Option.SEED] = check_random_state(random_state).randint(LARGEST_SEED)
    return options


def per_row(name: str, values: Any, rows: int) -> Array:
    column = np.full(rows, values) if isinstance(values, Real) else np.asarray(values)
    if column.shape != (rows,):
        raise ValueError(f"{name} has the shape {column.shape}, but there are {rows} rows")
    return column


def variance(rows: Rows) -> float:
    if sparse.issparse(rows):
        return float(rows.multiply(rows).mean() - rows.mean() ** 2)
    return float(rows.var(dtype=np.float64))


@dataclass(frozen=True)
class Problem:
    """Ready for the library to train on, or to search."""

    context: Context
    data: Handle
    options: Handle


class BaseSVM(BaseEstimator):
    _type: Type
    _model: Model
    _codec: Codec

    def _keep(self, parameters: Mapping[str, Any]) -> None:
        """Stores the arguments of __init__ under their own names, as scikit-learn asks."""
        self.__dict__.update({name: parameters[name] for name in parameters if name != "self"})

    def fit(self: Self, X: Rows, y: Any = None, sample_weight: Any = None) -> Self:
        """`sample_weight` multiplies C for each row. Other threads can run meanwhile."""
        return self._train(self._pose(X, y, sample_weight))

    def _train(self: Self, problem: Problem) -> Self:
        context = problem.context
        handle = context.make(lib.csvm_train, lib.csvm_model_free, problem.data, problem.options)
        self.fit_status_ = int(not context.has_converged)
        self._adopt(Model(handle))
        return self

    def _adopt(self, model: Model) -> None:
        self._model = model

    def _pose(self, X: Rows, y: Any, sample_weight: Any, groups: Any = None) -> Problem:
        self.__dict__.pop("_model", None)  # A fit that fails must not leave half of each model.
        if self._type == Type.ONE_CLASS:
            X = validate_data(self, X, **self._array_rules())
            y = np.ones(X.shape[0])
        else:
            X, y = validate_data(self, X, y, **self._array_rules())
        self.shape_fit_ = X.shape
        self._is_sparse = sparse.issparse(X)
        self._training_rows = X if callable(self.kernel) else None
        self._codec = self._choose_codec(y)
        context = Context(self.verbose)
        options = make_options(context, self._options(X))
        data = make_data(context, self._as_kernel_takes(X), self._codec.encode(y))
        problem = Problem(context, data, options)
        if sample_weight is not None:
            weights = as_doubles(per_row("sample_weight", sample_weight, len(y)))
            if not weights.any():
                raise ValueError("every sample weight is zero")
            context.call(lib.csvm_data_set_weights, data, weights.ctypes.data)
        if groups is not None:
            ids = as_doubles(np.unique(per_row("groups", groups, len(y)), return_inverse=True)[1])
            context.call(lib.csvm_data_set_groups, data, ids.ctypes.data)
        self._describe_classes(problem, y)
        return problem

    def _choose_codec(self, y: Array) -> Codec:
        return Numbers()

    def _describe_classes(self, problem: Problem, y: Array) -> None:
        pass

    def _array_rules(self) -> dict[str, Any]:
        return {**ARRAY_RULES, "accept_sparse": self.kernel != "precomputed" and "csr"}

    def _options(self, X: Rows) -> dict[Option, float]:
        given = vars(self)
        kernel = "precomputed" if callable(self.kernel) else self.kernel
        options = {
            Option.TYPE: self._type,
            Option.KERNEL: position_in(KERNELS, "kernel", kernel),
            Option.GAMMA: self._gamma(X) if kernel in ("poly", "rbf", "sigmoid") else 0,
            Option.STEP_LIMIT: max(number("max_iter", self.max_iter), 1) * (self.max_iter != -1),
            **shuffle_options(given.get("random_state"), given.get("folds")),
        }
        for name, option in PLAIN_OPTIONS.items():
            if name in given and not (given[name] is None and name in ("period", "sectors")):
                options[option] = number(name, given[name])
        return options

    def _gamma(self, X: Rows) -> float:
        if not isinstance(self.gamma, str):
            # To the library, 0 means its own default.
            return number("gamma", self.gamma) or math.ulp(0)
        if position_in(("auto", "scale"), "gamma", self.gamma) == 0:
            return 1 / int(X.shape[1])
        spread = variance(X)
        return 1 / (int(X.shape[1]) * spread) if spread > 0 else 1

    def _as_kernel_takes(self, X: Rows) -> Rows:
        if callable(self.kernel):
            X = check_array(self.kernel(X, self._training_rows), accept_sparse=True)
            X = X.toarray() if sparse.issparse(X) else X
        elif self.kernel != "precomputed":
            return X
        if hasattr(self, "shape_fit_") and X.shape[1] != self.shape_fit_[0]:
            raise ValueError(
                f"a precomputed kernel needs a column for each of the {self.shape_fit_[0]} training"
                f" rows, and so is a square matrix to fit on, but its shape is {X.shape}"
            )
        return with_serials(X)

    def _predict(self, X: Rows, wanted: str, coverage: float = 0) -> Array:
        model = self._fitted
        X = validate_data(self, X, reset=False, **self._array_rules())
        return model.predict(self._as_kernel_takes(X), wanted, coverage)

    def save(self, path: FilePath) -> None:
        """Writes a model file for svm-predict and load_model. Column j is feature j + 1."""
        self._fitted.save(path)

    @property
    def _fitted(self) -> Model:
        check_is_fitted(self)
        return self._model

    def __sklearn_is_fitted__(self) -> bool:
        return "_model" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = self.kernel != "precomputed"
        return tags

    # The fitted attributes are made when they are asked for, since some are as large as the data.

    def _support_order(self) -> Array:
        return np.arange(self._fitted.support_count)

    def _dual_coefficients(self) -> Array:
        return self._fitted.coefficients()

    def _stored(self, values: Rows) -> Rows:
        if vars(self).get("_is_sparse"):
            return sparse.csr_matrix(values)
        return values.toarray() if sparse.issparse(values) else values

    def _from_training(self, values: Array, needed: int) -> Array:
        if len(values) < needed:
            raise AttributeError("a model file does not record this")
        return values

    @property
    def support_(self) -> Array:
        """The training row of each support vector."""
        model = self._fitted
        return self._from_training(model.support_rows, model.support_count)[self._support_order()]

    @property
    def support_vectors_(self) -> Rows:
        if KERNELS[self._fitted.parts.kernel] == "precomputed":
            return np.empty((0, 0))
        vectors = self._model.support_vectors(vars(self).get("n_features_in_", 0))
        return self._stored(vectors[self._support_order()])

    @property
    def n_support_(self) -> Array:
        return np.array([self._fitted.support_count], np.int32)

    @property
    def dual_coef_(self) -> Rows:
        return self._stored(self._dual_coefficients())

    @property
    def intercept_(self) -> Array:
        return -copy_of(self._fitted.parts.rho, self._model.outputs)

    @property
    def coef_(self) -> Rows:
        """The weights of each decision value, for the linear kernel."""
        if KERNELS[self._fitted.parts.kernel] != "linear":
            raise AttributeError("coef_ is only available when using a linear kernel")
        return self._stored(self._weights())

    def _weights(self) -> Rows:
        return self._dual_coefficients() @ self.support_vectors_

    @property
    def n_iter_(self) -> Any:
        """The solver's steps, which are not LIBSVM's iterations."""
        return int(self._from_training(self._fitted.steps, 1).sum())
