"""A loaded page, whose evidence is gathered once and shared."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar, cast

from playwright.async_api import Error

from agentic_evals.browser.fetching import Fetcher
from agentic_evals.browser.frame import Frame
from agentic_evals.browser.guard import Guard
from agentic_evals.browser.load import Loaded, Loader
from agentic_evals.browser.probe import Evidence, Probe, Stage
from agentic_evals.browser.recovery import Recovery
from agentic_evals.model.dom import Element
from agentic_evals.model.errors import Problem
from agentic_evals.model.evidence import Picture, Screenshot
from agentic_evals.model.observations import Note
from agentic_evals.model.plan import Options
from agentic_evals.model.remedies import ALLOW_MORE_TIME
from agentic_evals.model.terms import Box, Viewport
from agentic_evals.model.text import count, some_of
from agentic_evals.model.urls import without_origin

Item = TypeVar("Item")

MAX_KINDS = 300
"""Of the controls that a probe tries in one view."""
_TRIED_FOR_FORMAT_1 = 15
_SMALLEST_FRAME = 20
_SHARE_THAT_RETURNS = 0.8
_USUAL_ELEMENTS = 10_000
"""A probe gets its time once for each so many."""


class Tab:
    def __init__(
        self,
        loader: Loader,
        loaded: Loaded,
        viewport: Viewport,
        options: Options,
        selectors: tuple[str, ...],
        fetcher: Fetcher,
    ) -> None:
        self.page = loader.page
        self.screen = loader.screen
        self.traffic = loader.traffic
        self.masker = loader.masker
        self.loaded = loaded
        self.viewport = viewport
        self.options = options
        self.selectors = selectors
        self.fetcher = fetcher
        self.top = Frame(loaded.world)
        self.reads_names = True
        self.is_disturbed = False
        """Whether more was done to the page than reading it."""
        self.is_spoilt = False
        """We changed its markup, so that it no longer works as it should."""
        self.requests = loader.requests
        self.stubs = loader.stubs
        self.access = loader.access
        self.adds: set[Element] | None = None
        """If this is a state, the elements that it adds to the page. Only those are tried."""
        self.go_back: Callable[[], Awaitable[bool]] | None = None
        """Return to this view, if the page has left it."""
        self.notes: defaultdict[str, list[Note]] = defaultdict(list)
        """By probe: what it could not try."""
        self.sees_more: set[str] = set()
        """The probes that got further than they could for a baseline of format 1."""
        self.outer: Tab | None = None
        """If this stands for a frame, the tab that holds that."""
        self._loader = loader
        self._turn = asyncio.Lock()
        self._guard: Guard | None = None
        self._recovery: Recovery | None = None
        self._gathered: dict[str, Any] = {}
        self._probe = ""
        self._deadline: asyncio.Timeout | None = None
        self._requests_before = 0

    @property
    def root(self) -> Tab:
        return self.outer.root if self.outer else self

    @cached_property
    def frames(self) -> list[Tab]:
        """A tab for each of the app's own frames, at any depth, once the DOM is read."""
        found = []
        for frame in self.top.children.values():
            if frame.is_own and frame.owner and min(frame.owner.box[2:]) >= _SMALLEST_FRAME:
                inner = copy(self)
                inner.top, inner.outer, inner._gathered = frame, self, {}
                inner._guard = inner._recovery = None
                found += [inner, *inner.frames]
        return found

    def in_state(self, is_whole_page: bool = False, loaded: Loaded | None = None) -> Tab:
        """The same tab as the page is now, of which nothing has been read yet."""
        tab = copy(self.root)
        vars(tab).pop("frames", None)
        tab.top, tab._gathered, tab.notes = Frame(tab.top.world), {}, defaultdict(list)
        tab.loaded = replace(loaded or tab.loaded, is_state=not is_whole_page)
        tab.sees_more = set()
        tab._guard = tab._recovery = tab._deadline = tab.go_back = None
        return tab

    def document_of(self, other: Tab) -> Tab | None:
        """This tab or that of one of its frames, whichever shows the same document as another."""
        frame_id = other.top.world.frame_id
        return next((t for t in (self, *self.frames) if t.top.world.frame_id == frame_id), None)

    def supply(self, probe: Probe[Evidence], evidence: Evidence) -> None:
        self._gathered[probe.name] = evidence

    async def in_time(self, work: Coroutine[Any, Any, Item], what: str) -> Item:
        """Do some work on the page, which must end even if the page hangs or crashes."""
        try:
            async with asyncio.timeout(self._patience) as self._deadline:
                return await self.traffic.unless_lost(work)
        except TimeoutError:
            # Whatever still runs in the page would make every later probe time out too.
            with suppress(Error, TimeoutError):
                await asyncio.wait_for(self._loader.cdp.send("Runtime.terminateExecution"), 2)
            message = f"{what} took more than {self._patience:g} s."
            raise Problem(message, f"{ALLOW_MORE_TIME}.") from None
        finally:
            self._deadline = None

    async def evidence(self, probe: Probe[Evidence]) -> Evidence:
        """Run a probe, or repeat its earlier result or failure. Probes take turns on the page."""
        if self.outer and not probe.in_frames:
            return await self.root.evidence(probe)
        for earlier in probe.needs:
            await self.evidence(earlier)
        if probe.name not in self._gathered:
            async with self._turn:
                if probe.name not in self._gathered:
                    self._gathered[probe.name] = await self._attempt(probe)
        result = self._gathered[probe.name]
        if isinstance(result, Exception):
            raise result
        return cast(Evidence, result)

    def notes_on(self, probes: Iterable[Probe[Any]]) -> list[Note]:
        notes = (n for p in probes for n in (*self.notes_on(p.needs), *self.notes[p.name]))
        return list(dict.fromkeys(notes))

    def note(self, *notes: Note) -> None:
        """For every eval that needs the probe that is running."""
        self.notes[self._probe] += notes

    def at_hand(self, probe: Probe[Evidence]) -> Evidence | None:
        """A probe's result, if it has given one."""
        result = self._gathered.get(probe.name)
        return None if isinstance(result, Exception) else result

    async def once(self, probe: Probe[Evidence]) -> Evidence:
        """Run a probe that is aimed at particular elements, and so has nothing to share."""
        async with self._turn:
            result = await self._attempt(probe)
        if isinstance(result, Exception):
            raise result
        return result

    def made_progress(self) -> None:
        """A probe's time limit catches one that hangs, and never cuts a long one short."""
        if self._deadline:
            self._deadline.reschedule(asyncio.get_running_loop().time() + self._patience)

    async def one_by_one(
        self, rows: Sequence[Item], numbers: Iterable[int], writes: bool = False
    ) -> AsyncIterator[Item]:
        """Controls to try, each on a page that what the guard stopped before has left whole."""
        if left := rows[MAX_KINDS:]:
            untried = count(len(left), "more kind")
            self.note(Note(f"{untried} of control went untried. Split the page.", partial=True))
        await self.guard()
        assert self._recovery
        self.note(*await self._recovery.recover())
        for row, number in zip(rows[:MAX_KINDS], numbers, strict=False):
            adds = self.root.adds
            if adds is not None and self.top.elements[number] not in adds:
                continue
            await self._return()
            self.begin_try()
            if self.loaded.is_state:
                # It cannot be loaded again, so only what this control loses may count.
                await self._recovery.begin()
            known = len(self.top.elements)
            yield row
            for element in self.top.elements[known:]:
                element.opener = self.top.elements[number]
            if self.has_asked or len(rows) > _TRIED_FOR_FORMAT_1:
                self.sees_more.add(self._probe)
            self.note(*await self._recovery.recover(self.top.elements[number], writes))

    def begin_try(self) -> None:
        self.made_progress()
        self._requests_before = self.traffic.started

    @property
    def has_asked(self) -> bool:
        """Whether the page has asked for code or data since the present control was taken up."""
        return self.traffic.started > self._requests_before

    async def until_answered(self, control: Element) -> None:
        self.note(*await self.gaps_after(control))

    async def gaps_after(self, control: Element) -> list[Note]:
        """Wait for the code and data that a control asked for. What does not come is a gap."""
        watch, failed = self.loaded.watch, self.traffic.log().failed
        if not (self.has_asked or await watch.missing(await watch.state())):
            return []
        gaps = [
            missing.gap for missing in await watch.missing(await watch.until_quiet()) if missing.gap
        ]
        await self.traffic.read_answers()
        lost = (f for f in self.traffic.log().failed if f.is_data or f.kind == "script")
        known = self.loaded.failed if self.has_asked else failed
        if answers := some_of(f"{f.url} ({f.answer})" for f in lost if f not in known):
            gaps.append(f"The page did not get {answers}. Fix that request, and run again.")
        self.loaded.failed.update(self.traffic.log().failed)
        self.made_progress()
        return [
            Note(f"After {control.label}: {gap}", partial=True)
            for gap in (without_origin(text, self.page.url) for text in gaps)
            if gap not in self.loaded.gaps
        ]

    async def guard(self) -> Guard:
        """From now on nothing that is pressed or clicked can write or navigate."""
        self.root.is_disturbed = True
        if not self._guard:
            if self.outer:
                await self.outer.guard()
            self._guard = await Guard.raise_on(self.top.world, self.requests)
            self._recovery = Recovery(self)
            await self._recovery.begin()
        return self._guard

    async def leave_route(self) -> None:
        """Before a link is followed, with no way back."""
        if usage := self._loader.usage:
            await usage.leave_route(self.traffic.document)

    async def reload(self) -> bool:
        """Load the page again under the guard. Whether it came back much as it was."""
        if go_back := self.root.go_back:
            return await go_back()
        return (await self.load_again())[1]

    async def load_again(self, expects_trouble: bool = False) -> tuple[Loaded, bool]:
        """With whether the page came back much as it was."""
        loaded = await self._load_under_guard(expects_trouble)
        share = await self.root.top.move_to(loaded.world, self.selectors)
        self.made_progress()
        return loaded, share >= _SHARE_THAT_RETURNS and set(loaded.gaps) <= set(self.loaded.gaps)

    async def moved_to(self, url: str | None, expects_trouble: bool = False) -> Tab:
        """The same tab after it has loaded another address, or its own again, under the guard."""
        self._loader.asked = url or self._loader.asked
        loaded = await self._load_under_guard(expects_trouble)
        tab = self.in_state(is_whole_page=True, loaded=loaded)
        tab.top = Frame(loaded.world)
        return tab

    async def _load_under_guard(self, expects_trouble: bool) -> Loaded:
        loader = self._loader
        if self._deadline:
            self._deadline.reschedule(None)
        self.requests.forget_repeats()
        self.requests.may_load, loader.expects_trouble = loader.asked, expects_trouble
        try:
            return await loader.load_again()
        finally:
            self.requests.may_load, loader.expects_trouble = None, False

    async def _return(self) -> None:
        """An earlier probe, or the last control that was tried, may have ended a state."""
        if go_back := self.root.go_back:
            if not await go_back():
                raise Problem("The state could not be reached again.", "Review it with a flow.")
            if self._recovery:
                self._recovery.pass_over_stops()

    async def corner(self) -> tuple[float, float]:
        """Where in the window this tab's document begins."""
        if not (self.outer and self.top.owner):
            return 0, 0
        [number] = self.outer.top.numbers_of([self.top.owner])
        x, y = await self.outer.top.world.call("corner", number)
        across, down = await self.outer.corner()
        return x + across, y + down

    async def in_window(self, box: Sequence[float]) -> Box:
        """A box that was measured within this tab's document."""
        return Box(*box).moved(*await self.corner())

    async def aim_at(self, number: int) -> tuple[float, float] | None:
        """A point of the window at which a pointer would hit an element."""
        point = await self.top.world.call("aimAt", number)
        return (await self.in_window([*point, 0, 0]))[:2] if point else None

    async def window(self) -> Screenshot:
        """The window as it is, with the origin at its own top left corner."""
        return Screenshot(await self.photograph(), Box(0, 0, *self.screen.size))

    async def window_in_place(self) -> Screenshot:
        """The window as it is, with the part of the document that it is scrolled to."""
        window, extent = await self.window(), await self.top.world.call("extent")
        across, down = await self.corner()
        return Screenshot(window.png, window.area.moved(*extent["scrolled"]).moved(-across, -down))

    async def picture(self, box: Sequence[float]) -> Picture:
        """The window as it is, with a box that is measured within this tab's document."""
        return Picture(await self.window(), await self.in_window(box))

    async def photograph(self, area: Box | None = None, is_in_window: bool = False) -> bytes:
        """A PNG of a part of the page, or else of the window as it is.

        A part that lies within the window takes a quarter of the time.
        """
        await self.masker.draw()
        parameters: dict[str, Any] = {"format": "png", "optimizeForSpeed": True}
        resizes = bool(area) and not is_in_window
        if area:
            parameters |= {"clip": area._asdict() | {"scale": 1}, "captureBeyondViewport": resizes}
        if resizes:
            await self.top.world.call("holdStill")
        png = await self.screen.picture(**parameters)
        if resizes:
            await self.top.world.call("letGo")
        return png

    async def close_up(self, element: Element) -> Picture:
        """The window with an element scrolled into it, as the element looks now."""
        path = self.root.top.path_to(element)
        boxes = [Box(*await frame.world.call("reveal", number)) for frame, number in path]
        window = await self.window()
        for frame, _ in path:
            await frame.world.call("scrollBack")
        *frames, own = boxes
        return Picture(window, own.moved(sum(b.x for b in frames), sum(b.y for b in frames)))

    @property
    def _patience(self) -> float:
        return self.options.timeout * 2 * max(1, len(self.top.elements) // _USUAL_ELEMENTS)

    async def _attempt(self, probe: Probe[Evidence]) -> Evidence | Exception:
        self._probe = probe.name
        self.root.is_disturbed |= probe.stage > Stage.AT_REST
        try:
            return await self.in_time(self._gather(probe), f"Gathering {probe.name}")
        except Exception as error:
            return error

    async def _gather(self, probe: Probe[Evidence]) -> Evidence:
        if probe.stage > Stage.AT_REST and self.top.owner:
            # A browser does not draw a frame that is out of sight.
            for frame, number in self.root.top.path_to(self.top.owner):
                await frame.world.call("reveal", number)
        if probe.stage not in (Stage.AT_REST, Stage.EXPLORING):
            await self._return()
        if self._recovery and probe.stage != Stage.EXPLORING:
            self.note(*await self._recovery.recover())
            await self._recovery.begin()
        evidence = await probe.gather(self)
        if self.requests.has_let_through:
            self.sees_more.add(probe.name)
        # The probes of the last stages heed the stops by themselves.
        if self._recovery and probe.stage < Stage.SKIPPING_AHEAD:
            self.note(*await self._recovery.recover())
        return evidence
