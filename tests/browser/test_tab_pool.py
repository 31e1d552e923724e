"""A page can tell neither that its tab was used before, nor that its size is emulated."""

import asyncio
import gc

import pytest

from agentic_evals.browser import chromium
from agentic_evals.browser.flags import flags
from agentic_evals.browser.launch import Browser, Preload
from agentic_evals.browser.pixels import decoded
from agentic_evals.browser.probes.axe import AXE
from agentic_evals.browser.probes.screenshot import SCREENSHOT
from agentic_evals.browser.resizing import resize, resizing
from agentic_evals.model.plan import Options
from agentic_evals.model.terms import Viewport
from tests.support.server import page

SIZE = Viewport(800, 600)
STORES = """<script>
const store = (name) => {
  document.cookie = `${name}=1`;
  localStorage[name] = sessionStorage[name] = window.name = name;
};
store("early");
addEventListener("pagehide", () => store("late"));
indexedDB.open("base");
caches.open("files");
history.pushState({}, "", "/next");
</script>"""
STORED = """async () => [
  document.cookie, window.name, ...Object.keys(localStorage), ...Object.keys(sessionStorage),
  ...(await indexedDB.databases()).map((each) => each.name), ...(await caches.keys()),
].filter(Boolean).sort()"""


async def visit(browser, url, expression):
    async with browser.open(url, SIZE) as tab:
        return tab.page, await tab.page.evaluate(expression)


async def test_what_a_page_stored_is_gone_even_if_it_did_so_as_it_left(site):
    site.routes |= {"/": page(STORES), "/other": page("")}
    async with Browser(Options()) as browser:
        first, stored = await visit(browser, site.url, STORED)
        second, left = await visit(browser, f"{site.url}/other", STORED)
    assert stored == ["base", "early", "early", "early", "early=1", "files"]
    assert (second is first, left) == (True, [])


@pytest.mark.parametrize(
    "body",
    [
        "<script>navigator.serviceWorker.register('/worker.js')</script>",
        "<iframe title=F src='http://localhost:PORT/other'></iframe>",
    ],
    ids=["service worker", "other origin"],
)
async def test_a_tab_that_a_wipe_would_not_clear_is_closed(site, body):
    body = body.replace("PORT", str(site.port))
    site.routes |= {"/": page(body), "/other": page(""), "/worker.js": "// Idle"}
    async with Browser(Options()) as browser:
        first, _ = await visit(browser, site.url, "navigator.serviceWorker.getRegistration()")
        assert first.is_closed()


async def test_a_tab_in_which_keys_were_pressed_is_closed(site):
    site.routes["/"] = page("")
    async with Browser(Options()) as browser:
        async with browser.open(site.url, SIZE) as tab:
            await tab.guard()
        assert tab.page.is_closed()


async def test_files_are_shared_only_within_one_review_that_times_no_load(site, browser):
    def sheet(handler):
        css = f"h1 {{ order: {site.requests.count('/a.css')} }}"
        handler.reply(css, kind="text/css", headers={"Cache-Control": "max-age=3600"})

    async def loads(preload):
        order = "getComputedStyle(document.querySelector('h1')).order"
        async with Browser(Options(), browser.pool, preload=preload) as review:
            return [(await visit(review, site.url, order))[1] for _ in range(2)]

    site.routes |= {"/": page("", '<link rel="stylesheet" href="/a.css">'), "/a.css": sheet}
    seen = [
        await browser.run(loads(preload))
        for preload in (Preload(shares_files=True), Preload(shares_files=True), None)
    ]
    assert seen == [["1", "1"], ["2", "2"], ["3", "4"]]


