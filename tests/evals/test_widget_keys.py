import pytest

from tests.support.rules import found
from tests.support.server import page

ONLY = {"evals": ("widget-keys",)}
STYLE = "<style>.on {background: #036; color: #fff} li, #box > * {cursor: pointer}</style>"


def tabs(roles=True, arrows=True, states=True, roves=True):
    role = 'role="tab"' if roles else ""
    return f"""
        <div id="box" {'role="tablist"' if roles else ""}>
          <span {role} id="first">Plan</span> <span {role}>Usage</span>
          <span {role} id="last">Bills</span></div>
        <script>
          const items = [...box.children];
          function choose(chosen, isFirst) {{
            for (const item of items) {{
              item.className = item === chosen ? "on" : "";
              item.tabIndex = item === chosen || !{roves:d} ? 0 : -1;
              if ({roles:d} && (isFirst || {states:d})) item.ariaSelected = item === chosen;
            }}
            if (!isFirst) chosen.focus();
          }}
          choose(first, true);
          for (const item of items) item.onclick = () => choose(item);
          box.onkeydown = ({{key, target}}) => {arrows:d} && key === "ArrowRight" &&
            choose(target.nextElementSibling ?? first);
        </script>"""


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (tabs(), []),
        (tabs(arrows=False), ["pointer-only #last"]),
        (tabs(arrows=False, roves=False), ["widget-ignores-arrows #box advice"]),
        (tabs(states=False), ["state-stale #box"]),
        (tabs(roles=False), ["widget-role-missing #box"]),
    ],
    ids=["intact", "no arrows", "only Tab", "stale", "no roles"],
)
async def test_tabs_are_worked_by_their_arrows(review_html, body, expected):
    assert found(await review_html(page(body, STYLE), **ONLY)) == expected


@pytest.mark.parametrize(
    ("follows", "expands", "expected"),
    [
        (True, True, []),
        (False, True, ["highlight-not-announced #city"]),
        (True, False, ["state-stale #city"]),
    ],
)
async def test_a_combobox_must_say_that_it_is_open_and_what_is_highlighted(
    review_html, follows, expands, expected
):
    body = f"""
        <input id="city" role="combobox" aria-label="City" aria-expanded="false">
        <ul id="list" role="listbox" hidden><li id="a" role="option">Bern</li>
          <li id="b" role="option">Graz</li><li id="c" role="option">Lyon</li></ul>
        <script>
          let at = -1;
          city.onkeydown = ({{key}}) => {{
            list.hidden = key !== "ArrowDown";
            city.ariaExpanded = Boolean({expands:d} && !list.hidden);
            const chosen = list.children[(at = (at + 1) % 3)];
            for (const item of list.children) item.className = item === chosen ? "on" : "";
            if ({follows:d}) city.setAttribute("aria-activedescendant", chosen.id);
          }};
        </script>"""
    assert found(await review_html(page(body, STYLE), **ONLY)) == expected


async def test_a_place_says_what_a_screen_reader_announces_there(review_html):
    body = '<button aria-expanded="false" style="width: 30px; height: 30px"></button>'
    [finding] = (await review_html(page(body), evals=("axe", "placeholders"))).findings
    assert finding.places[0].announced == "no name, button, collapsed"


async def test_a_panel_that_holds_tabs_is_not_taken_for_their_widget(review_html):
    body = f'<div tabindex="0">{tabs()}</div>'
    assert found(await review_html(page(body, STYLE), **ONLY)) == []
