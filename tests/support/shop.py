"""A small page for judges, and the claims that scripted ones make of it."""

from tests.support.server import page

JUDGE = ("content-copy-judge",)
BUTTON = '<button style="color:#fff;background:#1d4433;width:160px;height:48px">Proceed</button>'
LEAD = '<p style="color:#222222;font-size:18px">Plants are sent on <b>Mondays</b> and Fridays.</p>'
PICTURE = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'%3E"
    "%3Ccircle cx='1' cy='1' r='1' fill='red'/%3E%3C/svg%3E"
)
SHOP = page(LEAD + BUTTON)
FAULTY = page(LEAD + BUTTON + '<img src="data:image/gif;base64,R0lGODlhAQABAAAAACw=" width="40">')


def vague_button(call, **more):
    claim = {"ref": call.ref("Proceed"), "quote": "Proceed", "title": "The button is vague"}
    return claim | more


def small_button(call, **more):
    """One that a measurement confirms."""
    claim = {"ref": call.ref("Proceed"), "title": "The button is too short", "severity": "serious"}
    return claim | {"measurements": [{"of": "height", "value": "48px"}]} | more


def judged(findings):
    return [finding for finding in findings if finding.basis == "judged"]


def measured(findings):
    return [finding for finding in findings if finding.basis == "measured"]
