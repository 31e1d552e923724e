"""Taking steps that are not the user's own. The page may be read and left, but nothing written."""

from __future__ import annotations

import asyncio
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import urldefrag, urljoin, urlsplit

from playwright.async_api import Error, Locator

from agentic_evals.browser import timers
from agentic_evals.browser.data_requests import Call
from agentic_evals.browser.locators import explained, shown
from agentic_evals.browser.navigator import SCRIPTS
from agentic_evals.browser.reactions import react
from agentic_evals.browser.scripts import NAMES, script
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
_ASSET = re.compile(r"\.(m?[jt]sx?|vue|svelte|css|woff2?|svg)$")
_KEYS_THAT_MOVE = re.compile(r"(Shift\+)?(Tab|Escape|Arrow\w+|Page\w+|Home|End)")
_FACTS = """(element) => {
    const FIELD = "input:not([type=hidden], [type=submit], [type=button]), select, textarea";
    const control = element.closest("a, button, summary, label, [role=button], [role^=menuitem]");
    const form = element.form ?? element.closest("form");
    const named = (field) => [field.labels?.[0]?.textContent, field.type, field.role, field.name,
        field.placeholder, field.ariaLabel, field.closest("search, [role=search]") && "search"];
    // The words of a row are data, and its buttons answer for themselves.
    const own = control ?? (element.childElementCount ? element.cloneNode() : element);
    return {
        words: own.textContent.slice(0, 200),
        markup: own.outerHTML.slice(0, 1000),
        is_field: element.matches(FIELD),
        is_link: own.matches("a[href]:not([href^='#'], [href^='javascript:'])"),
        opens: own.matches("[aria-haspopup], [aria-expanded], [role=combobox], [role=tab]"),
        submits: Boolean(form) && own.type === "submit",
        fields: Array.from(element.matches(FIELD) && !form ? [element]
            : (form ?? document).querySelectorAll(FIELD), (field) => named(field).join(" ")),
    };
}"""


@dataclass(frozen=True)
class _Control:
    words: str = ""
    markup: str = ""
    is_field: bool = False
    is_link: bool = False
    opens: bool = False
    submits: bool = False
    fields: Sequence[str] = ()
    """What is said of each field of its form, or else of its page."""

    @property
    def is_of_search(self) -> bool:
        search = rf"(?<![a-z])(?:{in_any_language('search_field')})"
        return all(re.search(search, field, re.IGNORECASE) for field in self.fields)


