"""What the commands that are fronts to pytest share."""

import os
import signal
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from harness import shipped
from harness.errors import CannotTell
from harness.options import OPTIONS, as_arguments


def add_options(parser: ArgumentParser, names: Sequence[str]) -> None:
    for name in names:
        parser.add_argument(f"--{name}", **OPTIONS[name])
    parser.set_defaults(forwarded=names, pytest_arguments=[])
    parser.epilog = "Other arguments go to pytest: -k mismatch, -x, -n 2, --junitxml=FILE."


def run_pytest(options: Namespace, *arguments: str, tests: str = "") -> int:
    """Run the suites, deaf to the settings, plugins and conftest.py of the folder that we are in."""
    import pytest

    for variable in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(variable, None)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    status = pytest.main(
        [
            str(shipped.SUITES / tests),
            *(f"--config-file={os.devnull}", f"--rootdir={shipped.SUITES}", f"--confcutdir={shipped.SUITES}"),
            *("--disable-plugin-autoload", "-pno:cacheprovider", "-pxdist.plugin", "-pharness.plugin"),
            *("-qq", "--tb=no", "-rN", "--assert=plain"),
            *as_arguments(options, options.forwarded),
            *arguments,
            *options.pytest_arguments,
        ]
    )
    if status == pytest.ExitCode.NO_TESTS_COLLECTED:
        raise CannotTell("nothing ran: no scenario matches")
    return min(int(status), 2)
