"""What the estimators for labels on a ring share: frames, the ring, and angles."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
from sklearn.utils import column_or_1d
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import validate_data

from circsvm._base import BaseSVM, Problem, Self
from circsvm._classifier import has_probabilities
from circsvm._context import Context, Handle
from circsvm._frames import (
    column_settings,
    columns_of,
    encode,
    is_data_frame,
    needs_encoder,
    source_rows,
)
from circsvm._header import Option, Setting, Trait, lib
from circsvm._labels import are_numbers, codec_of_data, ring_settings
from circsvm._native import Array, Rows, labels_of, make_options, per_row
from circsvm._parameters import METHODS, one_of, options_for
from circsvm._ring import SCORED_BY, Ring

COLUMN_PARAMETERS = ("angles", "missing", "words", "real")
MAY_BE_LEFT_OPEN = ("C", "epsilon", "kernel", "scale")


def as_labels(y: Any) -> Array:
    return np.asarray(column_or_1d(np.asarray(y), warn=True))


class RingEstimator(BaseSVM):
    __metadata_request__fit: ClassVar = {"groups": True}
    _usual_method: str

    def fit(
        self: Self, X: Rows, y: Any = None, sample_weight: Any = None, groups: Any = None
    ) -> Self:
        """`sample_weight` multiplies C for each row. Calibration keeps `groups` whole."""
        return self._train(self._pose(X, y, sample_weight, groups))

    def _options(self) -> dict[int, float]:
        given = {
            name: value
            for name, value in vars(self).items()
            if not (value is None and name in MAY_BE_LEFT_OPEN)
        }
        method = one_of(METHODS, "method", self.method or self._usual_method)
        if self.folds != "shuffled" and lib.csvm_type_has(method, Trait.IS_ADDED):
            del given["random_state"]  # To the library, a seed would ask for shuffled folds.
        return {Option.TYPE: method, **options_for(given)}

    def _make_options(self, context: Context, settings: dict[int, float]) -> Handle:
        if self._codec.lists_ring:
            settings = {
                key: settings[key] for key in settings.keys() - {Option.PERIOD, Option.SECTORS}
            }
        options = make_options(context, settings)
        self._codec.set_ring(context, options)
        return options

    def _gamma_option(self, X: Rows, weights: Array | None) -> dict[int, float]:
        """Where the library scales the features, its own 1 / features suits them."""
        gamma = "scale" if self.gamma is None else self.gamma
        if isinstance(gamma, str) and (X is None or self.scale):
            one_of({"auto": 0, "scale": 1}, "gamma", gamma)
            return {}
        present = X if weights is None or weights.all() else X[weights > 0]
        return {Option.GAMMA: self._gamma_for(present, gamma)}

    def _takes_encoder(self, X: Rows) -> bool:
        if any(getattr(self, name) is not None for name in COLUMN_PARAMETERS):
            return True
        return needs_encoder(X) or (is_data_frame(X) and (self.wrap or self.scale is not None))

    def _read(self, context: Context, X: Rows, y: Any, weights: Array | None) -> Problem:
        if self._is_precomputed or not self._takes_encoder(X):
            return super()._read(context, X, y, weights)
        settings = {Option.SCALE: 1, **self._options(), **self._gamma_option(None, None)}
        validate_data(self, X, y, skip_check_array=True)
        columns, labels = columns_of(X), as_labels(y)
        self.shape_fit_, self._is_sparse = (len(labels), len(columns)), False
        label = "y" if getattr(y, "name", None) is None else str(y.name)
        while label in columns:  # As when y is a later value of one of them.
            label += "_"
        entries = [(Setting.LABEL, label, None), *column_settings(vars(self), columns)]
        if has_numbers := are_numbers(labels):
            self._codec = self._choose_codec(labels[~np.isnan(labels)], y)
            options = self._make_options(context, settings)
            column = self._codec.encode(labels)
        else:
            options, column = make_options(context, settings), labels
            entries += ring_settings(vars(self).get("ring"))
        data = encode(context, lib.csvm_frame_encode, {label: column, **columns}, entries, options)
        if not has_numbers:
            self._codec = codec_of_data(context, options, data)
        return Problem(context, data, options, source_rows(data))

    def _batches(self, context: Context, X: Rows, scratch: int) -> Iterator[tuple[Handle, int]]:
        if not (self._fitted.columns or self._is_precomputed) and needs_encoder(X):
            raise ValueError(
                "X has gaps (NaN) or words, but the training frame was plain numbers, and so was"
                " taken as an array: fit with scale=True to have it encoded"
            )
        return super()._batches(context, X, scratch)

    def predict_angle(self, X: Rows) -> Array:
        """The direction, finer than a class: an angle, or with no period a place on the ring."""
        return self._predict(X, "angles")

    def transform_to_plane(self, X: Rows) -> Array:
        """Each row's point. Class c of r owns the directions from 2 pi c / r, anticlockwise."""
        return self._predict(X, "points")

    @available_if(has_probabilities)
    def predict_arc(self, X: Rows, coverage: float = 0.9) -> Array:
        """The first and last class, in ring order, of an arc that holds the truth this often."""
        return self._predict(X, "arcs", coverage, self._decode)

    def _decode(self, numbers: Array) -> Array:
        """A method, so that an unfitted estimator says so before it is asked for its codec."""
        return self._codec.decode(numbers)

    @property
    def _ring(self) -> Ring:
        if not (ring := self._fitted.ring):
            raise AttributeError("this model of one against all was saved without a ring")
        return Ring(ring, self._codec, self._model)

    @property
    def ring_(self) -> Array:
        """The classes in ring order."""
        return self._decode(self._ring.numbers)

    @property
    def period_(self) -> float | None:
        return self._ring.period

    def _truth(self, X: Rows, y: Any) -> Array:
        """The library's numbers for y. The encoder makes NaN of a gap or a code for one."""
        labels = np.ravel(y)
        if not self._model.columns:
            return self._codec.encode(labels)
        column = self._codec.encode(labels) if are_numbers(labels) else labels
        return labels_of(self._encode(Context(is_quiet=True), X, column))

    def _score(self, score: int, X: Rows, y: Any, sample_weight: Any = None) -> float:
        found, truth = self._predict(X, SCORED_BY.get(score, "labels")), self._truth(X, y)
        if self._model.columns:
            known = ~np.isnan(truth)
            found, truth = found[known], truth[known]
            if sample_weight is not None:
                sample_weight = per_row("sample_weight", sample_weight, len(known))[known]
        return self._ring.score(score, truth, found, sample_weight)
