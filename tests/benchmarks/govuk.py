"""List our violations, beyond axe-core's own, in the component examples of govuk-frontend.

    python -m tests.benchmarks.govuk PACKAGE [--every N]

PACKAGE is the unpacked npm package. Its components are built with great care for accessibility, so
each violation listed is a false alarm until it has been looked at.
"""

import argparse
import asyncio
import json
import os
import tempfile
from pathlib import Path

from agentic_evals.model.plan import Options
from agentic_evals.project.root import open_project
from agentic_evals.services.wizard import Wizard

PAGE = """<!doctype html><html lang="en" class="govuk-template"><meta charset="utf-8">
<title>Example of {name}</title><meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="/govuk-frontend.min.css">
<body class="govuk-template__body js-enabled govuk-frontend-supported">
<div class="govuk-width-container"><main class="govuk-main-wrapper">{html}
<p class="govuk-body" id="content">The content.</p></main></div>
<script type="module">import {{ initAll }} from "/govuk-frontend.min.js"; initAll()</script>"""


def write_site(package, site, every):
    built = package.resolve() / "dist" / "govuk"
    for name in ("govuk-frontend.min.css", "govuk-frontend.min.js", "assets"):
        (site / name).symlink_to(built / name)
    for path in sorted(built.glob("components/*/fixtures.json")):
        shown = [each for each in json.loads(path.read_bytes())["fixtures"] if not each["hidden"]]
        for number, example in list(enumerate(shown))[::every]:
            page = PAGE.format(name=path.parent.name, html=example["html"])
            (site / f"{path.parent.name}-{number}.html").write_text(page, encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path)
    parser.add_argument("--every", type=int, default=1, help="each component's every Nth example")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        site = Path(name)
        os.environ["AGENTIC_EVALS_HOME"] = str(site / ".home")
        write_site(arguments.package, site, arguments.every)
        wizard = Wizard(open_project(site), headless=True)
        wizard.prepare(
            Options(targets=(name,), preset="a11y-focus", block_external=True, max_pages=10_000)
        )
        wizard.approve()
        report = asyncio.run(wizard.run(lambda _: None))
    violations = [finding for finding in report.findings if finding.verdict == "violation"]
    ours = [p for each in violations for p in each.places if p.eval != "axe" or p.recheck]
    for place in ours:
        print(place.rule, place.route, place.viewport, place.selector, place.detail, sep=" | ")
    print(*report.gaps(), sep="\n")
    print(f"{len(ours)} violations beyond axe-core's in {report.pages_reviewed} pages")


if __name__ == "__main__":
    main()
