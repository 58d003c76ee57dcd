"""Fixtures for the comparison with LIBSVM. Every test runs in an empty folder of its own."""

import signal

import pytest

pytest.register_assert_rewrite("agreement", "programs")

from binding import Library, bind_to_our_library  # noqa: E402

# A shell's background jobs ignore Ctrl-C, and then so would the tests that send it.
signal.signal(signal.SIGINT, signal.default_int_handler)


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
