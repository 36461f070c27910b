"""The `inspect` command, and how a user's path is read."""

# Tests ask for an imported fixture by its name.
# ruff: noqa: F811

import io
import json
import pickle
import zipfile

import pytest
import yaml

from harness.cli.main import main
from harness.errors import BadInput
from harness.repair.cache import cache_file
from harness.repair.settings import Model
from harness.repair.sources import load_memories
from harness.scenario.seeds import seed_memories
from harness.scenario.steps import Fail
from harness.store.documents import Memory, dump_documents
from harness.store.files import DOCUMENTS, HASH, INDEX, MODEL
from harness.store.index import dump_header
from tests.stores import provider, snapshot, space, store_files, under, with_change, write  # noqa: F401

DEFAULT, PROJECT = "usr/memory/default", "usr/projects/web/.a0proj/memory"
PRESETS, CONFIG = "usr/plugins/_model_config/presets.yaml", "usr/plugins/_model_config/config.json"
SLOT = {"provider": "lm_studio", "name": "all-minilm"}
SOUND = store_files()
HOME = {**under(DEFAULT, SOUND), **under(PROJECT, store_files(seed_memories(3, "web")))}


@pytest.fixture
def inspect(capsys):
    def run(path, *options):
        status = main(["inspect", str(path), "--json", *options])
        printed = capsys.readouterr()
        return status, json.loads(printed.out) if printed.out else printed.err

    return run


def presets(default=SLOT, **others):
    slots = {"Default": default, **others}
    return {
        PRESETS: yaml.safe_dump([{"name": name, "embedding": slot} for name, slot in slots.items()]).encode()
    }


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def backup(path, files, root="/srv/memory/a0"):
    metadata = json.dumps({"environment_info": {"agent_zero_root": root}})
    return zipped(path, {"metadata.json": metadata, **under(root[1:], files)})


@pytest.mark.parametrize(
    ("given", "names"),
    [
        ("a0", ["default", "projects/web"]),
        ("a0/usr", ["default", "projects/web"]),
        ("a0/usr/memory", ["default"]),
        (f"a0/{DEFAULT}", ["default"]),
        (f"a0/{PROJECT}", ["projects/web"]),
        ("a0/usr/projects/web", ["projects/web"]),
        ("backup.zip", ["default", "projects/web"]),
        ("by-hand.zip", ["default", "projects/web"]),
    ],
)
def test_every_kind_of_path_gives_its_stores_and_settings_and_is_only_read(tmp_path, inspect, given, names):
    files = {**HOME, **presets({**SLOT, "name": "newer"})}
    write(tmp_path / "a0", files)
    backup(tmp_path / "backup.zip", files)
    zipped(tmp_path / "by-hand.zip", under("agent-zero", files))
    before = snapshot(tmp_path)
    status, report = inspect(tmp_path / given)
    assert status == 0
    assert [(store["name"], store["action"]) for store in report["stores"]] == [
        (n, "re-embed") for n in names
    ]
    assert len(load_memories(tmp_path / given)) == (12 if "default" in names else 3)
    assert snapshot(tmp_path) == before


def test_the_report_for_people(tmp_path, capsys):
    write(tmp_path, {**store_files(seed_memories(1204)), HASH: b"stale"})
    assert main(["inspect", str(tmp_path)]) == 1
    printed = capsys.readouterr().out
    for part in (
        "all-minilm",
        "width 384, in line",
        "main 301",
        "wrong",
        "will erase 1,204 memories",
        "rebuild",
    ):
        assert part in printed


