"""Every scenario in scenarios/, each of which states the outcome expected of v2.6."""

from harness.running.run import Run
from harness.scenario.files import Entry


def test_scenario(run: Run, entry: Entry) -> None:
    run.check(entry)
