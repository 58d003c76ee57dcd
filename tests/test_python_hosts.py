"""The package in the processes that users have: other allocators, forks, and limits on memory."""

import os
import sys
from textwrap import dedent

import pytest
import threadpoolctl
from programs import compile_client, quoted, run

from circsvm._context import Context
from circsvm._header import lib

PRELUDE = """
import os, pickle, re, numpy as np, circsvm
from scipy import sparse
random = np.random.default_rng(0)

def megabytes(name):
    return int(re.search(rf"{name}:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024

def peak_of(work):
    '''In MB, beyond what the process held before and any array that the work returns.'''
    open("/proc/self/clear_refs", "w").write("5")
    before, result = megabytes("VmRSS"), work()
    return megabytes("VmHWM") - before - getattr(result, "nbytes", 0) / 2**20
"""


def printed(code, **environment):
    arguments = f"-W ignore -c {quoted(PRELUDE + dedent(code))}"
    return run(sys.executable, arguments, env=os.environ | environment).stdout


def test_pickling_under_another_allocator_and_fitting_after_a_fork():
    allocator = compile_client("other_allocator.c", "-shared -fPIC -fno-builtin")
    code = """
        X = random.normal(size=(3000, 4))
        fitted = pickle.loads(pickle.dumps(circsvm.SVC().fit(X, X[:, 0] > 0)))
        if os.fork() == 0:
            again = circsvm.SVC().fit(X, X[:, 0] > 0)
            os._exit(0 if (again.predict(X) == fitted.predict(X)).all() else 1)
        print(os.wait()[1], fitted.predict([[2, 0, 0, 0]]))
    """
    assert printed(code, LD_PRELOAD=str(allocator), OMP_NUM_THREADS="2") == "0 [ True]\n"


@pytest.mark.parametrize("user_api", [None, "openmp"])
def test_threadpoolctl_limits_the_threads(user_api):
    usual = lib.csvm_context_threads(Context())
    with threadpoolctl.threadpool_limits(1, user_api):
        assert lib.csvm_context_threads(Context()) == 1
    assert lib.csvm_context_threads(Context()) == usual


def test_arrays_are_read_where_they_lie():
    """Each input is about 100 MB, so a copy of it would show."""
    code = """
        X = random.random((1_000_000, 24), np.float32)
        votes = circsvm.SVC().fit(X[:40], np.arange(40) % 8)
        angles = circsvm.CircularSVR(period=1).fit(X[:40], X[:40, 0])
        half = X[:500_000]
        for rows in X, np.asfortranarray(X), half.astype(float), sparse.csr_matrix(half):
            print(peak_of(lambda: votes.predict(rows)), peak_of(lambda: angles.predict(rows)))
        wide, sides = X.reshape(-1, 120), np.arange(200_000) % 2
        wide[:, :20] += 3 * sides[:, None]
        print(peak_of(lambda: circsvm.SVC(cache_size=1).fit(wide, sides)))
        kernel = X[:3500].astype(float) @ X[:3500].T
        precomputed = circsvm.SVC(kernel="precomputed", cache_size=10)
        print(peak_of(lambda: precomputed.fit(kernel, X[:3500, 0] > 0.5)))
        print(peak_of(lambda: precomputed.predict(kernel)))
    """
    peaks = list(map(float, printed(code).split()))
    assert len(peaks) == 11
    assert max(peaks) < 60, peaks
