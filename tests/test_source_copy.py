"""What is taken from a checkout, and what is said of it."""

import platform
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

from harness.targets.launcher.code_files import code_files
from harness.targets.launcher.provenance import commit_and_tag
from harness.targets.launcher.wire import Refusal
from harness.targets.source import SourceHost
from tests.small_checkout import FILES, inside, opened, write_files

CODE = ["plugins/_memory/helpers/memory.py", "run_ui.py", "webui/memory/usr/page.html"]
PRIVATE = [
    *(f"{folder}/a/file" for folder in ("usr", "tmp", "memory", "logs", "knowledge", "instruments", ".git")),
    *(".env", ".env.local", "conf/secrets.env", "docker/run/.ENV", "plugins/_memory/__pycache__/memory.pyc"),
    *("any-name/pyvenv.cfg", "any-name/lib/module.py", "conda/conda-meta/history", "conda/lib/module.py"),
]


@pytest.fixture
def checkout(tmp_path):
    return write_files(tmp_path / "checkout", dict.fromkeys([*CODE, *PRIVATE], ""))


def names(checkout):
    return sorted(name for name, _ in code_files(checkout))


def git(folder, *arguments):
    command = [
        "git",
        "-C",
        folder,
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        *arguments,
    ]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def test_only_code_is_copied(checkout):
    assert names(checkout) == CODE


def test_a_link_to_code_counts_as_that_code(checkout):
    (checkout / "alias").symlink_to("plugins/_memory")
    assert dict(code_files(checkout))["alias/helpers/memory.py"] == (checkout / CODE[0]).resolve()


@pytest.mark.parametrize(
    "target", ["usr", "usr/a/file", ".env", "any-name/lib", "../notes", "absent", "link", "."]
)
def test_a_link_brings_in_nothing_private(checkout, target):
    write_files(checkout.parent, {"notes/diary.md": ""})
    (checkout / "link").symlink_to(target)
    assert names(checkout) == CODE


def test_data_that_a_link_moved_elsewhere_in_the_checkout_stays_out(checkout):
    (checkout / "usr").rename(checkout / "my-data")
    (checkout / "usr").symlink_to("my-data")
    assert names(checkout) == CODE


def test_a_link_to_code_elsewhere_is_refused_rather_than_left_out(checkout):
    write_files(checkout.parent, {"my-plugin/hooks.py": ""})
    (checkout / "plugins/mine").symlink_to("../../my-plugin")
    with pytest.raises(Refusal, match="plugins/mine links to code outside the checkout"):
        names(checkout)


def test_a_run_leaves_the_checkout_as_it_was(tmp_path):
    files = {**FILES, "usr/settings": "the user's", ".env": "KEY=1"}
    with opened(tmp_path, files) as host:
        assert inside(host.start(), "result = [settings.READ_AT_IMPORT, os.path.exists('.env')]") == [
            None,
            False,
        ]
        host.write({"usr/settings": b"ours", "settings.py": b""})
    found = {path.relative_to(tmp_path).as_posix(): path for path in tmp_path.rglob("*") if path.is_file()}
    assert {name: path.read_text() for name, path in found.items()} == files


def test_the_commit_and_tag_are_those_of_the_checkout_itself(checkout, tmp_path):
    assert commit_and_tag(checkout) == (None, None)
    git(tmp_path, "init")
    git(tmp_path, "commit", "--allow-empty", "-m", "first")
    git(tmp_path, "tag", "v9.9")
    assert commit_and_tag(tmp_path) == (git(tmp_path, "rev-parse", "HEAD"), "v9.9")
    assert commit_and_tag(checkout / "webui") == (None, None)
    git(tmp_path, "commit", "--allow-empty", "-m", "second")
    assert commit_and_tag(tmp_path) == (git(tmp_path, "rev-parse", "HEAD"), None)


def test_the_libraries_are_those_that_the_interpreter_has(checkout):
    host = SourceHost(checkout, Path(sys.executable), provider_port=0, cold=True)
    libraries = host.open().libraries
    host.close()
    assert libraries["python"] == platform.python_version()
    assert libraries["faiss-cpu"] == metadata.version("faiss-cpu")
