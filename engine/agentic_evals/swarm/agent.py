"""Running one eval on an open tab, so that its crash or its time-out costs nothing else."""

from __future__ import annotations

import asyncio
import threading
from concurrent.futures import Future
from typing import TYPE_CHECKING

from agentic_evals.evals.api import Eval, Note, View
from agentic_evals.model.errors import Problem
from agentic_evals.model.findings import Observation

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


async def run_eval(chosen: Eval, tab: Tab) -> tuple[list[Observation], list[Note]]:
    evidence = {probe: await tab.evidence(probe) for probe in chosen.needs}
    view = View(tab.loaded.url, tab.viewport, evidence)
    seconds = tab.options.timeout
    try:
        results = await asyncio.wait_for(_in_thread(chosen, view), seconds)
    except TimeoutError:
        raise Problem(f"It took more than {seconds:g} s.", "Raise --timeout.") from None
    notes = [result for result in results if isinstance(result, Note)]
    return [result for result in results if not isinstance(result, Note)], notes


def _in_thread(chosen: Eval, view: View) -> asyncio.Future[list[Observation | Note]]:
    """Not in a pool, whose threads would keep the program from ending if an eval hung."""
    future: Future[list[Observation | Note]] = Future()

    def work() -> None:
        if not future.set_running_or_notify_cancel():
            return
        try:
            future.set_result(list(chosen.check(view)))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=work, name=chosen.id, daemon=True).start()
    return asyncio.wrap_future(future)
