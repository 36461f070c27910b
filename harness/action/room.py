"""Makes room for Agent Zero's image: a hosted runner promises only 14 GB."""

import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

GIGABYTE = 10**9
WANTED_BYTES = 30 * GIGABYTE
TOOLCHAINS = tuple(
    map(Path, ("/usr/local/.ghcup", "/usr/share/dotnet", "/usr/share/swift", "/usr/local/lib/android"))
)
"""Android comes last, as its many small files are slow to delete."""


def is_disposable(environment: Mapping[str, str]) -> bool:
    """A self-hosted runner is somebody's machine."""
    return (environment.get("RUNNER_ENVIRONMENT"), environment.get("RUNNER_OS")) == ("github-hosted", "Linux")


def make_room(toolchains: Sequence[Path], wanted_bytes: int) -> None:
    for folder in toolchains:
        if folder.is_dir() and (free := shutil.disk_usage(folder).free) < wanted_bytes:
            print(f"{free // GIGABYTE} GB free: removing {folder}", flush=True)
            # If this fails the image may still fit, and the pull says so if not.
            subprocess.run(["sudo", "--non-interactive", "rm", "-rf", "--", str(folder)], check=False)
