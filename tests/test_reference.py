"""The reference store and its embedder."""

# Tests ask for an imported fixture by its name.
# ruff: noqa: F811

import itertools
import os
import sys
from unittest import mock

import httpx
import numpy as np
import pytest

from harness.errors import BadInput
from harness.reference import commit
from harness.reference.embedder import MAX_BATCH_BYTES, Embedder, EmbeddingFailed, Endpoint, batches
from harness.reference.local import LocalEmbedder
from harness.reference.rebuild import build_index
from harness.reference.store import PROBES, MemoryStore
from harness.scenario.damage import FILE_NAMES, damaged
from harness.scenario.disk import Disk
from harness.scenario.seeds import seed_memories
from harness.scenario.steps import DAMAGES, Damage, Fail
from harness.store.documents import Memory, dump_documents, read_documents
from harness.store.files import DOCUMENTS, MODEL, STORE_FILES, DamagedFile, dump_model
from tests import stores
from tests.stores import provider, snapshot, space, store_files, with_change, write  # noqa: F401

MEMORIES = seed_memories(12)
TEXTS = [memory.text for memory in MEMORIES]
ALPHA = Endpoint("openai", "http://alpha.test/v1", "all-minilm", "secret-key")


def counting(embed):
    spy = mock.Mock(side_effect=embed)
    spy.texts = lambda: sum(len(call.args[0]) for call in spy.call_args_list)
    return spy


def answering(response):
    return Embedder(ALPHA, httpx.Client(transport=httpx.MockTransport(lambda _: response)))


@pytest.mark.parametrize("fault", [None, "reordered", "scaled", "batch-limit"])
@pytest.mark.parametrize(
    "endpoint", [ALPHA, Endpoint("ollama", "http://alpha.test/", "all-minilm", None, {"dimensions": 64})]
)
def test_the_embedder_gives_the_right_unit_vectors(provider, endpoint, fault):
    provider.fail(fault and Fail(kind=fault))
    vectors = Embedder(endpoint, provider.client())(TEXTS)
    assert np.allclose(vectors, provider.embedder(endpoint)(TEXTS), atol=1e-6)


@pytest.mark.parametrize("fault", [401, 404, 429, 500, "short", "nan", "zero"])
def test_a_bad_answer_fails_without_a_retry(provider, fault):
    provider.fail(Fail(kind=fault))
    with pytest.raises(EmbeddingFailed):
        Embedder(ALPHA, provider.client())(TEXTS)
    assert len(provider.take_log().embeddings) == 1


def test_a_width_that_changes_between_batches_fails(provider):
    provider.fail(Fail(kind="other-width", after=1))
    with pytest.raises(EmbeddingFailed, match="widths"):
        Embedder(ALPHA, provider.client())(["a"] * 600)


@pytest.mark.parametrize(
    "data",
    [
        [{"index": 0, "embedding": [1]}, {"index": 0, "embedding": [1]}],
        [{"index": 0, "embedding": [1]}, {"index": 1, "embedding": [1, 2]}],
        [{"index": 0, "embedding": [1e39]}, {"index": 1, "embedding": [None]}],
        [{"embedding": "not base64"}] * 2,
        [1, 2],
        None,
    ],
)
def test_a_malformed_reply_fails(data):
    with pytest.raises(EmbeddingFailed):
        answering(httpx.Response(200, json={"data": data}))(["a", "b"])


@pytest.mark.parametrize("status", [400, 401, 500])
def test_a_failure_does_not_repeat_the_key(status):
    with pytest.raises(EmbeddingFailed) as failure:
        answering(httpx.Response(status, text="Bearer secret-key is wrong"))(["a"])
    assert "secret" not in str(failure.value) + repr(ALPHA)


def test_only_a_text_that_is_too_long_is_shortened(provider):
    provider.fail(Fail(kind="token-limit"))
    long = "word " * 70 + "tail " * 70
    vectors = Embedder(ALPHA, provider.client())(["short", long])
    assert np.allclose(vectors, provider.embedder(ALPHA)(["short", "word " * 70]), atol=1e-6)
    with pytest.raises(EmbeddingFailed, match="policy"):
        answering(httpx.Response(400, text="against our policy"))([long])


def test_empty_and_unencodable_texts_are_embedded(provider):
    endpoint = Endpoint("openai", ALPHA.url, "text-embedding-3-small")
    assert Embedder(endpoint, provider.client())(["", "half \ud83d"]).shape == (2, 1536)


