"""Fast support vector machines, for labels on a ring too, as scikit-learn estimators."""

from circsvm import _threads  # noqa: F401
from circsvm._context import DataWarning
from circsvm.circular import CircularSVC, CircularSVR
from circsvm.forecast import CircularForecaster
from circsvm.loading import load_model
from circsvm.metrics import (
    angular_error,
    arc_coverage,
    circular_crps,
    circular_mae,
    large_errors,
    neg_angular_error,
    neg_circular_crps,
    neg_circular_mae,
    neg_large_errors,
)
from circsvm.search import SVMSearchCV
from circsvm.svm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

__all__ = [
    "SVC",
    "SVR",
    "CircularForecaster",
    "CircularSVC",
    "CircularSVR",
    "DataWarning",
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "SVMSearchCV",
    "angular_error",
    "arc_coverage",
    "circular_crps",
    "circular_mae",
    "large_errors",
    "load_model",
    "neg_angular_error",
    "neg_circular_crps",
    "neg_circular_mae",
    "neg_large_errors",
]
