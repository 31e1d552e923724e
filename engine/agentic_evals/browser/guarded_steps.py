"""Taking steps that are not the user's own. The page may be read and left, but nothing written."""

from __future__ import annotations

import asyncio
import re
import time
from dataclasses import dataclass, replace
from urllib.parse import unquote_plus, urldefrag, urljoin

from playwright.async_api import Error, Locator

from agentic_evals.browser import timers
from agentic_evals.browser.data_requests import Call
from agentic_evals.browser.locators import explained, shown
from agentic_evals.browser.navigator import SCRIPTS
from agentic_evals.browser.reactions import react
from agentic_evals.browser.scripts import NAMES
from agentic_evals.browser.stubs import Stub
from agentic_evals.browser.tab import Tab
from agentic_evals.model.dom import Element
from agentic_evals.model.errors import Crashed, NotReviewed, StepFailed
from agentic_evals.model.flows import FlowStep
from agentic_evals.model.harm import Link, sounds_harmful
from agentic_evals.model.secrets import scrubbed, without_tokens
from agentic_evals.model.urls import is_same_origin, path_of, within_origin
from agentic_evals.model.words import in_any_language

_PATIENCE_SECONDS = 3
_POLL_SECONDS = 0.1
_SHORTEST_TELLING_VALUE = 4
# The words of a row are data, and its buttons answer for themselves.
_MARKUP = """(element) => (
    element.closest("a, button, summary, label, [role=button], [role^=menuitem]")
    ?? (element.childElementCount ? element.cloneNode() : element)
).outerHTML.slice(0, 1000)"""


@dataclass(frozen=True)
class Taken:
    """What a step set off."""

    changes: int = 0
    has_asked: bool = False
    alerts: int = 0
    refusal: str = ""
    """What the browser said as it refused a form."""
    destination: str = ""
    """The other page that it led to, or would have."""
    is_by_link: bool = False
    sent: tuple[str, ...] = ()
    """The requests that were kept from the server."""
    left_out: str = ""
    """What else the guard did not let it do."""

    @property
    def blocked(self) -> str:
        return f"it sends {', '.join(self.sent)}" if self.sent else self.left_out


