"""A scratch clone. The user's repository is only read."""

import os
import subprocess
from pathlib import Path

from harness.errors import BadInput, CannotTell

# Pictures and browser libraries: most of a checkout's bytes, and no run opens them.
_SPARSE = ("/*", "!/docs/res/", "!/webui/vendor/")


def environment() -> dict[str, str]:
    """Without GIT_DIR and its kin, which a hook sets, and which aim git at the user's repository."""
    try:
        local = subprocess.check_output(["git", "rev-parse", "--local-env-vars"], text=True).split()
    except FileNotFoundError:
        raise CannotTell("bisect needs git, which is not on PATH") from None
    return {name: value for name, value in os.environ.items() if name not in local}


def git(folder: Path, *arguments: str) -> str:
    done = subprocess.run(
        ["git", "-C", str(folder), *arguments],
        env=environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise CannotTell(f"git {arguments[0]}: {done.stderr.strip() or done.stdout.strip()}")
    return done.stdout.strip()


def resolve_range(repository: Path, old: str, new: str) -> tuple[str, str]:
    try:
        git(repository, "rev-parse", "--git-dir")
    except CannotTell as error:
        raise BadInput(f"--repo {repository}: {error}") from None
    first, last = _resolve(repository, old), _resolve(repository, new)
    if first == last:
        raise BadInput(f"{old} and {new} are the same commit")
    if git(repository, "rev-list", "--max-count=1", first, f"^{last}"):
        raise BadInput(
            f"{old} is not an ancestor of {new}: swap them, start from their merge base, "
            "or deepen a shallow clone with `git fetch --unshallow`"
        )
    return first, last


def _resolve(repository: Path, revision: str) -> str:
    try:
        return git(repository, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    except CannotTell:
        raise BadInput(
            f"{repository} has no commit {revision}; is it a shallow clone, or without tags?"
        ) from None


def make_clone(repository: Path, clone: Path) -> None:
    source = git(repository, "rev-parse", "--path-format=absolute", "--git-common-dir")
    hookless = f"--config=core.hooksPath={os.devnull}"
    git(clone.parent, "clone", "--quiet", "--shared", "--no-checkout", hookless, source, str(clone))
    git(clone, "sparse-checkout", "set", "--no-cone", *_SPARSE)


def check_out(clone: Path, commit: str) -> None:
    git(clone, "checkout", "--quiet", "--force", "--detach", commit)


def describe(clone: Path, commit: str) -> str:
    return git(
        clone, "log", "--max-count=1", "--no-show-signature", "--abbrev=8", "--format=%h %as %s", commit
    )
