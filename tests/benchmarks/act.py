"""Count what we and plain axe-core catch among W3C's ACT test cases.

    python -m tests.benchmarks.act CORPUS [--only TEXT]

CORPUS is a checkout of github.com/w3c/wcag-act-rules, or a part of one. A failed case is caught,
and any other is a false alarm, when its page gets a violation citing one of its rule's criteria.
"""

import argparse
import asyncio
import json
import os
import re
import tempfile
from collections import Counter
from pathlib import Path

from playwright.async_api import Error, async_playwright

from agentic_evals.browser import find
from agentic_evals.browser.flags import flags
from agentic_evals.browser.folder_server import serve
from agentic_evals.browser.scripts import script
from agentic_evals.model.plan import Options
from agentic_evals.project.root import open_project
from agentic_evals.services.wizard import Wizard

CASES = "content-assets/wcag-act-rules"
NOWHERE = "http://127.0.0.1:9"
EVERY_AXE_RULE = """async () => {
  const runOnly = {type: "rule", values: axe.getRules().map((rule) => rule.ruleId)};
  return (await axe.run({runOnly})).violations.flatMap((rule) => rule.tags);
}"""


def criteria_of(case):
    return {
        name.partition(":")[2]
        for name, terms in (case["ruleAccessibilityRequirements"] or {}).items()
        if re.match(r"wcag2\d:", name)
        and terms.get("forConformance")
        and not terms.get("secondary")
    }


async def by_us(urls, scratch):
    """For each URL, the criteria that our violations cite."""
    options = Options(
        targets=urls, preset="a11y-focus", level="AAA", block_external=True, max_pages=len(urls)
    )
    wizard = Wizard(open_project(scratch), headless=True)
    wizard.prepare(options)
    wizard.approve()
    report = await wizard.run(lambda _: None)
    for gap in report.gaps():
        print("Incomplete:", gap)
    cited = {url: set() for url in urls}
    for finding in report.findings:
        for place in finding.places if finding.verdict == "violation" else ():
            cited[place.url].update(place.wcag)
    return cited


async def by_axe(urls, _scratch):
    cited = {}
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=find.candidates()[0],
            args=flags(True, NOWHERE),
            proxy={"server": NOWHERE, "bypass": "127.0.0.1"},
        )
        page = await browser.new_page()
        await page.add_init_script(script("axe-core/axe.min.js"))
        for url in urls:
            try:
                await page.goto(url)
                tags = await page.evaluate(EVERY_AXE_RULE)
            except Error:
                tags = []
            numbers = (re.fullmatch(r"wcag(\d)(\d)(\d+)", tag) for tag in tags)
            cited[url] = {".".join(found.groups()) for found in numbers if found}
        await browser.close()
    return cited


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", default="", help="only the rules whose name matches this pattern")
    arguments = parser.parse_args()
    listed = json.loads((arguments.corpus / CASES / "testcases.json").read_bytes())["testcases"]
    cases = [case for case in listed if re.search(arguments.only, case["ruleName"], re.I)]
    failed = sum(case["expected"] == "failed" for case in cases)

    with tempfile.TemporaryDirectory() as name, serve(name) as origin:
        scratch = Path(name)
        (scratch / "WAI").symlink_to(arguments.corpus.resolve())
        os.environ["AGENTIC_EVALS_HOME"] = str(scratch / ".home")
        urls = [f"{origin}/WAI/{CASES}/{case['relativePath']}" for case in cases]
        for tool, review in (("agentic-evals", by_us), ("axe-core, every rule", by_axe)):
            cited = asyncio.run(review(tuple(dict.fromkeys(urls)), scratch))
            counts = Counter()
            for case, url in zip(cases, urls, strict=True):
                is_flagged, should_be = (
                    bool(cited[url] & criteria_of(case)),
                    case["expected"] == "failed",
                )
                counts[should_be] += is_flagged
                if review is by_us and is_flagged != should_be:
                    slip = "Missed" if should_be else "False alarm"
                    print(f"{slip}: {case['ruleName']}: {case['relativePath']}")
            print(
                f"{tool}: caught {counts[True]} of {failed}, "
                f"with {counts[False]} false alarms of {len(cases) - failed}",
                flush=True,
            )


if __name__ == "__main__":
    main()
