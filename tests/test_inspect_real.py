"""Holds `inspect`'s forecast against what real Agent Zero then does."""

import json
from pathlib import Path

import pytest

import suites
from harness.cli.main import main
from harness.repair import settings
from harness.repair.cache import cache_file
from harness.scenario.files import load_folder
from harness.scenario.scenario import Scenario
from harness.scenario.steps import DAMAGES, Configure, Damage, Edit, Kill, Recall, Restore, Seed
from harness.store.files import DOCUMENTS, HASH
from harness.targets.settings import GLOBAL, Model
from tests.stores import copy_out, reach_as_the_target_does, write


def damaged_states():
    """Each scenario that leads to one, with the number of steps that it takes."""
    for entry in load_folder(Path(suites.__file__).parent / "scenarios"):
        for number, step in enumerate(entry.scenario.steps, 1):
            if isinstance(step, Damage | Restore | Kill):
                steps = number + isinstance(step, Kill)
                yield pytest.param(entry.scenario, steps, id=f"shipped-{entry.id}-step-{steps}")
    single = [Damage(file=file, how=how) for file in DAMAGES for how in DAMAGES[file]]
    cases = {
        f"{first.file}-{first.how}+{second.file}-{second.how}": [first, second]
        for first in single
        for second in single
        if first.file < second.file and {first.how, second.how} & {"missing", "wrong"}
        if all(step.file != "hash" or step.how in ("missing", "wrong") for step in (first, second))
    }
    cases |= {f"{step.file}-{step.how}": [step] for step in single}
    cases |= {
        f"killed-{when}-write-{write}": [Kill(write=write, when=when), Edit()]
        for write in (1, 2, 3)
        for when in ("before", "during")
    }
    cases["new-name"] = [Configure(name="bge-small", via="restart")]
    cases["new-endpoint"] = [Configure(api_base="http://beta.test/v1", via="restart")]
    for name, steps in cases.items():
        yield pytest.param(Scenario(steps=[Seed(), *steps]), len(steps) + 1, id=name)
    ollama = Model(provider="ollama", api_base="http://alpha.test")
    narrower = Configure(kwargs={"dimensions": 64}, via="restart")
    yield pytest.param(Scenario(model=ollama, steps=[Seed(), narrower]), 2, id="new-dimensions")


@pytest.fixture(scope="module")
def bench(real_target, bench_for):
    bench = bench_for(real_target)
    if HASH not in bench.leave_running(Scenario(steps=[Recall()]), 1).disk(GLOBAL).files:
        pytest.skip("the forecast is for releases that check the hash file")
    return bench


def what_it_does(stage, store):
    """Starts the target, and names what it did without a look at the forecast's rules."""
    before = stage.read_disks()[store]
    api = stage.server.api()
    stage.server.settle()
    stage.event.console = ""
    opened = api.browse(api.store_name(store), limit=1).ok
    stage.server.settle()
    after = stage.read_disks()[store]
    if not opened:
        assert after == before
        return "fail"
    if not after.documents.memories and after.files != before.files:
        had_nothing = DOCUMENTS not in before.files or (before.documents and not before.documents.memories)
        return "create" if had_nothing else "erase"
    for memory in after.documents.memories.values():
        reply = api.search(api.store_name(store), memory.text)
        if not reply.ok or memory.id not in api.ids_in(reply):
            return "misrecall"
    return "re-embed" if "Indexing memories" in stage.event.console else "load"


@pytest.mark.parametrize(("scenario", "steps"), list(damaged_states()))
def test_the_forecast_comes_true(bench, scenario, steps, tmp_path, capsys, monkeypatch):
    if reason := bench.obstacle(scenario):
        pytest.skip(reason)
    stage = bench.leave_running(scenario, steps)
    stage.server.stop()
    stage.rig.provider.fail(None)
    reach_as_the_target_does(stage.rig.provider, monkeypatch)
    copy_out(stage, tmp_path)
    for store, ledger in stage.ledgers.items():
        model = settings.Model(stage.model(store).provider, stage.model(store).name)
        write(
            tmp_path, stage.rig.host.read([cache_file(model, each.text) for each in ledger.memories.values()])
        )

    def forecast(store, *options):
        main(["inspect", str(tmp_path), "--json", *options])
        found = {each["name"]: each for each in json.loads(capsys.readouterr().out)["stores"]}
        return found[stage.rig.agent_zero.store_name(store)]

    for store in stage.ledgers:
        from_files = forecast(store)
        probed = forecast(store, "--api-base", stage.model(store).api_base)
        action = what_it_does(stage, store)
        assert probed["action"] == action
        # Only an endpoint can show that well-formed vectors are the wrong ones.
        hidden = action == "misrecall" and probed["sampled"]
        assert from_files["action"] in (("load", "re-embed") if hidden else (action,))
