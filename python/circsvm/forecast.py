"""Forecasts of a direction, straight from a time series."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeAlias

import numpy as np
from sklearn.utils.validation import validate_data

from circsvm._base import Kernel, Problem
from circsvm._context import Context, Handle
from circsvm._frames import Entry, columns_of, is_data_frame, listed, source_rows
from circsvm._header import Score, Setting, lib
from circsvm._labels import Numbers, RingLike
from circsvm._native import Array, Predictions, copy_of, labels_of
from circsvm._on_ring import Angles, Blend, Names, OnRing, as_labels
from circsvm._parameters import one_of

Spans: TypeAlias = str | int | timedelta | Sequence[str | int | timedelta] | None

UTC_OFFSET = r":\d\d(\.\d+)? ?(Z|UTC|[-+]\d\d(:?\d\d)?)$"  # At the end of a time's text.


def span_texts(spans: Spans) -> list[str]:
    """As --ahead takes each one."""
    parts = spans.split(",") if isinstance(spans, str) else listed(spans)
    return [
        f"{part.total_seconds():.15g}s" if isinstance(part, timedelta) else str(part).strip()
        for part in parts
    ]


@dataclass(frozen=True)
class Forecasts:
    """The library's numbers, by row of `data` and then by horizon."""

    data: Handle
    labels: Array
    arcs: dict[float, Array]

    def by_row(self, function: Any) -> Array:
        return copy_of(function(self.data), len(self.labels))

    @property
    def truth(self) -> Array:
        """NaN where the frame does not go so far."""
        return labels_of(self.data, self.labels.shape[1]).reshape(self.labels.shape)


