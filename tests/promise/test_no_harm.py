"""A review requests no action, repeats no write, and leaks nothing."""

import json

import pytest
import requests

from agentic_evals.browser.folder_server import url_of
from agentic_evals.model.access import Given
from agentic_evals.project.root import open_project
from agentic_evals.project.targets import pages_of
from tests.support.markup import UNNAMED, answer
from tests.support.project import write
from tests.support.server import Site, page
from tests.support.sockets import socket_route

LOGIN = Given(cookies={"sid": "s3ss10nAbCdEf123456"})
ACTIONS = {
    "/orders/17/cancel": '<a href="/orders/17/cancel">Cancel</a>',
    "/basket": '<a href="/basket?item=4" rel="nofollow">Lamp</a>',
    "/sair": '<a href="/sair">Sair</a>',
    "/upgrade": '<a href="/upgrade" class="btn">Go Pro</a>',
    "/posts/3": '<a href="/posts/3" data-turbo-method="put">Post</a>',
}


@pytest.mark.slow
@pytest.mark.parametrize(
    "way", [{"crawl": True}, {"evals": "links"}], ids=["a crawl", "a link check"]
)
async def test_with_a_login_no_action_is_requested_and_all_are_listed(gate, site, workspace, way):
    article = '<a href="/blog/remove-stains">Remove stains</a>'
    site.routes |= {"/": page("".join(ACTIONS.values()) + article), "/blog/remove-stains": page("")}
    report = await gate.review(site.url, given=LOGIN, **way)
    assert "/blog/remove-stains" in site.requests
    assert not ACTIONS.keys() & site.requests
    assert all(path in " ".join(report.remarks()) for path in list(ACTIONS)[:-1])

    write(workspace, {".evals/config.json": {"requests": {"reads": ["/upgrade"]}}})
    await gate.review(site.url, given=LOGIN, **way)
    assert ACTIONS.keys() & site.requests == {"/upgrade"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "way", [{"crawl": True}, {"evals": "links"}], ids=["a crawl", "a link check"]
)
async def test_it_stops_when_the_session_is_lost(gate, site, way):
    def private(handler):
        if "/bye" in site.requests:
            handler.reply("", 302, headers={"Location": "/login"})
        else:
            handler.reply(page("".join(f'<a href="{each}">Page</a> ' for each in paths)))

    paths = ["/bye", *(f"/page-{letter}{other}" for letter in "abcdefgh" for other in "abcde")]
    site.routes |= dict.fromkeys(["/", *paths], private) | {
        "/login": page('<input type="password">')
    }
    report = await gate.review(site.url, given=LOGIN, **way)
    said = " ".join([*report.gaps(), *report.page_gaps])
    assert "The login ended" in said
    assert "/bye" in said
    assert paths[-1] not in site.requests


async def test_a_press_sets_off_no_action_by_get(gate, site):
    site.routes["/"] = page(
        """<button onclick="fetch('/api/orders/17/expedite')">Faster</button>"""
    )
    report = await gate.review(site.url, given=Given(headers={"X-Key": "k3y"}), evals="revealed")
    assert "GET /api/orders/17/expedite" in report.gaps()[0]
    assert "/api/orders/17/expedite" not in site.requests


