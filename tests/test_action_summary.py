"""The step summary and the annotations."""

import re
from html import unescape

from markdown_it import MarkdownIt

from harness.contract.judge import Judge
from harness.contract.result import Evidence
from harness.reports.github import annotations, summary
from tests.action_runner import obeyed
from tests.results import MARKUP, result, scenario


def judged(pinned, found, *, own=False, **fields):
    judge = Judge(result("v2.6", *pinned), own=own, name="v2.6")
    judge.oracle.update = "a0-conformance pin --output=mine.json"
    for each in found:
        judge.decide(each, {})
    return result("v2.7", *found, oracle=judge.oracle, **fields)


def saying(text, scenario_id="a/x"):
    evidence = Evidence(message=text, console=[text])
    return scenario(scenario_id, "wiped", title=text, replay=text, recall={"evidence": evidence})


def test_what_broke_leaves_out_the_known_violations():
    known = scenario("a/known", "unopenable")
    run = judged([known, scenario("a/x")], [known.model_copy(), scenario("a/x", "wiped")])
    broke = summary(run).partition("What broke")[2].partition("Findings")[0]
    assert "damage-keeps-documents" in broke
    assert "all documents lost" in broke
    assert "recall-finds" not in broke


def test_a_fix_is_a_notice_on_a_borrowed_pin_and_an_error_on_ones_own():
    borrowed, own = (
        judged([scenario("a/x", "wiped")], [scenario("a/x")], own=each) for each in (False, True)
    )
    assert list(annotations(borrowed)) == ["::notice title=Fixed::a/x"]
    assert next(annotations(own)).startswith("::error title=a/x%3A fixed::")
    for run in (borrowed, own):
        assert "pin --output=mine.json" in summary(run)
        assert "What broke" not in summary(run)


def test_markup_stays_text():
    run = judged([scenario(MARKUP)], [saying(MARKUP, MARKUP)], errors=[MARKUP])
    run.target.release = run.oracle.pin = run.oracle.update = MARKUP
    text = summary(run)
    assert {token.type for token in MarkdownIt("commonmark").parse(text)} == {"html_block"}
    ours = {"h2", "h3", "p", "br", "b", "code", "pre", "table", "tr", "th", "td", "details", "summary"}
    assert set(re.findall(r"<(\w+)", text)) <= ours
    assert text.count("<pre>") == text.count("</pre>")
    assert MARKUP in unescape(text)


def test_an_annotation_is_one_command_whatever_it_quotes():
    text = "a,b::c %0A\r::warning::d\n::add-mask::e"
    (line,) = obeyed("\n".join(annotations(judged([scenario(text)], [saying(text, text)]))))
    _, head, message = line.split("::", 2)
    assert head.startswith("error title=a%2Cb%3A%3Ac %250A")
    assert message.startswith("a,b::c %250A\\r::warning::d%0A::add-mask::e")


def test_a_long_error_keeps_its_cause():
    run = judged([], [], errors=["it did not start\n" + "a line of its log\n" * 1000 + "ImportError: x"])
    for text in (summary(run), next(annotations(run))):
        assert "it did not start" in text
        assert "ImportError: x" in text
        assert "(cut)" in text


def test_the_largest_run_keeps_within_githubs_limits():
    text, ids = '"' * 7000, [f"{number}{'&' * 300}" for number in range(300)]
    pinned = [scenario(each, "wiped" if number % 2 else "intact") for number, each in enumerate(ids)]
    found = [scenario(each, title=text) if at % 2 else saying(text, each) for at, each in enumerate(ids)]
    run = judged(pinned, found, errors=[f"{number}{text}" for number in range(50)])
    assert len(summary(run).encode()) < 2**20
    assert "70 more are in" in summary(run)
    errors = [line for line in annotations(run) if line.startswith("::error")]
    assert len(errors) == 10
    assert errors[-1].endswith("191 more are in the step summary.")
