"""What every estimator shares: parameters to options, arrays to data, and the fitted model."""

import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_consistent_length
from sklearn.utils.validation import check_is_fitted, validate_data

from circsvm._context import Context, Handle
from circsvm._header import KernelKind, Option, lib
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
    per_row,
    with_serials,
)
from circsvm._parameters import number, one_of, options_for

Kernel: TypeAlias = str | Callable[[Any, Any], Any]
Self = TypeVar("Self", bound="BaseSVM")

ARRAY_RULES = {"dtype": (np.float64, np.float32), "order": "C"}
ANGLE_OPTIONS = {Option.PERIOD, Option.SECTORS}
CHUNK = 1 << 16  # Of values whose deviations are held at once.


def variance(rows: Rows) -> float:
    """Of all the values, about their mean and in double precision, without a copy of them."""
    if sparse.issparse(rows):
        rows = rows.tocoo().tocsr() if not rows.has_canonical_format else rows
    stored = rows.data if sparse.issparse(rows) else rows.reshape(-1)
    count = math.prod(rows.shape)
    with np.errstate(over="ignore", invalid="ignore"):
        mean = stored.sum(dtype=np.float64) / count
        parts = (as_doubles(stored[at : at + CHUNK]) for at in range(0, len(stored), CHUNK))
        squares = sum(np.square(part - mean).sum() for part in parts)
        return float((squares + (count - len(stored)) * mean**2) / count)


def is_numeric(rows: Rows) -> bool:
    """Whether they make a matrix of numbers."""
    try:
        matrix = rows if sparse.issparse(rows) else np.asarray(rows)
    except ValueError:
        return False
    return bool(matrix.ndim == 2 and matrix.dtype.kind in "biuf")


def row_weights(sample_weight: Any, rows: int) -> Array:
    """As in scikit-learn, a row of negative weight is left out, like one of weight 0."""
    weights = check_array(
        per_row("sample_weight", sample_weight, rows),
        ensure_2d=False,
        dtype=np.float64,
        input_name="sample_weight",
    )
    if not (weights > 0).any():
        raise ValueError("Invalid input - all samples have zero or negative weights.")
    return np.asarray(np.maximum(weights, 0))


class Estimator(BaseEstimator):
    def _keep(self, parameters: Mapping[str, Any]) -> None:
        """Stores the arguments of __init__ under their own names, as scikit-learn asks."""
        self.__dict__.update({name: parameters[name] for name in parameters if name != "self"})

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle may be older than some of the parameters."""
        parameters = inspect.signature(type(self)).parameters.values()
        defaults = {
            each.name: each.default for each in parameters if each.default is not each.empty
        }
        super().__setstate__(defaults | state)


@dataclass(frozen=True)
class Problem:
    """Ready for the library to train on, or to search."""

    context: Context
    data: Handle
    options: Handle


class BaseSVM(Estimator):
    _type: int
    _model: Model
    _codec: Codec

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
        context = Context(self.verbose, self.max_iter)
        settings = self._options()
        X, labels = self._check_training(X, y)
        weights = None if sample_weight is None else row_weights(sample_weight, len(labels))
        self._codec = self._choose_codec(labels, y, weights)
        if self._codec.lists_ring:
            settings = {key: settings[key] for key in settings.keys() - ANGLE_OPTIONS}
        options = make_options(context, {**settings, Option.GAMMA: self._gamma_for(X)})
        data = make_data(context, self._as_kernel_takes(X), self._codec.encode(labels))
        problem = Problem(context, data, options)
        if weights is not None:
            context.call(lib.csvm_data_set_weights, data, weights)
        if groups is not None:
            ids = np.unique(per_row("groups", groups, len(labels)), return_inverse=True)[1]
            context.call(lib.csvm_data_set_groups, data, as_doubles(ids))
        self._describe_classes(problem, labels, weights)
        return problem

    def _check_training(self, X: Rows, y: Any) -> tuple[Rows, Array]:
        if callable(self.kernel) and not is_numeric(X):  # Its rows may be anything, such as texts.
            check_consistent_length(X, y := validate_data(self, y=y))
            self.shape_fit_ = getattr(X, "shape", (len(y),))
        else:
            X, y = validate_data(self, X, y, **self._array_rules())
            self.shape_fit_ = X.shape
        self._is_sparse = sparse.issparse(X)
        self._training_rows = X if callable(self.kernel) else None
        return X, y

    def _choose_codec(self, labels: Array, y: Any, weights: Array | None) -> Codec:
        """`y` is as it was given, and `labels` the same as an array."""
        return Numbers()

    def _describe_classes(self, problem: Problem, labels: Array, weights: Array | None) -> None:
        pass

    def _array_rules(self) -> dict[str, Any]:
        return {**ARRAY_RULES, "accept_sparse": "csr"}

    def _options(self) -> dict[int, float]:
        return {Option.TYPE: self._type, **options_for(vars(self))}

    def _gamma_for(self, X: Rows) -> float:
        """To the library, 0 means its own default, so a true 0 becomes the least number."""
        if not isinstance(self.gamma, str):
            return number("gamma", self.gamma) or math.ulp(0)
        follows_spread = one_of({"auto": False, "scale": True}, "gamma", self.gamma)
        if self.kernel not in ("poly", "rbf", "sigmoid"):
            return 0
        spread = variance(X) if follows_spread else 1
        if not math.isfinite(spread):
            raise ValueError(
                "The dual coefficients or intercepts are not finite: the values of X are so large"
                " that their variance overflows. Scale them."
            )
        return 1 / (int(X.shape[1]) * spread) if spread > 0 else 1

    def _as_kernel_takes(self, X: Rows) -> Rows:
        if callable(self.kernel):
            X = check_array(self.kernel(X, self._training_rows), **self._array_rules())
            X = X.toarray() if sparse.issparse(X) else X
        elif self.kernel != "precomputed":
            return X
        if sparse.issparse(X):
            raise TypeError("Sparse precomputed kernels are not supported: use X.toarray()")
        if hasattr(self, "shape_fit_") and X.shape[1] != self.shape_fit_[0]:
            raise ValueError(
                f"a precomputed kernel needs a column for each of the {self.shape_fit_[0]} training"
                f" rows, and so is a square matrix to fit on, but its shape is {X.shape}"
            )
        return with_serials(X)

    def _predict(self, X: Rows, wanted: str, coverage: float = 0) -> Array:
        model = self._fitted
        if not callable(self.kernel) or is_numeric(self._training_rows):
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
        if self._fitted.parts.kernel == KernelKind.PRECOMPUTED:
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
        if self._fitted.parts.kernel != KernelKind.LINEAR:
            raise AttributeError("coef_ is only available when using a linear kernel")
        weights = self._stored(self._weights())
        (weights.data if sparse.issparse(weights) else weights).flags.writeable = False
        return weights

    @property
    def _gamma(self) -> float:
        """The number that gamma="scale" came to, where tools built on scikit-learn look for it."""
        return float(self._fitted.parts.gamma)

    def _weights(self) -> Rows:
        return self._dual_coefficients() @ self.support_vectors_

    @property
    def n_iter_(self) -> Any:
        """The solver's steps, which are not LIBSVM's iterations."""
        return int(self._from_training(self._fitted.steps, 1).sum())
