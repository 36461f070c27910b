"""However a run ends, it leaves no container, and it removes none but its own and those of dead runs."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx
import pytest
from docker.errors import NotFound

from harness.targets.docker.owners import MACHINE, PROCESS, own_labels
from tests.containers import base_image, containers_of, engine, image, opened  # noqa: F401
from tests.small_checkout import eventually

# ruff: noqa: F811


@contextmanager
def replaying(image, *arguments):
    line = [sys.executable, "-m", "harness.cli", "replay", *arguments, f"--target=docker:{image}"]
    with subprocess.Popen(
        line,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background job is deaf to Ctrl-C, and so would its children be.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def kept_url(process):
    return next(found[1] for line in process.stderr if (found := re.search(r"is up at (\S+)", line)))


@pytest.mark.parametrize(("scenario", "status"), [("provider-ui", 0), ("provider-same-vectors", 1)])
def test_a_pass_and_a_failure_leave_nothing(engine, image, scenario, status):
    with replaying(image, f"mismatch/{scenario}", "--strict") as process:
        assert eventually(lambda: containers_of(engine, process.pid), 120)
        assert process.wait(300) == status
        assert containers_of(engine, process.pid) == []


def test_ctrl_c_during_the_start_leaves_nothing(engine, image):
    with replaying(image, "mismatch/provider-ui") as process:
        assert eventually(lambda: containers_of(engine, process.pid), 120)
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 2
        assert containers_of(engine, process.pid) == []


@pytest.mark.parametrize(
    "ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda each: each.name
)
def test_a_kept_instance_answers_until_a_signal_ends_the_run(engine, image, ending):
    with replaying(image, "mismatch/provider-ui", "--keep") as process:
        assert httpx.get(f"{kept_url(process)}/api/csrf_token", trust_env=False).json()["ok"]
        process.send_signal(ending)
        process.wait(120)
        # After SIGKILL it is the engine that clears up.
        seconds = 60 if ending == signal.SIGKILL else 0
        assert eventually(lambda: not containers_of(engine, process.pid), seconds)


def test_a_run_removes_what_dead_runs_left_and_nothing_else(engine, image):
    with subprocess.Popen([sys.executable, "-c", ""]) as dead:
        dead.wait()
    owners = {
        "dead": own_labels() | {PROCESS: str(dead.pid)},
        "live": own_labels(),
        "on another machine": own_labels() | {PROCESS: str(dead.pid), MACHINE: "another"},
        "not ours": {},
    }
    made = {}
    try:
        for owner, labels in owners.items():
            made[owner] = engine.containers.run(
                image, ["sleep", "300"], labels=labels, network_mode="none", detach=True
            )
        with opened(image):
            running = {container["Id"] for container in engine.api.containers(all=True)}
        assert {owner for owner in owners if made[owner].id not in running} == {"dead"}
    finally:
        for container in made.values():
            with suppress(NotFound):
                container.remove(force=True)


def test_two_runs_at_once_leave_each_other_alone(engine, image):
    with replaying(image, "mismatch/provider-ui", "--keep") as other:
        url = kept_url(other)
        with opened(image) as host:
            assert host.start().get("/api/csrf_token").json()["ok"]
        assert containers_of(engine, os.getpid()) == []
        assert httpx.get(f"{url}/api/csrf_token", trust_env=False).json()["ok"]
