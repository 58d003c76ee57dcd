"""DataFrames through the library's encoder, against the programs on the same table as CSV."""

import filecmp
import pickle
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from programs import ROOT, quoted, run
from sklearn.base import clone
from sklearn.ensemble import VotingClassifier
from sklearn.model_selection import GridSearchCV, TimeSeriesSplit

import circsvm
from circsvm import SVC, CircularSVC, CircularSVR, SVMSearchCV, load_model

pytestmark = pytest.mark.filterwarnings("ignore::circsvm.DataWarning")

COMPASS = np.array(["N", "NE", "E", "SE", "S", "SW", "W", "NW"])
ANGLES = {"hour": 24, "vane": "compass8"}


def weather(rows=240):
    """The direction follows the vane, and turns with the hour and the site."""
    random = np.random.default_rng(0)
    vane, hour = random.integers(8, size=rows), random.integers(24, size=rows)
    site = random.choice(["coast", "hill, high", "Zürich"], rows)
    degrees = 45 * vane + 20 * np.sin(hour * np.pi / 12) + 30 * (site == "coast")
    frame = pd.DataFrame(
        {
            "site": site,
            "hour": hour,
            "vane": COMPASS[vane],
            "pressure": random.normal(1010, 8, rows).round(1),
            "raining": random.random(rows) < 0.3,
            "dir": (degrees + random.normal(0, 8, rows)).round(1) % 360,
        }
    )
    for name in ("site", "vane", "pressure", "dir"):
        frame.loc[random.choice(rows, 6), name] = None
    return frame.assign(point=pd.Series(COMPASS).reindex(np.rint(frame.dir / 45) % 8).to_numpy())


TABLE = weather()
X, Y = TABLE.drop(columns=["dir", "point"]), TABLE.dir


def svm_predict(options=""):
    run(ROOT / "svm-predict", f"{options} table.csv model out.csv")
    return pd.read_csv("out.csv").iloc[:, 0].to_numpy()


@pytest.mark.parametrize(
    ("estimator", "label", "options"),
    [
        (CircularSVR(period=360), "dir", "-s 9 --period 360"),
        (CircularSVC(period=360, sectors=12), "dir", "-s 5 --period 360 --sectors 12"),
        (CircularSVC(ring="compass8", probability=True), "point", "-s 5 --ring compass8 -b 1"),
        (
            CircularSVC(ring=COMPASS, scale=False),
            "point",
            f"-s 5 --no-scale --ring {','.join(COMPASS)}",
        ),
    ],
    ids=["angles", "sectors", "preset", "words"],
)
def test_one_model_file_serves_python_and_the_programs(estimator, label, options):
    X.assign(**{label: TABLE[label]}).to_csv("table.csv", index=False)
    fitted = clone(estimator).set_params(angles=ANGLES).fit(X, TABLE[label])
    fitted.save("saved")
    columns = f"--label {label} --angles hour:24,vane:compass8"
    run(ROOT / "svm-train", f"{options} {columns} table.csv model")
    assert filecmp.cmp("saved", "model", shallow=False)
    loaded = load_model("model")
    assert type(loaded) is type(fitted)
    assert_array_equal(loaded.feature_names_in_, X.columns)
    written = svm_predict("--angle" * isinstance(fitted, CircularSVR))
    for each in (fitted, loaded, pickle.loads(pickle.dumps(fitted))):
        found = each.predict(TABLE[TABLE.columns[::-1]])  # By name, among other columns.
        if label == "dir":
            assert_allclose(found, written, rtol=1e-12)
        else:
            assert_array_equal(found, written)


def test_a_table_model_of_libsvms_types_opens_too():
    X.assign(point=TABLE.point).to_csv("table.csv", index=False)
    run(ROOT / "svm-train", "--label point table.csv model")
    loaded = load_model("model")
    assert type(loaded) is SVC
    assert np.mean(loaded.predict(X) == svm_predict()) > 0.95  # The two break ties otherwise.


def test_scores_and_support_count_the_frames_own_rows():
    fitted = CircularSVR(period=360, angles=ANGLES).fit(X, Y)
    error = np.abs((fitted.predict(X) - Y + 180) % 360 - 180).mean()
    assert error < 15
    assert circsvm.neg_angular_error(fitted, X, Y) == pytest.approx(-error)
    assert Y.iloc[fitted.support_].notna().all()
    weights = np.arange(len(Y)) % 2
    assert (weights[clone(fitted).fit(X, Y, weights).support_] == 1).all()


def test_words_come_back_as_the_user_spells_them_or_as_angles():
    words = TABLE.point.str.lower()
    found = CircularSVC(ring="compass8", angles=ANGLES).fit(X, words).predict(X)
    assert np.mean(found == words) > 0.6
    degrees = CircularSVR(ring="compass8", angles=ANGLES).fit(X, words).predict(X)
    assert np.abs((degrees - Y + 180) % 360 - 180).mean() < 20


