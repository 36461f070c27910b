import json
import socket
import sys
from contextlib import closing

import pytest
from werkzeug import Response

from fakes.serving import LoopbackServer
from harness.errors import CannotTell
from harness.scenario.scenario import Scenario
from harness.targets.generations.presets import Presets
from suites.web_ui import browser
from suites.web_ui.save_route import compare_with_adapter

ROUTE = "/api/plugins/_model_config/model_presets"
SETTINGS = Scenario(steps=["seed"]).settings
SAME = "it sends the same model as scenarios do"


def saved(action="save", **changes):
    model = {"provider": "lm_studio", "name": "all-minilm", "api_base": "http://alpha.test/v1", "rl_input": 0}
    return {"action": action, "presets": [{"name": "Default", "embedding": model | changes}], "renames": []}


def test_the_saved_model_is_compared_with_the_adapters():
    assert compare_with_adapter(ROUTE, saved(), Presets({}), SETTINGS)[SAME] is True
    assert compare_with_adapter(ROUTE, saved(kwargs={"dimensions": 8}), Presets({}), SETTINGS)[SAME] is False


@pytest.mark.parametrize(("path", "action"), [("/api/plugins", "save"), (ROUTE, "replace")])
def test_another_route_is_an_error_that_names_both(path, action):
    with pytest.raises(CannotTell, match=f"calls {path}, action {action}, but .* {ROUTE}, action save"):
        compare_with_adapter(path, saved(action), Presets({}), SETTINGS)


def test_what_is_missing_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(browser, "find_spec", lambda _: None)
    assert "pip install 'a0-conformance[playwright]'" in browser.missing_browser()
    monkeypatch.setattr(browser, "find_spec", lambda _: "found")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "a browser on PATH: install one of chromium" in browser.missing_browser()


def test_checks_that_cannot_run_are_reported_and_never_pass(command, tmp_path):
    done = command("run", "-k", "ui/ or drift/", "--report", ".")
    scenarios = json.loads((tmp_path / "result.json").read_text())["scenarios"]
    assert [each["verdict"] for each in scenarios] == ["not-applicable"] * 5
    assert "Not run (3): only real Agent Zero has a web UI" in done.stdout
    assert done.returncode == 2


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_the_browser_reaches_no_other_address():
    if reason := browser.missing_browser():
        pytest.skip(reason)
    with (
        closing(LoopbackServer(Response("reached"))) as server,
        socket.create_server(("127.0.0.2", 0)) as other,
        browser.new_page() as page,
    ):
        page.goto(f"http://127.0.0.1:{server.port}")
        assert page.inner_text("body") == "reached"
        for address in (f"127.0.0.2:{other.getsockname()[1]}", f"localhost:{server.port}"):
            with pytest.raises(Exception, match="ERR_NAME_NOT_RESOLVED"):
                page.context.browser.new_page().goto(f"http://{address}")
