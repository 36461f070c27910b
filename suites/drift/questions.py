"""Seeds the memories of paraphrases.yaml, and asks the dashboard their questions."""

from dataclasses import replace
from pathlib import Path

import yaml

from harness.scenario.actions import reading, writing
from harness.scenario.history import Search
from harness.scenario.stage import Stage
from harness.scenario.steps import Recall, Seed
from harness.store.documents import Memory
from harness.targets.agent_zero import THRESHOLD
from harness.targets.settings import GLOBAL

_PAIRS = yaml.safe_load(Path(__file__).with_name("paraphrases.yaml").read_bytes())
QUESTIONS: dict[str, str] = {f"m-{number:02}": pair["question"] for number, pair in enumerate(_PAIRS, 1)}
"""By the id of the memory that answers each."""
MEMORIES = [
    Memory(label, pair["memory"], {"id": label, "area": "main", "timestamp": "2026-01-01 09:00:00"})
    for label, pair in zip(QUESTIONS, _PAIRS, strict=True)
]


def seed(stage: Stage, step: Seed) -> None:
    stage.rig = replace(stage.rig, own_memories=MEMORIES)
    writing.seed(stage, step)


def recall(stage: Stage, step: Recall) -> None:
    """The searches join the step's history, where the contract holds each against the exact search."""
    reading.recall(stage, step)
    ranked, passed = _ask(stage, threshold=0), _ask(stage, THRESHOLD)
    if stage.event.reply.ok:
        stage.event.seen |= figures(ranked, passed)


def _ask(stage: Stage, threshold: float) -> list[Search]:
    api, event, searches = stage.server.api(), stage.event, []
    for label, question in QUESTIONS.items():
        if event.reply.ok:
            event.reply = api.search(api.store_name(GLOBAL), question, threshold=threshold)
        hits = tuple(api.ids_in(event.reply)) if event.reply.ok else None
        searches.append(Search(label, question, hits, threshold, paraphrase=True))
    event.searches += searches
    return searches


def figures(ranked: list[Search], passed: list[Search]) -> dict[str, int]:
    """`ranked` were made with no threshold, and `passed` with Agent Zero's."""
    return {
        "questions": len(ranked),
        "right memory ranked first": sum((each.hits or ())[:1] == (each.label,) for each in ranked),
        f"right memory over {THRESHOLD}": sum(each.label in (each.hits or ()) for each in passed),
        f"wrong memories over {THRESHOLD}": sum(
            hit != each.label for each in passed for hit in each.hits or ()
        ),
    }
