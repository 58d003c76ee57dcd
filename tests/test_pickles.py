"""Pickles of version 0.1.0 open, predict the same, and can be cloned and fitted again."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from programs import ROOT
from sklearn.base import clone

import circsvm

# The rows; and by name, each estimator's pickle, its labels, and its answers for the first rows.
STORED = pickle.loads((ROOT / "tests/data/pickles/0.1.0.pickle").read_bytes())
X = np.array(STORED["rows"])


@pytest.mark.parametrize("name", STORED["estimators"])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_an_old_pickle(name):
    pickled, labels, answers = STORED["estimators"][name]
    old = pickle.loads(pickled)
    for estimator in (old, pickle.loads(pickle.dumps(old))):
        for method, expected in answers.items():
            found = getattr(estimator, method)(X[: len(expected)])
            if found.dtype.kind == "f":
                assert_allclose(found, expected, rtol=1e-9, atol=1e-9, err_msg=method)
            else:
                assert_array_equal(found, expected)
    cloned = clone(old).fit(X, labels)
    assert_array_equal(old.fit(X, labels).predict(X), cloned.predict(X))


def test_an_old_scorer():
    assert pickle.loads(STORED["scorer"]) == circsvm.neg_circular_mae