async def test_a_frame_of_another_site_at_the_foot_of_the_window_is_drawn_and_clicked(site):
    cover = "position:fixed; left:0; bottom:0; width:100%; border:0"
    turns_red = "this.style.background = 'red'"
    site.routes |= {
        "/": page(
            f'<iframe title=F style="{cover}" src="http://localhost:{site.port}/in"></iframe>'
        ),
        "/in": page(f'<button style="{cover}; height:100%" onclick="{turns_red}"></button>'),
    }
    async with Browser(Options()) as browser, browser.open(site.url, SIZE) as tab:
        await tab.page.frame_locator("iframe").locator("button").click()
        picture = decoded(await tab.photograph())
        sizes = await tab.page.evaluate("[innerWidth, innerHeight, outerWidth, outerHeight]")
    assert (picture.size, picture.getpixel((400, 550))) == (SIZE, (255, 0, 0))
    assert sizes == [*SIZE, *SIZE]


async def test_scripts_that_a_tab_holds_are_out_of_the_pages_sight_and_serve_each_page(site):
    site.routes |= {"/": page("<button></button>"), "/other": page("<a href=/></a>")}
    seen, pages = [], set()
    async with Browser(Options(), preload=Preload(AXE.scripts, shares_files=True)) as browser:
        for path in ("/", "/other"):
            async with browser.open(site.url + path, SIZE) as tab:
                seen += [each.rule for each in (await tab.evidence(AXE)).results]
                assert await tab.page.evaluate("typeof held + typeof axe") == "undefined" * 2
                pages.add(tab.page)
    assert (seen, len(pages)) == (["button-name", "link-name"], 1)


async def test_a_tab_of_another_size_shows_a_page_as_a_new_one_does(site):
    site.routes["/"] = page('<p style="position:fixed; right:0; bottom:0">Corner</p>')
    sizes = "[innerWidth, innerHeight, screen.width, screen.height, outerWidth, outerHeight]"

    async def look(browser):
        async with browser.open(site.url, Viewport(390, 844)) as tab:
            return tab.page, await tab.page.evaluate(sizes), await tab.photograph()

    async with Browser(Options()) as browser:
        first, _ = await visit(browser, site.url, "0")
        (used, *in_used), (new, *in_new) = await asyncio.gather(look(browser), look(browser))
    assert (used is first, new is first) == (True, False)
    assert in_used == in_new


@pytest.mark.parametrize("left_on", ["", "RenderDocument,"], ids=["our flags", "a remote's"])
async def test_a_page_keeps_its_size_when_it_is_photographed_whole(site, monkeypatch, left_on):
    def launch_flags(*given):
        return [each.replace(left_on, "") for each in flags(*given)]

    async def sizes_after_a_picture(tab):
        await tab.photograph((await tab.evidence(SCREENSHOT)).area)
        inner, screen = await tab.page.evaluate(
            "[[innerWidth, innerHeight], [screen.width, screen.height]]"
        )
        return {tuple(inner), tuple(screen), decoded(await tab.photograph()).size}

    monkeypatch.setattr(chromium, "flags", launch_flags)
    site.routes["/"] = page('<p style="height: 3000px">Tall</p>')
    wide, narrow = Viewport(1280, 800), Viewport(390, 844)
    async with Browser(Options()) as browser:
        for size in (wide, wide, narrow):
            async with browser.open(site.url, size) as tab:
                assert await sizes_after_a_picture(tab) == {size}
        async with browser.open(site.url, wide) as tab:
            async with resizing(tab):
                await resize(tab, narrow)
                assert await sizes_after_a_picture(tab) == {narrow}
            assert await sizes_after_a_picture(tab) == {wide}


@pytest.mark.slow
async def test_a_wipe_that_is_called_off_at_any_moment_logs_nothing(site, monkeypatch, caplog):
    monkeypatch.setattr("agentic_evals.browser.tab_pool._WIPE_DELAY_SECONDS", 0)
    site.routes["/"] = page("")
    async with Browser(Options()) as browser:
        for turns in range(8):
            used, _ = await visit(browser, site.url, "0")
            for _ in range(turns):
                await asyncio.sleep(0)
            browser.chromium.tabs.forget()
            await used.context.close()
    gc.collect()
    assert [each.message for each in caplog.records if each.name == "asyncio"] == []
