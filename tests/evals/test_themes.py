import pytest

from tests.support.server import page
from tests.support.states import found_in

STYLE = """<style>.dark, [data-theme=dark] {background: #111; color: #eee} #note {color: #444}
    .always {color: #aaa; background: #fff}</style>"""
TEXT = '<p id="note">A note</p><p class="always">Always faint</p>'
TOGGLE = "document.documentElement.classList.toggle('dark')"


@pytest.mark.parametrize(
    "switch",
    [
        f'<button onclick="{TOGGLE}" aria-label="Appearance">*</button>',
        f'<label><input type="checkbox" onchange="{TOGGLE}"> Dark mode</label>',
        """<select aria-label="Theme" onchange="document.body.dataset.theme = value">
          <option value="light">Light<option value="dark">Dark</select>""",
        f"""<button onclick="menu.hidden = !menu.hidden">Account</button>
          <div id="menu" role="menu" hidden><button role="menuitem">Profile</button>
          <button role="menuitem" onclick="{TOGGLE}; menu.hidden = true">Dark</button></div>""",
    ],
    ids=["a button", "a checkbox", "a list", "a menu"],
)
async def test_the_apps_own_theme_is_found_and_only_what_it_changes_is_reported(
    review_html, switch
):
    report = await review_html(page(switch + TEXT, STYLE), evals=("dark-mode",))
    assert found_in(report) == ["color-contrast #note in the dark theme"]
    assert report.findings[0].title.endswith("in dark mode")


async def test_a_dark_theme_with_no_switch_is_said_to_be_unseen(review_html):
    report = await review_html(page(TEXT, STYLE), evals=("dark-mode",))
    assert "No dark theme was reviewed: its styles have .dark" in report.remarks()[0]


async def test_a_control_that_only_a_background_draws_is_lost_in_forced_colours(review_html):
    style = "<style>button {width: 40px; height: 24px; border: 0; background: #036}</style>"
    body = """<button id="lost" role="switch"></button> <button>On</button>
        <button role="checkbox" style="border: 1px solid transparent"></button>"""
    report = await review_html(page(body, style), evals=("forced-colours",))
    assert found_in(report) == ["lost-in-forced-colours #lost (advice)"]


async def test_a_theme_that_no_second_press_undoes_is_not_left_on_for_other_states(review_html):
    style = "<style>.pale p {color: #bbb}</style>"
    body = """<button onclick="document.body.classList.add('pale')">Pale</button>
        <p>One</p><p>Two</p><p>Three</p><p>Four</p><p>Five</p>
        <button onclick="more.hidden = !more.hidden">More</button><p id="more" hidden>Six</p>"""
    report = await review_html(page(body, style), evals=("dark-mode", "revealed"))
    assert {p.state for f in report.findings for p in f.places} == {'in the theme "Pale"'}
