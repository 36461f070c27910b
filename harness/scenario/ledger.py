"""What a user who watched every reply is entitled to find in a store."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from harness.scenario.disk import Disk
from harness.store.documents import Memory

KNOWLEDGE = "knowledge-"


@dataclass(frozen=True)
class Ledger:
    """One store's acknowledged memories, by label.

    A seeded memory's label is its id. The target gives others random ids, so they are found by their text.
    """

    memories: Mapping[str, Memory] = field(default_factory=dict)
    doubtful: Mapping[str, tuple[Memory | None, ...]] = field(default_factory=dict)
    """The versions allowed after a write that was not acknowledged. None stands for absence."""
    awaited: Mapping[str, str] = field(default_factory=dict)
    """The label of each text whose id the target chooses."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """The label of each id that the target chose."""
    touched: tuple[str, ...] = ()
    destroyed: bool = False
    """The user ruined the documents themselves, so nothing is owed."""

    def written(self, label: str, new: Memory | None, *, acknowledged: bool) -> Self:
        memories, doubtful = dict(self.memories), dict(self.doubtful)
        before = doubtful.pop(label, None) or (memories.pop(label, None),)
        if not acknowledged:
            doubtful[label] = (*before, new)
        elif new:
            memories[label] = new
        return replace(self, memories=memories, doubtful=doubtful, touched=(*self.touched, label))

    def added(self, memory: Memory, *, acknowledged: bool) -> Self:
        awaiting = replace(self, awaited={**self.awaited, memory.text: memory.id})
        return awaiting.written(memory.id, memory, acknowledged=acknowledged)

    def seeing(self, disk: Disk) -> Self:
        """Learn the ids, and the metadata, that the target chose."""
        if not self.awaited or disk.documents is None:
            return self
        labels, memories = dict(self.labels), dict(self.memories)
        present = {labels.get(memory_id) for memory_id in disk.documents.memories}
        for memory in disk.documents.memories.values():
            label = self.awaited.get(memory.text)
            if label is None or label in present or memory.id in labels or memory.id in memories:
                continue
            labels[memory.id] = label
            present.add(label)
            if label in memories and not label.startswith(KNOWLEDGE):
                memories[label] = Memory(label, memory.text, {**memory.metadata, **memories[label].metadata})
        return replace(self, labels=labels, memories=memories)

    def label(self, memory_id: str) -> str:
        return self.labels.get(memory_id, memory_id)

    def stored(self, disk: Disk) -> dict[str, Memory]:
        """What the disk holds, by label, less the knowledge that the target imported unasked."""
        memories = disk.documents.memories.values() if disk.documents else ()
        return {
            label: memory
            for memory in memories
            if (label := self.label(memory.id)) in self.memories
            or label in self.doubtful
            or not memory.metadata.get("knowledge_source")
        }

    def versions(self, label: str) -> tuple[Memory | None, ...]:
        return self.doubtful.get(label) or (self.memories.get(label),)

    def editable(self, position: int) -> Memory | None:
        """Counted from 1, and round again past the end."""
        labels = sorted(label for label in self.memories if not label.startswith(KNOWLEDGE))
        return self.memories[labels[(position - 1) % len(labels)]] if labels else None
