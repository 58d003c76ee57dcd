"""The part of csvm.h that the package uses, for ctypes."""

from ctypes import (
    CDLL,
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char_p,
    c_double,
    c_int,
    c_size_t,
    c_uint32,
    c_void_p,
)
from enum import IntEnum
from pathlib import Path
from typing import Any


class Status(IntEnum):
    OK, BAD_OPTION, BAD_INPUT, IO_ERROR, NO_MEMORY, CANCELLED = range(6)


class Type(IntEnum):
    C_SVC, NU_SVC, ONE_CLASS, EPSILON_SVR, NU_SVR = range(5)
    CIRCULAR, BINARY_RELEVANCE, CIRCULAR_ADJACENT, ONE_VS_ALL, CIRCULAR_SVR = range(5, 10)


class Option(IntEnum):
    TYPE, KERNEL, DEGREE, GAMMA, COEF0, COST, NU, EPSILON, PROBABILITY = range(9)
    CACHE_SIZE, TOLERANCE, SHRINKING, SCALE, SEED, FOLDS, PERIOD, SECTORS, STEP_LIMIT = range(9, 18)


class Score(IntEnum):
    ROWS_SCORED, ROWS_OFF_RING, ROWS_CORRECT, ACCURACY = range(4)
    CIRCULAR_MAE, LARGE_ERRORS, ANGULAR_ERROR, SQUARED_ERROR = range(4, 8)


class PointState(IntEnum):
    PENDING, DONE, UNCONVERGED, FAILED = range(4)


KERNELS = ("linear", "poly", "rbf", "sigmoid", "precomputed")
FOLDS = (None, "blocked", "shuffled")

DOUBLES = POINTER(c_double)


class Preset(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("count", c_size_t),
        ("words", POINTER(c_char_p)),
        ("long_words", POINTER(c_char_p)),
        ("period", c_double),
    )


class ModelParts(Structure):
    _fields_ = (
        ("kernel", c_int),
        ("degree", c_int),
        ("gamma", c_double),
        ("coef0", c_double),
        ("columns", c_size_t),
        ("coefficients", POINTER(DOUBLES)),
        ("rho", DOUBLES),
        ("sigmoid_a", DOUBLES),
        ("sigmoid_b", DOUBLES),
        ("class_support", POINTER(c_int)),
        ("support_rows", POINTER(c_uint32)),
        ("steps", POINTER(c_size_t)),
        ("sub_problems", c_size_t),
    )


class Predictions(Structure):
    _fields_ = (
        *((name, c_void_p) for name in ("labels", "values", "angles", "points")),
        ("probabilities", c_void_p),
        ("arcs", c_void_p),
        ("coverage", c_double),
        ("class_scores", c_void_p),
    )


class AxisValues(Structure):
    _fields_ = (("values", c_void_p), ("count", c_size_t))


TextCallback = CFUNCTYPE(None, c_void_p, c_char_p)
ProgressCallback = CFUNCTYPE(c_int, c_void_p)  # It has no use for the share that is done.

# The result and then the arguments, a letter each.
LETTERS: dict[str, Any] = {
    "-": None,
    "i": c_int,
    "z": c_size_t,
    "d": c_double,
    "s": c_char_p,
    "p": c_void_p,
    "D": DOUBLES,
    "P": POINTER(Preset),
}
SIGNATURES = {
    "context_new": "p",
    "context_free": "-p",
    "context_message": "sp",
    "context_set_log": "-ppp",
    "context_set_warnings": "-ppp",
    "context_set_progress": "-ppp",
    "context_set_progress_interval": "-pd",
    "data_from_dense": "ipzzppp",
    "data_from_floats": "ipzzppp",
    "data_from_sparse": "ipzppppp",
    "data_set_weights": "ippp",
    "data_set_groups": "ippp",
    "data_name_labels": "ipppzd",
    "data_free": "-p",
    "options_new": "p",
    "options_free": "-p",
    "options_set": "ippid",
    "options_set_ring": "ipps",
    "options_copy_ring": "-pp",
    "options_weigh_class": "ippdd",
    "ring_new": "ipppp",
    "ring_free": "-p",
    "ring_size": "ip",
    "ring_period": "dp",
    "ring_label": "dpi",
    "ring_place": "ipd",
    "preset_named": "Ps",
    "train": "ipppp",
    "model_save": "ipps",
    "model_load": "ipsp",
    "model_to_text": "ippp",
    "model_from_text": "ipsp",
    "model_free": "-p",
    "model_type": "ip",
    "model_classes": "zp",
    "model_labels": "Dp",
    "model_support_vectors": "zp",
    "model_outputs": "zp",
    "model_is_calibrated": "ip",
    "model_ring": "pp",
    "model_word": "spd",
    "model_column": "spz",
    "model_view": "-pp",
    "model_copy_support": "zpppp",
    "predict": "ipppp",
    "scores_for_ring": "ippp",
    "scores_add": "-pzppp",
    "scores_get": "dpi",
    "scores_free": "-p",
    "grid_new": "ipppzpp",
    "grid_free": "-p",
    "grid_metric": "ip",
    "grid_set_metric": "ippi",
    "grid_chains": "zp",
    "grid_run": "ipppz",
    "grid_score": "ippp",
}

lib = CDLL(str(Path(__file__).with_name("libsvm.so.4")))
for name, (result, *arguments) in ((name, list(letters)) for name, letters in SIGNATURES.items()):
    function = getattr(lib, f"csvm_{name}")
    function.restype, function.argtypes = LETTERS[result], [LETTERS[each] for each in arguments]
lib.free.restype, lib.free.argtypes = None, [c_void_p]
