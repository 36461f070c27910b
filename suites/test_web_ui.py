"""Three scenarios whose `configure` and `recall` steps are performed in the real web UI.

The contract judges them like any other, and a pin also holds what the page showed.
"""

import pytest

from harness.contract.observe import unrun
from harness.running.run import Run, conclude
from harness.scenario.files import Entry
from harness.scenario.scenario import Expectation, Scenario
from harness.scenario.steps import Configure, Fail, Heal, Recall, Seed
from harness.targets.generations.presets import Presets
from harness.targets.settings import Model
from suites.web_ui.browser import missing_browser
from suites.web_ui.user import User

CHECKS = {
    "provider-clears-fields": Scenario(
        title="Choosing another provider in the form clears api_base and kwargs",
        model=Model(provider="openai", name="text-embedding-3-small", kwargs={"dimensions": 256}),
        steps=[
            Seed(),
            # Ollama is passed `dimensions`, so kwargs that stayed in the form break change-takes-effect.
            Configure(provider="ollama", name="all-minilm", api_base="http://beta.test", kwargs={}),
            Recall(),
        ],
        expect={"v2.6": Expectation(outcome="migrated", lost="none")},
    ),
    "save-route": Scenario(
        title="Save calls the route that scenarios call for `via: ui`",
        steps=[Seed(), Configure(name="nomic-embed-text")],
        expect={"v2.6": Expectation(outcome="migrated", reload=True, lost="none")},
    ),
    "rebuild-feedback": Scenario(
        title="What the dashboard and a chat show while a rebuild runs, and when it fails",
        steps=[
            Seed(),
            Configure(name="nomic-embed-text"),
            Recall(),
            Configure(name="bge-small"),
            Fail(kind=401),
            Recall(),
            Recall(via="chat"),
            Heal(),
            Recall(via="chat"),
        ],
        expect={"v2.6": Expectation(outcome="recovered", lost="none")},
    ),
}


@pytest.mark.parametrize("name", CHECKS, ids="ui/{}".format)
def test_web_ui(run: Run, name: str) -> None:
    entry, target = Entry(f"ui/{name}", CHECKS[name], ""), run.bench.target
    if not target.real:
        obstacle: str | None = "only real Agent Zero has a web UI"
    elif target.generation != Presets.name:
        obstacle = "the web UI checks know only the editor of presets, which came with v2.5"
    else:
        obstacle = missing_browser()
    if obstacle:
        result = unrun(entry.id, entry.scenario, "not-applicable", obstacle)
        run.submit(result, None)
        conclude([result])
    user = User(run.given.report / "screenshots" / name if run.given.report else None)
    run.check(entry, {"configure": user.configure, "recall": user.recall})
