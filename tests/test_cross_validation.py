"""Our folds are LIBSVM's, so that held-out predictions and scores are the same."""

import programs
import pytest
from agreement import SAME_OPTIMUM, assert_same_labels, assert_same_log, assert_same_text
from binding import LIBC
from problems import C_SVC, EACH_TYPE, GRID, NU_SVR, REGRESSIONS, Case

LARGER = [Case(C_SVC, rows=2000, classes=5), Case(NU_SVR, rows=1500)]


def score_lines(case, stock, problem, held_out):
    accuracy, error, correlation = stock.svmutil.evaluations(problem.labels, held_out)
    if case.svm_type in REGRESSIONS:
        return (
            f"Cross Validation Mean squared error = {error:g}\n"
            f"Cross Validation Squared correlation coefficient = {correlation:g}\n"
        )
    return f"Cross Validation Accuracy = {accuracy:g}%\n"


@pytest.mark.parametrize("case", GRID + LARGER, ids=str)
def test_held_out_predictions_and_score(case, stock, ours):
    training, _ = case.problems()
    expected = stock.cross_validate(case.options, training, 3)
    found = ours.cross_validate(case.options, training, 3)
    assert_same_labels(case.svm_type, found, expected, SAME_OPTIMUM)
    score = programs.train(f"{case.options} -q -v 3", training)
    assert_same_text(score, score_lines(case, stock, training, expected), SAME_OPTIMUM)


@pytest.mark.parametrize("svm_type", range(5))
@pytest.mark.parametrize("extra", ["", "-b 1"])
@pytest.mark.parametrize("folds", [2, 7, 40, 41], ids=["2", "7", "leave-one-out", "too-many"])
def test_any_folds_follow_srand(svm_type, extra, folds, stock, ours):
    case = Case(svm_type, extra=f"-n 0.2531 {extra}", rows=40, classes=2)
    training, _ = case.problems()

    def two_calls_and_next_draw(library):
        first = library.cross_validate(case.options, training, folds, seed=2024)
        second = library.cross_validate(case.options, training, folds, seed=None)
        return [first, second], LIBC.rand()

    expected, expected_draw = two_calls_and_next_draw(stock)
    found, draw = two_calls_and_next_draw(ours)
    assert_same_labels(svm_type, found, expected, SAME_OPTIMUM)
    assert draw == expected_draw


@pytest.mark.parametrize("case", [*EACH_TYPE, Case(C_SVC, extra="-b 1")], ids=str)
def test_whole_output_is_libsvms(case):
    training, _ = case.problems()
    options = f"{case.options} -v 5"
    expected = programs.train(options, training, programs.DEBIAN)
    assert_same_log(case, programs.train(options, training), expected)