@pytest.mark.parametrize(
    ("name", "data", "action", "status"),
    [
        (HASH, None, "load", 0),
        (MODEL, None, "re-embed", 0),
        (MODEL, b"", "fail", 1),
        (INDEX, None, "erase", 1),
        (INDEX, dump_header(2**40, 384), "erase", 1),
        (DOCUMENTS, None, "fail", 1),
        (DOCUMENTS, dump_documents(seed_memories(11)), "misrecall", 1),
    ],
    ids=lambda value: "data" if isinstance(value, bytes) else None,
)
def test_trouble_sets_the_status_and_has_a_remedy(tmp_path, inspect, name, data, action, status):
    found, report = inspect(write(tmp_path, with_change(SOUND, name, data)))
    [store] = report["stores"]
    assert (found, store["action"], bool(store["remedy"])) == (status, action, bool(status))


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"tmp/settings.json": {"embed_model_provider": "openai", "embed_model_name": "a"}}, ["a", "a"]),
        ({"usr/settings.json": {"embed_model_provider": "openai", "embed_model_name": "b"}}, ["b", "b"]),
        ({CONFIG: {"embedding_model": {"provider": "openai", "name": " 'c' "}}}, ["c", "c"]),
        ({CONFIG: {"model_preset": "BIG"}, **presets(Big={"name": "d"})}, ["d", "d"]),
        ({CONFIG: {"model_preset": "Bare"}, **presets(Bare={})}, ["all-minilm", "all-minilm"]),
        (
            {"usr/projects/web/.a0proj/plugins/_model_config/config.json": {"model_preset": "Big"}}
            | presets(Big={"name": "e"}),
            ["all-minilm", "e"],
        ),
    ],
)
def test_the_configured_model_is_found_in_each_generation(tmp_path, inspect, settings, expected):
    files = {
        name: data if isinstance(data, bytes) else json.dumps(data).encode()
        for name, data in settings.items()
    }
    _, report = inspect(write(tmp_path, {**HOME, **files}))
    assert [store["configured_model"]["name"] for store in report["stores"]] == expected


def test_dimensions_in_the_settings_foretell_the_assertion_and_keys_stay_out(tmp_path, inspect):
    slot = {"provider": "ollama", "name": "all-minilm", "kwargs": {"dimensions": "256", "api_key": "secret"}}
    files = {**under(DEFAULT, store_files(model=("ollama", "all-minilm"))), **presets(slot)}
    status, report = inspect(write(tmp_path, files))
    assert (status, report["stores"][0]["action"]) == (1, "misrecall")
    assert "secret" not in json.dumps(report)


@pytest.mark.parametrize("text", [b"kwargs: {api_key: secret", b"- 1", b"[" * 5000])
def test_unreadable_settings_leave_the_forecast_unsure(tmp_path, inspect, text):
    status, report = inspect(write(tmp_path, {**HOME, PRESETS: text}))
    assert status == 2
    assert "assumes" in report["stores"][0]["notes"][0]
    assert "secret" not in json.dumps(report)


@pytest.mark.parametrize(
    ("name", "options", "dollars"),
    [
        ("text-embedding-3-small", [], 0.06),
        ("text-embedding-3-large", [], 0.39),
        ("text-embedding-ada-002", [], 0.30),
        ("text-embedding-3-small", ["--price", "2"], 6),
        ("unknown", [], None),
    ],
)
def test_three_million_tokens_are_priced(tmp_path, inspect, name, options, dollars):
    files = store_files([Memory("a", "a", {})], ("openai", "text-embedding-ada-002"))
    files[DOCUMENTS] = dump_documents([Memory("a", "four" * 1_500_000, {})])
    write(tmp_path, {**under(DEFAULT, files), **under(PROJECT, files)})
    _, report = inspect(tmp_path, "--provider", "openai", "--name", name, *options)
    assert report["estimate"] == {"tokens": 3_000_000, "dollars": dollars, "rollback_dollars": 0.30}
    assert report["stores"][0]["estimate"]["tokens"] == 1_500_000


def test_a_store_too_large_for_one_request_to_openai_is_in_trouble(tmp_path, inspect):
    write(tmp_path, store_files([Memory(str(number), "text", {}) for number in range(2049)]))
    status, report = inspect(tmp_path, "--provider", "openai", "--name", "text-embedding-3-small")
    assert (status, report["stores"][0]["action"]) == (1, "fail")


