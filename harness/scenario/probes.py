"""Which memories a recall looks for, and how a chat is asked about one."""

import json

from harness.scenario.disk import Disk
from harness.scenario.ledger import Ledger
from harness.scenario.steps import Recall
from harness.store.documents import Memory

CHAT_AREAS = ("main", "fragments", "solutions")
CHAT_WORDS = 120


def probes(step: Recall, ledger: Ledger, disk: Disk, longest_text: int) -> list[tuple[str, Memory]]:
    """The two memories written last, then the first and the last; a chat asks for one of them."""
    stored = ledger.stored(disk) if ledger.doubtful else {}
    known = {**ledger.memories, **{label: stored[label] for label in ledger.doubtful if label in stored}}
    areas = (step.area,) if step.area else CHAT_AREAS if step.via == "chat" else None
    fit = [
        label
        for label, memory in known.items()
        if len(memory.text.strip()) > 0 and len(memory.text) <= longest_text
        if areas is None or memory.metadata.get("area") in areas
    ]
    if not (step.every or (step.area and step.via == "dashboard")):
        recent = [label for label in ledger.touched[:-3:-1] if label in fit]
        fit = list(dict.fromkeys([*recent, *fit[:1], *fit[-1:]]))
    if step.via == "chat":
        fit = [label for label in fit if not is_quoted(known[label].text, chat_message(known[label].text))][
            :1
        ]
    return [(label, known[label]) for label in fit]


def chat_message(text: str) -> str:
    """The memory's words in capitals, so that its own text is in the prompt only if it was recalled.

    They are repeated to outweigh the greeting, which Agent Zero adds to the query.
    """
    words = text.upper().split()
    return " ".join(words * (CHAT_WORDS // len(words) + 1))


def is_quoted(text: str, prompt: str) -> bool:
    forms = (text, json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1])
    return any(form in prompt for form in forms)
