"""The Python estimators against scikit-learn's checks, and against its own estimators."""

import inspect
import pickle
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from problems import C_SVC, EPSILON_SVR, Case
from scipy import sparse
from sklearn import svm
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import parametrize_with_checks

import circsvm
from circsvm import SVC, SVR, CircularSVC, CircularSVR, NuSVC, NuSVR, OneClassSVM, SVMSearchCV

PLAIN = ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"]
TIGHT = {"tol": 1e-9, "gamma": 0.1}
CLOSE = {"atol": 2e-4, "rtol": 1e-4}  # scikit-learn's kernel values are single precision.


WEIGHT_CHECKS = [f"check_sample_weight_equivalence_on_{form}_data" for form in ("dense", "sparse")]


def expected_failures(estimator):
    """scikit-learn's own estimators fail those for weights too."""
    failures = {}
    if getattr(estimator, "tol", None) != TIGHT["tol"]:
        why = "it compares to 1e-7, beyond the default tol, and gamma='scale' ignores weights"
        failures |= dict.fromkeys(WEIGHT_CHECKS, why)
    if isinstance(estimator, NuSVC):
        failures |= dict.fromkeys(WEIGHT_CHECKS, "its weights make nu infeasible")
        failures["check_class_weight_classifiers"] = "nu-SVC has no C for a class weight to scale"
    if isinstance(estimator, OneClassSVM):
        failures |= dict.fromkeys(WEIGHT_CHECKS, "it compares labels of rows on the boundary")
    if isinstance(estimator, CircularSVC):
        failures["check_classifiers_classes"] = "its labels are words that are on no ring"
        failures["check_classifiers_train"] = "it wants one score for two classes; a ring has 3+"
    return failures


@parametrize_with_checks(
    [
        *(getattr(circsvm, name)(**settings) for name in PLAIN for settings in ({}, TIGHT)),
        SVC(kernel="precomputed"),
        CircularSVC(ring=[0, 1, 2, 3], **TIGHT),
        CircularSVC(ring=[0, 1, 2, 3], method="binary_relevance", **TIGHT),
        CircularSVR(period=2 * np.pi, wrap=True, **TIGHT),  # The checks' targets are no radians.
        SVMSearchCV(SVC(), C=[1, 10], gamma=[0.1, 1], cv=2),
    ],
    expected_failed_checks=expected_failures,
)
@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", PLAIN)
def test_parameters_and_defaults_are_scikit_learns(name):
    expected = {
        key: False if each.default == "deprecated" else each.default
        for key, each in inspect.signature(getattr(svm, name)).parameters.items()
    }
    assert getattr(circsvm, name)().get_params() == expected


def dense(values):
    return values.toarray() if sparse.issparse(values) else values


def both_fitted(name, parameters, classes=3, form=np.asarray, weighted=False):
    """Ours, scikit-learn's, and some test rows."""
    training, test = Case(EPSILON_SVR if "SVR" in name else C_SVC, classes=classes).problems()
    weights = np.random.default_rng(1).uniform(0.5, 2, len(training)) if weighted else None
    if "nu" in getattr(circsvm, name)().get_params():
        parameters = {"nu": 0.5531, **parameters}
    fitted = [
        getattr(module, name)(tol=1e-8, **parameters).fit(
            form(training.points), training.labels, sample_weight=weights
        )
        for module in (circsvm, svm)
    ]
    return *fitted, form(test.points)


def assert_same(ours, theirs, rows):
    assert_allclose(ours.predict(rows), theirs.predict(rows), **CLOSE)
    assert ours.predict(rows).dtype == theirs.predict(rows).dtype
    for method in ("decision_function", "score_samples"):
        if hasattr(theirs, method):
            assert_allclose(getattr(ours, method)(rows), getattr(theirs, method)(rows), **CLOSE)
    names = "support_ support_vectors_ n_support_ intercept_ coef_ offset_ classes_ class_weight_"
    for name in [*names.split(), "shape_fit_", "fit_status_", "n_features_in_"]:
        assert hasattr(ours, name) == hasattr(theirs, name), name
        if hasattr(theirs, name):
            found, expected = getattr(ours, name), getattr(theirs, name)
            assert_allclose(dense(found), dense(expected), **CLOSE, err_msg=name)
            assert sparse.issparse(found) == sparse.issparse(expected), name
    assert_allclose(dense(ours.dual_coef_), dense(theirs.dual_coef_), atol=5e-3, rtol=1e-3)
    assert np.shape(ours.n_iter_) == np.shape(theirs.n_iter_)


