"""Time --since against a whole review on a React app of 40 routes, and compare their faults.

    python -m tests.benchmarks.changes [--preset ID] [--edits N]

With --edits, that many seeded edits each bring in a fault, and both reviews must find the same.
"""

import argparse
import json
import os
import random
import tempfile
import time
from pathlib import Path

from tests.support.command import run
from tests.support.project import git
from tests.support.routes_app import (
    FAULTS,
    SLOT,
    break_at_random,
    replace_in,
    routes_app,
    violations,
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="quick-scan")
    parser.add_argument("--routes", type=int, default=40)
    parser.add_argument("--edits", type=int, default=0)
    given = parser.parse_args()

    def review(label, *more):
        began = time.perf_counter()
        done = run("review", "--trust", "--preset", given.preset, "--format", "json", *more)
        report, seconds = json.loads(done.stdout), time.perf_counter() - began
        new = sorted({rule for rule, *_ in violations(report, "new")})
        print(
            f"{label}: {seconds:.1f} s, {len(report['pages'])} pages, exit {done.returncode}", new
        )
        return report

    with tempfile.TemporaryDirectory() as folder:
        os.environ["AGENTIC_EVALS_HOME"] = str(Path(folder, "home"))
        (app := Path(folder, "app")).mkdir()
        os.chdir(app)
        routes_app(app, given.routes)
        old = violations(review("The whole app"))
        for name, before, after in (
            ("src/pages/Page2.jsx", SLOT, FAULTS["image-alt"]),
            ("src/parts/Card.jsx", "p-2", "p-6"),
            ("src/index.css", ";", "; h1 { color: #ccc }"),
        ):
            replace_in(app / name, before, after)
            review(name, "--since", "main")
            git(app, "checkout", ".")
        dice = random.Random(1)
        for _ in range(given.edits):
            name = break_at_random(app, given.routes, dice)
            narrow = violations(review(name, "--since", "main"), "new")
            print("Missed:", violations(review("The whole app")) - old - narrow or "nothing")
            git(app, "checkout", ".")


if __name__ == "__main__":
    main()
