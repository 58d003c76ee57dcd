"""auto=True, against svm-train --auto and against its own report."""

import filecmp
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from programs import ROOT, run
from scipy import sparse
from sklearn.base import clone

import circsvm
from circsvm import CircularSVC, CircularSVR, load_model

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "idle": RANDOM.normal(size=300).round(3),
        "hour": RANDOM.integers(24, size=300),
        "site": RANDOM.choice(["coast", "hill"], 300),
        "constant": 1,
    }
)
Y = ((15 * X.hour + 50 * (X.site == "hill") + RANDOM.normal(0, 12, 300)).round(1) % 360).rename(
    "dir"
)
NUMBERS = np.column_stack([X.idle, np.cos(X.hour * np.pi / 12), np.sin(X.hour * np.pi / 12)])


@pytest.fixture(scope="module")
def fitted():
    return CircularSVR(period=360, auto=True, angles={"hour": 24}).fit(X, Y)


def test_the_model_and_its_score_are_svm_trains(fitted):
    X.assign(dir=Y).to_csv("table.csv", index=False)
    options = "--auto --label dir --period 360 --angles hour:24"
    log = run(ROOT / "svm-train", f"{options} table.csv model").stdout
    fitted.save("saved")
    assert filecmp.cmp("saved", "model", shallow=False)
    printed = re.search(r"Cross Validation Mean angular error = (\S+)", log, re.IGNORECASE)[1]
    assert fitted.cv_score_ == pytest.approx(float(printed), rel=1e-5)
    assert 8 < fitted.cv_score_ < 13 < 70 < fitted.cv_results_["best_constant"][0]
    run(ROOT / "svm-predict", "--arc 0.9 table.csv model out.csv")
    written = pd.read_csv("out.csv")
    for each in (fitted, load_model("model"), pickle.loads(pickle.dumps(fitted))):
        assert_allclose(each.predict(X), written.predicted_dir, rtol=1e-12)
        assert_allclose(each.predict_arc(X), written[["arc_first", "arc_last"]], rtol=1e-12)


def test_labels_on_an_even_grid_are_predicted_on_it():
    targets = np.rint(Y / 30) % 12 * 30
    fitted = CircularSVR(period=360, auto=True).fit(NUMBERS, targets)
    fitted.save("model")
    found = fitted.predict(NUMBERS)
    assert set(found) <= set(targets)
    assert_array_equal(load_model("model").predict(NUMBERS), found)
    error = circsvm.angular_error(targets, found, period=360)
    assert circsvm.neg_angular_error(fitted, NUMBERS, targets) == pytest.approx(-error)


def test_the_best_parameters_make_the_same_model(fitted):
    again = clone(fitted).set_params(**fitted.best_params_).fit(X, Y)
    assert_array_equal(again.predict(X), fitted.predict(X))
    assert_array_equal(again.predict_arc(X), fitted.predict_arc(X))
    assert not hasattr(again.set_params(auto=False).fit(X, Y), "best_params_")


def test_each_of_the_frames_columns_has_an_importance(fitted):
    shares = dict(zip(fitted.feature_names_in_, fitted.feature_importances_, strict=True))
    assert sum(shares.values()) == pytest.approx(1)
    assert shares["hour"] > shares["site"] > shares["idle"] >= shares["constant"] == 0


def test_arcs_cover_as_they_claim(fitted):
    assert circsvm.arc_coverage(Y, fitted.predict_arc(X, 0.8), period=360) == pytest.approx(
        0.8, abs=0.1
    )
    assert 0 < -circsvm.neg_circular_crps(fitted, X, Y) < fitted.cv_score_


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_what_is_given_is_kept(form):
    fitted = CircularSVR(period=360, auto=True, kernel="rbf", C=1).fit(form(NUMBERS), Y)
    assert (fitted.best_params_["kernel"], fitted.best_params_["C"]) == ("rbf", 1)
    assert np.argmin(fitted.feature_importances_) == 0


@pytest.mark.parametrize(
    "settings", [{"period": 360, "sectors": 8}, {"period": 360}, {"ring": "compass8"}], ids=str
)
def test_a_classifier_predicts_its_classes(settings):
    words = np.array(["N", "NE", "E", "SE", "S", "SW", "W", "NW"])
    degrees = (Y - 50 * (X.site == "hill")) % 360
    labels = words[np.rint(degrees / 45).astype(int) % 8] if "ring" in settings else degrees
    fitted = CircularSVC(auto=True, **settings).fit(NUMBERS, labels)
    assert np.isin(fitted.predict(NUMBERS), fitted.classes_).all()
    assert fitted.predict_proba(NUMBERS).shape == (len(X), len(fitted.classes_))
    assert fitted.score(NUMBERS, labels) > 0.5
