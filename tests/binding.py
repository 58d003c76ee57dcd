"""LIBSVM's Python binding, on its own library or on ours."""

import ctypes
import importlib
import importlib.util
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from programs import ROOT

LIBC = ctypes.CDLL(None)
PRINT_FUNCTION = ctypes.CFUNCTYPE(None, ctypes.c_char_p)


def bind_to_our_library(folder):
    """Make the binding importable under a second name, which is returned.

    Without the library that it bundles, it looks for libsvm.so.4 two folders above itself.
    """
    package = folder / "python" / "libsvm_on_circsvm"
    package.mkdir(parents=True)
    for module in Path(importlib.util.find_spec("libsvm").origin).parent.glob("*.py"):
        (package / module.name).symlink_to(module)
    (folder / "libsvm.so.4").symlink_to(ROOT / "libsvm.so.4")
    sys.path.append(str(package.parent))
    return package.name


@dataclass(frozen=True)
class Predictions:
    labels: np.ndarray
    numbers: np.ndarray  # Decision values or probabilities, a row for each label.


class Library:
    """Calls that the binding's `svmutil` hides the log or the results of.

    A seed of 1 gives the random numbers that a program starts with.
    """

    def __init__(self, package):
        self.svm = importlib.import_module(f"{package}.svm")
        self.svmutil = importlib.import_module(f"{package}.svmutil")
        self.c = self.svm.libsvm
        self.log = ""
        self.print_function = PRINT_FUNCTION(self.add_to_log)

    def add_to_log(self, text):
        self.log += text.decode()

    def structs(self, options, problem):
        labels, rows = problem.labels.tolist(), problem.rows()
        struct = self.svm.svm_problem(labels, rows, isKernel=problem.precomputed)
        return struct, self.svm.svm_parameter(options)

    def start(self, seed):
        self.log = ""
        self.c.svm_set_print_string_function(self.print_function)
        if seed is not None:
            LIBC.srand(seed)

    def check(self, options, problem):
        return self.c.svm_check_parameter(*self.structs(options, problem))

    def train(self, options, problem, seed=1):
        assert self.check(options, problem) is None
        structs = self.structs(options, problem)
        self.start(seed)
        model = self.svm.toPyModel(self.c.svm_train(*structs))
        model.structs = structs  # The model points into them.
        return model

    def cross_validate(self, options, problem, folds, seed=1):
        held_out = (ctypes.c_double * len(problem))()
        structs = self.structs(options, problem)
        self.start(seed)
        self.c.svm_cross_validation(*structs, folds, held_out)
        return np.array(held_out)

    def load(self, name="model"):
        return self.svmutil.svm_load_model(name)

    def save(self, model, name="model"):
        self.svmutil.svm_save_model(name, model)

    def values(self, model, problem):
        return self.each_row(self.c.svm_predict_values, model, problem, pair_count(model))

    def probabilities(self, model, problem):
        return self.each_row(self.c.svm_predict_probability, model, problem, model.nr_class)

    def each_row(self, function, model, problem, width):
        labels, numbers = [], []
        model = self.svm.svm_model.from_address(ctypes.addressof(model))  # Either library's.
        for row in problem.rows():
            nodes, _ = self.svm.gen_svm_nodearray(row, isKernel=problem.precomputed)
            written = (ctypes.c_double * width)()
            labels.append(function(model, nodes, written))
            numbers.append(list(written))
        return Predictions(np.array(labels), np.array(numbers))


def pair_count(model):
    return model.nr_class * (model.nr_class - 1) // 2


def field(model, name):
    """An array of the model's struct, or an empty one for NULL."""
    lengths = {"label": model.nr_class, "nSV": model.nr_class, "prob_density_marks": 10}
    pointer = getattr(model, name)
    return np.array(pointer[: lengths.get(name, pair_count(model))] if pointer else [])
