"""One word for what happened in a scenario."""

from collections.abc import Sequence

from harness.contract.result import StepResult, StoreState

MEANINGS = {
    "intact": "nothing changed, and recall works",
    "migrated": "re-embedded with the new model, nothing lost",
    "repaired": "the damaged file is written anew, nothing lost",
    "recovered": "failed for a time, nothing lost",
    "refused": "the configured model cannot work; the documents are kept",
    "reset": "starts empty, as the user ruined index.pkl",
    "wiped": "every memory is erased",
    "documents-lost": "some memories are erased",
    "documents-altered": "memories are changed, or deleted ones return",
    "leaked": "another project's store is changed",
    "stale-endpoint": "another model than the configured one keeps answering",
    "width-assertion": "the index has another width than the model, so recall fails",
    "silent-miss": "recall misses memories, with no error",
    "wrong-vectors": "the index holds vectors that the model does not give",
    "wrong-ranking": "recall returns other memories than the closest",
    "unopenable": "the store fails on every access",
    "unexplained-error": "recall fails with an empty message",
    "needless-rebuild": "texts are embedded that need not be",
    "not-applicable": "not run",
    "error": "could not tell",
}
DATA_LOSS = ("wiped", "documents-lost", "documents-altered")

_BY_SYMPTOM = {
    "all documents lost": "wiped",
    "documents unreadable": "wiped",
    "some documents lost": "documents-lost",
    "knowledge missing": "documents-lost",
    "documents under new ids": "documents-altered",
    "documents altered": "documents-altered",
    "unexpected documents": "documents-altered",
    "another store changed": "leaked",
    "another model was asked": "stale-endpoint",
    "index of another width": "width-assertion",
    "unreadable index": "unopenable",
    "recall fails": "unopenable",
    "recall misses": "silent-miss",
    "wrong ranking": "wrong-ranking",
    "embedded twice": "needless-rebuild",
    "needless rebuild": "needless-rebuild",
}


def outcome_of(steps: Sequence[StepResult]) -> str:
    """Lost data outranks all else; then the first thing that went wrong; then how the store ended."""
    outcomes = [_broken(step, symptom, steps) for step in steps for symptom in step.violations.values()]
    for loss in DATA_LOSS:
        if loss in outcomes:
            return loss
    if outcomes:
        return min(outcomes, key=lambda outcome: outcome == "unexplained-error")
    states = [(store, state) for step in steps for store, state in step.stores.items()]
    ruined = any(state.lost for state in dict(states).values())
    if any(step.closing and step.reply != "ok" for step in steps):
        return "unopenable" if ruined else "refused"
    if ruined:
        return "reset"
    if any(step.reply in ("failed", "killed", "hung") for step in steps):
        return "recovered"
    sound = [(store, _sound(state, states[0][1])) for store, state in states]
    if all(dict(sound).values()) and not all(each for _, each in sound):
        return "repaired"
    renamed = len({(store, state.model) for store, state in states if state.model}) > len(dict(states))
    return "migrated" if renamed or any(step.reindexed for step in steps) else "intact"


def _sound(state: StoreState, first: StoreState) -> bool:
    """A release without hash files is seeded without one."""
    return state.hash in ("valid", first.hash) and state.model is not None and state.width is not None


def _broken(step: StepResult, symptom: str, steps: Sequence[StepResult]) -> str:
    if symptom in _BY_SYMPTOM:
        return _BY_SYMPTOM[symptom]
    if symptom == "failed recall not reported":
        return "silent-miss" if step.reply == "ok" else "unexplained-error"
    return "silent-miss" if any(each.missed and each.reply == "ok" for each in steps) else "wrong-vectors"
