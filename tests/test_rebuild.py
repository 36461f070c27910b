"""The `rebuild` command."""

# Tests ask for an imported fixture by its name.
# ruff: noqa: F811

import io
import itertools
import json
import pickle
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import numpy as np
import pytest
from filelock import FileLock
from werkzeug import Request, Response

from fakes.serving import LoopbackServer
from harness.cli.main import main
from harness.scenario.disk import Disk
from harness.scenario.seeds import seed_memories
from harness.scenario.steps import Fail
from harness.store.documents import Memory, dump_documents
from harness.store.files import DOCUMENTS, HASH, INDEX, MODEL
from tests.stores import provider, run_killed, snapshot, space, store_files, under, write  # noqa: F401
from tests.test_inspect import DEFAULT, HOME, PROJECT, backup

NEW = ("other", "bge-small")
MAIN = "import sys; from harness.cli.main import main; sys.exit(main())"
MANY = [Memory(str(number), f"note {number}", {}) for number in range(1500)]


class Bench:
    """An input, an output, and the fake provider behind a hook that may answer in its place."""

    def __init__(self, folder, provider):
        self.source, self.output, self.provider = folder / "in", folder / "out", provider
        self.hook = lambda texts: None
        self.server = LoopbackServer(self._serve)

    def _serve(self, environ, start_response):
        body = Request(environ).get_data()
        application = self.hook(json.loads(body)["input"]) or self.provider
        return application({**environ, "wsgi.input": io.BytesIO(body)}, start_response)

    def close(self):
        self.server.close()

    def arguments(self, *options):
        url = f"http://127.0.0.1:{self.server.port}/v1"
        paths = [str(self.source), "--output", str(self.output)]
        return ["rebuild", *paths, "--provider", NEW[0], "--name", NEW[1], "--api-base", url, *options]

    def run(self, *options):
        return main(self.arguments(*options))

    def paid(self):
        log = self.provider.take_log().embeddings
        return Counter(text for request in log if request.status == 200 for text in request.texts)


@pytest.fixture
def bench(tmp_path, provider):
    with closing(Bench(tmp_path, provider)) as bench:
        yield bench


@pytest.fixture
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr(time, "sleep", seconds.append)
    return seconds


def assert_rebuilt(folder, memories, embed=None, model=NEW):
    disk = Disk(snapshot(folder))
    assert (disk.hash, disk.model, disk.documents.in_row_order()) == ("valid", model, list(memories))
    assert np.allclose(
        disk.vectors, (embed or space(NEW[1]))([memory.text for memory in memories]), atol=1e-6
    )


@pytest.mark.parametrize("kind", ["folder", "zip"])
def test_every_store_is_rebuilt_and_the_input_is_untouched(bench, tmp_path, capsys, kind):
    files = {**HOME, f"{DEFAULT}/knowledge_import.json": b"{}", "usr/.env": b"API_KEY_OTHER=secret"}
    (write if kind == "folder" else backup)(bench.source, files)
    before = snapshot(tmp_path)
    assert bench.run() == 0
    assert_rebuilt(bench.output / DEFAULT, seed_memories(12))
    assert_rebuilt(bench.output / PROJECT, seed_memories(3, "web"))
    assert snapshot(bench.output).keys() == files.keys() - {"usr/.env"}
    assert snapshot(tmp_path) == before | under("out", snapshot(bench.output))
    assert "tmp/memory/embeddings" in capsys.readouterr().out


@pytest.mark.parametrize("rows", [None, {}, {0: "m-01", 1: "m-01", 5: "gone"}])
@pytest.mark.parametrize("count", [0, 3])
def test_the_documents_alone_are_enough(bench, count, rows):
    write(bench.source, {DOCUMENTS: dump_documents(seed_memories(count), rows)})
    assert bench.run() == 0
    assert_rebuilt(bench.output, seed_memories(count))


def test_ollama_gets_its_own_api_and_the_kwargs(bench):
    write(bench.source, store_files())
    url = f"http://127.0.0.1:{bench.server.port}"
    assert bench.run("--provider", "ollama", "--api-base", url, "--kwarg", "dimensions=64") == 0
    assert {(each.path, each.dimensions) for each in bench.provider.take_log().embeddings} == {
        ("/api/embed", 64)
    }
    assert Disk(snapshot(bench.output)).vectors.shape == (12, 64)


