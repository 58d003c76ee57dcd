"""What every estimator shares: parameters to options, arrays to data, and the fitted model."""

import inspect
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_consistent_length
from sklearn.utils.validation import check_is_fitted, validate_data

from circsvm._context import Context, Handle
from circsvm._frames import Columns, Entry, columns_of, encode, missing_codes
from circsvm._header import KernelKind, Option, Trait, lib
from circsvm._labels import Codec, Numbers
from circsvm._native import (
    Array,
    FilePath,
    Model,
    Rows,
    as_doubles,
    borrow,
    canonical,
    copy_of,
    count_rows,
    labels_of,
    make_options,
    per_row,
)
from circsvm._parameters import kernel_kind, number, one_of, options_for

Kernel: TypeAlias = str | Callable[[Any, Any], Any]
Self = TypeVar("Self", bound="BaseSVM")

FLOATS = (np.float64, np.float32)
ARRAY_RULES = {"dtype": FLOATS, "accept_sparse": "csr"}
BATCH_VALUES, LEAST_BATCH = 1 << 20, 1024  # Bound the scratch of a prediction, in values and rows.
CHUNK = 1 << 16  # Of values whose deviations are held at once.


def variance(rows: Rows) -> float:
    """Of all the values, about their mean and in double precision, without a copy of them."""
    stored = canonical(rows).data if sparse.issparse(rows) else rows.ravel("K")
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

    @classmethod
    def _defaults(cls) -> dict[str, Any]:
        parameters = inspect.signature(cls).parameters.values()
        return {each.name: each.default for each in parameters if each.default is not each.empty}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle may be older than some of the parameters."""
        super().__setstate__(self._defaults() | state)


@dataclass(frozen=True)
class Problem:
    """Ready for the library to train on, or to search."""

    context: Context
    data: Handle
    options: Handle
    rows: Array | None = None  # The row of X that each one is, unless they are all there in order.

    @property
    def labels(self) -> Array:
        return labels_of(self.data)

    def of_its_rows(self, values: Array) -> Array:
        return values if self.rows is None else values[self.rows]


class BaseSVM(Estimator):
    _type: int
    _model: Model
    _codec: Codec

    def fit(self: Self, X: Rows, y: Any = None, sample_weight: Any = None) -> Self:
        """`sample_weight` multiplies C for each row. Other threads can run meanwhile."""
        return self._train(self._pose(X, y, sample_weight))

    def _train(self: Self, problem: Problem) -> Self:
        model = Model(self._learn(problem))
        self.fit_status_ = int(not problem.context.has_converged)
        if problem.rows is not None:
            model.support_rows = problem.rows[model.support_rows].astype(np.int32)
        self._adopt(model)
        return self

    def _learn(self, problem: Problem) -> Handle:
        return problem.context.make(
            lib.csvm_train, lib.csvm_model_free, problem.data, problem.options
        )

    def _adopt(self, model: Model) -> None:
        self._model = model

    def _pose(self, X: Rows, y: Any, sample_weight: Any, groups: Any = None) -> Problem:
        self.__dict__.pop("_model", None)  # A fit that fails must not leave half of each model.
        rows = count_rows(X)
        weights = None if sample_weight is None else row_weights(sample_weight, rows)
        problem = self._read(Context(self.verbose, vars(self).get("max_iter", -1)), X, y, weights)
        if weights is not None:
            weights = problem.of_its_rows(weights)
            problem.context.call(lib.csvm_data_set_weights, problem.data, weights)
        if groups is not None:
            ids = np.unique(per_row("groups", groups, rows), return_inverse=True)[1]
            ids = as_doubles(problem.of_its_rows(ids))
            problem.context.call(lib.csvm_data_set_groups, problem.data, ids)
        self._describe_classes(problem, weights)
        return problem

    def _read(self, context: Context, X: Rows, y: Any, weights: Array | None) -> Problem:
        settings = self._options()
        X, labels = self._check_training(X, y)
        self._codec = self._choose_codec(labels, y)
        options = self._make_options(context, settings | self._gamma_option(X, weights))
        numbers = self._codec.encode(labels)
        data = borrow(context, self._as_kernel_takes(X), numbers, self._is_precomputed)
        self._codec.name(context, data)
        return Problem(context, data, options)

    def _make_options(self, context: Context, settings: dict[int, float]) -> Handle:
        return make_options(context, settings)

    def _check_training(self, X: Rows, y: Any) -> tuple[Rows, Array]:
        if callable(self.kernel) and not is_numeric(X):  # Its rows may be anything, such as texts.
            check_consistent_length(X, y := validate_data(self, y=y))
            self.shape_fit_ = getattr(X, "shape", (len(y),))
        else:
            X, y = validate_data(self, X, y, **ARRAY_RULES)
            self.shape_fit_ = X.shape
        self._is_sparse = sparse.issparse(X)
        self._training_rows = X if callable(self.kernel) else None
        return X, y

    def _choose_codec(self, labels: Array, y: Any) -> Codec:
        """`y` is as it was given, and `labels` the same as an array."""
        return Numbers()

    def _describe_classes(self, problem: Problem, weights: Array | None) -> None:
        pass

    def _options(self) -> dict[int, float]:
        return {
            Option.TYPE: self._type,
            **options_for(vars(self), vars(self).keys() - {"random_state"}),
        }

    def _gamma_option(self, X: Rows, weights: Array | None) -> dict[int, float]:
        return {Option.GAMMA: self._gamma_for(X, self.gamma)}

    def _gamma_for(self, X: Rows, gamma: Any) -> float:
        """To the library, 0 means its own default, so a true 0 becomes the least number."""
        if not isinstance(gamma, str):
            return number("gamma", gamma) or math.ulp(0)
        follows_spread = one_of({"auto": False, "scale": True}, "gamma", gamma)
        if not lib.csvm_kernel_has(kernel_kind("kernel", self.kernel or "rbf"), Trait.USES_GAMMA):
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
            X = check_array(self.kernel(X, self._training_rows), **ARRAY_RULES)
            X = X.toarray() if sparse.issparse(X) else X
        elif self.kernel != "precomputed":
            return canonical(X)
        if sparse.issparse(X):
            raise TypeError("Sparse precomputed kernels are not supported: use X.toarray()")
        if hasattr(self, "shape_fit_") and X.shape[1] != self.shape_fit_[0]:
            raise ValueError(
                f"a precomputed kernel needs a column for each of the {self.shape_fit_[0]} training"
                f" rows, and so is a square matrix to fit on, but its shape is {X.shape}"
            )
        return X

    @property
    def _is_precomputed(self) -> bool:
        return callable(self.kernel) or self.kernel == "precomputed"

    def _predict(self, X: Rows, wanted: str, coverage: float = 0, then: Any = None) -> Array:
        """`then` turns each batch's results into the caller's, so that all are not held twice."""
        model, context = self._fitted, Context()
        results, done = np.empty(0), 0
        for data, total in self._batches(context, X, math.prod(model.width(wanted)) * bool(then)):
            found = model.predict(context, data, wanted, coverage)
            found = then(found) if then else found
            if len(found) == total:
                return found
            results = results if done else np.empty((total, *found.shape[1:]), found.dtype)
            results[done : done + len(found)] = found
            done += len(found)
        return results

    def _batches(self, context: Context, X: Rows, scratch: int) -> Iterator[tuple[Handle, int]]:
        """Data to predict, and the number of rows in all. Each row needs `scratch` values."""
        if self._fitted.columns:
            data = self._encode(context, X)
            yield data, lib.csvm_data_rows(data)
            return
        is_array = not callable(self.kernel) or is_numeric(self._training_rows)
        if is_array and not self._is_plainly_valid(X):
            X = validate_data(self, X, reset=False, **ARRAY_RULES)
        X = self._as_kernel_takes(X)
        total, is_copied = X.shape[0], not (sparse.issparse(X) or X.flags.c_contiguous)
        step = max(BATCH_VALUES // max(scratch + is_copied * X.shape[1], 1), LEAST_BATCH)
        for at in range(0, total, step):
            yield (
                borrow(context, X, None, self._is_precomputed, range(total)[at : at + step]),
                total,
            )

    def _is_plainly_valid(self, X: Rows) -> bool:
        """scikit-learn's checks would take longer than predicting a few rows does."""
        return (
            type(X) is np.ndarray
            and X.dtype in FLOATS
            and X.shape[1:] == (vars(self).get("n_features_in_"),)
            and 0 < X.size <= CHUNK
            and "feature_names_in_" not in vars(self)
            and bool(np.isfinite(X).all())
        )

    def _encode(self, context: Context, X: Rows, labels: Array | None = None) -> Handle:
        columns = columns_of(X, vars(self).get("feature_names_in_"))
        label = self._fitted.columns[0]
        columns.pop(label, None)
        if labels is not None:
            columns[label] = per_row("y", labels, count_rows(X))
        return self._encode_for_model(context, columns, [])

    def _encode_for_model(self, context: Context, columns: Columns, entries: list[Entry]) -> Handle:
        """A model of a frame or a table finds its columns by name."""
        model = self._fitted
        needed = {*model.columns, *model.names(lib.csvm_model_key_column)}
        used = {name: columns[name] for name in columns if name in needed} or columns
        codes = missing_codes(vars(self).get("missing"), used)
        entries = entries + [entry for entry in codes if entry[1] is None or entry[1] in used]
        return encode(context, lib.csvm_frame_encode_for, used, entries, model.handle)

    def save(self, path: FilePath) -> None:
        """A model file for svm-predict and load_model. An array's column j is feature j + 1."""
        self._fitted.save(path)

    @property
    def _fitted(self) -> Model:
        if not self.__sklearn_is_fitted__():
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
        width = 0 if self._model.columns else vars(self).get("n_features_in_", 0)
        vectors = self._model.support_vectors(width)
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
