"""Builds the C library and the programs into the wheel. It uses ctypes, so it suits any Python."""

import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LibraryHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        is_editable = version == "editable"
        goals = ["wheel-files", "python"] if is_editable else ["wheel-files"]
        subprocess.run(["make", "SELF_CONTAINED=1", *goals], cwd=self.root, check=True)
        stage = Path(self.root, "build", "wheel-files")
        platform = (stage / "platform").read_text().strip() or sysconfig.get_platform()
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + platform.replace("-", "_").replace(".", "_")
        build_data["shared_scripts"] = {str(path): path.name for path in stage.glob("programs/*")}
        build_data["extra_metadata"][str(stage / "notices")] = "notices"
        if not is_editable:
            build_data["force_include"][str(stage / "package")] = "circsvm"
