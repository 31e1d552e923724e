import pytest

from tests.support.markup import answer
from tests.support.project import write
from tests.support.server import page
from tests.support.states import found_in

pytestmark = pytest.mark.slow

APP = """<div id="out">{waiting}</div><script>
    const rows = (orders) => orders.map((order) => `<p class="row">${{order.name}}</p>`).join('');
    const load = () => fetch('/api/orders', {options}).then((reply) => reply.json())
      .then(({{orders}}) => out.innerHTML = orders.length ? rows(orders) : {empty})
      .catch(() => {{ {failed} }});
    load();
    fetch('/api/visit/track', {{method: 'POST'}})</script>
    <style>@keyframes turn {{to {{rotate: 360deg}}}} .row {{background: #eee; {row}}}
    .ring {{width: 20px; height: 20px; border: 2px dotted; animation: turn 1s infinite}}</style>"""
GOOD = {
    "waiting": '<div class="ring" role="progressbar" aria-label="Loading"></div>',
    "options": "{signal: AbortSignal.timeout(60000)}",
    "empty": "'Add your first order.'",
    "failed": "out.innerHTML = '<p role=alert>The orders could not be loaded.</p>'",
    "row": "",
}
FAILS = "when GET /api/orders fails"
EMPTY = "when GET /api/orders is empty"
WAITS = "while GET /api/orders has no answer"
RETRIES = "window.tries = (window.tries ?? 0) + 1; if (tries < 3) setTimeout(load, 8000); else "


@pytest.fixture
def review_app(review_html, site):
    site.routes["/api/orders"] = answer({"orders": [{"name": "Desk lamp"}, {"name": "Oak shelf"}]})
    site.routes["/api/visit/track"] = answer({})
    return lambda changes, *evals: review_html(page(APP.format(**GOOD | changes)), evals=evals)


async def test_a_page_that_handles_it_all_has_no_finding_and_the_server_no_extra_write(
    review_app, site
):
    changes = {"failed": RETRIES + GOOD["failed"]}
    report = await review_app(changes, "bad-data", "slow-data", "placeholders", "overflow")
    assert found_in(report) == []
    assert len(report.pages[0].state_names) == 4
    assert site.requests.count("/api/visit/track") == len({row.viewport for row in report.coverage})


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"failed": "out.innerHTML = ''"}, ["failure-not-shown", FAILS]),
        ({"failed": ""}, ["endless-loading", FAILS]),
        ({"failed": f"out.innerHTML = {GOOD['empty']}"}, ["looks-empty", FAILS]),
        ({"failed": "document.body.innerHTML = ''"}, ["crashes-on-data", FAILS]),
        ({"empty": "''"}, ["empty-not-explained", f"{EMPTY} (advice)"]),
        ({"empty": "'Average: ' + 0 / 0"}, ["leaked-value #out", EMPTY]),
        (
            {"row": "width: 200px; height: 24px"},
            ["long-text-spills #out > p:nth-of-type(1)", "when GET /api/orders has long text"],
        ),
    ],
)
async def test_what_a_person_meets_with_bad_data(review_app, changes, expected):
    report = await review_app(changes, "bad-data", "placeholders")
    assert found_in(report) == [" ".join(expected)]
    place = report.findings[0].places[0]
    assert place.has_before
    assert place.evidence[0] != place.evidence[-1]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"waiting": '<div class="ring"></div>'}, ["loading-not-announced div.ring", WAITS]),
        ({"waiting": ""}, ["waiting-not-shown", f"{WAITS} (advice)"]),
        ({"options": "{}"}, ["loading-has-no-limit", f"{WAITS} (advice)"]),
    ],
)
async def test_what_a_person_meets_with_no_answer(review_app, changes, expected):
    assert found_in(await review_app(changes, "slow-data")) == [" ".join(expected)]


@pytest.mark.parametrize("value", ["empty", {"orders": []}])
async def test_a_flow_can_stub_a_response(review, site, workspace, value):
    site.routes["/"] = page(APP.format(**GOOD | {"empty": "'Total: NaN'"}))
    site.routes["/api/orders"] = answer({"orders": [{"name": "Desk lamp"}]})
    write(workspace, {".evals/flows/none.json": {"steps": [{"stub": "/api/*", "value": value}]}})
    report = await review(site.url, "flow:none", evals=("placeholders",), trust=True)
    assert [place.url for place in report.findings[0].places] == ["flow:none/end"]
