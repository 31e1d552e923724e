"""What markup or axe alone would get wrong, each beside the real fault that it resembles."""

import pytest

from tests.support.rules import found
from tests.support.server import page

PICTURE = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E"


async def test_contrast_is_what_reaches_the_screen(review_html):
    body = """
        <p id="faded" style="color: #000; filter: opacity(.22)">Faded by a filter</p>
        <p style="color: #999; filter: brightness(.3)">Darkened by a filter</p>
        <p><a style="opacity: .4; pointer-events: none">Switched off</a></p>
        <svg width="280" height="60" role="group" aria-label="Chart">
          <text id="axis" x="10" y="20" fill="#d0d0d0">Winter</text>
          <rect y="30" width="280" height="30" fill="#123"/>
          <text x="10" y="50" fill="#fff">Summer</text></svg>"""
    report = await review_html(page(body), evals=("axe",))
    assert found(report) == ["color-contrast #axis", "color-contrast #faded"]


async def test_a_dark_canvas_is_the_ground_of_text_that_has_no_other(review_html):
    body = '<p style="color: #bbb">Clear</p><p id="dim" style="color: #3a3a3a">Too dark</p>'
    report = await review_html(
        page(body, "<style>:root { color-scheme: dark }</style>"), evals=("axe",)
    )
    assert found(report) == ["color-contrast #dim"]


async def test_names_lists_and_targets_are_as_the_browser_has_them(review_html):
    styles = r"""<style>.star::before { content: "\2605" / "Save" }
        .glyph::before { content: "\2605" }
        button { width: 44px; height: 44px } x-list, x-item { display: block }
        div { display: flex; gap: 4px; padding: 20px }
        div button { position: relative; width: 16px; height: 16px; padding: 0; border: 0 }
        .wide button::after { content: ""; position: absolute; inset: -8px -2px -8px -14px }
        .wide button + button::after { inset: -8px -14px -8px -2px }</style>"""
    body = """<button class="star"></button><button id="glyph" class="glyph"></button>
        <x-list><x-item>Tent</x-item></x-list><x-item id="stray">Stove</x-item>
        <div class="wide"><button aria-label="A"></button><button aria-label="B"></button></div>
        <div><button id="c" aria-label="C"></button><button id="d" aria-label="D"></button></div>
        <script>for (const [name, tag] of [["x-list", "ul"], ["x-item", "li"]])
          customElements.define(name, class extends HTMLElement { constructor() { super();
            this.attachShadow({ mode: "open" }).innerHTML = `<${tag}><slot></slot></${tag}>` } })
        </script>"""
    report = await review_html(page(body, styles), evals=("axe",))
    assert [" ".join(place.split()[:2]) for place in found(report)] == [
        "button-name #glyph",
        "listitem #stray",
        "target-size #c",
        "target-size #d",
    ]


async def test_a_control_needs_a_pointer_only_if_no_key_does_the_same(review_html):
    styles = "<style>#box:checked ~ label { color: red }</style>"
    body = """
        <div><button onclick="a.hidden = !a.hidden">Order 1</button>
          <span onclick="a.hidden = !a.hidden">Details</span></div>
        <p id="a" hidden>Sent on Monday.</p>
        <div><button onclick="a.hidden = !a.hidden">Order 2</button>
          <span id="other" onclick="b.hidden = !b.hidden">Notes</span></div>
        <p id="b" hidden>Leave it at the door.</p>
        <p><input type="checkbox" id="idle" hidden><label for="idle">Does nothing</label></p>
        <p><input type="checkbox" id="box" hidden><label id="shows" for="box">Agree</label></p>
        <div role="toolbar" onkeydown="event.key === 'ArrowRight' && small.focus()">
          <button>Bold</button><span role="radiogroup">
          <button id="small" role="radio" tabindex="-1" onclick="this.ariaChecked = true">S</button>
          </span></div>"""
    report = await review_html(page(body, styles), evals=("controls",))
    assert found(report) == ["pointer-only #other", "pointer-only #shows"]


@pytest.mark.parametrize(
    ("markup", "verdict"),
    [
        (f'<img id="a" width="800" height="9" alt="Plan of the site" src="{PICTURE}">', " advice"),
        ('<div id="a" role="table" style="width: 800px">Cells</div>', " advice"),
        ('<p id="a" style="writing-mode: vertical-rl; width: 800px">縦書き</p>', " advice"),
        (f'<img id="a" width="800" height="9" alt="" src="{PICTURE}">', ""),
    ],
)
async def test_what_wcag_may_exempt_from_reflow_is_advice(review_html, markup, verdict):
    report = await review_html(page(markup), evals=("overflow",))
    assert found(report) == [f"horizontal-overflow #a{verdict}"]


async def test_a_near_miss_ranks_below_a_clear_fault(review_html):
    body = """<p style="color: #777">At 4.47</p><p style="color: #777">And again</p>
        <button aria-label="Close" style="border: 0; background: none; padding: 9px">
        <svg width="16" height="16"><rect width="16" height="16" fill="#ededed"/></svg></button>"""
    report = await review_html(page(body), evals=("axe", "control-contrast"))
    assert [(f.rule, f.priority) for f in report.findings] == [
        ("icon-contrast", "P1"),
        ("color-contrast", "P1"),
    ]


async def test_a_word_among_names_an_icon_label_and_a_stated_banner_are_no_violations(review_html):
    body = """<ul><li><a id="go" href="?c=go">Go</a></li><li><a href="?c=rust">Rust</a></li></ul>
        <form><p><label for="f"><svg role="img" aria-label="Narrow down" width="9" height="9"></svg>
          </label><input id="f" placeholder="Name"></p></form>
        <header role="banner"><div id="name" style="font-size: 40px">Riverside College</div>
          <div>Learning for everyone in the valley since the mill closed</div></header>"""
    report = await review_html(page(body), evals=("link-text", "forms", "headings"))
    assert found(report) == ["heading-by-looks #name advice", "link-purpose #go advice"]


async def test_a_hidden_link_that_a_script_handles_may_lead_elsewhere(review_html):
    body = """<p hidden><a id="handled" href="move/">Move</a><a id="plain" href="gone/">Old</a></p>
        <script>handled.addEventListener("click", (event) => event.preventDefault())</script>"""
    report = await review_html(page(body), evals=("links",))
    assert found(report) == ["link-broken #handled unsure", "link-broken #plain"]


async def test_a_focus_colour_that_fades_in_twice_is_seen(review_html):
    styles = """<style>input { position: absolute; width: 0; height: 0; opacity: 0 }
        label, span { transition: color .25s } input:focus + label { color: #03e }</style>"""
    body = '<input type="radio" id="r"><label for="r"><span>Linux</span></label>'
    assert found(await review_html(page(body, styles), evals=("focus-indicator",))) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "name", "expected"),
    [
        ("de", "Anhalten", []),
        ("en", "Hide", []),
        ("fi", "Keskeytä", ["unsure"]),
        ("en", "Next", ["violation"]),
    ],
)
async def test_a_tickers_button_is_read_in_its_language(review_html, language, name, expected):
    styles = (
        "<style>@keyframes go { to { translate: 200px } } p { animation: go 9s infinite }</style>"
    )
    body = f'<div lang="{language}"><p>The ferry leaves at noon</p><button>{name}</button></div>'
    report = await review_html(page(body, styles), evals=("motion",))
    rule = "motion-ignores-preference"
    assert [
        f.verdict for f in report.findings if f.rule != rule and f.verdict != "advice"
    ] == expected
