"""Why a page cannot be reviewed, in words that tell the user what to do."""

import re
from urllib.parse import urlsplit

from playwright.async_api import Response

from agentic_evals.model.errors import NotReviewed
from agentic_evals.model.urls import route_of

_HTML = ("text/html", "application/xhtml+xml", "image/svg+xml", "")
_SIGN_IN = re.compile(r"log-?_?(in|on)|sign-?_?(in|on|up)|auth|sso|register|password", re.I)
_SIGN_IN_ROUTE = re.compile(r"^[^?]*/(log[-_]?in|sign[-_]?in|sso|authorize)\b", re.I)
_NO_SIGN_IN = "Name a page that needs no sign-in."
_NETWORK_ERRORS = (
    (
        "CONNECTION_REFUSED",
        "Nothing is listening at {host}.",
        "Start the server, or check the port.",
    ),
    ("NAME_NOT_RESOLVED", "The host {host} was not found.", "Check its spelling, and the network."),
    ("CERT_", "The certificate of {host} is not trusted.", "If you trust it, pass --insecure."),
    ("SSL_", "{host} does not speak HTTPS as expected.", "Try it with http://."),
    ("TOO_MANY_REDIRECTS", "The page redirects in a loop.", "Check the server's redirects."),
    ("UNSAFE_PORT", "Browsers refuse the port of {host}.", "Serve the page on another port."),
    ("INVALID_AUTH", "The page asks for a sign-in.", _NO_SIGN_IN),
    ("ABORTED", "The address gave no page to show.", "Name the URL of an HTML page."),
)


def check_response(response: Response | None) -> None:
    if response is None:
        return
    status = response.status
    if status in (401, 403):
        raise NotReviewed(f"The server answered {status}: access is refused.", _NO_SIGN_IN, status)
    if status >= 400:
        remedy = "Look at the server's log." if status >= 500 else "Check the address."
        answer = f"{status} {response.status_text}".strip()
        raise NotReviewed(f"The server answered {answer}.", remedy, status)
    kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    if status < 300 and kind not in _HTML:
        name = "a PDF" if kind == "application/pdf" else kind
        raise NotReviewed(f"This is {name}, not a web page.", "Name an HTML page.", status)


def failed_navigation(message: str, url: str) -> NotReviewed:
    host = urlsplit(url).netloc
    if "Download is starting" in message:
        return NotReviewed("This is a download, not a web page.", "Name an HTML page.")
    code = re.search(r"ERR_\w+", message)
    for fragment, text, remedy in _NETWORK_ERRORS:
        if code and fragment in code[0]:
            return NotReviewed(text.format(host=host), remedy)
    cause = code[0] if code else message.partition("\n")[0]
    return NotReviewed(
        f"{host} could not be loaded ({cause}).", "Check that it opens in a browser."
    )


def blocked_redirect(url: str) -> NotReviewed:
    return NotReviewed(
        f"The page redirects to {urlsplit(url).netloc}, which --block-external forbids.",
        "Name that address as the target.",
    )


def check_sign_in(asked: str, final: str, asks_password: bool) -> None:
    """Refuse a sign-in page if we were sent there from another."""
    route = route_of(final)
    is_sign_in = _SIGN_IN_ROUTE.search(route) or (asks_password and _SIGN_IN.search(final))
    if is_sign_in and route_of(asked) != route and not _SIGN_IN.search(route_of(asked)):
        raise NotReviewed(f"It sent us to a sign-in form at {route}.", _NO_SIGN_IN)
