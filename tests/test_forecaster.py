"""CircularForecaster, against the programs on the same series."""

import filecmp
import pickle
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from programs import ROOT, run
from sklearn.base import clone

from circsvm import CircularForecaster, load_model
from circsvm.plot import ForecastDisplay

pytestmark = pytest.mark.filterwarnings("ignore::circsvm.DataWarning")


def log(hours=200):
    """Two masts, whose wind veers and backs steadily, with holes and in no order."""
    random = np.random.default_rng(0)
    times = pd.date_range("2024-03-01", periods=hours, freq="h", tz="UTC")
    masts = [
        pd.DataFrame(
            {
                "when": times,
                "mast": name,
                "speed": random.gamma(5, size=hours).round(1),
                "dir": np.cumsum(random.normal(turn, 4, hours)).round(1) % 360,
            }
        )
        for name, turn in (("east", 11), ("west", -7))
    ]
    return pd.concat(masts, ignore_index=True).sample(frac=0.95, random_state=0)


LOG = log()
SETTINGS = {"label": "dir", "time": "when", "by": "mast", "ahead": ["1h", "3h"]}
QUICK = CircularForecaster(**SETTINGS, period=360, auto=False, probability=True)


@pytest.fixture(scope="module")
def fitted():
    return CircularForecaster(**SETTINGS, period=360).fit(LOG)


def test_the_model_and_the_table_are_those_of_the_programs(fitted):
    LOG.to_csv("log.csv", index=False)
    options = "--auto --label dir --period 360 --time when --by mast --ahead 1h,3h"
    run(ROOT / "svm-train", f"{options} log.csv model")
    run(ROOT / "svm-predict", "--arc 0.5,0.9 --keep speed log.csv model out.csv")
    fitted.save("saved")
    assert filecmp.cmp("saved", "model", shallow=False)
    written = pd.read_csv("out.csv", parse_dates=["when", "valid_time"])
    for each in (fitted, load_model("model"), pickle.loads(pickle.dumps(fitted))):
        table = each.predict(LOG, arc=[0.5, 0.9], keep="speed")
        assert_array_equal(table.index, LOG.index.repeat(2))
        assert_frame_equal(table.reset_index(drop=True), written, check_dtype=False, rtol=1e-12)


def test_it_beats_no_change_and_says_so(fitted):
    results = pd.DataFrame(fitted.cv_results_)
    assert list(results.ahead) == ["1h", "3h"]
    assert_array_equal(results.score, fitted.cv_score_)
    assert (results.score < results.no_change).all()
    table = fitted.predict(LOG).merge(LOG.rename(columns={"when": "valid_time", "dir": "later"}))
    table = table.merge(LOG[["when", "mast", "dir"]])
    errors = (table[["predicted_dir", "dir"]].sub(table.later, axis=0) + 180) % 360 - 180
    means = errors.abs().groupby(table.ahead).mean()
    assert fitted.score(LOG) == pytest.approx(1 - (means.predicted_dir / means.dir).mean())
    assert fitted.score(LOG) > 0.3


def test_no_forecast_depends_on_a_later_row(fitted):
    earlier = LOG[LOG.when < "2024-03-05"]
    assert_frame_equal(
        fitted.predict(earlier, arc=0.9), fitted.predict(LOG, arc=0.9).loc[earlier.index]
    )
    latest = fitted.predict(LOG, latest=True)
    assert_frame_equal(latest, fitted.predict(LOG).loc[latest.index.unique()])
    assert_array_equal(latest.groupby("mast").when.max(), LOG.groupby("mast").when.max())
    assert len(latest) == 4


def test_times_may_be_text_or_several_columns_and_horizons_timedeltas():
    expected = clone(QUICK).fit(LOG).predict(LOG)
    parts = ["year", "month", "day", "hour"]
    split = LOG.assign(**{part: getattr(LOG.when.dt, part) for part in parts}).drop(columns="when")
    for frame, settings in [
        (
            LOG.assign(when=LOG.when.dt.strftime("%d/%m/%Y %H:%M")),
            {"time_format": "%d/%m/%Y %H:%M"},
        ),
        (LOG.assign(when=LOG.when.dt.tz_convert("Asia/Tokyo")), {"ahead": "1h,3h"}),
        (split, {"time": parts, "ahead": [timedelta(hours=1), pd.Timedelta("3h")]}),
    ]:
        table = clone(QUICK).set_params(**settings).fit(frame).predict(frame)
        assert_allclose(table.predicted_dir, expected.predicted_dir)
        assert_array_equal(pd.to_datetime(table.valid_time, utc=True), expected.valid_time)


def test_valid_times_are_of_the_time_columns_kind():
    def shifts(when, ahead):
        frame = LOG.assign(when=when)
        table = clone(QUICK).set_params(ahead=ahead).fit(frame).predict(frame)
        return set(table.valid_time - (table.when if ahead == 2 else pd.to_datetime(table.when)))

    assert shifts(LOG.when.dt.strftime("%FT%T+02:00"), "2h") == {pd.Timedelta("2h")}
    assert shifts(LOG.when.dt.strftime("%F %T"), "2h") == {pd.Timedelta("2h")}
    assert shifts(5 * (LOG.index % 200), 2) == {10}


def test_words_are_forecast_as_words_and_drawn():
    words = np.array(["N", "NE", "E", "SE", "S", "SW", "W", "NW"])
    frame = LOG.assign(dir=words[np.rint(LOG.dir / 45).astype(int) % 8])
    fitted = CircularForecaster(**SETTINGS, ring="compass8").fit(frame)
    assert set(fitted.predict(frame, arc=0.9).arc_last) == set(words)
    east = frame[frame.mast == "east"]
    display = ForecastDisplay.from_estimator(fitted, east, ahead="3h", ax=Figure().add_subplot())
    forecast, observed = (line.get_ydata() for line in display.ax_.lines)
    assert np.nanmean(np.abs((forecast - observed + 180) % 360 - 180)) < 25
    with pytest.raises(ValueError, match="one series"):
        ForecastDisplay.from_estimator(fitted, frame)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"by": None}, "by="),
        ({"ahead": "90m"}, "90m"),
        ({"time": None}, "give time="),
        ({"period": None}, "give period="),
    ],
    ids=str,
)
def test_messages(settings, message):
    with pytest.raises(ValueError, match=message):
        clone(QUICK).set_params(**settings).fit(LOG)
