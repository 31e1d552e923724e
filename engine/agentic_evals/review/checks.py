"""Running one eval, so that its crash or its time-out costs nothing else."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from agentic_evals.browser.probes.passages import PASSAGES
from agentic_evals.browser.probes.text_colours import TEXT_COLOURS
from agentic_evals.evals.api import Eval, InState, Result, View
from agentic_evals.evals.files import Files
from agentic_evals.judging.shown import prose_of
from agentic_evals.model.dom import Element
from agentic_evals.model.errors import Crashed, Problem, summarise
from agentic_evals.model.observations import Note, Observation, Question
from agentic_evals.review.view import ViewRecord

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

Value = TypeVar("Value")

_SECONDS_TO_END = 5


async def run_eval(chosen: Eval, tab: Tab) -> tuple[list[Observation], list[InState], list[Note]]:
    results = await _results(chosen, tab)

    def wanted(found: Iterable[Result]) -> list[Observation]:
        observations = (each for each in found if isinstance(each, Observation))
        return [each for each in observations if tab.options.checks(each.rule.id, each.rule.level)]

    states = [InState(r.state, wanted(r.observations)) for r in results if isinstance(r, InState)]
    return wanted(results), states, [result for result in results if isinstance(result, Note)]


async def brief(chosen: Eval, tab: Tab, view: ViewRecord) -> None:
    """Take what a judged eval needs of the tab, which closes before the model is asked."""
    await read_text(tab, view)
    questions = (each for each in await _results(chosen, tab) if isinstance(each, Question))
    view.questions[chosen.id] = [
        q for q in questions if tab.options.checks(q.rule.id, q.rule.level)
    ]


async def read_text(tab: Tab, view: ViewRecord) -> None:
    view.prose = view.prose or prose_of((await tab.evidence(PASSAGES)).all)
    view.colours = await tab.evidence(TEXT_COLOURS)


async def _results(chosen: Eval, tab: Tab) -> list[Result]:
    """Of the page, and of its frames if the eval's probes see one document at a time."""
    results = await _in_document(chosen, tab)
    frames = tab.frames if any(probe.in_frames for probe in chosen.needs) else []
    for number, inner in enumerate(frames, 1):
        assert inner.top.owner
        try:
            found = await _in_document(chosen, inner)
        except Crashed:
            raise
        except Exception as error:
            found = [Note(f"In {inner.top.owner.label}: {summarise(error)}", partial=True)]
        results += _within(inner.top.owner, number, found, results)
    return [*results, *tab.notes_on(chosen.needs)]


def _within(frame: Element, number: int, found: list[Result], known: list[Result]) -> list[Result]:
    """Those of a frame's results that are about it, and that the page's did not have."""
    told = {
        (each.rule.id, each.element) for each in known if isinstance(each, Observation | Question)
    }
    own: list[Result] = []
    for each in found:
        if isinstance(each, InState):
            state = replace(each.state, name=f"{each.state.name} in frame {number}")
            own.append(replace(each, state=state))
        elif isinstance(each, Observation | Question):
            is_inside = each.element and each.element.frame is frame
            own += [each] if is_inside and (each.rule.id, each.element) not in told else []
        elif each not in known:
            own.append(each)
    return own


async def _in_document(chosen: Eval, tab: Tab) -> list[Result]:
    evidence = {probe: await tab.evidence(probe) for probe in chosen.needs}
    view = View(tab.loaded.url, tab.viewport, tab.options.level, evidence)
    seconds = tab.options.timeout
    try:
        return await asyncio.wait_for(_in_thread(lambda: list(chosen.check(view))), seconds)
    except TimeoutError:
        raise Problem(f"It took more than {seconds:g} s.", "Raise --timeout.") from None


async def reevaluate(
    chosen: Eval, tab: Tab, observations: list[Observation], announce: Callable[[int], None]
) -> list[Observation]:
    """Confirm, withdraw or leave unsure each severe observation that has a closer look."""
    observations = list(observations)
    for recheck in chosen.rechecks:
        doubts = {
            index: each.element
            for index, each in enumerate(observations)
            if each.element and each.verdict == "unsure" and each.rule.id in recheck.rules
            if each.rule.severity in ("critical", "serious")
        }
        if doubts:
            announce(len(doubts))
            evidence = await tab.once(recheck.probe(list(dict.fromkeys(doubts.values()))))
            for index, element in doubts.items():
                observations[index] = recheck.decide(observations[index], evidence.get(element))
    return observations


async def stoppably(files: Files, work: Callable[[], Value]) -> Value:
    """If this is cancelled, the programs that the work started are ended first."""
    future = _in_thread(work)
    try:
        return await asyncio.shield(future)
    except asyncio.CancelledError:
        files.stop()
        with suppress(Exception):
            await asyncio.wait_for(future, _SECONDS_TO_END)
        raise


def _in_thread(job: Callable[[], Value]) -> asyncio.Future[Value]:
    """Not in a pool, whose threads would keep the program from ending if an eval hung."""
    future: Future[Value] = Future()

    def work() -> None:
        if not future.set_running_or_notify_cancel():
            return
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return asyncio.wrap_future(future)
