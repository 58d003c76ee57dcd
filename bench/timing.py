"""Wall-clock time and peak memory of whole commands."""

import functools
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import shell
from errors import BenchError

SLOW_SECONDS = 2.0


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_mb: float
    stdout: str


def clock(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def best_of(repeats: int, first: float, trial: Callable[[], float]) -> float:
    """The least of `repeats` times, of which the first is given. A slow trial is not repeated."""
    if first > SLOW_SECONDS:
        return first
    return min([first, *(trial() for _ in range(repeats - 1))])


@functools.cache
def gnu_time() -> str:
    path = shutil.which("gtime") or shutil.which("time")
    if path is None:
        raise BenchError("GNU time is needed to measure memory: install the package `time`")
    return path


def measure_once(command: shell.Command, into: Path | None) -> Usage:
    """Run under GNU time: a direct child would inherit this process's peak memory as its own."""
    with tempfile.NamedTemporaryFile("r") as peak_kb:
        wrapped = [gnu_time(), "-f", "%M", "-o", peak_kb.name, *command]
        start = time.perf_counter()
        stdout = shell.run(wrapped, into=into)
        seconds = time.perf_counter() - start
        return Usage(seconds, int(peak_kb.read()) / 1024, stdout)


def measure(
    command: shell.Command, output: Path | None, repeats: int, redirect: bool = False
) -> Usage:
    """Time a command that writes `output`, if any: by itself, or with `redirect` as its stdout.

    Repeats skip GNU time, which costs a millisecond.
    """
    into = output if redirect else None

    def remove_output() -> None:
        if output:
            output.unlink(missing_ok=True)  # Some file systems flush a file that replaces another.

    def trial() -> float:
        remove_output()
        return clock(lambda: shell.run(command, into=into))

    remove_output()
    first = measure_once(command, into)
    seconds = best_of(repeats, first.seconds, trial)
    if output and not output.is_file():
        raise BenchError(f"{command[0]} did not write {output}")
    return Usage(seconds, first.peak_mb, first.stdout)
