"""A lone page is walked by keyboard in a second tab."""

from itertools import count
from pathlib import Path

import pytest

from agentic_evals.model.events import EvalFinished, EvalStarted, PageRetried
from tests.support.data import places, rules
from tests.support.processes import kill_all
from tests.support.project import write
from tests.support.server import page

EVALS = ("focus-indicator", "text-fit")
FAULTS = """<div style="height:2000px"></div><a href="/" style="outline:none">Home</a>
    <p style="height:20px;width:80px;overflow:hidden">Words that need more than one line</p>"""
BOTH = ["focus-invisible", "text-lost"]


@pytest.fixture(autouse=True)
def one_viewport(workspace):
    write(workspace, {".evals/config.json": {"viewports": "1280x800"}})


async def test_it_finds_what_one_tab_finds(site, review):
    site.routes |= {"/": page(FAULTS), "/other": page("")}
    with_two = await review(site.url, evals=EVALS)
    assert site.requests.count("/") == 2
    with_one = await review(site.url, f"{site.url}/other", evals=EVALS)
    assert site.requests.count("/") == 3
    assert rules(with_two.findings) == BOTH

    def shown(report):
        return {
            (each.id, each.selector, each.detail, Path(each.evidence[0]).name)
            for each in places(report.findings)
        }

    assert shown(with_two) == shown(with_one)


async def test_it_is_not_opened_for_the_keys_alone(site, review_html):
    assert rules((await review_html(page(FAULTS), evals=EVALS[:1])).findings) == BOTH[:1]
    assert site.requests.count("/") == 1


@pytest.mark.parametrize(("body", "status"), [("<p>Another page</p>", 200), (FAULTS, 500)])
async def test_the_first_tab_walks_a_page_that_comes_only_once(review_html, body, status):
    loads = count()

    def reply(handler):
        handler.reply(*((page(body), status) if next(loads) else (page(FAULTS),)))

    report = await review_html(reply, evals=EVALS)
    assert (next(loads), report.complete, rules(report.findings)) == (2, True, BOTH)


async def test_cancelling_keeps_what_it_found(site, start):
    site.routes["/"] = page(FAULTS)
    wizard = start(site.url, evals=EVALS)

    def listen(event):
        if isinstance(event, EvalFinished) and event.coverage.eval == "focus-indicator":
            wizard.cancel()

    assert "focus-invisible" in rules((await wizard.run(listen)).findings)


async def test_after_a_crash_one_tab_does_it_all(site, start):
    site.routes["/"] = page(FAULTS)
    crashes = []

    def listen(event):
        if isinstance(event, PageRetried):
            crashes.append(event)
        if isinstance(event, EvalStarted) and event.eval == "focus-indicator" and not crashes:
            kill_all("tab")

    report = await start(site.url, evals=EVALS).run(listen)
    assert (len(crashes), site.requests.count("/")) == (1, 3)
    assert (report.complete, rules(report.findings)) == (True, BOTH)
