"""The library names an option as svm-train does. This turns that into Python's parameter."""

import re

from circsvm._parameters import KERNELS, METHODS, name_of

RENAMED = {
    "s": "method",
    "t": "kernel",
    "d": "degree",
    "g": "gamma",
    "r": "coef0",
    "c": "C",
    "n": "nu",
    "p": "epsilon",
    "b": "probability",
    "m": "cache_size",
    "e": "tol",
    "h": "shrinking",
    "w": "class_weight",
    "v": "cv",
    "step-limit": "max_iter",
    "seed": "random_state",
    "weights": "sample_weight",
}
WHOLE = {"wrap": "wrap=True", "auto": "auto=True", "scale": "scale=True", "no-scale": "scale=False"}
ESTIMATORS = ("SVC", "NuSVC", "OneClassSVM", "SVR", "NuSVR")  # By their types' numbers.
SWITCHES = ("probability", "shrinking")
LISTS = ("missing", "words", "real", "features", "ignore", "time", "ahead", "lags")

# A value may also be a printf conversion, which the library fills in afterwards.
NUMBER = r"-?\d+\.?\d*(e[-+]?\d+)?|%[.\d]*(g|d|zu)"


def literal(text: str) -> str:
    return text if re.fullmatch(NUMBER, text) else repr(text)


def value_of(name: str, text: str) -> str:
    if name in SWITCHES:
        return str(text != "0")
    if name in ("method", "kernel") and text.isdigit():
        return repr(name_of(METHODS if name == "method" else KERNELS, int(text)))
    if name in LISTS and "," in text:
        return f"[{', '.join(map(literal, text.split(',')))}]"
    return repr(text) if name == "time_format" else literal(text)


def spell(option: str, column: str | None, value: str | None) -> str:
    name = RENAMED.get(option, option.replace("-", "_"))
    if option in WHOLE:
        return WHOLE[option]
    if option == "s" and value and value.isdigit() and int(value) < len(ESTIMATORS):
        return ESTIMATORS[int(value)]
    if column is not None and value is not None:
        return f"{name}={{{column!r}: {value_of(name, value)}}}"
    if column is not None:
        return f"{name}={column!r}"
    return f"{name}={'' if value is None else value_of(name, value)}"
