"""Running other programs, and saying what is going on."""

import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from subprocess import DEVNULL, PIPE

from errors import BenchError

Command = Sequence[str | Path]

QUOTED_LINES = 5


def progress(message: str) -> None:
    print(f"bench: {message}", file=sys.stderr, flush=True)


def run(
    command: Command,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    into: Path | None = None,
) -> str:
    """Return a command's standard output, or write it `into` a file.

    If the command fails, raise with the end of what it printed.
    """
    try:
        with into.open("wb") if into else nullcontext(PIPE) as stdout:
            done = subprocess.run(
                command, cwd=cwd, env=env, stdin=DEVNULL, stdout=stdout, stderr=PIPE
            )
    except OSError as error:
        raise BenchError(f"cannot run {command[0]}: {error.strerror}") from error
    printed = done.stdout or b""
    if done.returncode != 0:
        said = (done.stderr or printed).decode(errors="replace").splitlines()
        heading = f"`{shlex.join(map(str, command))}` ended with status {done.returncode}"
        raise BenchError("\n    ".join([heading, *said[-QUOTED_LINES:]]))
    return printed.decode(errors="replace")
