"""Sentences that every report shares."""

import re
from collections import Counter

from harness.contract.compare import show
from harness.contract.result import Oracle, Result, StepResult, StoreState, Target

AIM_AT_THE_REAL_ONE = (
    "This says nothing new about Agent Zero. For the real one: --target docker:agent0ai/agent-zero:v2.6, "
    "or --target source:DIR --python EXE"
)
_REPLIES = {
    "failed": "failed",
    "killed": "",
    "hung": "never answered, so the server was stopped",
    "skipped": "skipped",
}


def printable(text: str) -> str:
    """Control characters could drive a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", lambda found: ascii(found[0])[1:-1], text)


def subject(target: Target) -> str:
    if target.real:
        commit = f", commit {target.commit[:8]}" if target.commit else ""
        return f"real Agent Zero {target.release}{commit} ({target.spec or target.generation})"
    if target.release == "reference":
        return "the reference rebuild, not Agent Zero"
    return f"the FAKE of Agent Zero {target.release}, not the real one"


def judged_by(oracle: Oracle) -> str:
    return {
        "contract": "Judged by the contract alone: every violation fails.",
        "own": f"Compared with its own pin, {oracle.pin}: known violations pass, and any change fails.",
        "borrowed": f"It has no pin of its own, so the closest, {oracle.pin}, is borrowed: "
        "only a change for the worse fails.",
    }[oracle.kind]


def headline(result: Result) -> str:
    verdicts = Counter(each.verdict for each in result.scenarios if each.verdict)
    tally = (
        ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()) or "no scenario listed"
    )
    findings = sum(each.finding for each in result.scenarios)
    status = ("As expected", f"{findings} finding{'s' * (findings != 1)}", "Could not tell")[
        result.exit_status
    ]
    return f"{status}: {tally}" + (f", in {result.seconds} s." if result.seconds is not None else ".")


def observations(step: StepResult) -> list[str]:
    seen = [
        _REPLIES.get(step.reply, ""),
        f"killed at {step.killed_at}" if step.killed_at else "",
        "memory reloaded" if step.reloaded else "",
        f"asked {', '.join(step.asked)}" if step.asked else "",
        f"embedded {step.embedded} stored texts" if step.embedded else "",
        *(f"{store} store: {_state(state)}" for store, state in step.stores.items()),
        f"did not find {show(step.missed)}" if step.missed else "",
        *(f"{what}: {show(value)}" for what, value in step.seen.items()),
    ]
    return [each for each in seen if each]


def _state(state: StoreState) -> str:
    parts = [
        "index.pkl unreadable" if state.documents is None else f"{state.documents} documents",
        "index unreadable" if state.width is None else f"width {state.width}",
        state.model or "no model recorded",
        f"hash {state.hash}" if state.hash != "valid" else "",
        f"LOST {show(state.lost)}" if state.lost else "",
        f"ALTERED {show(state.altered)}" if state.altered else "",
        f"{state.unexpected} unexpected" if state.unexpected else "",
    ]
    return ", ".join(part for part in parts if part)
