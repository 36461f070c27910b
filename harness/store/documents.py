"""`index.pkl`: LangChain's docstore and the map from index row to id, read and written without LangChain."""

import gc
import pickle
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from harness.store import pickles
from harness.store.dumper import Dumper
from harness.store.errors import DamagedFile, RefusedFile
from harness.store.values import ALLOWED, Unfolder

MAX_DOCUMENTS_BYTES = 4 * 2**30

_DOCSTORE = ("langchain_community.docstore.in_memory", "InMemoryDocstore")
_DOCUMENT = ("langchain_core.documents.base", "Document")


@dataclass(frozen=True, slots=True)
class Memory:
    id: str
    text: str
    metadata: Mapping[str, Any]


@dataclass(frozen=True)
class Documents:
    memories: dict[str, Memory]
    rows: dict[int, str]
    """The id of the memory that each row of the index belongs to."""

    def in_row_order(self) -> list[Memory] | None:
        """None unless rows 0, 1, 2 and so on name each memory once."""
        try:
            ordered = [self.memories[self.rows[row]] for row in range(len(self.rows))]
        except KeyError:
            return None
        return ordered if len(ordered) == len(self.memories) == len(set(self.rows.values())) else None


class _Docstore:
    __slots__ = ("memories",)

    def __setstate__(self, state: Any) -> None:
        self.memories = state["_dict"]


class _Document:
    __slots__ = ("metadata", "text")

    def __setstate__(self, state: Any) -> None:
        fields = state["__dict__"]
        self.text, self.metadata = fields["page_content"], fields["metadata"]


_CLASSES = {".".join(_DOCSTORE): _Docstore, ".".join(_DOCUMENT): _Document}


def read_documents(data: bytes) -> Documents:
    if len(data) > MAX_DOCUMENTS_BYTES:
        raise RefusedFile(f"index.pkl is past the limit of {MAX_DOCUMENTS_BYTES >> 30} GiB")
    # Collections would go over the growing heap again and again, and find nothing.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _read(data)
    finally:
        if collecting:
            gc.enable()


def _read(data: bytes) -> Documents:
    unfolder = Unfolder(limit=len(data) + 100_000)
    match pickles.load(data, _CLASSES, ALLOWED):
        case (_Docstore(memories=dict(documents)), dict(rows)):
            if not {*map(type, rows)} <= {int} or not {*map(type, rows.values())} <= {str}:
                raise DamagedFile("index.pkl has a map of rows that is not from numbers to ids")
            return Documents({id: _memory(id, each, unfolder) for id, each in documents.items()}, rows)
    raise RefusedFile("index.pkl is a pickle, but not of a LangChain docstore and its map of rows")


def _memory(id: object, document: Any, unfolder: Unfolder) -> Memory:
    text, metadata = getattr(document, "text", None), getattr(document, "metadata", None)
    if type(id) is not str or type(text) is not str or type(metadata) is not dict:
        raise DamagedFile("index.pkl has an entry that is not a document with an id, a text and metadata")
    unfolder.count(len(text) // pickles.MAX_GROWTH)
    try:
        return Memory(id, text, unfolder.unfold(metadata))
    except TypeError as error:
        raise DamagedFile("index.pkl has metadata with an array for a key") from error


def dump_documents(memories: Iterable[Memory], rows: Mapping[int, str] | None = None) -> bytes:
    """Without `rows`, the nth memory gets row n."""
    dump = Dumper()
    listed = list(memories)

    def new(kind: tuple[str, str]) -> bytes:
        return dump.name(*kind) + pickle.EMPTY_TUPLE + pickle.NEWOBJ

    def entry(memory: Memory) -> bytes:
        fields = {
            "id": memory.id,
            "metadata": memory.metadata,
            "page_content": memory.text,
            "type": "Document",
        }
        start = dump.value(memory.id) + new(_DOCUMENT)
        pydantic_state = [
            dump.key("__dict__") + dump.value(fields),
            dump.key("__pydantic_extra__") + pickle.NONE,
            dump.key("__pydantic_fields_set__") + dump.constant("fields", {"id", "metadata", "page_content"}),
            dump.key("__pydantic_private__") + pickle.NONE,
        ]
        return start + dump.mapping(pydantic_state) + pickle.BUILD

    docstore = (
        new(_DOCSTORE) + dump.mapping([dump.key("_dict") + dump.mapping(map(entry, listed))]) + pickle.BUILD
    )
    row_map = dump.value({row: memory.id for row, memory in enumerate(listed)} if rows is None else rows)
    return pickle.PROTO + b"\x04" + docstore + row_map + pickle.TUPLE2 + pickle.STOP
