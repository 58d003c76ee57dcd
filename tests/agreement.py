"""What it means for our results to agree with LIBSVM's."""

import re

import numpy as np
from binding import field
from numpy.testing import assert_allclose, assert_array_equal
from problems import CLASSIFIERS, REGRESSIONS

# For one model in two predictors, and for two solvers' models. The second is what LIBSVM's
# single-precision kernel values leave of a decision value.
SAME_MODEL = 1e-6
SAME_OPTIMUM = 1e-4
OBJECTIVE = 1e-5

NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d*)?(?:e[-+]?\d+)?")
# Progress marks and step counts are each solver's own, as is LIBSVM's advice about -h.
SOLVER_SPECIFIC = re.compile(r"^[.*]+$|(?<=#iter = )\d+|^WARNING: using -h 0.*", re.MULTILINE)


def assert_close(found, expected, tolerance):
    assert np.shape(found) == np.shape(expected)
    assert_allclose(found, expected, rtol=tolerance, atol=tolerance, equal_nan=False)


def numbers(text):
    return [float(number) for number in NUMBER.findall(text)]


def skeleton(text):
    return NUMBER.sub("#", text).split("\n")


def assert_same_text(found, expected, tolerance):
    """The same to the byte, but for the last digits of numbers."""
    assert skeleton(found) == skeleton(expected)
    assert_close(numbers(found), numbers(expected), tolerance)


def shared_lines(log):
    return "\n".join(filter(None, SOLVER_SPECIFIC.sub("", log).splitlines()))


def objectives(log):
    return [float(number) for number in re.findall(r"^obj = (\S+),", log, re.MULTILINE)]


def in_any_order(log):
    """Calibration logs all its folds before the pairs, and either class of a fold may be first."""
    totals = re.findall(r"^Total nSV.*\n", log, re.MULTILINE)
    rest = re.sub(r"^Total nSV.*\n|(?<=rho = )-", "", log, flags=re.MULTILINE)
    reports = re.findall(r"(?s)optimization finished.*?nBSV = \d+\n", rest)
    scores = re.findall(r"^Cross.*\n", log, re.MULTILINE)
    return "".join([*sorted(reports, key=objectives), *sorted(totals), *scores])


def assert_same_log(case, found, expected):
    if case.calibrated and case.svm_type in CLASSIFIERS:
        assert found.splitlines()[-1] == expected.splitlines()[-1]
        found, expected = in_any_order(found), in_any_order(expected)
    assert objectives(expected)
    assert_same_text(shared_lines(found), shared_lines(expected), SAME_OPTIMUM)
    assert_close(objectives(found), objectives(expected), OBJECTIVE)


def assert_same_header(found, expected):
    for name in ("svm_type", "kernel_type"):
        assert getattr(found.param, name) == getattr(expected.param, name)
    assert (found.nr_class, found.l) == (expected.nr_class, expected.l)
    for name in ("label", "nSV"):
        assert_array_equal(field(found, name), field(expected, name))
    for name in ("rho", "probA", "probB"):
        assert_close(field(found, name), field(expected, name), SAME_OPTIMUM)


def assert_same_labels(svm_type, found, expected, tolerance):
    assert_close(found, expected, tolerance if svm_type in REGRESSIONS else 0)


def assert_same_predictions(svm_type, found, expected, tolerance):
    assert_close(found.numbers, expected.numbers, tolerance)
    assert_same_labels(svm_type, found.labels, expected.labels, tolerance)
