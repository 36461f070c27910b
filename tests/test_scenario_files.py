import codecs

import pytest

from harness import shipped
from harness.errors import BadInput
from harness.running.generating import generate
from harness.scenario.files import dump, find, load_file, load_folder
from suites.strategies import PROPERTIES

CLEAN = """\
format: 1
title: Kürzere Vektoren
steps:
  - seed: {count: 20}
  - configure: {kwargs: {dimensions: 256}}
  - fail: {with: 429}
  - recall
"""


def load(tmp_path, content):
    path = tmp_path / "my scénario.yaml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [entry.scenario for entry in load_file(path)]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.encode("utf-16"),
        "\n\n---\n" + CLEAN.replace("\n", "  \n\n") + "---\n",
        CLEAN.replace("429", '"429"').replace("- recall", "- recall:"),
    ],
    ids=["crlf", "bom", "utf-16", "blank-lines", "quoted-number"],
)
def test_a_file_as_people_save_it_gives_the_clean_scenario(tmp_path, saved):
    assert load(tmp_path, saved) == load(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("- recall", "- recal"), r"line 7: step 4: unknown step 'recal'; the steps are seed"),
        (CLEAN.replace("- recall", "- Recall"), r"line 7: step 4: unknown step 'Recall'"),
        (CLEAN.replace("count", "cuont"), r"line 4: step 1: seed: cuont: unknown key"),
        (CLEAN.replace("20", "many"), r"line 4: step 1: seed: count: .*integer"),
        (CLEAN.replace("20", "100001"), r"line 4: .*less than or equal to 100000"),
        (CLEAN.replace("steps", "Steps"), r"line \d: Steps: unknown key"),
        (CLEAN.replace("format: 1", "format: 2"), r"line 1: format: .*newer"),
        (CLEAN.replace("  - recall", "\t- recall"), r"line 7: .*spaces, not tabs"),
        (CLEAN + "title: again\n", r"line 8: the key 'title' is given twice"),
        (CLEAN + "  - restore\n", r"line 8: step 5: `restore` needs an earlier `backup`"),
        (CLEAN + "  - kill\n", r"line 8: step 5: `kill` strikes in the next step"),
        (
            CLEAN + "  - select: {preset: Power}\n",
            r"line 8: step 5: no earlier `configure` makes the preset Power",
        ),
        (CLEAN + "  - damage: {file: hash, how: edited}\n", r"line 8: .*`how` for hash is one of wrong"),
        (CLEAN + "  - seed: {project: ../x}\n", r"line 8: step 5: seed: project"),
        (CLEAN + "  - configure: {provider: mistral}\n", r"line 8: step 5: .*mistral"),
        (CLEAN + "---\n" + CLEAN, r"line 9: each scenario in a file needs a `name`"),
        (CLEAN.encode("cp1252"), r"not UTF-8"),
        ("- seed\n", r"line 1: a scenario is a mapping"),
        ("# nothing\n", r"holds no scenario"),
        (
            "title: !!python/object/apply:os.getcwd []\nsteps: [seed]",
            r"line 1: could not determine a constructor",
        ),
        ("a: &a [x, x]\nsteps: [*a, *a]", r"line 2: aliases"),
        ("steps: " + "[" * 12 + "]" * 12, r"nested deeper than the limit of 12"),
        ("steps: " + "[" * 100_000, r"line 1: .*nest"),
        ("#" * (2**20 + 1), r"larger than the limit of 1 MiB"),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_a_mistake_names_the_file_and_the_place(tmp_path, content, message):
    with pytest.raises(BadInput, match=rf"my scénario\.yaml.*{message}"):
        load(tmp_path, content)


@pytest.mark.parametrize("name", PROPERTIES)
def test_a_saved_finding_reads_back_as_it_was(tmp_path, name):
    for scenario in generate(PROPERTIES[name], seed=1, count=10):
        assert load(tmp_path, dump(scenario)) == [scenario]


def test_a_digest_follows_the_steps_and_not_the_title(tmp_path):
    digests = [
        load(tmp_path, text)[0].digest
        for text in (CLEAN, CLEAN.replace("Kürzere", "Short"), CLEAN.replace("256", "128"))
    ]
    assert digests[0] == digests[1] != digests[2]


def test_scenarios_are_found_by_id_and_by_upstream_number():
    entries = load_folder(shipped.SCENARIOS)
    assert [entry.id for entry in find("damage/hash-wrong", entries)] == ["damage/hash-wrong"]
    assert "mismatch/kwargs-dimensions" in [entry.id for entry in find("#759", entries)]
    with pytest.raises(BadInput, match="replay --list"):
        find("damage/nothing", entries)
