"""The matrix in Chromium."""

import re
import shutil

import pytest

from harness.reports.matrix import Matrix
from harness.reports.runs import load_runs
from tests.results import MARKUP, result, saved, scenario

playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright: install .[playwright]")
CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")

DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 640}


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """Of 130 scenarios on 10 releases."""
    folder, names = tmp_path_factory.mktemp("matrix"), []
    for minor in range(10):
        stale = 2 <= minor < 8
        scenarios = [
            scenario("a/hash", "wiped" if minor >= 4 else "intact", title=MARKUP),
            scenario("a/save", "stale-endpoint" if stale else "intact", reloaded=not stale),
            *(scenario(f"group-{number % 9}/row-{number}") for number in range(128)),
        ]
        names.append(saved(folder / f"{minor}.json", result(f"v0.9.{minor}", *scenarios)))
    path = folder / "matrix.html"
    path.write_text(Matrix(load_runs(names)).as_html(), "utf-8")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=CHROMIUM).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert requests == [path.as_uri()]
        yield page


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_first_screen_tells_the_turns_and_a_cell_opens_its_evidence(page, screen):
    page.set_viewport_size(screen)
    page.evaluate("scrollTo(0, 0)")
    for words in ("v0.9.4 begins to wipe stores", "Save reloads nothing from v0.9.2 to v0.9.7"):
        playwright.expect(page.get_by_text(words)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]

    page.get_by_role("button", name="wiped").first.click()
    evidence = page.get_by_role("dialog")
    playwright.expect(evidence).to_be_in_viewport(ratio=1)
    playwright.expect(evidence).to_contain_text("LOST m-01, m-02")
    assert evidence.locator("h3").text_content() == MARKUP
    page.keyboard.press("Escape")
    playwright.expect(evidence).to_have_count(0)


def contrast(*colours):
    """The ratio of WCAG 2, which ignores hue."""

    def luminance(colour):
        channels = [int(each) / 255 for each in re.findall(r"\d+", colour)]
        linear = [each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_kinds_differ_without_colour(page, scheme):
    page.emulate_media(color_scheme=scheme)
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (contrast(paper, "rgb(0, 0, 0)") < 2) == (scheme == "dark")
    looks = page.locator("#key b").evaluate_all(
        """all => all.map(each => getComputedStyle(each, '::before').content).map((sign, at) =>
            [sign, getComputedStyle(all[at]).color, getComputedStyle(all[at]).backgroundColor])"""
    )
    signs, inks, fills = zip(*looks, strict=True)
    loss, *others = fills = [paper if fill == "rgba(0, 0, 0, 0)" else fill for fill in fills]
    assert len(set(signs)) == 5
    assert min(map(contrast, inks, fills)) >= 4.5
    assert all(contrast(loss, other) >= 4.5 for other in others)
