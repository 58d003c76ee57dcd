"""What the classifiers share. The library orders classes as LIBSVM does, and scikit-learn sorts."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.metaestimators import available_if

from circsvm._base import BaseSVM, Problem, number
from circsvm._header import lib
from circsvm._native import Array, Model, Rows

ClassWeight: TypeAlias = Mapping[Any, float] | str | None


def has_probabilities(estimator: "BaseClassifier") -> bool:
    if not estimator.probability:
        raise AttributeError("this needs probability=True")
    return True


class BaseClassifier(ClassifierMixin, BaseSVM):
    classes_: Array

    def _adopt(self, model: Model) -> None:
        super()._adopt(model)
        labels = self._codec.decode(model.labels)
        self._order = np.argsort(labels)  # The library's class for each of classes_.
        self.classes_ = labels[self._order]

    def _weigh_classes(self, problem: Problem, classes: Array) -> dict[float, float]:
        """Takes each row's class, and returns the weights, both by the library's labels."""
        if self.class_weight is None:
            return {}
        if isinstance(self.class_weight, Mapping):
            labels = self._codec.encode(np.array(list(self.class_weight), dtype=object))
            weights = [number("a class weight", each) for each in self.class_weight.values()]
        elif self.class_weight == "balanced":
            labels, counts = np.unique(classes, return_counts=True)
            weights = list(len(classes) / (len(labels) * counts))
        else:
            raise ValueError(f"class_weight is {self.class_weight!r}, not a dict or 'balanced'")
        for label, weight in zip(labels, weights, strict=True):
            problem.context.call(lib.csvm_options_weigh_class, problem.options, label, weight)
        return dict(zip(labels, weights, strict=True))

    def _class_scores(self, X: Rows) -> Array:
        scores: Array = self._predict(X, "class_scores").take(self._order, axis=1)
        return scores

    @available_if(has_probabilities)
    def predict_proba(self, X: Rows) -> Array:
        """A column for each of classes_. The most probable class need not be the predicted one."""
        return self._predict(X, "probabilities")[:, self._order]

    @available_if(has_probabilities)
    def predict_log_proba(self, X: Rows) -> Array:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self.predict_proba(X)))
