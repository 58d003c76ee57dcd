"""The circular estimators, the search and the plots, and that Python agrees with the programs."""

import os
import pickle
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import programs
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from problems import ring
from programs import ROOT, quoted, run
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, KFold, ShuffleSplit, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import circsvm
from circsvm import SVC, CircularSVC, CircularSVR, SVMSearchCV, load_model
from circsvm._parameters import METHODS

COMPASS = np.array(["N", "NE", "E", "SE", "S", "SW", "W", "NW"])
PROBLEM = ring()
X, Y = PROBLEM.points, PROBLEM.labels
ANGLES = np.degrees(np.arctan2(*X.T))

TWINS = {
    "-s 0 -w1 2": SVC(class_weight={1: 2}),
    "-s 0 -b 1 --seed 3": SVC(probability=True, random_state=3),
    "-s 1 -n 0.3": circsvm.NuSVC(nu=0.3),
    "-s 2": circsvm.OneClassSVM(),
    "-s 3 -p 0.2": circsvm.SVR(epsilon=0.2),
    "-s 4 -t 1 -d 2": circsvm.NuSVR(kernel="poly", degree=2),
    "-s 3 -t 5": circsvm.SVR(kernel="exponential"),
    "-s 5 -t 6": CircularSVC(kernel="laplacian"),
    "-s 10": CircularSVC(method="least_squares"),
    "-s 5 --scale": CircularSVC(scale=True),
    "-s 5 -b 1": CircularSVC(probability=True),
    "-s 6 --ring 1,3,2,4..8": CircularSVC(method="binary_relevance", ring=[1, 3, 2, 4, 5, 6, 7, 8]),
    "-s 7 --period 8 --sectors 4": CircularSVC(method="adjacent", period=8, sectors=4),
    "-s 8 --ring 1..8": CircularSVC(method="one_vs_all"),
    "-s 0 --ring 1..8": CircularSVC(method="one_vs_one"),
    "-s 9 -t 0": CircularSVC(method="regression", kernel="linear"),
    "-s 9 --period 8": CircularSVR(period=8),
}


@pytest.mark.parametrize("options", TWINS)
def test_python_and_the_programs_share_their_models(options):
    fitted = TWINS[options].set_params(gamma=0.3).fit(X, Y)
    fitted.save("saved")
    programs.train(f"{options} -g 0.3", PROBLEM)
    assert Path("saved").read_text() == Path("model").read_text()
    loaded = load_model("model")
    written = programs.predict("--angle" * isinstance(fitted, CircularSVR), PROBLEM)[1]
    assert type(loaded) is type(fitted)
    assert_array_equal(loaded.predict(X), fitted.predict(X))
    assert_allclose(fitted.predict(X), np.loadtxt(written.splitlines()), rtol=1e-12)


def test_a_model_with_scaling_loads():
    programs.train("-s 5 --scale", PROBLEM)
    expected = np.loadtxt(programs.predict("", PROBLEM)[1].splitlines())
    assert_array_equal(load_model("model").predict(X), expected)
    with pytest.raises(OSError, match="absent"):
        load_model("absent")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("order", [list(COMPASS), ",".join(COMPASS), "compass8"], ids=str)
def test_words_take_their_order_from_the_ring(method, order):
    words = CircularSVC(method=method, ring=order).fit(X, COMPASS[Y - 1])
    numbers = CircularSVC(method=method).fit(X, Y)
    words.save("model")
    assert_array_equal(words.ring_, COMPASS)
    assert_array_equal(words.classes_, sorted(COMPASS))
    for each in (words, pickle.loads(pickle.dumps(words)), load_model("model")):
        assert_array_equal(each.predict(X), COMPASS[numbers.predict(X) - 1])
    assert words.score(X, COMPASS[Y - 1]) == pytest.approx(np.mean(numbers.predict(X) == Y))
    if method != "one_vs_one":
        assert_array_equal(words.classes_[words.decision_function(X).argmax(1)], words.predict(X))


