"""From an estimator's parameters to the library's options. The library checks their ranges."""

from collections.abc import Container, Mapping
from datetime import timedelta
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from sklearn.utils import check_random_state

from circsvm._header import Folds, KernelKind, Option, Score, Type, lib

Value = TypeVar("Value")

LARGEST_SEED = 2**31 - 2
KERNELS = {kind.name.lower().replace("polynomial", "poly"): kind for kind in KernelKind}
METHODS = {
    "csvm": Type.CIRCULAR,
    "binary_relevance": Type.BINARY_RELEVANCE,
    "adjacent": Type.CIRCULAR_ADJACENT,
    "regression": Type.CIRCULAR_SVR,
    "least_squares": Type.LEAST_SQUARES,
    "one_vs_one": Type.C_SVC,
    "one_vs_all": Type.ONE_VS_ALL,
}
METRICS = {name.decode(): score for score in Score if (name := lib.csvm_score_name(score))}
FOLDS = {kind.name.lower().removesuffix("_folds"): kind for kind in Folds if kind}


def one_of(choices: Mapping[Any, Value], name: str, value: object) -> Value:
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {list(choices)}, not {value!r}")
    return choices[value]


def name_of(choices: Mapping[Any, Any], value: object) -> Any:
    return next((name for name, each in choices.items() if each == value), None)


def number(name: str, value: Any) -> float:
    if not isinstance(value, Real):
        raise ValueError(f"{name} must be a number, not {value!r}")
    return float(value)


def finite_number(name: str, value: Any) -> float:
    if not np.isfinite(number(name, value)):
        raise ValueError(f"{name} must be finite, not {value!r}")
    return float(value)


def whole_number(name: str, value: Any, least: int = 0) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}")
    return int(value)


def flag(name: str, value: Any) -> bool:
    """scikit-learn's default for `probability` is the word "deprecated", and means False."""
    if isinstance(value, str) and value == "deprecated":
        return False
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def span(name: str, value: Any) -> float:
    """A timedelta, or a number of seconds or rows."""
    return float(value.total_seconds()) if isinstance(value, timedelta) else number(name, value)


def step_limit(name: str, value: Any) -> int:
    """To the library, no limit is 0."""
    limit = whole_number(name, value, -1)
    return 0 if limit == -1 else max(limit, 1)


def seed(name: str, value: Any) -> int:
    """A whole number is svm-train's --seed."""
    if isinstance(value, Integral):
        return whole_number(name, value) % (LARGEST_SEED + 1)
    return int(check_random_state(value).randint(LARGEST_SEED))


def kernel_kind(name: str, value: Any) -> int:
    return int(one_of(KERNELS, name, "precomputed" if callable(value) else value))


def fold_kind(name: str, value: Any) -> int:
    return int(one_of(FOLDS, name, value))


# Each parameter's option, and how its value becomes the option's.
PARAMETERS: dict[str, tuple[Any, Any]] = {
    "C": (Option.COST, number),
    "nu": (Option.NU, number),
    "epsilon": (Option.EPSILON, number),
    "kernel": (Option.KERNEL, kernel_kind),
    "degree": (Option.DEGREE, whole_number),
    "coef0": (Option.COEF0, number),
    "tol": (Option.TOLERANCE, number),
    "shrinking": (Option.SHRINKING, flag),
    "probability": (Option.PROBABILITY, flag),
    "cache_size": (Option.CACHE_SIZE, finite_number),
    "max_iter": (Option.STEP_LIMIT, step_limit),
    "period": (Option.PERIOD, number),
    "sectors": (Option.SECTORS, number),
    "scale": (Option.SCALE, flag),
    "wrap": (Option.WRAP, flag),
    "widths": (Option.WIDTH_ROUNDS, whole_number),
    "region": (Option.REGION_ROWS, whole_number),
    "budget": (Option.BUDGET, span),
    "gap": (Option.GAP, span),
    "folds": (Option.FOLDS, fold_kind),
    "random_state": (Option.SEED, seed),
}


def options_for(parameters: Mapping[str, Any], required: Container[str] = ()) -> dict[int, float]:
    """None leaves the choice to the library, except for the `required` parameters."""
    return {
        option: convert(name, parameters[name])
        for name, (option, convert) in PARAMETERS.items()
        if name in parameters and (parameters[name] is not None or name in required)
    }
