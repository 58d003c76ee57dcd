"""Finds circsvm's programs for the scripts in this folder."""

import shutil
import sys
from pathlib import Path

# `make install` rewrites these two lines.
PROGRAMS = Path(__file__).resolve().parent.parent
LIBRARY = next(PROGRAMS.glob("libsvm.*4*"), PROGRAMS / "libsvm.dll")


def find_program(name: str) -> str:
    """The one that was built or installed with this script, or else the one on the PATH."""
    found = shutil.which(name, path=str(PROGRAMS)) or shutil.which(name)
    if not found:
        sys.exit(f"{name} is neither in {PROGRAMS} nor on the PATH; run make first")
    return found
