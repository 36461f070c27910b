"""What a container of the Docker target holds and can reach, and what is said when there is none."""

import gzip
import os
import re
import socket
import subprocess
import sys
from contextlib import closing
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from fakes.agent_zero.container.image import build_context, provide_image
from fakes.provider.app import FakeProvider
from harness.errors import BadInput, TargetError
from harness.targets.docker.archives import archive_of
from harness.targets.docker.host import IMAGE_PYTHON
from tests.containers import base_image, containers_of, engine, image, opened  # noqa: F401
from tests.small_checkout import FILES, inside, write_files

# ruff: noqa: F811

SECRET = "kept-" + "out-of-the-container"
OWN_FILES = """
import sys, fakes.agent_zero.container.run_ui
for name, module in sys.modules.items():
    if name.startswith(("fakes.", "harness.")):
        print(module.__file__)
"""
COMPRESSING = """
import gzip
Handler.do_GET = lambda self: (
    self.send_response(200),
    self.send_header("Content-Encoding", "gzip"),
    self.end_headers(),
    self.wfile.write(gzip.compress(bytes(1_000_000))),
)
"""


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.test"]
    done = subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True)
    return done.stdout.decode().strip()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("checkout"), FILES)
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Begin")
    git(folder, "tag", "v9.9")
    private = (".env", "usr/.env", "usr/memory/default/index.pkl", "tmp/settings.json", ".git/token")
    write_files(folder, dict.fromkeys(private, SECRET))
    outside = write_files(tmp_path_factory.mktemp("outside"), {"key": SECRET})
    (folder / "outside-link").symlink_to(outside / "key")
    (folder / "inside-link").symlink_to(folder / "usr/.env")
    return folder


@pytest.fixture(scope="module")
def host(image, checkout):
    before = contents(checkout)
    with (
        pytest.MonkeyPatch.context() as patch,
        closing(FakeProvider()) as provider,
    ):
        patch.setenv("OPENAI_API_KEY", SECRET)
        with opened(image, checkout, provider_port=provider.port) as host:
            yield host
    assert contents(checkout) == before


def unguarded(engine, host, code):
    """What Python prints in the container, outside the launcher's guards."""
    return engine.containers.get(host.container.name).exec_run([IMAGE_PYTHON, "-c", code]).output.decode()


def test_the_checkout_runs_in_place_of_the_images_code(host, checkout):
    assert inside(host.start(), "result = settings.READ_AT_IMPORT or 'the checkout'") == "the checkout"
    assert (host.installation.commit, host.installation.tag) == (git(checkout, "rev-parse", "HEAD"), "v9.9")


def test_no_secret_or_data_enters_the_container(engine, host):
    host.write({"usr/marker": SECRET.encode()})  # Shows that the search can find it.
    container = engine.containers.get(host.container.name)
    found = container.exec_run(["grep", "-rlF", SECRET, "/a0-conformance", "/git", "/tmp", "/proc/1/environ"])
    assert found.output.decode().split() == [f"{host.scratch}/a0/usr/marker"]


def test_the_container_has_no_network_mounts_or_privileges(engine, host):
    details = engine.api.inspect_container(host.container.name)
    assert list(details["NetworkSettings"]["Networks"]) == ["none"]
    assert not details["HostConfig"]["PortBindings"]
    assert not details["HostConfig"]["Privileged"]
    assert [mount for mount in details["Mounts"] if mount["Type"] != "tmpfs"] == []
    status = unguarded(engine, host, "print(open('/proc/1/status').read())")
    assert "CapBnd:\t0000000000000000" in status
    assert "NoNewPrivs:\t1" in status


def test_a_listener_on_this_machine_is_out_of_reach_even_without_the_guards(engine, host):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = f"import socket; socket.create_connection({listener.getsockname()})"
        assert "ConnectionRefusedError" in unguarded(engine, host, code)


@pytest.mark.parametrize(("name", "result"), [("host.docker.internal", 1), ("localhost", "URLError")])
def test_the_provider_is_at_host_docker_internal_and_not_at_localhost(host, name, result):
    code = f"""
        from urllib.request import urlopen
        body = json.dumps(dict(model="all-minilm", input="a")).encode()
        result = len(json.load(urlopen("http://{name}:1234/v1/embeddings", body))["data"])
    """
    assert inside(host.start(), code) == result


def test_a_compressed_reply_is_not_unpacked(host):
    client = host.start()
    inside(client, COMPRESSING)
    assert gzip.decompress(client.get("/").content) == bytes(1_000_000)


def test_a_container_that_is_killed_is_an_error_with_its_status(engine, image):
    with opened(image) as host:
        engine.api.kill(host.container.name)
        with pytest.raises(TargetError, match="exited with status 137"):
            host.reset()
        name = host.container.name
    assert not engine.api.containers(all=True, filters={"name": name})


def test_a_container_that_exits_is_exit_2_with_its_log(engine, image, command):
    script = b"#!/bin/sh\necho no luck today >&2\nexit 7\n"
    recipe = f"FROM {image}\nCOPY python /new\nRUN chmod +x /new && mv /new {IMAGE_PYTHON}\n"
    with archive_of([("Dockerfile", recipe.encode()), ("python", script)]) as context:
        broken, _ = engine.images.build(fileobj=context, custom_context=True, forcerm=True)
    try:
        done = command("run", f"--target=docker:{broken.id}")
    finally:
        engine.images.remove(broken.id)
    assert done.returncode == 2
    assert "no luck today" in done.stdout
    assert "exited with status 7" in done.stdout


def test_an_image_of_another_layout_is_named(engine, base_image):
    before = containers_of(engine, os.getpid())
    with pytest.raises(TargetError, match=f"{base_image}.*{IMAGE_PYTHON}"), opened(base_image):
        pass
    assert len(containers_of(engine, os.getpid())) == len(before)


def test_the_fakes_image_is_built_once(engine, base_image, image):
    said = []
    assert provide_image(engine, base_image, said.append) == image
    assert said == []


def test_a_folder_that_is_no_checkout_is_bad_input(tmp_path):
    with pytest.raises(BadInput, match=r"has no run_ui\.py"), opened("unused", tmp_path):
        pass


def test_no_engine_is_exit_2(command, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", "unix:///no-such-folder/docker.sock")
    done = command("run", "--target=docker:unused")
    assert done.returncode == 2
    assert "no Docker engine answers" in done.stdout


def test_the_images_requirements_are_the_libraries_that_the_fake_imports():
    files = subprocess.run(
        [sys.executable, "-c", OWN_FILES], check=True, capture_output=True, text=True
    ).stdout
    sources = "".join(Path(file).read_text("utf-8") for file in files.splitlines())
    imported = set(re.findall(r"^(?:from|import) (\w+)", sources, re.MULTILINE))
    libraries = imported - sys.stdlib_module_names - {"fakes", "harness"}
    distributions = packages_distributions()
    listed = re.findall(r"^[\w-]+", build_context()["requirements.txt"].decode(), re.MULTILINE)
    assert {distributions[name][0].lower() for name in libraries} == set(listed)
