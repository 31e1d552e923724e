"""Loading a page, waiting within bounds until it is ready, and bringing it to rest."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from playwright.async_api import CDPSession, Error, Page
from playwright.async_api import TimeoutError as NavigationTimeout

from agentic_evals.browser import load_errors
from agentic_evals.browser.cancellation import Stopped, unless
from agentic_evals.browser.completeness import PageState, barriers
from agentic_evals.browser.isolated_world import IsolatedWorld, ScriptFailed
from agentic_evals.browser.locators import shown
from agentic_evals.browser.masking import Masker
from agentic_evals.browser.overlays import Wall, WallCloser
from agentic_evals.browser.readiness import POLL_SECONDS, QUIET_SECONDS, Watch
from agentic_evals.browser.recovery import blocked_gap
from agentic_evals.browser.request_guard import RequestGuard
from agentic_evals.browser.screen import Screen
from agentic_evals.browser.stubs import Stubs
from agentic_evals.browser.traffic import Traffic
from agentic_evals.browser.usage import UsageRecorder
from agentic_evals.browser.walls import Walls
from agentic_evals.model.access import Credentials
from agentic_evals.model.errors import BadInput, NotReviewed
from agentic_evals.model.evidence import FailedRequest
from agentic_evals.model.harm import sounds_harmful
from agentic_evals.model.remedies import ANSWERED_401, CHECK_READY, RAISE_TIMEOUT, SOCKET_REFUSED
from agentic_evals.model.secrets import scrubbed
from agentic_evals.model.stories import story_id_in
from agentic_evals.model.text import some_of
from agentic_evals.model.urls import host_of, is_loopback, without_origin

_MAX_SCREENS_OF_GROWTH = 24
_MAX_NAVIGATIONS = 5
_MAX_REBUILDS = 3
Result = TypeVar("Result")


@dataclass(frozen=True)
class Loaded:
    watch: Watch
    url: str
    status: int | None
    gaps: tuple[str, ...]
    """Why what rendered may not be the whole page, each with its remedy."""
    notes: tuple[str, ...]
    dismissed: tuple[str, ...]
    """Those of the config's targets that were clicked away."""
    failed: set[FailedRequest]
    """The requests whose failure has been accounted for."""
    shows_more: bool
    """Some of it came late, or stayed in sight only because it was held there."""
    asks_password: bool
    is_signed_in: bool
    elements: int
    is_state: bool
    """A step led to it, so it was left as it stood."""
    wall: Wall | None = None
    """What stands in front of it, and is about to be closed."""
    passed: tuple[Wall, ...] = ()
    """What was done to get past its walls."""

    @property
    def world(self) -> IsolatedWorld:
        return self.watch.world


