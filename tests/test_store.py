"""The readers and writers of a store's files."""

import codecs
import contextlib
import datetime
import decimal
import os
import pickle
import struct
import sys
import types
import zoneinfo

import faiss
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.store import pickles
from harness.store.documents import Memory, dump_documents, read_documents
from harness.store.files import DamagedFile, RefusedFile, dump_hash, dump_model, hash_state, read_model
from harness.store.index import dump_header, dump_vectors, read_vectors
from tests.stores import store_files

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)

leaves = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False)
    | st.text(st.characters(exclude_categories=()))
    | st.binary()
    | st.dates()
    | st.datetimes(timezones=st.sampled_from([None, datetime.UTC, zoneinfo.ZoneInfo("Europe/Prague")]))
    | st.floats(allow_nan=False, width=32).map(np.float32)
    | st.floats(allow_nan=False).map(np.float64)
    | st.integers(-100, 100).map(np.int64)
)
values = st.recursive(
    leaves,
    lambda inner: (
        st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner) | st.sets(st.text())
    ),
    max_leaves=8,
)
memories = st.lists(
    st.builds(Memory, st.text(), st.text(), st.dictionaries(st.text(), values, max_size=3)),
    max_size=3,
    unique_by=lambda memory: memory.id,
)


@pytest.fixture
def langchain_pickle(monkeypatch):
    """Pickles metadata with Python's own pickler, in classes that have LangChain's names and state."""
    classes = []
    for module, name in (
        ("langchain_community.docstore.in_memory", "InMemoryDocstore"),
        ("langchain_core.documents.base", "Document"),
    ):
        parts = module.split(".")
        for end in range(len(parts)):
            package = ".".join(parts[: end + 1])
            monkeypatch.setitem(sys.modules, package, types.ModuleType(package))
        classes.append(type(name, (), {"__module__": module, "__getstate__": lambda self: self.state}))
        setattr(sys.modules[module], name, classes[-1])

    def dump(metadata, protocol=4, texts=("text",)):
        docstore = classes[0]()
        docstore.state = {"_dict": {str(row): classes[1]() for row in range(len(texts))}}
        for document, text in zip(docstore.state["_dict"].values(), texts, strict=True):
            document.state = {"__dict__": {"page_content": text, "metadata": metadata}}
        return pickle.dumps((docstore, {row: str(row) for row in range(len(texts))}), protocol)

    return dump


class Call:
    def __init__(self, function, *arguments):
        self.recipe = (function, arguments)

    def __reduce__(self):
        return self.recipe


@quick
@given(memories)
def test_documents_survive_a_round_trip(memories):
    data = dump_documents(memories)
    read = read_documents(data).in_row_order()
    assert read == memories
    assert dump_documents(read) == data


@pytest.mark.parametrize("protocol", [3, 4])
@pytest.mark.parametrize(
    "value",
    [
        np.float32(0.8125),
        np.bool_(True),
        np.str_("é"),
        np.datetime64("2026-01-02T03:04"),
        np.arange(6, dtype=">i2").reshape(2, 3).T,
        datetime.datetime(2026, 1, 2, 3, tzinfo=zoneinfo.ZoneInfo("Asia/Tokyo")),
        datetime.timedelta(days=2),
        decimal.Decimal("1.10"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_python_pickles_is_read_unchanged(langchain_pickle, value, protocol):
    read = read_documents(langchain_pickle({"value": [value]}, protocol)).memories["0"]
    again = read_documents(dump_documents([read])).memories["0"]
    for memory in (read, again):
        assert type(memory.metadata["value"][0]) is type(value)
        assert np.array_equal(memory.metadata["value"][0], value)


def test_a_typical_store_takes_the_fast_unpickler(langchain_pickle):
    metadata = {"similarity": np.float32(0.5), "tags": ["a"], "at": datetime.date(2026, 1, 1)}
    assert pickles._is_harmless(langchain_pickle(metadata, texts=["short", "long" * 50_000]))
    assert pickles._is_harmless(store_files()["index.pkl"])


def test_a_pickle_that_names_a_function_is_refused_by_name_and_not_run(langchain_pickle, tmp_path):
    with pytest.raises(RefusedFile, match=r"\.mkdir"):
        read_documents(langchain_pickle({"a": Call(os.mkdir, str(tmp_path / "ran"))}))
    assert not (tmp_path / "ran").exists()


def doubled(kind, times):
    value = kind([0])
    for _ in range(times):
        value = kind([value, value])
    return value


def cycle():
    value = []
    value.append(value)
    return value


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: Call(getattr, "", "upper"), "getattr"),
        (lambda: np.array([None]), "NumPy type"),
        (lambda: datetime.date, "not plain data"),
        (lambda: doubled(list, 40), "unfolds"),
        (lambda: doubled(tuple, 40), "tuple past"),
        (cycle, "nested past"),
    ],
)
def test_metadata_that_is_not_bounded_plain_data_is_refused(langchain_pickle, make, reason):
    with pytest.raises(RefusedFile, match=reason):
        read_documents(langchain_pickle({"a": make()}))


