import json

import pytest

from agentic_evals.services.states import save_as_flow, state_map
from tests.support.markup import UNNAMED, faint
from tests.support.server import page
from tests.support.states import found_in, states, untried

NESTED = page(
    """<button onclick="box.showModal()">Settings</button>
    <dialog id="box" aria-label="Settings">
      <button onclick="more.hidden = !more.hidden">Advanced</button>
      <div id="more" hidden><input id="bare"></div>
      <button onclick="fetch('/wipe')">Delete everything</button>
    </dialog><style>button, input { padding: 9px }</style>"""
)
DEEP = {"preset": "a11y-focus", "evals": ""}
INNER = 'after pressing "Settings", then pressing "Advanced"'


def table(rows, inside):
    cells = f'<td>Order</td><td onclick="event.stopPropagation()">{inside}</td>'
    return page(
        f"""<table><tr><th>Name</th><th>More</th></tr>
        {f'<tr style="cursor: pointer" onclick="box.showModal()">{cells}</tr>' * rows}</table>
        <dialog id="box" aria-label="Order"><p id="leak">Total: NaN</p></dialog>"""
    )


async def test_the_default_preset_goes_one_step_deep_and_says_what_lies_beyond(gate, site):
    site.routes["/"] = NESTED
    report = await gate.review(site.url, evals="revealed")
    assert states(report) == ['after pressing "Settings"']
    assert untried(report) == ["the controls in it: they lie beyond this preset's depth"]


@pytest.mark.slow
async def test_a_nested_fault_has_steps_and_verify_and_a_saved_flow_replay_them(gate, site):
    site.routes["/"] = NESTED
    report = await gate.review(site.url, **DEEP)
    [place] = [p for f in report.findings for p in f.places if p.rule == "label"]
    assert (place.eval, place.state) == ("axe", INNER)
    assert place.steps == 'Press the button "Settings". Press the button "Advanced".'
    assert untried(report) == ['the button "Delete everything": it may delete or sign out']
    assert "/wipe" not in site.requests
    wizard = gate.wizard
    wizard.decisions.keep([finding.id for finding in report.findings if finding.rule == "label"])
    assert await gate.verify() == {"still-failing"}

    [(outcome, rows)] = state_map(report)
    row = next(row for row in rows if row.state and row.state.name == INNER)
    path = save_as_flow(outcome, row, wizard.plan, wizard.project)
    assert json.loads(path.read_text())["steps"][1:] == [
        {"click": "Settings"},
        {"click": "Advanced"},
    ]
    assert save_as_flow(outcome, row, wizard.plan, wizard.project) != path
    flow = await gate.review(site.url, f"flow:{path.stem}", trust=True)
    assert found_in(flow) == ["label #bare"]

    site.routes["/"] = NESTED.replace('id="bare"', 'id="bare" aria-label="Limit"')
    gate.wizard = wizard
    assert await gate.verify() == {"fixed"}


async def test_a_place_is_resolved_although_its_fix_renamed_the_way_to_it(gate, site):
    def with_button(name, label):
        return page(
            f"""<button {name} onclick="box.showModal()"><svg width="24" height="24"></svg></button>
            <dialog id="box" aria-label="Filter"><input id="bare" {label}></dialog>"""
        )

    site.routes["/"] = with_button("", "")
    assert found_in(await gate.review(site.url, evals="revealed")) == [
        "label #bare after pressing a button"
    ]
    site.routes["/"] = with_button('aria-label="Filter"', 'aria-label="Words"')
    report = await gate.review(site.url, evals="revealed")
    assert [finding.rule for finding in report.resolved] == ["label"]


@pytest.mark.parametrize("rows", [2, 20])
async def test_rows_are_one_state_however_many_there_are(gate, site, rows):
    site.routes["/"] = table(rows, "<button>Print</button>")
    report = await gate.review(site.url, evals="revealed widgets")
    assert states(report) == ["after clicking a row"]
    assert [line.split()[0] for line in found_in(report)] == ["leaked-value", "pointer-only"]


async def test_a_row_whose_button_opens_the_same_needs_no_pointer(gate, site):
    site.routes["/"] = table(3, '<button onclick="box.showModal()">Open</button>')
    assert found_in(await gate.review(site.url, evals="widgets")) == []


