"""A headless Chromium from PATH that can reach 127.0.0.1 and nothing else."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from harness.errors import CannotTell

if TYPE_CHECKING:
    from playwright.sync_api import Page

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
PATIENCE_SECONDS = 120
_LOOPBACK_ONLY = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
"""The rules apply to numeric addresses too, and to the browser's own requests as well as the page's."""


def _executable() -> str | None:
    return next(filter(None, map(shutil.which, NAMES)), None)


def missing_browser() -> str | None:
    if find_spec("playwright") is None:
        return "the web UI checks need an extra: pip install 'a0-conformance[playwright]'"
    if _executable() is None:
        return f"the web UI checks need a browser on PATH: install one of {', '.join(NAMES)}"
    return None


@contextmanager
def new_page() -> Iterator["Page"]:
    from playwright.sync_api import Error, sync_playwright

    with tempfile.TemporaryDirectory(prefix="a0-conformance-") as home, sync_playwright() as playwright:
        # Even with a temporary profile, Chromium keeps crash reports and caches in the user's folders.
        environment = {**os.environ, "XDG_CONFIG_HOME": home, "XDG_CACHE_HOME": home}
        try:
            browser = playwright.chromium.launch(
                executable_path=_executable(), args=_LOOPBACK_ONLY, env=environment
            )
        except Error as error:
            raise CannotTell(f"{_executable()} did not start: {error.message}") from None
        with browser:
            page = browser.new_page(locale="en-US", timezone_id="UTC", reduced_motion="reduce")
            page.set_default_timeout(PATIENCE_SECONDS * 1000)
            try:
                yield page
            except Error as error:
                raise CannotTell(f"unknown web UI: {' '.join(error.message.split())[:400]}") from None
