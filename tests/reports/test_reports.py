"""The HTML report in a real browser, and SARIF against its schema."""

import io
import json
import re

import jsonschema
import pytest
from PIL import Image

from agentic_evals.browser.chromium import Chromium
from agentic_evals.findings.ranking import deliberate
from agentic_evals.model.baseline import Comparison
from agentic_evals.services import audit
from agentic_evals.services.reports import render
from agentic_evals.services.wizard import Wizard
from agentic_evals.store.home import app_folder
from agentic_evals.store.sessions import SessionStore
from tests.support.command import run
from tests.support.data import at_deliberate, sighting
from tests.support.orders_app import SITES
from tests.support.project import commands, python, write
from tests.support.server import page

pytestmark = pytest.mark.slow

SCHEMA = SITES / "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
HOSTILE = '</samp></script><img src=x onerror="top.ran=1"><script>top.ran=1</script>\'{{7*7}}[a](b)'


@pytest.fixture
def hostile(site):
    text = HOSTILE.replace("<", "&lt;").replace('"', "&quot;")
    thrown = json.dumps(HOSTILE).replace("/", "\\/")
    site.routes["/"] = page(
        f'<p style="color:#bbb">{text}</p><img data-note="{text}" width="80" height="80">'
        f"<script>throw new Error({thrown})</script>"
    )
    return (f"{site.url}/?q={HOSTILE}", f"{site.url}/missing?{HOSTILE}", "--preset", "quick-scan")


async def test_the_html_report_is_whole_by_itself_and_keeps_hostile_text_as_text(
    hostile, workspace
):
    run("review", *hostile)
    assert run("review", *hostile, "--output", "report.html").returncode == 3
    async with Chromium(blocking=True) as chromium:
        # Escaping must hold by itself, as in a mail client that drops the policy.
        tab = await (await chromium.running()).new_page(bypass_csp=True)
        requested = []
        tab.on("request", lambda request: requested.append(request.url))
        await tab.goto((workspace / "report.html").as_uri())
        text = await tab.locator("main").text_content()
        assert HOSTILE in text
        assert HOSTILE in await tab.get_by_role("heading", level=1).text_content()
        assert await tab.evaluate("[top.ran, document.scripts.length]") == [None, 1]
        assert [url for url in requested if not url.startswith("data:")] == [tab.url]
        assert "The server answered 404" in await tab.locator(".gaps").inner_text()
        assert await tab.locator(".chart text").all_text_contents() == ["?", "?"]

        picture = Image.open(io.BytesIO(await tab.locator(".pictures img").first.screenshot()))
        colours = picture.convert("RGB").getcolors(1 << 24)
        assert sum(n for n, (r, g, b) in colours if r > 220 and g < 80 and 70 < b < 150) > 200


async def test_its_filters_work_under_its_policy(workspace):
    run("review", "--demo", "--preset", "quick-scan", "--output", "a.html", "--output", "a.json")
    findings = json.loads((workspace / "a.json").read_text())["findings"]
    async with Chromium(blocking=True) as chromium:
        tab = await (await chromium.running()).new_page()
        await tab.goto((workspace / "a.html").as_uri())
        shown = tab.locator("article:visible")
        assert await shown.count() == len(findings)
        await tab.get_by_label("Priority", exact=True).select_option("P0")
        assert await shown.count() == sum(each["priority"] == "P0" for each in findings) > 1
        await tab.get_by_label("Search").fill(findings[0]["id"])
        assert await tab.get_by_role("status").inner_text() == f"Showing 1 of {len(findings)}."


def reports_of(*sightings, **changes):
    wizard = at_deliberate(*sightings)
    store = SessionStore(app_folder(wizard.project.app), wizard.session.id)
    store.save_report(wizard.report.model_copy(update=changes))
    wizard = Wizard.resume(wizard.project, wizard.session.id)
    return ["".join(render(wizard, style)) for style in ("html", "markdown")]


