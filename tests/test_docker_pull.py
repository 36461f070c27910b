"""Pulling a missing image, from a stand-in registry on loopback."""

import gzip
import json
import random
from contextlib import closing, suppress
from hashlib import sha256

import pytest
from docker.errors import NotFound
from werkzeug import Request, Response

from fakes.serving import LoopbackServer
from harness.errors import TargetError
from harness.targets.docker import engine as engine_module
from harness.targets.docker.archives import archive_of
from harness.targets.docker.engine import image_id, pull_if_missing
from tests.containers import base_image, engine  # noqa: F401

# ruff: noqa: F811

MANIFEST = "application/vnd.docker.distribution.manifest.v2+json"


def digest(blob):
    return f"sha256:{sha256(blob).hexdigest()}"


def described(media_type, blob):
    return {"mediaType": f"application/vnd.docker.{media_type}", "size": len(blob), "digest": digest(blob)}


class Registry:
    """Holds one image, stand-in:latest, of one layer."""

    def __init__(self, architecture):
        self.requests = 0
        with archive_of([("noise", random.Random(0).randbytes(3_000_000))]) as archive:
            files = archive.read()
        layer = gzip.compress(files, 1)
        rootfs = {"type": "layers", "diff_ids": [digest(files)]}
        config = json.dumps({"architecture": architecture, "os": "linux", "rootfs": rootfs}).encode()
        manifest = {
            "schemaVersion": 2,
            "mediaType": MANIFEST,
            "config": described("container.image.v1+json", config),
            "layers": [described("image.rootfs.diff.tar.gzip", layer)],
        }
        listing = json.dumps(manifest).encode()
        self.layer_path = f"/v2/stand-in/blobs/{digest(layer)}"
        self.files = {
            "/v2/": b"{}",
            "/v2/stand-in/manifests/latest": listing,
            f"/v2/stand-in/manifests/{digest(listing)}": listing,
            f"/v2/stand-in/blobs/{digest(config)}": config,
            self.layer_path: layer,
        }

    def __call__(self, environ, start_response):
        self.requests += 1
        path = Request(environ).path
        if path in self.files:
            content = self.files[path]
            kind = MANIFEST if "/manifests/" in path else "application/octet-stream"
            response = Response(content, 200, {"Docker-Content-Digest": digest(content)}, content_type=kind)
        else:
            errors = {"errors": [{"code": "MANIFEST_UNKNOWN", "message": "manifest unknown"}]}
            response = Response(json.dumps(errors), 404, mimetype="application/json")
        return response(environ, start_response)


@pytest.fixture
def registry(engine):
    registry = Registry(engine.version()["Arch"])
    with closing(LoopbackServer(registry)) as server:
        registry.image = f"127.0.0.1:{server.port}/stand-in"
        yield registry
    with suppress(NotFound):
        engine.images.remove(registry.image)


def test_a_missing_image_is_pulled_with_progress_and_only_once(engine, registry, monkeypatch):
    monkeypatch.setattr(engine_module, "PROGRESS_SECONDS", 0)
    said = []
    pull_if_missing(engine, registry.image, said.append)
    assert image_id(engine, registry.image)
    assert said[0] == f"Pulling {registry.image} ..."
    assert "  0 MB downloaded, 0 of 1 layers ready" in said
    assert said[-1] == "  3 MB downloaded, 1 of 1 layers ready"
    requests = registry.requests
    pull_if_missing(engine, registry.image, said.append)
    assert registry.requests == requests


def test_a_pull_that_fails_midway_is_an_error(engine, registry):
    registry.files[registry.layer_path] = bytes(len(registry.files[registry.layer_path]))
    with pytest.raises(TargetError, match=r"cannot pull it: .*(verification failed|digest)"):
        pull_if_missing(engine, registry.image, print)


def test_no_such_image_is_exit_2(registry, command):
    done = command("run", f"--target=docker:{registry.image}:v0.0")
    assert done.returncode == 2
    assert f"no image {registry.image}:v0.0" in done.stdout
    assert "manifest unknown" in done.stdout
