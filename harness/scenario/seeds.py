"""Model-written memories that look like a real store's."""

from functools import lru_cache
from typing import Any, get_args

import numpy as np

from harness.scenario.provider import CHARACTERS_PER_TOKEN, OPENAI_TOKEN_LIMIT
from harness.scenario.steps import Area
from harness.store.documents import Memory

AREAS: tuple[str, ...] = get_args(Area)

_TEXTS = (
    "The staging database runs PostgreSQL 15 on port 5433 and is restored every Sunday night.",
    "Prefers short answers.",
    "# Problem\n pip install failed with a certificate error behind the office proxy\n# Solution\n"
    " Export the company bundle as REQUESTS_CA_BUNDLE, then run pip again.",
    "Skill: rotate logs with logrotate, keep seven compressed files and signal nginx afterwards.",
    "The production database runs PostgreSQL 15 on port 5432 and is backed up every night.",
    "Besprechung in München: Größe der Lieferung prüfen, café ☕ um 9 Uhr; 会议记录 保存在 共享文件夹.",
    "# Problem\n The nightly report timed out\n# Solution\n "
    + " ".join(
        f"Stage {stage} now reads its {table} rows in pages, commits each page and logs how long it took."
        for stage, table in enumerate(("order", "invoice", "refund", "parcel", "ledger", "audit"), 1)
    ),
    'Skill: quote paths in shell scripts, as in cp "$source" "$target", and never parse <ls> output.',
    "Invoices go out on the first working day of each month, in euros, as PDF attachments.",
    "Prefers short answers.",
    "# Problem\n git push was rejected as non-fast-forward\n# Solution\n Fetch, rebase onto main, push.",
    "Навык: перед обновлением сервера сделать резервную копию и проверить свободное место.",
)
_EXTRAS: tuple[dict[str, Any], ...] = (
    {"tags": ["infrastructure", "postgres"]},
    {},
    {"consolidation_action": "merge", "consolidated_from": ["Qx81LmA0pZ"], "similarity": np.float64(0.8125)},
    {},
    {"source": {"chat": "planning", "turn": 14}, "pinned": True, "expires": None},
)


@lru_cache(maxsize=8)
def seed_memories(count: int, project: str = "", *, oversized: bool = False) -> tuple[Memory, ...]:
    """Every area, long and short texts, other scripts, one duplicate text and extra metadata."""
    memories = []
    for number in range(count):
        round_number, position = divmod(number, len(_TEXTS))
        text = _TEXTS[position]
        if round_number:
            text += f" Ticket t{number} r{round_number}."
        if project:
            text += f" Project {project}."
        if oversized and number == count // 2:
            text = "A pasted build log. " * (OPENAI_TOKEN_LIMIT * CHARACTERS_PER_TOKEN // 16)
        memory_id = f"{project or 'm'}-{number + 1:02}"
        metadata = {
            "id": memory_id,
            "area": AREAS[number % len(AREAS)],
            "timestamp": f"2026-{number % 12 + 1:02}-{number % 28 + 1:02} 09:{number % 60:02}:00",
            **_EXTRAS[number % len(_EXTRAS)],
        }
        memories.append(Memory(memory_id, text, metadata))
    return tuple(memories)


def fresh_text(kind: str, number: int) -> str:
    """A text unlike any seed and any other that a scenario writes."""
    return f"{kind.capitalize()} {number}: locker k{number} opens with badge b{number} at gate g{number}."
