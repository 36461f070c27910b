"""Starting, settling, killing and resetting servers, forked and cold."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from harness.errors import TargetError
from tests.small_checkout import eventually, inside, opened

SAVE = """
    os.makedirs("usr/memory/default", exist_ok=True)
    for name in ("index.pkl", "knowledge_import.json", "embedding.json"):
        with open("usr/memory/default/" + name, "w") as file:
            file.write("new")
"""
PICKLE, MODEL, INDEX = (
    f"usr/memory/default/{name}" for name in ("index.pkl", "embedding.json", "index.faiss")
)


@pytest.fixture(scope="module", params=[False, True], ids=["forked", "cold"])
def shared_host(request, tmp_path_factory):
    with opened(tmp_path_factory.mktemp("checkout"), cold=request.param) as host:
        yield host


@pytest.fixture
def host(shared_host):
    shared_host.reset()
    return shared_host


def test_each_start_reads_its_settings_afresh(host):
    for text in ("first", "second", "third"):
        host.write({"usr/settings": text.encode()})
        assert inside(host.start(), "result = settings.READ_AT_IMPORT") == text


def test_nothing_in_a_process_survives_a_restart(host):
    look = """
        import random, yaml
        parsed = yaml.safe_load("names: [a]")
        result = [hasattr(json, "mark"), os.getenv("MARK"), list(parsed["names"]), random.random()]
        json.mark = os.environ["MARK"] = "left"
        parsed["names"].append("b")
        assert yaml.safe_load("names: [a]") == {"names": ["a"]}
    """
    seen = []
    for _ in range(4):
        seen.append(inside(host.start(), look))
        host.settle()
    assert [each[:3] for each in seen] == [[False, None, ["a"]]] * 4
    assert len({each[3] for each in seen}) == 4


def test_reset_restores_a_pristine_installation_and_keeps_the_models(host):
    original = host.read(["settings.py", "usr/plugins/_office/.toggle-0"])
    assert len(original) == 2
    places = '[os.path.join(os.environ[name], "left") for name in ("HOME", "TMPDIR", "HF_HUB_CACHE")]'
    change = f"""
        for path in ["settings.py", "helpers/extra.py", ".env", "usr/left", *{places}]:
            open(path, "w").close()
        os.remove("usr/plugins/_office/.toggle-0")
    """
    assert inside(host.start(), change) is None
    host.reset()
    assert host.read([*original, "helpers/extra.py", ".env", "usr/left"]) == original
    assert inside(host.start(), f"result = list(map(os.path.exists, {places}))") == [False, False, True]


def test_changed_code_is_what_runs_until_a_reset(host):
    for _ in range(3):
        host.start()
    host.write({"settings.py": b"READ_AT_IMPORT = 'changed'"})
    assert inside(host.start(), "result = settings.READ_AT_IMPORT") == "changed"
    host.reset()
    assert inside(host.start(), "result = settings.READ_AT_IMPORT") is None


def test_start_waits_for_the_first_tick_of_an_endless_loop(host):
    host.start()
    host.stop()
    assert host.settle().console == "first tick\n"
    assert host.settle().console == ""


def test_settle_waits_for_deferred_work_and_the_tasks_that_it_starts(host):
    client = host.start()
    host.settle()
    work = r"""
        async def inner():
            await asyncio.sleep(0.05)
            print("\x1b[31mfärdig\x1b[0m")
        async def outer():
            await asyncio.sleep(0.05)
            asyncio.create_task(inner())
        defer(outer())
    """
    inside(client, work)
    assert host.settle().console == "färdig\n"


def test_settle_ignores_a_task_whose_loop_has_stopped(host):
    work = """
        async def leave_a_task():
            asyncio.create_task(asyncio.Event().wait())
        asyncio.new_event_loop().run_until_complete(leave_a_task())
    """
    inside(host.start(), work)
    assert not host.settle().reloaded


@pytest.mark.parametrize(
    "drop", ["Memory.index = {}", "Memory.index.clear()", "del sys.modules[Memory.__module__]"]
)
def test_a_reload_is_seen_once_even_with_no_store_open(host, drop):
    client = host.start()
    prelude = "import sys; from helpers.memory import Memory; "
    for _ in range(2):
        inside(client, prelude + drop)
        assert host.settle().reloaded
        inside(client, prelude + "Memory.index['default'] = 1; del Memory.index['default']")
        assert not host.settle().reloaded


@pytest.mark.parametrize(
    ("number", "during", "name", "contents"),
    [
        (1, False, "index.pkl", [b"old", b"old"]),
        (1, True, "index.pkl", [b"", b"old"]),
        (2, False, "embedding.json", [b"new", b"old"]),
    ],
)
def test_a_kill_strikes_at_the_chosen_write(host, number, during, name, contents):
    host.write({PICKLE: b"old", MODEL: b"old"})
    client = host.start()
    host.kill_at_write(number, during=during)
    with pytest.raises(httpx.TransportError):
        inside(client, SAVE)
    assert host.settle().killed_at == name
    assert list(host.read([PICKLE, MODEL]).values()) == contents
    assert host.settle().killed_at is None


def test_a_kill_strikes_at_a_write_by_faiss_and_is_told_after_a_restart(host):
    host.write({INDEX: b"old"})
    client = host.start()
    host.kill_at_write(1, during=True)
    with pytest.raises(httpx.TransportError):
        inside(client, f"import faiss; faiss.write_index(faiss.IndexFlatIP(2), {INDEX!r})")
    host.start()
    assert host.settle().killed_at == "index.faiss"
    assert host.read([INDEX]) == {INDEX: b""}


def test_settle_disarms_a_kill(host):
    client = host.start()
    host.kill_at_write(3, during=False)
    for _ in range(2):
        inside(client, SAVE)
        assert host.settle().killed_at is None


def test_another_thread_can_stop_the_server_during_a_request(host):
    client = host.start()
    with ThreadPoolExecutor() as threads:
        request = threads.submit(inside, client, "open('usr/begun', 'w').close(); threading.Event().wait()")
        assert eventually(lambda: host.read(["usr/begun"]))
        host.stop()
        assert isinstance(request.exception(10), httpx.TransportError)
    assert host.settle().killed_at is None


@pytest.mark.parametrize("then", ["settle", "start"])
def test_a_server_that_dies_is_an_error_with_its_last_words(host, then):
    with pytest.raises(httpx.TransportError):
        inside(host.start(), "print('out of luck'); os._exit(7)")
    with pytest.raises(TargetError, match=r"(?s)exited with status 7.*out of luck"):
        getattr(host, then)()
    assert inside(host.start(), "result = 1") == 1


def test_files_are_read_written_and_removed_from_many_threads(host):
    files = {f"usr/{number}/å": bytes([number]) * 300_000 for number in range(16)}
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda name: host.write({name: files[name]}), files))
        assert list(threads.map(lambda name: host.read([name])[name], files)) == list(files.values())
    host.remove(["usr/0", "usr/1/å", "usr/absent"])
    assert list(host.read(["usr/0/å", "usr/1/å", "usr/2", "usr/2/å"])) == ["usr/2/å"]


@pytest.mark.parametrize("path", ["../console", "", "usr/../../left"])
def test_a_path_outside_the_installation_is_refused(host, path):
    with pytest.raises(TargetError, match="not a path inside the installation"):
        host.write({path: b""})
