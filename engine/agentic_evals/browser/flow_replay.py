"""Taking a flow's steps as a person would. Nothing is guarded: the steps are the user's own."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urljoin

from playwright.async_api import Dialog, Error, Locator

from agentic_evals.browser.load import Loader
from agentic_evals.browser.locators import explained, shown
from agentic_evals.browser.recorded_writes import WriteReplayer
from agentic_evals.browser.stubs import Stub
from agentic_evals.model.access import Credentials
from agentic_evals.model.errors import Crashed, NotReviewed, SignedOut
from agentic_evals.model.flows import FlowState, FlowStep, Footprint
from agentic_evals.model.secrets import expanded, variables_in
from agentic_evals.model.urls import origin_of

_POLL_SECONDS = 0.1
_PICTURE_MS = 10_000
_BEFORE_A_PAGE = ("navigate", "stub", "prefer")
_IF_HELD_BACK = (
    'Its WebSocket messages were sent only once. If the server needs them again, set "repeat".'
)


@dataclass
class Replay:
    loader: Loader
    credentials: Credentials
    state: FlowState
    base: str
    trail: list[Footprint]
    """It grows with each step, and keeps the one that failed."""
    player: WriteReplayer | None = None

    async def run(self) -> None:
        page, steps = self.loader.page, self.state.steps
        page.on("dialog", _accept)
        for number, step in enumerate(steps, 1):
            if not (self._has_page or step.verb in _BEFORE_A_PAGE):
                await self.loader.go(self.base)
            if self.player:
                self.player.begin_step(number, step.verb in _BEFORE_A_PAGE)
            try:
                was_taken = await self.loader.traffic.unless_lost(self._take(step))
            except Crashed:
                raise
            except (NotReviewed, Error) as error:
                await self._record(step, "failed")
                kind = SignedOut if isinstance(error, SignedOut) else NotReviewed
                which = f"Step {number} of the flow {self.state.flow} ({step})"
                remedy = _IF_HELD_BACK if self.player and self.player.sockets.has_held_back else ""
                raise kind(f"{which} failed. {explained(error)}", remedy) from None
            await self._record(step, "done" if was_taken else "skipped")
        if not self._has_page:
            await self.loader.go(self.base)
        page.remove_listener("dialog", _accept)

    @property
    def _has_page(self) -> bool:
        return self.loader.page.url != "about:blank"

    async def _take(self, step: FlowStep) -> bool:
        if not isinstance(step.target, str):
            await asyncio.sleep(step.target)
        elif step.verb == "navigate":
            await self.loader.go(self._address(step.target))
            return True
        elif step.verb == "stub":
            name, self.loader.expects_trouble = step.target, True
            await self.loader.stubs.add(Stub(lambda call: call.is_named(name), step.value))
            return True
        elif step.verb == "prefer":
            await self.loader.page.emulate_media(
                color_scheme="dark" if step.target == "dark" else "light"
            )
            if not self._has_page:
                return True
        elif step.verb == "press":
            await self.loader.page.keyboard.press(step.target)
        elif element := await self._find(step, self._expanded(step.target)):
            await self._use(element, step)
        else:
            return False
        await self.loader.settle()
        return True

    async def _find(self, step: FlowStep, target: str) -> Locator | None:
        patience = 0 if step.optional else self.loader.timeout / (1 if step.verb == "wait" else 3)
        deadline = time.monotonic() + patience
        while not (found := await shown(self.loader.page, target, step.verb in ("fill", "select"))):
            if time.monotonic() >= deadline:
                if step.optional:
                    return None
                raise NotReviewed(f"Nothing like that was visible within {patience:.3g} s.")
            await asyncio.sleep(_POLL_SECONDS)
        if step.verb != "wait" and (number := await found.count()) > 1:
            raise NotReviewed(
                f"{number} elements match.", 'Add " >> nth=0" to a selector to pick one.'
            )
        return found

    async def _use(self, element: Locator, step: FlowStep) -> None:
        patience = self.loader.timeout * 1000 / 3
        if step.verb == "click":
            await element.click(timeout=patience)
        elif step.verb == "hover":
            await element.hover(timeout=patience)
        elif step.verb != "wait":
            # By its handle, so that the value cannot go to a page which has come since the check.
            handle = await element.element_handle(timeout=patience)
            frame = await handle.owner_frame()
            self._check_receiver(step.value, frame.url if frame else "")
            act = handle.fill if step.verb == "fill" else handle.select_option
            await act(self._expanded(step.value), timeout=patience)

    def _address(self, target: str) -> str:
        url = urljoin(self.base, self._expanded(target))
        if not origin_of(url):
            raise NotReviewed("That is not an http or https address.")
        self._check_receiver(target, url)
        return url

    def _check_receiver(self, text: str, url: str) -> None:
        if (
            self.state.digest
            and variables_in(text)
            and origin_of(url) not in self.credentials.origins
        ):
            raise NotReviewed(
                f"It would give a secret to {origin_of(url) or 'a page with no origin'}.",
                "If that is right, add it to login.origins in .evals/config.json.",
            )

    def _expanded(self, text: str) -> str:
        return expanded(text, self.loader.access.variables) if self.state.digest else text

    async def _record(self, step: FlowStep, outcome: Literal["done", "skipped", "failed"]) -> None:
        loader, png, tree = self.loader, b"", ""
        with suppress(Error, NotReviewed, TimeoutError):
            async with asyncio.timeout(_PICTURE_MS / 1000):
                await loader.masker.draw(over_values=True)
                png, tree = await loader.screen.picture(), await loader.masker.accessibility_tree()
                await loader.masker.lift()
        self.trail.append(Footprint(str(step), loader.url, outcome, png, tree))


async def _accept(dialog: Dialog) -> None:
    """A flow that clicks what asks "Are you sure?" means it."""
    with suppress(Error):
        await dialog.accept()
