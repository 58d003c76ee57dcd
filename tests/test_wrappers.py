"""The circular estimators inside scikit-learn's wrappers, searches and metadata routing."""

import numpy as np
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from problems import ring
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.model_selection import GroupKFold, KFold, cross_val_predict, cross_validate

from circsvm import SVC, CircularSVC, CircularSVR, SVMSearchCV

PROBLEM = ring()
X, PLACES = PROBLEM.points, PROBLEM.labels - 1
COMPASS = np.array(["N", "NE", "E", "SE", "S", "SW", "W", "NW"])
SHUFFLED = np.array([3, 1, 4, 2, 8, 6, 7, 5])

RINGS = {
    "degrees": ({"period": 360}, 45 * np.arange(8)),
    "sectors": ({"period": 360, "sectors": 8}, 45 * np.arange(1, 9)),
    "hours": ({"period": 24}, 3 * np.arange(8)),
    "preset": ({"ring": "compass8"}, COMPASS),
    "words": ({"ring": list("hgacbdfe")}, np.array(list("hgacbdfe"))),
    "list": ({"ring": SHUFFLED}, SHUFFLED),
}


@pytest.mark.parametrize("name", [*RINGS, "radians"])
def test_held_out_probabilities_are_those_of_the_ring(name):
    settings, labels = RINGS.get(name, ({"period": 2 * np.pi}, np.pi / 4 * np.arange(-4, 4)))
    options = {"cv": KFold(3), "method": "predict_proba"}
    found = cross_val_predict(
        CircularSVC(probability=True, **settings), X, labels[PLACES], **options
    )
    expected = cross_val_predict(CircularSVC(probability=True), X, PLACES, **options)
    assert_allclose(found, expected[:, np.argsort(labels)], atol=0.05)


@pytest.mark.parametrize("name", RINGS)
@pytest.mark.parametrize(
    "wrap",
    [
        lambda inner: VotingClassifier([("ring", inner)]),
        lambda inner: BaggingClassifier(inner, 3, random_state=0),
        lambda inner: StackingClassifier([("ring", inner)], SVC(), cv=2),
    ],
    ids=["voting", "bagging", "stacking"],
)
def test_ensembles_are_as_accurate_as_the_estimator_alone(wrap, name):
    settings, labels = RINGS[name]
    alone = CircularSVC().fit(X, PLACES).score(X, PLACES)
    fitted = wrap(CircularSVC(**settings)).fit(X, labels[PLACES])
    assert fitted.score(X, labels[PLACES]) > alone - 0.08 > 0.6


@pytest.mark.parametrize(
    ("settings", "labels"),
    [
        ({"ring": "compass16"}, COMPASS),
        ({"period": 360, "sectors": 12}, 45 * np.arange(8)),
        ({"period": 12}, np.array([0, 1, 2, 4, 6, 8, 9, 11])),
    ],
    ids=str,
)
def test_recoded_labels_of_another_ring_are_refused(settings, labels):
    with pytest.raises(ValueError, match="has recoded 8 classes"):
        VotingClassifier([("ring", CircularSVC(**settings))]).fit(X, labels[PLACES])


def test_whole_angles_that_fill_their_period_are_not_taken_for_recoded():
    assert CircularSVC(period=8).fit(X, PLACES).period_ == 8
    with pytest.raises(ValueError, match="not a word of its ring"):
        CircularSVC(ring="compass8").fit(X, PLACES.tolist())


def test_a_search_with_no_cv_has_five_folds():
    order = np.argsort(PLACES)
    results = [
        SVMSearchCV(SVC(), C=[1, 4], gamma=[1], cv=cv).fit(X[order], PLACES[order]).cv_results_
        for cv in (None, 5)
    ]
    assert_array_equal(*(each["mean_test_score"] for each in results))


@pytest.mark.parametrize(
    "estimator",
    [
        CircularSVC(probability=True),
        CircularSVR(period=8),
        SVMSearchCV(CircularSVC(), C=[1, 4], gamma=[1], cv=GroupKFold(2)),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_groups_are_routed(estimator):
    groups, folds = np.arange(len(X)) % 9, GroupKFold(3)
    with sklearn.config_context(enable_metadata_routing=True):
        routed = cross_validate(estimator, X, PLACES, cv=folds, params={"groups": groups})
    by_hand = cross_validate(
        estimator, X, PLACES, cv=folds, groups=groups, params={"groups": groups}
    )
    assert_array_equal(routed["test_score"], by_hand["test_score"])
