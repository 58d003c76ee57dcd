"""What the estimators for labels on a ring share: frames, the ring, and angles."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, TypeAlias

import numpy as np
from sklearn.utils import column_or_1d
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import validate_data

from circsvm._auto import chosen_parameters, importances, run_auto, validation_results
from circsvm._base import BaseSVM, Problem, Self
from circsvm._classifier import has_probabilities
from circsvm._context import Context, Handle
from circsvm._frames import (
    Columns,
    Entry,
    column_settings,
    columns_of,
    encode,
    is_data_frame,
    needs_encoder,
    source_rows,
)
from circsvm._header import Option, Setting, Trait, lib, struct
from circsvm._labels import (
    Codec,
    Numbers,
    are_numbers,
    codec_of_data,
    in_own_spelling,
    ring_codec,
    ring_settings,
)
from circsvm._native import Array, Model, Rows, labels_of, make_options, per_row
from circsvm._parameters import METHODS, flag, kernel_kind, one_of, options_for
from circsvm._ring import SCORED_BY, Ring

Angles: TypeAlias = Mapping[Any, float | str | Sequence[str]] | None
Names: TypeAlias = str | Sequence[Any] | None
Blend: TypeAlias = Sequence[tuple[str, float, float]] | None

COLUMN_PARAMETERS = ("angles", "missing", "words", "real", "features", "ignore", "time")
AUTO_ATTRIBUTES = ("best_params_", "cv_results_", "cv_score_", "feature_importances_")
BlendPart = struct("csvm_blend_part")


def as_labels(y: Any) -> Array:
    return np.asarray(column_or_1d(np.asarray(y), warn=True))


class OnRing(BaseSVM):
    _usual_method: str

    def _options(self) -> dict[int, float]:
        """What is left unset, auto=True chooses."""
        options = options_for(vars(self))
        method = one_of(METHODS, "method", self.method or self._usual_method)
        if self.method is not None or not flag("auto", self.auto):
            options[Option.TYPE] = method
        if self.auto:
            usual = options_for(self._defaults() | {"cache_size": None})
            options = dict(options.items() - usual.items())
        if self.budget is not None and not self.auto:
            raise ValueError("budget= needs auto=True")
        if self.folds != "shuffled" and lib.csvm_type_has(method, Trait.IS_ADDED):
            options.pop(Option.SEED, None)  # To the library, a seed would ask for shuffled folds.
        return options

    def _choose_codec(self, labels: Array, y: Any) -> Codec:
        return ring_codec(self.ring, labels, self.period)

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
        if isinstance(gamma, str) and (X is None or self.scale or self.auto):
            one_of({"auto": 0, "scale": 1}, "gamma", gamma)
            return {}
        present = X if weights is None or weights.all() else X[weights > 0]
        return {Option.GAMMA: self._gamma_for(present, gamma)}

    def _takes_encoder(self, X: Rows) -> bool:
        if any(getattr(self, name) is not None for name in COLUMN_PARAMETERS):
            return True
        return needs_encoder(X) or (
            is_data_frame(X) and (self.auto or self.wrap or self.scale is not None)
        )

    def _read(self, context: Context, X: Rows, y: Any, weights: Array | None) -> Problem:
        if self._is_precomputed or not self._takes_encoder(X):
            return super()._read(context, X, y, weights)
        validate_data(self, X, y, skip_check_array=True)
        columns = columns_of(X)
        self._column_names = list(columns)
        label = "y" if getattr(y, "name", None) is None else str(y.name)
        while label in columns:  # As when y is a later value of one of them.
            label += "_"
        labels = as_labels(y)
        problem = self._read_columns(context, {label: labels, **columns}, label, y, [])
        self._codec = in_own_spelling(self._codec, problem.labels, problem.of_its_rows(labels))
        return problem

    def _read_columns(
        self, context: Context, columns: Columns, label: str, y: Any, entries: list[Entry]
    ) -> Problem:
        """The label's column is an array. If it has text, the library says what that means."""
        settings = {Option.SCALE: 1, **self._options(), **self._gamma_option(None, None)}
        labels = columns[label]
        self.shape_fit_, self._is_sparse = (len(labels), self.n_features_in_), False
        entries = [(Setting.LABEL, label, None), *column_settings(vars(self), columns), *entries]
        if has_numbers := are_numbers(labels):
            self._codec = self._choose_codec(labels[~np.isnan(labels)], y)
            options = self._make_options(context, settings)
            columns = {**columns, label: self._codec.encode(labels)}
        else:
            options = make_options(context, settings)
            entries += ring_settings(self.ring)
        data = encode(context, lib.csvm_frame_encode, columns, entries, options)
        if not has_numbers:
            self._codec = (
                Numbers(np.dtype(np.int64))
                if self.ring is None
                else codec_of_data(context, options, data)
            )
        return Problem(context, data, options, source_rows(data))

    def _pose(self, X: Rows, y: Any, sample_weight: Any, groups: Any = None) -> Problem:
        problem = super()._pose(X, y, sample_weight, groups)
        for kernel, gamma, cost in self.blend or ():
            part = BlendPart(
                kernel=kernel_kind("a kernel of blend", kernel), gamma=gamma, cost=cost
            )
            problem.context.call(lib.csvm_options_blend, problem.options, part)
        return problem

    def _learn(self, problem: Problem) -> Handle:
        for name in AUTO_ATTRIBUTES:
            self.__dict__.pop(name, None)
        if not self.auto:
            return super()._learn(problem)
        model, summary = run_auto(problem)
        self.best_params_, self.cv_results_ = (
            chosen_parameters(summary),
            validation_results(summary),
        )
        scores = self.cv_results_["score"]
        self.cv_score_ = scores if "ahead" in self.cv_results_ else float(scores[0])
        if lib.csvm_summary_columns(summary):
            names = None if problem.rows is None else self._column_names
            self.feature_importances_ = importances(summary, names, self.n_features_in_)
        return model

    def _adopt(self, model: Model) -> None:
        if model.ring:
            self._codec = Ring(model.ring, self._codec, model).codec
        super()._adopt(model)

    @property
    def _ring(self) -> Ring:
        if not (ring := self._fitted.ring):
            raise AttributeError("this model of one against all was saved without a ring")
        return Ring(ring, self._codec, self._model)

    @property
    def ring_(self) -> Array:
        """The classes in ring order."""
        ring = self._ring
        return ring.codec.decode(ring.numbers)

    @property
    def period_(self) -> float | None:
        return self._ring.period


