"""Crashes and interruptions in a run of many pages."""

import asyncio
import json
import signal
import subprocess

import pytest

from agentic_evals.browser import page_scripts
from agentic_evals.model.events import EvalStarted, PageRetried
from agentic_evals.services.progress import RunProgress
from tests.support.command import COMMAND, run
from tests.support.data import places
from tests.support.processes import kill_all
from tests.support.project import write
from tests.support.server import page

NAMES = "abcdef"


@pytest.fixture
def pages(site, workspace):
    write(workspace, {".evals/config.json": {"viewports": "1280x800"}})
    site.routes |= {f"/{name}": page("<button></button>") for name in NAMES}
    return [f"{site.url}/{name}" for name in NAMES]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "how", "idle"),
    [
        ("tab", signal.SIGKILL, 0),
        ("tab", signal.SIGKILL, 1),
        ("browser", signal.SIGKILL, 0),
        pytest.param("tab", signal.SIGSTOP, 0, marks=pytest.mark.slow),
    ],
)
async def test_what_dies_or_freezes_between_two_reviews_is_replaced(pages, review, kind, how, idle):
    await review(pages[0], evals=("axe",))
    await asyncio.sleep(1)
    kill_all(kind, how)
    await asyncio.sleep(idle)
    report = await asyncio.wait_for(review(pages[1], evals=("axe",)), 60)
    kill_all("tab")
    assert (report.complete, len(report.findings)) == (True, 1)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["tab", "browser"])
async def test_a_crash_costs_a_retry(pages, start, kind):
    wizard = start(*pages, evals=("axe",))
    progress, events = RunProgress(wizard.plan), []

    def listen(event):
        is_first = not any(isinstance(each, PageRetried) for each in events)
        if isinstance(event, EvalStarted) and event.url == pages[2] and is_first:
            kill_all(kind)
        events.append(event)
        progress.add(event)

    report = await wizard.run(listen)
    assert PageRetried(pages[2], "its tab crashed") in events
    assert (report.complete, len(report.findings), len(places(report.findings))) == (True, 1, 6)
    assert progress.fraction == 1


async def test_a_page_that_crashes_again_is_given_up(pages, start):
    def listen(event):
        if isinstance(event, EvalStarted) and event.url == pages[0]:
            kill_all("tab")

    report = await start(*pages[:2], evals=("axe",)).run(listen)
    (gap,) = report.gaps()
    assert pages[0] in gap
    assert "crashed" in gap


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_resumes_with_the_pages_that_remain(pages, site, how):
    site.routes["/f"] = lambda handler: handler.hang()
    review = ("review", *pages, "--eval", "axe", "--format", "json")
    with subprocess.Popen(
        [COMMAND, *review], stderr=subprocess.PIPE, stdout=subprocess.DEVNULL
    ) as first:
        assert any(line.startswith(b"[5/6]") for line in first.stderr)
        first.send_signal(how)
    site.routes["/f"], site.requests[:] = site.routes["/a"], []
    report = json.loads(run(*review, "--resume").stdout)
    assert (report["complete"], len(report["findings"][0]["places"])) == (True, 6)
    assert set(site.requests) - {"/favicon.ico"} == {"/f"}
    assert run("review", "--resume").returncode == 2


@pytest.mark.slow
def test_a_crawl_that_failed_is_incomplete_and_is_made_again(pages, site):
    answers = iter([500])
    site.routes["/"] = lambda h: h.reply(page('<a href="/a">Onwards</a>'), next(answers, 200))
    first = run("review", site.url, "--crawl", "--eval", "axe")
    assert (first.returncode, "pages may be missing" in first.stdout) == (3, True)
    resumed = run("review", "--resume", "--fail-on", "none")
    assert (resumed.returncode, "2 of 2 pages reviewed" in resumed.stdout) == (0, True)


@pytest.mark.slow
async def test_a_crash_while_faults_are_traced_ends_in_a_retry(pages, start, monkeypatch):
    killed, scripts_of = [], page_scripts.scripts_of

    async def after_a_crash(tab):
        if not killed:
            killed.append(kill_all("tab"))
        return await scripts_of(tab)

    monkeypatch.setattr(page_scripts, "scripts_of", after_a_crash)
    report = await start(pages[0], evals=("axe",), timeout=10).run(lambda _: None)
    assert (len(killed), report.complete, len(report.findings)) == (1, True, 1)
