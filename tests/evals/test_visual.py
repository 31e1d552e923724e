from tests.support.rules import found
from tests.support.server import page

CROSS = '<svg width="20" height="20"><path d="M2 2h16v16H2z" fill="{}"/></svg>'


async def test_contrast_is_measured_on_hover_on_focus_and_in_placeholders(review_html):
    head = """<style>
        .pales:hover, .dims:focus {color: #bbb} .darkens:hover {color: #000}
        .filled {position: relative; isolation: isolate} .filled:hover {color: #fff}
        .filled:hover::before {content: ""; position: absolute; inset: 0; z-index: -1;
          background: #000}
        #hint::placeholder {color: #ccc} .floats::placeholder {color: transparent}</style>"""
    body = """
        <p><a id="pales" class="pales" href="/">Pales</a>
          <a id="dims" class="dims" href="/">Dims</a>
        <a class="darkens" href="/">Darkens</a> <a class="filled" href="/">Is filled</a></p>
        <input id="hint" placeholder="Town"><input placeholder="Town">
        <input class="floats" placeholder="Town">"""
    report = await review_html(page(body, head), evals=("state-contrast",))
    assert found(report) == [
        "placeholder-contrast #hint",
        "state-contrast #dims",
        "state-contrast #pales",
    ]
    assert all("to #767676" in finding.places[0].fix for finding in report.findings)


async def test_dark_mode_reports_only_what_it_makes_faint(review_html):
    head = """<style>:root {color-scheme: light dark} .fixed {color: #333}
        .box {color: #aaa; background: #fff}</style>"""
    body = '<p id="dark" class="fixed">Stays dark</p><p>Follows</p><p class="box">Always faint</p>'
    report = await review_html(page(body, head), evals=("dark-mode",))
    assert found(report) == ["color-contrast #dark"]
    assert report.findings[0].places[0].state == "dark mode"


async def test_fields_and_icons_must_stand_out(review_html):
    head = """<style>input, button {display: block; margin: 12px} button {border: 0;
          background: none}
        .pale {border: 1px solid #ddd} [type=checkbox] {appearance: none; width: 20px; height: 20px}
        .frame {border: 1px solid #555} .frame input {border: 0; margin: 2px}</style>"""
    body = f"""
        <input id="pale" class="pale"><input id="hinted" class="pale" placeholder="Town">
        <input><input class="pale" disabled><div class="frame"><input></div>
        <input id="box" type="checkbox" class="pale">
        <button id="icon">{CROSS.format("#ccc")}</button><button>{CROSS.format("#555")}</button>
        <button>{CROSS.format("#ccc")}Close</button>"""
    assert found(await review_html(page(body, head), evals=("control-contrast",))) == [
        "field-contrast #box",
        "field-contrast #hinted advice",
        "field-contrast #pale",
        "icon-contrast #icon",
    ]


async def test_type_that_strains_and_a_runaway_scale_are_advice(review_html):
    words = "Water the fern when the top of its soil feels dry to the touch. " * 3
    sizes = "".join(f'<p style="font-size: {size}px">Size</p>' for size in range(12, 24))
    body = f"""<div style="width: 400px"><p>{words}</p>
        <p id="tiny" style="font-size: 8px">Small print</p>
        <p id="cramped" style="line-height: 1">{words}</p>{sizes}</div>"""
    assert found(await review_html(page(body), evals=("typography",))) == [
        "text-tiny #tiny advice",
        "type-hard-to-read #cramped advice",
        "type-scale html advice",
    ]


async def test_colours_that_are_nearly_the_same_are_advice(review_html):
    head = "<style>p {color: #336699} #near {color: #34679a} #far {color: #993333}</style>"
    body = '<p>One</p><p>Two</p><p id="near">Three</p><p id="far">Four</p>'
    assert found(await review_html(page(body, head), evals=("palette",))) == [
        "near-duplicate-colour #near advice"
    ]


async def test_a_colour_that_passes_is_not_advised_to_become_a_near_one_that_fails(review_html):
    head = "<style>p {color: #7a7a7a} #passes {color: #767676}</style>"
    body = '<p>One</p><p>Two</p><p id="passes">Three</p>'
    assert found(await review_html(page(body, head), evals=("palette",))) == []
