from tests.support.rules import found
from tests.support.server import page

SCRIPT = """<style>.on {background: #036; color: #fff} .floats {position: absolute}</style><script>
    const fold = (button) => button.nextElementSibling.toggleAttribute("hidden");
    const tell = (button) => button.ariaExpanded = !fold(button);
    const say = (button, words) => button.nextElementSibling.textContent = words;
    </script>"""


async def test_controls_must_expose_their_state(review_html):
    body = """
        <div><button id="mute" onclick="fold(this)">Sizes</button><p hidden>Small</p></div>
        <div><button id="stale" aria-expanded="false" onclick="fold(this)">Care</button>
          <p hidden>Water</p></div>
        <div><button id="a" aria-expanded="false" onclick="tell(this)">Soil</button>
          <p hidden>Peat</p></div>
        <div><button id="b" onclick="textContent = fold(this) ? 'Show' : 'Hide'">Show</button>
          <p hidden>Light</p></div>
        <details><summary>Pots</summary>Clay</details>
        <button id="toggle" onclick="classList.toggle('on')">Bold</button>
        <button id="c" aria-pressed="false"
          onclick="ariaPressed = classList.toggle('on')">It</button>
        <div><button id="menu" aria-expanded="false" onclick="tell(this)">Menu</button>
          <p class="floats" hidden><a href="/">Home</a></p></div>
        <div><button id="deaf" aria-expanded="false" onclick="tell(this)">Actions</button>
          <p role="menu" hidden><b role="menuitem">Archive</b></p></div>"""
    assert found(await review_html(page(body, SCRIPT), evals=("widgets",))) == [
        "menu-ignores-escape #menu advice",
        "pointer-only #deaf",
        "state-not-exposed #mute",
        "state-not-exposed #toggle",
        "state-stale #stale",
    ]


async def test_status_messages_must_be_announced_and_stay(review_html):
    body = """
        <div><button id="quiet" onclick="say(this, 'Added to basket')">Add</button><p></p></div>
        <div><button id="a" onclick="say(this, 'Saved')">Save</button><p role="status"></p></div>
        <div><button id="brief" onclick="say(this, 'Your code is 4821');
          setTimeout(say, 5000, this, '')">Code</button><p role="status"></p></div>
        <div><button id="b" onclick="fetch('/', {method: 'POST'}).catch(() => say(this, 'Failed'))">
          Send</button><p></p></div>"""
    assert found(await review_html(page(body, SCRIPT), evals=("widgets",))) == [
        "message-vanishes #brief",
        "status-not-announced #quiet",
    ]


async def test_what_opens_is_reviewed_in_its_own_state(review_html):
    body = """<img src="data:," id="at-rest">
        <button onclick="box.showModal()">Sign up</button>
        <dialog id="box" aria-label="Sign up"><input id="bare"><label>Town <input></label>
          <p id="leak">[object Object]</p></dialog>"""
    report = await review_html(page(body), evals=("revealed",))
    assert found(report) == ["label #bare", "leaked-value #leak"]
    place = report.findings[0].places[0]
    assert place.state == 'after pressing "Sign up"'
    assert place.outline


async def test_buttons_with_one_name_are_numbered_and_tried_while_they_show_something_new(
    review_html,
):
    row = '<div><button onclick="fold(this)">More</button><p hidden>{}</p></div>'
    insides = ["Plain", "Plain", "<b>Bold</b>", "Plain", "Plain", "<i>Last</i>"]
    report = await review_html(page("".join(map(row.format, insides)), SCRIPT), evals=("revealed",))
    states = [f'after pressing "More"{number}' for number in ("", " (3)")]
    assert {row.state for row in report.coverage} == {None, *states}
