"""Pages that are hard to read. Each hides an image with no alt where only a full capture looks."""

import asyncio
import io
import time

import pytest
from PIL import Image

from agentic_evals.browser.launch import Browser
from agentic_evals.browser.probe import Probe
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.readiness import QUIET_SECONDS
from agentic_evals.model.errors import Problem
from agentic_evals.model.plan import Options
from agentic_evals.model.terms import Viewport
from tests.support.data import places, rules
from tests.support.server import Site, page

PIXEL = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E"
IMAGE = f'<img id="fault" width="60" height="60" style="background:#00f" src="{PIXEL}">'
SHELL = (
    '<!doctype html><html lang="en"><title>App</title><div id="root">{}</div><script>{}</script>'
)
RENDER = f"root.innerHTML = `<main><h1>App</h1>{IMAGE}</main>`"


def selectors(report):
    assert report.complete, report.gaps()
    return [place.selector for place in places(report.findings, "image-alt")]


async def test_an_app_is_reviewed_after_it_renders(review_html):
    report = await review_html(SHELL.format("Loading…", f"setTimeout(() => {RENDER}, 3000)"))
    assert selectors(report) == ["#fault"]
    assert rules(report.findings) == ["image-alt"]


async def test_content_that_waits_for_data_is_awaited(review_html, site):
    site.routes["/data"] = lambda handler: (time.sleep(1), handler.reply(IMAGE))
    script = "fetch('/data').then(r => r.text()).then(t => list.innerHTML = t)"
    assert selectors(await review_html(page(f"<p id=list></p><script>{script}</script>")))


@pytest.mark.slow
async def test_a_slow_first_compile_a_reload_and_a_hot_reload_stream_are_allowed_for(review, site):
    def compile_slowly(handler):
        site.routes["/"] = page(f"{IMAGE}<script>new EventSource('/__webpack_hmr')</script>")
        time.sleep(7)
        handler.reply(SHELL.format("", "setTimeout(() => location.reload(), 300)"))

    site.routes.update({"/": compile_slowly, "/__webpack_hmr": lambda handler: handler.hang()})
    assert selectors(await review(site.url, timeout=6)) == ["#fault"]


async def test_lazy_content_is_loaded_and_animations_are_finished(review_html):
    script = f"new IntersectionObserver(([e]) => e.isIntersecting && !end.firstChild && (end.innerHTML = `{IMAGE}`)).observe(end)"  # noqa: E501
    style = "<style>@keyframes in {from {color: #eee}} p {animation: in 600s}</style>"
    body = f'<p>Fades in</p><div style="height:5000px"></div><div id=end></div><script>{script}</script>'  # noqa: E501
    assert rules((await review_html(page(body, style))).findings) == ["image-alt"]


async def test_every_screen_of_a_long_page_is_seen_by_its_observers(review_html):
    screens = '<section style="height:100vh; padding-top:40vh; box-sizing:border-box"><p>Text'
    script = """const observer = new IntersectionObserver((entries) => {
        for (const { target, isIntersecting } of entries) if (isIntersecting) {
            observer.unobserve(target);
            target.after(document.createElement("button"));
        }});
        document.querySelectorAll("section p").forEach((each) => observer.observe(each))"""
    report = await review_html(page(f"{screens}</section>" * 12 + f"<script>{script}</script>"))
    found = places(report.findings, "button-name")
    assert [len(place.viewports) for place in found] == [2] * 12


@pytest.mark.parametrize(
    ("script", "is_change"),
    [
        ("document.body.appendChild(document.createElement('a')).remove()", False),
        ("document.body.append(document.createElement('a'))", True),
        ("document.body.append(words)", True),
        ("words.remove()", True),
        ("words.firstChild.data = 'Other'", True),
    ],
)
async def test_only_a_change_that_lasts_breaks_a_pages_quiet(site, browser, script, is_change):
    async def quiet(tab):
        return (await tab.top.world.call("state"))["unchanged_for"]

    async def changes():
        async with (
            Browser(Options(), browser.pool) as review,
            review.open(site.url, Viewport(800, 600)) as tab,
        ):
            began = time.monotonic()
            await tab.page.evaluate(script)
            return await quiet(tab) < time.monotonic() - began + QUIET_SECONDS / 2

    site.routes["/"] = page('<p id="words">Some</p>')
    assert await browser.run(changes()) == is_change


