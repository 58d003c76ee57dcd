"""Wall-clock time, processor time and peak memory of whole commands."""

import functools
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import shell
from errors import BenchError

WARM_UP_ROWS = 500  # A library's first call pays for its imports, so a small one goes untimed.


@dataclass(frozen=True)
class Usage:
    seconds: float
    processor_seconds: float  # Summed over the threads.
    peak_mb: float
    stdout: str


def clock(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


@functools.cache
def gnu_time() -> str:
    path = shutil.which("gtime") or shutil.which("time")
    if path is None:
        raise BenchError("GNU time is needed to measure memory: install the package `time`")
    return path


def measure_once(command: shell.Command, into: Path | None) -> Usage:
    """Run under GNU time: a direct child would inherit this process's peak memory as its own."""
    with tempfile.NamedTemporaryFile("r") as figures:
        wrapped = [gnu_time(), "-f", "%U %S %M", "-o", figures.name, *command]
        start = time.perf_counter()
        stdout = shell.run(wrapped, into=into)
        seconds = time.perf_counter() - start
        user, system, peak_kb = map(float, figures.read().split())
        return Usage(seconds, user + system, peak_kb / 1024, stdout)


def measure(
    command: shell.Command, output: Path | None, repeats: int, redirect: bool = False
) -> Usage:
    """The best of `repeats` runs of a command that writes `output`, if any: by itself, or with
    `redirect` as its stdout.

    All but the first run skip GNU time, which costs a millisecond.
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
    seconds = min([first.seconds, *(trial() for _ in range(repeats - 1))])
    if output and not output.is_file():
        raise BenchError(f"{command[0]} did not write {output}")
    return replace(first, seconds=seconds)
