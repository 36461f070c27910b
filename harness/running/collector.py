"""Gathers every worker's results into one, writes it, reports it and sets the exit status."""

import time
from argparse import Namespace
from pathlib import Path

import pytest

from harness.contract import pins
from harness.contract.judge import explained
from harness.contract.result import FORMAT, Result
from harness.reference.commit import replace_file
from harness.reports import terminal
from harness.running.run import GENERATED


class Collector:
    def __init__(self, given: Namespace) -> None:
        self._given = given
        self._started = time.perf_counter()
        self._parts: list[tuple[int, Result]] = []
        self._result: Result | None = None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if part := getattr(report, "conformance", None):
            self._parts.append((part["position"], Result.model_validate_json(part["result"])))

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if not self._parts:
            return
        result = self._result = self._merge()
        if exitstatus not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED) and not session.shouldfail:
            result.errors.append("the run was cut short")
        if self._given.record and result.exit_status != 2:
            _write(result, self._given.record, pins.dump_pin(result))
        if self._given.report:
            _write(result, self._given.report / "result.json", pins.dump_result(result))
        session.exitstatus = result.exit_status or (1 if session.testsfailed else 0)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._result:
            # Otherwise pytest has printed each finding as its test's failure.
            findings = self._given.tbstyle == "no"
            report = terminal.report(
                self._result,
                findings=findings,
                everything=bool(self._given.scenario),
                recorded=self._given.record,
            )
            terminalreporter.write("\n" + terminal.as_text(report, colour=terminalreporter.hasmarkup))

    def _merge(self) -> Result:
        merged = Result(format=FORMAT, seconds=round(time.perf_counter() - self._started, 1))
        for _, part in sorted(self._parts, key=lambda each: each[0]):
            merged.target, merged.oracle = merged.target or part.target, merged.oracle or part.oracle
            merged.errors += [error for error in part.errors if error not in merged.errors]
            merged.explorations += part.explorations
            merged.scenarios += part.scenarios
        generated = [each for each in merged.scenarios if each.id == GENERATED]
        merged.scenarios = list({each.id: each for each in merged.scenarios if each.id != GENERATED}.values())
        listed = [each.cause for each in merged.scenarios if each.cause]
        for each in generated:
            if each.cause and not explained(each, listed + merged.causes):
                merged.causes.append(each.cause)
        return merged


def _write(result: Result, path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, text.encode())
    except OSError as error:
        result.errors.append(f"cannot write {path}: {error.strerror}")
