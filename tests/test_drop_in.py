"""That the five estimators of sklearn.svm accept and refuse what scikit-learn's do."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import svm

import circsvm
from circsvm import SVC

RANDOM = np.random.default_rng(0)
Y = np.arange(60) % 3
X = RANDOM.normal(size=(60, 2)) + 2 * np.column_stack([Y, Y == 1])

PRIVATE = "it writes to a private attribute of scikit-learn's"
DEPRECATED = "it wants scikit-learn's warning that `probability` will go; here it stays"
EXACT = "it wants two ways of giving a kernel to agree to far below tol"
KNOWN_FAILURES = {
    "test_tweak_params": PRIVATE,
    "test_svc_raises_error_internal_representation": PRIVATE,
    "test_probability_raises_futurewarning": DEPRECATED,
    "test_svc_nusvc_probA_probB_deprecated": DEPRECATED,
    "test_precomputed": EXACT,
    "test_svc_clone_with_callable_kernel": EXACT,
    "test_bad_input": "it wants sparse rows refused after a dense fit; here they are predicted",
    "test_svc_ovr_tie_breaking": "it wants predict and decision_function at odds on an exact tie",
    "test_svr_errors": "it wants a kernel of the wrong shape refused by predict; here fit does",
    "test_custom_kernel_not_array_input[SVR]": EXACT,
}
ABOUT_OTHER_ESTIMATORS = 34  # Of its tests: those of LinearSVC and the like, which always pass.


def test_scikit_learns_own_tests_pass_with_our_estimators():
    modules = [f"sklearn.svm.tests.test_{name}" for name in ("svm", "sparse")]
    path = os.pathsep.join([str(Path(__file__).parent), str(Path(circsvm.__file__).parents[1])])
    options = ["-q", "-p", "in_place_of_sklearn", "-p", "no:cacheprovider", "--pyargs"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options, *modules],
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
        timeout=300,
    )
    outcomes = json.loads(Path("outcomes.json").read_text())
    failed = [name for name, outcome in outcomes if outcome != "passed"]
    unexplained = [name for name in failed if not {name, name.split("[")[0]} & set(KNOWN_FAILURES)]
    assert unexplained == [], done.stdout[-3000:]
    assert sum(outcome == "passed" for _, outcome in outcomes) - ABOUT_OTHER_ESTIMATORS >= 217


def accepts(estimator):
    try:
        estimator.fit(X, Y).predict(X)
    except ValueError:
        return False
    return True


VALUES = [None, -2, -1, 0, 1, 2, 0.0, 0.5, 2.0, np.nan, True, "x", np.int64(2), np.float32(0.5)]


@pytest.mark.parametrize("name", ["SVC", "NuSVR"])
@pytest.mark.filterwarnings("ignore")
def test_every_parameter_takes_the_values_that_scikit_learns_does(name):
    parameters = getattr(svm, name)().get_params().keys() - {"verbose"}
    cases = [{parameter: value} for parameter in sorted(parameters) for value in VALUES]
    ours, theirs = getattr(circsvm, name), getattr(svm, name)
    assert [case for case in cases if accepts(ours(**case)) != accepts(theirs(**case))] == []


def test_scikit_learns_own_defaults_are_taken():
    fitted = SVC(**svm.SVC().get_params()).fit(X, Y)
    assert_array_equal(fitted.predict(X), SVC().fit(X, Y).predict(X))
    assert not hasattr(fitted, "predict_proba")


def test_a_kernel_function_may_take_texts():
    def shared_letters(some, others):
        return np.array([[len(set(one) & set(other)) for other in others] for one in some])

    texts, kinds = ["abc", "abd", "bcd", "xyz", "wxy", "wyz"], [0, 0, 0, 1, 1, 1]
    fitted = SVC(kernel=shared_letters).fit(texts, kinds)
    assert_array_equal(fitted.predict(["cab", "zzy"]), [0, 1])
    assert len(circsvm.OneClassSVM(kernel=shared_letters).fit(texts).predict(["cab"])) == 1


def test_class_weights_may_name_an_absent_class_only_if_they_name_all_the_others():
    words = np.array(["a", "b", "c"])[Y]
    fitted = SVC(class_weight={"a": 1, "b": 2, "c": 3, "d": 4}).fit(X, words)
    assert_array_equal(fitted.class_weight_, [1, 2, 3])
    with pytest.raises(ValueError, match=r"\[5\], which are not among the classes"):
        SVC(class_weight={0: 1, 5: 2}).fit(X, Y)


def test_a_row_of_negative_weight_is_left_out():
    weights = np.where(np.arange(len(Y)) % 4, 1, -0.5)
    fitted = SVC(gamma=1, tol=1e-8).fit(X, Y, weights)
    without = SVC(gamma=1, tol=1e-8).fit(X[weights > 0], Y[weights > 0])
    assert_allclose(fitted.decision_function(X), without.decision_function(X), atol=1e-5)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_the_weights_of_a_linear_model_cannot_be_written_to(form):
    fitted = SVC(kernel="linear").fit(form(X), Y)
    with pytest.raises(ValueError, match="read-only"):
        fitted.coef_[0, 0] = 1


def test_features_that_overflow_are_refused():
    with pytest.raises(ValueError, match="not finite"):
        SVC().fit(np.abs(X) / 10 * 1e308, Y)


@pytest.mark.parametrize("offset", [0, 1e4])
@pytest.mark.filterwarnings("ignore:.*scale")
def test_gamma_scale_is_the_same_for_sparse_floats_far_from_zero(offset):
    rows = (X * (X > -1) + offset).astype(np.float32)
    fitted = SVC().fit(sparse.csr_matrix(rows), Y)
    assert fitted._gamma == pytest.approx(1 / (2 * rows.astype(float).var()), rel=1e-9)
    assert_array_equal(fitted.predict(rows), SVC().fit(rows, Y).predict(rows))


def test_a_few_sound_rows_skip_scikit_learns_checks(monkeypatch):
    fitted = SVC().fit(X, Y)
    expected = fitted.predict(X.tolist())
    monkeypatch.delattr("circsvm._base.validate_data")
    assert_array_equal(fitted.predict(X), expected)