async def test_other_rows_of_the_same_list_are_no_state(gate, site):
    site.routes["/"] = page(
        f"""<button onclick="show(2)">Older</button><ul id="list"></ul><p id="where"></p>
        <script>const show = (n) => {{
          list.innerHTML = `<li>Item ${{n}} {UNNAMED}</li>`.repeat(3);
          where.textContent = 'Page ' + n;
        }}; show(1)</script>"""
    )
    assert states(await gate.review(site.url, evals="revealed")) == []


async def test_a_toast_stays_until_it_has_been_reviewed(gate, site):
    site.routes["/"] = page(
        f"""<button onclick="toast.hidden = false; setTimeout(() => toast.hidden = true, 700)">
        Copy</button><div id="toast" hidden>{faint("Copied")}</div>"""
    )
    assert found_in(await gate.review(site.url, evals="revealed")) == [
        'color-contrast p.caption after pressing "Copy"'
    ]


async def test_what_a_press_throws_is_reported_unless_our_guard_made_it(gate, site):
    site.routes["/"] = page(
        """<button onclick="missing()">Export</button>
        <button onclick="fetch('/api', {method: 'PUT'})">Save</button>"""
    )
    assert found_in(await gate.review(site.url, evals="revealed page-errors")) == [
        'uncaught-error after pressing "Export"'
    ]


async def test_a_phones_menu_and_a_link_that_only_a_click_works_are_opened(gate, site):
    site.routes["/"] = page(
        f"""<button id="burger" onclick="menu.hidden = !menu.hidden">Menu</button>
        <nav id="menu" hidden>{faint("Home")}</nav>
        <a tabindex="0" onclick="help.hidden = !help.hidden">Help</a>
        <p id="help" hidden>Call</p>""",
        "<style>@media (min-width: 600px) { #burger { display: none } }</style>",
    )
    report = await gate.review(site.url, evals="revealed")
    assert states(report) == ['after pressing "Help"', 'after pressing "Menu"']
    assert report.findings[0].places[0].viewports == ("390x844",)


async def test_what_one_press_stores_does_not_change_what_the_next_shows(gate, site):
    site.routes["/"] = page(
        """<button onclick="localStorage.off = 1; tip.remove(); remove()">Hide tips</button>
        <div id="tip"><button onclick="box.showModal()">Tip</button></div>
        <dialog id="box" aria-label="Tip"><input id="bare"></dialog>
        <script>if (localStorage.off) tip.remove()</script>"""
    )
    assert found_in(await gate.review(site.url, evals="revealed")) == [
        'label #bare after pressing "Tip"'
    ]


async def test_a_tooltip_is_no_state_and_a_menu_in_a_full_layer_no_dialog(gate, site):
    site.routes["/"] = page(
        """<button onfocus="setTimeout(() => tip.hidden = false, 300)">Refresh</button>
        <div id="tip" role="tooltip" hidden>Load it again</div>
        <button aria-haspopup="menu" onclick="layer.hidden = false; item.focus()">Sort</button>
        <div id="layer" style="position: fixed; inset: 0" hidden onkeydown="hidden = true">
          <div role="menu"><button id="item" role="menuitem">Newest</button></div></div>"""
    )
    report = await gate.review(site.url, evals="revealed dialogs")
    assert (states(report), found_in(report)) == (['after pressing "Sort"'], [])


@pytest.mark.slow
async def test_the_keyboard_is_walked_through_a_dialog_at_depth(gate, site):
    site.routes["/"] = page(
        """<button onclick="box.showModal()">Order</button><dialog id="box" aria-label="Order">
        <button id="dull" style="outline: none; padding: 9px">Print</button></dialog>"""
    )
    report = await gate.review(site.url, **DEEP)
    assert found_in(report) == ['focus-invisible #dull after pressing "Order"']


async def test_rows_that_are_filled_with_other_data_are_no_state(gate, site):
    site.routes["/"] = page(
        """<button onclick="for (const row of list.children) row.innerHTML = '<b>Late</b>'">
        Older</button><ul id="list"><li><i>Paid</i></li><li><i>Paid</i></li></ul>"""
    )
    assert states(await gate.review(site.url, evals="revealed")) == []
