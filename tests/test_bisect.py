"""The bisect command, on small repositories whose commits each hold the result that they would give."""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from harness.bisecting.search import search
from harness.cli.main import main
from harness.contract.result import Result
from harness.errors import CannotTell
from tests.results import result, saved, scenario

COPY_RESULT = 'mkdir "${2#--report=}" && cp "${1#--target=source:}/result.json" "${2#--report=}"'
REPLAY = ["sh", "-c", COPY_RESULT, "replay"]


def git(repository, *arguments):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    return subprocess.check_output(["git", "-C", repository, *identity, *arguments], text=True).strip()


@pytest.fixture
def history(tmp_path, monkeypatch):
    """Makes a commit for each behaviour, tagged c0, c1 and so on. None does not start."""
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))

    def make(*behaviours):
        repository = tmp_path / "the user's repo"
        git(tmp_path, "init", "--quiet", repository)
        # It would stop the step, if the clone were on the step's path.
        (repository / "pydantic.py").write_text("raise SystemExit(1)")
        for number, each in enumerate(behaviours):
            ran = scenario("a/x", each) if isinstance(each, str) else each
            run = result("v", ran) if ran else Result(format=1, errors=["it did not start"])
            saved(repository / "result.json", run)
            git(repository, "add", ".")
            git(repository, "commit", "--quiet", "--allow-empty", "--message", f"Commit {number}")
            git(repository, "tag", f"c{number}")
        return repository

    yield make
    assert list(scratch.iterdir()) == []


def files_of(folder):
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()
    }


def test_names_the_commit_past_one_that_does_not_start_and_only_reads(history, monkeypatch, capfd):
    repository = history("intact", "intact", None, "intact", "wiped")
    culprit = git(repository, "rev-parse", "c4")
    (repository / "result.json").write_text("work in progress")
    monkeypatch.setenv("GIT_DIR", str(repository / ".git"))
    before = files_of(repository)
    answer = search(repository, "c0", "c4", REPLAY)
    assert f"commit: {culprit}\n  before: intact (" in answer
    assert "after:  wiped (every memory is erased)" in answer
    assert "it did not start" in capfd.readouterr().err
    assert files_of(repository) == before


def test_finds_a_fix_between_neighbours(history):
    assert "Commit 1\n" in search(history("wiped", "intact"), "c0", "c1", REPLAY)


def test_finds_a_change_that_keeps_the_outcome(history):
    without, reloading = (scenario("a/x", reloaded=each) for each in (False, True))
    answer = search(history(without, reloading, reloading), "c0", "c2", REPLAY)
    assert "Commit 1\n" in answer
    assert "reloaded: no -> yes" in answer


def test_says_when_the_outcome_changes_twice(history):
    answer = search(history("intact", "unopenable", "wiped"), "c0", "c2", REPLAY)
    assert "Commit 1\n" in answer
    assert "changes again later, as c2 gives wiped" in answer


@pytest.mark.parametrize(
    ("behaviours", "old", "new", "message"),
    [
        (("intact", None, "wiped"), "c0", "c2", r"one of these:\n.* Commit 2\n.* Commit 1$"),
        ((None, "wiped"), "c0", "c1", "does not run on c0: it did not start"),
        (("wiped", "wiped"), "c0", "c1", "nothing to bisect"),
        (("intact", "wiped"), "c1", "c0", "c1 is not an ancestor of c0"),
        (("intact",), "c0", "HEAD", "the same commit"),
        (("intact",), "c0", "--all", "has no commit --all"),
    ],
)
def test_blames_no_commit_when_it_cannot_tell(history, behaviours, old, new, message):
    with pytest.raises(CannotTell, match=message):
        search(history(*behaviours), old, new, REPLAY)


def test_a_failure_of_the_step_is_no_verdict(history):
    fails_on_c1 = f'! grep -q unopenable "${{1#--target=source:}}/result.json" && {COPY_RESULT}'
    with pytest.raises(CannotTell, match="one of these"):
        search(history("intact", "unopenable", "wiped"), "c0", "c2", ["sh", "-c", fails_on_c1, "replay"])


def test_an_interrupt_waits_for_the_run_to_end(history, tmp_path, request):
    previous = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGUSR1, previous))
    ended = tmp_path / "ended"
    slow_to_end = (
        f"sleep 20 >&- 2>&- & trap 'sleep 0.5; touch {ended}; exit 2' TERM; kill -USR1 {os.getpid()}; wait"
    )
    script = (
        f'if grep -q unopenable "${{1#--target=source:}}/result.json"; then {slow_to_end}; fi; {COPY_RESULT}'
    )
    with pytest.raises(KeyboardInterrupt):
        search(history("intact", "unopenable", "wiped"), "c0", "c2", ["sh", "-c", script, "replay"])
    assert ended.exists()


def test_a_file_that_git_cannot_read_is_named(history):
    repository = history("intact", "wiped")
    blob = git(repository, "rev-parse", "c0:pydantic.py")
    (repository / ".git" / "objects" / blob[:2] / blob[2:]).unlink()
    with pytest.raises(CannotTell, match=r"pydantic\.py"):
        search(repository, "c0", "c1", REPLAY)


def test_the_command_replays_a_file_on_each_commit(history, command, tmp_path):
    (tmp_path / "mine.yaml").write_text("steps: [seed]")
    repository = history("intact", "wiped").name
    python = os.path.relpath(sys.executable, tmp_path)
    done = command("bisect", "mine.yaml", "--repo", repository, "--old=c0", "--new=c1", "--python", python)
    assert done.returncode == 2
    assert "does not run on c0" in done.stderr
    assert "it has no run_ui.py" in done.stderr


def test_bad_arguments_are_named(tmp_path, capsys):
    (two := tmp_path / "two.yaml").write_text("{name: a, steps: [seed]}\n---\n{name: b, steps: [seed]}")
    for wanted, python, message in (
        (two, sys.executable, "bisect takes one: two/a, two/b"),
        ("damage/hash-wrong", "no-python", "no-python: no such executable"),
        ("damage/hash-wrong", sys.executable, "nowhere"),
    ):
        given = [str(wanted), f"--repo={tmp_path / 'nowhere'}", "--old=a", "--new=b", f"--python={python}"]
        assert main(["bisect", *given]) == 2
        assert message in capsys.readouterr().err


def test_names_the_commit_of_agent_zero_that_began_the_wipe(real_target, command):
    repository = Path(real_target.argument).absolute()
    has_history = real_target.kind == "source" and (repository / ".git").exists()
    if not has_history or len(git(repository, "tag", "--list", "v1.7", "v1.9").split()) < 2:
        pytest.skip("needs a source target whose repository has v1.7 and v1.9")
    given = ("--repo", repository, "--old=v1.7", "--new=v1.9", "--python", real_target.python.absolute())
    done = command("bisect", "damage/hash-wrong", *given)
    assert "damage/hash-wrong changes at 1cbecc24" in done.stdout, done.stderr
