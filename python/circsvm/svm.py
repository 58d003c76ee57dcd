"""The estimators of sklearn.svm, with its parameters, defaults and fitted attributes."""

from typing import Any

import numpy as np
from sklearn.base import OutlierMixin, RegressorMixin

from circsvm._base import BaseSVM, Kernel
from circsvm._classifier import ClassWeight
from circsvm._header import Type
from circsvm._native import Array, Rows, count_rows
from circsvm._pairs import PairwiseClassifier


class SVC(PairwiseClassifier):
    """C-support vector classification, as sklearn.svm.SVC."""

    _type = Type.C_SVC

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: ClassWeight = None,
        verbose: bool = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
    ) -> None:
        self._keep(locals())


class NuSVC(PairwiseClassifier):
    """Nu-support vector classification, as sklearn.svm.NuSVC."""

    _type = Type.NU_SVC
    _one_class_left = "specified nu is infeasible: only one class has positive weights"

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: ClassWeight = None,
        verbose: bool = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
    ) -> None:
        self._keep(locals())


class BaseRegressor(RegressorMixin, BaseSVM):
    def predict(self, X: Rows) -> Array:
        return self._predict(X, "labels")


class SVR(BaseRegressor):
    """Epsilon-support vector regression, as sklearn.svm.SVR."""

    _type = Type.EPSILON_SVR

    def __init__(
        self,
        *,
        kernel: Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        C: float = 1.0,
        epsilon: float = 0.1,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
    ) -> None:
        self._keep(locals())


class NuSVR(BaseRegressor):
    """Nu-support vector regression, as sklearn.svm.NuSVR."""

    _type = Type.NU_SVR

    def __init__(
        self,
        *,
        nu: float = 0.5,
        C: float = 1.0,
        kernel: Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        tol: float = 1e-3,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
    ) -> None:
        self._keep(locals())


class OneClassSVM(OutlierMixin, BaseSVM):
    """Novelty detection, as sklearn.svm.OneClassSVM."""

    _type = Type.ONE_CLASS

    def __init__(
        self,
        *,
        kernel: Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        nu: float = 0.5,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
    ) -> None:
        self._keep(locals())

    def _check_training(self, X: Rows, y: Any) -> tuple[Rows, Array]:
        return super()._check_training(X, np.ones(count_rows(X)))

    def predict(self, X: Rows) -> Array:
        """+1 for a normal row, and -1 for an outlier. scikit-learn counts exactly 0 as normal."""
        return np.where(self.decision_function(X) >= 0, 1, -1)

    def decision_function(self, X: Rows) -> Array:
        return self._predict(X, "values")[:, 0]

    def score_samples(self, X: Rows) -> Array:
        return np.asarray(self.decision_function(X) + self.offset_)

    @property
    def offset_(self) -> Array:
        return -self.intercept_
