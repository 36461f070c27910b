"""The fake's image, built when the engine lacks it and named by a digest of all that goes into it."""

from collections import deque
from hashlib import sha256
from pathlib import Path

import docker
from rich.text import Text

from fakes.agent_zero.folders import code_files
from fakes.agent_zero.traits import NEWEST
from harness.errors import TargetError
from harness.targets.docker.archives import archive_of
from harness.targets.docker.engine import Progress, failing_as, image_id, pull_if_missing
from harness.targets.docker.host import IMAGE_CODE

DEFAULT_BASE = "python:3.12-slim"

_HERE = Path(__file__).resolve().parent
_PACKAGES = _HERE.parents[2]
_LOG_LINES = 20


def provide_image(engine: docker.DockerClient, base: str, progress: Progress) -> str:
    pull_if_missing(engine, base, progress)
    files = sorted(build_context().items())
    digest = sha256(repr((image_id(engine, base), files)).encode()).hexdigest()
    image = f"a0-conformance-fake:{digest[:16]}"
    if image_id(engine, image):
        return image
    progress(f"Building {image} on {base} ...")
    failure = f"cannot build the fake's image on {base}"
    log: deque[str] = deque(maxlen=_LOG_LINES)
    with failing_as(failure), archive_of(files) as context:
        for event in engine.api.build(
            fileobj=context,
            custom_context=True,
            tag=image,
            buildargs={"BASE": base},
            rm=True,
            forcerm=True,
            decode=True,
        ):
            log.extend(filter(str.strip, Text.from_ansi(event.get("stream", "")).plain.splitlines()))
            if "error" in event:
                raise TargetError("\n".join([f"{failure}: {event['error']}", "The end of its log:", *log]))
    return image


def build_context() -> dict[str, bytes]:
    """Our packages go in as a library, which the launcher imports once for all servers."""
    checkout = {**code_files(NEWEST), "run_ui.py": (_HERE / "run_ui.py").read_bytes()}
    modules = [file for package in ("fakes", "harness") for file in (_PACKAGES / package).rglob("*.py")]
    return {
        **{name: (_HERE / name).read_bytes() for name in ("Dockerfile", "requirements.txt")},
        **{f"root{IMAGE_CODE}/{name}": content for name, content in checkout.items()},
        **{f"root/opt/fake/{file.relative_to(_PACKAGES).as_posix()}": file.read_bytes() for file in modules},
    }
