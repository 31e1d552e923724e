"""Under real dev servers. The lines in each app's faults.json are model-labelled."""

import json
import re
import subprocess

import pytest

from tests.support.command import run
from tests.support.component_apps import component_app
from tests.support.project import git

pytestmark = pytest.mark.slow

EVALS = ("--eval", "axe,overflow,focus-indicator,widgets,controls,autofill")
GRAY_600, SKY_700 = "#4a5565", "#0069a8"


def reviewed(*arguments):
    done = run("review", *arguments, "--trust", "--no-model", "--format", "json")
    return json.loads(done.stdout)["findings"]


def sources(finding):
    return {f"{s['file']}:{s['line']}" if (s := p["source"]) else None for p in finding["places"]}


@pytest.mark.parametrize("name", ["vue", "svelte"])
def test_each_fault_is_one_finding_at_the_line_to_edit(workspace, name):
    findings = reviewed(component_app(workspace, name), *EVALS)
    faults = json.loads((workspace / "faults.json").read_text())
    to_edit = {line for fault in faults for line in fault["lines"]}
    sure = [finding for finding in findings if finding["verdict"] != "unsure"]
    assert len(sure) >= 10
    assert [f["title"] for f in sure if len(sources(f)) > 1 or not sources(f) <= to_edit] == []
    assert not any(place["source"]["guess"] for finding in sure for place in finding["places"])


def test_a_react_app_is_reported_and_mended_in_its_own_words(workspace):
    url = component_app(workspace, "react")
    data, html = workspace.parent / "report.json", workspace.parent / "report.html"
    evals = ("--eval", "axe,overflow,design-tokens")
    run("review", url, *evals, "--trust", "--no-model", "--output", data, "--output", html)
    findings = {f["title"]: f for f in json.loads(data.read_text(encoding="utf-8"))["findings"]}
    assert {title: sources(finding) for title, finding in findings.items()} == {
        "The bell button in App has no name": {"src/App.tsx:15"},
        "The gear button in App has no name": {"src/App.tsx:18"},
        "The logo image in App has no alternative text": {"src/App.tsx:13"},
        "The portrait image in App has no alternative text": {"src/App.tsx:24"},
        "`--brand` gives its text too little contrast": {"src/index.css:9"},
        "`text-gray-400` is too faint in Card": {"src/Card.tsx:5"},
        "`w-[720px]` in App makes the page scroll sideways": {"src/App.tsx:27"},
        'A positive tabindex changes the focus order: the "Add a task" button in App': {
            "src/App.tsx:21"
        },
        "Spacing strays from the theme": {"src/App.tsx:27"},
        "Zooming is disabled": {"index.html:5"},
    }
    assert findings["`--brand` gives its text too little contrast"]["fix"].endswith(
        "to `oklch(0.5 0.134 242.749)`, which is sky-700, the nearest of the palette that passes."
    )
    swatches = re.findall(
        r"With the fix: <code>(.+?)</code> on <code>(.+?)</code>",
        html.read_text(encoding="utf-8"),
    )
    assert sorted(swatches) == [(GRAY_600, "#f5f5f5"), ("#ffffff", SKY_700)]
    bell, gear, logo, portrait = (
        next(finding for title, finding in findings.items() if word in title)
        for word in ("bell", "gear", "logo", "portrait")
    )
    callers = [(c["file"], c["line"], c["component"]) for c in bell["places"][0]["callers"]]
    assert callers[:2] == [("src/Button.tsx", 11, "Button"), ("src/App.tsx", 15, "App")]
    [of_the_cause] = bell["aliases"]
    assert gear["aliases"] == [of_the_cause]

    words = [f"{bell['id']}=Alerts & <news>", f"{logo['id']}=", f"{portrait['id']}=Your portrait"]
    texts = [part for each in words for part in ("--text", each)]
    done = run("fix", *texts, "--trust", "--no-model", "--yes", "--format", "json")
    result = json.loads(done.stdout)
    fixes = {fix["finding_id"]: fix for fix in result["fixes"]}
    assert list(fixes.pop(gear["id"])["needs"]) == [gear["id"]]
    assert "TS2322" in fixes.pop(portrait["id"])["reason"]
    assert [fix["reason"] for fix in fixes.values() if fix["standing"] != "verified"] == []
    diff = git(workspace, "diff", "-U0", "HEAD", result["destination"]["name"])
    added = [line[1:].strip() for line in diff.splitlines() if line[:2] == "+ "]
    assert added == [
        '<meta name="viewport" content="width=device-width, initial-scale=1" />',
        '<img src="/logo.svg" className="size-8" alt="" />',
        '<Button aria-label="Alerts & &lt;news&gt;">',
        '<Button look="solid" onClick={() => setCount(count + 1)}>',
        '<p className="w-[720px] max-w-full p-[13px]">Tasks are kept for a year.</p>',
        '<p className="text-sm text-gray-600 dark:text-gray-400">{hint}</p>',
        "--brand: oklch(0.5 0.134 242.749);",
    ]


def test_a_production_build_is_guessed_only_among_the_sources_of_its_maps(workspace):
    component_app(workspace, "react")
    subprocess.run(
        ["node", "node_modules/vite/bin/vite.js", "build"], check=True, capture_output=True
    )
    [image] = (f for f in reviewed("dist", "--eval", "axe") if f["rule"] == "image-alt")
    assert (sources(image), image["places"][0]["source"]["guess"]) == (
        {"src/App.tsx:13", "src/Button.tsx:16"},
        True,
    )

    for source_map in workspace.glob("dist/assets/*.map"):
        source_map.unlink()
    [image] = (f for f in reviewed("dist", "--eval", "axe") if f["rule"] == "image-alt")
    assert sources(image) == {None}
