"""The matrix: what it derives from the runs, and the command."""

import pytest

from harness.cli.main import main
from harness.contract.result import Evidence, Result
from harness.reports.matrix import Matrix
from harness.reports.runs import load_runs, shipped_tags
from tests.results import MARKUP, result, saved, scenario


@pytest.fixture
def matrix(tmp_path):
    def make(*runs):
        return Matrix(load_runs([saved(tmp_path / f"{at}.json", run) for at, run in enumerate(runs)]))

    return make


def sentences(turns):
    return [f"{turn.headline} {turn.detail}".strip() for turn in turns]


def test_releases_are_in_order_of_version_and_the_rest_as_given(matrix):
    runs = [result(release, scenario("a/x")) for release in ("9fedcba0", "v1.20", "1abcdef0", "v1.7")]
    assert [run.label for run in matrix(*runs).runs] == ["v1.7", "v1.20", "9fedcba0", "1abcdef0"]


def test_groups_that_lose_data_come_first(matrix):
    run = result("v1.0", scenario("a/x"), scenario("b/x", "unopenable"), scenario("c/x", "wiped"))
    assert list(matrix(run).groups) == ["c", "b", "a"]


def test_says_where_loss_begins_and_ends_the_widest_first(matrix):
    outcomes = {
        "v1.0": ("intact", "intact", "intact", "wiped"),
        "v1.1": ("intact", "not-applicable", "wiped", "wiped"),
        "v1.2": ("wiped", "wiped", "wiped", "wiped"),
        "v1.3": ("wiped", "wiped", "intact", "wiped"),
    }
    ids = ("a/w", "a/x", "b/y", "b/z")
    runs = [result(release, *map(scenario, ids, each)) for release, each in outcomes.items()]
    assert sentences(matrix(*runs).losses) == [
        "v1.2 begins to wipe stores. Data that v1.0 or v1.1 kept is lost in 2 scenarios (a 2).",
        "v1.1 has other new losses. Data that v1.0 kept is lost in 1 scenario (b 1).",
        "Data is also lost in 1 scenario (b 1), on the first release to run them.",
        "v1.3 stops losing data in 1 scenario (b 1).",
    ]


@pytest.mark.parametrize("earlier", [scenario("a/x", "not-applicable"), scenario("a/x", digest="d0")])
def test_a_release_is_blamed_only_if_an_earlier_one_kept_the_data(matrix, earlier):
    drawn = matrix(result("v1.0", earlier), result("v1.1", scenario("a/x", "wiped")))
    assert [turn.headline for turn in drawn.losses] == ["Data is lost"]
    assert not any(cell.turned for cell in drawn.groups["a"][0].cells)


def test_a_loss_that_another_fault_hides_neither_ends_nor_begins(matrix):
    outcomes = ("wiped", "stale-endpoint", "wiped")
    runs = [result(f"v1.{at}", scenario("a/x", each)) for at, each in enumerate(outcomes)]
    assert [turn.headline for turn in matrix(*runs).losses] == ["Data is lost"]


def test_says_where_save_reloads_nothing(matrix):
    reloads, stale = scenario("a/x", reloaded=True), scenario("a/x", "stale-endpoint", reloaded=False)
    needs_none = scenario("a/x", reloaded=False)
    runs = [result(f"v1.{at}", each) for at, each in enumerate([needs_none, reloads, stale, stale, reloads])]
    (sentence,) = sentences(matrix(*runs).saves)
    assert sentence.startswith("The UI's Save reloads nothing from v1.2 to v1.3.")
    assert sentence.endswith("On v1.4 it reloads.")
    assert matrix(runs[0]).saves == []


def test_runs_that_agree_share_their_evidence(matrix):
    runs = [result(f"v1.{at}", scenario("a/x", each)) for at, each in enumerate(["intact", "wiped", "wiped"])]
    page = matrix(*runs).as_html()
    assert page.count("<dialog") == 2
    assert "On v1.1, v1.2:" in page


def test_a_fake_and_a_run_that_never_started_are_called_so(matrix):
    page = matrix(
        result("v2.6", scenario("a/x"), real=False), Result(format=1, errors=["no image"])
    ).as_html()
    assert "fake v2.6 is the FAKE of Agent Zero v2.6" in page
    assert "1.json is a target that never started" in page
    assert "<pre>no image</pre>" in page


def test_markup_stays_text(matrix):
    evidence = Evidence(message=MARKUP, console=[MARKUP])
    marked = scenario(f"{MARKUP}/x", "wiped", title=MARKUP, replay=MARKUP, recall={"evidence": evidence})
    page = matrix(result(MARKUP, marked, errors=[MARKUP])).as_html()
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "<img" not in page


def test_draws_the_shipped_pins_by_default(tmp_path):
    page = tmp_path / "site" / "index.html"
    assert main(["matrix", "--output", str(page)]) == 0
    assert all(f"<th scope=col>{tag}<" in page.read_text("utf-8").replace("\n", "") for tag in shipped_tags())


def test_never_writes_over_a_pin(tmp_path, capsys):
    pin = saved(tmp_path / "v1.json", result("v1", scenario("a/x")))
    before = (tmp_path / "v1.json").read_bytes()
    assert main(["matrix", "--output", pin, "v2.6"]) == 2
    assert "must end in .html" in capsys.readouterr().err
    assert (tmp_path / "v1.json").read_bytes() == before