async def test_what_a_script_fades_out_after_our_scrolling_is_not_caught_half_way(review_html):
    script = """onscroll = () => {
        if (scrollY) return up.style.display = "block";
        let steps = 30;
        const fade = setInterval(() => {
          up.style.opacity = --steps / 30;
          if (!steps) { up.style.display = "none"; clearInterval(fade) }
        }, 30);
    }"""
    body = '<div style="height:2000px"></div><button id="up" style="display:none"></button>'
    assert (await review_html(page(f"{body}<script>{script}</script>"))).findings == ()


async def test_shadow_roots_and_frames_of_any_origin_are_reviewed(review_html, site):
    with Site({"/": page(IMAGE)}) as other:
        site.routes["/inner"] = page(IMAGE)
        report = await review_html(
            page(
                f'<div id="host"><template shadowrootmode="open">{IMAGE}</template></div>'
                '<iframe id="near" title="Near" src="/inner"></iframe>'
                f'<iframe id="far" title="Far" src="http://localhost:{other.port}/"></iframe>'
                '<div style="height:6000px"></div>'
                '<iframe id="lazy" title="Lazy" loading="lazy" src="/inner"></iframe>'
            )
        )
    expected = [f"#{name} >>> #fault" for name in ("far", "host", "lazy", "near")]
    assert sorted(selectors(report)) == expected
    assert len({place.id for place in places(report.findings, "image-alt")}) == 4


async def test_a_page_whose_only_text_is_in_a_shadow_root_is_not_blank(review_html):
    script = "root.attachShadow({mode: 'open'}).textContent = 'Words'"
    assert (await review_html(SHELL.format("", script))).complete


async def test_a_strict_csp_does_not_stop_the_review(review, site):
    headers = {"Content-Security-Policy": "default-src 'none'; require-trusted-types-for 'script'"}
    site.routes["/"] = lambda handler: handler.reply(page('<img id="fault">'), headers=headers)
    assert selectors(await review(site.url)) == ["#fault"]


async def test_the_pages_globals_and_dialogs_do_not_stop_the_review(review_html):
    script = """
        window.define = () => { throw new Error("hijacked") }; define.amd = {};
        window.module = {exports: {}}; window.axe = null; window.ae = null;
        JSON.stringify = JSON.parse = Array.prototype.map = () => "broken";
        alert("a"); confirm("b"); prompt("c"); onbeforeunload = () => "d";
    """
    form = (
        '<form><input type="hidden" name="children"><input type="hidden" name="attributes"></form>'
    )
    report = await review_html(page(f"{IMAGE}{form}<script>{script}</script>"))
    assert selectors(report) == ["#fault"]
    assert rules(report.findings) == ["image-alt"]


async def test_a_role_that_a_custom_element_gives_itself_is_seen(review_html):
    script = """customElements.define("x-item", class extends HTMLElement {
        constructor() { super(); this._internals = this.attachInternals(); this._internals.role = "listitem" }
    })"""  # noqa: E501
    report = await review_html(page(f"<ul><x-item>One</x-item></ul><script>{script}</script>"))
    assert rules(report.findings) == []


