"""Runs the shell steps of action.yml with the environment that GitHub's runner gives them."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml

ROOT = Path(__file__).parent.parent
ACTION = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))


@dataclass
class Job:
    status: int
    log: str
    summary: str
    outputs: dict[str, str]

    @property
    def commands(self):
        return obeyed(self.log)


def obeyed(log):
    """The lines that the runner takes for commands: `::name` at the start, or `##[name]` anywhere."""
    commands, token = [], None
    for line in re.split(r"[\r\n]", log):
        if token:
            token = None if line == f"::{token}::" else token
        elif line.startswith("::stop-commands::"):
            token = line.removeprefix("::stop-commands::")
        elif line.lstrip().startswith("::") or "##[" in line:
            commands.append(line)
    return commands


def run_action(temporary, workspace, inputs, *, install=False):
    """Without `install`, which needs a package index, this environment stands for the one it would make."""
    context = {f"inputs.{name}": each["default"] for name, each in ACTION["inputs"].items()}
    context |= {f"inputs.{name}": value for name, value in inputs.items()}
    context["steps.python.outputs.python-path"] = sys.executable
    temporary.mkdir()
    summary, output = temporary / "summary", temporary / "output"
    environment = os.environ | {
        "GITHUB_ACTIONS": "true",
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_OUTPUT": str(output),
        "GITHUB_STEP_SUMMARY": str(summary),
        "RUNNER_ENVIRONMENT": "self-hosted",
        "RUNNER_OS": "Linux",
        "RUNNER_TEMP": str(temporary),
    }
    steps = [step for step in ACTION["runs"]["steps"] if "run" in step]
    if not install:
        (temporary / "a0-conformance").symlink_to(sys.prefix)
        del steps[0]
    log = ""
    for step in steps:
        given = {name: context[value.strip("${} ")] for name, value in step["env"].items()}
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=workspace,
            env=environment | given,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        log += done.stdout
        if done.returncode:
            break
    assert summary.exists(), log
    outputs = dict(line.split("=", 1) for line in output.read_text("utf-8").splitlines())
    return Job(done.returncode, log, summary.read_text("utf-8"), outputs)
