"""Count what we and plain axe-core catch among pairs of faulty and mended pages.

    python -m tests.benchmarks.pairs CORPUS [--only PATTERN]

CORPUS holds NAME-fail.html and NAME-pass.html, and labels.json, a list of {"slug": NAME, "wcag":
[criteria]}. A faulty page is caught, and a mended one is a false alarm, when it gets a violation
citing one of its pair's criteria.
"""

import argparse
import asyncio
import json
import os
import re
import tempfile
from collections import Counter
from pathlib import Path

from agentic_evals.browser.folder_server import serve
from tests.benchmarks.tools import TOOLS, by_us


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", default="", help="only the pairs whose name matches this pattern")
    arguments = parser.parse_args()
    listed = json.loads((arguments.corpus / "labels.json").read_bytes())
    pairs = [pair for pair in listed if re.search(arguments.only, pair["slug"])]

    with tempfile.TemporaryDirectory() as name, serve(str(arguments.corpus)) as origin:
        os.environ["AGENTIC_EVALS_HOME"] = str(Path(name, ".home"))
        pages = {
            f"{origin}/{pair['slug']}-{side}.html": (pair, side)
            for pair in pairs
            for side in ("fail", "pass")
        }
        for tool, review in TOOLS.items():
            cited = asyncio.run(review(tuple(pages), Path(name), "AA"))
            counts = Counter()
            for url, (pair, side) in pages.items():
                is_flagged = bool(cited[url] & set(pair["wcag"]))
                counts[side] += is_flagged
                counts["other"] += side == "pass" and not is_flagged and bool(cited[url])
                if review is by_us and (cited[url] if side == "pass" else not is_flagged):
                    slip = "Missed" if side == "fail" else "Flagged"
                    print(f"{slip}: {pair['slug']}-{side}", *sorted(cited[url]))
            print(
                f"{tool}: caught {counts['fail']} of {len(pairs)}, with {counts['pass']} false "
                f"alarms; {counts['other']} more mended pages fail another criterion",
                flush=True,
            )


if __name__ == "__main__":
    main()
