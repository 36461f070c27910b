"""The commands that run scenarios, as a user runs them."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from harness.store.documents import Memory
from harness.store.files import dump_store

ROOT = Path(__file__).parent.parent
FEW = ("-k", "name-other-width or hash-wrong")


def outcomes(folder):
    scenarios = json.loads((folder / "result.json").read_text())["scenarios"]
    return [(each["id"], each["outcome"], each["verdict"]) for each in scenarios]


def test_the_default_run_says_that_it_is_the_fake_and_leaves_nothing_behind(command, tmp_path):
    done = command("run", "-k", "hash-wrong or hash-file")
    assert done.returncode == 0
    assert "FAKE" in done.stdout
    assert "--target source:DIR --python EXE" in done.stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("target", "status"), [("reference", 0), ("fake", 1)])
def test_strict_judges_by_the_contract(command, target, status):
    assert command("run", "--target", target, "--strict", *FEW).returncode == status


def test_a_finding_is_told_with_a_command_that_replays_it(command):
    done = command("run", "--target", "fake:rebuild-drops-metadata", *FEW)
    assert done.returncode == 1
    assert re.search(r"default store: altered +none +m-01, m-03", done.stdout)
    replay = re.search(r"Replay: a0-conformance (.*)", done.stdout)[1]
    assert command(*shlex.split(replay)).returncode == 1


def test_plain_pytest_and_two_workers_give_the_commands_result(command, tmp_path):
    arguments = ["--target=fake:save-skips-reload", *FEW]
    assert command("run", *arguments, "--report=one").returncode == 1
    assert command("run", *arguments, "--report=two", "-n", "2").returncode == 1
    line = [sys.executable, "-m", "pytest", "suites", *arguments, f"--report={tmp_path}/plain"]
    assert subprocess.run(line, cwd=ROOT, capture_output=True).returncode == 1
    assert outcomes(tmp_path / "one") == outcomes(tmp_path / "two") == outcomes(tmp_path / "plain")


def test_another_projects_folder_has_no_say(command, tmp_path):
    (tmp_path / "conftest.py").write_text("raise SystemExit('their conftest')")
    (tmp_path / "pytest.ini").write_text("[pytest]\naddopts = --their-option")
    assert command("replay", "759").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "--target", "sorce:x"], "unknown target"),
        (["run", "--target", "source:x"], "needs --python"),
        (["run", "--target", "fake:v9"], "there is no fake:v9"),
        (["run", "--target", "source:nowhere", "--python", sys.executable], "nowhere"),
        (["run", "-k", "no-such-scenario"], "nothing ran"),
        (["run", "--pin", "absent.json"], "absent.json: No such file"),
        (["pin", "--output", "pin.json"], "recorded from real Agent Zero"),
        (["replay", "759", "--keep"], "runs in process"),
        (["replay", "presets/select-global", "--target", "fake:v1.7"], "this release lacks presets"),
    ],
)
def test_what_cannot_be_told_exits_2_with_the_cause(command, arguments, cause):
    done = command(*arguments)
    assert done.returncode == 2
    assert cause in done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr


def test_properties_save_a_small_finding_that_replays(command, tmp_path):
    done = command("run", "--target", "fake:missing-hash-wipes", "-k", "hash-file", "--examples", 30)
    assert done.returncode == 1
    [finding] = (tmp_path / "findings").iterdir()
    assert finding.read_text().endswith("steps:\n- seed\n- damage: {file: hash, how: missing}\n")
    assert command("replay", finding, "--target", "fake:missing-hash-wipes").returncode == 1
    assert command("replay", finding).returncode == 0


def test_explore_reports_what_it_tried(command):
    done = command("explore", "--target", "reference", "--seconds", 1, "--seed", 3)
    assert done.returncode == 0
    assert re.search(r"Generated [1-9]\d* scenarios with seed 3", done.stdout)


def test_the_stress_suite_reports_a_rate(command):
    done = command("run", "--target", "reference", "-k", "stress and 100", "--stress", 2)
    assert done.returncode == 0
    assert "0 of 2 trials" in " ".join(done.stdout.split())


def test_a_users_store_is_replayed_by_ids_and_left_alone(command, tmp_path):
    memories = [
        Memory(f"id{n}", f"Secret plan number{n}", {"id": f"id{n}", "area": "main"}) for n in range(5)
    ]
    files = dump_store(memories, np.eye(5, dtype=np.float32), "openai", "text-embedding-3-small")
    (tmp_path / "store").mkdir()
    for name, data in files.items():
        (tmp_path / "store" / name).write_bytes(data)
    done = command("replay", "damage/hash-wrong-then-chat", "--store", "store", "--report", "out")
    assert done.returncode == 1
    assert "LOST id0, id1, id2, id3, id4" in done.stdout
    assert "secret" not in (done.stdout + (tmp_path / "out/result.json").read_text()).lower()
    assert {path.name: path.read_bytes() for path in (tmp_path / "store").iterdir()} == files


def test_a_title_stays_text(command, tmp_path):
    (tmp_path / "mine.yaml").write_text('title: "[red]x[/red] \\e[2J :smile:"\nsteps: [seed]\n')
    done = command("replay", "mine.yaml")
    assert "mine: [red]x[/red] \\x1b[2J :smile:" in done.stdout
