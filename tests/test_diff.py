"""The diff command."""

import pytest

from harness import shipped
from harness.cli.main import main
from harness.contract import pins
from tests.results import result, saved, scenario


@pytest.fixture
def diff(tmp_path, capsys):
    def run(old, new, **fields):
        first = saved(tmp_path / "a.json", result("v1", *old))
        status = main(["diff", first, saved(tmp_path / "b.json", result("v2", *new, **fields))])
        return status, capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("was", "now", "heading", "status"),
    [
        ("intact", "wiped", "Worse (1)", 1),
        ("wiped", "intact", "Better (1)", 0),
        ("unopenable", "wiped", "Worse (1)", 1),
        ("stale-endpoint", "unopenable", "Worse in one way and better in another (1)", 1),
    ],
)
def test_says_which_way_a_scenario_went(diff, was, now, heading, status):
    found, text = diff([scenario("a/x", was), scenario("a/y")], [scenario("a/x", now), scenario("a/y")])
    assert found == status
    assert f"\n{heading}\n  Now {now} (" in text
    assert f"; was {was} (" in text
    assert "a/x  About a/x" in text
    assert "a/y" not in text
    assert "1 the same." in text


def test_a_harmless_difference_is_named_and_passes(diff):
    status, text = diff([scenario("a/x", reloaded=False)], [scenario("a/x", reloaded=True)])
    assert status == 0
    assert "neither better nor worse (1)" in text
    assert "reloaded: no -> yes\n    a/x\n" in text


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ([], "does not list them"),
        (
            [scenario("a/x", "not-applicable", reason="it lacks presets")],
            "did not run them: it lacks presets",
        ),
        ([scenario("a/x", digest="d2")], "the scenario itself was edited"),
    ],
)
def test_what_cannot_be_compared_is_neither_fixed_nor_broken(diff, other, reason):
    wiping, other = [scenario("a/x", "wiped"), scenario("a/y")], [*other, scenario("a/y")]
    for status, text in (diff(wiping, other), diff(other, wiping)):
        assert status == 0
        assert reason in text
        assert text.endswith("Nothing got worse: 1 the same; 1 not compared.\n")


def test_a_race_is_not_compared(diff):
    status, text = diff(
        [scenario("stress/x"), scenario("a/y")], [scenario("stress/x", "wiped"), scenario("a/y")]
    )
    assert status == 0
    assert "varies from run to run" in text


def test_an_error_or_nothing_in_common_is_no_pass(diff):
    erred = scenario("a/x", "error", reason="it hung", verdict="error")
    status, text = diff([scenario("a/x"), scenario("a/y")], [erred, scenario("a/y")])
    assert (status, "v2 could not run them: it hung" in text) == (2, True)
    status, text = diff([scenario("a/x")], [scenario("a/x")], errors=["the run was cut short"])
    assert (status, "Error: the run was cut short" in text) == (2, True)
    assert diff([scenario("a/x")], [scenario("a/y")])[0] == 2


def test_control_characters_do_not_reach_the_terminal(diff):
    _, text = diff([scenario("a/x")], [scenario("a/x", "wiped", title="\x1b[2J")])
    assert "\\x1b[2J" in text


def test_takes_a_tag_a_report_folder_and_a_file_saved_on_windows(tmp_path, capsys):
    pin = shipped.PINS / "v2.6.json"
    saved(tmp_path / "report" / "result.json", pins.load(pin))
    (tmp_path / "pin.json").write_text(pin.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    for other in ("report", "pin.json"):
        assert main(["diff", "v2.6", str(tmp_path / other)]) == 0
        assert "Nothing got worse" in capsys.readouterr().out


def test_bad_input_is_named(tmp_path, capsys):
    twice = saved(tmp_path / "twice.json", result("v1", scenario("a/x", "wiped"), scenario("a/x")))
    for name, message in (
        ("v9.9", "v9.9 is neither a file nor a shipped pin"),
        (str(tmp_path), "result.json: No such file"),
        (twice, "a/x is listed twice"),
    ):
        assert main(["diff", "v2.6", name]) == 2
        assert message in capsys.readouterr().err
