"""The errors that the page threw and the requests that failed, up to now."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agentic_evals.browser.probe import Probe
from agentic_evals.model.evidence import LoadLog

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


async def _gather(tab: Tab) -> LoadLog:
    return tab.traffic.log()


LOAD_LOG = Probe("the load log", _gather)