def test_a_comparison_leads_with_what_fails_and_counts_only_that():
    old, new = sighting("old"), sighting("new", severity="serious")
    fixed = deliberate([sighting("mended", title="`a-b` is too faint")])
    compared = Comparison(
        accepted={old.place.id}, of_newer_rules=(), fixed=(), since="main", fixed_findings=fixed
    )
    html, markdown = reports_of(old, new, baseline=compared)
    tiles = re.findall(r"<b>(\d+)</b> <span>(P\d|[^<]+)", html)
    assert tiles == [("0", "P0"), ("1", "P1"), ("0", "P2"), ("0", "P3"), ("1", "Fixed since main")]
    assert re.findall(
        r'Title of \w+(?=</samp></h3>)|id="others"|(?<=<li>)(?:New|.{,9}in main)', html
    ) == [
        "Title of new",
        "Not in main",
        'id="others"',
        "Title of old",
        "Already in main",
    ]
    assert "- `a-b` is too faint (1 place on 1 page)" in markdown


@pytest.mark.parametrize(
    ("found", "changes", "headline"),
    [
        ([], {}, "**PASSING at P1.**"),
        ([sighting()], {}, "**FAILING on 1 P0.**"),
        ([], {"page_gaps": ("The crawl stopped.",)}, "**INCOMPLETE.**"),
    ],
)
def test_the_markdown_report_opens_with_the_outcome(found, changes, headline):
    assert reports_of(*found, **changes)[1].split("\n\n")[1] == headline


def test_our_code_is_shown_as_code_and_a_pages_backticks_as_text():
    title = '`<b class="x">` hides the "Run `ls` now" button'
    faulty = sighting(title=title).with_place(wcag=("1.1.1",))
    html, _ = reports_of(faulty)
    shown = "<code>&lt;b class=&#34;x&#34;&gt;</code> hides the &#34;Run `ls` now&#34; button"
    assert html.count(shown) == 2
    assert '| Fails. `<b class="x">` hides' in audit.as_markdown(at_deliberate(faulty))


def test_the_html_report_passes_our_own_deep_dive(model):
    for _ in range(2):
        run("review", "--demo", "--preset", "quick-scan", "--output", "out/report.html")
    done = run("review", "out", "--preset", "deep-dive", "--no-model", "--format", "json")
    report = json.loads(done.stdout)
    assert report["complete"], done.stderr
    assert [each["title"] for each in report["findings"] if each["verdict"] == "violation"] == []


def test_sarif_is_valid_and_points_at_files(hostile, workspace):
    lint = python("print('src/ab.js:3:7: Wrong'); exit(1)")
    files = {"dist/index.html": page("<button></button>"), "src/ab.js": "\n\n\n"}
    muted = {"dismissed": [{"rule": "color-contrast", "reason": "Brand"}]}
    write(workspace, files | commands({"name": "lint", "command": lint, "kind": "lint"}))
    write(workspace, {".evals/dismissed.json": muted})
    review = ("review", "dist", *hostile, "--eval", "lint", "--trust")
    run("baseline", "accept", "dist", "--eval", "axe")
    sarif = json.loads(run(*review, "--new-only", "--format", "sarif").stdout)
    schema = json.loads(SCHEMA.read_text(encoding="utf-8"))
    jsonschema.validate(sarif, schema, format_checker=jsonschema.FormatChecker())
    (only,) = sarif["runs"]
    assert only["invocations"][0]["executionSuccessful"] is True
    assert only["invocations"][0]["properties"] == {"complete": False}
    results = {each["ruleId"]: each for each in only["results"]}
    assert all(
        only["tool"]["driver"]["rules"][r["ruleIndex"]]["id"] == n for n, r in results.items()
    )
    old, new, lint = results["button-name"], results["image-alt"], results["lint"]
    assert (old["level"], old["baselineState"]) == ("warning", "unchanged")
    assert (new["level"], new["baselineState"]) == ("error", "new")
    assert old["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": "dist/index.html"}
    assert lint["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/ab.js"},
        "region": {"startLine": 3, "startColumn": 7, "endLine": 3, "endColumn": 8},
    }
    assert "color-contrast" not in results
    assert "[a](b)" not in json.dumps([each["message"] for each in only["results"]])
