"""Builds the validate command into the wheel, for the platform that GOOS and GOARCH name."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The binary is static, so one Linux wheel serves both C libraries.
PLATFORM_TAGS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


class BuildCommand(BuildHookInterface[Any]):
    """Adds the command as a script, which installers put on the path."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        checkout = Path(self.root).resolve().parent.parent
        if not (checkout / "cmd" / "validate").is_dir() or not shutil.which("go"):
            raise RuntimeError("building crvsim needs Go on the path and a whole checkout; a wheel needs neither")
        system, processor = subprocess.check_output(["go", "env", "GOOS", "GOARCH"], cwd=checkout, text=True).split()
        platform = f"{system}/{processor}"
        if platform not in PLATFORM_TAGS:
            raise RuntimeError(f"no wheel is defined for {platform}, only for {', '.join(PLATFORM_TAGS)}")
        self.folder = tempfile.TemporaryDirectory(prefix="crvsim-")
        binary = Path(self.folder.name, "validate.exe" if system == "windows" else "validate")
        subprocess.run(
            ["go", "build", "-ldflags=-s -w", "-o", binary, "./cmd/validate"],
            cwd=checkout,
            env=os.environ | {"CGO_ENABLED": "0"},
            check=True,
        )
        build_data["shared_scripts"] = {str(binary): binary.name}
        build_data["extra_metadata"] = {str(checkout / name): name for name in ("LICENSE", "NOTICE")}
        build_data["tag"] = f"py3-none-{PLATFORM_TAGS[platform]}"
        build_data["pure_python"] = False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
