"""Uncaught errors, and resources that failed to load."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import urljoin, urlsplit

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.load_log import LOAD_LOG
from agentic_evals.evals.api import View, measured
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import FailedRequest, LoadLog, ScriptError
from agentic_evals.model.observations import Note, Observation, Rule
from agentic_evals.model.stable import stable_text, stable_url
from agentic_evals.model.text import shorten, some_of
from agentic_evals.model.urls import host_of, without_origin

UNCAUGHT = Rule(
    id="uncaught-error",
    title="A script throws an error",
    why="The script stops where it throws, so whatever it had yet to set up does not work.",
    severity="serious",
    effort="medium",
    test="An exception or a rejected promise that nothing handled while the page loaded, or "
    "when a control was used.",
)
FAILED = Rule(
    id="failed-resource",
    title="A resource fails to load",
    why="People get a page with a part missing: a picture, its styles, its data or its behaviour.",
    severity="moderate",
    test="A request that failed or got a status of 400 or above, a GraphQL answer with errors, "
    "or a web page in place of a file or of data. Scripts and stylesheets are serious, and the "
    "app's own data is critical. "
    "An API's refusal, such as a 401, and another host that gives no answer are unsure.",
)

_NOUNS = {
    "document": "A frame",
    "fetch": "A request for data",
    "font": "A font",
    "image": "An image",
    "media": "A video or sound",
    "script": "A script",
    "stylesheet": "A stylesheet",
    "xhr": "A request for data",
}
_NETWORK_ERROR = re.compile(r"fetch|network|XMLHttpRequest|socket|load(ing)? (of|failed)", re.I)
_ERROR_CODE = re.compile(
    r"(?i:error|code|invariant|errors/|error-reference/#\w+-)[ :=#]*(\d{1,5})\b"
    r"|\b([A-Z]{1,4}-?\d{3,5})\b"
)
_MISSING_CODE = re.compile(
    r"not defined|not a (function|constructor)|requires?\b|not loaded|missing", re.I
)


@measured(
    agent="performance-perception",
    needs=[LOAD_LOG, DOM],
    rules=[UNCAUGHT, FAILED],
    _failed_data_rule=FAILED,
    _reads_names=False,
)
def page_errors(view: View) -> Iterator[Observation | Note]:
    """Uncaught errors, and resources that fail to load."""
    log = view[LOAD_LOG]
    ours = [error for error in log.errors if _follows_from_blocking(error, log)]
    if ours:
        thrown = some_of(shorten(error.message, 80) for error in ours)
        yield Note(f"Errors that blocking may have caused were left out: {thrown}.")
    for error in log.errors:
        if error not in ours:
            observation = _uncaught(error, view.url)
            lacks_script = any(request.kind == "script" for request in log.blocked)
            may_be_ours = lacks_script and "of undefined" in error.message
            yield replace(observation, verdict="unsure") if may_be_ours else observation
    if log.failed:
        users = _elements_by_url(view)
        for request in log.failed:
            yield _failed(request, users.get(request.url), view.url)


def _follows_from_blocking(error: ScriptError, log: LoadLog) -> bool:
    kinds = {request.kind for request in log.blocked}
    if kinds & {"script", "fetch", "xhr"} and _NETWORK_ERROR.search(error.message):
        return True
    return "script" in kinds and bool(_MISSING_CODE.search(error.message))


def _uncaught(error: ScriptError, page_url: str) -> Observation:
    thrown = without_origin(": ".join(filter(None, (error.name, error.message))), page_url)
    thrown = shorten(thrown, 300) or "an empty value"
    source = without_origin(error.source, page_url)
    return Observation(
        rule=UNCAUGHT,
        subject=stable_text(thrown),
        variant=" ".join("".join(each) for each in _ERROR_CODE.findall(thrown)),
        cause=f"the error {stable_text(thrown)}",
        title=shorten(f"Uncaught {thrown}", 110),
        detail=f"{source or 'A script'} threw {thrown}",
        fix=f"Fix the code at {source}, or handle the case in which it throws."
        if source
        else "Find the throw with the browser's Pause on uncaught exceptions, and handle it.",
    )


def _failed(request: FailedRequest, element: Element | None, page_url: str) -> Observation:
    shown = shorten(without_origin(request.url, page_url), 200)
    noun = _NOUNS.get(request.kind, "A resource")
    answer = request.answer
    is_for_data = request.kind in ("fetch", "xhr")
    is_fallback = (request.status or 400) < 400 and not is_for_data
    is_missing = is_fallback or request.status in (404, 410)
    # An API may refuse a visitor on purpose, and another host may be out of this machine's reach.
    is_refusal = is_for_data and 0 < (request.status or 0) < 500 and not is_missing
    is_unreachable = host_of(request.url) != host_of(page_url) and not request.status
    is_unsure = not request.is_data and (is_refusal or (is_unreachable and "BLOCKED" not in answer))
    severity = "serious" if request.kind in ("script", "stylesheet") else FAILED.severity
    folder = posixpath.dirname(stable_url(request.url, page_url))
    shown = f"{shown} ({request.operation})" if request.operation else shown
    user = element.label if element else "the code that asks for it"
    return Observation(
        rule=FAILED.model_copy(update={"severity": "critical" if request.is_data else severity}),
        element=element,
        verdict="unsure" if is_unsure else "violation",
        subject=f"{stable_url(request.url, page_url)} {request.operation}".strip(),
        variant=f"{request.status // 100}xx" if request.status else "",
        cause=f"a failing {request.kind} under {folder}",
        title=f"{noun} fails to load ({answer})",
        detail=f"{shown} answered {answer}." if request.status else f"{shown} failed: {answer}.",
        fix=f"Put the file at {shown}, or correct the address in {user}."
        if is_missing
        else f"Make {shown} answer, or remove it from {user}.",
    )


def _elements_by_url(view: View) -> dict[str, Element]:
    found: dict[str, Element] = {}
    for element in view[DOM].elements:
        for name in ("href",) if element.tag == "link" else ("src", "poster", "data"):
            reference = element.attributes.get(name)
            if reference and _is_url(reference):
                found.setdefault(urljoin(view.url, reference).replace(" ", "%20"), element)
    return found


def _is_url(reference: str) -> bool:
    try:
        urlsplit(reference)
    except ValueError:
        return False
    return True
