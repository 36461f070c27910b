"""Runs the scenario on the clone's commit. As a program, it is the step that `git bisect run` repeats."""

import signal
import subprocess
import sys
import traceback
from pathlib import Path

from pydantic import BaseModel

from harness.bisecting.clone import describe, git
from harness.contract import pins
from harness.contract.compare import differences
from harness.contract.result import ScenarioResult
from harness.errors import CannotTell
from harness.reports.runs import RESULT_FILE
from harness.reports.sentences import printable

OLD, NEW, SKIP, ABORT = 0, 1, 125, 255
"""The exit statuses that `git bisect run` reads."""


class Trials(BaseModel):
    scratch: Path
    replay: list[str]
    """The command that runs the scenario, less its --target and --report."""
    old: str
    new: str

    @property
    def clone(self) -> Path:
        return self.scratch / "clone"

    def result(self, commit: str) -> ScenarioResult:
        """Of a commit that has been tried. One that did not run has no steps, and says why."""
        result = pins.load(self.scratch / commit / RESULT_FILE)
        if result.errors or not result.scenarios:
            return ScenarioResult(id="", outcome="error", reason="\n".join(result.errors))
        return result.scenarios[0]

    def try_head(self) -> ScenarioResult:
        commit = git(self.clone, "rev-parse", "HEAD")
        report = self.scratch / commit
        if not (report / RESULT_FILE).exists():
            # Git reports a file that it cannot read, but still calls the checkout a success.
            if missing := git(self.clone, "diff", "--name-only", "--diff-filter=D", "HEAD"):
                raise CannotTell(
                    f"the repository lacks files of {commit[:8]}; is it a partial clone?\n{missing}"
                )
            command = [*self.replay, f"--target=source:{self.clone}", f"--report={report}"]
            done = subprocess.run(command, cwd=self.scratch, capture_output=True, text=True, errors="replace")
            if not (report / RESULT_FILE).exists():
                raise CannotTell(f"the scenario could not be run: {done.stderr.strip()}")
            result = self.result(commit)
            word = result.outcome if result.steps else "skipped"
            print(printable(f"{word:18} {describe(self.clone, commit)}"), file=sys.stderr, flush=True)
            if not result.steps:
                print(printable(f"{'':18} {gist(result.reason)}"), file=sys.stderr, flush=True)
        return self.result(commit)

    def is_old(self, result: ScenarioResult) -> bool:
        """By the outcome, if the two ends differ in that; otherwise by every observation."""
        old = self.result(self.old)
        if old.outcome != self.result(self.new).outcome:
            return result.outcome == old.outcome
        return not differences(old, result)


def gist(reason: str) -> str:
    """A failed start's first line says so, and its last names the exception."""
    lines = reason.strip().splitlines()
    return " ... ".join(dict.fromkeys(lines[:1] + lines[-1:]))


def _step(trials: Trials) -> int:
    result = trials.try_head()
    return SKIP if not result.steps else OLD if trials.is_old(result) else NEW


if __name__ == "__main__":
    # The run gets the same signal, and is waited for.
    signal.signal(signal.SIGTERM, lambda *_: None)
    # Python's own status for an exception is 1, which git would take for a verdict.
    status = ABORT
    try:
        status = _step(Trials.model_validate_json(sys.argv[1]))
    except CannotTell as error:
        print(printable(str(error)), file=sys.stderr)
    except Exception:
        traceback.print_exc()
    finally:
        sys.exit(status)