class GuardedSteps:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self._typed: list[str] = []
        self._catcher = Stub(self._carries_typed, "no answer", takes_any_type=True)
        self._must_load = False

    async def begin(self) -> None:
        await self.tab.stubs.add(self._catcher)
        await self._arm()

    async def take(self, step: FlowStep, follows: bool = True) -> Taken:
        """Raises StepFailed. If it follows, a page that the step leads to is opened."""
        try:
            return await self._take(step, follows)
        except Crashed:
            raise
        except (NotReviewed, Error) as error:
            said = scrubbed(explained(error), self.tab.access.secrets)
            raise StepFailed(f"{step} failed. {said}") from None

    async def bring_into_sight(self, step: FlowStep) -> None:
        """Scroll to a step's element, with the pointer away from it."""
        if element := await self._find(step):
            await element.scroll_into_view_if_needed(timeout=_PATIENCE_SECONDS * 1000)
            await self.tab.page.mouse.move(-1, -1)
            await self.tab.top.world.call("standStill", 600)

    async def _take(self, step: FlowStep, follows: bool) -> Taken:
        tab, target = self.tab, step.target
        await timers.release(tab.top.world)
        if not isinstance(target, str):
            await timers.skip(tab.top.world, target)
        elif step.verb == "stub":
            await tab.stubs.add(Stub(lambda call: call.is_named(target), step.value))
            self._must_load = True
        elif step.verb == "prefer":
            await tab.page.emulate_media(color_scheme="dark" if target == "dark" else "light")
            self._must_load = True
        elif step.verb == "navigate":
            # Such steps begin by opening the page that the tab shows already.
            if self._must_load:
                await self._open(None)
        elif step.verb == "press":
            return await tab.in_time(self._use(tab.page.locator(":focus"), step, follows), "A step")
        elif (element := await self._find(step)) and step.verb != "wait":
            return await tab.in_time(self._use(element, step, follows), "A step")
        return Taken()

    async def _find(self, step: FlowStep) -> Locator | None:
        deadline = time.monotonic() + (0 if step.optional else _PATIENCE_SECONDS)
        is_field = step.verb in ("fill", "select")
        while not (found := await shown(self.tab.page, str(step.target), is_field)):
            if time.monotonic() >= deadline:
                if step.optional:
                    return None
                raise NotReviewed("Nothing like that is visible.")
            await asyncio.sleep(_POLL_SECONDS)
        return found.first

    async def _use(self, element: Locator, step: FlowStep, follows: bool) -> Taken:
        tab, world = self.tab, self.tab.top.world
        markup = await element.first.evaluate(_MARKUP) if await element.count() else ""
        operates = step.verb == "click" or step.target in ("Enter", "Space")
        if operates and sounds_harmful(markup):
            return Taken(left_out="it may delete or sign out")
        is_search = re.search(in_any_language("search_field"), markup, re.IGNORECASE)
        if step.verb == "fill" and len(step.value) >= _SHORTEST_TELLING_VALUE and not is_search:
            self._typed.append(step.value)

        async def act() -> None:
            patience = _PATIENCE_SECONDS * 1000
            if step.verb == "click":
                await self._click(element, patience)
            elif step.verb == "hover":
                await element.hover(timeout=patience)
            elif step.verb == "press":
                await tab.page.keyboard.press(str(step.target))
            else:
                enter = element.fill if step.verb == "fill" else element.select_option
                await enter(step.value, timeout=patience)

        links = {url: Link(**facts) for url, facts in await world.call("linksToCrawl")}
        here, caught = tab.page.url, len(self._catcher.caught)
        await world.call("allowRouting", "any")
        await world.call("takeRefusal")
        control = Element("element", own_text=str(step.target))
        reaction = await react(tab, control, act, debounces=step.verb == "fill")
        effects = reaction.effects
        sent = [stop.what for stop in reaction.stops]
        sent += (f"{each.call.method} {each.call.path}" for each in self._catcher.caught[caught:])
        elsewhere = (
            url for url in effects.destinations if effects.departures or _is_other(url, here)
        )
        destination = next(elsewhere, "")
        taken = Taken(
            changes=effects.changes,
            has_asked=reaction.has_asked,
            alerts=effects.alerts,
            refusal=await world.call("takeRefusal"),
            destination=without_tokens(within_origin(destination)) if destination else "",
            is_by_link=destination in links,
            sent=tuple(scrubbed(each, tab.access.secrets) for each in dict.fromkeys(sent)),
        )
        if effects.departures and not destination:
            is_form = effects.departures[0].startswith("goes to")
            what = f"it {effects.departures[0]}"
            return replace(taken, sent=("a form",)) if is_form else replace(taken, left_out=what)
        if effects.departures and follows:
            if doubt := self._against(destination, links.get(destination)):
                return replace(taken, left_out=f"it leads to {path_of(destination)}, {doubt}")
            await self._open(destination)
        return taken

    async def _click(self, element: Locator, milliseconds: float) -> None:
        await element.click(timeout=milliseconds, no_wait_after=True)

    def _against(self, url: str, link: Link | None) -> str | None:
        if not is_same_origin(url, self.tab.page.url):
            return "on another site"
        if any(value in unquote_plus(url) for value in self._typed):
            return "with what was typed"
        return self.tab.fetcher.caution.against(url, link)

    async def _open(self, url: str | None) -> None:
        self.tab = await self.tab.moved_to(url, expects_trouble=self._must_load)
        self._must_load = False
        await self._arm()

    async def _arm(self) -> None:
        await self.tab.guard()
        await self.tab.top.world.install(*NAMES, *SCRIPTS, "js/links.js", "js/steps.js")

    def _carries_typed(self, call: Call) -> bool:
        """A form can be sent by GET too."""
        sent = f"{call.body} {unquote_plus(call.url)} {unquote_plus(call.body)}"
        return any(value in sent for value in self._typed)


def _is_other(url: str, here: str) -> bool:
    """A fragment that begins with a slash is a route."""
    there, fragment = urldefrag(urljoin(here, url))
    return path_of(there) != path_of(urldefrag(here).url) or fragment.startswith(("/", "!/"))
