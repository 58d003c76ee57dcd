"""Fixtures for the comparison with LIBSVM. Every test runs in an empty folder of its own."""

import sys
from pathlib import Path

import pytest

pytest.register_assert_rewrite("agreement", "programs")

from binding import Library, bind_to_our_library  # noqa: E402
from programs import ROOT  # noqa: E402

# Python would take the libsvm.so at the top of the checkout for the package `libsvm`.
sys.path[:] = [folder for folder in sys.path if Path(folder).resolve() != ROOT]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def stock():
    """LIBSVM 3.37."""
    return Library("libsvm")


@pytest.fixture(scope="session")
def ours(tmp_path_factory):
    return Library(bind_to_our_library(tmp_path_factory.mktemp("binding")))
