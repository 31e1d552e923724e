"""Give a model's precision and recall on the demo shop and its mended twin.

    python -m tests.benchmarks.judges --model PROVIDER/MODEL [--max-cost USD] [--only PAGE]

Every judged eval runs, with deliberation. A judged finding on the demo is true when it cites an
element of a fault in demo_faults.toml, and comes from an agent that the fault lists. Any other is
false, as is every one on the twin. Recall is over the faults that only judgement can find.
"""

import argparse
import asyncio
import os
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

import agentic_evals
from agentic_evals.browser.folder_server import serve
from agentic_evals.browser.launch import Browser
from agentic_evals.evals.catalogue import built_in
from agentic_evals.model.errors import Problem
from agentic_evals.model.plan import Options
from agentic_evals.model.rubrics import mean_scores, shown_score
from agentic_evals.planning.presets import DESKTOP
from agentic_evals.project.root import open_project
from agentic_evals.services.wizard import Wizard

SITES = {
    "demo": Path(agentic_evals.__file__).with_name("demo"),
    "twin": Path(__file__).parents[1] / "sites" / "mended_shop",
}
FAULTS = tomllib.loads(Path(__file__).with_name("demo_faults.toml").read_text("utf-8"))["fault"]
LIES_WITHIN = "([own, fault]) => !!document.querySelector(own)?.closest(fault)"


@dataclass
class Counts:
    true: int
    reported: int
    found: set

    def line(self, wanted):
        precision = f"{self.true / self.reported:.0%}" if self.reported else "undefined"
        found = len(self.found & wanted)
        return (
            f"precision {precision} ({self.true} of {self.reported}), "
            f"recall {found / len(wanted):.0%} ({found} of {len(wanted)})"
        )


async def review(folder, pages, scratch, settings):
    judged = tuple(each.id for each in built_in().values() if each.basis == "judged")
    scratch.mkdir()
    wizard = Wizard(open_project(scratch), headless=True)
    targets = tuple(str(folder / name) for name in pages)
    wizard.prepare(Options(targets=targets, evals=judged, block_external=True, **settings))
    wizard.approve()
    return await wizard.run(lambda _: None)


async def faults_at(places):
    """For each place on the demo, the planted faults that it is a report of."""
    matched = {}
    with serve(str(SITES["demo"])) as origin:
        async with Browser(Options(block_external=True)) as browser:
            for name in {Path(place.url).name for place in places}:
                async with browser.open(f"{origin}/{name}", DESKTOP, ()) as tab:
                    for place in (each for each in places if Path(each.url).name == name):
                        matched[place.id] = {
                            fault["id"]
                            for fault in FAULTS
                            if name in fault["pages"]
                            if built_in()[place.eval].agent in fault["rubrics"]
                            if await tab.page.evaluate(
                                LIES_WITHIN, [place.selector, fault["selector"]]
                            )
                        }
    return matched


def counted(on_demo, on_twin, matched):
    hits = [set().union(*(matched[place.id] for place in each.places)) for each in on_demo]
    return Counts(sum(map(bool, hits)), len(on_demo) + len(on_twin), set().union(*hits))


async def benchmark(pages, scratch, **settings):
    reports = {name: await review(SITES[name], pages, scratch / name, settings) for name in SITES}
    demo, twin = reports.values()
    matched = await faults_at([p for each in demo.findings + demo.withdrawn for p in each.places])
    wanted = {each["id"] for each in FAULTS if each["judged"] and set(each["pages"]) & set(pages)}
    after = counted(demo.findings, twin.findings, matched)
    before = counted(demo.findings + demo.withdrawn, twin.findings + twin.withdrawn, matched)
    lines = []
    for name, report in reports.items():
        for finding in report.findings:
            faults = counted([finding], [], matched).found if report is demo else ()
            where = f"{finding.places[0].route} {finding.places[0].selector}"
            lines.append(
                f"{name}: {', '.join(sorted(faults)) or 'FALSE'}: {finding.title} ({where})"
            )
        lines += [f"{name}: incomplete: {each}" for each in (*report.gaps(), *report.notes)]
    lines += [f"missed: {name}" for name in sorted(wanted - after.found)]
    for rubric, score in mean_scores(demo.scores).items():
        mended = mean_scores(twin.scores)[rubric]
        lines.append(f"{rubric}: demo {shown_score(score)}, twin {shown_score(mended)}")
    return [
        *lines,
        f"{demo.model}: {(demo.spend + twin.spend).summary}",
        f"With what was withdrawn: {before.line(wanted)}",
        f"As reported: {after.line(wanted)}; {len(twin.findings)} on the twin",
    ]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--model", required=True)
    parser.add_argument("--max-cost", type=float, default=5, help="for each of the two sites")
    parser.add_argument("--model-timeout", type=float)
    pages = sorted(path.name for path in SITES["demo"].glob("*.html"))
    parser.add_argument("--only", choices=pages, action="append")
    settings = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["AGENTIC_EVALS_HOME"] = str(Path(scratch, "home"))
        try:
            lines = asyncio.run(benchmark(settings.pop("only") or pages, Path(scratch), **settings))
        except Problem as problem:
            parser.error(str(problem))
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