def test_gaps_and_new_words_are_warned_of():
    with pytest.warns(circsvm.DataWarning, match="pressure"):
        fitted = CircularSVR(period=360, ignore="raining").fit(X, Y)
    with pytest.warns(circsvm.DataWarning, match="site"):
        fitted.predict(X.dropna().assign(site="moor").drop(columns="raining"))


def test_a_frame_of_plain_numbers_is_an_array():
    plain, labels = TABLE.dropna()[["hour", "pressure"]], TABLE.dropna().dir
    as_frame = CircularSVR(period=360).fit(plain, labels)
    as_array = CircularSVR(period=360).fit(plain.to_numpy(), labels)
    assert_array_equal(as_frame.predict(plain), as_array.predict(plain.to_numpy()))
    with pytest.raises(ValueError, match="scale=True"):
        as_frame.predict(X[plain.columns])
    as_frame.set_params(scale=True).fit(plain, labels)
    assert len(as_frame.predict(X[plain.columns])) == len(X)


@pytest.mark.parametrize(
    "types",
    [
        {"site": "category", "vane": "category"},
        {"site": object},
        {"hour": "Int64", "pressure": "Float64"},
    ],
    ids=str,
)
def test_the_type_of_a_column_changes_nothing(types):
    estimator = CircularSVR(period=360, angles=ANGLES)
    expected = clone(estimator).fit(X, Y).predict(X)
    assert_allclose(estimator.fit(X.astype(types), Y).predict(X.astype(types)), expected)


def test_an_arrays_columns_are_given_by_number():
    frame = X[["hour", "pressure"]]
    expected = CircularSVR(period=360, angles={"hour": 24}).fit(frame, Y).predict(frame)
    fitted = CircularSVR(period=360, angles={0: 24}).fit(frame.to_numpy(), Y.to_numpy())
    assert_array_equal(fitted.predict(frame.to_numpy()), expected)


@pytest.mark.parametrize(
    ("column", "code", "missing"),
    [
        ("pressure", -9999, None),
        ("pressure", "MM", None),
        ("pressure", 1000.25, {"pressure": 1000.25}),
        ("site", "unknown", "unknown"),
        ("dir", 999, {"dir": [0.25, 999]}),
    ],
)
def test_a_code_is_a_gap_in_training_and_prediction(column, code, missing):
    estimator = CircularSVR(period=360, angles=ANGLES)
    expected = clone(estimator).fit(X, Y)
    coded = TABLE.assign(**{column: [code if pd.isna(each) else each for each in TABLE[column]]})
    estimator.set_params(missing=missing).fit(coded[X.columns], coded.dir)
    assert_allclose(estimator.predict(coded), expected.predict(X))
    assert estimator.score(coded, coded.dir) == pytest.approx(expected.score(X, Y))


def test_messages_name_the_column_and_pythons_parameters():
    in_radians = X.assign(hour=X.hour * np.pi / 12)
    with pytest.raises(ValueError, match=r"hour.*angles=.*wrap=True") as raised:
        CircularSVR(period=360, angles={"hour": 360}).fit(in_radians, Y)
    assert "--" not in str(raised.value)
    with pytest.raises(ValueError, match="pressure"):
        CircularSVR(period=360).fit(X, Y).predict(X.drop(columns="pressure"))


def test_a_search_keeps_the_splitters_rows_where_some_have_no_label():
    estimator = CircularSVR(period=360, angles=ANGLES, tol=1e-7)
    grid, splitter = {"C": [2], "gamma": [0.1]}, TimeSeriesSplit(2)
    ours = SVMSearchCV(estimator, cv=splitter, **grid).fit(X, Y)
    theirs = GridSearchCV(estimator, grid, cv=splitter, scoring=circsvm.neg_angular_error).fit(X, Y)
    sizes = [Y.iloc[test].count() for _, test in splitter.split(X)]
    scores = [theirs.cv_results_[f"split{split}_test_score"][0] for split in range(2)]
    assert ours.best_score_ == pytest.approx(np.average(scores, weights=sizes), rel=1e-3)


def test_a_wrapper_may_recode_a_frames_labels():
    known = TABLE.point.notna()
    estimator = CircularSVC(ring="compass8", angles=ANGLES)
    voting = VotingClassifier([("ring", estimator)]).fit(X[known], TABLE.point[known])
    assert_array_equal(voting.predict(X), estimator.fit(X[known], TABLE.point[known]).predict(X))


def test_pandas_is_not_needed():
    code = (
        "import sys; sys.modules['pandas'] = None; import circsvm;"
        "rows = [[hour, hour % 5] for hour in range(24)];"
        "fitted = circsvm.CircularSVC(period=24, angles={0: 24}).fit(rows, range(24));"
        "print(fitted.predict([[23, 3]]))"
    )
    assert run(sys.executable, f"-c {quoted(code)}").stdout == "[23]\n"
