"""Verdicts, against a pin or against the contract."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.contract import pins
from harness.contract.compare import change, differences, unmet
from harness.contract.result import Cause, Oracle, Result, ScenarioResult, Target
from harness.scenario.scenario import Expectation


class Judge:
    def __init__(self, pin: Result | None = None, *, own: bool = False, name: str = "") -> None:
        self.oracle = Oracle(kind="contract" if pin is None else "own" if own else "borrowed", pin=name)
        self._pinned = {each.id: each for each in pin.scenarios if each.steps} if pin else {}
        self.causes = [each.cause for each in self._pinned.values() if each.cause] + (
            pin.causes if pin else []
        )

    @classmethod
    def from_shipped(cls, target: Target, folder: Path) -> "Judge":
        """The target's own pin, else the closest; a stand-in has only its own."""
        files = pins.shipped_files(folder)
        if not target.real:
            own_file = next((path for path in files if path.stem == target.release), None)
            return cls(pins.load(own_file), own=True, name=target.release) if own_file else cls()
        pin = pins.closest(target, map(pins.load, files))
        if pin is None or pin.target is None:
            return cls()
        return cls(pin, own=pin.target.sources == target.sources, name=pin.target.release)

    def decide(self, result: ScenarioResult, expectations: Mapping[str, Expectation]) -> None:
        pinned, own = self._pinned.get(result.id), self.oracle.kind == "own"
        if pinned is None:
            result.verdict, result.finding = ("violates", True) if result.violations else ("conforms", False)
        elif pinned.digest != result.digest:
            result.verdict = "error"
            result.reason = (
                f"the pin {self.oracle.pin} is stale: this scenario has changed since; record it again"
            )
        else:
            result.verdict, result.differences = change(pinned, result), differences(pinned, result)
            result.finding = result.verdict == "regressed" or (own and result.verdict != "as-pinned")
        stated = expectations.get(self.oracle.pin) if own else None
        if stated and result.verdict != "error" and (departures := unmet(stated, result)):
            result.differences += departures
            result.verdict = result.verdict if result.finding else "changed"
            result.finding = True


def explained(result: ScenarioResult, causes: Sequence[Cause]) -> bool:
    """Whether a known cause has the first violation's symptom and requirement, and no trigger it lacks."""
    if result.cause is None:
        return False
    first = next(step.violations for step in result.steps if step.violations)
    return any(
        cause.symptom == result.cause.symptom == first.get(cause.requirement)
        and set(cause.triggers) <= set(result.cause.triggers)
        for cause in causes
    )