class Loader:
    def __init__(
        self,
        page: Page,
        cdp: CDPSession,
        screen: Screen,
        traffic: Traffic,
        walls: Walls,
        credentials: Credentials,
        timeout: float,
    ) -> None:
        self.page = page
        self.cdp = cdp
        self.screen = screen
        self.traffic = traffic
        self.walls = walls
        self.access = walls.access
        self.timeout = timeout
        self.masker = Masker(page, cdp, self.access)
        self.requests = RequestGuard(page, traffic, self.access, credentials.may_act)
        self.stubs = Stubs(page, traffic, self.requests, credentials)
        self.expects_trouble = False
        """Some of the page's data is being withheld or spoilt on purpose."""
        self.only_read: IsolatedWorld | None = None
        """Set in the end if nothing was done to the page, so that its tab can be used again."""
        self.usage: UsageRecorder | None = None
        self.asked = ""
        self._closer = WallCloser(page, self.requests, self.stubs)
        self._scripts: Sequence[str] = ()
        self._dismissed: list[str] = []
        self._given_up: set[str] = set()
        self._was_outdated = False

    @property
    def url(self) -> str:
        return scrubbed(self.page.url, self.access.secrets)

    @property
    def was_outdated(self) -> bool:
        """Whether the dev server replaced the code of a page that had already loaded."""
        return self._was_outdated or self.traffic.outdated.is_set()

    async def load(
        self,
        url: str,
        scripts: Sequence[str] = (),
        at_wall: Callable[[Loaded], Awaitable[None]] | None = None,
    ) -> Loaded:
        """A page at rest, or NotReviewed. Time that is spent waiting goes into some scripts.

        `at_wall` is called before each try at closing a dialog that blocks the page.
        """
        self.asked, self._scripts, self._dismissed = url, scripts, []
        self._closer = WallCloser(self.page, self.requests, self.stubs)
        rest = partial(self._rest, asked=url)
        try:
            # The rest of the quiet passes while the page is scrolled through.
            loaded = await self._arrive(url, rest, QUIET_SECONDS / 2)
            while loaded.wall:
                document = self.traffic.document
                if at_wall:
                    await at_wall(loaded)
                await self._closer.close(loaded.wall, url)
                is_same = self.traffic.document is document
                loaded = await self._rendered(rest, world=loaded.world if is_same else None)
        finally:
            await self._closer.finish()
        return loaded

    async def load_again(self) -> Loaded:
        if self.usage:
            await self.usage.collect(self.traffic.document)
        await self._leave()
        return await self.load(self.asked)

    async def go(self, url: str) -> IsolatedWorld:
        """To a page that may still be used and left."""

        async def arrive(watch: Watch) -> IsolatedWorld:
            await self._prepare(watch, url)
            await self._check(watch, url, await watch.state())
            return watch.world

        return await self._arrive(url, arrive)

    async def settle(self) -> IsolatedWorld:
        """Wait for whatever a step set off."""

        async def world_of(watch: Watch) -> IsolatedWorld:
            return watch.world

        return await self._rendered(world_of)

    async def rest(self) -> Loaded:
        """The page as a flow has left it."""
        return await self._rendered(lambda watch: self._rest(watch, None))

    async def _arrive(
        self, url: str, then: Callable[[Watch], Awaitable[Result]], quiet: float = QUIET_SECONDS
    ) -> Result:
        """A dev server with a cold cache reloads its pages, but misses those not yet connected."""
        self._was_outdated, outdated = self.was_outdated, self.traffic.outdated
        outdated.clear()
        for _ in range(_MAX_REBUILDS):
            await self._navigate(url)
            with suppress(Stopped):
                return await unless(outdated, self._rendered(then, quiet))
            await self._leave()
            outdated.clear()
        await self._navigate(url)
        return await self._rendered(then, quiet)

    async def _leave(self) -> None:
        """Before the same address is loaded again, since with a fragment that would only scroll."""
        try:
            await self.page.goto("about:blank")
        except Error as error:
            if "interrupted by another navigation" not in error.message:
                raise
            # The page reloaded itself just then, and our navigation comes after that.
            await self.page.wait_for_url("about:blank", timeout=self.timeout * 1000)

    async def _navigate(self, url: str) -> None:
        # A dev server compiles a page when it is first asked for it.
        patience = self.timeout * 2 if is_loopback(host_of(url)) else self.timeout
        try:
            await self.page.goto(url, wait_until="commit", timeout=patience * 1000)
        except NavigationTimeout:
            message = f"The server sent no page in {patience:g} s."
            raise NotReviewed(message, RAISE_TIMEOUT) from None
        except Error as error:
            if self.traffic.blocks(self.traffic.last_navigation):
                raise self._blocked(url) from None
            load_errors.check_response(self.traffic.document, self.walls)
            raise load_errors.failed_navigation(error.message, url) from None

    def _blocked(self, asked: str) -> NotReviewed:
        sent_to = self.traffic.last_navigation
        return self.walls.provider_at(sent_to, asked) or load_errors.blocked_redirect(sent_to)

    async def _rendered(
        self,
        then: Callable[[Watch], Awaitable[Result]],
        quiet: float = QUIET_SECONDS,
        world: IsolatedWorld | None = None,
    ) -> Result:
        traffic = self.traffic
        try:
            for _ in range(_MAX_NAVIGATIONS):
                document = traffic.document
                try:
                    return await traffic.unless_lost(self._watch(then, quiet, world))
                except (Error, ScriptFailed):
                    # A script redirected, or a dev server reloaded: start over on the new document.
                    world = None
                    await asyncio.sleep(QUIET_SECONDS)
                    is_error_page = self.page.url.startswith("chrome-error:")
                    if traffic.document is document and not is_error_page:
                        raise
            raise NotReviewed("The page keeps reloading or redirecting.", "Check it in a browser.")
        except NotReviewed as refusal:
            refusal.status = traffic.document.status if traffic.document else None
            raise

    async def _watch(
        self, then: Callable[[Watch], Awaitable[Result]], quiet: float, world: IsolatedWorld | None
    ) -> Result:
        traffic, access = self.traffic, self.access
        load_errors.check_response(traffic.document, self.walls)
        await self._wait_for_document()
        if self.page.url.startswith("chrome-error:"):
            if traffic.blocks(traffic.last_navigation):
                raise self._blocked(traffic.document.url if traffic.document else "")
            raise load_errors.failed_navigation("its redirect failed", traffic.last_navigation)
        try:
            async with asyncio.timeout(self.timeout) as deadline:
                world = world or await IsolatedWorld.enter(self.page, self.cdp, access)
                selectors = [*access.mask, *access.error_page, access.ready, access.signed_in]
                if invalid := await world.call("invalidSelectors", list(filter(None, selectors))):
                    message = f'"{invalid[0]}" in .evals/config.json is not a CSS selector.'
                    raise BadInput(message, "Correct it there.")
                watch = Watch(world, traffic, deadline, self.timeout, access.ready, self._given_up)
                watch.expects_trouble = self.expects_trouble
                watch.is_story = bool(story_id_in(self.asked))
                await watch.until_rendered(quiet, self._scripts)
                result = await then(watch)
                watch.deadline = None
                return result
        except TimeoutError:
            raise _frozen() from None

    async def _wait_for_document(self) -> None:
        try:
            await self.page.wait_for_load_state("domcontentloaded", timeout=self.timeout * 1000)
        except NavigationTimeout:
            try:
                await asyncio.wait_for(self.cdp.send("Runtime.evaluate", {"expression": "0"}), 2)
            except TimeoutError:
                raise _frozen() from None
            waiting = self._some_of(self.traffic.pending) or "its own markup"
            message = (
                f"The page was still loading after {self.timeout:g} s: it waits for {waiting}."
            )
            raise NotReviewed(message, RAISE_TIMEOUT) from None

    async def _prepare(self, watch: Watch, asked: str) -> None:
        await self._dismiss(watch)
        ready, started = self.access.ready, time.monotonic()
        while ready and not (self.expects_trouble or await watch.world.call("has", ready)):
            state, waited = await watch.state(), time.monotonic() - started
            # A sign-in form may flash by, but one that stays is the reason.
            if waited > self.timeout / 10:
                await self._check(watch, asked, state)
                if await self.walls.shows_form(watch.world):
                    break
            if waited > self.timeout:
                message = f'Nothing matched "{ready}" in {self.timeout:g} s, so it never got ready.'
                raise NotReviewed(message, f"{CHECK_READY} {RAISE_TIMEOUT}")
            await asyncio.sleep(POLL_SECONDS * (1 + waited))
        if ready:
            await watch.until_quiet()
            await self._dismiss(watch)

    async def _dismiss(self, watch: Watch) -> None:
        """By an event, since a pointer would move the place from which Tab starts."""
        for target in self.access.dismiss:
            if target in self._dismissed:
                continue
            if found := await shown(self.page, target):
                if sounds_harmful(await found.first.inner_text()):
                    message = f'"{target}" in "dismiss" sounds like signing out or deleting.'
                    raise NotReviewed(message, "Click it in a flow, if that is meant.")
                self._dismissed.append(target)
                with suppress(NavigationTimeout):
                    await found.first.dispatch_event("click", timeout=2000)
                await watch.until_rendered()

    async def _check(self, watch: Watch, asked: str | None, state: PageState) -> None:
        load_errors.check_response(self.traffic.document, self.walls)
        # A story may well be of a sign-in form or an error page.
        if watch.is_story:
            return
        # A refusal may quote the page.
        await self.masker.draw()
        try:
            await self.walls.check(
                watch.world, asked, self.url, state.asks_password, self.expects_trouble
            )
        finally:
            await self.masker.lift()

    async def _rest(self, watch: Watch, asked: str | None) -> Loaded:
        scrolled: dict[str, Any] = {"reached_end": True, "lost": [], "kept": False}
        # A story's dialog is no wall, and what the config says of the app does not hold for it.
        is_of_app = bool(asked) and not watch.is_story
        if asked and is_of_app:
            await self._dismiss(watch)
            if wall := await self._closer.find(watch.world):
                return await self._at_wall(watch, wall)
            await self._prepare(watch, asked)
            scrolled = await watch.world.call("scrollThrough", _MAX_SCREENS_OF_GROWTH)
            await self._dismiss(watch)
        elif asked:
            scrolled = await watch.world.call("scrollThrough", _MAX_SCREENS_OF_GROWTH)
        state = await watch.until_quiet()
        if is_of_app and (wall := await self._closer.find(watch.world)):
            return await self._at_wall(watch, wall)
        missing = await watch.missing(state)
        await watch.world.call("comeToRest")
        await self._check(watch, asked, state)
        await self.masker.draw()
        await self.traffic.read_answers()

        gaps = [each.gap for each in missing if each.gap][:1]
        is_trusting = self.walls.signs_in and not self.access.signed_in
        if asked and is_trusting and (refused := some_of(self.traffic.unauthorised)):
            gaps.append(ANSWERED_401 % refused)
        if sockets := some_of(sorted(self.traffic.refused_sockets)):
            gaps.append(SOCKET_REFUSED % sockets)
        is_dialog_story = watch.is_story and state.behind_wall
        if asked and not is_dialog_story:
            buttons = [wall.button for wall in self._closer.tried if wall.button]
            gaps += barriers(state, scrolled["lost"], buttons)
        passed = tuple(self._closer.tried) if asked and not state.behind_wall else ()
        stops = self.requests.stops[self._closer.stops_before :] if passed else []
        if unknown := [stop for stop in stops if stop.may_be_read]:
            gaps.append(blocked_gap("After its dialog was closed,", unknown).text)
        unanswered = (each.what for each in missing if each.what and not gaps)
        notes = [f"Reviewed while it still waited for {what}." for what in unanswered]
        if not scrolled["reached_end"]:
            screens = _MAX_SCREENS_OF_GROWTH
            notes.append(f"The page grows as it is scrolled; {screens} more screens were loaded.")
        if passed:
            way = f'"{passed[-1].button}"' if passed[-1].button else "Escape"
            notes.append(f"A dialog that blocked the page was closed with {way}.")
        return replace(
            self._loaded(watch, state),
            gaps=tuple(without_origin(gap, self.page.url) for gap in gaps),
            notes=tuple(without_origin(note, self.page.url) for note in notes),
            shows_more=watch.has_waited_long or bool(scrolled["kept"] or passed),
            is_state=not asked or is_dialog_story,
            passed=passed,
        )

    async def _at_wall(self, watch: Watch, wall: Wall) -> Loaded:
        """It is not brought to rest, since the page behind has yet to be seen as it loads."""
        await watch.world.call("finishEndingAnimations")
        await watch.world.call("hideValues")
        await self.masker.draw()
        return replace(self._loaded(watch, await watch.state()), wall=wall)

    def _loaded(self, watch: Watch, state: PageState) -> Loaded:
        return Loaded(
            watch=watch,
            url=self.url,
            status=self.traffic.document.status if self.traffic.document else None,
            gaps=(),
            notes=(),
            dismissed=tuple(self._dismissed),
            failed=set(self.traffic.log().failed),
            shows_more=True,
            asks_password=state.asks_password,
            is_signed_in=self.walls.signs_in,
            elements=state.elements,
            is_state=True,
        )

    def _some_of(self, urls: list[str]) -> str:
        return without_origin(some_of(urls), self.page.url)


def _frozen() -> NotReviewed:
    return NotReviewed(
        "The page does not respond: one of its scripts never stops running.",
        "Look for an endless loop.",
    )
