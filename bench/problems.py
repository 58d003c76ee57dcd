"""The data sets as the rivals get them, and our files' scores. This runs in the peers' Python."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rivals
from rivals import Problem, plane
from sklearn.datasets import load_svmlight_file
from sklearn.kernel_ridge import KernelRidge
from timing import WARM_UP_ROWS, clock

COMPASS = [
    "N",
    "NNE",
    "NE",
    "ENE",
    "E",
    "ESE",
    "SE",
    "SSE",
    "S",
    "SSW",
    "SW",
    "WSW",
    "W",
    "WNW",
    "NW",
    "NNW",
]
CALENDAR = ["No", "year", "month", "day", "hour", "time_hour"]
LAG_HOURS, CHANGE_HOURS = (0, 1, 3, 6), 3
HISTORY = pd.Timedelta(days=3)  # The rows before the test that are given for its lags.
HARMONICS = 7


def read(path: str) -> Any:
    """A table, or a file in LIBSVM's format as one."""
    if path.endswith(".csv"):
        return pd.read_csv(path, low_memory=False)
    rows, labels = load_svmlight_file(path, zero_based=False)
    return pd.DataFrame(rows.toarray()).rename(columns=str).assign(target=labels)


def features(table: Any) -> Any:
    """Angles become a cosine and a sine, and words indicators."""
    angles = [name for name in table if name.endswith("_deg")]
    plain = pd.get_dummies(table).drop(columns=angles).to_numpy(float)
    return np.hstack([plain, *(plane(table[name]) for name in angles)])


def load(files: list[str], period: float, folds: str, classes: int) -> Problem:
    training, test = map(read, files)
    table, count = pd.concat([training, test]), len(training)
    if not files[0].endswith(".csv"):
        table = table.fillna(0)  # A feature that only one of the files has.
    rows = features(table.drop(columns=["target", "group"], errors="ignore"))
    angles = table["target"].to_numpy() * 360 / period % 360
    cuts = rivals.tuning_folds(count, folds, training.get("group"))
    return Problem(rows[:count], angles[:count], cuts, rows[count:], angles[count:], classes)


def tune_rivals(*arguments: Any) -> dict[str, Any]:
    problem = load(*arguments)
    return rivals.both(problem) | {"rows": len(problem.rows)}


def boost_for(rounds: int, files: list[str]) -> dict[str, float]:
    problem = load(files, 360, "shuffled", 0)

    def learn() -> dict[str, float]:
        models = rivals.boost(problem.rows, problem.angles, max(rivals.LEAVES), rounds)
        return {"error": rivals.boosted_error(models, problem.test_rows, problem.truth, 0)}

    return rivals.timed(learn)


def score_file(forecast: str, test: str, period: float) -> dict[str, float]:
    found = pd.read_csv(forecast, sep="," if test.endswith(".csv") else " ").to_numpy(float)
    return rivals.score_forecast(
        found * 360 / period, read(test)["target"].to_numpy() * 360 / period
    )


def write_aspect(covertype: str, path: str) -> None:
    """Aspect as the label, on the slopes, with the other nine numeric columns."""
    table = pd.read_csv(covertype, usecols=range(1, 11)).query("Slope > 0")
    table.rename(columns={"Aspect": "target"}).to_csv(path, index=False)


def kernel_ridge(files: list[str], cost: float, gamma: float, sectors: int, repeats: int) -> Any:
    """The seconds of KernelRidge's fit to the label's moments, and its values on the test rows."""
    training, test = map(read, files)
    directions = training.pop("target").to_numpy() + 180 / sectors
    moments = np.hstack([plane(k * directions) for k in range(1, HARMONICS + 1)])
    rows, mean = training.to_numpy(), moments.mean(axis=0)
    model = KernelRidge(alpha=1 / cost, kernel="rbf", gamma=gamma)
    model.fit(rows[:WARM_UP_ROWS], moments[:WARM_UP_ROWS])
    seconds = min(clock(lambda: model.fit(rows, moments - mean)) for _ in range(repeats))
    test_rows = test.reindex(columns=training.columns, fill_value=0).to_numpy()
    return seconds, (model.predict(test_rows) + mean).tolist()


