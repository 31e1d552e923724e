"""The guard lets reads through, never a write, and says what it kept from being seen."""

import json
from pathlib import Path

import pytest

from tests.support.markup import UNNAMED, answer, post, rules_in
from tests.support.project import write
from tests.support.server import page

POLLING_APP = Path(__file__).parent.parent / "sites" / "dist" / "polling_app.js"


def dialog_from(request, name="Details"):
    show = "box.innerHTML = reply.data; box.showModal()"
    return page(
        f"""<button id="more">{name}</button><dialog id="box" aria-label="Order"></dialog>
        <script>more.onclick = () => {request}.then((reply) => {{ {show} }})</script>"""
    )


@pytest.mark.parametrize(
    "request_",
    [
        post("/api", "{query: 'query Order { order }'}"),
        "fetch('/api?deleted=false').then((reply) => reply.json())",
    ],
    ids=["a GraphQL query", "a filter that names deletion"],
)
async def test_a_read_passes(gate, site, request_):
    site.routes |= {"/": dialog_from(request_), "/api": answer({"data": UNNAMED})}
    report = await gate.review(site.url, evals="revealed")
    assert (rules_in(report), report.gaps()) == (["button-name"], [])


async def test_a_mutation_is_stopped_and_noted(gate, site):
    site.routes["/"] = dialog_from(post("/api", "{query: 'mutation { ship }'}"))
    report = await gate.review(site.url, evals="revealed")
    assert report.complete
    assert "it sends POST /api" in report.remarks()[0]
    assert "/api" not in site.requests


@pytest.mark.slow
async def test_a_post_that_may_read_is_a_gap_until_the_config_says(gate, site, workspace):
    site.routes |= {"/": dialog_from(post("/api", "{id: 1}")), "/api": answer({"data": UNNAMED})}
    assert '"reads"' in (await gate.review(site.url, evals="revealed")).gaps()[0]
    assert "/api" not in site.requests

    write(workspace, {".evals/config.json": {"requests": {"reads": ["/api"]}}})
    report = await gate.review(site.url, evals="revealed")
    assert (rules_in(report), report.gaps()) == (["button-name"], [])


async def test_a_page_that_a_stopped_write_breaks_is_loaded_again(gate, site):
    site.routes["/"] = page(
        f"""<button id="save">Save</button><button id="more" onclick="box.showModal()">More</button>
        <dialog id="box" aria-label="More">{UNNAMED}</dialog><script>
        save.onclick = () => fetch('/api', {{method: 'PUT'}})
            .catch(() => document.body.innerHTML = '<p role="alert">It failed.</p>')</script>"""
    )
    report = await gate.review(site.url, evals="revealed")
    assert (rules_in(report), report.gaps()) == (["button-name"], [])
    assert "/api" not in site.requests


async def test_a_poll_by_plain_post_is_answered_from_its_recording(gate, site):
    poll = f"""const poll = () => {post("/feed", "{since: Date.now()}")}.then(
        (reply) => list.firstChild || (list.innerHTML = reply.data),
        () => list.innerHTML = 'Error');
        poll(); addEventListener('keydown', poll)"""
    site.routes["/"] = page(f'<a href="#">Top</a><div id="list"></div><script>{poll}</script>')
    site.routes["/feed"] = answer({"data": '<button style="outline:none">Refresh</button>'})
    report = await gate.review(site.url, evals="focus-indicator")
    assert (rules_in(report), report.gaps()) == (["focus-invisible"], [])
    assert site.requests.count("/feed") == site.requests.count("/")


@pytest.mark.slow
async def test_an_app_that_polls_through_urql_is_reviewed_whole_and_never_written_to(gate, site):
    asked = []

    def graphql(handler):
        body = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
        asked.append(body["query"].split()[0])
        data = {"orders": [{"id": 1, "name": "Lamp"}], "order": {"note": "Fragile"}}
        handler.reply(json.dumps({"data": data}), kind="application/json")

    site.routes["/"] = page('<div id="root"></div><script src="/app.js"></script>')
    site.routes |= {"/app.js": POLLING_APP.read_text(), "/graphql": graphql}
    report = await gate.review(site.url, evals="keyboard focus-indicator revealed")
    assert (rules_in(report), report.gaps()) == (["button-name", "focus-invisible"], [])
    assert set(asked) == {"query"}
