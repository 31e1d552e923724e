"""Running the installed command on a benchmark's pages."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

COMMAND = Path(sys.executable).with_name("agentic-evals")


def review(project, targets, *options):
    """The JSON report, from a run with no history. Its gaps are printed."""
    with tempfile.TemporaryDirectory() as home:
        usual = ("--no-model", "--block-external", "--format=json", f"--max-pages={len(targets)}")
        ended = subprocess.run(
            [COMMAND, "review", *targets, *usual, *options],
            cwd=project,
            env=os.environ | {"AGENTIC_EVALS_HOME": home},
            capture_output=True,
            check=False,
        )
    if not ended.stdout:
        sys.exit(ended.stderr.decode())
    report = json.loads(ended.stdout)
    for row in report["coverage"]:
        if row["partial"] or row["outcome"] == "errored":
            print("gap", row["url"], row["eval"], row["reason"], file=sys.stderr)
    return report
