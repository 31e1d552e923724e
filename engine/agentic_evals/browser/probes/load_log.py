"""The errors that the page threw and the requests that failed, up to now."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from agentic_evals.browser.probe import Probe
from agentic_evals.model.evidence import LoadLog

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


async def _gather(tab: Tab) -> LoadLog:
    await tab.traffic.read_answers()
    log = tab.traffic.log()
    # Of a thrown value that is not an Error, the browser passes on only that it is an object.
    unnamed = [error for error in log.errors if (error.name, error.message) == ("", "Object")]
    thrown = await tab.top.world.in_page_world("window.__agenticEvalsThrown") if unnamed else None
    if not (isinstance(thrown, list) and thrown):
        return log
    named = [
        replace(unnamed[min(n, len(unnamed) - 1)], message=str(text))
        for n, text in enumerate(thrown)
    ]
    return replace(log, errors=(*(error for error in log.errors if error not in unnamed), *named))


LOAD_LOG = Probe("the load log", _gather)
