#!/usr/bin/env python3
"""LIBSVM's grid.py, over svm-grid. Usage: grid.py [svm-grid's options] dataset"""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Sequence

# So that this file can be imported from anywhere, as tools.grid too.
sys.path.append(os.path.dirname(os.path.realpath(__file__)))
from circsvm_programs import find_program

Result = tuple[float, dict[str, float]]


def search(arguments: Sequence[str], echo: bool) -> Result:
    """Runs svm-grid, and reads the best point from the last line that names it."""
    command = [find_program("svm-grid"), *arguments]
    best = ""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout or ():
            if echo:
                print(line, end="", flush=True)
            best = line.partition("(best ")[2] or best
    if process.returncode != 0:
        raise RuntimeError(f"svm-grid failed with exit status {process.returncode}")
    parameters = {name: float(value) for name, value in re.findall(r"(\w+)=([^,)]+)", best)}
    return parameters.pop("rate"), parameters


def find_parameters(
    dataset_pathname: str | os.PathLike[str], options: str | Sequence[str] = ""
) -> Result:
    """Returns (rate, {"c": C, "g": gamma}), with a key for each axis that was searched."""
    words = shlex.split(options) if isinstance(options, str) else list(options)
    return search([*words, os.path.abspath(dataset_pathname)], echo=True)


if __name__ == "__main__":
    program = find_program("svm-grid")
    os.execv(program, [program, *sys.argv[1:]])
