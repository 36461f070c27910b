"""Finds the stores in what a user hands over: a store, a `usr/` folder, an Agent Zero folder or a backup."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from harness.errors import BadInput
from harness.repair.trees import Archive, Folder, Tree, open_zip
from harness.store.documents import MAX_DOCUMENTS_BYTES, Memory, read_documents
from harness.store.files import DOCUMENTS, INDEX, STORE_FILES, DamagedFile
from harness.store.index import MAX_INDEX_BYTES

KNOWLEDGE = "knowledge_import.json"
MAX_SMALL_FILE_BYTES = 2**20

_LIMITS = {INDEX: MAX_INDEX_BYTES, DOCUMENTS: MAX_DOCUMENTS_BYTES, KNOWLEDGE: MAX_DOCUMENTS_BYTES}
_PLACES = ("memory/*/", "memory/*/*/", "projects/*/.a0proj/memory/")
_LAYOUTS = (
    ("",),  # A store.
    (*(f"usr/{place}" for place in _PLACES), *_PLACES),  # Agent Zero's folder, or its `usr`.
    (".a0proj/memory/",),  # A project.
    ("*/",),  # A `memory` folder.
)
_PROJECT = re.compile(r"(?:^|/)([^/]+)/\.a0proj/memory$")


@dataclass(frozen=True)
class Store:
    name: str
    """What Agent Zero calls it: `default`, `projects/NAME`."""
    folder: PurePosixPath
    """Relative to the root of the tree."""
    tree: Tree

    def read(self, file: str) -> bytes | None:
        return self.tree.read(str(self.folder / file), _LIMITS.get(file, MAX_SMALL_FILE_BYTES))

    def files(self) -> dict[str, bytes]:
        return {file: data for file in STORE_FILES if (data := self.read(file)) is not None}

    def documents(self) -> bytes:
        if (data := self.read(DOCUMENTS)) is None:
            raise DamagedFile(f"{DOCUMENTS} is missing")
        return data


@dataclass(frozen=True)
class Source:
    stores: Sequence[Store]
    home: Tree
    """Where Agent Zero's settings are, if they came along."""


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    if not path.exists():
        raise BadInput(f"{path} does not exist")
    with ExitStack() as stack:
        whole = path.resolve()
        trees = [Folder(whole)] if path.is_dir() else _roots(stack.enter_context(open_zip(path)))
        for layout in _LAYOUTS:
            for tree in trees:
                if stores := _stores(tree, layout, whole):
                    yield Source(stores, Folder(_home(whole)) if path.is_dir() else tree)
                    return
    raise BadInput(
        f"{path} holds no memory store that can be read. Give a folder with {DOCUMENTS} in it, "
        "Agent Zero's folder, its usr folder, or a backup zip"
    )


def load_memories(path: Path) -> list[Memory]:
    """The documents of the only store under the path, or else of the one called `default`."""
    with open_source(path) as source:
        stores = source.stores
        chosen = stores if len(stores) == 1 else [store for store in stores if store.name == "default"]
        if not chosen:
            names = ", ".join(repr(store.name) for store in stores)
            raise BadInput(f"{path} has no default store; give the folder of one of {names}")
        try:
            return list(read_documents(chosen[0].documents()).memories.values())
        except DamagedFile as damage:
            raise BadInput(f"{path}: {damage}") from damage


def _roots(file: ZipFile) -> list[Tree]:
    """A backup says where Agent Zero's folder was. A zip made by hand may wrap its contents in one folder."""
    try:
        metadata = json.loads(Archive(file).read("metadata.json", 256 * MAX_SMALL_FILE_BYTES) or b"")
        root = metadata["environment_info"]["agent_zero_root"].replace("\\", "/").strip("/")
        return [Archive(file, f"{root}/".lstrip("/"))]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        tops = {name.partition("/")[0] for name in file.namelist()} - {"__MACOSX"}
        return [Archive(file), *(Archive(file, f"{top}/") for top in tops if len(tops) == 1)]


def _stores(tree: Tree, layout: Sequence[str], path: Path) -> list[Store]:
    stores = []
    for place in layout:
        folders = {PurePosixPath(name).parent for file in STORE_FILES for name in tree.glob(place + file)}
        stores += [Store(_name(folder, path), folder, tree) for folder in sorted(folders)]
    return stores


def _name(folder: PurePosixPath, path: Path) -> str:
    if project := _PROJECT.search((path / folder).as_posix()):
        return f"projects/{project[1]}"
    return str(folder).removeprefix("usr/").removeprefix("memory/") if folder.parts else path.name


def _home(path: Path) -> Path:
    """A store that is given where it lives is judged by the settings around it."""
    for place in ("projects/*/.a0proj/memory", "usr/projects/*", "memory/*", "usr/memory"):
        if path.match(place) and not (path / "usr").is_dir():
            return path.parents[place.count("/")]
    return path
