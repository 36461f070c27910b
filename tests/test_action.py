"""The steps of action.yml, on the fake unless a real image is given."""

import os
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness.action import room
from harness.action.step import run_arguments
from harness.contract import pins
from tests.action_runner import ACTION, run_action


@pytest.fixture
def workspace(tmp_path):
    """As in a pull request, it holds Python that must not run outside the container."""
    (folder := tmp_path / "workspace").mkdir()
    for name in ("conftest.py", "harness.py", "pytest.py"):
        (folder / name).write_text("raise SystemExit('the checkout was imported')")
    return folder


@pytest.fixture
def on_fake(tmp_path, workspace):
    def run(arguments, **inputs):
        return run_action(tmp_path / "runner", workspace, {"checkout": "", "arguments": arguments, **inputs})

    return run


def test_green_leaves_a_summary_and_both_reports(on_fake, workspace):
    before = sorted(workspace.iterdir())
    job = on_fake("--target=fake --scenario=damage/hash-wrong")
    assert (job.status, job.outputs["status"], job.commands) == (0, "0", [])
    assert "As expected: 1 as-pinned" in job.summary
    report = Path(job.outputs["report"])
    assert pins.load(report / "result.json").scenarios[0].outcome == "wiped"
    assert ElementTree.parse(report / "junit.xml").find("testsuite").get("tests") == "1"
    assert sorted(workspace.iterdir()) == before


def test_red_says_what_broke(on_fake):
    job = on_fake("--target=fake:rebuild-drops-metadata --scenario=mismatch/provider-ui")
    assert (job.status, job.outputs["status"]) == (1, "1")
    for words in ("migration-keeps-documents", "<b>documents altered</b>", "was migrated", "ALTERED m-01"):
        assert words in job.summary
    (annotation,) = job.commands
    assert annotation.startswith("::error title=mismatch/provider-ui%3A regressed::")
    failure = ElementTree.parse(Path(job.outputs["report"], "junit.xml")).find(".//failure")
    assert "documents altered" in failure.text


def test_commands_in_the_log_are_not_obeyed(on_fake, workspace):
    (workspace / "odd.yaml").write_text('{title: "##[warning]one\\n::warning::two", steps: [seed]}')
    job = on_fake("--target=fake --scenario=odd.yaml")
    assert "\n::warning::two" in job.log
    assert (job.status, job.commands) == (0, [])


@pytest.mark.parametrize(
    ("arguments", "inputs", "cause"),
    [
        ("--target=fake", {"pin": "$(touch made).json"}, "$(touch made).json: No such file"),
        ("-k 'open", {}, "No closing quotation"),
        ("", {"free-disk-space": "yes"}, "is true or false"),
    ],
)
def test_a_bad_input_is_named_in_the_summary(on_fake, workspace, arguments, inputs, cause):
    job = on_fake(arguments, **inputs)
    assert (job.status, job.outputs["status"]) == (2, "2")
    assert cause in job.summary
    assert cause in job.commands[0]
    assert not (workspace / "made").exists()


def test_by_default_the_checkout_runs_on_the_published_image():
    given = {f"INPUT_{name.upper()}": each["default"] for name, each in ACTION["inputs"].items()}
    assert run_arguments(given) == ["--target=docker:agent0ai/agent-zero:latest", "--checkout=."]


def test_no_expression_is_pasted_into_a_script():
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


def test_room_is_made_only_on_a_hosted_runner_that_is_short_of_it(tmp_path, monkeypatch):
    assert room.is_disposable({"RUNNER_ENVIRONMENT": "github-hosted", "RUNNER_OS": "Linux"})
    assert not room.is_disposable({"RUNNER_ENVIRONMENT": "self-hosted", "RUNNER_OS": "Linux"})
    assert not room.is_disposable({})
    (tmp_path / "sudo").write_text('#!/bin/sh\nshift\nexec "$@"\n')
    (tmp_path / "sudo").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    (toolchain := tmp_path / "toolchain").mkdir()
    room.make_room([toolchain], wanted_bytes=0)
    assert toolchain.exists()
    room.make_room([tmp_path / "absent", toolchain], wanted_bytes=10**20)
    assert not toolchain.exists()


def test_a_real_image_is_green(real_target, tmp_path, workspace):
    if real_target.kind != "docker":
        pytest.skip("needs --target=docker:IMAGE")
    checkout = str(real_target.checkout.absolute()) if real_target.checkout else ""
    inputs = {"image": real_target.argument, "checkout": checkout, "arguments": "-k hash-wrong"}
    job = run_action(tmp_path / "runner", workspace, inputs)
    assert job.status == 0, job.log
    assert "real Agent Zero" in job.summary
