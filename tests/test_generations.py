"""Telling API generations apart, what each adapter sends, and which pin a target is given."""

import json
from types import SimpleNamespace

import httpx
import pytest

from harness import shipped
from harness.contract import pins
from harness.contract.judge import Judge
from harness.contract.result import Result, Target
from harness.errors import TargetError
from harness.scenario.files import find, load_folder
from harness.targets.generations import NEWEST_FIRST, detect, source_digests
from harness.targets.generations.flat_settings import FlatSettings
from harness.targets.generations.plugin_config import PluginConfig
from harness.targets.generations.presets import Presets
from harness.targets.generations.sections import Sections, SectionsWithProjects
from harness.targets.session import Session
from harness.targets.settings import DEFAULT_PRESET, Model, Settings

MODEL = Model(provider="ollama", name="bge-small", kwargs={"dimensions": 128, "user": "12", "cut": False})
SETTINGS = Settings({DEFAULT_PRESET: MODEL.model_dump()})
TYPED_KWARGS = 'dimensions=128\nuser="12"\ncut=false'

each_generation = pytest.mark.parametrize("generation", NEWEST_FIRST, ids=lambda each: each.name)


def host_with(files):
    return SimpleNamespace(read=lambda paths: {path: files[path] for path in paths if path in files})


def code_of(generation):
    return {path: text or b"{}" for path, text in generation.marks.items()}


def connect(generation, form=None):
    """An adapter, and the bodies that it posts, by path."""
    posted = {}

    def answer(request):
        if request.method == "POST":
            posted[request.url.path] = json.loads(request.content)
        return httpx.Response(200, json={"token": "t", "settings": form})

    adapter = generation(code_of(generation))
    client = httpx.Client(base_url="http://a0.test", transport=httpx.MockTransport(answer))
    adapter.session = Session(client, adapter.prefix, pytest.fail)
    return adapter, posted


@each_generation
def test_a_generation_is_known_by_its_code(generation):
    assert type(detect(host_with(code_of(generation)))) is generation


def test_generations_have_names_of_their_own():
    assert len({generation.name for generation in NEWEST_FIRST}) == len(NEWEST_FIRST)


@pytest.mark.parametrize("generation", [Presets, PluginConfig, FlatSettings, Sections])
def test_an_unknown_api_names_the_missing_file(generation):
    code = code_of(generation)
    [dashboard] = [path for path in code if path.endswith("memory_dashboard.py")]
    del code[dashboard]
    with pytest.raises(TargetError, match=f"lacks {dashboard}$"):
        detect(host_with(code))


@each_generation
def test_another_kind_of_store_is_named(generation):
    code = code_of(generation)
    [store] = [path for path in code if path.endswith("helpers/memory.py")]
    with pytest.raises(TargetError, match=f"lacks 'index.faiss' in {store}$"):
        detect(host_with({**code, store: b"import sqlite3"}))


def test_digests_follow_the_code_and_not_its_line_ends():
    def digests(text):
        return source_digests(host_with({"models.py": text}), Presets({}))

    assert digests(b"a\nb\n") == digests(b"a\r\nb\r\n") != digests(b"a\nc\n")


def test_a_flat_form_is_saved_whole():
    adapter, posted = connect(FlatSettings, {"root_password": "****PSWD****", "embed_model_name": "old"})
    adapter.save(SETTINGS, DEFAULT_PRESET, "ui")
    assert posted["/settings_set"]["settings"] == {
        "root_password": "****PSWD****",
        "embed_model_provider": "ollama",
        "embed_model_name": "bge-small",
        "embed_model_api_base": MODEL.api_base,
        "embed_model_kwargs": TYPED_KWARGS,
    }


def test_sections_are_saved_whole():
    def form(name, kwargs):
        embedding = [{"id": "embed_model_name", "value": name}, {"id": "embed_model_kwargs", "value": kwargs}]
        password = [{"id": "root_password", "value": "****PSWD****"}]
        return {"sections": [{"fields": embedding}, {"fields": password}, {"id": "no fields"}]}

    adapter, posted = connect(Sections, form("old", ""))
    adapter.save(SETTINGS, DEFAULT_PRESET, "ui")
    assert posted["/settings_set"] == form("bge-small", TYPED_KWARGS)


