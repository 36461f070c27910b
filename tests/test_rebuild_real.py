"""Real Agent Zero and the repair commands open each other's stores."""

import datetime

import numpy as np
import pytest

from harness.cli.main import main
from harness.repair.sources import load_memories
from harness.scenario.scenario import Scenario
from harness.scenario.seeds import seed_memories
from harness.scenario.steps import Add, Configure, Damage, Delete, Seed
from harness.store.documents import Memory
from harness.store.files import DOCUMENTS
from harness.targets.settings import GLOBAL
from tests.stores import copy_out, reach_as_the_target_does, snapshot

NAME = "nomic-embed-text"
ODD = Memory(
    "odd",
    "Metadata of every kind.",
    {
        "id": "odd",
        "area": "main",
        "at": datetime.datetime(2026, 1, 2, tzinfo=datetime.UTC),
        "n": np.float32(0.5),
    },
)
SEEDS = (*seed_memories(40), ODD)
ADD = Add(text="The kettle is descaled in March.")


@pytest.fixture(scope="module")
def bench(real_target, bench_for):
    return bench_for(real_target, SEEDS)


def test_a_store_that_the_target_wrote_is_read_with_its_metadata(bench, tmp_path):
    stage = bench.leave_running(Scenario(steps=[Seed(), ADD]), 2)
    read = {memory.id: memory for memory in load_memories(copy_out(stage, tmp_path))}
    assert [read.get(memory.id) for memory in SEEDS] == list(SEEDS)
    assert type(read["odd"].metadata["n"]) is np.float32
    assert ADD.text in [memory.text for memory in read.values()]


@pytest.mark.parametrize("given", ["folder", "documents", "backup"])
def test_the_target_opens_a_rebuilt_store_as_it_is_and_recalls_every_document(
    bench, tmp_path, monkeypatch, given
):
    rig, source, output = bench.rig, tmp_path / "in", tmp_path / "out"
    if given == "backup" and "backups" not in rig.agent_zero.features:
        pytest.skip("this release's backups cannot be driven")
    # Agent Zero's dashboard cannot show a date, so the odd memory goes. That also makes the target save.
    steps = [
        Seed(),
        Delete(memory=len(SEEDS)),
        ADD,
        Configure(name=NAME, via="restart"),
        Damage(file="index", how="truncated"),
    ]
    stage = bench.leave_running(Scenario(steps=steps), len(steps))
    if given == "backup":
        source.write_bytes(stage.server.api().create_backup().content)
    else:
        copy_out(stage, source)
    if given == "documents":
        for name in snapshot(source):
            if not name.endswith(DOCUMENTS):
                (source / name).unlink()
    stage.server.stop()
    reach_as_the_target_does(rig.provider, monkeypatch)
    model = stage.model(GLOBAL)
    options = ["--provider", model.provider, "--name", model.name, "--api-base", model.api_base]
    assert main(["rebuild", str(source), "--output", str(output), *options]) == 0

    rebuilt = snapshot(output)
    rig.host.write(rebuilt)
    rig.host.remove([rig.agent_zero.cache_folder])
    rig.provider.take_log()
    api, memories = stage.server.api(), load_memories(source)
    assert len(memories) >= len(SEEDS)
    for memory in memories:
        assert memory.id in api.ids_in(api.search("default", memory.text))
    assert [request.texts for request in rig.provider.take_log().embeddings] == [(m.text,) for m in memories]
    assert rig.host.read(list(rebuilt)) == rebuilt
