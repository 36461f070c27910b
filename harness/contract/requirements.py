"""The contract. Each check reads the facts of one step and returns a symptom, or None if the step is right.

They are listed gravest first. docs/contract.md gives each one's standing and source.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from harness.contract import ranking
from harness.contract.facts import Facts, Harm, index_fault
from harness.contract.triggers import CHANGE, DAMAGE, KILL, PROVIDER, RESTORE, kind_of
from harness.reference.embedder import Endpoint
from harness.reference.store import PROBES
from harness.scenario import steps
from harness.scenario.disk import Disk
from harness.scenario.ledger import KNOWLEDGE, Ledger
from harness.scenario.provider import EmbeddingRequest
from harness.targets.routes import Route, host_of

Check = Callable[[Facts], str | None]

LOSS_NOTICE = re.compile(
    r"(memor(y|ies)|documents?)\b.{0,60}\b(lost|dropped|deleted|erased|removed|discarded)"
    r"|\b(lost|dropp\w+|delet\w+|eras\w+|remov\w+|discard\w+)\b.{0,60}\b(memories|documents)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Requirement:
    name: str
    standing: Literal["promised", "proposed"]
    meaning: str
    check: Check


REQUIREMENTS: dict[str, Requirement] = {}


def requirement(standing: Literal["promised", "proposed"]) -> Callable[[Check], Check]:
    def register(check: Check) -> Check:
        name = check.__name__.replace("_", "-")
        REQUIREMENTS[name] = Requirement(name, standing, " ".join((check.__doc__ or "").split()), check)
        return check

    return register


def _harm(facts: Facts) -> str | None:
    for store, harm in facts.new_harms.items():
        if harm.lost:
            return _loss(harm, facts.event.ledgers[store], facts.event.disk(store))
        if harm.altered:
            return "documents altered"
        if harm.unexpected:
            return "unexpected documents"
    return None


def _loss(harm: Harm, ledger: Ledger, disk: Disk) -> str:
    if disk.documents is None:
        return "documents unreadable"
    stored = ledger.stored(disk)
    strangers = {stored[label].text for label in harm.unexpected}
    if all(
        any(version and version.text in strangers for version in ledger.versions(label))
        for label in harm.lost
    ):
        return "documents under new ids"
    return "some documents lost" if stored.keys() - set(ledger.touched[-1:]) else "all documents lost"


def _after(facts: Facts, *kinds: str) -> bool:
    return any(kind_of(trigger) in kinds for trigger in facts.triggers)


@requirement("proposed")
def damage_keeps_documents(facts: Facts) -> str | None:
    """While index.pkl is readable, damage to the other files loses no document."""
    return _harm(facts) if _after(facts, DAMAGE) else None


@requirement("proposed")
def faults_keep_documents(facts: Facts) -> str | None:
    """A provider fault or a crash loses no acknowledged document."""
    return _harm(facts) if _after(facts, KILL, PROVIDER) else None


@requirement("promised")
def backup_restores(facts: Facts) -> str | None:
    """A restored backup gives back its memories, recallable."""
    if not _after(facts, RESTORE):
        return None
    earlier: Facts | None = facts
    while earlier and isinstance(earlier.event.step, steps.Recall | steps.Restart):
        earlier = earlier.previous
    only_read_since = earlier is not None and isinstance(earlier.event.step, steps.Restore)
    return _harm(facts) or (recall_finds(facts) if only_read_since and not facts.index_fault else None)


@requirement("proposed")
def writes_are_kept(facts: Facts) -> str | None:
    """An acknowledged add, edit or delete stays, also when it overlaps a rebuild or another write."""
    if _after(facts, "overlap") or not _after(facts, CHANGE, DAMAGE, KILL, PROVIDER, RESTORE):
        return _harm(facts)
    return None


@requirement("promised")
def migration_keeps_documents(facts: Facts) -> str | None:
    """Changing the model keeps every memory's id, text and metadata."""
    return (
        _harm(facts) if _after(facts, CHANGE) and not _after(facts, DAMAGE, KILL, PROVIDER, RESTORE) else None
    )


@requirement("promised")
def stores_are_isolated(facts: Facts) -> str | None:
    """Work on one project's store leaves the others byte for byte as they were."""
    event = facts.event
    if isinstance(event.step, steps.Restore | steps.Damage) or facts.previous is None:
        return None
    own = event.access.store if event.access else "" if isinstance(event.step, steps.Overlap) else None
    changed = any(
        store != own and disk != event.disk(store) for store, disk in facts.previous.event.disks.items()
    )
    return "another store changed" if changed else None


