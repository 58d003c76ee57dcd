"""One against one, with scikit-learn's order and signs."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.multiclass import check_classification_targets

from circsvm._base import Problem
from circsvm._classifier import BaseClassifier
from circsvm._labels import Codec, class_codec
from circsvm._native import Array, Rows, copy_of
from circsvm._parameters import flag, one_of


class PairwiseClassifier(BaseClassifier):
    _one_class_left = "Invalid input - all samples with positive weights belong to the same class."

    def _choose_codec(self, labels: Array, y: Any) -> Codec:
        one_of({"ovr": 0, "ovo": 1}, "decision_function_shape", self.decision_function_shape)
        flag("break_ties", self.break_ties)
        check_classification_targets(labels)
        if (labels == labels[0]).all():
            raise ValueError("The number of classes has to be greater than one; got 1 class")
        return class_codec(labels)

    def _describe_classes(self, problem: Problem, weights: Array | None) -> None:
        numbers, classes = np.unique(problem.labels, return_inverse=True)
        if weights is not None and np.ptp(classes[weights > 0]) == 0:
            raise ValueError(self._one_class_left)
        self.class_weight_ = self._weigh_classes(problem, self.class_weight, numbers, classes)

    def predict(self, X: Rows) -> Array:
        """A tie goes to the first of classes_, or with break_ties to the more confident."""
        if self.break_ties and self.decision_function_shape == "ovo":
            raise ValueError("break_ties must be False when decision_function_shape is 'ovo'")
        return self._predict(X, "class_scores", then=self._winners)

    def _winners(self, scores: Array) -> Array:
        scores = self._in_order(scores)
        best: Array = np.argmax(scores if self.break_ties else np.rint(scores, out=scores), axis=1)
        return self.classes_[best]

    def decision_function(self, X: Rows) -> Array:
        """For two classes, positive for the second; else a column for each class, or each pair."""
        if self._fitted.classes > 2 and self.decision_function_shape == "ovr":
            return self._class_scores(X)
        pairs, signs = self._pairs()
        values = self._predict(X, "values", then=lambda found: found[:, pairs] * signs * self._sign)
        return values[:, 0] if len(pairs) == 1 else values

    @property
    def _sign(self) -> int:
        """A pair's value is positive for its first class, unless it is the only pair."""
        return -1 if self._fitted.classes == 2 else 1

    def _pairs(self) -> tuple[Array, Array]:
        """For each pair of classes_, the library's output, and -1 if that has the two swapped."""
        count = self._fitted.classes
        upper = np.triu_indices(count, 1)
        outputs = np.zeros((count, count), int)
        outputs[upper] = np.arange(len(upper[0]))
        first, second = (self._order[side] for side in upper)
        return (outputs + outputs.T)[first, second], np.sign(second - first)

    def _support_classes(self) -> Array:
        """In the library's order of support vectors, and its numbers for classes."""
        counts = copy_of(self._fitted.parts.class_support, self._model.classes)
        return np.repeat(np.arange(len(counts)), counts)

    def _support_order(self) -> Array:
        own = self._support_classes()
        return np.argsort(np.argsort(self._order)[own], kind="stable")

    def _other_classes(self) -> tuple[Array, Array]:
        """Each support vector's class, and the other one of each of its coefficients."""
        own = np.repeat(np.arange(self._fitted.classes), self.n_support_)
        columns = np.arange(self._model.classes - 1)[:, None]
        return own, columns + (columns >= own)

    def _dual_coefficients(self) -> Array:
        own, other = self._other_classes()
        their_own, their_other = self._order[own], self._order[other]
        columns = their_other - (their_other > their_own)
        sizes = np.abs(self._model.coefficients()[columns, self._support_order()])
        return np.asarray(sizes * np.sign(other - own) * self._sign)

    def _weights(self) -> Rows:
        own, other = self._other_classes()
        first, second = np.minimum(own, other), np.maximum(own, other)
        pairs = first * (2 * self._model.classes - first - 3) // 2 + second - 1
        vectors = np.broadcast_to(np.arange(len(own)), pairs.shape)
        entries = self._dual_coefficients().ravel(), (pairs.ravel(), vectors.ravel())
        return sparse.csr_matrix(entries, (self._model.outputs, len(own))) @ self.support_vectors_

    @property
    def n_support_(self) -> Array:
        return copy_of(self._fitted.parts.class_support, self._model.classes)[self._order]

    @property
    def intercept_(self) -> Array:
        pairs, signs = self._pairs()
        return np.asarray(super().intercept_[pairs] * signs * self._sign)

    @property
    def n_iter_(self) -> Any:
        return self._from_training(self._fitted.steps, 1)[self._pairs()[0]]

    @property
    def probA_(self) -> Array:
        slopes = copy_of(self._fitted.parts.sigmoid_a, self._model.outputs)
        return slopes[self._pairs()[0]] if len(slopes) else slopes

    @property
    def probB_(self) -> Array:
        offsets = copy_of(self._fitted.parts.sigmoid_b, self._model.outputs)
        pairs, signs = self._pairs()
        return offsets[pairs] * signs if len(offsets) else offsets
