"""The two tools that benchmarks compare. Each gives the criteria that it finds a page to fail."""

import re
from contextlib import asynccontextmanager

from playwright.async_api import Error, async_playwright

from agentic_evals.browser import find
from agentic_evals.browser.flags import flags
from agentic_evals.browser.scripts import script
from agentic_evals.model.plan import Options
from agentic_evals.project.root import open_project
from agentic_evals.services.wizard import Wizard

NOWHERE = "http://127.0.0.1:9"
EVERY_AXE_RULE = """async () => {
  const runOnly = {type: "rule", values: axe.getRules().map((rule) => rule.ruleId)};
  const {violations} = await axe.run({runOnly});
  return violations.map(({id, tags, nodes}) => [id, tags, nodes.length]);
}"""


async def by_us(urls, scratch, level):
    options = Options(
        targets=urls, preset="a11y-focus", level=level, block_external=True, max_pages=len(urls)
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


@asynccontextmanager
async def axe_page():
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=find.candidates()[0],
            args=flags(True, NOWHERE),
            proxy={"server": NOWHERE, "bypass": "127.0.0.1"},
        )
        page = await browser.new_page()
        await page.add_init_script(script("axe-core/axe.min.js"))
        yield page
        await browser.close()


async def axe_violations(page):
    """For each rule that the page fails, the criteria that it cites and its number of places."""
    violations = {}
    for rule, tags, places in await page.evaluate(EVERY_AXE_RULE):
        numbers = (re.fullmatch(r"wcag(\d)(\d)(\d+)", tag) for tag in tags)
        violations[rule] = {".".join(found.groups()) for found in numbers if found}, places
    return violations


async def by_axe(urls, _scratch, _level):
    cited = {}
    async with axe_page() as page:
        for url in urls:
            try:
                await page.goto(url)
                violations = await axe_violations(page)
            except Error:
                violations = {}
            cited[url] = set().union(*(criteria for criteria, _ in violations.values()))
    return cited


TOOLS = {"agentic-evals": by_us, "axe-core, every rule": by_axe}
