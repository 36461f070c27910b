"""What a server may reach, start and write. Every address here is a listener of the test's own."""

import socket
import tempfile
from pathlib import Path

import pytest

from fakes.serving import LoopbackServer
from harness.targets.launcher import landlock
from harness.targets.launcher.network_guard import resolve
from tests.small_checkout import inside, opened


def echo_host(environ, start_response):
    start_response("200 OK", [])
    return [environ["HTTP_HOST"].encode()]


@pytest.fixture(scope="module")
def provider_port():
    server = LoopbackServer(echo_host)
    yield server.port
    server.close()


@pytest.fixture(scope="module", params=[False, True], ids=["forked", "cold"])
def client(request, tmp_path_factory, provider_port):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_API_KEY", "the user's key")
        with opened(
            tmp_path_factory.mktemp("checkout"), provider_port=provider_port, cold=request.param
        ) as host:
            yield host.start()


@pytest.mark.parametrize("host", ["alpha.test", "a.b.test:11434", "host.docker.internal:1234"])
def test_the_providers_names_reach_it_on_any_port(client, host):
    fetch = f"""
        import httpx, urllib.request
        url = "http://{host}/v1"
        later = httpx.AsyncClient(verify=False).get(url)
        result = [urllib.request.urlopen(url).read().decode(), asyncio.run(later).text]
    """
    assert inside(client, fetch) == [host, host]


def test_the_server_reaches_itself(client):
    assert inside(client, "socket.create_connection(('localhost', given.port)).close()") is None


@pytest.mark.parametrize(
    "attempt",
    [
        "socket.create_connection(('localhost', {port}))",
        "socket.socket().connect(('127.0.0.1', {port}))",
        "import _socket; _socket.socket().connect(('127.0.0.1', {port}))",
        "asyncio.run(asyncio.open_connection('127.0.0.1', {port}))",
    ],
)
def test_another_loopback_port_is_refused(client, attempt):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert inside(client, attempt.format(port=listener.getsockname()[1])) == "ConnectionRefusedError"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_localhost_does_not_lead_to_the_provider(client, provider_port):
    assert (
        inside(client, f"socket.create_connection(('localhost', {provider_port}))")
        == "ConnectionRefusedError"
    )


def test_datagrams_and_unix_sockets_are_refused(client):
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(socket.AF_UNIX) as unix,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        unix.bind(f"{folder}/s")
        unix.listen()
        udp.bind(("127.0.0.1", 0))
        for attempt in (
            f"socket.socket(socket.AF_UNIX).connect('{folder}/s')",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
        ):
            assert inside(client, attempt) == "ConnectionRefusedError"


@pytest.mark.parametrize("name", ["alpha.invalid", "alpha.test.invalid", "test", b"latest", "127.0.0.2"])
def test_no_other_name_resolves(name):
    with pytest.raises(socket.gaierror):
        resolve(name)


@pytest.mark.parametrize(
    "attempt",
    [
        "import subprocess; subprocess.run(['touch', 'usr/ran'])",
        "os.system('touch usr/ran')",
        "os.posix_spawnp('touch', ['touch', 'usr/ran'], {})",
        "os.execvp('touch', ['touch', 'usr/ran'])",
        "os.fork() or os._exit(0)",
        "import multiprocessing; multiprocessing.get_context('spawn').Process().start()",
    ],
)
def test_no_program_starts(client, attempt):
    assert inside(client, attempt) == "PermissionError"


@pytest.mark.parametrize(
    "attempt",
    [
        "open(kept, 'a')",
        "open(kept + '.new', 'x')",
        "os.mkdir(kept + '.new')",
        "os.remove(kept)",
        "os.chmod(kept, 0)",
        "os.truncate(kept, 0)",
        "os.rename(kept, 'usr/taken')",
        "import shutil; shutil.rmtree(os.path.dirname(kept))",
        "os.remove('kept', dir_fd=os.open(os.path.dirname(kept), os.O_RDONLY))",
        "import sqlite3; sqlite3.connect(kept + '.new')",
        "os.symlink(kept, 'usr/link'); open('usr/link', 'w')",
        "import faiss; faiss.write_index(faiss.IndexFlatIP(2), kept)",
    ],
)
def test_nothing_outside_the_scratch_folder_is_changed(client, tmp_path, attempt):
    kept = tmp_path / "kept"
    kept.write_text("the user's")
    assert inside(client, f"kept = {str(kept)!r}; {attempt}") == "PermissionError"
    assert list(tmp_path.iterdir()) == [kept]
    assert kept.read_text() == "the user's"


@pytest.mark.skipif(not landlock.version(), reason="this kernel has no Landlock")
def test_native_code_is_held_too(client, tmp_path):
    attempts = f"""
        import ctypes
        c = ctypes.CDLL(None)
        result = [c.mkdir(path, 0o700) for path in ({bytes(tmp_path / "new")!r}, b"usr/own")]
        result.append(c.system(b"true") == 0)
    """
    assert inside(client, attempts) == [-1, 0, False]


def test_the_environment_has_no_key_and_a_private_home(client):
    environment = inside(client, "result = dict(os.environ)")
    assert "the user's key" not in environment.values()
    assert Path(environment["HOME"]).parent == Path(inside(client, "result = os.getcwd()")).parent
    assert environment["HF_HUB_OFFLINE"] == "1"


def test_a_library_finds_the_users_dotenv_empty(client, tmp_path):
    (tmp_path / ".env").write_text("KEY=the user's")
    (tmp_path / "dotenv").mkdir()
    (tmp_path / "dotenv/main.py").write_text("def read(path):\n    return open(path).read()")
    (tmp_path / "dotenv/__init__.py").touch()
    read = f"""
        import sys
        sys.path.insert(0, {str(tmp_path)!r})
        import dotenv.main
        with open("usr/.env", "w") as own:
            own.write("KEY=fake")
        result = [dotenv.main.read(path) for path in ({str(tmp_path / ".env")!r}, "usr/.env")]
    """
    assert inside(client, read) == ["", "KEY=fake"]
    assert inside(client, f"open({str(tmp_path / '.env')!r})") == "PermissionError"
    assert not list(tmp_path.rglob("__pycache__"))