# ---- Time series. A `log` has the fields of series.Log.


def degrees(column: Any) -> Any:
    if pd.api.types.is_numeric_dtype(column):
        return column
    return column.map({point: 22.5 * at for at, point in enumerate(COMPASS)}).astype(float)


def times_of(table: Any, log: Any) -> Any:
    columns = log["time"].split(",")
    return pd.to_datetime(table[columns] if columns[1:] else table[columns[0]], utc=True)


def split_log(path: str, log: Any, stem: str, most_rows: int) -> None:
    """Writes the raw rows before the test to STEM.train.csv, and the test's to STEM.test.csv."""
    header, *lines = Path(path).read_text().splitlines(keepends=True)
    since = times_of(read(path), log) - pd.Timestamp(log["tested_from"], tz="UTC")
    is_kept = since.abs().rank() <= most_rows
    for part, is_in in (("train", since < pd.Timedelta(0)), ("test", since >= -HISTORY)):
        chosen = (lines[at] for at in np.flatnonzero(is_in & is_kept))
        Path(f"{stem}.{part}.csv").write_text(header + "".join(chosen))


def with_lags(path: str, log: Any, hours: int, is_test: bool) -> Any:
    """Hand-made features, and as `target` the direction `hours` later. It keeps the rows that have
    the direction both now and later, in time order, under their numbers in the file."""
    table = read(path)
    times, direction = times_of(table, log), degrees(table.pop(log["label"]))
    direction = direction.where(direction != log["calm"])
    series = table[log["by"]] if log["by"] else np.zeros(len(table))
    numbers = table.drop(columns=CALENDAR, errors="ignore").select_dtypes("number")

    def later(values: Any, hours: int) -> Any:
        found = values.set_axis(pd.MultiIndex.from_arrays([series, times]))
        wanted = pd.MultiIndex.from_arrays([series, times + pd.Timedelta(hours=hours)])
        return found.reindex(wanted).set_axis(table.index)

    changes = (numbers - later(numbers, -CHANGE_HOURS)).add_suffix("_change")
    made = numbers.join(changes).assign(
        **{f"ago_{lag}_deg": later(direction, -lag) for lag in LAG_HOURS},
        hour_deg=times.dt.hour * 15,
        season_deg=times.dt.dayofyear * 360 / 365.25,
        series=series,
        target=later(direction, hours),
    )
    is_tested = times >= pd.Timestamp(log["tested_from"], tz="UTC")
    made = made[direction.notna() & made["target"].notna() & (is_tested == is_test)]
    return made.loc[times[made.index].sort_values(kind="stable").index]


def forecast_rivals(files: list[str], log: Any, hours: int) -> dict[str, Any]:
    training, test = (with_lags(path, log, hours, path == files[1]) for path in files)
    table, count = pd.concat([training, test]), len(training)
    rows, angles = features(table.drop(columns="target")), table["target"].to_numpy()
    cuts = rivals.tuning_folds(count, "blocked")
    problem = Problem(rows[:count], angles[:count], cuts, rows[count:], angles[count:])
    no_change = rivals.mean_error(test["ago_0_deg"], test["target"])
    return rivals.both(problem) | {"no change": {"error": no_change}}


def score_horizons(forecast: str, test: str, log: Any, horizons: list[int]) -> list[Any]:
    """On the rows that the rivals are scored on."""
    written, scores = read(forecast), []
    for hours in horizons:
        truth = with_lags(test, log, hours, True)["target"]
        found = written[written["ahead"] == f"{hours}h"].iloc[truth.index, :3].apply(degrees)
        scores.append(rivals.score_forecast(found.to_numpy(), truth.to_numpy()))
    return scores
