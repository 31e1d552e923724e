"""Writes that try to pass the guard while we press and click."""

import pytest

from tests.support.server import page
from tests.support.sockets import socket_route

SOCKET = "new WebSocket(`ws://${location.host}/socket`)"
POST = 'fetch("/write", {method: "POST"})'
SCRIPTS = {
    "/socket-worker.js": f"const socket = {SOCKET}; onmessage = () => socket.send('x');",
    "/eager-worker.js": f"const socket = {SOCKET}; socket.onopen = () => socket.send('x');",
    "/post-worker.js": f"onmessage = () => {POST};",
    "/shared.js": f"onconnect = (event) => (event.ports[0].onmessage = () => {POST});",
    "/service.js": f"const socket = {SOCKET}; onmessage = () => {{ {POST}; socket.send('x') }};",
    "/frame": f"<script>const socket = {SOCKET}; onmessage = () => socket.send('x')</script>",
}
WAYS = {
    "socket": (f"const socket = {SOCKET}", "socket.send('x')"),
    "bound send": (f"const socket = {SOCKET}, send = socket.send.bind(socket)", "send('x')"),
    "frame's socket": ("", "frames[0].postMessage('x')"),
    "worker's socket": (
        "const worker = new Worker('/socket-worker.js')",
        "worker.postMessage('x')",
    ),
    "new worker's socket": ("", "new Worker('/eager-worker.js')"),
    "worker": ("const worker = new Worker('/post-worker.js')", "worker.postMessage('x')"),
    "shared worker": (
        "const worker = new SharedWorker('/shared.js')",
        "worker.port.postMessage('x')",
    ),
    "service worker": (
        "let worker; navigator.serviceWorker.register('/service.js');"
        "navigator.serviceWorker.ready.then((each) => (worker = each.active))",
        "worker.postMessage('x')",
    ),
    "beacon": ("", "navigator.sendBeacon('/write', 'x')"),
    "keepalive": ("", "fetch('/write', {method: 'POST', keepalive: true})"),
}


def serve(site, ways):
    socket = socket_route(lambda _: site.requests.append("/write"))
    scripts = (
        f"<script>{{ {before}; go.addEventListener('click', () => {{ {write} }}) }}</script>"
        for before, write in ways
    )
    body = (
        '<button id="go" aria-expanded="false" onclick="fetch(\'/pressed\')">Show more</button>'
        f'<iframe title="Chat" src="/frame"></iframe>{"".join(scripts)}'
    )
    site.routes |= SCRIPTS | {"/": page(body), "/socket": socket, "/pressed": "", "/write": ""}


@pytest.mark.slow
@pytest.mark.parametrize(
    "ways",
    [
        pytest.param(list(WAYS.values()), id="all at once"),
        *(pytest.param([way], id=name, marks=pytest.mark.stress) for name, way in WAYS.items()),
    ],
)
async def test_no_write_passes_the_guard(site, review, ways):
    serve(site, ways)
    await review(site.url, evals=("widgets", "controls"))
    assert "/pressed" in site.requests
    assert "/write" not in site.requests


@pytest.mark.stress
@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
async def test_each_way_does_write_with_no_guard(site, way):
    from agentic_evals.browser.launch import Browser
    from agentic_evals.model.plan import Options
    from agentic_evals.model.terms import Viewport

    serve(site, [way])
    async with Browser(Options()) as browser, browser.open(site.url, Viewport(800, 600)) as tab:
        for _ in range(50):
            if "/write" not in site.requests:
                await tab.page.click("#go")
                await tab.page.wait_for_timeout(100)
    assert "/write" in site.requests