@pytest.mark.parametrize(
    ("embed", "status", "differing"),
    [(space(), 0, 0), (space(host="beta.test"), 1, 11), (space("nomic-embed-text"), 1, 11)],
)
def test_an_endpoint_shows_vectors_of_another_model(tmp_path, inspect, provider, embed, status, differing):
    write(tmp_path, store_files(embed=embed))
    found, report = inspect(tmp_path, "--api-base", f"http://127.0.0.1:{provider.port}/v1")
    assert (found, report["stores"][0]["sampled"]["differing"]) == (status, differing)


def test_an_endpoint_whose_vectors_are_not_of_unit_length_is_trouble(tmp_path, inspect, provider):
    provider.fail(Fail(kind="scaled"))
    status, report = inspect(write(tmp_path, SOUND), "--api-base", f"http://127.0.0.1:{provider.port}/v1")
    assert status == 1
    assert "another model" in report["stores"][0]["remedy"]


@pytest.mark.parametrize(
    ("embed", "action"),
    [(space(), "re-embed"), (space(host="beta.test"), "misrecall"), (space("nomic-embed-text"), "fail")],
)
def test_a_stale_cache_spoils_a_re_embedding(tmp_path, inspect, provider, embed, action):
    text = seed_memories(1)[0].text
    entry = {cache_file(Model(**SLOT), text): json.dumps(embed([text])[0].tolist()).encode()}
    write(tmp_path, {**under(DEFAULT, with_change(SOUND, MODEL, None)), **presets(), **entry})
    _, report = inspect(tmp_path, "--api-base", f"http://127.0.0.1:{provider.port}/v1")
    assert report["stores"][0]["action"] == action


def test_a_refused_store_does_not_hide_the_others(tmp_path, inspect):
    status, report = inspect(write(tmp_path, {**HOME, f"{DEFAULT}/{DOCUMENTS}": pickle.dumps(print)}))
    assert status == 2
    assert "builtins.print" in report["stores"][0]["refused"]
    assert report["stores"][1]["action"] == "load"


def test_control_characters_are_shown_and_not_sent(tmp_path, capsys):
    write(tmp_path, store_files([Memory("a", "text", {"area": "\x1b[2J\nmain"})], ("a", "\ud83d")))
    main(["inspect", str(tmp_path)])
    assert r"\x1b[2J\nmain" in capsys.readouterr().out


@pytest.mark.parametrize(
    "name", ["usr/memory/../index.pkl", "usr/memory/../../index.pkl", r"memory/..\x/index.pkl"]
)
def test_a_zip_entry_that_leaves_its_folder_is_refused(tmp_path, inspect, name):
    status, message = inspect(zipped(tmp_path / "backup.zip", {name: SOUND[DOCUMENTS]}))
    assert status == 2
    assert "outside" in message


def test_a_zip_entry_that_claims_too_much_is_refused(tmp_path):
    path = zipped(tmp_path / "backup.zip", {DOCUMENTS: SOUND[DOCUMENTS]})
    data = bytearray(path.read_bytes())
    size = data.rindex(b"PK\x01\x02") + 24
    data[size : size + 4] = (2**31).to_bytes(4, "little")
    path.write_bytes(data)
    with pytest.raises(BadInput, match="claims 2,147,483,648 bytes"):
        load_memories(path)


def test_a_zip_that_is_damaged_anywhere_gives_its_memories_or_a_clear_error(tmp_path):
    memories = list(seed_memories(1))
    data = zipped(io.BytesIO(), {DOCUMENTS: dump_documents(memories)}).getvalue()
    outcomes = set()
    for position in range(len(data)):
        (tmp_path / "backup.zip").write_bytes(data[:position] + b"\xff" + data[position + 1 :])
        try:
            outcomes.add(load_memories(tmp_path / "backup.zip") == memories)
        except BadInput:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


@pytest.mark.parametrize(
    ("given", "cause"), [("nothing", "does not exist"), ("", "no memory store"), ("a", "zip")]
)
def test_a_path_without_a_store_is_bad_input(tmp_path, inspect, given, cause):
    status, message = inspect(write(tmp_path, {"a": b"text"}) / given)
    assert status == 2
    assert cause in message
