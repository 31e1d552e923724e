"""kill -9 at random moments. `make stress` does it 100 times to each of the three."""

import json
import random
import subprocess
import sys
import time

import pytest

from agentic_evals.project.root import open_project
from agentic_evals.services import sessions
from agentic_evals.services.wizard import Wizard
from agentic_evals.store.home import home
from tests.support.command import COMMAND, run
from tests.support.data import at_deliberate, sighting
from tests.support.github import REPOSITORY
from tests.support.project import write
from tests.support.server import page

pytestmark = pytest.mark.parametrize("kills", [2, pytest.param(100, marks=pytest.mark.stress)])

TRIAGE = """
import random, sys
from agentic_evals.model.errors import BadInput
from agentic_evals.project.root import open_project
from agentic_evals.services.wizard import Wizard

decisions = Wizard.resume(open_project(), sys.argv[1]).decisions
moves = [decisions.keep, decisions.later, lambda ids: decisions.dismiss(ids, "Why")]
while True:
    try:
        random.choice(moves)([random.choice(list(decisions.triage.entries))])
        print("saved", flush=True)
    except BadInput:
        pass
"""


def assert_nothing_is_damaged():
    assert not list(home().rglob("*.damaged-*"))
    for path in home().rglob("*.json"):
        json.loads(path.read_bytes())


@pytest.mark.slow
def test_a_killed_run_leaves_a_store_that_opens(kills, site, workspace):
    write(workspace, {".evals/config.json": {"viewports": "1280x800"}})
    site.routes |= {f"/{name}": page("<button></button>") for name in "abc"}
    review = ("review", *(f"{site.url}/{name}" for name in "abc"), "--eval", "axe")
    draw = random.Random(1)
    for _ in range(kills):
        with subprocess.Popen(
            [COMMAND, *review], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as process:
            # From a page's end, which is when its result or the report is written.
            for _ in range(pages := draw.randint(0, 3)):
                process.stderr.readline()
            time.sleep(draw.uniform(0, 0.25 if pages else 1.5))
            process.kill()
        assert_nothing_is_damaged()
        project = open_project()
        sessions.runs(project)
        for session in sessions.newest(project, 1):
            Wizard.resume(project, session.id)
    report = json.loads(run(*review, "--resume", "--format", "json").stdout)
    assert (report["complete"], len(report["findings"][0]["places"])) == (True, 3)


def test_two_killed_triages_of_one_session_lose_no_acknowledged_decision(kills):
    wizard = at_deliberate(*(sighting(f"rule-{n}") for n in range(5)))
    draw, command = random.Random(2), [sys.executable, "-c", TRIAGE, wizard.session.id]
    stored = 0
    for _ in range(kills // 2):
        both = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
        acknowledged = sum(bool(each.stdout.readline()) for each in both)
        for each in both:
            time.sleep(draw.uniform(0, 0.05))
            each.kill()
        acknowledged += sum(each.communicate()[0].count(b"saved") for each in both)
        assert_nothing_is_damaged()
        now = len(Wizard.resume(wizard.project, wizard.session.id).decisions.triage.applied)
        assert now >= stored + acknowledged >= stored + 2
        stored = now


def test_killed_publishing_doubles_no_issue(kills, github):
    wizard = at_deliberate(*(sighting(f"rule-{n}") for n in range(kills + 2)))
    command = ("issues", "--repo", REPOSITORY, "--yes", "--limit", "200")
    draw = random.Random(3)
    for _ in range(kills):
        posts = github.posts
        with subprocess.Popen([COMMAND, *command], stdout=subprocess.DEVNULL) as process:
            while github.posts == posts and process.poll() is None:
                time.sleep(0.001)
            # Often before the answer has been read.
            time.sleep(draw.choice([0, 0, draw.uniform(0, 0.9)]))
            process.kill()
        assert_nothing_is_damaged()
    assert run(*command).returncode == 0
    titles = [issue["title"] for issue in github.issues]
    assert len(titles) == len(set(titles)) == len(wizard.report.findings)