async def test_each_picture_shows_its_element_even_out_of_a_scrolled_pane(start, site):
    site.routes["/"] = page(
        f'{IMAGE}<div tabindex="0" style="height:200px;overflow:auto"><div style="height:900px">'
        f'</div>{IMAGE.replace("fault", "hidden")}</div><iframe title="F" srcdoc="{"<br>" * 30}'
        f'{IMAGE.replace(chr(34), "&quot;")}"></iframe>'
    )
    wizard = start(site.url)
    found = places((await wizard.run(lambda _: None)).findings, "image-alt")
    assert len(found) == 3
    for place in found:
        picture = Image.open(io.BytesIO((wizard.folder / place.evidence[0]).read_bytes()))
        x, y, width, height = place.outline
        assert picture.getpixel((x + width / 2, y + height / 2)) == (0, 0, 255)
        assert picture.getpixel((x + width + 4, y + height / 2)) == (255, 31, 107)
    trees = [path.read_text() for path in wizard.folder.glob("evidence/*.aria.yaml")]
    assert [tree.count('heading "Test"') for tree in trees] == [1]


async def test_block_external_lets_nothing_reach_another_host(review_html, site):
    with Site({"/lib.js": "window.lib = {}"}) as other:
        outside = f"localhost:{other.port}"
        site.routes["/hop"] = lambda h: h.reply("", 302, headers={"Location": f"http://{outside}/"})
        report = await review_html(
            page(
                f'<script src="http://{outside}/lib.js"></script><img alt="" src="/hop">'
                f'<iframe title="Ad" src="http://{outside}/"></iframe>'
                f"<script>new WebSocket('ws://{outside}/'); fetch('http://{outside}/api');"
                f"navigator.sendBeacon('http://{outside}/'); lib.start()</script>"
            ),
            block_external=True,
        )
    assert other.requests == []
    assert report.complete
    assert rules(report.findings) == []
    assert any("stopped requests to localhost" in remark for remark in report.remarks())


async def test_looks_are_in_doubt_when_a_stylesheet_was_blocked(review_html):
    sheet = '<link rel="stylesheet" href="http://localhost:9/site.css">'
    report = await review_html(
        page(f'{IMAGE}<p style="width:900px">Wide</p>', sheet), block_external=True
    )
    assert [(each.rule, each.verdict) for each in report.findings] == [
        ("image-alt", "violation"),
        ("horizontal-overflow", "unsure"),
    ]


async def test_a_chain_of_timers_is_awaited_and_a_warning_overlay_is_not_an_error(review_html):
    overlay = '<iframe id="webpack-dev-server-client-overlay" srcdoc="WARNING in a.js"></iframe>'
    script = "setTimeout(() => setTimeout(() => late.innerHTML = `" + IMAGE + "`, 900), 400)"
    report = await review_html(page(f"{overlay}<p id=late></p><script>{script}</script>"))
    assert selectors(report) == ["#fault"]


async def test_an_animation_by_the_clock_is_read_at_its_end(review_html):
    script = f"""const began = Date.now();
    const draw = () => Date.now() - began < 3000 ? requestAnimationFrame(draw) : ({RENDER});
    draw()"""
    assert selectors(await review_html(SHELL.format("<p>Soon</p>", script))) == ["#fault"]


async def test_an_endless_animation_puts_the_clock_forward_by_a_few_seconds_only(review_html):
    script = f"""const began = Date.now() - performance.now();
    const draw = () => Date.now() - began - performance.now() < 4000 ?
      requestAnimationFrame(draw) : ({RENDER});
    draw()"""
    assert selectors(await review_html(SHELL.format("<p>Never</p>", script))) == []


async def test_a_probe_has_longer_on_a_larger_page(site, monkeypatch):
    monkeypatch.setattr("agentic_evals.browser.tab._USUAL_ELEMENTS", 100)
    site.routes["/"] = page("<p>Line</p>" * 300)
    async with Browser(Options()) as browser, browser.open(site.url, Viewport(800, 600)) as tab:
        await tab.evidence(DOM)
        tab.options = tab.options.model_copy(update={"timeout": 0.1})
        with pytest.raises(Problem, match=r"more than 0\.6 s"):
            await tab.once(Probe("nothing", lambda _: asyncio.Event().wait()))
