"""Why a page cannot be reviewed, in words that tell the user what to do."""

import re
from urllib.parse import urlsplit

from playwright.async_api import Response

from agentic_evals.browser.walls import LET_US_IN, Walls
from agentic_evals.model.errors import NoPage, NotReviewed
from agentic_evals.model.remedies import ACCEPT_CERTIFICATE

_HTML = ("text/html", "application/xhtml+xml", "image/svg+xml", "")
_BASIC_AUTH = "Pass the right ones with --basic-auth, or set login.basicAuth in .evals/config.json."
_SEE_THE_LOG = "Look at the server's log. If the review starts it, start it yourself to see that."
_NETWORK_ERRORS = (
    (
        "CONNECTION_REFUSED",
        "Nothing is listening at {host}.",
        "Start the server, or check the port.",
    ),
    ("NAME_NOT_RESOLVED", "The host {host} was not found.", "Check its spelling, and the network."),
    ("CERT_", "The certificate of {host} is not trusted.", ACCEPT_CERTIFICATE),
    ("SSL_", "{host} does not speak HTTPS as expected.", "Try it with http://."),
    ("TOO_MANY_REDIRECTS", "The page redirects in a loop.", "Check the server's redirects."),
    ("UNSAFE_PORT", "Browsers refuse the port of {host}.", "Serve the page on another port."),
    ("INVALID_AUTH", "The page asks for a user and a password.", _BASIC_AUTH),
)


def check_response(response: Response | None, walls: Walls) -> None:
    if response is None:
        return
    status = response.status
    if response.headers.get("cf-mitigated") == "challenge":
        raise NotReviewed("A bot challenge stands in front of the page.", LET_US_IN, status)
    if status in (401, 403):
        message = f"The server answered {status}: access is refused."
        if response.headers.get("www-authenticate", "").lower().startswith("basic"):
            raise NotReviewed(message, _BASIC_AUTH, status)
        raise walls.signed_out(message, response.url, status)
    if status >= 400:
        remedy = _SEE_THE_LOG if status >= 500 else "Check the address."
        answer = f"{status} {response.status_text}".strip()
        raise (NoPage if status in (404, 405, 410) else NotReviewed)(
            f"The server answered {answer}.", remedy, status
        )
    kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    if status < 300 and kind not in _HTML:
        name = "a PDF" if kind == "application/pdf" else kind
        refusal = NoPage(f"This is {name}, not a web page.", "Name an HTML page.", status)
        refusal.may_be_sitemap = kind.endswith(("xml", "gzip", "text/plain"))
        raise refusal


def failed_navigation(message: str, url: str) -> NotReviewed:
    host = urlsplit(url).netloc
    if "Download is starting" in message:
        return NoPage("This is a download, not a web page.", "Name an HTML page.")
    if "BLOCKED_BY_CLIENT" in message or "ERR_ABORTED" in message:
        return NoPage("The address gave no page to show.", "Name the URL of an HTML page.")
    code = re.search(r"ERR_\w+", message)
    for fragment, text, remedy in _NETWORK_ERRORS:
        if code and fragment in code[0]:
            return NotReviewed(text.format(host=host), remedy)
    cause = code[0] if code else message.partition("\n")[0]
    return NotReviewed(
        f"{host} could not be loaded ({cause}).", "Check that it opens in a browser."
    )


def blocked_redirect(url: str) -> NotReviewed:
    return NoPage(
        f"The page redirects to {urlsplit(url).netloc}, which --block-external forbids.",
        "Name that address as the target.",
    )
