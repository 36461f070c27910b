"""What the launcher watches for a reload: a module `memory` whose `Memory.index` is cleared."""

from typing import ClassVar


class Memory:
    index: ClassVar[dict[str, object]] = {}

    @classmethod
    def reload(cls) -> None:
        cls.index.clear()