@pytest.mark.parametrize("name", PLAIN)
@pytest.mark.parametrize(
    "parameters",
    [{}, {"gamma": "auto"}, {"kernel": "linear"}, {"kernel": "poly", "degree": 2, "coef0": 1}],
    ids=str,
)
@pytest.mark.parametrize("classes", [2, 4])
def test_results_and_attributes_are_scikit_learns(name, parameters, classes):
    assert_same(*both_fitted(name, parameters, classes))


@pytest.mark.parametrize("name", PLAIN)
@pytest.mark.parametrize("form", [sparse.csr_matrix, np.float32, np.asfortranarray])
def test_other_arrays_and_row_weights(name, form):
    assert_same(*both_fitted(name, {}, form=form, weighted=True))


@pytest.mark.parametrize(
    "parameters",
    [
        {"decision_function_shape": "ovo"},
        {"break_ties": True},
        {"class_weight": "balanced"},
        {"class_weight": {7: 3, -1: 0.5}},
    ],
    ids=lambda parameters: next(iter(parameters)),
)
def test_classifier_options(parameters):
    assert_same(*both_fitted("SVC", parameters, classes=5))


def test_a_kernel_may_be_a_function():
    ours, theirs, rows = both_fitted("SVC", {"kernel": lambda a, b: np.exp(a @ b.T / 9)})
    assert_allclose(ours.decision_function(rows), theirs.decision_function(rows), **CLOSE)


def test_tied_votes_go_where_scikit_learns_do():
    random = np.random.default_rng(0)
    rows, labels = random.normal(size=(90, 2)), random.permutation(np.arange(90) % 6)
    ours, theirs = (kind(tol=1e-8).fit(rows, labels) for kind in (SVC, svm.SVC))
    test = random.normal(size=(3000, 2))
    votes = np.sort(np.rint(ours.decision_function(test)))
    assert (votes[:, -1] == votes[:, -2]).sum() > 20
    assert_array_equal(ours.predict(test), theirs.predict(test))


@pytest.mark.parametrize("classes", [2, 4])
def test_probabilities_follow_the_sorted_classes(classes):
    training, test = Case(C_SVC, classes=classes, rows=1500).problems()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)
        ours, theirs = (
            kind(probability=True, random_state=0).fit(training.points, training.labels)
            for kind in (SVC, svm.SVC)
        )
        assert_allclose(ours.probA_, theirs.probA_, atol=0.3)  # The two draw other folds.
        assert_allclose(ours.probB_, theirs.probB_, atol=0.15)
    assert_allclose(ours.predict_proba(test.points), theirs.predict_proba(test.points), atol=0.06)


@pytest.mark.parametrize(
    "labels",
    [["b", "B", " b"], ["", 'a "#%\n', "é"], [True, False], [2**40, 2**40 + 1], [3.0, -1.0]],
    ids=str,
)
def test_any_labels_come_back_after_pickling(labels):
    y = np.repeat(labels, 5)
    rows = np.repeat(np.eye(len(labels)), 5, axis=0)
    fitted = SVC().fit(rows, y)
    restored = pickle.loads(pickle.dumps(fitted))
    assert restored.predict(rows).dtype == y.dtype
    assert_array_equal(restored.predict(rows), y)
    assert_array_equal(restored.support_, fitted.support_)


def test_a_step_limit_gives_a_warning():
    training, _ = Case(C_SVC).problems()
    with pytest.warns(ConvergenceWarning):
        assert SVC(max_iter=3).fit(training.points, training.labels).fit_status_ == 1


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (SVC(C=-1), "C <= 0"),
        (SVC(C="1"), "C must be a number"),
        (SVC(kernel="gauss"), "kernel must be one of"),
        (NuSVC(nu=0.99), "specified nu is infeasible"),
        (NuSVR(nu=2), "nu <= 0 or nu > 1"),
        (SVR(kernel="poly", gamma=1e200), "the kernel overflows"),
        (OneClassSVM(gamma=-1), "gamma < 0"),
        (CircularSVC(), "give period=.*ring="),
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore:feature")
def test_errors_have_the_librarys_message(estimator, message):
    training, _ = Case(C_SVC).problems()
    with pytest.raises(ValueError, match=message):
        estimator.fit(training.points, training.labels)
    assert not hasattr(estimator, "support_")
