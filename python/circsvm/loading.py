"""Model files, from svm-train, svm-grid, LIBSVM or an estimator's save()."""

from typing import Any

from circsvm._base import BaseSVM
from circsvm._header import Type, lib
from circsvm._labels import Codec, Words, codec_of_model
from circsvm._native import FilePath, Model, ring_labels
from circsvm._parameters import KERNELS, name_of
from circsvm.circular import METHODS, CircularSVC, CircularSVR
from circsvm.svm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

PLAIN = {estimator._type: estimator for estimator in (SVC, NuSVC, OneClassSVM, SVR, NuSVR)}


def estimator_for(model: Model, codec: Codec) -> BaseSVM:
    has_angles = model.ring and lib.csvm_ring_period(model.ring) and not isinstance(codec, Words)
    if model.type == Type.CIRCULAR_SVR and has_angles:
        return CircularSVR()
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
        return {**known, "period": period, "sectors": lib.csvm_ring_size(model.ring)}
    return {**known, "ring": codec.decode(ring_labels(model.ring)).tolist()}


def load_model(path: FilePath) -> Any:
    """A fitted estimator of the model's type, whose column j is the file's feature j + 1.

    A file does not record C or the training rows, so set the parameters anew before any refit.
    """
    model = Model.load(path)
    if lib.csvm_model_column(model.handle, 0):
        raise ValueError(f"{path} was trained on a table, and needs one: use svm-predict")
    codec = codec_of_model(model)
    estimator = estimator_for(model, codec)
    estimator._codec = codec
    estimator._adopt(model)
    known = recorded_parameters(model, codec)
    parameters = estimator.get_params()
    return estimator.set_params(**{name: known[name] for name in known if name in parameters})
