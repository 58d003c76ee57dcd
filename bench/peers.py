"""Installing LIBSVM and oneDAL into the work folder, once."""

import shutil
import sys
from pathlib import Path

import shell
from errors import BenchError

LIBSVM_PACKAGE = "libsvm=337"
ONEDAL_PACKAGE = "scikit-learn-intelex"
INSTALLERS = ("micromamba", "mamba", "conda")
STAMP = ".installed"  # Written last, so that an interrupted installation is done again.


def find_installer() -> str:
    for name in INSTALLERS:
        if path := shutil.which(name):
            return path
    raise BenchError(
        f"installing LIBSVM 3.37 needs one of {', '.join(INSTALLERS)} on PATH; "
        "or give --libsvm DIR, a folder that holds its programs"
    )


def install_libsvm(work: Path) -> Path:
    """Return the folder of LIBSVM's programs."""
    prefix = work / "libsvm"
    if not (prefix / STAMP).exists():
        create = [find_installer(), "create", "-y", "--override-channels", "-c", "conda-forge"]
        shell.progress(f"installing {LIBSVM_PACKAGE} into {prefix}")
        shell.run([*create, "-p", prefix, LIBSVM_PACKAGE])
        (prefix / STAMP).touch()
    return prefix / "bin"


def install_onedal(work: Path) -> Path:
    """Return a Python that has oneDAL."""
    venv = work / "onedal"
    python = venv / "bin" / "python"
    if not ((venv / STAMP).exists() and python.exists()):
        shell.progress(f"installing {ONEDAL_PACKAGE} into {venv}")
        try:
            shell.run([sys.executable, "-m", "venv", venv])
            shell.run([python, "-m", "pip", "install", "--quiet", ONEDAL_PACKAGE])
        except BenchError as error:
            raise BenchError(f"cannot install oneDAL (--no-onedal skips it): {error}") from error
        (venv / STAMP).touch()
    return python