class RingEstimator(OnRing):
    __metadata_request__fit: ClassVar = {"groups": True}

    def fit(
        self: Self, X: Rows, y: Any = None, sample_weight: Any = None, groups: Any = None
    ) -> Self:
        """`sample_weight` multiplies C for each row. Folds keep each of `groups` whole."""
        return self._train(self._pose(X, y, sample_weight, groups))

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
        """The two ends, in ring order, of an arc that holds the truth this often."""
        return self._predict(X, "arcs", coverage, self._decode)

    def _decode(self, numbers: Array) -> Array:
        """A method, so that an unfitted estimator says so before it is asked for its codec."""
        return self._codec.decode(numbers)

    def _truth(self, X: Rows, y: Any) -> Array:
        """The library's numbers for y. The encoder makes NaN of a gap or a code for one."""
        labels = np.ravel(y)
        if not self._model.columns:
            return self._codec.encode(labels)
        column = self._codec.encode(labels) if are_numbers(labels) else labels
        return labels_of(self._encode(Context(is_quiet=True), X, column))

    def _scored_by(self, score: int) -> str:
        return SCORED_BY.get(score, "labels")

    def _score(self, score: int, X: Rows, y: Any, sample_weight: Any = None) -> float:
        found, truth = self._predict(X, self._scored_by(score)), self._truth(X, y)
        if self._model.columns:
            known = ~np.isnan(truth)
            found, truth = found[known], truth[known]
            if sample_weight is not None:
                sample_weight = per_row("sample_weight", sample_weight, len(known))[known]
        return self._ring.score(score, truth, found, sample_weight)
