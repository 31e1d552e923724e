"""Faults as real sites have them, and sound markup of real sites that looks like a fault."""

import pytest

from tests.support.rules import found
from tests.support.server import page

COUNT = "<output id=out></output><script>const act = () => out.append('.')</script>"
PALETTE = """
    <style>#layer {position: fixed; inset: 0; background: #0009} #layer > * {background: #fff}
    .ring:focus {outline: 2px solid #666}</style>
    <a class="ring" href="/a">Before</a> <input id="search" aria-label="Search">
    <a class="ring" href="/b">After</a>
    <div id="layer" hidden><div role="dialog" aria-label="Find"><input aria-label="Find"></div></div>
    <script>const show = () => { layer.hidden = false; layer.querySelector("input").focus() }</script>
"""  # noqa: E501


@pytest.mark.parametrize("handler", ["show", "() => setTimeout(show)"])
async def test_a_dialog_that_focus_opens_is_the_fault_and_nothing_is_measured_through_it(
    review_html, handler
):
    body = f"{PALETTE}<script>search.onfocus = {handler}</script>"
    report = await review_html(page(body), evals=("keyboard", "focus-indicator"))
    assert set(found(report)) == {"focus-changes-context #search"}


async def test_a_dialog_that_one_control_leaves_open_does_not_hide_the_next(review_html):
    body = f"""{PALETTE}{COUNT}
        <div id="opens" onclick="show()">Find</div><p><span id="next" onclick="act()">Add</span>"""
    report = await review_html(page(body), evals=("controls",))
    assert set(found(report)) == {"pointer-only #next", "pointer-only #opens"}


async def test_a_control_that_only_phones_show_is_tried(review_html):
    head = "<style>@media (min-width: 600px) {#burger {display: none}}</style>"
    body = f'{COUNT}<div id="burger" onclick="act()">Menu</div>'
    assert found(await review_html(page(body, head), evals=("controls",))) == [
        "pointer-only #burger"
    ]


async def test_a_chevron_needs_no_key_if_the_button_beside_it_switches_it(review_html):
    body = """<div><button>Books</button>
        <button id="chevron" tabindex="-1" aria-label="Fold" aria-expanded="false">v</button></div>
        <script>for (const button of document.querySelectorAll("button")) button.onclick = () => {
          chevron.ariaExpanded = chevron.ariaExpanded === "false";
          out.textContent = `Loaded at ${performance.now()}`;
        }</script><p id="out"></p>"""
    assert found(await review_html(page(body), evals=("controls",))) == []


@pytest.mark.parametrize(
    ("beside", "expected"),
    [
        ("<script>setInterval(act, 30)</script>", ["single-key-shortcut html"]),
        ('<a href="/help">Keyboard shortcuts</a>', ["single-key-shortcut html unsure"]),
        ("<button>Turn shortcuts off</button>", []),
    ],
    ids=["on a page that never rests", "with a list of them", "with a setting"],
)
async def test_a_slash_that_goes_to_the_search_is_a_shortcut(review_html, beside, expected):
    body = f"""{COUNT}{beside}<input id="search" aria-label="Search">
        <script>onkeydown = ({{key}}) => void (key === "/" && search.focus())</script>"""
    assert found(await review_html(page(body), evals=("shortcuts",))) == expected


async def test_names_that_say_nothing(review_html):
    body = """
        <button id="role" aria-label="icon button">+</button> <button>Button</button>
        <input id="field" aria-label="input"> <label>Label <input></label>
        <button id="code" aria-label="close_dialog">x</button> <a href="/a">user_id</a>
        <button id="glyph"><span style="display: inline-block; width: 1em; overflow: hidden"
          >more_vert</span></button>"""
    assert found(await review_html(page(body), evals=("placeholders",))) == [
        "name-placeholder #code advice",
        "name-placeholder #field",
        "name-placeholder #glyph",
        "name-placeholder #role",
    ]


@pytest.mark.parametrize(
    ("around", "expected"),
    [
        ("<div>{}</div>", ["label-duplicate #box2", "label-duplicate #box3"]),
        ("<tr><td>{}<td>Invoice", ["label-duplicate #box1 advice"]),
        ("<tr><td>{}<th>Invoice", []),
    ],
)
async def test_checkboxes_with_one_name(review_html, around, expected):
    boxes = (f'<input id="box{n}" type="checkbox" aria-label="Select">' for n in (1, 2, 3))
    body = f"<table>{''.join(map(around.format, boxes))}</table>"
    assert sorted(set(found(await review_html(page(body), evals=("forms",))))) == expected


async def test_charts_in_svg_and_in_layers_need_a_name_and_a_backdrop_does_not(review_html):
    scale = "".join(f'<text y="{n}">{n}</text><rect x="{n}" width="9" height="9"/>' for n in "159")
    layer = 'width="200" height="100" style="position: absolute"'
    body = f"""
        <div><div><div><svg id="bare" width="200" height="100">{scale}</svg></div></div></div>
        <svg role="img" aria-label="Sales rose" width="200" height="100">{scale}</svg>
        <svg width="200" height="100"><circle r="50"/></svg>
        <div style="height: 120px"><canvas id="lower" {layer}></canvas><canvas {layer}></canvas></div>
        <div style="height: 120px"><canvas {layer}></canvas><p>Welcome to the shop</p></div>
        <script>for (const canvas of document.querySelectorAll("canvas"))
          canvas.getContext("2d").fillRect(0, 0, 9, 9)</script>"""  # noqa: E501
    assert found(await review_html(page(body), evals=("media",))) == [
        "canvas-no-alternative #bare",
        "canvas-no-alternative #lower",
    ]


