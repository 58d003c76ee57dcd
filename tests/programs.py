"""Running our programs, and LIBSVM 3.24's as Debian installs them."""

import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DEBIAN = Path("/usr/bin")
HANG_SECONDS = 300


def run(program, arguments="", status=0, **settings):
    """Run a program with a string of arguments, and check its exit status."""
    command = [program, *shlex.split(arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=HANG_SECONDS, **settings)
    assert done.returncode == status, done.stderr
    return done


def train(options, problem, folder=ROOT):
    """Write the files `train` and `model`, or cross-validate, and return the log."""
    problem.write("train")
    return run(folder / "svm-train", f"{options} train model").stdout


def predict(options, problem, folder=ROOT):
    """Apply the file `model`, and return the summary and the predictions, as text."""
    problem.write("test")
    summary = run(folder / "svm-predict", f"{options} test model predictions").stdout
    return summary, Path("predictions").read_text()


def quoted(path):
    return shlex.quote(str(path))


def compile_client(name, flags, compiler="cc"):
    """Build a program of tests/clients in the current folder, and return its path."""
    run(
        compiler, f"-Wall -Wextra -Werror {quoted(ROOT / 'tests/clients' / name)} {flags} -o client"
    )
    return Path("client").resolve()