@pytest.mark.parametrize(
    ("estimator", "labels", "message"),
    [
        (CircularSVC(), COMPASS[Y - 1], "no order of their own"),
        (CircularSVC(ring=set(COMPASS)), COMPASS[Y - 1], "a set has no order"),
        (CircularSVC(ring=["N", "E", "S", "W"]), COMPASS[Y - 1], "not a word of its ring"),
        (CircularSVC(ring=[1, 2, 3]), Y, "not on the ring"),
        (CircularSVC(ring="compass8", sectors=4), COMPASS[Y - 1], "cannot go with"),
        (CircularSVC(), ANGLES, "give period="),
        (CircularSVR(), ANGLES, "give period="),
    ],
)
def test_a_ring_is_never_guessed(estimator, labels, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(X, labels)


def test_whole_angles_may_have_sector_centres_that_are_not():
    fitted = CircularSVC(period=360, sectors=16).fit(X, ANGLES.astype(int) % 360)
    assert_array_equal(fitted.classes_, 22.5 * np.arange(16))
    assert_array_equal(fitted.predict([[0, 2], [0.8, 1.9]]), [0, 22.5])


def test_a_class_with_no_rows_keeps_its_place():
    fitted = CircularSVC(ring=range(1, 9), probability=True).fit(X[Y != 8], Y[Y != 8])
    assert_array_equal(fitted.classes_, np.arange(1, 9))
    assert fitted.predict_proba(X).shape == (len(X), 8)


def test_probabilities_and_arcs_are_those_of_svm_predict():
    fitted = CircularSVC(ring="compass8", probability=True, gamma=0.3).fit(X, COMPASS[Y - 1])
    programs.train("-s 5 -b 1 -g 0.3", PROBLEM)
    written = np.loadtxt(programs.predict("-b 1 --arc 0.8", PROBLEM)[1].splitlines()[1:])
    assert_array_equal(fitted.predict_arc(X, 0.8), COMPASS[written[:, 1:3].astype(int) - 1])
    assert_allclose(fitted.predict_proba(X), written[:, 3:][:, np.argsort(COMPASS)], atol=1e-6)
    assert not hasattr(CircularSVC(), "predict_arc")


@pytest.mark.parametrize("estimator", [CircularSVC(sectors=12), CircularSVR(epsilon=0.01)], ids=str)
def test_angles_come_back(estimator):
    found = estimator.set_params(period=360, C=10).fit(X, ANGLES).predict_angle(X)
    error = np.abs((found - ANGLES + 180) % 360 - 180).mean()
    assert error < 4
    assert circsvm.angular_error(ANGLES, found, period=360) == pytest.approx(error)
    assert circsvm.neg_angular_error(estimator, X, ANGLES) == pytest.approx(-error)


def test_metrics_and_weighted_scorers():
    truth, found = ["N", "N", "E", "NW"], ["N", "S", "NE", "NE"]
    assert circsvm.circular_mae(truth, found, ring="compass8") == (0 + 4 + 1 + 2) / 4
    assert circsvm.large_errors(truth, found, ring=COMPASS) == 1 / 4
    with pytest.raises(ValueError, match="not on the ring"):
        circsvm.circular_mae([1, 2], [1, 9], ring="1..8")
    fitted, weights = CircularSVC().fit(X, Y), np.arange(len(Y)) % 3
    steps = np.abs((fitted.predict(X) - Y + 4) % 8 - 4)
    expected = np.average(steps, weights=weights)
    assert circsvm.neg_circular_mae(fitted, X, Y, weights) == pytest.approx(-expected)


def test_pipeline_in_a_grid_search_on_several_processes():
    pipeline = make_pipeline(StandardScaler(), CircularSVC(ring="compass8"))
    grid = {"circularsvc__C": [0.1, 1], "circularsvc__method": ["csvm", "binary_relevance"]}
    one, two = (
        GridSearchCV(pipeline, grid, scoring=circsvm.neg_circular_mae, n_jobs=jobs)
        .fit(X, COMPASS[Y - 1])
        .cv_results_["mean_test_score"]
        for jobs in (1, 2)
    )
    assert_array_equal(one, two)
    assert -0.3 < one.max() < 0


@pytest.mark.parametrize("folds", [None, "shuffled"])
def test_search_finds_the_scores_of_svm_grid(folds):
    search = SVMSearchCV(CircularSVC(), folds=folds).fit(X, Y)
    PROBLEM.write("train")
    run(ROOT / "svm-grid", f"-s 5 -m 200 {f'--folds {folds}' if folds else ''} train")
    rows = np.loadtxt(
        Path("train.out").read_text().replace("=", " ").splitlines(), usecols=(1, 3, 5)
    )
    expected = rows[np.lexsort((rows[:, 1], rows[:, 0])), 2]
    assert_allclose(search.cv_results_["mean_test_score"], -expected, rtol=1e-5)
    assert search.best_score_ == pytest.approx(-expected.min(), rel=1e-5)
    assert_array_equal(search.predict(X), CircularSVC(**search.best_params_).fit(X, Y).predict(X))


@pytest.mark.parametrize(
    "splitter",
    [
        KFold(3, shuffle=True, random_state=0),
        TimeSeriesSplit(3, gap=5),
        ShuffleSplit(3, random_state=0),
    ],
    ids=lambda splitter: type(splitter).__name__,
)
def test_search_takes_any_splitter(splitter):
    estimator, grid = CircularSVR(period=360, tol=1e-7), {"C": [0.5, 4], "gamma": [0.25, 1]}
    ours = SVMSearchCV(estimator, cv=splitter, **grid).fit(X, ANGLES)
    theirs = GridSearchCV(estimator, grid, cv=splitter, scoring=circsvm.neg_angular_error)
    theirs.fit(X, ANGLES)
    sizes = [len(test) for _, test in splitter.split(X)]
    scores = [theirs.cv_results_[f"split{split}_test_score"] for split in range(3)]
    expected = np.average(scores, axis=0, weights=sizes)
    assert_allclose(ours.cv_results_["mean_test_score"], expected, rtol=1e-4)
    assert ours.best_params_ == theirs.best_params_
    assert ours.cv_results_["rank_test_score"][ours.best_index_] == 1


def test_crps_and_coverage_are_their_definitions():
    noisy = ANGLES + np.random.default_rng(0).normal(0, 30, len(X))
    labels = (np.rint(noisy / 45) % 8).astype(int)
    fitted = CircularSVC(ring="compass8", probability=True).fit(X, COMPASS[labels])
    chances, arcs = fitted.predict_proba(X), fitted.predict_arc(X, 0.8)
    places = np.argsort(COMPASS)  # Of each of classes_.
    apart = 45 * np.abs((places[:, None] - np.arange(8) + 4) % 8 - 4)
    to_truth = (chances * apart[:, labels].T).sum(1)
    expected = np.mean(to_truth - ((chances @ apart[:, places]) * chances).sum(1) / 2)
    found = circsvm.circular_crps(COMPASS[labels], chances, fitted.classes_, ring="compass8")
    assert found == pytest.approx(expected)
    assert circsvm.neg_circular_crps(fitted, X, COMPASS[labels]) == pytest.approx(-expected)
    signed = circsvm.circular_crps(45 * labels - 170, chances, 45 * places - 170, period=360)
    assert signed == pytest.approx(expected)

    first, last = np.argmax(arcs.T[..., None] == COMPASS, axis=2)
    inside = np.mean((labels - first) % 8 <= (last - first) % 8)
    assert circsvm.arc_coverage(COMPASS[labels], arcs, ring="compass8") == pytest.approx(inside)
    assert circsvm.arc_coverage([355, 12], [[350, 10], [350, 10]], period=360) == 0.5


def test_search_by_crps():
    search = SVMSearchCV(CircularSVC(probability=True), C=[1], gamma=[1e-4, 1], metric="crps")
    search.fit(X, Y)
    assert (search.metric_, search.best_params_["gamma"]) == ("crps", 1)
    assert search.best_score_ == pytest.approx(circsvm.neg_circular_crps(search, X, Y), rel=0.5)


def test_a_class_whose_weights_are_zero_has_no_probability():
    fitted = SVC(gamma=1, probability=True).fit(X, Y, sample_weight=Y != 3)
    assert_array_equal(fitted.classes_, np.arange(1, 9))
    without = clone(fitted).fit(X[Y != 3], Y[Y != 3]).predict_proba(X)
    assert_allclose(fitted.predict_proba(X), np.insert(without, 2, 0, axis=1), atol=1e-3)


def test_rows_of_weight_zero_are_absent_from_probabilities_arcs_and_searches():
    kept = np.arange(len(Y)) % 2 == 0
    rows, labels = np.where(kept[:, None], X, 3 * X), np.where(kept, Y, (Y + 3) % 8 + 1)
    estimator = CircularSVC(probability=True, class_weight="balanced", tol=1e-7)
    search = SVMSearchCV(estimator, C=[1, 4], gamma=[0.5])
    for each in (estimator, search):
        weighted, without = clone(each).fit(rows, labels, kept), clone(each).fit(X[kept], Y[kept])
        assert_allclose(weighted.predict_proba(X), without.predict_proba(X), atol=1e-4)
        assert_array_equal(weighted.predict_arc(X), without.predict_arc(X))
    assert weighted.best_score_ == pytest.approx(without.best_score_)


@pytest.mark.parametrize("kind", [CircularSVC, CircularSVR])
@pytest.mark.parametrize(
    ("period", "labels", "message"),
    [
        (360, np.where(np.arange(len(X)) % 20, ANGLES % 360, 999), "999"),
        (360, np.radians(ANGLES), "radians"),
        (2 * np.pi, ANGLES % 360, "degrees"),
    ],
    ids=["code", "radians", "degrees"],
)
def test_doubtful_angles_are_refused_unless_they_wrap(kind, period, labels, message):
    with pytest.raises(ValueError, match=f"{message}.*wrap=True") as raised:
        kind(period=period).fit(X, labels)
    assert "--" not in str(raised.value)
    assert kind(period=period, wrap=True).fit(X, labels).period_ == period


@pytest.mark.parametrize("first", [0, 1, -3, -4])
def test_even_targets_are_the_classes_and_come_back_as_they_were_given(first):
    targets = ((Y - first) % 8 + first) * np.pi / 4
    fitted = CircularSVC(period=2 * np.pi).fit(X, targets)
    assert_array_equal(fitted.classes_, np.unique(targets))
    assert np.mean(fitted.predict(X) == targets) == pytest.approx(fitted.score(X, targets))
    assert fitted.score(X, targets) > 0.7


def test_signed_angles_are_predicted_as_signed():
    found = CircularSVR(period=360).fit(X, ANGLES).predict(X)
    assert -180 <= found.min() < -150 < 150 < found.max() <= 180


def test_threads_may_fit_and_predict_at_once():
    def work(cost):
        return CircularSVC(C=cost).fit(X, Y).predict_angle(X)

    costs = [0.5, 1, 2, 4] * 2
    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(work, costs)), list(map(work, costs)))