def test_batches_are_bounded_in_texts_and_bytes():
    texts = ["a"] * 600 + ["é" * (MAX_BATCH_BYTES // 3)] * 2 + ["a" * MAX_BATCH_BYTES * 2, "a"]
    assert [len(texts[batch]) for batch in batches(texts)] == [512, 89, 1, 1, 1]


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(BadInput, match=r"pip install .*\[sentence-transformers\]"):
        LocalEmbedder("sentence-transformers/all-MiniLM-L6-v2")


@pytest.mark.parametrize("count", [0, 5])
def test_build_index_has_a_row_for_each_memory(count):
    index = build_index(MEMORIES[:count], space())
    assert (index.ntotal, index.d) == (count, 384)
    assert np.array_equal(index.reconstruct_n(0, count), space()(TEXTS[:count]))


def test_edits_are_found_and_survive_reopening(tmp_path):
    store = MemoryStore.open(tmp_path / "new", space(), *stores.MODEL)
    for memory in (*MEMORIES[:3], Memory(MEMORIES[0].id, "rewritten entirely", {})):
        store.put(memory)
    store.delete(MEMORIES[1].id)
    store = MemoryStore.open(tmp_path / "new", space(), *stores.MODEL)
    assert store.memories.keys() == {MEMORIES[0].id, MEMORIES[2].id}
    assert [memory.text for memory in store.search("rewritten entirely", 5, 0.7)] == ["rewritten entirely"]
    assert store.search(TEXTS[2], 1, 0) == [MEMORIES[2]]


@pytest.mark.parametrize("name", [stores.MODEL[1], "an-alias"])
def test_vectors_that_fit_cost_only_probes(tmp_path, name):
    files = store_files()
    embed = counting(lambda texts: space()(texts) + np.float32(1e-3))
    MemoryStore.open(write(tmp_path, files), embed, stores.MODEL[0], name)
    assert embed.texts() == PROBES
    assert snapshot(tmp_path) == {**files, MODEL: dump_model(stores.MODEL[0], name)}


@pytest.mark.parametrize("memories", [MEMORIES, ()], ids=["full", "empty"])
@pytest.mark.parametrize("embed", [space(host="beta.test"), space("nomic-embed-text")], ids=["same", "wider"])
def test_other_vectors_under_the_same_name_are_rebuilt(tmp_path, embed, memories):
    MemoryStore.open(write(tmp_path, store_files(memories)), embed, *stores.MODEL)
    assert snapshot(tmp_path) == store_files(memories, embed=embed)


@pytest.mark.parametrize(("file", "how"), [(file, how) for file in DAMAGES for how in DAMAGES[file]])
def test_damage_is_mended_or_left_untouched(tmp_path, file, how):
    sound = store_files()
    files = with_change(sound, FILE_NAMES[file], damaged(Damage(file=file, how=how), Disk(sound)))
    write(tmp_path, files)
    if file == "documents":
        with pytest.raises(DamagedFile):
            MemoryStore.open(tmp_path, space(), *stores.MODEL)
    else:
        MemoryStore.open(tmp_path, space(), *stores.MODEL)
    assert snapshot(tmp_path) == (files if file == "documents" or how == "crlf" else sound)


def test_a_document_without_a_row_gets_one(tmp_path):
    rows = {row: memory.id for row, memory in enumerate(MEMORIES[:-1])}
    write(tmp_path, {**store_files(MEMORIES[:-1]), DOCUMENTS: dump_documents(MEMORIES, rows)})
    MemoryStore.open(tmp_path, space(), *stores.MODEL)
    assert snapshot(tmp_path) == store_files()


@pytest.mark.parametrize("later", [EmbeddingFailed("down"), space("nomic-embed-text")], ids=["down", "wider"])
def test_a_failed_put_changes_nothing(tmp_path, later):
    embed = counting(space())
    store = MemoryStore.open(write(tmp_path, store_files()), embed, *stores.MODEL)
    embed.side_effect = later
    with pytest.raises(EmbeddingFailed):
        store.put(Memory(MEMORIES[0].id, "new", {}))
    assert (tuple(store.memories.values()), snapshot(tmp_path)) == (MEMORIES, store_files())


def test_a_failed_rebuild_changes_nothing(tmp_path):
    embed = mock.Mock(side_effect=[space("nomic-embed-text")(TEXTS[:PROBES]), EmbeddingFailed("down")])
    with pytest.raises(EmbeddingFailed):
        MemoryStore.open(write(tmp_path, store_files()), embed, "other", "model")
    assert snapshot(tmp_path) == store_files()


class Killed(BaseException):
    pass


def survives(step, action):
    """Runs the action until its nth chance to die: before a rename or removal, or before or amid a write."""
    chances = itertools.count(1)

    def chance():
        if next(chances) >= step:
            raise Killed

    def mortal(function):
        return lambda *arguments, **options: chance() or function(*arguments, **options)

    def torn_write(path, data):
        chance()
        path.write_bytes(data[: len(data) // 2])
        chance()
        path.write_bytes(data)

    with (
        mock.patch.multiple(os, replace=mortal(os.replace), unlink=mortal(os.unlink)),
        mock.patch.object(commit, "write_durably", torn_write),
    ):
        try:
            action()
        except Killed:
            return False
    return True


def test_a_kill_in_a_commit_and_another_in_its_recovery_leave_the_old_or_the_new_store(tmp_path):
    old, new = store_files(MEMORIES[:2]), store_files(MEMORIES[:3])
    outcomes = []
    for first in itertools.count(1):
        for second in itertools.count(1):
            folder = write(tmp_path / f"{first}-{second}", old)
            committed = survives(first, lambda folder=folder: commit.commit(folder, new))
            recovered = survives(second, lambda folder=folder: commit.recover(folder))
            assert read_documents((folder / DOCUMENTS).read_bytes()).memories
            assert Disk(snapshot(folder)).hash != "wrong", "Agent Zero would erase this"
            embed = counting(space())
            MemoryStore.open(folder, embed, *stores.MODEL)
            assert embed.call_count == 1
            outcomes.append([old, new].index(snapshot(folder)))
            if recovered:
                break
        if committed:
            break
    assert first > 2 * len(STORE_FILES)
    assert outcomes == sorted(outcomes)
    assert set(outcomes) == {0, 1}
