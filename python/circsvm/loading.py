"""Model files, from svm-train, svm-grid, LIBSVM or an estimator's save()."""

from typing import Any

import numpy as np

from circsvm._base import BaseSVM
from circsvm._header import Type, lib
from circsvm._labels import Codec, Words, codec_of_model
from circsvm._native import FilePath, Model, ring_labels
from circsvm._parameters import KERNELS, METHODS, name_of
from circsvm.circular import CircularSVC, CircularSVR
from circsvm.forecast import CircularForecaster
from circsvm.svm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

PLAIN = {estimator._type: estimator for estimator in (SVC, NuSVC, OneClassSVM, SVR, NuSVR)}


def estimator_for(model: Model, codec: Codec) -> BaseSVM:
    if ahead := model.names(lib.csvm_model_ahead):
        return CircularForecaster(label=model.columns[0], ahead=ahead)
    has_angles = model.ring and lib.csvm_ring_period(model.ring) and not isinstance(codec, Words)
    if model.type == Type.CIRCULAR_SVR and has_angles:
        return CircularSVR()
    if lib.csvm_model_predicts_angles(model.handle):
        return CircularSVR(method=name_of(METHODS, model.type))
    method = name_of(METHODS, model.type)
    if method and (model.ring or model.type not in PLAIN):
        return CircularSVC(method=method)
    return PLAIN[model.type]()


def recorded_parameters(model: Model, codec: Codec) -> dict[str, Any]:
    parts = model.parts
    known = {
        "kernel": name_of(KERNELS, parts.kernel),
        "degree": parts.degree,
        "gamma": parts.gamma,
        "coef0": parts.coef0,
        "probability": bool(lib.csvm_model_is_calibrated(model.handle)),
    }
    if not model.ring:
        return known
    if (period := lib.csvm_ring_period(model.ring)) and not isinstance(codec, Words):
        is_cut = not lib.csvm_model_predicts_angles(model.handle)
        return {
            **known,
            "period": period,
            "sectors": lib.csvm_ring_size(model.ring) if is_cut else None,
        }
    return {**known, "ring": codec.decode(ring_labels(model.ring)).tolist()}


def load_model(path: FilePath) -> Any:
    """A fitted estimator of the model's type.

    A table's model finds a DataFrame's columns by name. For any other, column j is feature j + 1.
    A file does not record C or the training rows, so set the parameters anew before any refit.
    """
    model = Model.load(path)
    codec = codec_of_model(model)
    estimator = estimator_for(model, codec)
    estimator._codec = codec
    estimator._adopt(model)
    if model.columns:
        estimator.feature_names_in_ = np.array(list(dict.fromkeys(model.columns[1:])), object)
        estimator.n_features_in_ = len(estimator.feature_names_in_)
    known = recorded_parameters(model, codec)
    parameters = estimator.get_params()
    return estimator.set_params(**{name: known[name] for name in known if name in parameters})
