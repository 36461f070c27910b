import json
import os
from contextlib import closing

import pytest
from werkzeug import Response

from fakes.serving import LoopbackServer
from harness.errors import CannotTell, TargetError
from harness.scenario import local_models
from harness.scenario.scenario import Scenario
from harness.targets.routes import LocalModel, NoRoute, route_of, tidy
from harness.targets.settings import Model
from tests.small_checkout import inside, opened

NAME = "sentence-transformers/tiny"
REPOSITORY = "models--sentence-transformers--tiny"
COMMIT = "c" * 40
MODULES = [
    {"path": "", "type": "sentence_transformers.models.Transformer"},
    {"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"},
    {"path": "2_Normalize", "type": "sentence_transformers.models.Normalize"},
]
NEEDED = [
    "1_Pooling/config.json",
    "config.json",
    "model.safetensors",
    "modules.json",
    "tokenizer_config.json",
]
LOCAL = Scenario(model=Model(provider="huggingface", name=NAME), steps=["seed"])


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """The paths asked of a Hub that refuses everything. The cache is empty."""
    constants = pytest.importorskip(
        "huggingface_hub.constants", reason="needs the sentence-transformers extra"
    )
    asked = []

    def refuse(environ, start_response):
        asked.append(environ["PATH_INFO"])
        return Response("closed for the day", 403)(environ, start_response)

    with closing(LoopbackServer(refuse)) as server:
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", f"http://127.0.0.1:{server.port}")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("HF_TOKEN", "not-a-token")
        monkeypatch.setattr(local_models, "_failures", {})
        yield asked


@pytest.fixture
def snapshot(tmp_path):
    folder = tmp_path / REPOSITORY / "snapshots" / COMMIT
    for name in [*NEEDED, "pytorch_model.bin", "onnx/config.json", "README.md"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(MODULES))
    (tmp_path / REPOSITORY / "refs").mkdir()
    (tmp_path / REPOSITORY / "refs/main").write_text(COMMIT)
    return folder


def test_a_cached_model_needs_no_request(hub, snapshot):
    assert local_models.fetch(NAME) == snapshot
    assert hub == []


@pytest.mark.parametrize("missing", NEEDED)
def test_a_partial_model_is_fetched_and_a_refusal_is_named_and_not_repeated(hub, snapshot, missing):
    (snapshot / missing).unlink()
    for _ in range(2):
        with pytest.raises(CannotTell, match=f"cannot fetch the model {NAME}: .*403"):
            local_models.fetch(NAME)
    assert hub == [f"/api/models/{NAME}"]


def test_a_target_is_handed_only_what_the_model_needs(hub, snapshot):
    files = dict(local_models.cache_files(snapshot))
    assert files.pop(f"{REPOSITORY}/refs/main") == COMMIT.encode()
    assert sorted(files) == [f"{REPOSITORY}/snapshots/{COMMIT}/{name}" for name in NEEDED]


@pytest.mark.skipif(os.name != "posix", reason="the source target needs Linux or macOS")
def test_models_reach_the_server_and_outlive_a_reset(tmp_path):
    with opened(tmp_path) as host:
        host.write_models({"model/weights": b"123"})
        host.reset()
        assert (
            inside(host.start(), "result = open(os.environ['HF_HUB_CACHE'] + '/model/weights').read()")
            == "123"
        )
        with pytest.raises(TargetError, match="not a path inside the cache"):
            host.write_models({"../a0/run_ui.py": b""})


def test_the_fake_does_not_run_local_models(bench_for):
    result = bench_for("fake").observe("local", LOCAL)
    assert (result.outcome, result.steps) == ("not-applicable", [])
    assert "the fake has no local models" in result.reason


def test_without_the_extra_the_reason_says_how_to_install_it(bench_for, monkeypatch):
    monkeypatch.setattr(local_models, "find_spec", lambda _: None)
    result = bench_for("reference").observe("local", LOCAL)
    assert (result.outcome, result.steps) == ("not-applicable", [])
    assert "pip install 'a0-conformance[sentence-transformers]'" in result.reason


def test_only_the_default_model_is_local_without_its_prefix():
    default, other = (Model(provider="huggingface", name=f"all-MiniLM-L{size}-v2") for size in (6, 12))
    assert route_of(tidy(default)) == LocalModel("sentence-transformers/all-MiniLM-L6-v2")
    assert isinstance(route_of(tidy(other)), NoRoute)
