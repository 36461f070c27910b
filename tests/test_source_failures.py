"""Whatever goes wrong is an error with its cause, and leaves nothing behind."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from harness.errors import TargetError
from harness.targets.source import SourceHost
from tests.small_checkout import FILES, eventually, inside, opened, write_files

both_ways = pytest.mark.parametrize("cold", [False, True], ids=["forked", "cold"])

HARNESS = """
import signal, sys, threading
from pathlib import Path
from tests.small_checkout import opened

signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it.
with opened(Path(sys.argv[1]), cold=sys.argv[2] == "True") as host:
    print(host.start().base_url.port, flush=True)
    threading.Event().wait()
"""


@pytest.fixture
def scratch_parent(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.parametrize(("name", "cause"), [("absent", "is not a folder"), (".", "it has no run_ui.py")])
def test_a_wrong_path(tmp_path, scratch_parent, name, cause):
    with pytest.raises(TargetError, match=cause):
        SourceHost(tmp_path / name, Path(sys.executable), provider_port=0, cold=False).open()
    assert not list(scratch_parent.iterdir())


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "is not an interpreter"),
        ("no program", "cannot be run"),
        ("#!/bin/sh\necho cannot find its library >&2", "cannot find its library"),
        ("#!/bin/sh\necho something else entirely", "which is not a message"),
    ],
)
def test_a_wrong_interpreter(tmp_path, script, cause):
    python = tmp_path / "python"
    if script:
        python.write_text(script)
        python.chmod(0o700)
    with pytest.raises(TargetError, match=cause), opened(tmp_path / "checkout", python=python):
        pass


@both_ways
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import absent_library", "status 1 before it was ready.*No module named 'absent_library'"),
        ("def broken(:", "SyntaxError"),
        ("print('nothing to do')", "status 0 before it was ready.*nothing to do"),
        ("import ctypes; ctypes.string_at(0)", "killed by signal 11.*Segmentation fault"),
    ],
)
def test_a_server_that_cannot_start(tmp_path, cold, code, cause):
    with (
        opened(tmp_path, {"run_ui.py": code}, cold=cold) as host,
        pytest.raises(TargetError, match=f"(?s){cause}"),
    ):
        host.start()


def test_a_server_that_never_listens(tmp_path):
    with opened(tmp_path) as host:
        host.start()
        host.write({"run_ui.py": b"import threading; threading.Event().wait()"})
        host.start_seconds = 0.5
        with pytest.raises(TargetError, match=r"did not listen within 0\.5 s"):
            host.start()


def test_deferred_work_that_never_ends_is_named(tmp_path):
    with opened(tmp_path) as host:
        inside(host.start(), "async def endless(): await asyncio.Event().wait()\ndefer(endless())")
        host.work_seconds = 0.1
        with pytest.raises(TargetError, match=r"did not finish within 0\.1 s: endless"):
            host.settle()


def test_a_server_that_is_frozen(tmp_path):
    with opened(tmp_path) as host:
        client = host.start()
        os.kill(inside(client, "result = os.getpid()"), signal.SIGSTOP)
        host.work_seconds = 0
        with pytest.raises(TargetError, match="the server hung"):
            host.settle()
        assert eventually(lambda: not listens(client.base_url.port))


def test_a_launcher_that_is_killed(tmp_path, scratch_parent):
    with opened(tmp_path) as host:
        client = host.start()
        os.kill(inside(client, "result = os.getpgrp()"), signal.SIGKILL)
        with pytest.raises(TargetError, match="the launcher ended"):
            host.settle()
        assert eventually(lambda: not listens(client.base_url.port))
    assert not list(scratch_parent.iterdir())


@both_ways
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "SIGKILL"])
def test_a_harness_that_is_ended_leaves_no_server_and_no_folder(tmp_path, scratch_parent, cold, number):
    command = [sys.executable, "-c", HARNESS, write_files(tmp_path, FILES), str(cold)]
    repository = Path(__file__).parents[1]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=repository, start_new_session=True) as harness:
        port = int(harness.stdout.readline())
        was_up = listens(port) and list(scratch_parent.iterdir())
        os.killpg(harness.pid, number)
    assert was_up
    assert eventually(lambda: not listens(port) and not list(scratch_parent.iterdir()))
