"""Running other programs, and saying what is going on."""

import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from errors import BenchError

Command = Sequence[str | Path]

QUOTED_LINES = 5


def progress(message: str) -> None:
    print(f"bench: {message}", file=sys.stderr, flush=True)


def run(command: Command, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> str:
    """Return a command's standard output, or raise with the end of what it printed."""
    try:
        done = subprocess.run(
            command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True
        )
    except OSError as error:
        raise BenchError(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode != 0:
        said = (done.stderr or done.stdout).decode(errors="replace").splitlines()
        heading = f"`{shlex.join(map(str, command))}` ended with status {done.returncode}"
        raise BenchError("\n    ".join([heading, *said[-QUOTED_LINES:]]))
    return done.stdout.decode(errors="replace")
