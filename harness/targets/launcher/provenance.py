"""Where a checkout came from, and which libraries this interpreter has."""

import contextlib
import platform
import subprocess
from importlib import metadata
from pathlib import Path

LIBRARIES = ("litellm", "langchain-core", "langchain-community", "faiss-cpu")


def commit_and_tag(checkout: Path) -> tuple[str | None, str | None]:
    """Those of the checkout itself, never of a repository that it merely lies in."""
    return (
        _git(checkout, "rev-parse", "--verify", "HEAD"),
        _git(checkout, "describe", "--tags", "--exact-match", "HEAD"),
    )


def library_versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


def _git(checkout: Path, *arguments: str) -> str | None:
    command = ["git", f"--git-dir={checkout / '.git'}", *arguments]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=20)
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.decode(errors="replace").strip()
