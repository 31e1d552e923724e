"""Plant one WCAG failure at a time in real pages, and count what we and plain axe-core catch.

    python -m tests.benchmarks.planted FOLDER:PAGE... [--each N] [--only PATTERN]

FOLDER is a site's web root, and PAGE a page in it. Each failure of plants.js goes into N of the
pages, in turn. It is caught when a rule that cites one of its criteria has more violations than on
the page as it was.
"""

import argparse
import asyncio
import re
import tempfile
import threading
from collections import Counter, defaultdict
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from agentic_evals.evals.catalogue import built_in
from tests.benchmarks.reviewing import review
from tests.benchmarks.tools import axe_page, axe_violations

PLANTS = Path(__file__).with_name("plants.js")
# The page says that it is busy until its own scripts have built it, and the failure is in.
PLANTER = """<script>%s
document.body.ariaBusy = "true";
addEventListener("load", () => setTimeout(() => {
  try { globalThis.isPlanted = Boolean(plants[%r]?.plant()) }
  finally { document.body.ariaBusy = null }
}, 800));</script>"""


class Planting(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path != f"/{self.server.page}":
            super().do_GET()
            return
        planter = PLANTER % (PLANTS.read_text("utf-8"), self.server.kind)
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(Path(self.directory, self.server.page).read_bytes() + planter.encode())

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    def __init__(self, named):
        folder, _, self.page = named.rpartition(":")
        super().__init__(("127.0.0.1", 0), partial(Planting, directory=folder))
        self.name, self.kind = named, ""
        self.url = f"http://127.0.0.1:{self.server_port}/{self.page}"
        threading.Thread(target=self.serve_forever, daemon=True).start()


def by_us(sites, criteria):
    """Violations of some criteria by page and rule, from the evals that can cite them."""
    evals = ["axe"] + [
        name
        for name, found in built_in().items()
        if found.basis == "measured" and any(criteria & set(rule.wcag) for rule in found.rules)
    ]
    with tempfile.TemporaryDirectory() as project:
        report = review(project, [site.url for site in sites], *(f"--eval={e}" for e in evals))
    counts = defaultdict(Counter)
    for finding in report["findings"]:
        if criteria & set(finding["wcag"]):
            for place in finding["places"]:
                counts[place["url"], finding["verdict"] == "violation"][finding["rule"]] += 1
    return counts


async def by_axe(sites, each, only):
    """For each kind its criteria, and the sites that take it, with whether axe-core catches it."""

    async def load(site, kind):
        site.kind = kind
        await page.goto(site.url)
        await page.wait_for_function("!document.body.ariaBusy")
        is_planted = await page.evaluate("globalThis.isPlanted")
        return await axe_violations(page) if is_planted or not kind else None

    def places(violations, criteria):
        return Counter({rule: n for rule, (cited, n) in violations.items() if cited & criteria})

    async with axe_page() as page:
        before = {site: await load(site, "") for site in sites}
        kinds = await page.evaluate("Object.entries(plants).map(([k, { wcag }]) => [k, wcag])")
        planted = {}
        for turn, (kind, wcag) in enumerate(kinds):
            criteria, caught = set(wcag), {}
            first = turn * each % len(sites)
            for site in sites[first:] + sites[:first] if re.search(only, kind) else ():
                if len(caught) < each and (after := await load(site, kind)) is not None:
                    caught[site] = bool(places(after, criteria) - places(before[site], criteria))
            if caught:
                planted[kind] = criteria, caught
        return planted


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="+", metavar="FOLDER:PAGE")
    parser.add_argument("--each", type=int, default=2, help="pages for each kind of failure")
    parser.add_argument("--only", default="", help="only the kinds whose name matches this pattern")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        sites = [stack.enter_context(Site(named)) for named in arguments.pages]
        planted = asyncio.run(by_axe(sites, arguments.each, arguments.only))
        totals = Counter()
        for kind, (criteria, by_axe_on) in planted.items():
            counts = []
            for state in ("", kind):
                for site in by_axe_on:
                    site.kind = state
                counts.append(by_us(by_axe_on, criteria))
            for site, axe_caught in by_axe_on.items():
                violations, others = (
                    counts[1][site.url, is_violation] - counts[0][site.url, is_violation]
                    for is_violation in (True, False)
                )
                outcome = "caught" if violations else "noted" if others else "missed"
                totals.update([outcome, "planted", *(["axe"] if axe_caught else [])])
                print(outcome, kind, site.name, *(violations or others), flush=True)
    print(f"{len(planted)} kinds of failure, planted {totals['planted']} times")
    print(f"agentic-evals: {totals['caught']} violations, and {totals['noted']} advice or unsure")
    print(f"axe-core, every rule: {totals['axe']} violations")


if __name__ == "__main__":
    main()
