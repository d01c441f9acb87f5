"""Builds the validate command into the wheel, for the platform that GOOS and GOARCH name.

An sdist gets the Go source instead, from which a wheel can be built in turn.
"""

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
LICENCES = ("LICENSE", "NOTICE")
# The folder of an sdist that stands for the checkout.
GO_SOURCE = "go"


def go_source(checkout: Path) -> list[Path]:
    """Return the files that the command is built from, on any platform."""
    template = "{{if and .Module .Module.Main}}{{.Dir}}{{end}}"
    folders = subprocess.check_output(
        ["go", "list", "-deps", "-f", template, "./cmd/validate"], cwd=checkout, encoding="utf-8"
    )
    files = [path for folder in folders.splitlines() for path in Path(folder).iterdir() if path.is_file()]
    source = [path for path in files if not path.name.endswith("_test.go")]
    return source + [checkout / name for name in ("go.mod", "go.sum", *LICENCES)]


class BuildCommand(BuildHookInterface[Any]):
    """Adds the command as a script, which installers put on the path."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root).resolve()
        checkout = root / GO_SOURCE if (root / GO_SOURCE).is_dir() else root.parent.parent
        if not (checkout / "cmd" / "validate").is_dir() or not shutil.which("go"):
            raise RuntimeError("building crvsim needs Go on the path and a checkout or an sdist; a wheel needs neither")
        self.folder = tempfile.TemporaryDirectory(prefix="crvsim-")
        if self.target_name == "sdist":
            for path in go_source(checkout):
                build_data["force_include"][str(path)] = f"{GO_SOURCE}/{path.relative_to(checkout).as_posix()}"
            return
        system, processor = subprocess.check_output(["go", "env", "GOOS", "GOARCH"], cwd=checkout, text=True).split()
        platform = f"{system}/{processor}"
        if platform not in PLATFORM_TAGS:
            raise RuntimeError(f"no wheel is defined for {platform}, only for {', '.join(PLATFORM_TAGS)}")
        binary = Path(self.folder.name, "validate.exe" if system == "windows" else "validate")
        subprocess.run(
            ["go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "./cmd/validate"],
            cwd=checkout,
            env=os.environ | {"CGO_ENABLED": "0"},
            check=True,
        )
        build_data["shared_scripts"] = {str(binary): binary.name}
        build_data["extra_metadata"] = {str(checkout / name): name for name in LICENCES}
        build_data["tag"] = f"py3-none-{PLATFORM_TAGS[platform]}"
        build_data["pure_python"] = False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
