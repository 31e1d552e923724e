"""Reading a run's remedies from its gaps, as the code that writes those words them."""

from agentic_evals.browser.recovery import blocked_gap
from agentic_evals.browser.request_guard import Stop
from agentic_evals.model import remedies
from agentic_evals.services.remedies import remedies_for
from tests.support.data import ORIGIN, at_deliberate


def offered(*notes):
    """For a check whose notes are these."""
    wizard = at_deliberate()
    row = wizard.report.coverage[0].model_copy(
        update={"reason": " ".join(notes), "url": wizard.plan.pages[0].url}
    )
    report = wizard.report.model_copy(update={"coverage": (row,)})
    found = remedies_for(report, wizard.plan, wizard.project)
    return {kind: each.choices for kind, each in found.items()}


def test_each_of_a_checks_notes_names_only_its_own_requests():
    assert offered(
        blocked_gap("Chat was not seen, since", [Stop("a message to /chat", True)]).text,
        blocked_gap("Sums was not seen, since", [Stop("POST /api/sums", True)]).text,
        blocked_gap("Rows was not seen, since", [Stop("POST /api/17/rows", True)]).text,
        "1 frame not read: /advert.",
        "Left out" + remedies.ALLOW_LINKS % "/approve, /send and 2 more",
    ) == {"allow": ["/approve", "/send", "POST /api/sums", "POST /api/*/rows"]}


def test_a_walls_buttons_end_where_its_note_does():
    wall = remedies.NAME_BUTTON_AMONG % 'Go to shop.example", "Stay'
    assert offered(wall, 'The page removes "Offer".') == {"dismiss": ["Go to shop.example", "Stay"]}


def test_a_page_that_mentions_a_flag_brings_no_key():
    assert offered('It shows an error instead: "Now pass --insecure and raise --timeout".') == {}


def test_the_login_is_offered_only_to_another_port_of_the_pages_own_host():
    beside = f"{ORIGIN.rpartition(':')[0]}:9"
    refused = f"{ORIGIN}/api/me, https://elsewhere.example/api, {beside}/api/me and 2 more"
    assert offered(remedies.ANSWERED_401 % refused)["origins"] == [beside]
    assert offered(remedies.ANSWERED_401 % f"{ORIGIN}/api/me") == {"sign in": [], "signed in": []}
    assert offered(remedies.SOCKET_REFUSED % beside) == {"origins": [beside]}
