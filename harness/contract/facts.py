"""What can be said of one step, for the checks and the observations to share."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from harness.reference.probe import TOLERANCE, unusable_rows
from harness.reference.rebuild import Embed
from harness.scenario.disk import NO_FILES, Disk
from harness.scenario.history import Access, Event, Search
from harness.scenario.ledger import Ledger
from harness.scenario.steps import Damage, Recall, Restart
from harness.store.documents import Memory
from harness.targets.agent_zero import TOP_K
from harness.targets.routes import LocalModel

IndexFault = Literal[
    "unreadable index",
    "index of another width",
    "rows and documents do not line up",
    "vectors not of unit length",
    "wrong vectors",
]


@dataclass(frozen=True)
class Harm:
    """How a store's documents differ from its ledger, by label."""

    lost: frozenset[str] = frozenset()
    altered: frozenset[str] = frozenset()
    unexpected: frozenset[str] = frozenset()

    def since(self, earlier: "Harm") -> "Harm":
        return Harm(
            self.lost - earlier.lost, self.altered - earlier.altered, self.unexpected - earlier.unexpected
        )


def keeps(expected: Memory, found: Memory) -> bool:
    """A release may add metadata of its own."""
    if expected.text != found.text:
        return False
    return all(
        key in found.metadata and _same(value, found.metadata[key])
        for key, value in expected.metadata.items()
    )


def _same(one: object, other: object) -> bool:
    """A user's metadata can hold NaN, which differs from itself, and arrays, which do not compare."""
    with suppress(ValueError):
        if one == other:
            return True
    return repr(one) == repr(other)


def harm_to(ledger: Ledger, disk: Disk) -> Harm:
    stored = ledger.stored(disk)
    absent = (ledger.memories.keys() | ledger.doubtful.keys()) - stored.keys()
    altered, unexpected = set(), set()
    for label, found in stored.items():
        versions = [version for version in ledger.versions(label) if version]
        if not versions:
            unexpected.add(label)
        elif not any(keeps(version, found) for version in versions):
            altered.add(label)
    lost = frozenset(label for label in absent if None not in ledger.versions(label))
    return Harm(lost, frozenset(altered), frozenset(unexpected))


def index_fault(disk: Disk, right: Embed, longest_text: int) -> IndexFault | None:
    """A text that a provider would refuse may have any usable vector."""
    if disk.vectors is None or disk.documents is None:
        return "unreadable index"
    if disk.vectors.shape[1] != right(["example"]).shape[1]:
        return "index of another width"
    memories = disk.documents.in_row_order()
    if memories is None or len(memories) != len(disk.vectors):
        return "rows and documents do not line up"
    if unusable_rows(disk.vectors):
        return "vectors not of unit length"
    rows = [row for row, memory in enumerate(memories) if len(memory.text) <= longest_text]
    if rows and not close(disk.vectors[rows], right([memories[row].text for row in rows])):
        return "wrong vectors"
    return None


def close(found: NDArray[np.float32], right: NDArray[np.float32]) -> bool:
    return found.shape == right.shape and bool((np.abs(found - right) <= TOLERANCE).all())


@dataclass
class Facts:
    event: Event
    previous: "Facts | None" = field(repr=False)
    triggers: frozenset[str]
    """All that has disturbed the scenario so far, this step included."""

    def disk_before(self, store: str) -> Disk:
        return self.previous.event.disk(store) if self.previous else NO_FILES

    @cached_property
    def harms(self) -> dict[str, Harm]:
        harms, earlier = {}, self.previous
        for store, ledger in self.event.ledgers.items():
            disk = self.event.disk(store)
            unchanged = (
                earlier and earlier.event.ledgers.get(store) is ledger and self.disk_before(store) is disk
            )
            harms[store] = earlier.harms[store] if earlier and unchanged else harm_to(ledger, disk)
        return harms

    @cached_property
    def new_harms(self) -> dict[str, Harm]:
        """What this step did to the stores that are still owed their documents."""
        earlier = self.previous.harms if self.previous else {}
        return {
            store: harm.since(earlier.get(store, Harm()))
            for store, harm in self.harms.items()
            if not self.event.ledgers[store].destroyed
        }

    @cached_property
    def access(self) -> Access | None:
        """The step's use of a store that is still owed its documents."""
        access = self.event.access
        usable = (
            access and not self.event.ledgers[access.store].destroyed and self.event.reply.status != "skipped"
        )
        return access if usable else None

    @cached_property
    def fair_access(self) -> tuple[str, Embed] | None:
        """The store and its right vectors, if nothing stood in the way of using it."""
        access, event = self.access, self.event
        if access is None or access.right is None or not event.undisturbed:
            return None
        refused = access.refusable and not event.reply.ok and not event.requests
        return None if refused else (access.store, access.right)

    @cached_property
    def tampered(self) -> bool:
        """Files were damaged behind a running server, which has had no cause to read them."""
        step, earlier = self.event.step, self.previous
        if isinstance(step, Damage) and step.running:
            return True
        unchanged = earlier is not None and earlier.tampered and earlier.event.disks == self.event.disks
        return unchanged and not isinstance(step, Restart)

    @cached_property
    def index_fault(self) -> IndexFault | None:
        if self.fair_access is None:
            return None
        store, right = self.fair_access
        return index_fault(self.event.disk(store), right, self.event.longest_text)

    @property
    def got_vectors(self) -> bool:
        """The step got as far as the model, which answered. A local model's answers cannot be seen."""
        local = self.access is not None and isinstance(self.access.route, LocalModel)
        return local or {request.status for request in self.event.requests} == {200}

    @property
    def by_chat(self) -> bool:
        return isinstance(self.event.step, Recall) and self.event.step.via == "chat"

    @cached_property
    def missed(self) -> list[str]:
        """The memories that this step searched for, or listed, and did not get."""
        event = self.event
        if event.access is None or (event.listed is None and not event.searches):
            return []
        ledger = event.ledgers[event.access.store]
        stored = ledger.stored(event.disk(event.access.store))
        owed = (search for search in event.searches if search.hits is None or not search.paraphrase)
        missed = {search.label for search in owed if not _found(search, ledger, stored)}
        if event.listed is not None:
            missed |= ledger.memories.keys() - set(map(ledger.label, event.listed))
        return sorted(missed)


def _found(search: Search, ledger: Ledger, stored: dict[str, Memory]) -> bool:
    def text_of(label: str) -> str | None:
        return stored[label].text if label in stored else None

    if search.hits is None:
        return False
    hits = [ledger.label(hit) for hit in search.hits]
    settled_otherwise = search.label in ledger.doubtful and text_of(search.label) != search.text
    crowded_out = len(hits) == TOP_K and text_of(hits[0]) == search.text
    return search.label in hits or settled_otherwise or crowded_out
