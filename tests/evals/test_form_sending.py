import pytest

from tests.support.markup import faint
from tests.support.server import page
from tests.support.states import found_in, states

FORM = """<form id="form"><label>Email <input type="email" name="email" required></label>
    <button id="go">Send</button><p id="told" {live}></p></form><script>
    let isBusy = false;
    form.onsubmit = async (event) => {{
      event.preventDefault();
      {before}
      const reply = await fetch('/api/messages', {{method: 'POST', body: form.email.value{more}}});
      isBusy = false;
      {after}
    }}</script>"""
GOOD = {
    "live": 'role="status"',
    "before": "if (isBusy) return; isBusy = true; told.textContent = 'Sending…'",
    "more": "",
    "after": "told.textContent = reply.ok ? 'Sent' : 'It could not be sent'",
}
SHOWS_WAITING = "told.textContent = 'Sending…'"


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        ({"before": SHOWS_WAITING}, ["double-submit #go"]),
        ({"before": SHOWS_WAITING, "more": ", headers: {'Idempotency-Key': 'a'}"}, []),
        ({"before": "if (isBusy) return; isBusy = true"}, ["waiting-not-shown #go (advice)"]),
        ({"after": "told.textContent = ''"}, ["failure-not-shown #go"]),
        ({"live": ""}, ["status-not-announced #go"]),
    ],
)
async def test_a_write_is_held_and_failed_and_never_reaches_the_server(
    review_html, site, changes, expected
):
    report = await review_html(page(FORM.format(**GOOD | changes)), evals=("form-sending",))
    assert found_in(report) == expected
    assert "/api/messages" not in site.requests


@pytest.mark.parametrize(
    "send",
    [
        "fetch('/join?who=' + form.email.value)",
        "document.head.append(Object.assign(document.createElement('script'), "
        "{src: '/join?who=' + encodeURIComponent(form.email.value)}))",
        "navigator.sendBeacon('/join', form.email.value)",
        "form.submit()",
    ],
    ids=["a GET", "a script", "a beacon", "a navigation"],
)
async def test_no_other_way_of_sending_a_form_reaches_the_server(review_html, site, send):
    html = page(
        f"""<form id="form" action="/join"><input type="email" name="email" aria-label="Email">
        <button>Join</button></form><script>form.onsubmit = (event) => {{
          event.preventDefault(); if (form.email.value) {send} }}</script>"""
    )
    report = await review_html(html, evals=("form-sending",))
    assert report.complete
    assert "/join" not in site.requests


@pytest.mark.slow
async def test_plausible_values_reach_the_next_step_of_a_form_that_has_no_form_tag(review_html):
    html = page(
        """<div id="one"><label>Email <input id="email" type="email"></label>
          <label>Quantity <input id="many" inputmode="numeric"></label><p id="why" role="alert"></p>
          <button onclick="next()">Next</button></div>
        <div id="two" hidden><input id="bare"></div><script>function next() {
          if (!email.value.includes('@') || !(many.value > 0))
            why.textContent = 'Give an email and a quantity';
          else { one.hidden = true; two.hidden = false; bare.focus() }
        }</script>"""
    )
    report = await review_html(html, evals=("form-errors", "axe"))
    assert found_in(report) == ["label #bare after filling in form 1"]
    assert "after sending form 1 empty" in states(report)


@pytest.mark.slow
async def test_a_later_step_cannot_send_what_was_typed_either(review_html, site):
    html = page(
        """<form id="one" onsubmit="hidden = true; two.hidden = false; return false">
          <input id="email" type="email" aria-label="Email" required><button>Next</button></form>
        <p id="two" hidden>
          <button onclick="fetch('/join?who=' + email.value)">Finish</button></p>"""
    )
    report = await review_html(html, preset="a11y-focus")
    assert "after filling in form 1" in states(report)
    assert "/join" not in site.requests


async def test_a_search_with_no_results_is_a_state(review_html):
    html = page(
        f"""<input type="search" aria-label="Find" oninput="clearTimeout(window.wait);
          wait = setTimeout(() => none.hidden = !value, 800)">
        <div id="none" hidden>{faint("Nothing matches")}</div>"""
    )
    assert found_in(await review_html(html, evals=("revealed",))) == [
        "color-contrast p.caption after a search with no results"
    ]