async def test_words_spaced_out_in_old_markup_and_other_alphabets(review_html):
    body = """<p id="font">Our <font color="red">S A L E</font> is on</p>
        <p id="russian" lang="ru">Н О В О С Т И</p>
        <p>Move with <kbd>w</kbd> <kbd>a</kbd> <kbd>s</kbd> <kbd>d</kbd></p>
        <p><a href="#q">Q</a> <a href="#a">A</a> <a href="#z">Z</a> <a href="#b">B</a></p>"""
    assert found(await review_html(page(body), evals=("lettering",))) == [
        "word-spaced-out #font",
        "word-spaced-out #russian",
    ]


async def test_a_vague_link_is_known_in_the_pages_language(review_html):
    body = '<div lang="de"><a id="vague" href="/a">Hier klicken</a></div>'
    assert set(found(await review_html(page(body), evals=("link-text",)))) == {
        "link-purpose #vague"
    }


async def test_a_list_of_bars_is_no_table_and_a_headline_or_a_users_text_no_misuse(review_html):
    row = """<div style="display: grid; grid-template-columns: 9em 4em 4em 9em"><span>{}</span>
        <span>EU</span><span>3%</span><div style="background: #ccc"></div></div>"""
    long = "I believe that every human has a finite number of heartbeats. I do not waste any."
    body = f"""<div>{"".join(map(row.format, ("France", "Spain", "Italy", "Malta")))}</div>
        <a href="/post"><h2 id="headline">{long}</h2></a>
        <div contenteditable><h2>{long} {long}</h2></div>"""
    assert found(await review_html(page(body), evals=("tables", "headings"))) == [
        "heading-misused #headline advice"
    ]


async def test_a_fields_own_icon_leaves_its_contrast_in_no_doubt(review_html):
    head = """<style>select {appearance: none; background: #fff no-repeat right
        url("data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>")}
        </style>"""
    body = """<select aria-label="Size" style="color: #222"><option>Large</select>
        <select id="faint" aria-label="Fit" style="color: #bbb"><option>Loose</select>"""
    assert found(await review_html(page(body, head), evals=("axe",))) == ["color-contrast #faint"]


async def test_an_icon_in_a_dialog_is_measured_where_it_is_on_a_scrolled_page(review_html):
    icon = '<svg width="16" height="16"><rect width="9" height="9" fill="{}"/></svg>'
    body = f"""<style>dialog button {{border: 0; background: none; padding: 9px}}</style>
        <p style="height: 900px">Orders</p><button onclick="box.showModal()">Details</button>
        <dialog id="box" aria-label="Details"><form method="dialog">
          <button aria-label="Done">{icon.format("#222")}</button><br><br>
          <button id="faint" aria-label="Close">{icon.format("#ddd")}</button></form></dialog>"""
    report = await review_html(page(body), evals=("control-contrast", "revealed"))
    assert found(report) == ["icon-contrast #faint"]


async def test_what_the_page_does_on_scrolling_is_not_put_down_to_space(review_html):
    body = f"""{COUNT}<span id="deaf" role="link" tabindex="0" onmouseup="act()">Prices</span>
        <p style="height: 3000px">Text</p><script>onscroll = act</script>"""
    assert found(await review_html(page(body), evals=("controls",))) == ["pointer-only #deaf"]


async def test_a_link_may_note_a_press_but_not_act_on_it(review_html):
    body = """<a id="hasty" href="/a" onmousedown="location.assign(href)">Prices</a>
        <a href="/b" class="noted" onmousedown="window.pressed = true">Help</a>"""
    report = await review_html(page(body), evals=("controls",))
    assert set(found(report)) == {"acts-on-pointer-down #hasty"}


async def test_a_control_needs_no_key_if_a_toolbar_has_its_twin(review_html):
    body = f"""{COUNT}<div role="toolbar"><button>Open</button>
        <button tabindex="-1" title="New tab (Ctrl+T)" onclick="act()"></button></div>
        <p><span role="button" aria-label="New tab" onclick="act()">[+]</span></p>"""
    assert found(await review_html(page(body), evals=("controls",))) == []


async def test_the_lines_of_an_old_page_are_not_taken_for_what_they_resemble(review_html):
    choices = '<input type="radio" name="{0}">&nbsp;&nbsp;On&nbsp;&nbsp;{0} report<br>'
    html = f"""<!doctype html><html lang="en"><title>Reports</title>
        <p style="font: bold 20px serif; margin: 0">Log Analyser 2.4</p>
        <p>It reads the files that your server writes, and tells you who came.</p>
        <form>{"".join(map(choices.format, ("Daily", "Weekly", "Monthly")))}</form>
        <form><label>Size <input></label><select aria-label="By"><option>Bytes</select>
        <h2>Reading only part of a file</h2></form>"""
    report = await review_html(html, evals=("headings", "tables", "field-messages"))
    assert found(report) == ["heading-by-looks body > p:nth-of-type(1) advice"]


async def test_words_that_are_slotted_into_a_button_are_no_icon(review_html):
    body = """<span id="host">Undo</span><script>host.attachShadow({mode: "open"}).innerHTML =
        '<button style="border: 0; background: none; color: #f57c00"><slot></slot></button>'
        </script>"""
    assert found(await review_html(page(body), evals=("control-contrast",))) == []