def test_one_long_text_used_many_times_is_refused(langchain_pickle):
    with pytest.raises(RefusedFile, match="unfolds"):
        read_documents(langchain_pickle({}, texts=["x" * 100_000] * 1000))


@pytest.mark.parametrize(
    "data",
    [
        b"\x80\x04})" + b"\x85" * 500_000 + b"Ns.",
        b"\x80\x04Nr\xff\xff\xff\x7f.",
        pickle.dumps({"some": "other pickle"}),
    ],
    ids=["deep key", "far memo slot", "not a docstore"],
)
def test_other_pickles_are_refused(data):
    with pytest.raises(RefusedFile):
        read_documents(data)


@pytest.mark.parametrize(("name", "read"), [("index.pkl", read_documents), ("index.faiss", read_vectors)])
def test_every_truncation_is_damage(name, read):
    data = store_files([Memory("a", "text", {"n": np.float32(1)})])[name]
    for size in range(len(data)):
        with pytest.raises(DamagedFile):
            read(data[:size])


@quick
@given(st.lists(st.tuples(st.integers(0, 5000), st.binary(max_size=4)), min_size=1, max_size=3))
def test_readers_raise_only_their_own_errors(edits):
    files = store_files()
    for name, read, span in (
        ("index.pkl", read_documents, 5000),
        ("index.faiss", read_vectors, 45),
        ("embedding.json", read_model, 60),
    ):
        data = bytearray(files[name])
        for position, patch in edits:
            data[position % span : position % span + 1] = patch
        with contextlib.suppress(DamagedFile, RefusedFile):
            assert read(bytes(data)) is not None


@quick
@given(st.integers(0, 5), st.integers(1, 9))
def test_vectors_are_written_as_faiss_writes_them(count, width):
    vectors = np.random.default_rng(0).normal(size=(count, width)).astype(np.float32)
    index = faiss.IndexFlatIP(width)
    index.add(vectors)
    assert dump_vectors(vectors) == faiss.serialize_index(index).tobytes()
    assert np.array_equal(read_vectors(dump_vectors(vectors)), vectors)


@pytest.mark.parametrize(
    "data",
    [
        faiss.serialize_index(faiss.IndexFlatL2(4)).tobytes(),
        faiss.serialize_index(faiss.IndexHNSWFlat(4, 2)).tobytes(),
        dump_header(2**40, 384),
        dump_header(1, 2**20),
        dump_header(1, 4)[:-8] + struct.pack("<Q", 2**60),
    ],
    ids=["L2", "HNSW", "rows", "width", "floats"],
)
def test_other_and_oversized_indexes_are_refused(data):
    with pytest.raises(RefusedFile):
        read_vectors(data)


DIGEST = dump_hash(b"index")


@pytest.mark.parametrize(
    ("index", "hash_file", "state"),
    [
        (b"index", DIGEST, "valid"),
        (b"index", b" " + DIGEST + b"\r\n", "valid"),
        (b"index", None, "missing"),
        (b"index", b"\xff" + DIGEST, "unreadable"),
        (b"index", b"", "wrong"),
        (b"index", DIGEST.upper(), "wrong"),
        (b"index", codecs.BOM_UTF8 + DIGEST, "wrong"),
        (None, DIGEST, "wrong"),
    ],
)
def test_hash_states(index, hash_file, state):
    assert hash_state(index, hash_file) == state


@pytest.mark.parametrize("data", [b"", b"[]", b"{}", codecs.BOM_UTF8 + dump_model("a", "b"), b"[" * 100_000])
def test_a_model_record_that_agent_zero_raises_on_is_damage(data):
    with pytest.raises(DamagedFile):
        read_model(data)
