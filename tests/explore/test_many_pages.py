import pytest

from tests.support.server import page
from tests.support.states import found_in, states

HEADER = """<header><button style="padding: 9px"
    onclick="box.showModal()">Account</button></header>
    <dialog id="box" aria-label="Account"><input id="bare"></dialog>"""
IN_MENU = 'label #bare after pressing "Account"'


@pytest.fixture
def urls(site):
    site.routes |= {path: page(f"{HEADER}<p>{path}</p>") for path in ("/a", "/b", "/c")}
    return [site.url + path for path in ("/a", "/b", "/c")]


@pytest.mark.slow
async def test_a_state_that_pages_share_is_reviewed_on_the_first_alone(gate, urls):
    report = await gate.review(*urls, evals="revealed")
    assert (found_in(report), report.findings[0].urls) == ([IN_MENU], (urls[0],))
    assert {state.reviewed_on for state in report.pages[2].states} == {urls[0]}

    gate.baseline("accept")
    assert await gate.new(urls[1], evals="revealed") == []
    # Its place on the second page is known now, and must not be left open for ever.
    report = await gate.review(*urls, evals="revealed")
    assert report.findings[0].urls == tuple(urls[:2])


@pytest.mark.slow
async def test_a_state_fails_the_gate_only_if_the_baseline_looked_for_its_kind(gate, site):
    site.routes["/"] = page("")
    await gate.review(site.url)
    gate.baseline("accept")
    site.routes["/"] = page(HEADER)
    assert await gate.new(site.url, evals="axe revealed") == []
    assert len(gate.report.baseline.of_newer_rules) == 1

    gate.baseline("accept")
    site.routes["/"] = page(
        HEADER + HEADER.replace("box", "more").replace("bare", "new").replace("Account", "Help")
    )
    assert await gate.new(site.url, evals="axe revealed") == ["label"]


@pytest.mark.slow
async def test_a_press_that_changes_the_route_adds_a_page_to_a_crawl(gate, site):
    site.routes |= {
        "/": page(
            """<button onclick="history.pushState(0, '', '/report')">Report</button>
            <button onclick="location = '/logout'">Bye</button>
            <button onclick="menu.innerHTML = '<a href=/help>Help</a>'">Menu</button>
            <p id="menu">"""
        ),
        "/report": page('<a href="/archive">Archive</a>'),
        "/help": page(""),
        "/archive": page('<img src="data:," width="9" height="9">'),
    }
    report = await gate.review(site.url, evals="axe revealed", crawl=True)
    routes = [planned.route for planned in gate.wizard.plan.pages]
    assert routes == ["/", "/report", "/help", "/archive"]
    assert (found_in(report), states(report, 3)) == (["image-alt img"], [])
    assert "/logout" not in site.requests
    assert len((await gate.review(site.url, evals="revealed", crawl=True, max_pages=2)).pages) == 2
    assert len((await gate.review(site.url, evals="revealed")).pages) == 1
