from tests.support.rules import found
from tests.support.server import page


async def test_labels_that_vanish_hide_differ_or_repeat_are_found(review_html):
    body = """
        <form><input id="a" placeholder="Town"><input id="b" placeholder="County">
          <input id="c" placeholder="Country"></form>
        <form><input id="lone" placeholder="Email"></form>
        <form><input type="search" placeholder="Search"></form>
        <form><div><input id="unseen" aria-label="Nickname"></div></form>
        <form><label>Postcode <input id="renamed" aria-label="Zip"></label>
          <label>Street <input aria-label="Street and number"></label></form>
        <form><label>Phone <input></label><label>Phone <input id="twin"></label></form>
        <form><fieldset><legend>Home</legend><label>Phone <input></label></fieldset>
          <fieldset><legend>Work</legend><label>Phone <input></label></fieldset></form>"""
    assert found(await review_html(page(body), evals=("forms",))) == [
        "field-name-mismatch #renamed",
        "label-duplicate #twin",
        "label-not-visible #unseen",
        "placeholder-as-label #a",
        "placeholder-as-label #b",
        "placeholder-as-label #c",
        "placeholder-as-label #lone advice",
    ]


async def test_hints_and_errors_must_be_tied_to_their_fields(review_html):
    body = """<form>
        <div><label for="a">Code</label><input id="a">
          <p id="error" class="error">Too short</p></div>
        <div><label for="b">Note</label><p id="hint" class="hint">For the driver</p>
          <input id="b"></div>
        <div><label for="c">Town</label><input id="c" aria-describedby="tied">
          <p id="tied" class="error">Enter a town</p></div>
        <div><label for="red">Street</label><input id="red" style="border: 2px solid red"></div>
        </form>"""
    assert found(await review_html(page(body), evals=("field-messages",))) == [
        "field-marked-by-colour #red",
        "message-not-tied #error",
        "message-not-tied #hint advice",
    ]


async def test_fields_for_ones_own_details_need_the_right_autocomplete(review_html):
    body = """
        <form><label>Your email <input id="missing"></label>
          <label>Phone <input id="wrong" autocomplete="email"></label>
          <label>Postcode <input autocomplete="postal-code"></label>
          <label>Favourite plant <input></label></form>
        <form><label>Recipient <input></label><label>Email <input></label></form>"""
    assert found(await review_html(page(body), evals=("autofill",))) == [
        "autocomplete-missing #missing",
        "autocomplete-wrong #wrong",
    ]


async def test_fields_of_an_unsuitable_type_are_advice(review_html):
    body = """<form>
        <label>Email <input id="email"></label><label>Phone <input type="tel"></label>
        <label>Password <input id="password"></label>
        <label>New password <input type="password"></label>
        <button id="reset" type="reset">Clear</button></form>"""
    assert found(await review_html(page(body), evals=("input-types",))) == [
        "input-type-mismatch #email advice",
        "password-unmasked #password advice",
        "reset-button #reset advice",
    ]


async def test_fields_that_take_people_elsewhere_or_refuse_a_paste_are_found(review_html, site):
    body = """
        <div><p><select id="jumps" onchange="location = '/' + value">
          <option>a<option>b</select></div>
        <div><p><select id="stays" onchange="this.title = value"><option>a<option>b</select></div>
        <form>Choosing takes you there.
          <select id="warned" onchange="location = '/away'"><option>a<option>b</select></form>
        <form action="/away"><input id="sends" type="radio" onchange="form.submit()"></form>
        <form><input id="hops" maxlength="2" oninput="value[1] && next.focus()"><input id="next">
          <input id="secret" type="password" onpaste="return false">
          <input id="plain" onpaste="return false">
          <input type="password" onpaste="value = event.clipboardData.getData('text');
          return false">
        </form>
        <input id="filter" oninput="tally.textContent = `${value.length} results`">
        <p id="tally">All plants</p>
        <input class="told" oninput="told.value = `${value.length} results`"><output id="told">"""
    assert found(await review_html(page(body), evals=("inputs",))) == [
        "input-changes-context #hops",
        "input-changes-context #jumps",
        "input-changes-context #sends",
        "paste-blocked #plain advice",
        "paste-blocked #secret",
        "status-not-announced #filter",
    ]
    assert set(site.requests) <= {"/", "/favicon.ico"}


def checked_form(name, on_submit, message=""):
    return f"""<form onsubmit="const [field, note] = [this[0], this.querySelector('p')];
        {on_submit}; return false"><div><label for="{name}">Town</label><input id="{name}">
        <p id="{name}-note" class="error" {message}></p></div><button>Send</button></form>"""


async def test_errors_must_be_worded_announced_and_tied(review_html):
    body = (
        checked_form("red", "field.style.borderColor = 'red'")
        + checked_form("vague", "note.textContent = 'Invalid input.'", 'role="alert"')
        + checked_form("quiet", "note.textContent = 'Enter a town'")
        + checked_form("good", "note.textContent = 'Enter your town'", 'role="alert"')
    )
    report = await review_html(page(body), evals=("form-errors",))
    assert found(report) == [
        "error-only-colour #red",
        "error-vague #vague-note",
        "message-not-tied #quiet-note",
        "status-not-announced #quiet-note",
    ]


async def test_trying_forms_sends_nothing(review_html, site):
    body = """
        <form method="post" action="/write" onsubmit="1"><input name="a">
          <button>Send</button></form>
        <form action="/write" onsubmit="1"><input name="a"><button>Send</button></form>
        <form onsubmit="fetch('/write', {method: 'POST'}).catch(() => append('Failed'));
          return false">
          <input><button>Send</button></form>
        <form onsubmit="fetch('/write'); return false"><input><button>Delete</button></form>"""
    assert found(await review_html(page(body), evals=("form-errors",))) == []
    assert "/write" not in site.requests


async def test_labels_and_questions_must_be_tied_to_their_fields(review_html):
    body = """
        <p><label for="typo">Email</label><input id="untied" placeholder="you@example.com"></p>
        <p><label>Town <input placeholder="Leeds"></label></p>
        <div><b>Gift wrap?</b>
          <label><input id="captioned" type="radio" name="a">Yes</label>
          <label><input type="radio" name="a">No</label></div>
        <div><label><input id="plain" type="radio" name="b">Post it</label>
          <label><input type="radio" name="b">Collect it</label></div>
        <fieldset><legend>Size</legend>
          <input type="radio" name="c"><input type="radio" name="c"></fieldset>"""
    assert found(await review_html(page(body), evals=("forms",))) == [
        "choices-not-grouped #captioned",
        "choices-not-grouped #plain advice",
        "label-not-tied #untied",
    ]
