"""Estimators for labels on a ring."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

import numpy as np
from sklearn.base import RegressorMixin

from circsvm._base import Kernel, Problem
from circsvm._classifier import BaseClassifier, ClassWeight
from circsvm._header import Score, lib
from circsvm._labels import Codec, Numbers, RingLike, are_numbers
from circsvm._native import Array, Rows, as_doubles
from circsvm._on_ring import Angles, Blend, Names, RingEstimator
from circsvm._recoding import codec_if_recoded
from circsvm._ring import Ring


class CircularSVC(RingEstimator, BaseClassifier):
    """Classification on a ring, where a near miss costs less than a far one.

    auto: choose whichever of method, kernel, C, gamma, epsilon and widths is None; scale; and fit
        probabilities and arcs. `budget` cuts the search short after about so many seconds.
    method: "csvm", the circular SVM; "binary_relevance"; "least_squares", the same with a squared
        loss; "adjacent", the circular SVM with two constraints; "regression" on the cosine and
        sine; or a baseline that ignores the order, "one_vs_one" or "one_vs_all".
    ring: the labels in ring order, or "compass8", "compass16", "weekdays" or "months". The default
        is the whole numbers from 0 or 1 up, or equal steps that complete 360.
    period, sectors: labels are angles modulo `period`, to be binned into this many classes.
    probability: also fit what predict_proba and predict_arc need.
    folds: "blocked", "shuffled" or "forward", for that calibration. By default they are contiguous.
    gap: between the training and test rows of such a fold: a number of rows, or a timedelta.

    widths: rounds of learning a width for each feature.
    blend, region: for least squares: the (kernel, gamma, C) of fits to average; the most rows that
        one system of equations takes.
    wrap: every angle is a real direction, even one that looks like a code, a calm or another unit.

    A DataFrame is read as a table if it has words or gaps, or with `auto`, `wrap` or any of these:
    features, ignore: the columns to use, or to leave out.
    angles: the columns that are angles, as in {"hour": 24, "wd": "compass16"}.
    missing: more codes for a gap: for all columns, or as {"wind": [0, 999]}. The label's
        column has y's name, or "y".
    words, real: columns of numbers that are categories; columns in which no value is a code.
    time, time_format: a column that orders the rows and cuts the folds; its format, if not ISO.
    scale: each feature to [-1, 1]. By default such frames are scaled, and arrays are not.

    The other parameters are those of SVC, and None stands for SVC's default.

    After auto=True, best_params_ is what it chose, cv_score_ the cross-validated error (the angular
    error with a period, else the circular MAE), and feature_importances_ each column's share.
    """

    _usual_method = "csvm"

    def __init__(
        self,
        *,
        method: str | None = None,
        ring: RingLike = None,
        period: float | None = None,
        sectors: int | None = None,
        auto: bool = False,
        budget: float | None = None,
        features: Names = None,
        ignore: Names = None,
        angles: Angles = None,
        missing: Any = None,
        words: Names = None,
        real: Names = None,
        time: Names = None,
        time_format: str | None = None,
        wrap: bool = False,
        scale: bool | None = None,
        C: float | None = None,
        kernel: Kernel | None = None,
        degree: int = 3,
        gamma: float | str | None = None,
        coef0: float = 0.0,
        widths: int | None = None,
        blend: Blend = None,
        region: int | None = None,
        shrinking: bool = True,
        probability: bool = False,
        folds: str | None = None,
        gap: float | timedelta | None = None,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: ClassWeight = None,
        verbose: bool = False,
        max_iter: int = -1,
        random_state: Any = None,
    ) -> None:
        self._keep(locals())

    def _choose_codec(self, labels: Array, y: Any) -> Codec:
        if codec := codec_if_recoded(y, self.ring, self.period, self.sectors, self.wrap):
            return codec
        is_cut = self.sectors is not None or (self.period is not None and are_numbers(labels))
        if self.ring is not None and is_cut:
            raise ValueError("ring= lists the classes, so it cannot go with period= or sectors=")
        is_continuous = labels.dtype.kind == "f" and (labels % 1).any()
        if self.period is None and is_continuous and "." not in str(self.ring):
            raise ValueError("the target is continuous: if it holds angles, give period=")
        return super()._choose_codec(labels, y)

    def _describe_classes(self, problem: Problem, weights: Array | None) -> None:
        context, options = problem.context, problem.options
        made = context.make(lib.csvm_ring_new, lib.csvm_ring_free, options, problem.data)
        lib.csvm_options_copy_ring(options, made)  # The baselines would not look for one.
        ring = Ring(made, self._codec)
        self._codec = ring.codec
        if self.class_weight is not None:
            places = ring.places(problem.labels[slice(None) if weights is None else weights > 0])
            self._weigh_classes(problem, self._weights_by_class(ring), ring.numbers, places)

    def _weights_by_class(self, ring: Ring) -> ClassWeight:
        """Any angle names its sector."""
        given = self.class_weight
        if isinstance(given, Mapping) and ring.period and isinstance(ring.codec, Numbers):
            centres = ring.numbers[ring.places(as_doubles(list(given)))]
            return dict(zip(centres, given.values(), strict=True))
        return given  # type: ignore[no-any-return]

    def predict(self, X: Rows) -> Array:
        """With a period, the centre of each row's sector."""
        return self._predict(X, "labels", then=self._decode)

    def decision_function(self, X: Rows) -> Array:
        """A score for each of classes_, which is greatest for the predicted one."""
        return self._class_scores(X)

    def score(self, X: Rows, y: Any, sample_weight: Any = None) -> float:
        """The share of rows in the right class, or sector."""
        return self._score(Score.ACCURACY, X, y, sample_weight)


