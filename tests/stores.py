"""What the tests of the store, the reference, `inspect` and `rebuild` share."""

import subprocess
import sys
from contextlib import closing

import pytest

from fakes.provider.app import FakeProvider
from fakes.provider.vectors import space_of
from harness.scenario.seeds import seed_memories
from harness.store.files import STORE_FILES, dump_store

MODEL = ("lm_studio", "all-minilm")


def space(name=MODEL[1], host="127.0.0.1"):
    return space_of(host, "/v1/embeddings", name, None)


def store_files(memories=None, model=MODEL, embed=None):
    memories = seed_memories(12) if memories is None else memories
    return dump_store(memories, (embed or space())([memory.text for memory in memories]), *model)


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def under(folder, files):
    return {f"{folder}/{name}": data for name, data in files.items()}


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def with_change(files, name, data):
    """None removes the file."""
    return {file: content for file, content in {**files, name: data}.items() if content is not None}


@pytest.fixture
def provider():
    with closing(FakeProvider()) as fake:
        yield fake


def run_killed(code, folder, write_number, *arguments):
    """Run code in a process that dies before its nth change under the folder. Says whether it died."""
    killer = f"""
import os, sys
left = {write_number}
def audit(event, arguments):
    global left
    writing = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    changing = writing or event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "shutil.rmtree")
    if changing and str(arguments[0]).startswith({str(folder)!r}):
        left -= 1
        if not left:
            os._exit(77)
sys.addaudithook(audit)
"""
    done = subprocess.run(
        [sys.executable, "-c", killer + code, *map(str, arguments)], capture_output=True, text=True
    )
    assert done.returncode in (0, 77), done.stderr
    return done.returncode == 77


def reach_as_the_target_does(provider, monkeypatch):
    """The fake's vectors depend on the host's name, so commands reach `alpha.test` with the fake as proxy."""
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{provider.port}")
    monkeypatch.setenv("no_proxy", "")


def copy_out(stage, folder):
    """The target's stores and settings, as a user would hand them over."""
    agent_zero = stage.rig.agent_zero
    paths = [f"{agent_zero.store_folder(store)}/{name}" for store in stage.ledgers for name in STORE_FILES]
    return write(folder, stage.rig.host.read([*paths, *agent_zero.settings_files(stage.settings)]))