@dataclass(frozen=True)
class Taken:
    """What a step set off."""

    changes: int = 0
    has_asked: bool = False
    alerts: int = 0
    refusal: str = ""
    """Why the browser refused a form."""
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
        self._entered: list[str] = []
        self._is_sending = False
        self._choosers = 0
        self._catcher = Stub(self._is_a_sending, "no answer", takes_any_type=True)
        self._must_load = False

    async def begin(self) -> None:
        self.tab.page.on("filechooser", self._count_chooser)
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
        control = _Control(**await element.first.evaluate(_FACTS) if await element.count() else {})
        is_key = step.verb == "press" and not _KEYS_THAT_MOVE.fullmatch(str(step.target))
        operates = step.verb == "click" or is_key
        if (
            operates
            and not control.is_field
            and sounds_harmful(f"{control.words} {control.markup}")
        ):
            return Taken(left_out="it may delete or sign out")
        if step.verb in ("fill", "select") and not control.is_of_search:
            self._entered.append(step.value.lower())
        self._is_sending = operates and self._may_send(control, is_key)
        links = {url: Link(**facts) for url, facts in await self.tab.top.world.call("linksToCrawl")}
        try:
            taken, destination = await self._act(element, step)
        finally:
            is_sending, self._is_sending = self._is_sending, False
        link = links.get(destination)
        taken = replace(taken, is_by_link=bool(link))
        has_entries = urlsplit(destination).query and not control.is_of_search
        if destination and not link and (is_sending or has_entries):
            return replace(taken, sent=("a form",), destination="")
        if destination and follows:
            is_own = is_same_origin(destination, self.tab.page.url)
            doubt = self.tab.fetcher.caution.against(destination, link) if is_own else "elsewhere"
            if doubt:
                return replace(taken, left_out=f"it leads to {taken.destination}, {doubt}")
            await self._open(destination)
        return taken

    def _may_send(self, control: _Control, is_key: bool) -> bool:
        """A form can be sent by GET too, and with any values or none."""
        if control.is_of_search or control.is_link or control.opens:
            return False
        if control.is_field:
            return is_key
        is_named_so = re.search(in_any_language("sends_form"), control.words.strip(), re.IGNORECASE)
        return bool(control.submits or is_named_so or self._entered)

    async def _act(self, element: Locator, step: FlowStep) -> tuple[Taken, str]:
        """With the address of the document that it would have loaded."""
        tab, world, patience = self.tab, self.tab.top.world, _PATIENCE_SECONDS * 1000

        async def act() -> None:
            if step.verb == "click":
                await self._click(element, patience)
            elif step.verb == "hover":
                await element.hover(timeout=patience)
            elif step.verb == "press":
                await tab.page.keyboard.press(str(step.target))
            else:
                enter = element.fill if step.verb == "fill" else element.select_option
                await enter(step.value, timeout=patience)

        here, caught, choosers = tab.page.url, len(self._catcher.caught), self._choosers
        await world.call("allowRouting", "any")
        await world.call("takeTraces")
        named = Element("element", own_text=str(step.target))
        reaction = await react(tab, named, act, debounces=step.verb == "fill")
        effects, traces = reaction.effects, await world.call("takeTraces")
        sent = [stop.what for stop in reaction.stops]
        sent += (f"{each.call.method} {each.call.path}" for each in self._catcher.caught[caught:])
        elsewhere = (u for u in effects.destinations if effects.departures or _is_other(u, here))
        destination = next(elsewhere, "")
        # A query may hold what a field does.
        shown_as = without_tokens(within_origin(destination)).partition("?")[0]
        taken = Taken(
            changes=effects.changes + traces["stirs"] + self._choosers - choosers,
            has_asked=reaction.has_asked,
            alerts=effects.alerts,
            refusal=traces["refusal"],
            destination=shown_as if destination else "",
            sent=tuple(scrubbed(each, tab.access.secrets) for each in dict.fromkeys(sent)),
        )
        if effects.departures and not destination:
            is_form, what = effects.departures[0].startswith("goes to"), effects.departures[0]
            taken = (
                replace(taken, sent=("a form",))
                if is_form
                else replace(taken, left_out=f"it {what}")
            )
        return taken, destination if effects.departures else ""

    async def _click(self, element: Locator, milliseconds: float) -> None:
        await element.click(timeout=milliseconds, no_wait_after=True)

    async def _open(self, url: str | None) -> None:
        self.tab = await self.tab.moved_to(url, expects_trouble=self._must_load)
        self._must_load, self._entered = False, []
        await self._arm()

    async def _arm(self) -> None:
        await self.tab.guard()
        await self.tab.top.world.install(*NAMES, *SCRIPTS, "js/links.js", "js/steps.js")
        await self.tab.top.world.in_console(script("js/steps-page.js"))

    def _count_chooser(self, _: object) -> None:
        self._choosers += 1

    def _is_a_sending(self, call: Call) -> bool:
        sent = call.text.lower()
        telling = (value for value in self._entered if len(value) >= _SHORTEST_TELLING_VALUE)
        is_asset = _ASSET.search(call.path)
        return (self._is_sending and not is_asset) or any(value in sent for value in telling)


def _is_other(url: str, here: str) -> bool:
    """A fragment that begins with a slash is a route."""
    there, fragment = urldefrag(urljoin(here, url))
    return path_of(there) != path_of(urldefrag(here).url) or fragment.startswith(("/", "!/"))
