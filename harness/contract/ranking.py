"""Holds a dashboard's hits against two oracles: NumPy's exact search, and the reference's FAISS rebuild."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from harness.contract.facts import Facts, close, keeps
from harness.reference.rebuild import build_index
from harness.scenario.history import Search
from harness.scenario.steps import Recall
from harness.targets.agent_zero import THRESHOLD, TOP_K

TIE = 1e-3


def is_top_k(hits: Sequence[str], scores: Mapping[str, float], threshold: float = THRESHOLD) -> bool:
    if len(set(hits)) != len(hits) or len(hits) > TOP_K or not scores.keys() >= set(hits):
        return False
    ranked = [scores[hit] for hit in hits]
    bar = ranked[-1] if len(hits) == TOP_K else threshold
    return all(better >= worse - TIE for better, worse in pairwise([*ranked, threshold])) and all(
        score <= bar + TIE for label, score in scores.items() if label not in hits
    )


def _unfiltered_searches(facts: Facts) -> list[Search]:
    step = facts.event.step
    if facts.by_chat or (isinstance(step, Recall) and step.area):
        return []
    return [search for search in facts.event.searches if search.hits is not None]


def departs_from_exact_search(facts: Facts) -> bool:
    searches = _unfiltered_searches(facts)
    if facts.fair_access is None or facts.index_fault or not searches:
        return False
    store, right = facts.fair_access
    disk = facts.event.disk(store)
    if disk.documents is None or disk.vectors is None:
        return False
    ids = [disk.documents.rows[row] for row in range(len(disk.vectors))]
    all_scores = (1 + right([search.text for search in searches]) @ disk.vectors.T) / 2
    return not all(
        is_top_k(search.hits or (), dict(zip(ids, scores.tolist(), strict=True)), search.threshold)
        for search, scores in zip(searches, all_scores, strict=True)
    )


def departs_from_reference(facts: Facts) -> bool:
    """Judged at the step where the store takes on a new model's name."""
    if facts.fair_access is None:
        return False
    (store, right), event = facts.fair_access, facts.event
    disk, ledger, old_model = event.disk(store), event.ledgers[store], facts.disk_before(store).model
    memories = list(ledger.memories.values())
    comparable = not ledger.doubtful and all(len(memory.text) <= event.longest_text for memory in memories)
    if old_model is None or disk.model in (None, old_model) or not comparable:
        return False
    index, stored = build_index(memories, right), ledger.stored(disk)
    if disk.documents is None or disk.vectors is None or stored.keys() != ledger.memories.keys():
        return True
    row_of = {
        ledger.label(memory_id): row
        for row, memory_id in disk.documents.rows.items()
        if row < len(disk.vectors)
    }
    if len(row_of) > len(stored):
        # Imported knowledge competes in the ranking, and the reference was not given it.
        return False
    if not all(memory.id in row_of and keeps(memory, stored[memory.id]) for memory in memories):
        return True
    if not close(
        disk.vectors[[row_of[memory.id] for memory in memories]], index.reconstruct_n(0, index.ntotal)
    ):
        return True
    for search in _unfiltered_searches(facts):
        products, rows = index.search(right([search.text]), index.ntotal)
        scores = {
            memories[row].id: (1 + product) / 2 for product, row in zip(products[0], rows[0], strict=True)
        }
        if not is_top_k([ledger.label(hit) for hit in search.hits or ()], scores, search.threshold):
            return True
    return False
