"""`index.pkl`: LangChain's docstore and the map from index row to id, read and written without LangChain."""

import pickle
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from harness.store import pickles
from harness.store.errors import DamagedFile, RefusedFile
from harness.store.values import ALLOWED, SIMPLE, Unfolder, dump_value, marked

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


_ALLOWED = {**ALLOWED, ".".join(_DOCSTORE): _Docstore, ".".join(_DOCUMENT): _Document}


def read_documents(data: bytes) -> Documents:
    if len(data) > MAX_DOCUMENTS_BYTES:
        raise RefusedFile(f"index.pkl is past the limit of {MAX_DOCUMENTS_BYTES >> 30} GiB")
    unfolder = Unfolder(limit=len(data) + 100_000)
    match pickles.load(data, _ALLOWED):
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
    if SIMPLE.issuperset(map(type, metadata.values())) and SIMPLE.issuperset(map(type, metadata)):
        unfolder.count(len(metadata))
        return Memory(id, text, metadata)
    try:
        return Memory(id, text, unfolder.unfold(metadata))
    except TypeError as error:
        raise DamagedFile("index.pkl has metadata with an array for a key") from error


def _new(name: tuple[str, str]) -> bytes:
    return b"".join(map(dump_value, name)) + pickle.STACK_GLOBAL + pickle.EMPTY_TUPLE + pickle.NEWOBJ


def dump_documents(memories: Iterable[Memory], rows: Mapping[int, str] | None = None) -> bytes:
    """Without `rows`, the nth memory gets row n."""
    pydantic_state = {
        "__pydantic_extra__": None,
        "__pydantic_fields_set__": {"id", "metadata", "page_content"},
        "__pydantic_private__": None,
    }
    before_fields = _new(_DOCUMENT) + dump_value(pydantic_state) + dump_value("__dict__")
    set_state = pickle.SETITEM + pickle.BUILD
    ids, entries = [], []
    for memory in memories:
        fields = {
            "id": memory.id,
            "metadata": memory.metadata,
            "page_content": memory.text,
            "type": "Document",
        }
        ids.append(memory.id)
        entries.append(dump_value(memory.id) + before_fields + dump_value(fields) + set_state)
    return b"".join(
        [
            pickle.PROTO + b"\x04",
            _new(_DOCSTORE) + pickle.EMPTY_DICT + dump_value("_dict"),
            pickle.EMPTY_DICT + marked(entries, pickle.SETITEMS) + set_state,
            dump_value(dict(enumerate(ids)) if rows is None else rows),
            pickle.TUPLE2 + pickle.STOP,
        ]
    )
