import os

import pytest

from harness.targets.launcher.kill_switch import KillSwitch

WRITE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC


class Died(BaseException):
    pass


def die():
    raise Died


@pytest.fixture
def switch(tmp_path):
    return KillSwitch(str(tmp_path), die)


@pytest.mark.parametrize(
    "name",
    ["usr/memory/default/index.pkl", "memory/other/index.pkl", "usr/projects/p/.a0proj/memory/index.pkl"],
)
def test_a_write_to_any_store_counts(switch, tmp_path, name):
    switch.arm(2, False)
    switch.audit("open", (tmp_path / name, "w", WRITE))
    assert switch.struck is None
    with pytest.raises(Died):
        switch.audit("open", (tmp_path / name, "w", WRITE))
    assert switch.struck == "index.pkl"


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("usr/memory/default/index.pkl", os.O_RDONLY),
        ("usr/memory/default/knowledge_import.json", WRITE),
        ("tmp/memory/embeddings/cached", WRITE),
        ("memory/embeddings/cached", WRITE),
        ("usr/memory/loose", WRITE),
        ("../usr/memory/default/index.pkl", WRITE),
    ],
)
def test_other_accesses_do_not_count(switch, tmp_path, name, flags):
    switch.arm(1, False)
    switch.audit("open", (str(tmp_path / name), None, flags))
    assert switch.struck is None


@pytest.mark.parametrize(("during", "content"), [(False, "old"), (True, "new")])
def test_a_rename_happens_whole_or_not_at_all(switch, tmp_path, during, content):
    store = tmp_path / "memory/default"
    store.mkdir(parents=True)
    (store / "index.pkl").write_text("old")
    (store / "next").write_text("new")
    switch.arm(1, during)
    with pytest.raises(Died):
        switch.audit("os.rename", (store / "next", store / "index.pkl", -1, -1))
    assert (store / "index.pkl").read_text() == content


def test_the_dead_write_nothing_more_until_disarmed(switch, tmp_path):
    switch.arm(1, False)
    for name in ("first", "second"):
        with pytest.raises(Died):
            switch.audit("open", (tmp_path / "memory/default" / name, "w", WRITE))
    assert switch.struck == "first"
    switch.disarm()
    switch.audit("open", (tmp_path / "memory/default/third", "w", WRITE))
    assert switch.struck is None
