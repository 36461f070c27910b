"""Small made-up results, for the tests of what is drawn from them."""

from harness.contract import pins
from harness.contract.outcome import outcome_of
from harness.contract.result import Result, ScenarioResult, StepResult, StoreState, Target
from harness.scenario.steps import Configure
from harness.scenario.wording import describe

MARKUP = "</pre></table><script>alert(1)</script><img src=x>\n\n# heading\n```\n[link](http://x.test) **b**"

SOUND = StoreState(documents=2, width=384, model="m")
_RECALLS = {
    "intact": {},
    "wiped": {
        "stores": {"default": SOUND.model_copy(update={"documents": 0, "lost": ["m-01", "m-02"]})},
        "violations": {"damage-keeps-documents": "all documents lost"},
    },
    "unopenable": {"reply": "failed", "violations": {"recall-finds": "recall fails"}},
    "stale-endpoint": {"violations": {"change-takes-effect": "another model was asked"}},
}


def scenario(scenario_id, outcome="intact", *, reloaded=None, recall=None, **fields):
    """With `reloaded`, true or false, it includes the UI's Save."""
    steps = []
    if outcome in _RECALLS:
        steps.append(StepResult(step="seed 2 memories", stores={"default": SOUND}))
        if reloaded is not None:
            steps.append(StepResult(step=describe(Configure(name="other", via="ui")), reloaded=reloaded))
        steps.append(StepResult(step="recall by dashboard", **_RECALLS[outcome], **recall or {}))
        assert outcome_of(steps) == outcome
    violations = sorted({name for step in steps for name in step.violations})
    fields = {"digest": "d1", "title": f"About {scenario_id}", **fields}
    return ScenarioResult(id=scenario_id, outcome=outcome, steps=steps, violations=violations, **fields)


def result(release, *scenarios, real=True, **fields):
    target = Target(release=release, real=real, generation="presets")
    return Result(format=1, target=target, scenarios=list(scenarios), **fields)


def saved(path, run):
    path.parent.mkdir(exist_ok=True)
    path.write_text(pins.dump_result(run), "utf-8")
    return str(path)
