"""Finds circsvm's programs for the scripts in this folder."""

import shutil
import sys
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent


def find_program(name: str) -> str:
    """The one that was built in this tree, or else the one on the PATH."""
    found = shutil.which(name, path=str(TOP)) or shutil.which(name)
    if not found:
        sys.exit(f"{name} is neither in {TOP} nor on the PATH; run make first")
    return found
