"""The search between two commits, and its answer in words."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from harness.bisecting.clone import check_out, describe, environment, git, make_clone, resolve_range
from harness.bisecting.trials import Trials
from harness.contract.compare import differences
from harness.contract.result import ScenarioResult
from harness.errors import CannotTell
from harness.reports.changes import details_in_words, outcome_in_words


def search(repository: Path, old: str, new: str, replay: Sequence[str]) -> str:
    """Raises CannotTell unless one commit is to blame."""
    first, last = resolve_range(repository, old, new)
    with tempfile.TemporaryDirectory(prefix="a0-conformance-bisect-") as scratch:
        trials = Trials(scratch=Path(scratch), replay=list(replay), old=first, new=last)
        make_clone(repository, trials.clone)
        ends = []
        for name, commit in ((old, first), (new, last)):
            ends.append(_try(trials, commit))
            if not ends[-1].steps:
                raise CannotTell(f"the scenario does not run on {name}: {ends[-1].reason}")
        if not differences(*ends):
            raise CannotTell(
                f"nothing to bisect: {old} and {new} behave alike, {outcome_in_words(ends[0].outcome)}"
            )
        return _answer(trials, _bisect(trials), new)


def _try(trials: Trials, commit: str) -> ScenarioResult:
    check_out(trials.clone, commit)
    return trials.try_head()


def _bisect(trials: Trials) -> str:
    git(trials.clone, "bisect", "start", trials.new, trials.old)
    # -P keeps Agent Zero's modules, in the working folder, off our path.
    step = [sys.executable, "-P", "-m", Trials.__module__, trials.model_dump_json()]
    with subprocess.Popen(
        ["git", "bisect", "run", *step],
        cwd=trials.clone,
        env=environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        process_group=0,
    ) as process:
        try:
            process.communicate()
        except KeyboardInterrupt:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
            # The step holds the pipe until its run has ended and no longer writes to the scratch folder.
            process.communicate()
            raise
    suspects = git(trials.clone, "rev-list", "refs/bisect/bad", "--not", "--glob=refs/bisect/good-*").split()
    if len(suspects) == 1:
        return suspects[0]
    listed = "".join(f"\n  {describe(trials.clone, commit)}" for commit in suspects)
    raise CannotTell(f"not every commit could be run, so the change is in one of these:{listed}")


def _answer(trials: Trials, commit: str, new: str) -> str:
    before = _try(trials, git(trials.clone, "rev-parse", f"{commit}^"))
    after, last = trials.result(commit), trials.result(trials.new)
    lines = [
        f"{after.id} changes at {describe(trials.clone, commit)}",
        f"  commit: {commit}",
        f"  before: {outcome_in_words(before.outcome)}",
        f"  after:  {outcome_in_words(after.outcome)}",
    ]
    if before.steps and (details := details_in_words(before, after)):
        lines.append(f"          {details}")
    if after.outcome != last.outcome:
        lines.append(
            f"It changes again later, as {new} gives {last.outcome}: bisect with --old {commit[:8]}."
        )
    return "\n".join(lines)