def test_openais_limits_are_never_met(bench):
    memories = [*MANY, *(Memory(f"long{number}", f"{number} {'x' * 30_000}", {}) for number in range(50))]
    write(bench.source, {DOCUMENTS: dump_documents([*memories, Memory("empty", "", {})])})
    assert bench.run("--name", "openai/text-embedding-3-small", "--kwarg", "dimensions=8") == 0
    assert {request.status for request in bench.provider.take_log().embeddings} == {200}


def test_a_refused_batch_is_split(bench):
    write(bench.source, store_files())
    bench.provider.fail(Fail(kind="batch-limit"))
    assert bench.run() == 0
    assert_rebuilt(bench.output, seed_memories(12))


def test_a_model_that_agent_zero_cannot_score_is_a_finding(bench, capsys):
    write(bench.source, store_files())
    bench.provider.fail(Fail(kind="scaled"))
    assert bench.run() == 1
    assert "unit length" in capsys.readouterr().out
    assert_rebuilt(bench.output, seed_memories(12))


def test_shortened_and_refused_documents_are_named_and_kept(bench, capsys):
    memories = [
        Memory("fine", "fine", {}),
        Memory("long", "word " * 200, {}),
        Memory("bad\x1b", "banned", {}),
    ]
    write(bench.source, {DOCUMENTS: dump_documents(memories)})
    bench.provider.fail(Fail(kind="token-limit"))
    bench.hook = lambda texts: Response("against our policy", 400) if "banned" in texts else None
    assert bench.run() == 1
    disk = Disk(snapshot(bench.output))
    assert disk.documents.in_row_order() == memories
    assert np.allclose(np.linalg.norm(disk.vectors, axis=1), [1, 1, 0])
    printed = capsys.readouterr().out
    assert "  long: too long" in printed
    assert r"  bad\x1b: kept" in printed


def test_a_provider_that_starts_refusing_everything_blames_no_document(bench):
    write(bench.source, store_files())
    requests = itertools.count()
    bench.hook = lambda _: Response("out of credit", 400) if next(requests) else None
    assert bench.run() == 2
    assert not bench.output.exists()


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        (lambda: {"Retry-After": "17"}, 17),
        (lambda: {"Retry-After": format_datetime(datetime.now(UTC) + timedelta(seconds=300), True)}, 300),
        (lambda: {"Retry-After": "soon"}, 1),
    ],
    ids=["seconds", "date", "nonsense"],
)
def test_retry_after_is_honoured(bench, waits, headers, seconds):
    write(bench.source, store_files())
    answers = iter([None, Response("slow down", 429, headers())])
    bench.hook = lambda _: next(answers, None)
    assert bench.run() == 0
    assert waits == [pytest.approx(seconds, rel=0.1)]


@pytest.mark.parametrize("fault", [401, 500, "nan", "short", "other-width"])
def test_a_failure_leaves_no_output_and_the_next_run_goes_on(bench, waits, fault):
    write(bench.source, {DOCUMENTS: dump_documents(MANY)})
    bench.provider.fail(Fail(kind=fault, after=2))
    assert bench.run() == 2
    assert not bench.output.exists()
    bench.provider.fail(None)
    bench.paid()
    assert bench.run() == 0
    assert_rebuilt(bench.output, MANY)
    assert bench.paid().total() == len(MANY) - 512 + 1 + 16


def test_a_killed_run_resumes_without_paying_twice(bench, tmp_path):
    write(bench.source, {DOCUMENTS: dump_documents(MANY)})
    requests = itertools.count()

    def kill_at_the_third_batch(_):
        if next(requests) == 3:
            process.kill()
            return Response("", 504)
        return None

    bench.hook = kill_at_the_third_batch
    process = subprocess.Popen([sys.executable, "-c", MAIN, *bench.arguments()])
    assert process.wait(60) != 0
    assert not bench.output.exists()
    first = bench.paid()
    [journal] = tmp_path.glob("out.partial/*.vectors")
    journal.write_bytes(journal.read_bytes() + b"a torn record")
    assert bench.run() == 0
    assert_rebuilt(bench.output, MANY)
    assert len(first) == 1 + 1024
    assert len(first & bench.paid()) <= 1 + 16, "only the probe and the final check ask again"
    assert not journal.parent.exists()


