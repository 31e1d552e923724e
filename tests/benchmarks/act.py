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

from agentic_evals.browser.folder_server import serve
from tests.benchmarks.tools import TOOLS, by_us

CASES = "content-assets/wcag-act-rules"


def criteria_of(case):
    return {
        name.partition(":")[2]
        for name, terms in (case["ruleAccessibilityRequirements"] or {}).items()
        if re.match(r"wcag2\d:", name)
        and terms.get("forConformance")
        and not terms.get("secondary")
    }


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
        for tool, review in TOOLS.items():
            cited = asyncio.run(review(tuple(dict.fromkeys(urls)), scratch, "AAA"))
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
