"""What a test of the suites does with the bench: check a scenario, search for new ones, or measure a race."""

import re
import threading
from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import pytest

from harness import options
from harness.contract.judge import Judge, explained
from harness.contract.observe import unrun
from harness.contract.result import FORMAT, Exploration, Result, ScenarioResult
from harness.errors import BadInput, CannotTell, TargetError
from harness.reports.terminal import as_text, details
from harness.running.bench import Bench
from harness.running.shrink import shrink
from harness.scenario import files
from harness.scenario.scenario import Scenario
from harness.scenario.stage import Action
from harness.scenario.steps import Race

GENERATED = "generated"
MOST_ERRORS_IN_A_ROW = 3


class Run:
    """One process's share of a run. What it learns goes into `outbox`, which the plugin empties."""

    def __init__(self, bench: Bench, judge: Judge, given: Namespace, say: Callable[[str], None]) -> None:
        self.bench = bench
        self.given = given
        self._judge = judge
        self.say = say
        self._errors: list[TargetError] = []
        self.outbox = self._empty_outbox()

    def take_outbox(self) -> Result:
        outbox, self.outbox = self.outbox, self._empty_outbox()
        return outbox

    def _empty_outbox(self) -> Result:
        return Result(format=FORMAT, target=self.bench.target, oracle=self._judge.oracle)

    def check(self, entry: files.Entry, actions: Mapping[str, Action] | None = None) -> None:
        scenario = entry.scenario
        if self.given.record and any(isinstance(step, Race) for step in scenario.steps):
            raise BadInput(f"{entry.id} has a `race` step, whose outcome varies, so it cannot be pinned")
        try:
            result = self.observe(entry.id, scenario, actions=actions)
        except CannotTell as error:
            result = unrun(entry.id, scenario, "error", str(error))
        self.submit(result, scenario, entry.replay_as)
        if self.given.keep and result.steps:
            self._keep(scenario, result)
        conclude([result])

    def observe(
        self,
        entry_id: str,
        scenario: Scenario,
        *,
        until_violation: bool = False,
        actions: Mapping[str, Action] | None = None,
    ) -> ScenarioResult:
        """A target that keeps failing is not asked again, as each hang costs a whole deadline."""
        if len(self._errors) >= MOST_ERRORS_IN_A_ROW:
            raise self._errors[-1]
        try:
            result = self.bench.observe(entry_id, scenario, until_violation=until_violation, actions=actions)
        except TargetError as error:
            self._errors.append(error)
            raise
        self._errors.clear()
        return result

    def submit(self, result: ScenarioResult, scenario: Scenario | None, replay_as: str = "") -> None:
        """Judge a result and hand it to the report."""
        if not result.steps:
            result.verdict = "error" if result.outcome == "error" else "not-applicable"
        else:
            self._judge.decide(result, scenario.expect if scenario else {})
            result.finding &= not self.given.record
        if replay_as:
            given = options.as_arguments(self.given, (*options.TARGET, *options.ORACLE, "store"))
            result.replay = options.command("replay", replay_as, *given)
        self.outbox.scenarios.append(result)

    def measure_race(self, entry_id: str, scenario: Scenario) -> None:
        """Report how often the contract was violated, with one such trial. Only the contract can fail it."""
        trials = [self.observe(entry_id, scenario) for _ in range(self.given.stress)]
        broken = [trial for trial in trials if trial.violations]
        result = (broken or trials)[0]
        result.title += f": {len(broken)} of {len(trials)} trials broke the contract"
        self.submit(result, scenario)
        result.finding &= self._judge.oracle.kind == "contract"
        conclude([result])

    def exploration(self, name: str) -> Exploration:
        self.outbox.explorations.append(Exploration(name=name, seed=self.given.seed))
        return self.outbox.explorations[-1]

    def try_generated(self, scenario: Scenario, tally: Exploration) -> ScenarioResult | None:
        """Returns a finding, shrunk and saved, if the contract is violated for a cause not yet known."""
        try:
            result = self.observe(GENERATED, scenario, until_violation=True)
        except TargetError as error:
            raise TargetError(f"{error}\nThe generated scenario was:\n{files.dump(scenario)}") from None
        tally.scenarios += bool(result.steps)
        if result.cause is None:
            return None
        if self.given.record:
            self.outbox.scenarios.append(result)
        if self.given.record or explained(result, self._judge.causes):
            tally.known += 1
            return None
        symptom = result.cause.symptom

        def still_fails(candidate: Scenario) -> bool:
            with suppress(BadInput):
                again = self.observe(GENERATED, candidate, until_violation=True)
                return bool(again.cause and again.cause.symptom == symptom) and not explained(
                    again, self._judge.causes
                )
            return False

        return self._save(
            shrink(scenario.model_copy(update={"steps": scenario.steps[: len(result.steps)]}), still_fails)
        )

    def _save(self, scenario: Scenario) -> ScenarioResult:
        result = self.observe(GENERATED, scenario)
        if result.cause is None:
            raise TargetError(
                f"a violation did not repeat, so the target is not deterministic:\n{files.dump(scenario)}"
            )
        self._judge.causes.append(result.cause)
        result.title = (
            f"{result.cause.symptom.capitalize()} after {', '.join(result.cause.triggers) or 'ordinary use'}"
        )
        stem = f"{re.sub('[^a-z]+', '-', result.cause.symptom)}-{scenario.digest[:6]}"
        result.id = f"found/{stem}"
        path = Path(self.given.report or ".") / "findings" / f"{stem}.yaml"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(files.dump(scenario.model_copy(update={"title": result.title})), "utf-8")
        except OSError as error:
            raise BadInput(
                f"cannot save a finding to {path}: {error.strerror}; choose a folder with --report"
            ) from None
        self.submit(result, scenario, str(path))
        return result

    def _keep(self, scenario: Scenario, result: ScenarioResult) -> None:
        differing = (difference.step for difference in result.differences if difference.step)
        violating = (number for number, step in enumerate(result.steps, 1) if step.violations)
        number = next(differing, None) or next(violating, len(result.steps))
        stage = self.bench.leave_running(scenario, number)
        self.say(as_text(details(result)))
        self.say(
            f"Stopped after step {number}. The instance is up at {stage.server.url} until you press Ctrl-C."
        )
        with suppress(KeyboardInterrupt):
            threading.Event().wait()


def conclude(results: Sequence[ScenarioResult]) -> None:
    """End the test as its results ask."""
    __tracebackhide__ = True
    if failed := [result for result in results if result.finding or result.verdict == "error"]:
        pytest.fail("\n".join(as_text(details(result)) for result in failed), pytrace=False)
    if results and all(result.verdict == "not-applicable" for result in results):
        pytest.skip(results[0].reason)
