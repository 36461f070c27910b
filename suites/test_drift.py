"""What a correct migration does to recall: the ranks and the threshold, measured apart.

The figures describe the models. What can fail is the contract: the store must hold the model's own vectors,
and every search must return what an exact search over them does.
"""

import pytest

from harness.running.run import Run
from harness.scenario.files import Entry
from harness.scenario.scenario import Expectation, Scenario
from harness.scenario.steps import Configure, Recall, Seed
from harness.targets.routes import LOCAL_PREFIX
from harness.targets.settings import Model
from suites.drift import questions

DEFAULT = "all-MiniLM-L6-v2"
SUCCESSORS = {"to-mpnet": "all-mpnet-base-v2", "to-same-width": "all-MiniLM-L12-v2"}


@pytest.mark.parametrize("name", SUCCESSORS, ids="drift/{}".format)
def test_drift(run: Run, name: str) -> None:
    scenario = Scenario(
        title=f"Recall by paraphrase, from {DEFAULT} to {SUCCESSORS[name]}",
        model=Model(provider="huggingface", name=LOCAL_PREFIX + DEFAULT, api_base=""),
        steps=[
            Seed(count=len(questions.MEMORIES), cache="cold"),
            Recall(),
            Configure(name=LOCAL_PREFIX + SUCCESSORS[name]),
            Recall(),
        ],
        expect={"v2.6": Expectation(outcome="migrated", lost="none")},
    )
    run.check(Entry(f"drift/{name}", scenario, ""), {"seed": questions.seed, "recall": questions.recall})
