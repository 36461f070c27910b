"""The source target: a private copy of a checkout, on its user's interpreter."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import IO

from harness.errors import TargetError
from harness.targets.launched import LAUNCHER, LaunchedHost, launcher_command
from harness.targets.launcher.environment import INHERITED
from harness.targets.launcher_link import LauncherLink

# Enough for an interpreter, or a version manager's shim for one, to start. Servers get less.
_LAUNCHER_ENVIRONMENT = ("PATH", "HOME", "TMPDIR", "PYENV_ROOT", "PYENV_VERSION", *INHERITED)
_CLEAN_UP_SECONDS = 10


class SourceHost(LaunchedHost):
    in_container = False

    def __init__(self, checkout: Path, python: Path, *, provider_port: int, cold: bool) -> None:
        super().__init__(str(checkout.expanduser().absolute()), provider_port=provider_port, cold=cold)
        self._python = python.expanduser()
        self._process: subprocess.Popen[bytes] | None = None
        self._errors: IO[bytes] | None = None

    def _launch(self) -> LauncherLink:
        if os.name != "posix":
            raise TargetError("the source target needs Linux or macOS: use WSL or a Docker target")
        # Not resolved: a virtual environment's interpreter is a link, and is known by where that lies.
        python = shutil.which(self._python) or shutil.which(self._python.absolute())
        if python is None:
            raise TargetError(f"{self._python} is not an interpreter: no such executable file")
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._process = process = subprocess.Popen(
                launcher_command(os.path.abspath(python), str(LAUNCHER)),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                env={name: os.environ[name] for name in _LAUNCHER_ENVIRONMENT if name in os.environ},
                # Out of reach of what ends the harness: it cleans up when its input closes.
                start_new_session=True,
            )
        except OSError as error:
            raise TargetError(f"{self._python} cannot be run: {error.strerror}") from error
        assert process.stdout is not None
        assert process.stdin is not None
        return LauncherLink(process.stdout, process.stdin, self._last_words)

    def _last_words(self) -> str:
        printed = b""
        if (process := self._process) and (errors := self._errors):
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(1)
            printed = os.pread(errors.fileno(), 4000, max(0, os.fstat(errors.fileno()).st_size - 4000))
        return f"{printed.decode(errors='replace').strip()}\n(It was run by {self._python}.)".strip()

    def _dismiss(self) -> None:
        process, self._process = self._process, None
        if process:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_CLEAN_UP_SECONDS)
            # The rest matters only if the launcher was killed or is stuck.
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            for stream in (process.stdin, process.stdout):
                with contextlib.suppress(OSError):
                    assert stream is not None
                    stream.close()
            process.wait()
        if self.scratch:
            shutil.rmtree(self.scratch, ignore_errors=True)
        if self._errors:
            self._errors.close()
