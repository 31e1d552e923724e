"""A loaded page, whose evidence is gathered once and shared."""

import asyncio
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar, cast

from playwright.async_api import Error

from agentic_evals.browser.fetching import Fetcher
from agentic_evals.browser.frame import Frame
from agentic_evals.browser.guard import Guard
from agentic_evals.browser.load import Loaded, Loader
from agentic_evals.browser.probe import Evidence, Probe, Stage
from agentic_evals.model.dom import Element
from agentic_evals.model.errors import Problem
from agentic_evals.model.evidence import Picture, Screenshot
from agentic_evals.model.plan import Options
from agentic_evals.model.terms import Box, Viewport

Item = TypeVar("Item")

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
        self.veil = loader.veil
        self.loaded = loaded
        self.viewport = viewport
        self.options = options
        self.selectors = selectors
        self.fetcher = fetcher
        self.top = Frame(loaded.world)
        self.is_disturbed = False
        """Whether more was done to the page than reading it."""
        self._cdp = loader.cdp
        self._turn = asyncio.Lock()
        self._guard: Guard | None = None
        self._gathered: dict[str, Any] = {}
        self._probe_began = 0.0

    async def evidence(self, probe: Probe[Evidence]) -> Evidence:
        """Run a probe, or repeat its earlier result or failure. Probes take turns on the page."""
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

    def while_time_lasts(self, items: Iterable[Item]) -> Iterator[Item]:
        """As many as a probe can get through and still report within its time limit."""
        for item in items:
            if time.monotonic() > self._probe_began + self.options.timeout * 1.4:
                return
            yield item

    async def guard(self) -> Guard:
        """From now on nothing that is pressed or clicked can write or navigate."""
        self.is_disturbed = True
        self._guard = self._guard or await Guard.raise_on(self.page, self.top.world)
        return self._guard

    async def window(self) -> Screenshot:
        """The window as it is, with the origin at its own top left corner."""
        return Screenshot(await self.photograph(), Box(0, 0, *self.screen.size))

    async def window_in_place(self) -> Screenshot:
        """The window as it is, with the part of the page that it is scrolled to."""
        window, extent = await self.window(), await self.top.world.call("extent")
        return Screenshot(window.png, window.area.moved(*extent["scrolled"]))

    async def picture(self, box: Sequence[float]) -> Picture:
        """The window as it is, with a box that is measured within it."""
        return Picture(await self.window(), Box(*box))

    async def photograph(self, area: Box | None = None, is_in_window: bool = False) -> bytes:
        """A PNG of a part of the page, or else of the window as it is.

        A part that lies within the window takes a quarter of the time.
        """
        await self.veil.draw()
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
        path = self.top.path_to(element)
        boxes = [Box(*await frame.world.call("reveal", number)) for frame, number in path]
        window = await self.window()
        for frame, _ in path:
            await frame.world.call("scrollBack")
        *frames, own = boxes
        return Picture(window, own.moved(sum(b.x for b in frames), sum(b.y for b in frames)))

    async def _attempt(self, probe: Probe[Evidence]) -> Evidence | Exception:
        seconds = self.options.timeout * 2 * max(1, len(self.top.elements) // _USUAL_ELEMENTS)
        self._probe_began = time.monotonic()
        self.is_disturbed |= probe.stage > Stage.AT_REST
        try:
            return await asyncio.wait_for(self.traffic.unless_lost(probe.gather(self)), seconds)
        except TimeoutError:
            # Whatever still runs in the page would make every later probe time out too.
            with suppress(Error, TimeoutError):
                await asyncio.wait_for(self._cdp.send("Runtime.terminateExecution"), 2)
            return Problem(
                f"Gathering {probe.name} took more than {seconds:g} s.", "Raise --timeout."
            )
        except Exception as error:
            return error