class CircularForecaster(OnRing):
    """Learns where a direction will be later, from a DataFrame of observations. It needs pandas.

    label: the column to forecast. Its present value is a feature too.
    time: the column of times, or several: a date and a clock, or year, month, day, hour and minute.
        Rows may come in any order, with holes. Text that is not ISO 8601 needs `time_format`.
    by: a column that names each row's series, where there are several.
    ahead: the horizons, such as ["1h", "6h"]. Units are ms, s, m, h and d; a number is steps.
    lags: the earlier values to use, likewise. By default the library chooses.
    period or ring: as for CircularSVC. One of them must be given.

    The other parameters are those of CircularSVC and CircularSVR, but `auto` is on by default.
    cv_score_ then has an error for each horizon, and cv_results_ that of no change beside it.
    """

    _usual_method = "least_squares"

    def __init__(
        self,
        *,
        label: str | None = None,
        time: Names = None,
        by: str | None = None,
        ahead: Spans = None,
        lags: Spans = None,
        time_format: str | None = None,
        period: float | None = None,
        ring: RingLike = None,
        sectors: int | None = None,
        auto: bool = True,
        budget: float | None = None,
        features: Names = None,
        ignore: Names = None,
        angles: Angles = None,
        missing: Any = None,
        words: Names = None,
        real: Names = None,
        wrap: bool = False,
        scale: bool | None = None,
        method: str | None = None,
        C: float | None = None,
        epsilon: float | None = None,
        kernel: Kernel | None = None,
        gamma: float | str | None = None,
        widths: int | None = None,
        blend: Blend = None,
        region: int | None = None,
        probability: bool = False,
        folds: str | None = None,
        gap: float | timedelta | None = None,
        cache_size: float = 200,
        verbose: bool = False,
        random_state: Any = None,
    ) -> None:
        self._keep(locals())

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> "CircularForecaster":
        """`X` holds the label too, so `y` is not used."""
        return self._train(self._pose(X, None, sample_weight))

    def _read(self, context: Context, X: Any, y: Any, weights: Array | None) -> Problem:
        if absent := [name for name in ("label", "time", "ahead") if getattr(self, name) is None]:
            raise ValueError(f"give {'= and '.join(absent)}=")
        if self.period is None and self.ring is None:
            raise ValueError("give period=, such as 360 for degrees, or ring=")
        if not is_data_frame(X):
            raise TypeError("X must be a pandas DataFrame")
        validate_data(self, X, skip_check_array=True)
        columns, label = columns_of(X), str(self.label)
        self._column_names = list(columns)
        if label not in columns:
            raise ValueError(f"label={self.label!r} is not one of the columns {list(columns)}")
        columns[label] = as_labels(columns[label])
        return self._read_columns(context, columns, label, None, self._series_settings())

    def _series_settings(self) -> list[Entry]:
        return [
            *((Setting.BY, name, None) for name in listed(self.by)),
            *((Setting.AHEAD, None, text) for text in span_texts(self.ahead)),
            *(
                (Setting.LAGS, None, text)
                for text in span_texts(self.lags) or ["0"]
                if self.lags is not None
            ),
        ]

    @property
    def ahead_(self) -> list[str]:
        """The horizons, as `predict` names them."""
        return self._fitted.names(lib.csvm_model_ahead)

    def _forecast(self, X: Any, coverages: Sequence[float] = (), latest: bool = False) -> Forecasts:
        context, horizons = Context(), len(self.ahead_)
        data = self._encode_for_model(
            context, columns_of(X), [(Setting.LATEST, None, None)] * latest
        )
        labels = np.empty((horizons, lib.csvm_data_rows(data)))
        arcs = {coverage: np.empty((*labels.shape, 2)) for coverage in coverages}
        for coverage in arcs or [0]:
            ends = arcs.get(coverage, [None] * horizons)
            wanted = [
                Predictions(labels=labels[h], arcs=ends[h], coverage=coverage)
                for h in range(horizons)
            ]
            context.call(
                lib.csvm_predict_ahead, self._model.handle, data, (Predictions * horizons)(*wanted)
            )
        return Forecasts(data, labels.T, {key: arcs[key].swapaxes(0, 1) for key in arcs})

    def predict(
        self,
        X: Any,
        *,
        arc: float | Sequence[float] | None = None,
        latest: bool = False,
        keep: Names = None,
    ) -> Any:
        """svm-predict's table: a row for each of X's and each horizon, with X's index.

        arc: the coverage of an arc, such as 0.9, or several.
        latest: only each series' last time.
        keep: more of X's columns to copy.
        """
        found = self._forecast(X, listed(arc), latest)
        horizons, model = self.ahead_, self._model
        table = {f"predicted_{model.columns[0]}": self._codec.decode(found.labels.ravel())}
        for coverage, ends in found.arcs.items():
            suffix = f"_{coverage:g}" if len(found.arcs) > 1 else ""
            first, last = self._codec.decode(ends.reshape(-1, 2)).T
            table |= {f"arc_first{suffix}": first, f"arc_last{suffix}": last}
        rows, columns = np.repeat(source_rows(found.data), len(horizons)), columns_of(X)
        for name in model.names(lib.csvm_model_key_column) + list(map(str, listed(keep))):
            table[name] = columns[name].array[rows]
        table["ahead"] = np.tile(horizons, len(found.labels))
        table["valid_time"] = self._valid_times(X, found)
        table["gaps"] = np.repeat(found.by_row(lib.csvm_data_gaps), len(horizons)).astype(int)
        return type(X)(table, index=X.index[rows])

    def _valid_times(self, X: Any, found: Forecasts) -> Any:
        """Datetimes, unless the times are plain numbers."""
        import pandas as pd

        model, now = self._model, found.by_row(lib.csvm_data_times)
        ahead = [lib.csvm_model_ahead_seconds(model.handle, h) for h in range(len(self.ahead_))]
        seconds = np.add.outer(now, ahead).ravel()
        column = columns_of(X)[model.names(lib.csvm_model_key_column)[0]].iloc[
            source_rows(found.data)
        ]
        if column.dtype.kind in "iuf" and np.array_equal(column, now):
            return pd.Index(seconds)
        times = pd.to_datetime(np.rint(seconds * 1e6).astype(np.int64), unit="us")
        zone = getattr(column.dtype, "tz", None)
        if zone is None and re.search(UTC_OFFSET, str(column.iloc[0])):
            zone = "UTC"
        return times if zone is None else times.tz_localize("UTC").tz_convert(zone)

    def _outlook(self, X: Any, ahead: str, coverage: float) -> tuple[Any, Array, Array, Any]:
        """One horizon's valid times, truth, forecasts and any arcs, for a picture."""
        horizon = one_of({name: at for at, name in enumerate(self.ahead_)}, "ahead", ahead)
        found = self._forecast(X, [coverage] * lib.csvm_model_is_calibrated(self._model.handle))
        times = self._valid_times(X, found)[horizon :: len(self.ahead_)]
        if not times.is_unique:
            raise ValueError("times repeat in X: give the rows of one series")
        decode, numbers = self._codec.decode, found.truth[:, horizon]
        truth = np.full(len(numbers), np.nan, object)
        known = ~np.isnan(numbers)
        truth[known] = (
            numbers[known]
            if self._ring.period and isinstance(self._codec, Numbers)
            else decode(numbers[known])
        )
        arcs = decode(found.arcs[coverage][:, horizon]) if found.arcs else None
        return times, truth, decode(found.labels[:, horizon]), arcs

    def score(self, X: Any, y: Any = None) -> float:
        """The skill: 1 - error / (that of no change), averaged over the horizons."""
        found, ring = self._forecast(X), self._ring
        present = found.by_row(lib.csvm_data_present)
        metric = Score.ANGULAR_ERROR if ring.period else Score.CIRCULAR_MAE
        ratios = []
        for truth, labels in zip(found.truth.T, found.labels.T, strict=True):
            rows = ~np.isnan(truth + present)
            ours, still = (
                ring.score(metric, truth[rows], each[rows]) for each in (labels, present)
            )
            ratios.append(np.divide(ours, still))
        return float(1 - np.mean(ratios))
