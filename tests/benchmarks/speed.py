"""Times us and the scanners in turn, as whole processes, on the same pages and the same browser.

SITE is the folder of npm's startbootstrap-sb-admin-2, and PEERS one in which pa11y and pa11y-ci are
installed. Lighthouse is the one that `doctor --install` gets.
"""

import argparse
import asyncio
import compileall
import fcntl
import json
import os
import pty
import re
import struct
import subprocess
import sys
import tempfile
import termios
import time
from itertools import product
from pathlib import Path
from statistics import median

import agentic_evals
import agentic_evals_tui
from agentic_evals.browser import find
from agentic_evals.browser.folder_server import serve
from agentic_evals.model.plan import Options
from agentic_evals.processes import node_tools
from agentic_evals.project.root import open_project
from agentic_evals_tui.app import WizardApp
from tests.benchmarks.scale import peak_of
from tests.support.agent import connected, over_stdio
from tests.support.command import COMMAND
from tests.support.data import at_deliberate, sighting
from tests.support.driver import Driver

# As --block-external does for us, the peers' requests to other hosts fail at once.
FLAGS = ["--no-sandbox", "--disable-background-networking", "--proxy-server=127.0.0.1:9"]
OURS = ("--no-model", "--skip", "lighthouse", "--block-external", "--format", "json")


def timed(command, did_the_work=bool):
    began = time.perf_counter()
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    seconds = time.perf_counter() - began
    assert did_the_work(done.stdout), done.stdout[:500] + done.stderr[-500:]
    return seconds


def our_command(preset, urls):
    return [COMMAND, "review", *urls, "--preset", preset, *OURS]


def review(preset, urls):
    def is_whole(output):
        report = json.loads(output)
        return report["complete"] and report["findings"] and len(report["pages"]) == len(urls)

    return timed(our_command(preset, urls), is_whole)


def megabytes(preset, urls):
    command = our_command(preset, urls)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        peak = peak_of(process)
    assert process.returncode in (0, 1)
    return round(peak / 1e6)


class Peers:
    def __init__(self, folder, urls):
        self._programs, self._urls = folder / "node_modules" / ".bin", urls
        os.environ["CHROME_PATH"] = browser = next(filter(None, find.candidates()))
        os.environ["AGENTIC_EVALS_BROWSER"] = browser
        launch = {"executablePath": browser, "args": FLAGS}
        one = {"chromeLaunchConfig": launch, "runners": ["axe", "htmlcs"]}
        many = one | {"concurrency": 2, "useIncognitoBrowserContext": False}
        Path("one.json").write_text(json.dumps(one))
        Path("many.json").write_text(json.dumps({"defaults": many, "urls": urls}))

    def pa11y(self):
        command = [self._programs / "pa11y", "-c", "one.json", "-r", "json", self._urls[0]]
        return timed(command, lambda output: len(json.loads(output)) > 10)

    def pa11y_ci(self):
        def is_whole(output):
            results = json.loads(output)["results"].values()
            return [bool(each and "code" in each[0]) for each in results] == [True] * len(
                self._urls
            )

        # Its output is cut short when it exits into a pipe.
        line = f'"{self._programs / "pa11y-ci"}" -c many.json --json > many.out; cat many.out'
        return timed(["sh", "-c", line], is_whole)

    def lighthouse(self):
        flags = ("--output=json", "--quiet", "--no-enable-error-reporting")
        chrome = f"--chrome-flags=--headless {' '.join(FLAGS)}"
        command = node_tools.pinned("lighthouse").command(self._urls[0], *flags, chrome)
        return timed(command, lambda out: json.loads(out)["categories"]["accessibility"]["score"])


def importing_textual():
    return timed([sys.executable, "-c", "import textual.app; print(1)"])


def first_frame():
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 34, 120, 0, 0))
    began, shown = time.perf_counter(), b""
    with subprocess.Popen([COMMAND], stdin=terminal, stdout=terminal, stderr=terminal) as process:
        while b"Preset" not in shown:
            shown += (written := os.read(screen, 65536))
            # As any terminal does, when it is asked what it can draw.
            if b"\x1b[c" in written:
                os.write(screen, b"\x1b[?62c")
        seconds = time.perf_counter() - began
        process.kill()
    os.close(screen)
    os.close(terminal)
    return seconds


async def warm_verification(url):
    async with connected(over_stdio()) as agent:
        asked = {"url": url, "preset": "quick-scan", "block_external": True}
        ids = [(await agent.do("review_page", **asked))["review"]["findings"][0]["id"]]
        began = time.perf_counter()
        reply = await agent.do("verify_findings", finding_ids=ids)
        assert reply["counts"] == {"still-failing": 1}
        return time.perf_counter() - began


async def key_in_triage(findings):
    """In processor time, since Textual's pilot waits by the clock after each key."""
    wizard = at_deliberate(*(sighting(f"rule-{number}") for number in range(findings)))
    app, times = WizardApp(open_project(), Options()), []
    async with app.run_test(size=(120, 34)) as pilot:
        app.wizard = wizard
        await app.show_step()
        await (user := Driver(pilot)).sees("Title of rule")
        for key in "ajzjak" * 3:
            began = time.process_time()
            await user.press(key)
            times.append(time.process_time() - began)
    assert len(wizard.decisions.triage.applied) == 9
    return sum(times) / len(times)


def comparisons(urls, peers):
    """By name: our side, and the other."""
    return {
        "page": (lambda: review("quick-scan", urls[:1]), peers.pa11y),
        "full": (lambda: review("full-review", urls[:1]), peers.lighthouse),
        "site": (lambda: review("quick-scan", urls), peers.pa11y_ci),
        "verify": (lambda: asyncio.run(warm_verification(urls[0])), peers.pa11y),
        "help": (lambda: timed([COMMAND, "--help"]), importing_textual),
        "frame": (first_frame, importing_textual),
        "key": (lambda: asyncio.run(key_in_triage(5000)), lambda: asyncio.run(key_in_triage(50))),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=lambda name: Path(name).resolve())
    parser.add_argument("peers", type=lambda name: Path(name).resolve())
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("--only", nargs="+", help="page, full, site, verify, help, frame or key")
    arguments = parser.parse_args()
    # As pip does when it installs a wheel.
    for package in (agentic_evals, agentic_evals_tui):
        compileall.compile_dir(package.__path__[0], rx=re.compile("starter"), quiet=1)
    pages = sorted(arguments.site.glob("*.html"), key=lambda path: path.stem != "index")
    with tempfile.TemporaryDirectory() as scratch, serve(str(arguments.site)) as origin:
        os.chdir(scratch)
        os.environ["AGENTIC_EVALS_HOME"] = f"{scratch}/home"
        urls = [f"{origin}/{each.name}" for each in pages]
        for name, sides in comparisons(urls, Peers(arguments.peers, urls)).items():
            if name in (arguments.only or [name]):
                turns = [[side() for side in sides] for _ in range(arguments.turns)]
                ours, theirs = map(median, zip(*turns, strict=True))
                ratio = median(one / other for one, other in turns)
                print(f"{name:<7}{ours:7.3f} s against {theirs:7.3f} s: {ratio:.2f}", flush=True)
        if not arguments.only:
            for preset, count in product(("quick-scan", "full-review"), (1, len(urls))):
                print(f"{preset} of {count}: {megabytes(preset, urls[:count])} MB at the peak")


if __name__ == "__main__":
    main()
