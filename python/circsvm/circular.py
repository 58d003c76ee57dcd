"""Estimators for labels on a ring."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, TypeAlias

from sklearn.base import RegressorMixin

from circsvm._base import Kernel, Problem
from circsvm._classifier import BaseClassifier, ClassWeight
from circsvm._header import Score, lib
from circsvm._labels import Codec, Numbers, RingLike, are_numbers, ring_codec
from circsvm._native import Array, Rows, as_doubles
from circsvm._on_ring import RingEstimator
from circsvm._recoding import codec_if_recoded
from circsvm._ring import Ring

Angles: TypeAlias = Mapping[Any, float | str | Sequence[str]] | None
Names: TypeAlias = str | Sequence[Any] | None


class CircularSVC(RingEstimator, BaseClassifier):
    """Classification on a ring, where a near miss costs less than a far one.

    method: "csvm", the circular SVM; "binary_relevance"; "adjacent", the circular SVM with two
        constraints; "regression" on the cosine and sine; or a baseline that ignores the order,
        "one_vs_one" or "one_vs_all".
    ring: the labels in ring order, or "compass8", "compass16", "weekdays" or "months". The default
        is the whole numbers from 0 or 1 up, or equal steps that complete 360.
    period, sectors: labels are angles modulo `period`, to be binned into this many classes.
    probability: also fit what predict_proba and predict_arc need.
    folds: "blocked", "shuffled" or "forward", for that calibration. By default they are contiguous.
    gap: between the training and test rows of such a fold: a number of rows, or a timedelta.

    wrap: every angle is a real direction, even one that looks like a code, a calm or another unit.

    A DataFrame with words or gaps, or any with `wrap` or one of these, is read as a table is:
    angles: the columns that are angles, as in {"hour": 24, "wd": "compass16"}.
    missing: more codes for a gap: for all columns, or as {"wind": [0, 999]}. The label's column
        has y's name, or "y".
    words, real: columns of numbers that are categories; columns in which no value is a code.
    scale: each feature to [-1, 1]. By default such frames are scaled, and arrays are not.

    The other parameters are those of SVC, and None stands for SVC's default.
    """

    _usual_method = "csvm"

    def __init__(
        self,
        *,
        method: str | None = None,
        ring: RingLike = None,
        period: float | None = None,
        sectors: int | None = None,
        angles: Angles = None,
        missing: Any = None,
        words: Names = None,
        real: Names = None,
        wrap: bool = False,
        scale: bool | None = None,
        C: float | None = None,
        kernel: Kernel | None = None,
        degree: int = 3,
        gamma: float | str | None = None,
        coef0: float = 0.0,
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
        return ring_codec(self.ring, labels, self.period)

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

    period: of the angles, such as 360, 24 or 2 pi. It must be given.
    method: "regression", or another of CircularSVC's.

    `epsilon` is SVR's, and the other parameters are those of CircularSVC.
    """

    _usual_method = "regression"

    def __init__(
        self,
        *,
        method: str | None = None,
        period: float | None = None,
        sectors: int | None = None,
        angles: Angles = None,
        missing: Any = None,
        words: Names = None,
        real: Names = None,
        wrap: bool = False,
        scale: bool | None = None,
        C: float | None = None,
        epsilon: float | None = None,
        kernel: Kernel | None = None,
        degree: int = 3,
        gamma: float | str | None = None,
        coef0: float = 0.0,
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
        if self.period is None:
            raise ValueError("give period=, such as 360 for degrees or 2 * pi for radians")
        return super()._options()

    def predict(self, X: Rows) -> Array:
        """Angles, in the range that the labels used."""
        return self.predict_angle(X)

    def score(self, X: Rows, y: Any, sample_weight: Any = None) -> float:
        """1 - (mean angular error) / (a quarter turn): 1 is perfect, and 0 is chance."""
        error = self._score(Score.ANGULAR_ERROR, X, y, sample_weight)
        return 1 - 4 * error / float(lib.csvm_ring_period(self._model.ring))