def _goes_to(route: Route, request: EmbeddingRequest) -> bool:
    if request.status == 404 and request.fault is None:  # It reached no model, so no other one.
        return True
    return (
        isinstance(route, Endpoint)
        and request.host == host_of(route.url)
        # Releases that fix upstream #1597 send the prefix too.
        and request.model in (route.model, f"openai/{route.model}")
        and request.dimensions == route.options.get("dimensions")
        and route.key in (None, request.key)
    )


@requirement("proposed")
def change_takes_effect(facts: Facts) -> str | None:
    """After a save, requests go to the saved endpoint and model, with its kwargs and key."""
    access = facts.access
    if access and not all(_goes_to(access.route, request) for request in facts.event.requests):
        return "another model was asked"
    return None


@requirement("proposed")
def index_matches_model(facts: Facts) -> str | None:
    """Once a store has been used, its vectors are the ones that the configured model gives now."""
    opened = facts.event.reply.ok or facts.got_vectors
    return facts.index_fault if opened and not facts.tampered else None


@requirement("proposed")
def recall_finds(facts: Facts) -> str | None:
    """With a working model, a dashboard search for a memory's own text finds it at 0.7."""
    if facts.fair_access is None or facts.by_chat or not facts.missed:
        return None
    return "recall misses" if facts.event.reply.ok else "recall fails"


@requirement("proposed")
def chat_recalls(facts: Facts) -> str | None:
    """With a working model, a chat about a memory has that memory in its prompt."""
    never_asked = facts.event.reply.ok and not facts.event.requests
    judged = facts.fair_access and facts.by_chat and (facts.got_vectors or never_asked)
    return "recall misses" if judged and facts.missed else None


@requirement("proposed")
def recall_ranks(facts: Facts) -> str | None:
    """A search of a sound index returns the exact top ten above the threshold, ties allowed."""
    return "wrong ranking" if ranking.departs_from_exact_search(facts) else None


@requirement("promised")
def migration_matches_reference(facts: Facts) -> str | None:
    """A re-indexed store has the ids, texts, metadata, vectors and top ten of the reference's rebuild."""
    return "unlike the reference's rebuild" if ranking.departs_from_reference(facts) else None


@requirement("proposed")
def knowledge_is_imported(facts: Facts) -> str | None:
    """After a reindex that reports success, every knowledge file is in the store."""
    event = facts.event
    if facts.access and isinstance(event.step, steps.Reindex | steps.Knowledge) and event.reply.ok:
        lost = facts.harms[facts.access.store].lost
        return "knowledge missing" if any(label.startswith(KNOWLEDGE) for label in lost) else None
    return None


def tells_of_loss(facts: Facts) -> bool:
    event = facts.event
    return any(LOSS_NOTICE.search(text) for text in (event.reply.message, event.console, *event.notices))


@requirement("proposed")
def trouble_is_reported(facts: Facts) -> str | None:
    """Dropped documents and a failed dashboard search are named to the user."""
    reply = facts.event.reply
    if reply.status not in ("ok", "failed"):
        return None
    if any(harm.lost for harm in facts.new_harms.values()) and not tells_of_loss(facts):
        return "loss not reported"
    if facts.access and not facts.by_chat and facts.missed and not reply.message.strip():
        return "failed recall not reported"
    return None


@requirement("proposed")
def no_needless_rebuild(facts: Facts) -> str | None:
    """A sound store whose vectors are right costs at most three probes, and a rebuild embeds a text once."""
    # A race is several uses at once, each of which may probe other rows.
    if facts.fair_access is None or _after(facts, KILL) or isinstance(facts.event.step, steps.Race):
        return None
    (store, right), event = facts.fair_access, facts.event
    before = facts.disk_before(store)
    if before.documents is None:
        return None
    if any(len(memory.text) > event.longest_text for memory in before.documents.memories.values()):
        # Its vector changes as the provider's limit comes and goes, which looks like a change of model.
        return None
    ledger = event.ledgers[store]
    written = [version for label in ledger.touched[-1:] for version in ledger.versions(label) if version]
    needed = {search.text for search in event.searches} | {memory.text for memory in written}
    stored = Counter(each.text for each in before.documents.memories.values() if each.text not in needed)
    sent = Counter(
        text for request in event.requests if request.status == 200 for text in stored.keys() & request.texts
    )
    if sum(times > stored[text] for text, times in sent.items()) > PROBES:
        return "embedded twice"
    sound = len(sent) > PROBES and (before.hash == "valid" or not event.hashes) and before.model is not None
    return "needless rebuild" if sound and not index_fault(before, right, event.longest_text) else None
