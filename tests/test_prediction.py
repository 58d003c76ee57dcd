"""With LIBSVM's models we predict what it does. It refuses the models that it would misread."""

from pathlib import Path

import numpy as np
import programs
import pytest
from agreement import SAME_MODEL, assert_same_predictions, assert_same_text
from binding import Predictions
from problems import C_SVC, EACH_TYPE, GRID, NU_SVR, ONE_CLASS, REGRESSIONS, Case, Problem, ring
from programs import DEBIAN, run

LARGER = [
    Case(C_SVC, extra="-e 0.01 -b 1", rows=1500, classes=6),
    Case(NU_SVR, extra="-e 0.01", rows=1500, features=500, density=0.02),
]
# Debian's programs are older than one-class probabilities.
KNOWN_TO_DEBIAN = [case for case in GRID if not (case.svm_type == ONE_CLASS and case.calibrated)]


def save_stock_model(case, stock):
    """Write the file `model`, and return the test rows."""
    training, test = case.problems()
    stock.save(stock.train(case.options, training))
    return test


def predicted_table(options, test):
    _, text = programs.predict(options, test)
    table = np.loadtxt(text.splitlines()[1:])
    return Predictions(table[:, 0], table[:, 1:])


@pytest.mark.parametrize("case", GRID + LARGER, ids=str)
def test_program_predicts_as_libsvm(case, stock):
    test = save_stock_model(case, stock)
    expected = stock.values(stock.load(), test)
    assert_same_predictions(case.svm_type, predicted_table("--values", test), expected, SAME_MODEL)
    if case.calibrated and case.svm_type not in REGRESSIONS:
        expected = stock.probabilities(stock.load(), test)
        assert_same_predictions(case.svm_type, predicted_table("-b 1", test), expected, SAME_MODEL)


@pytest.mark.parametrize("case", GRID + LARGER, ids=str)
def test_library_predicts_as_libsvm(case, stock, ours):
    test = save_stock_model(case, stock)
    for call in ("values", "probabilities"):
        found, expected = (getattr(each, call)(each.load(), test) for each in (ours, stock))
        assert_same_predictions(case.svm_type, found, expected, SAME_MODEL)


@pytest.mark.parametrize("case", KNOWN_TO_DEBIAN, ids=str)
def test_output_is_libsvms(case, stock):
    test = save_stock_model(case, stock)
    for options in ("", "-b 1")[: 1 + case.calibrated]:
        summary, text = programs.predict(options, test)
        expected_summary, expected = programs.predict(options, test, DEBIAN)
        assert summary == expected_summary
        if case.svm_type in REGRESSIONS:
            assert_same_text(text, expected, SAME_MODEL)
        else:
            assert text == expected


def test_one_class_probabilities_have_libsvms_header(stock):
    test = save_stock_model(Case(ONE_CLASS, extra="-b 1"), stock)
    _, text = programs.predict("-b 1", test)
    assert text.startswith("label normal outlier\n")


@pytest.mark.parametrize("case", EACH_TYPE, ids=str)
@pytest.mark.parametrize("trainer", [DEBIAN, programs.ROOT], ids=["their-model", "our-model"])
def test_features_unseen_in_training_count(case, trainer):
    training, test = case.problems()
    programs.train(case.options, Problem(training.labels, training.points[:, :-2]), trainer)
    expected = programs.predict("", test, DEBIAN)
    assert_same_text("".join(programs.predict("", test)), "".join(expected), SAME_MODEL)


@pytest.mark.parametrize("case", GRID, ids=str)
def test_libsvms_model_survives_loading_and_saving(case, stock, ours):
    save_stock_model(case, stock)
    ours.save(ours.load(), "copy")
    stock.save(stock.load("copy"), "copy")
    assert_same_text(Path("copy").read_text(), Path("model").read_text(), 0)


@pytest.mark.parametrize(
    "options",
    ["-s 5", "-s 6", "-s 7", "-s 8", "--ring 1..8", "-s 1 -n 0.2 --ring 1..8", "--period 8"],
)
def test_libsvm_refuses_new_types_and_rings(options, stock):
    programs.train(options, ring())
    assert not stock.c.svm_load_model(b"model")
    refusal = run(DEBIAN / "svm-predict", "train model predictions", status=1)
    assert "can't open model file model" in refusal.stderr
