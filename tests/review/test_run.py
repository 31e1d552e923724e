import asyncio
import random
import threading
from dataclasses import replace

import pytest

from agentic_evals.browser.probe import Probe
from agentic_evals.evals.catalogue import built_in
from agentic_evals.model.errors import BadInput
from agentic_evals.model.events import EvalFinished, PageFinished, PhaseStarted
from agentic_evals.services.wizard import Wizard
from tests.support.data import places, rules
from tests.support.server import Site, page

PIXEL = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
FAULTY = page("<button></button>")


def generated_page(is_faulty, draw):
    """The same page, under new ids and class names, with new siblings and a new clock."""

    def names():
        return f'id="{draw.choice("abc")}{draw.getrandbits(40):x}" class="c{draw.getrandbits(30)}"'

    siblings = "".join(f"<div {names()}><p>News</p></div>" for _ in range(draw.randrange(4)))
    name, grey, width = ("", "#aaa", 900) if is_faulty else ("Edit", "#111", 90)
    throw = f'throw new Error("No order {draw.getrandbits(30)} at " + location.href)'
    parts = f"""
        <button {names()}>{name}</button>{siblings}<p>Apart</p><button {names()}>{name}</button>
        <img {names()} src="/missing.svg?v={draw.random()}"
            width="9" height="9" {'alt=""' * (not is_faulty)}>
        <p {names()} style="color:{grey}">Updated {draw.randrange(60)} minutes ago</p>
        <div {names()} style="width:{width}px;height:9px"></div>
        <script>{throw * is_faulty}</script>"""
    return page(f"{siblings}<div {names()}>{parts}</div>")


async def test_faulty_faulty_mended_faulty_while_ids_classes_and_port_change(review):
    draw = random.Random(7)
    reports = []
    for is_faulty in (True, True, False, True):
        with Site({"/": lambda h, faulty=is_faulty: h.reply(generated_page(faulty, draw))}) as site:
            site.routes |= {} if is_faulty else {"/missing.svg": PIXEL}
            reports.append(await review(site.url))
    first, second, mended, fourth = reports
    assert len(first.findings) == 6
    assert len(places(first.findings)) == 7
    for report, history in ((first, "new"), (second, "persistent"), (fourth, "regression")):
        assert {place.history for place in places(report.findings)} == {history}
        assert report.resolved == ()
    assert mended.findings == ()
    for findings in (second.findings, mended.resolved, fourth.findings):
        assert {each.id for each in findings} == {each.id for each in first.findings}
        assert {each.id for each in places(findings)} == {p.id for p in places(first.findings)}


async def test_an_error_page_resolves_nothing(review_html):
    await review_html(FAULTY)
    assert (await review_html(lambda handler: handler.reply(page(""), 500))).resolved == ()
    assert (await review_html(FAULTY)).findings[0].history == "persistent"


async def test_a_crash_or_a_hang_costs_only_that_eval(review_html, monkeypatch):
    release = threading.Event()
    crashing = replace(built_in()["overflow"], check=lambda view: 1 / 0)
    hanging = replace(built_in()["page-errors"], check=lambda view: release.wait())
    monkeypatch.setitem(built_in(), "overflow", crashing)
    monkeypatch.setitem(built_in(), "page-errors", hanging)
    report = await review_html(FAULTY, timeout=6)
    release.set()
    assert rules(report.findings) == ["button-name"]
    rows = (row for row in report.coverage if not row.optional)
    assert {(row.eval, row.outcome, (row.reason or "")[:12]) for row in rows} == {
        ("axe", "ran", ""),
        ("overflow", "errored", "ZeroDivision"),
        ("page-errors", "errored", "It took more"),
    }


@pytest.mark.slow
async def test_a_probe_that_freezes_the_page_costs_only_its_eval(review_html, monkeypatch):
    freezing = Probe("a loop", lambda tab: tab.page.evaluate("while (true);"))
    monkeypatch.setitem(built_in(), "axe", replace(built_in()["axe"], needs=(freezing,)))
    report = await review_html(page('<div style="width:2000px">Wide</div>'), timeout=5)
    assert rules(report.findings) == ["horizontal-overflow"]
    assert {row.eval for row in report.coverage if row.outcome == "errored"} == {"axe"}


async def test_events_account_for_every_row_of_coverage(start, site):
    site.routes["/"] = FAULTY
    events = []
    report = await start(site.url).run(events.append)
    phases = [event.phase for event in events if isinstance(event, PhaseStarted)]
    finished = [event for event in events if isinstance(event, EvalFinished)]
    assert phases == ["launch", "fan out", "remember", "deliberate"]
    assert {event.coverage for event in finished} == set(report.coverage)
    assert {each.id for event in finished for each in event.findings} == {report.findings[0].id}


async def test_cancelling_keeps_what_is_done(start, site):
    site.routes.update({"/": FAULTY, "/slow": lambda handler: handler.hang()})
    wizard = start(site.url, f"{site.url}/slow")
    report = await wizard.run(lambda event: isinstance(event, PageFinished) and wizard.cancel())
    assert rules(report.findings) == ["button-name"]
    assert [outcome.reviewed for outcome in report.pages] == [True, False]
    assert "cancelled" in report.gaps()[0]


async def test_a_skipped_agent_leaves_the_run_incomplete(start, site):
    site.routes["/"] = FAULTY
    wizard = start(site.url)
    wizard.skip_agent("accessibility")
    report = await wizard.run(lambda _: None)
    assert {row.eval for row in report.coverage if row.is_gap} == {"axe", "accessibility-judge"}
    assert not report.complete


@pytest.mark.slow
async def test_an_interrupted_run_resumes_without_loading_finished_pages_again(start, site):
    site.routes.update({"/": FAULTY, "/slow": lambda handler: handler.hang()})
    wizard = start(site.url, f"{site.url}/slow")
    run = asyncio.create_task(wizard.run(lambda e: isinstance(e, PageFinished) and run.cancel()))
    with pytest.raises(asyncio.CancelledError):
        await run
    site.routes["/slow"] = page("<img>")
    site.requests.clear()
    report = await Wizard.resume(wizard.project, wizard.session.id).run(lambda _: None)
    assert "/" not in site.requests
    assert rules(report.findings) == ["button-name", "image-alt"]
    assert {finding.history for finding in report.findings} == {"new"}


async def test_a_rule_is_dismissed_within_a_selector_and_a_url(review, site, workspace):
    html = page('<div class="ad"><p><button></button></p></div><button id="ours"></button>')
    site.routes.update({"/legacy/a": html, "/new": html})
    file = workspace / ".evals/dismissed.json"
    file.write_text(
        '[{"rule": "button-name", "selector": ".ad", "url": "/legacy/*", "reason": "r"}]'
    )
    report = await review(f"{site.url}/legacy/a", f"{site.url}/new")
    assert [(p.route, p.selector) for p in places(report.dismissed)] == [
        ("/legacy/a", "p > button")
    ]
    assert len(places(report.findings)) == 3

    file.write_text('[{"rule": "button-name", "selector": "p[", "reason": "r"}]')
    with pytest.raises(BadInput, match="not a CSS selector"):
        await review(f"{site.url}/new")