def test_another_thread_runs_during_a_fit_and_ctrl_c_ends_it():
    """The fit would take minutes, and the signal comes from Python code, which needs the GIL."""
    random = np.random.default_rng(0)
    rows, labels = random.normal(size=(60_000, 20)), random.integers(2, size=60_000)
    estimator = SVC(C=1e5, gamma=0.02)
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        estimator.fit(rows, labels)
    assert not hasattr(estimator, "support_")


def test_wheel_built_from_the_sdist_works_elsewhere():
    clean = {"PATH": os.environ["PATH"], "CFLAGS": "-O1"}
    run(sys.executable, f"-m build --no-isolation --outdir dist {quoted(ROOT)}", env=clean)
    (wheel,) = Path("dist").glob("*.whl")
    run(sys.executable, f"-m pip install --no-deps --no-index --target site {wheel}", env=clean)
    code = "import circsvm as c; print(c.__file__, c.SVC().fit([[0], [1]], [4, 5]).predict([[1]]))"
    printed = run(sys.executable, f"-c {quoted(code)}", env={"PYTHONPATH": "site"}).stdout
    assert printed == f"{Path.cwd()}/site/circsvm/__init__.py [5]\n"
    assert Path("site/circsvm/py.typed").exists()
    assert "any" not in wheel.name
    assert run("site/bin/svm-train", "--version", env={}).stdout
    assert len(list(Path("site/bin").iterdir())) == 5
