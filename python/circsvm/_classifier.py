"""What the classifiers share. The library orders classes as LIBSVM does, and scikit-learn sorts."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.metaestimators import available_if

from circsvm._base import BaseSVM, Problem
from circsvm._header import lib
from circsvm._native import Array, Model, Rows
from circsvm._parameters import number

ClassWeight: TypeAlias = Mapping[Any, float] | str | None


def has_probabilities(estimator: "BaseClassifier") -> bool:
    is_asked = estimator.probability and estimator.probability != "deprecated"
    if not (is_asked or getattr(estimator, "auto", False)):
        raise AttributeError("this needs probability=True")
    return True


class BaseClassifier(ClassifierMixin, BaseSVM):
    classes_: Array

    def _adopt(self, model: Model) -> None:
        super()._adopt(model)
        labels = self._codec.decode(model.labels)
        self._order = np.argsort(labels)  # The library's class for each of classes_.
        self.classes_ = labels[self._order]

    def _weigh_classes(
        self, problem: Problem, given: ClassWeight, numbers: Array, classes: Array
    ) -> Array:
        """Takes the library's number for each class, and each row's class. Returns the weights."""
        if given is None:
            return np.ones(len(numbers))
        if isinstance(given, Mapping):
            weights = self._listed_weights(given, numbers)
        elif isinstance(given, str) and given == "balanced":
            counts = np.bincount(classes, minlength=len(numbers))
            weights = len(classes) / (np.count_nonzero(counts) * np.maximum(counts, 1))
        else:
            raise ValueError(f"class_weight is {given!r}, not a dict or 'balanced'")
        for each in np.unique(classes):
            weigh = lib.csvm_options_weigh_class
            problem.context.call(weigh, problem.options, numbers[each], weights[each])
        return weights

    def _listed_weights(self, listed: Mapping[Any, float], numbers: Array) -> Array:
        """As in scikit-learn, a key may be no class, as in a fold, if every class has a key."""
        labels = self._codec.decode(numbers).tolist()
        strays = [key for key in listed if key not in labels]
        if strays and len(listed) - len(strays) < len(labels):
            raise ValueError(f"class_weight has {strays}, which are not among the classes {labels}")
        return np.array([number("a class weight", listed.get(label, 1)) for label in labels])

    def _in_order(self, columns: Array) -> Array:
        """From the library's order of classes to that of classes_."""
        return columns.take(self._order, axis=1)

    def _class_scores(self, X: Rows) -> Array:
        return self._predict(X, "class_scores", then=self._in_order)

    @available_if(has_probabilities)
    def predict_proba(self, X: Rows) -> Array:
        """A column for each of classes_. The most probable class need not be the predicted one."""
        if not lib.csvm_model_is_calibrated(self._fitted.handle):
            raise NotFittedError(
                "predict_proba is not available when fitted with probability=False"
            )
        return self._predict(X, "probabilities", then=self._in_order)

    @available_if(has_probabilities)
    def predict_log_proba(self, X: Rows) -> Array:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self.predict_proba(X)))
