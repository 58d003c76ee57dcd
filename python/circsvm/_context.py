"""Calling the library: its objects' lifetimes, its failures and warnings, and Ctrl-C."""

import os
import sys
import warnings
from collections.abc import Callable, Generator
from ctypes import CFUNCTYPE, byref, c_int, c_void_p, memmove
from typing import Any

from sklearn.exceptions import ConvergenceWarning

from circsvm._header import Cause, Status, callback, lib
from circsvm._spelling import spell

SIGNAL_SECONDS = 0.05  # Each look for a signal takes the GIL, and may have to wait for it.
ERRORS = {Status.IO_ERROR: OSError, Status.NO_MEMORY: MemoryError}
STOPPED_EARLY = (  # scikit-learn's words, by which its users filter this warning.
    "Solver terminated early (max_iter={}).  Consider pre-processing your data with StandardScaler"
    " or MinMaxScaler."
)
TextCallback = callback("csvm_text_callback")
ProgressCallback = CFUNCTYPE(c_int, c_void_p)  # It has no use for the share that is done.


@callback("csvm_speller")
def speller(_: int, option: bytes, column: bytes, value: bytes, text: int, size: int) -> None:
    details = (None if each is None else os.fsdecode(each) for each in (column, value))
    spelled = os.fsencode(spell(option.decode(), *details))[: size - 1] + b"\0"
    memmove(text, spelled, len(spelled))


def warn(text: str, category: type[Warning] = UserWarning) -> None:
    """As from the line that called this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, category, stacklevel=level)


class DataWarning(UserWarning):
    """Values were missing or far outside the training range, or a column was left out."""


CATEGORIES = {
    **dict.fromkeys((Cause.NOT_CONVERGED, Cause.NO_MARGIN), ConvergenceWarning),
    **dict.fromkeys((Cause.VALUES_MISSING, Cause.OUT_OF_RANGE, Cause.LEFT_OUT), DataWarning),
}


class Handle:
    """Owns one of the library's objects. ctypes passes it as its pointer."""

    borrowed: object = None  # What the object reads, which must live as long.

    def __init__(self, pointer: int | None, free: Callable[[Any], None]) -> None:
        self._as_parameter_, self._free = c_void_p(pointer), free
        if not pointer:
            raise MemoryError("out of memory")

    def __del__(self) -> None:
        self._free(self._as_parameter_)


def watch_for_signals(caught: list[BaseException]) -> Generator[int, object, None]:
    """Answers the library's progress calls, with 1 to cancel.

    ctypes swallows what a callback raises, and in a function a signal's handler would raise before
    the first `try`. A generator wakes up inside its own.
    """
    try:
        while True:
            yield 0
    except GeneratorExit:
        raise
    except BaseException as error:
        caught.append(error)
    while True:
        yield 1


class Context(Handle):
    """For one thread at a time."""

    def __init__(self, verbose: bool = False, max_iter: int = -1, is_quiet: bool = False) -> None:
        super().__init__(lib.csvm_context_new(), lib.csvm_context_free)
        self.has_converged, self._max_iter = True, max_iter
        self._caught: list[BaseException] = []
        self._warnings = warned = list[tuple[int, bytes]]()
        watcher = watch_for_signals(self._caught)
        next(watcher)
        self._on_progress = ProgressCallback(watcher.send)
        cause_of = lib.csvm_context_cause
        self._on_warning = TextCallback(lambda own, text: warned.append((cause_of(own), text)))
        lib.csvm_context_set_speller(self, speller, None)
        lib.csvm_context_set_progress(self, self._on_progress, None)
        lib.csvm_context_set_progress_interval(self, SIGNAL_SECONDS)
        if not is_quiet:
            lib.csvm_context_set_warnings(self, self._on_warning, self)
        if verbose:
            self._on_log = TextCallback(lambda _, text: print(os.fsdecode(text), end=""))
            lib.csvm_context_set_log(self, self._on_log, None)

    def call(self, function: Callable[..., int], *arguments: object) -> None:
        self._finish(function(self, *arguments))

    def make(self, function: Callable[..., int], free: Any, *arguments: object) -> Handle:
        """Calls a function whose last argument receives a new object."""
        made = c_void_p()
        status = function(self, *arguments, byref(made))
        handle = Handle(made.value, free) if made else None
        self._finish(status)
        assert handle is not None
        return handle

    def _finish(self, status: int) -> None:
        if self._caught:
            raise self._caught[0]
        while self._warnings:
            self._warn(*self._warnings.pop(0))
        if status != Status.OK:
            message = os.fsdecode(lib.csvm_context_message(self))
            raise ERRORS.get(Status(status), ValueError)(message)

    def _warn(self, cause: int, line: bytes) -> None:
        text = os.fsdecode(line).removeprefix("WARNING: ").strip()
        if cause == Cause.NOT_CONVERGED and self._max_iter != -1:
            text = STOPPED_EARLY.format(self._max_iter)
        category = CATEGORIES.get(cause, UserWarning)
        self.has_converged &= category is not ConvergenceWarning
        warn(text, category)
