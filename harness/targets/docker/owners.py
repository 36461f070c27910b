"""Labels that say whose a container is, so that a run removes those of dead runs and no others."""

import contextlib
import os
import socket
import time
from hashlib import sha256

import docker
import psutil
from docker.errors import APIError

LABEL = "a0-conformance"
MACHINE = f"{LABEL}.machine"
PROCESS = f"{LABEL}.process"

_ABANDONED_SECONDS = 3600


def own_labels() -> dict[str, str]:
    return {LABEL: "container", MACHINE: _machine(), PROCESS: str(os.getpid())}


def remove_orphans(engine: docker.DockerClient) -> None:
    for container in engine.api.containers(all=True, filters={"label": f"{LABEL}=container"}):
        labels = container["Labels"]
        if labels.get(MACHINE) == _machine() and labels.get(PROCESS, "").isdecimal():
            orphaned = not psutil.pid_exists(int(labels[PROCESS]))
        else:
            # We cannot see its owner. But no live run leaves its container stopped for long.
            stopped = container["State"] in ("created", "exited", "dead")
            orphaned = stopped and time.time() - container["Created"] > _ABANDONED_SECONDS
        if orphaned:
            with contextlib.suppress(APIError):  # Another run, or the engine, may be removing it.
                engine.api.remove_container(container["Id"], v=True, force=True)


def _machine() -> str:
    """Names the space in which a process id means something. Several can share an engine."""
    namespace = ""
    with contextlib.suppress(OSError):
        namespace = os.readlink("/proc/self/ns/pid")
    return sha256(f"{socket.gethostname()} {namespace}".encode()).hexdigest()[:16]
