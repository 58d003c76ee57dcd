"""Our svm-train and svm_train reach LIBSVM's optimum, and report it as LIBSVM does."""

from pathlib import Path

import numpy as np
import programs
import pytest
from agreement import (
    OBJECTIVE,
    SAME_OPTIMUM,
    assert_close,
    assert_same_header,
    assert_same_log,
    assert_same_predictions,
    assert_same_text,
    objectives,
)
from binding import field
from problems import (
    C_SVC,
    EACH_TYPE,
    EPSILON_SVR,
    GRID,
    KERNELS,
    LARGE,
    ONE_CLASS,
    TIGHT,
    TYPES,
    Case,
    Problem,
)

ROUNDING = 1e-12


def assert_same_model(case, stock, found, expected):
    """LIBSVM predicts with both."""
    training, test = case.problems()
    assert_same_header(found, expected)
    predictors = [stock.values]
    if case.calibrated and case.svm_type == ONE_CLASS:
        for model in (found, expected):
            assert_density_marks(model, stock.values(model, training).numbers.ravel())
    elif case.calibrated:
        predictors.append(stock.probabilities)
    for predict in predictors:
        assert_same_predictions(
            case.svm_type, predict(found, test), predict(expected, test), SAME_OPTIMUM
        )


def assert_density_marks(model, values):
    """Each model's marks must follow from its own training values, by the one rule.

    Two solvers' marks differ, since they count the negative values, and those of free support
    vectors are zero give or take the tolerance.
    """
    values, fifths = np.sort(values), np.arange(6)
    marks = field(model, "prob_density_marks")

    def marks_with(negatives):
        below = values[fifths[:-1] * negatives // 5]
        above = values[negatives - 1 + fifths[1:] * (len(values) - negatives) // 5]
        edges = np.concatenate([below, [0], above])
        return (edges[:-1] + edges[1:]) / 2

    fewest, most = np.searchsorted(values, [-ROUNDING, ROUNDING])
    assert any(np.allclose(marks, marks_with(count)) for count in range(fewest, most + 1))


@pytest.mark.parametrize("case", GRID + LARGE, ids=str)
def test_program_trains_libsvms_model(case, stock):
    training, _ = case.problems()
    expected = stock.train(case.options, training)
    assert_same_log(case, programs.train(case.options, training), stock.log)
    assert_same_model(case, stock, stock.load(), expected)


@pytest.mark.parametrize("case", GRID, ids=str)
def test_library_fills_libsvms_struct(case, stock, ours):
    training, _ = case.problems()
    expected = stock.train(case.options, training, seed=7)
    found = ours.train(case.options, training, seed=7)
    assert_same_log(case, ours.log, stock.log)
    assert_same_model(case, stock, found, expected)
    assert found.get_sv_indices() == expected.get_sv_indices()
    assert found.get_SV() == expected.get_SV()
    assert found.free_sv == expected.free_sv


@pytest.mark.parametrize("case", EACH_TYPE, ids=str)
@pytest.mark.parametrize("kernel", ["-t 1", "-t 2"])
def test_defaults_and_model_file_are_libsvms(case, kernel):
    training, _ = case.problems()
    options = f"-s {case.svm_type} {kernel} {TIGHT}"
    expected_log = programs.train(options, training, programs.DEBIAN)
    expected = Path("model").read_text()
    assert_same_log(case, programs.train(options, training), expected_log)
    assert_same_text(Path("model").read_text(), expected, 10 * SAME_OPTIMUM)


@pytest.mark.parametrize("labels", [(-1, 1), (1, -1), (0, 1), (-1, 1, 2), (5,)], ids=str)
def test_classes_are_in_libsvms_order(labels, stock):
    case = Case(C_SVC, extra="-b 1")
    training, _ = case.problems()
    training = Problem(np.resize(labels, len(training)), training.points)
    programs.train(case.options, training)
    assert_same_model(case, stock, stock.load(), stock.train(case.options, training))


def test_hard_margin(stock):
    case = Case(C_SVC, extra="-c inf -g 2")
    training, _ = case.problems()
    expected = stock.train(case.options, training)
    assert_same_log(case, programs.train(case.options, training), stock.log)
    assert_same_model(case, stock, stock.load(), expected)


def hard_problem(seed):
    """Two classes or a surface, with a wild cell, a large C or a class of weight 0."""
    random = np.random.default_rng(seed)
    svm_type = (C_SVC, EPSILON_SVR)[seed % 2]
    kernel = ("linear", "polynomial", "rbf")[seed // 2 % 3]
    rows, features = random.integers(30, 90), random.integers(3, 9)
    training, _ = Case(svm_type, rows=rows, features=features, classes=2).problems()
    options = f"-s {svm_type} {KERNELS[kernel]} -p 0.2"
    hardship = seed // 6 % 4
    if hardship == 0:
        return training, f"{options} -c {2.0 ** random.integers(6, 11)}"
    if hardship == 1 and svm_type == C_SVC:
        training.labels[random.random(rows) < 0.2] = 7
        return training, f"{options} -w7 0"
    wildest = 4 if kernel == "polynomial" else 9
    cell = random.choice([-1, 1]) * (10.0 ** random.integers(3, wildest + 1) - 1)
    training.points[random.integers(rows), random.integers(features)] = cell
    return training, options


def dual_objective(options, problem, model):
    """That of the model's first pair, from its coefficients and in extended precision."""
    rows = np.array(model.get_sv_indices()) - 1
    labels = problem.labels[rows]
    beta = np.array(model.get_sv_coef(), dtype=np.longdouble)[:, 0]
    points = problem.points[rows].astype(np.longdouble)
    if KERNELS["rbf"] in options:
        kernel = np.exp(-0.4 * ((points[:, None] - points) ** 2).sum(axis=2))
    else:
        kernel = points @ points.T
        kernel = (0.2 * kernel + 1) ** 3 if KERNELS["polynomial"] in options else kernel
    assert abs(beta.sum()) <= 1e-9 * np.abs(beta).sum()
    gain = np.abs(beta).sum()
    if options.startswith(f"-s {EPSILON_SVR}"):
        gain = beta @ labels - 0.2 * gain
    return float(beta @ kernel @ beta / 2 - gain)


@pytest.mark.parametrize("seed", range(24))
def test_hard_problems_end_no_worse_than_in_libsvm(seed, stock, ours):
    training, options = hard_problem(seed)
    found = ours.train(options, training)
    assert "converge" not in ours.log
    if "-w7 0" in options:
        # A class of weight 0 is absent, so LIBSVM is given the others alone.
        training = training.part(training.labels != 7)
        stock.train(options.removesuffix(" -w7 0"), training)
        expected = min(objectives(stock.log))
        assert (
            expected * (1 + SAME_OPTIMUM) <= min(objectives(ours.log)) <= expected * (1 - OBJECTIVE)
        )
        return
    expected = dual_objective(options, training, stock.train(options, training))
    assert dual_objective(options, training, found) <= expected + OBJECTIVE * abs(expected)


@pytest.mark.parametrize("gamma", [0.5, 2])
def test_indefinite_sigmoid_meets_libsvms_stopping_rule(gamma, ours):
    """There are many local optima here, and two solvers need not find the same one."""
    training, _ = Case(C_SVC, classes=2, rows=400).problems()
    kernel = np.tanh(gamma * training.points @ training.points.T - 1)
    assert np.linalg.eigvalsh(kernel)[1] < -0.1
    model = ours.train(f"-t 3 -g {gamma} -r -1 -c 1 -e 0.001", training)
    signs, coefficients = training.labels, np.zeros(len(training))
    coefficients[np.array(model.get_sv_indices()) - 1] = np.ravel(model.get_sv_coef())
    slopes = signs - kernel @ coefficients
    can_rise, can_fall = coefficients < (signs > 0), coefficients > -1 * (signs < 0)
    assert slopes[can_rise].max() - slopes[can_fall].min() < 0.0011
    assert_close(coefficients.sum(), 0, 1e-9)


@pytest.mark.parametrize(
    "fault",
    ["-g -1", "-d -1", "-m 0", "-e 0", "-c 0", "-n 0", "-n 1.5", "-n 1", "-p -1", "-h 2"],
)
def test_parameters_are_checked_in_libsvms_words(fault, stock, ours):
    training, _ = Case(C_SVC).problems()
    every = [f"{svm_type} -t 1 {fault}" for svm_type in TYPES]
    expected = [stock.check(options, training) for options in every]
    assert any(expected)
    assert [ours.check(options, training) for options in every] == expected