@pytest.mark.slow
@pytest.mark.parametrize(("repeat", "writes"), [(False, 1), (True, 6)])
async def test_a_flow_writes_once_unless_it_asks_for_more(gate, site, workspace, repeat, writes):
    def orders(handler):
        answer({"number": site.requests.count("/orders")})(handler)

    site.routes["/orders"] = orders
    site.routes["/"] = page(
        """<button onclick="fetch('/orders', {method: 'POST', body: Math.random()})
            .then((reply) => reply.json())
            .then((made) => note.append(`Order ${made.number} saved`))">
        Place order</button><p id="note"></p>
        <form method="post" action="/receipts"><button>Receipt</button></form>"""
    )
    site.routes["/receipts"] = lambda handler: handler.reply("", 303, headers={"Location": "/done"})
    site.routes["/done"] = page(UNNAMED)
    steps = [
        {"click": "Place order"},
        {"wait": "text=saved", "name": "saved"},
        {"click": "Receipt"},
    ]
    write(workspace, {".evals/flows/buy.json": {"steps": steps, "repeat": repeat}})
    report = await gate.review(site.url, "flow:buy", trust=True)
    assert report.complete, report.gaps()
    assert [len(each.viewports) for each in report.findings[0].places] == [3]
    assert (site.requests.count("/orders"), site.requests.count("/receipts")) == (
        writes,
        -(-writes // 2),
    )


@pytest.mark.slow
async def test_a_flow_sends_its_socket_messages_once(gate, site, workspace):
    heard = []

    def reply(message):
        heard.append(message.split()[0])
        return f"done {message.split()[-1]}"

    site.routes["/socket"] = socket_route(reply)
    site.routes["/"] = page(
        """<button onclick="socket.send(`order ${key}`)">Place order</button><p id="note"></p>
        <script>const key = crypto.randomUUID();
        const socket = new WebSocket(`ws://${location.host}/socket`);
        socket.onopen = () => socket.send("hello");
        socket.onmessage = ({data}) => data === `done ${key}` && note.append("Order saved");
        </script>"""
    )
    steps = [{"click": "Place order"}, {"wait": "text=saved"}]
    write(workspace, {".evals/flows/buy.json": {"steps": steps}})
    report = await gate.review(site.url, "flow:buy", trust=True)
    assert report.complete, report.gaps()
    assert (heard.count("order"), heard.count("hello") >= 3) == (1, True)


async def test_a_steps_picture_hides_what_was_typed(gate, site, workspace):
    site.routes["/"] = page('<input aria-label="Card" style="caret-color: transparent">')
    pictures = []
    for number in ("4242", "1881"):
        steps = [{"fill": "Card", "value": number}, {"wait": 0.1}]
        write(workspace, {".evals/flows/pay.json": {"steps": steps}})
        report = await gate.review(site.url, "flow:pay", trust=True)
        [step, _] = report.pages[-1].steps
        pictures.append((gate.wizard.folder / step.evidence[0]).read_bytes())
    assert pictures[0] == pictures[1]


async def test_no_socket_takes_a_logins_cookie_to_another_port(gate, site):
    with Site({"/socket": socket_route(lambda _: None)}) as other:
        site.routes["/socket"] = socket_route(lambda _: None)
        site.routes["/"] = page(
            f"""<script>new WebSocket("ws://127.0.0.1:{other.port}/socket");
            new WebSocket(`ws://${{location.host}}/socket`)</script>"""
        )
        report = await gate.review(site.url, given=Given(cookies={"sid": "abcdef123456"}))
    assert (other.requests, "/socket" in site.requests) == ([], True)
    assert "add it to login.origins" in str(report.gaps())


async def test_no_token_or_fields_value_is_kept(gate, site, workspace, tmp_path):
    site.routes["/account"] = page(
        """<input name="ssn" value="078-05-1120">
        <input aria-label="A" placeholder="B" value="078-05-1120">
        <textarea>078-05-1120</textarea><img src="/scan.png?X-Amz-Signature=SIG0a1b2c">"""
    )
    report = await gate.review(
        f"{site.url}/account?access_token=TOK9f8e7d", evals="axe page-errors"
    )
    gate.baseline("accept")
    assert {"label", "image-alt", "failed-resource"} <= {each.rule for each in report.findings}
    stored = [each for each in tmp_path.rglob("*") if each.suffix in (".json", ".yaml")]
    assert any(each.suffix == ".yaml" for each in stored)
    for file in stored:
        # The plan keeps the target, to load it again.
        secrets = ["078-05", "SIG0a1b2c"] + ["TOK9f8e7d"] * (
            file.name in ("report.json", "baseline.json")
        )
        assert not [each for each in secrets if each in file.read_text()], file


async def test_a_logins_cookie_stays_on_its_port(gate, site, workspace):
    cookies = []

    def widget(handler):
        cookies.append(handler.headers.get("Cookie", ""))
        handler.reply(page(f'<script src="{other.url}/widget.js"></script>'), kind="text/html")

    cookie = {"name": "sid", "value": "abc", "domain": "127.0.0.1", "path": "/"}
    (workspace / "login.json").write_text(json.dumps({"cookies": [cookie]}))
    with Site({"/widget.js": widget}) as other:
        site.routes["/"] = widget
        await gate.review(site.url, given=Given(storage_state="login.json"))
    assert sorted(cookies) == [""] * 3 + ["sid=abc"] * 3


def test_outside_a_pages_own_folder_only_what_it_displays_is_served(workspace):
    files = dict.fromkeys(
        (".env", "config/secrets.yml", "server.js", "site.css", "public/data.json"), "x"
    )
    write(workspace, files | {"public/index.html": '<link rel="stylesheet" href="../site.css">'})
    (workspace / "public/env.txt").symlink_to("../.env")
    [named] = pages_of("public/index.html", open_project(), workspace)
    with url_of(named) as url:
        paths = ("../site.css", "data.json", "env.txt", "../config/secrets.yml", "../server.js")
        assert [requests.get(url + each).status_code for each in paths] == [200, 200, 404, 404, 404]
