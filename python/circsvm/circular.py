"""Estimators for labels on a ring."""

from collections.abc import Mapping
from typing import Any, ClassVar

from sklearn.base import RegressorMixin
from sklearn.utils.metaestimators import available_if

from circsvm._base import BaseSVM, Kernel, Problem, Self
from circsvm._classifier import BaseClassifier, ClassWeight, has_probabilities
from circsvm._header import Score, Type, lib
from circsvm._labels import Codec, Numbers, RingLike, ring_codec
from circsvm._native import Array, Rows, as_doubles
from circsvm._parameters import one_of
from circsvm._recoding import codec_if_recoded
from circsvm._ring import Ring

METHODS = {
    "csvm": Type.CIRCULAR,
    "binary_relevance": Type.BINARY_RELEVANCE,
    "adjacent": Type.CIRCULAR_ADJACENT,
    "regression": Type.CIRCULAR_SVR,
    "one_vs_one": Type.C_SVC,
    "one_vs_all": Type.ONE_VS_ALL,
}


class RingEstimator(BaseSVM):
    __metadata_request__fit: ClassVar = {"groups": True}

    def fit(
        self: Self, X: Rows, y: Any = None, sample_weight: Any = None, groups: Any = None
    ) -> Self:
        """`sample_weight` multiplies C for each row. Calibration keeps `groups` whole."""
        return self._train(self._pose(X, y, sample_weight, groups))

    def predict_angle(self, X: Rows) -> Array:
        """The direction, finer than a class: an angle, or with no period a place on the ring."""
        return self._predict(X, "angles")

    def transform_to_plane(self, X: Rows) -> Array:
        """Each row's point. Class c of r owns the directions from 2 pi c / r, anticlockwise."""
        return self._predict(X, "points")

    @available_if(has_probabilities)
    def predict_arc(self, X: Rows, coverage: float = 0.9) -> Array:
        """The first and last class, in ring order, of an arc that holds the truth this often."""
        return self._decode(self._predict(X, "arcs", coverage))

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

    def _score(self, score: int, X: Rows, y: Any, sample_weight: Any = None) -> float:
        found = self._predict(X, "angles" if score == Score.ANGULAR_ERROR else "labels")
        return self._ring.score(score, y, found, sample_weight)


class CircularSVC(RingEstimator, BaseClassifier):
    """Classification on a ring, where a near miss costs less than a far one.

    method: "csvm", the circular SVM; "binary_relevance"; "adjacent", the circular SVM with two
        constraints; "regression" on the cosine and sine; or a baseline that ignores the order,
        "one_vs_one" or "one_vs_all".
    ring: the labels in ring order, or "compass8", "compass16", "weekdays" or "months". The default
        is the whole numbers from 0 or 1 up, or equal steps that complete 360.
    period, sectors: labels are angles modulo `period`, to be binned into this many classes.
    probability: also fit what predict_proba and predict_arc need.
    folds: "blocked" or "shuffled", for that calibration; by default contiguous within each class.

    The other parameters are those of SVC.
    """

    def __init__(
        self,
        *,
        method: str = "csvm",
        ring: RingLike = None,
        period: float | None = None,
        sectors: int | None = None,
        C: float = 1.0,
        kernel: Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        folds: str | None = None,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: ClassWeight = None,
        verbose: bool = False,
        max_iter: int = -1,
        random_state: Any = None,
    ) -> None:
        self._keep(locals())

    @property
    def _type(self) -> int:  # type: ignore[override]
        return int(one_of(METHODS, "method", self.method))

    def _options(self) -> dict[int, float]:
        if self.ring is not None and (self.period is not None or self.sectors is not None):
            raise ValueError("ring= lists the classes, so it cannot go with period= or sectors=")
        return super()._options()

    def _choose_codec(self, labels: Array, y: Any, weights: Array | None) -> Codec:
        if codec := codec_if_recoded(y, self.ring, self.period, self.sectors):
            return codec
        is_continuous = labels.dtype.kind == "f" and (labels % 1).any()
        if self.period is None and is_continuous and "." not in str(self.ring):
            raise ValueError("the target is continuous: if it holds angles, give period=")
        return ring_codec(self.ring, labels)

    def _describe_classes(self, problem: Problem, labels: Array, weights: Array | None) -> None:
        context, options = problem.context, problem.options
        self._codec.name(context, problem.data)
        self._codec.set_ring(context, options)
        made = context.make(lib.csvm_ring_new, lib.csvm_ring_free, options, problem.data)
        lib.csvm_options_copy_ring(options, made)  # The baselines would not look for one.
        ring = Ring(made, self._codec)
        self._codec = ring.codec
        if self.class_weight is not None:
            places = ring.places(ring.codec.encode(labels))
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
        return self._decode(self._predict(X, "labels"))

    def decision_function(self, X: Rows) -> Array:
        """A score for each of classes_, which is greatest for the predicted one."""
        return self._class_scores(X)

    def score(self, X: Rows, y: Any, sample_weight: Any = None) -> float:
        """The share of rows in the right class, or sector."""
        return self._score(Score.ACCURACY, X, y, sample_weight)


class CircularSVR(RegressorMixin, RingEstimator):
    """Regression of an angle, by an epsilon-SVR on its cosine and one on its sine.

    period: of the angles, such as 360, 24 or 2 pi. It must be given.
    probability, folds, sectors: as for CircularSVC; only predict_arc uses them.

    The other parameters are those of SVR.
    """

    _type = Type.CIRCULAR_SVR

    def __init__(
        self,
        *,
        period: float | None = None,
        sectors: int | None = None,
        C: float = 1.0,
        epsilon: float = 0.1,
        kernel: Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        folds: str | None = None,
        tol: float = 1e-3,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
        random_state: Any = None,
    ) -> None:
        self._keep(locals())

    def _choose_codec(self, labels: Array, y: Any, weights: Array | None) -> Codec:
        if self.period is None:
            raise ValueError("give period=, such as 360 for degrees or 2 * pi for radians")
        return super()._choose_codec(labels, y, weights)

    def predict(self, X: Rows) -> Array:
        """Angles from 0 up to the period."""
        return self.predict_angle(X)

    def score(self, X: Rows, y: Any, sample_weight: Any = None) -> float:
        """1 - (mean angular error) / (a quarter turn): 1 is perfect, and 0 is chance."""
        error = self._score(Score.ANGULAR_ERROR, X, y, sample_weight)
        return 1 - 4 * error / float(lib.csvm_ring_period(self._model.ring))