class CircularSVR(RegressorMixin, RingEstimator):
    """Regression of an angle, by an epsilon-SVR on its cosine and one on its sine.

    period: of the angles, such as 360, 24 or 2 pi. It must be given, unless `ring` has one.
    ring: for labels that are words: "compass8", "compass16", or your own with a period.
    method: "regression", or another of CircularSVC's.

    `epsilon` is SVR's, and the other parameters are those of CircularSVC.
    """

    _usual_method = "regression"

    def __init__(
        self,
        *,
        method: str | None = None,
        ring: RingLike = None,
        period: float | None = None,
        sectors: int | None = None,
        auto: bool = False,
        budget: float | None = None,
        features: Names = None,
        ignore: Names = None,
        angles: Angles = None,
        missing: Any = None,
        words: Names = None,
        real: Names = None,
        time: Names = None,
        time_format: str | None = None,
        wrap: bool = False,
        scale: bool | None = None,
        C: float | None = None,
        epsilon: float | None = None,
        kernel: Kernel | None = None,
        degree: int = 3,
        gamma: float | str | None = None,
        coef0: float = 0.0,
        widths: int | None = None,
        blend: Blend = None,
        region: int | None = None,
        shrinking: bool = True,
        probability: bool = False,
        folds: str | None = None,
        gap: float | timedelta | None = None,
        tol: float = 1e-3,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
        random_state: Any = None,
    ) -> None:
        self._keep(locals())

    def _options(self) -> dict[int, float]:
        if self.period is None and not (
            self.ring is not None and Ring.given(np.empty(0), self.ring, None).period
        ):
            raise ValueError("give period=, such as 360 for degrees or 2 * pi for radians")
        return super()._options()

    def _decode(self, numbers: Array) -> Array:
        return numbers

    def predict(self, X: Rows) -> Array:
        """Angles, in the labels' range. With auto=True, labels on an even grid stay on it."""
        return self._predict(X, self._scored_by(Score.ANGULAR_ERROR))

    def _scored_by(self, score: int) -> str:
        is_label = self.auto and self.sectors is None and score == Score.ANGULAR_ERROR
        return "labels" if is_label else super()._scored_by(score)

    def score(self, X: Rows, y: Any, sample_weight: Any = None) -> float:
        """1 - (mean angular error) / (a quarter turn): 1 is perfect, and 0 is chance."""
        error = self._score(Score.ANGULAR_ERROR, X, y, sample_weight)
        return 1 - 4 * error / float(lib.csvm_ring_period(self._model.ring))
