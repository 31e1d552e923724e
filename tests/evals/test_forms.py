from tests.support.rules import found
from tests.support.server import page

BODY = """
<p><label for="typo">Email</label><input id="untied" placeholder="you@example.com"></p>
<div><input id="bare" placeholder="Email"></div>
<div><input placeholder="Search"></div>
<p><label for="name">Name</label><input id="name" placeholder="Ada" aria-describedby="tied">
  <small id="tied" class="hint">As on your card</small></p>
<p><label>Town <input placeholder="Leeds"></label></p>
<p><label for="card">Card</label><input id="card"><span id="error" class="field-error">Short</span></p>
<div><b>Gift wrap?</b>
  <label><input id="captioned" type="radio" name="a">Yes</label>
  <label><input type="radio" name="a">No</label></div>
<div><label><input id="plain" type="radio" name="b">Post it</label>
  <label><input type="radio" name="b">Collect it</label></div>
<fieldset><legend>Size</legend><input type="radio" name="c"><input type="radio" name="c"></fieldset>
"""  # noqa: E501


async def test_only_what_is_not_tied_to_its_field_is_reported(review_html):
    assert found(await review_html(page(BODY), evals=("forms",))) == [
        "label-not-tied #untied",
        "message-not-tied #error advice",
        "placeholder-as-label #bare advice",
        "radios-not-grouped #captioned",
        "radios-not-grouped #plain advice",
    ]
