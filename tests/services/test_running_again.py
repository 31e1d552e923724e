"""What of a person's work follows into the session that runs a plan again."""

import pytest

from agentic_evals.model.plan import Options
from agentic_evals.model.session import Edit, Rewrite
from agentic_evals.project.root import open_project
from agentic_evals.services import page_editing, sessions
from agentic_evals.services.wizard import Wizard
from tests.support.server import page
from tests.support.shop import PICTURE

pytestmark = pytest.mark.slow

IMAGE = f'<img src="{PICTURE}" width="40" height="40">'
OTHERS = "<p><button></button></p><p><input></p><p><select><option>One</select></p>"


@pytest.fixture
def run(browser):
    async def run(wizard):
        if wizard.step == "approve":
            wizard.approve()
        await browser.run(wizard.run(lambda _: None))
        return wizard

    return run


@pytest.fixture
async def first(site, start, browser, run):
    site.routes |= {"/": page(IMAGE + OTHERS), "/next": page(IMAGE)}
    return await run(start(site.url, f"{site.url}/next", evals=("axe",), pool=browser.pool))


def by_rule(wizard):
    return {entry.finding.rule: entry for entry in wizard.decisions.triage.entries.values()}


def offered(wizard):
    return {unfinished.session.id for unfinished in sessions.unfinished(wizard.project)}


async def test_decisions_follow_through_runs_and_restarts(first, run):
    ids = {rule: entry.finding.id for rule, entry in by_rule(first).items()}
    first.decisions.keep([ids["button-name"], ids["label"]])
    first.decisions.dismiss([ids["label"]], "Intended")
    first.decisions.edit([ids["button-name"]], Edit(title="Name the bell", priority="P3"))
    first.decisions.keep([ids["image-alt"]])
    first.decisions.undo()
    first.fixes.store.update(words={"F-1": "Alerts"}, rewrites={"F-1": Rewrite(title="Mine")})
    interrupted = first.again(keeps_pages=True)
    first.decisions.later([ids["select-name"]])
    interrupted.approve()
    second = await run(Wizard.resume(first.project, interrupted.session.id).again(keeps_pages=True))
    third = await run(second.again())

    entries = by_rule(Wizard.resume(first.project, third.session.id))
    assert {rule: entry.status for rule, entry in entries.items()} == {
        "button-name": "kept",
        "label": "dismissed",
        "select-name": "later",
        "image-alt": "undecided",
    }
    button = entries["button-name"].finding
    assert (button.title, button.priority) == ("Name the bell", "P3")
    assert (third.session.words, [*third.session.rewrites]) == ({"F-1": "Alerts"}, ["F-1"])
    assert second.session.id not in offered(first)


async def test_a_part_stays_kept_when_the_rest_of_its_finding_was_dismissed(first, run):
    first.decisions.split(by_rule(first)["image-alt"].finding.id)
    parts = first.decisions.triage.with_status("undecided")
    here, there = (finding for finding in parts if finding.rule == "image-alt")
    first.decisions.keep([here.id])
    first.decisions.dismiss([there.id], "Not ours to fix")
    second = await run(first.again(keeps_pages=True))
    assert [kept.urls for kept in second.decisions.triage.with_status("kept")] == [here.urls]
    assert offered(first) == {second.session.id}


async def test_a_session_stays_on_offer_if_a_decided_finding_is_not_found_again(first, run, site):
    merged = [by_rule(first)[rule].finding.id for rule in ("button-name", "label")]
    first.decisions.keep(merged)
    first.decisions.merge(merged)
    site.routes["/"] = page("<p><input></p>")
    second = await run(first.again())
    assert [kept.rule for kept in second.decisions.triage.with_status("kept")] == ["label"]
    assert offered(first) == {first.session.id, second.session.id}


async def test_an_edited_list_of_pages_outlasts_a_new_crawl(site, browser):
    link = '<p><a href="/{0}">The {0} page</a></p>'.format
    site.routes |= dict.fromkeys(("/dropped", "/added", "/new"), page(""))
    site.routes["/"] = page(link("dropped"))
    first = Wizard(open_project(), pool=browser.pool)
    first.prepare(Options(targets=(site.url,), evals=("axe",), crawl=True))
    await browser.run(first.find_pages())
    first.amend(listing=page_editing.edited(f"{site.url}\n/added", first.plan, first.project))
    first.approve()
    site.routes["/"] = page(link("dropped") + link("new"))
    resumed = Wizard.resume(first.project, first.session.id, browser.pool)
    second = resumed.again(keeps_pages=True, finds_pages=True)
    await browser.run(second.find_pages())
    assert [each.route for each in second.plan.pages] == ["/", "/new", "/added"]
