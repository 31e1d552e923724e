"""The window of Show me."""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest

from agentic_evals.browser.live_window import LiveWindow
from agentic_evals.model.access import Given
from agentic_evals.services.show_me import GUARDED, ShowMe
from tests.support.data import places
from tests.support.project import write
from tests.support.server import page

pytestmark = pytest.mark.slow

PICTURE = "data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs="
SHOP = page(
    f"""<img id="hero" src="{PICTURE}" width="40" height="40">
    <button onclick="localStorage.opened = 1; box.showModal()">Details</button>
    <button onclick="fetch('/save', {{method: 'POST'}}).finally(() => (done.hidden = false))">
    Save</button>
    <p id="done" hidden><img id="tick" src="{PICTURE}" width="30" height="30"></p>
    <dialog id="box" aria-label="Details"><img id="inner" src="{PICTURE}" width="50" height="50">
    <form method="dialog"><button>Close</button></form></dialog>"""
)
OUTLINED = """() => {
    const box = document.querySelector("agentic-evals-outline").getBoundingClientRect();
    return document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2).id;
}"""


@pytest.fixture
def showing(monkeypatch):
    """Gives a function that shows a place, and returns what was said and the window's page."""
    windows, enter = [], LiveWindow.__aenter__

    async def noted(window):
        windows.append(window)
        return await enter(window)

    monkeypatch.setattr(LiveWindow, "__aenter__", noted)

    @asynccontextmanager
    async def showing(wizard, has_window=False):
        show_me, said = ShowMe(wizard, None, has_window), asyncio.Queue()
        running = asyncio.create_task(show_me.run(said.put_nowait))

        async def show(place):
            show_me.point_at(place, "A title")
            shown = await asyncio.wait_for(said.get(), 120)
            [context] = (await windows[0].chromium.running()).contexts
            return shown, context.pages[0]

        show.running = running
        try:
            yield show
        finally:
            running.cancel()
            await asyncio.gather(running, return_exceptions=True)

    return showing


async def reviewed(start, *targets, **options):
    wizard = start(*targets, **options)
    report = await wizard.run(lambda _: None)
    return wizard, {place.selector: place for place in places(report.findings, "image-alt")}


async def test_it_follows_from_state_to_state_and_lets_nothing_write(site, start, showing):
    site.routes |= {"/": SHOP, "/save": "{}"}
    wizard, found = await reviewed(start, site.url, evals=("axe", "revealed"))
    async with showing(wizard) as show:
        shown, tab = await show(found["#inner"])
        assert GUARDED in shown.text
        assert await tab.evaluate(OUTLINED) == "inner"
        assert await tab.evaluate("innerWidth") == int(found["#inner"].viewport.split("x")[0])

        _, same_tab = await show(found["#hero"])
        assert same_tab is tab
        assert await tab.evaluate(OUTLINED) == "hero"
        assert await tab.evaluate("localStorage.length") == 0

        await tab.click("text=Save")
        await tab.wait_for_selector("#tick")
        assert "/save" not in site.requests

        site.routes["/"] = page("")
        shown, _ = await show(found["#inner"])
        assert shown.falls_short
        assert 'click "Details" failed' in shown.text

        site.routes["/"] = lambda handler: handler.reply("Down", 503)
        shown, _ = await show(found["#hero"])
        assert shown.text.startswith("It cannot be shown.")
        assert "503" in shown.text

        site.routes["/"] = SHOP
        shown, _ = await show(found["#inner"])
        assert not shown.falls_short

        await tab.close()
        await asyncio.wait_for(show.running, 60)


async def test_a_link_that_is_opened_in_another_tab_is_not_requested(site, start, showing, display):
    link = '<p><a href="/logout">Leave</a></p>'
    site.routes["/"] = SHOP.replace("</main>", f"{link}</main>")
    wizard, found = await reviewed(start, site.url, evals=("axe",))
    async with showing(wizard, has_window=True) as show:
        _, tab = await show(found["#hero"])
        cdp = await tab.context.browser.new_browser_cdp_session()
        await cdp.send("Target.setDiscoverTargets", {"discover": True})
        closed, loop = asyncio.Event(), asyncio.get_running_loop()
        cdp.on("Target.targetDestroyed", lambda _: closed.set())
        site.routes["/logout"] = lambda _: loop.call_soon_threadsafe(closed.set)
        await tab.click("text=Leave", button="middle")
        await asyncio.wait_for(closed.wait(), 60)
        assert "/logout" not in site.requests


async def test_a_flows_steps_are_replayed_without_its_writes(site, start, showing, workspace):
    site.routes |= {"/": page(""), "/shop": SHOP, "/save": "{}"}
    steps = [{"navigate": "/shop"}, {"click": "Save", "name": "saved"}]
    write(workspace, {".evals/flows/save.json": json.dumps({"steps": steps})})
    wizard, found = await reviewed(start, site.url, "flow:save", evals=("axe",), trust=True)
    assert site.requests.count("/save") == 1
    async with showing(wizard) as show:
        shown, tab = await show(found["#tick"])
        assert "held back" in shown.text
        assert "POST /save" in shown.text
        assert await tab.evaluate(OUTLINED) == "tick"
    assert site.requests.count("/save") == 1


async def test_a_login_lasts_from_view_to_view(site, start, showing, workspace):
    cookies = []

    def shop(handler):
        cookies.append(handler.headers["Cookie"])
        handler.reply(SHOP)

    site.routes["/"] = shop
    cookie = {"name": "session", "value": "a-long-secret", "domain": "127.0.0.1", "path": "/"}
    origin = {"origin": site.url, "localStorage": [{"name": "token", "value": "another-secret"}]}
    write(workspace, {"state.json": json.dumps({"cookies": [cookie], "origins": [origin]})})
    given = Given(storage_state=str(workspace / "state.json"))
    wizard, found = await reviewed(start, site.url, evals=("axe", "revealed"), given=given)
    async with showing(wizard) as show:
        await show(found["#inner"])
        _, tab = await show(found["#hero"])
        assert await tab.evaluate("({...localStorage})") == {"token": "another-secret"}
    assert set(cookies) == {"session=a-long-secret"}