@pytest.mark.parametrize(
    ("generation", "via", "path"),
    [
        (PluginConfig, "ui", "/api/plugins"),
        (PluginConfig, "api", "/api/plugins/_model_config/model_config_set"),
        (Presets, "ui", "/api/plugins/_model_config/model_presets"),
        (Presets, "api", "/api/plugins/_model_config/model_config_set"),
    ],
)
def test_each_route_carries_the_model(generation, via, path):
    adapter, posted = connect(generation)
    adapter.save(SETTINGS, DEFAULT_PRESET, via)
    assert list(posted) == [path]
    assert json.dumps(MODEL.model_dump()) in json.dumps(posted[path])


@pytest.mark.parametrize("generation", [FlatSettings, SectionsWithProjects])
@pytest.mark.parametrize(("isolation", "memory"), [(True, "own"), (False, "global")])
def test_an_old_project_chooses_its_memory(generation, isolation, memory):
    adapter, posted = connect(generation)
    adapter.create_project("work", Settings(SETTINGS.presets, isolation=isolation))
    assert posted["/projects"]["project"]["memory"] == memory


def test_a_step_that_a_release_lacks_is_not_applicable(bench_for):
    [entry] = find("presets/select-global", load_folder(shipped.SCENARIOS))
    result = bench_for("fake:v1.7").observe(entry.id, entry.scenario)
    assert (result.outcome, result.reason) == ("not-applicable", "this release lacks presets")


def target(release, files, litellm="1", generation="plugin-config"):
    """Each letter of `files` is the digest of one source file."""
    sources = {str(number): digest for number, digest in enumerate(files)}
    return Target(
        release=release, real=True, generation=generation, libraries={"litellm": litellm}, sources=sources
    )


PINS = [
    Result(format=1, target=pinned)
    for pinned in (
        target("v1", "aaaa"),
        target("v2", "baaa"),
        target("v3", "cccc", litellm="2"),
        target("v4", "dddd", litellm="2", generation="presets"),
    )
]


@pytest.mark.parametrize(
    ("tested", "chosen"),
    [
        pytest.param(target("0bca80a4", "aaaa"), "v1", id="the same files, without a tag"),
        pytest.param(target("v1", "aaaa", litellm="2"), "v1", id="the same files, whatever the LiteLLM"),
        pytest.param(target("v2.9", "cccx"), "v2", id="the same LiteLLM, before more files"),
        pytest.param(target("v2", "aaax"), "v1", id="more files, before the tag"),
        pytest.param(target("v1", "xaaa"), "v1", id="the tag, of equals"),
        pytest.param(target("0bca80a4", "xaaa"), "v2", id="the newest, of equals"),
        pytest.param(target("v9", "aaaa", generation="presets"), "v4", id="its own generation only"),
    ],
)
def test_the_closest_pin(tested, chosen):
    assert pins.closest(tested, PINS).target.release == chosen


def test_a_generation_without_a_pin_borrows_none():
    assert pins.closest(target("v0", "aaaa", generation="sections"), PINS) is None


@pytest.mark.parametrize("path", pins.shipped_files(shipped.PINS), ids=lambda path: path.stem)
def test_a_shipped_pin_is_found_without_its_tag_and_borrowed_after_an_edit(path):
    untagged = pins.load(path).target.model_copy(update={"release": "unknown", "commit": None})
    oracle = Judge.from_shipped(untagged, shipped.PINS).oracle
    assert (oracle.kind, oracle.pin) == ("own", path.stem)
    edited = untagged.model_copy(update={"sources": {**untagged.sources, "models.py": "edited"}})
    oracle = Judge.from_shipped(edited, shipped.PINS).oracle
    assert (oracle.kind, oracle.pin) == ("borrowed", path.stem)