def test_a_kill_at_any_change_leaves_the_input_and_no_half_made_output(bench, tmp_path):
    files = store_files()
    write(bench.source, files)
    finished = []
    for number in itertools.count(1):
        bench.output = tmp_path / f"out{number}"
        killed = run_killed(MAIN, tmp_path, number, *bench.arguments())
        assert snapshot(bench.source) == files
        finished.append(bench.output.exists())
        if not finished[-1]:
            assert bench.run() == 0
        assert_rebuilt(bench.output, seed_memories(12))
        if not killed:
            break
    assert finished.count(False) > len(files)


def test_vectors_of_a_model_that_has_since_changed_are_not_published(bench, waits, monkeypatch, capsys):
    write(bench.source, {DOCUMENTS: dump_documents(MANY)})
    bench.provider.fail(Fail(kind=401, after=2))
    assert bench.run() == 2
    bench.provider.fail(None)
    monkeypatch.setattr("fakes.provider.app.space_of", lambda *_: space())
    assert bench.run() == 2
    assert "failed its check" in capsys.readouterr().err
    assert not bench.output.exists()


def test_the_key_reaches_only_its_provider(bench, tmp_path, monkeypatch, capsys, waits):
    monkeypatch.setenv("API_KEY_OTHER", "secret-one,secret-two")
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-this-provider")
    write(bench.source, store_files())
    answers = iter([None, Response("secret-one is busy", 503), Response("no secret-one here", 404)])
    bench.hook = lambda _: next(answers, None)
    assert bench.run() == 2
    on_disk = snapshot(tmp_path)
    assert bench.run() == 0
    assert {request.key for request in bench.provider.take_log().embeddings} == {"secret-one"}
    assert "secret" not in str([capsys.readouterr(), on_disk, snapshot(tmp_path)])


def test_a_store_without_documents_is_named_and_the_rest_are_rebuilt(bench, capsys):
    write(bench.source, {**HOME, f"{DEFAULT}/{DOCUMENTS}": b"\x80\x04"})
    assert bench.run() == 1
    assert "default: not rebuilt" in capsys.readouterr().out
    assert snapshot(bench.output).keys() == {f"{PROJECT}/{name}" for name in (INDEX, DOCUMENTS, HASH, MODEL)}


def test_an_unsafe_store_stops_the_run_before_any_request(bench):
    write(bench.source, {**HOME, f"{PROJECT}/{DOCUMENTS}": pickle.dumps(print)})
    assert bench.run() == 2
    assert not bench.paid()


@pytest.mark.parametrize("output", ["in", "in/new", ".", "taken", "link/new", "foreign"])
def test_an_output_that_would_harm_other_files_is_refused(bench, tmp_path, output):
    write(tmp_path, {**under("in", store_files()), "taken/file": b"mine", "foreign.partial/file": b"mine"})
    (tmp_path / "link").symlink_to(bench.source)
    before = snapshot(tmp_path)
    bench.output = tmp_path / output
    assert bench.run() == 2
    assert snapshot(tmp_path) == before


def test_two_rebuilds_do_not_share_a_folder(bench, tmp_path, capsys):
    write(tmp_path, {**under("in", store_files()), "out.partial/unfinished-rebuild": b""})
    with FileLock(tmp_path / "out.partial/lock"):
        assert bench.run() == 2
    assert "Another rebuild" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--kwarg", "dimensions=64"], "cannot send"),
        (["--kwarg", "api_key=secret"], "API_KEY"),
        (["--kwarg", "dimensions"], "K=V"),
        (["--api-base", "localhost:1234"], "--api-base"),
        (["--name", "sentence-transformers/all-MiniLM-L6-v2"], "locally"),
    ],
)
def test_options_that_cannot_work_are_explained(bench, capsys, options, cause):
    write(bench.source, store_files())
    assert bench.run(*options) == 2
    assert cause in capsys.readouterr().err
