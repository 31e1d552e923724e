"""Loading a page again with each kind of trouble in each of its requests for data."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from agentic_evals.browser import timers
from agentic_evals.browser.data_requests import Call
from agentic_evals.browser.probes.load_log import LOAD_LOG
from agentic_evals.browser.probes.troubles import TROUBLE, Difference, Troubled, words_of
from agentic_evals.browser.stubs import Stub
from agentic_evals.model.errors import SignedOut
from agentic_evals.model.flows import FlowStep, Trouble
from agentic_evals.model.observations import Note
from agentic_evals.model.routes import pattern_of
from agentic_evals.model.states import State, StateKind
from agentic_evals.model.traits import clue
from agentic_evals.model.troubles import LONG_TEXT, emptied, lengthened, texts_in
from agentic_evals.model.urls import path_of
from agentic_evals.review.explore.explorer import Explorer, Node

MAX_REQUESTS = 8
_MAX_TIMERS = 10
_LONGEST_RETRY_SECONDS = 60
_LONGEST_WAIT_SECONDS = 300
_SHORTEST_TELLING_TEXT = 4
_OF_THE_BUILD = re.compile(r"/(locales?|i18n|lang|translations?|_next|_nuxt|__\w+)/|manifest", re.I)
_NAMES: dict[Trouble, tuple[str, str]] = {
    "error": ("when {} fails", "Answer {} with a 500, and load the page."),
    "no answer": ("while {} has no answer", "Hold back the answer to {}, and load the page."),
    "empty": ("when {} is empty", "Answer {} with an empty list, and load the page."),
    "long text": ("when {} has long text", "Answer {} with very long names, and load the page."),
}


@dataclass
class _Request:
    call: Call
    data: Any
    shown: set[str]
    """Those of its texts that the page has."""
    has_failed: bool
    when_empty: frozenset[str] = frozenset()
    matters: bool = True

    @property
    def name(self) -> str:
        return pattern_of(self.call.name)

    def suits(self, trouble: Trouble) -> bool:
        if self.has_failed or trouble == "error":
            return trouble == "error"
        if trouble == "empty":
            return bool(emptied(self.data) != self.data)
        if trouble == "long text":
            return not self.shown <= set(texts_in(lengthened(self.data)))
        return self.matters


async def try_bad_data(explorer: Explorer) -> None:
    rest, plan = explorer.rest, explorer.context.plan
    if not (explorer.navigator.can_reload and explorer.looks_for("data", "delay")):
        return
    requests = _requests(explorer)
    for request in requests[MAX_REQUESTS:]:
        explorer.leave(rest, f"bad data for {request.name}", f"{MAX_REQUESTS} requests were tried")
    # Only long text depends on the width. An empty list comes first, to compare an error with.
    is_widest = rest.tab.viewport == max(plan.viewports)
    troubles: tuple[Trouble, ...] = ("empty", "error", "no answer") if is_widest else ()
    for number, request in enumerate(requests):
        for trouble in (*troubles, "long text"):
            state = _state(explorer, request, trouble)
            is_due = number < MAX_REQUESTS or explorer.has_history(state)
            is_of_use = request.suits(trouble) and is_due
            is_compared = trouble == "empty" and explorer.wants(_state(explorer, request, "error"))
            if is_of_use and (explorer.wants(state) or is_compared):
                async with explorer.trying(rest, state.kind, f"the page {state.name}"):
                    await _try(explorer, request, trouble, state)


def _requests(explorer: Explorer) -> list[_Request]:
    """One of each kind, with those first whose data is on the page."""
    tab = explorer.rest.tab
    found: dict[str, _Request] = {}
    text = "\n".join(e.own_text for e in explorer.rest.view.dom.elements if e.visible)
    for call, answer in sorted(explorer.answers, key=lambda pair: (pair[0].name, pair[0].url)):
        try:
            data = json.loads(answer.body) if answer else None
        except ValueError:
            continue
        telling = (value for value in texts_in(data) if len(value) >= _SHORTEST_TELLING_TEXT)
        request = _Request(call, data, {value for value in telling if value in text}, not answer)
        is_read = tab.requests.intent_of(call) != "write" and not _OF_THE_BUILD.search(call.path)
        if is_read and (request.shown or call.is_own(tab.loaded.url)):
            found.setdefault(request.name, request)
    return sorted(found.values(), key=lambda request: not request.shown)


def _state(explorer: Explorer, request: _Request, trouble: Trouble) -> State:
    rest, (name, directions) = explorer.rest, _NAMES[trouble]
    kind: StateKind = "delay" if trouble == "no answer" else "data"
    directions = "" if request.has_failed else directions.format(request.call.name)
    key = clue(request.name, trouble)
    state = explorer.state_after(rest, kind, name.format(request.name), key, (), directions)
    stub = FlowStep(verb="stub", target=request.call.name, value=trouble)
    return state.model_copy(update={"steps": (stub, *state.steps)})


async def _try(explorer: Explorer, request: _Request, trouble: Trouble, state: State) -> None:
    rest, tab = explorer.rest, explorer.rest.tab
    await explorer.do(tab.guard())
    stub = await tab.stubs.add(Stub(lambda call: call.name == request.call.name, trouble))
    try:
        try:
            loaded, _ = await explorer.do(explorer.navigator.load(expects_trouble=True))
        except SignedOut:
            loaded = None
        if not (loaded and stub.caught) or path_of(loaded.url) != path_of(tab.loaded.url):
            reason = (
                "the page did not ask for it again"
                if loaded and not stub.caught
                else "the page goes to another"
            )
            explorer.leave(rest, f"the page {state.name}", reason)
            return
        gaps = [Note(gap, partial=True) for gap in loaded.gaps if gap not in tab.loaded.gaps]
        explorer.note(rest, state.kind, *gaps)
        node = await explorer.capture(rest, state, gaps=gaps, loaded=loaded)
        troubled = await explorer.do(_troubled(explorer, node, request, trouble))
        if (
            trouble == "error"
            and not troubled.news
            and await explorer.do(_wait(node, _LONGEST_RETRY_SECONDS))
        ):
            node = await explorer.capture(rest, state, gaps=gaps, loaded=loaded)
            troubled = await explorer.do(_troubled(explorer, node, request, trouble))
        await _review(explorer, node, request, troubled)
    finally:
        await tab.stubs.remove(stub)


async def _review(explorer: Explorer, node: Node, request: _Request, troubled: Troubled) -> None:
    difference = troubled.difference
    differs = bool(difference.lost or difference.said or difference.zeros or troubled.indicators)
    if troubled.trouble == "empty":
        request.when_empty = frozenset(map(words_of, difference.said))
    elif troubled.trouble == "error":
        request.matters = differs
    if (differs or request.has_failed or node.state.has_history) and await explorer.review(node):
        if troubled.trouble == "no answer" and troubled.indicators:
            troubled = replace(troubled, gives_up=await explorer.do(_gives_up(node)))
        node.tab.supply(TROUBLE, replace(troubled, screenshot=node.view.screenshot))
        await explorer.conclude(node)
    explorer.release(node)


async def _troubled(
    explorer: Explorer, node: Node, request: _Request, trouble: Trouble
) -> Troubled:
    top, rest = node.tab.top, explorer.rest
    indicators = (top.elements[number] for number in await top.ask("loadingIndicators"))
    await top.world.install("js/troubles.js")
    spills = await top.ask("spills", LONG_TEXT) if trouble == "long text" else ()
    usual = (await rest.tab.evidence(LOAD_LOG)).errors
    return Troubled(
        trouble=trouble,
        request=request.name,
        difference=Difference(rest.view.dom, node.view.dom),
        screenshot=None,
        errors=tuple(error for error in node.tab.traffic.log().errors if error not in usual),
        indicators=tuple(sign for sign in indicators if sign in (node.tab.adds or ())),
        is_shown=bool(request.shown),
        fails_anyway=request.has_failed,
        when_empty=request.when_empty,
        spills=tuple((top.elements[text], top.elements[box], by) for text, box, by in spills),
    )


async def _wait(node: Node, seconds: float) -> bool:
    """Run the page's timers until it says something. Whether it had any."""
    world, has_run = node.tab.top.world, False
    await world.call("mark")
    for _ in range(_MAX_TIMERS):
        if await world.call("saysMoreSinceMark") or not await timers.run_next(world, 0, seconds):
            break
        has_run = True
        await node.tab.loaded.watch.until_quiet()
    return has_run


async def _gives_up(node: Node) -> bool:
    world = node.tab.top.world
    if await world.in_page_world("window.__agenticEvalsHasDeadline"):
        return True
    signs = len(await world.call("loadingIndicators"))
    await _wait(node, _LONGEST_WAIT_SECONDS)
    return (
        bool(await world.call("saysMoreSinceMark"))
        or len(await world.call("loadingIndicators")) < signs
    )
