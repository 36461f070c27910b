"""The docs name only what exists, and leave out no step, requirement or outcome."""

import re
from pathlib import Path

import pytest

from harness import shipped
from harness.contract import pins
from harness.contract.outcome import MEANINGS
from harness.contract.requirements import REQUIREMENTS
from harness.scenario.files import load_file
from harness.scenario.steps import STEPS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


@pytest.fixture(scope="module")
def recorded():
    return {each.id: each for each in pins.load(shipped.PINS / "v2.6.json").scenarios}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_and_scenario_ids_exist(path, recorded):
    text = path.read_text("utf-8")
    groups = "|".join({entry_id.partition("/")[0] for entry_id in recorded})
    assert set(re.findall(rf"`((?:{groups})/[a-z0-9-]+)`", text)) - recorded.keys() == set()
    assert [
        link for link in re.findall(r"\]\(([\w./-]+)[#)]", text) if not (path.parent / link).exists()
    ] == []


def test_the_mismatch_table_is_the_pinned_one(recorded):
    rows = re.findall(
        r"^\| `([a-z-]+)` \|[^|]+\|([^|]+)\|([^|]+)\|([^|]+)\|$", page("claims.md"), re.MULTILINE
    )
    assert len(rows) == 6
    for change, *cells in rows:
        for route, cell in zip(("ui", "api", "restart"), cells, strict=True):
            result = recorded[f"mismatch/{change}-{route}"]
            assert f"`{result.outcome}`" in cell
            assert cell.strip().startswith("reload") == any(step.reloaded for step in result.steps)


def test_the_contract_and_the_steps_are_documented():
    contract = page("contract.md")
    rows = [f"| `{each.name}` | {each.standing} | {each.meaning} |" for each in REQUIREMENTS.values()]
    rows += [f"| `{outcome}` | {meaning} |" for outcome, meaning in MEANINGS.items()]
    assert [row for row in rows if row not in contract] == []
    assert [keyword for keyword in STEPS if f"`{keyword}`" not in page("scenarios.md")] == []


def test_the_example_scenario_reproduces_its_report(tmp_path, bench_for):
    (tmp_path / "mine.yaml").write_text(re.search(r"```yaml\n(.*?)```", page("scenarios.md"), re.DOTALL)[1])
    [entry] = load_file(tmp_path / "mine.yaml")
    assert bench_for("fake").observe(entry.id, entry.scenario).outcome == "width-assertion"
