"""Turns the Action's inputs into a run, and its result into a summary, annotations and outputs."""

import secrets
import shlex
import signal
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Mapping
from pathlib import Path

from harness.action import room
from harness.contract import pins
from harness.contract.result import FORMAT, Result
from harness.errors import BadInput
from harness.reports.github import annotations, summary
from harness.reports.runs import RESULT_FILE

LAST_LINES = 20


def main(environment: Mapping[str, str]) -> int:
    report = Path(tempfile.mkdtemp(prefix="a0-conformance-report-", dir=environment["RUNNER_TEMP"]))
    _append(environment["GITHUB_OUTPUT"], f"report={report}\n")
    try:
        arguments = run_arguments(environment)
        if _boolean(environment, "free-disk-space") and room.is_disposable(environment):
            room.make_room(room.TOOLCHAINS, room.WANTED_BYTES)
        result = _run(arguments, report)
    except BadInput as error:
        result = Result(format=FORMAT, errors=[str(error)])
    (report / RESULT_FILE).write_text(pins.dump_result(result), "utf-8")
    _append(environment["GITHUB_STEP_SUMMARY"], summary(result))
    _append(environment["GITHUB_OUTPUT"], f"status={result.exit_status}\n")
    for annotation in annotations(result):
        print(annotation)
    return result.exit_status


def run_arguments(environment: Mapping[str, str]) -> list[str]:
    given = [f"--target=docker:{_input(environment, 'image')}"]
    given += [f"--{name}={value}" for name in ("checkout", "pin") if (value := _input(environment, name))]
    try:
        return given + shlex.split(_input(environment, "arguments"))
    except ValueError as error:
        raise BadInput(f"the input `arguments` cannot be split into words: {error}") from None


def _input(environment: Mapping[str, str], name: str) -> str:
    return environment[f"INPUT_{name.upper().replace('-', '_')}"].strip()


def _boolean(environment: Mapping[str, str], name: str) -> bool:
    value = _input(environment, name)
    if value.lower() not in ("true", "false"):
        raise BadInput(f"the input `{name}` is true or false, not {value!r}")
    return value.lower() == "true"


def _run(arguments: list[str], report: Path) -> Result:
    # -I keeps the checkout, which is the working folder and may be a stranger's, off our path.
    command = [sys.executable, "-I", "-u", "-m", "harness.cli", "run", *arguments]
    command += [f"--report={report}", f"--junitxml={report / 'junit.xml'}"]
    status, last_lines = _relay(command)
    written = report / RESULT_FILE
    result = pins.load(written) if written.exists() else Result(format=FORMAT)
    if not written.exists() or status != result.exit_status:
        result.errors.append(f"the run ended with exit status {status}:\n{last_lines.strip()}")
    return result


def _relay(command: list[str]) -> tuple[int, str]:
    """Copies its output to the log, while the runner is told to obey no command in it."""
    token, last_lines = secrets.token_hex(16), deque[str](maxlen=LAST_LINES)
    print(f"::stop-commands::{token}", flush=True)
    # The runner reads stdout and stderr apart, so only one stream keeps its order with the two markers.
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", errors="replace"
    ) as process:
        # A cancelled job signals only this process, and the run has containers to remove.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: process.terminate())
        assert process.stdout is not None
        for line in process.stdout:
            print(line.removesuffix("\n"), flush=True)
            last_lines.append(line)
    print(f"::{token}::", flush=True)
    return process.returncode, "".join(last_lines)


def _append(path: str, text: str) -> None:
    with open(path, "a", encoding="utf-8") as file:
        file.write(text)
