"""How time, memory and triage grow with a site: python -m tests.benchmarks.scale FOLDER [N...]

It runs quick-scan on the first N pages of a folder, each time with no history.
"""

import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from agentic_evals.model.plan import Options
from agentic_evals.project.root import open_project
from agentic_evals.services.sessions import latest_run
from agentic_evals_tui.app import WizardApp
from tests.support.command import COMMAND

KEYS = "jjajkzuuj.k" * 3


def peak_of(process):
    """Without the browser. Linux keeps the true peak; elsewhere it is sampled."""
    status, peak = Path(f"/proc/{process.pid}/status"), 0
    while process.poll() is None:
        with suppress(psutil.Error, OSError, IndexError):
            peak = max(peak, psutil.Process(process.pid).memory_info().rss)
            peak = max(peak, int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024)
        time.sleep(0.1)
    return peak


async def key_times(wizard):
    """The processor time that each key takes, since the pilot also sleeps after one."""
    app, times = WizardApp(wizard.project, Options()), []
    async with app.run_test(size=(160, 45)) as pilot:
        app.wizard = wizard
        await app.show_step()
        await pilot.pause()
        for key in KEYS:
            began = time.process_time()
            await pilot.press(key)
            await pilot.pause()
            times.append(time.process_time() - began)
    return times


def measure(site, pages, folder):
    (folder / ".evals").mkdir(parents=True)
    os.environ["AGENTIC_EVALS_HOME"] = str(folder / "home")
    command = [COMMAND, "review", site, "--preset", "quick-scan", "--block-external"]
    command += ["--max-pages", pages, "--output", "report.json", "--output", "report.html"]
    began = time.monotonic()
    peak = peak_of(review := subprocess.Popen(command, cwd=folder))
    seconds, began = time.monotonic() - began, time.monotonic()
    wizard = latest_run(open_project(folder))
    opening = time.monotonic() - began
    size = sum(Path(page.url).stat().st_size for page in wizard.plan.pages) / 1e6
    places = sum(len(finding.places) for finding in wizard.report.findings)
    times = asyncio.run(key_times(wizard))
    print(
        f"{len(wizard.plan.pages)} pages, {size:.1f} MB: exit {review.returncode}, {seconds:.0f} s "
        f"({seconds / size:.0f} s a MB), peak {peak / 1e6:.0f} MB, "
        f"{len(wizard.report.findings)} findings in {places} places, reopened in {opening:.1f} s, "
        f"a key takes {statistics.median(times) * 1000:.0f} ms (at most {max(times) * 1000:.0f})",
        flush=True,
    )


if __name__ == "__main__":
    kept = Path(tempfile.mkdtemp(prefix="agentic-evals-scale-"))
    print(f"The runs are kept in {kept}", flush=True)
    for count in sys.argv[2:] or ("50", "500"):
        measure(Path(sys.argv[1]).absolute(), count, kept / count)
