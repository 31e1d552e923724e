from tests.support.rules import found
from tests.support.server import page

STYLE = "<style>.cover {position: fixed; inset: 0; background: #fff}</style>"
BODY = """
<button onclick="native.showModal()">Native</button>
<button id="behind" onclick="one.hidden = false">Stays behind</button>
<button id="leaky" onclick="two.hidden = false; two.firstChild.focus()">Leaks</button>
<button id="stuck" onclick="three.hidden = false">Cannot be left</button>
<button class="danger" onclick="fetch('/touched')">Delete all</button>
<form action="/touched"><button>Send</button></form>
<a href="/">Last</a>
<dialog id="native"><form method="dialog"><button>Close</button></form></dialog>
<div id="one" class="cover" hidden><button onclick="one.hidden = true">Close</button></div>
<div id="three" class="cover" role="dialog" hidden><b onclick="three.hidden = true">Close</b></div>
<div id="two" class="cover" role="dialog" hidden
  onkeydown="event.key === 'Escape' && (hidden = true)"><button>Close</button></div>
"""


async def test_each_fault_of_a_dialog_is_found_and_harmful_buttons_are_left_alone(
    review_html, site
):
    report = await review_html(page(BODY, STYLE), evals=("dialogs",))
    assert found(report) == [
        "dialog-focus-leaks #leaky",
        "dialog-focus-not-moved #behind",
        "dialog-focus-not-returned #leaky",
        "dialog-ignores-escape #behind advice",
        "dialog-role-missing #behind",
        "keyboard-trap #stuck",
    ]
    assert "/touched" not in site.requests
