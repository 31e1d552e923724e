"""Keeping the data that a page was given, and giving it to another version of that page."""

from __future__ import annotations

import hashlib
import re
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from playwright.async_api import Error, Page, Route

from agentic_evals.browser.data_requests import Call
from agentic_evals.browser.traffic import DATA
from agentic_evals.model.secrets import scrubbed
from agentic_evals.model.snapshots import RecordedAnswer, Snapshot
from agentic_evals.model.stable import digest
from agentic_evals.model.urls import without_origin

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_LARGEST_STORED = 1_000_000
_NAMES_A_SECRET = re.compile(
    r'"[\w-]*(token|secret|passw(or)?d|(api|private)[_-]?key|csrf|jwt|session_?id|credential)'
    r'[\w-]*"\s*:\s*["{[]',
    re.IGNORECASE,
)


async def answers_of(tab: Tab, with_bodies: bool) -> dict[str, RecordedAnswer]:
    """An answer that holds a secret is left out, so it is neither stored nor played back."""
    access, answers = tab.access, {}
    for call, recording in await tab.traffic.answers():
        if not recording:
            continue
        text = recording.body.decode(errors="replace")
        if _NAMES_A_SECRET.search(text) or scrubbed(text, access.secrets) != text:
            continue
        is_text = "\ufffd" not in text and len(text) <= _LARGEST_STORED
        answers[_key(call, tab.loaded.url)] = RecordedAnswer(
            digest=hashlib.sha256(recording.body).hexdigest()[:12],
            status=recording.status,
            content_type=recording.headers.get("content-type", ""),
            # What a mask hides on the page is in its data too.
            body=text if with_bodies and is_text and not access.mask else None,
        )
    return answers


async def play_back(page: Page, url: str, then: Snapshot) -> None:
    """Give a blank tab the data and the time of a snapshot."""

    async def answer(route: Route) -> None:
        request = route.request
        recorded = then.answers.get(_key(Call.of(request), url))
        with suppress(Error):
            if recorded and recorded.body is not None and request.resource_type in DATA:
                status, kind = recorded.status, recorded.content_type
                await route.fulfill(status=status, content_type=kind, body=recorded.body)
            else:
                await route.fallback()

    await page.route("**/*", answer)
    milliseconds = round((then.at - time.time()) * 1000)
    await page.context.add_init_script(
        f'dispatchEvent(new CustomEvent("agentic-evals:shift-clock", {{detail: {milliseconds}}}))'
    )


def _key(call: Call, page_url: str) -> str:
    """The two versions are served on different ports."""
    method, url, body = call.key
    return digest(method, without_origin(url, page_url), body)
