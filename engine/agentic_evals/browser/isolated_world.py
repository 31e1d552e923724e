"""Running our scripts in a frame's isolated world.

There the page's DOM is shared but its JavaScript is not, so a strict CSP, a global `define` or
`module`, and overwritten built-ins cannot reach our code.
"""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator, Iterable
from typing import Any

from playwright.async_api import CDPSession, Error, Page

from agentic_evals.browser.scripts import FIRST_SCRIPTS, script
from agentic_evals.model.access import MASKED, Access
from agentic_evals.model.secrets import scrubbed_data

_CALL = "async function (name, args) { return JSON.stringify(await ae[name](...JSON.parse(args))) }"
_NAME = "agentic-evals"
_HELD = "(globalThis.held ??= {})"
_INSTALLED = "(globalThis.installed ??= [])"


class ScriptFailed(Exception):
    pass


class IsolatedWorld:
    def __init__(
        self, page: Page, cdp: CDPSession, frame_id: str, context_id: int, access: Access
    ) -> None:
        self.frame_id = frame_id
        self._access = access
        self._page = page
        self.cdp = cdp
        self._context_id = context_id
        self._installed: dict[str, None] = {}
        self._typed: dict[str, None] = {}
        """What was run in its console."""
        self._is_inner = False
        self._held: list[str] = []
        self._page_document: dict[str, Any] = {}
        """A handle on the document, as the page's own scripts have it."""

    @classmethod
    async def named(
        cls, name: str, page: Page, cdp: CDPSession, frame_id: str, access: Access
    ) -> IsolatedWorld:
        """A frame has one world of each name, however often it is entered."""
        created = await cdp.send(
            "Page.createIsolatedWorld", {"frameId": frame_id, "worldName": name}
        )
        return cls(page, cdp, frame_id, created["executionContextId"], access)

    @classmethod
    async def enter(
        cls, page: Page, cdp: CDPSession, access: Access, frame_id: str | None = None
    ) -> IsolatedWorld:
        world = await cls.named(_NAME, page, cdp, frame_id or await _top_frame_id(cdp), access)
        world._is_inner = bool(frame_id)
        known = await world._evaluate(f"JSON.stringify([Object.keys({_HELD}), {_INSTALLED}])")
        world._held, installed = json.loads(known["value"])
        # A frame is entered again for each state, and keeps what its scripts have noted.
        world._installed = dict.fromkeys(installed) if frame_id else {}
        await world.install(*FIRST_SCRIPTS)
        if access.mask:
            await world.call("setMask", access.mask, MASKED)
        return world

    async def install_once(self, function: str, *names: str) -> None:
        """Unless an earlier visit to this world did, and left one of their functions."""
        if (await self._evaluate(f"globalThis.ae?.{function}"))["type"] != "function":
            await self.install(*names)

    async def install(self, *names: str) -> None:
        if missing := [name for name in dict.fromkeys(names) if name not in self._installed]:
            sources = (f"{_HELD}[{n!r}]()" if n in self._held else script(n) for n in missing)
            record = f"void {_INSTALLED}.push(...{json.dumps(missing)})"
            await self._evaluate(";\n".join([*sources, record]))
            self._installed |= dict.fromkeys(missing)

    async def move_to(self, other: IsolatedWorld) -> None:
        """Go on in a newer document, with all the scripts that this one had."""
        installed, typed = list(self._installed), list(self._typed)
        vars(self).update(vars(other))
        await self.install(*installed)
        for source in typed:
            await self.in_console(source)

    async def call(self, name: str, *arguments: Any) -> Any:
        """Call a function that one of our scripts put on `ae`. No secret is in its answer."""
        result = await self._send(
            "Runtime.callFunctionOn",
            functionDeclaration=_CALL,
            executionContextId=self._context_id,
            arguments=[{"value": name}, {"value": json.dumps(arguments)}],
            awaitPromise=True,
        )
        return scrubbed_data(result.get("value", "null"), self._access.secrets)

    async def in_parts(self, name: str, *arguments: Any) -> AsyncIterator[list[Any]]:
        """Call a function whose answer is a list that may be long."""
        part = await self.call("firstPart", name, arguments)
        yield part["items"]
        while part["more"]:
            part = await self.call("nextPart", part["list"])
            yield part["items"]

    async def in_page_world(self, expression: str) -> Any:
        """Evaluate among the page's own scripts, for what only they can see."""
        if not self._page_document:
            node = {"backendNodeId": (await self._describe("document"))["backendNodeId"]}
            self._page_document = (await self.cdp.send("DOM.resolveNode", node))["object"]
        result = await self._send(
            "Runtime.callFunctionOn",
            functionDeclaration=f"function () {{ return {expression} }}",
            objectId=self._page_document["objectId"],
            returnByValue=True,
        )
        return scrubbed_data(
            json.dumps(result.get("value"), ensure_ascii=False), self._access.secrets
        )

    async def in_console(self, source: str) -> None:
        """Run a script as the developer console would, with its helpers."""
        self._typed[source] = None
        where = {"contextId": await self._page_context()} if self._is_inner else {}
        await self._send("Runtime.evaluate", expression=source, includeCommandLineAPI=True, **where)

    async def _page_context(self) -> int:
        """The id of the frame's own world, which is told only to who asks of all worlds."""
        ids: dict[str, int] = {}

        def note(event: Any) -> None:
            if (about := event["context"].get("auxData", {})).get("isDefault"):
                ids[about["frameId"]] = event["context"]["id"]

        self.cdp.on("Runtime.executionContextCreated", note)
        await self.cdp.send("Runtime.enable")
        await self.cdp.send("Runtime.disable")
        self.cdp.remove_listener("Runtime.executionContextCreated", note)
        # A frame that may run no script has no such world, and nothing in it to learn or disarm.
        return ids.get(self.frame_id, self._context_id)

    async def inside(self, frame_number: int) -> IsolatedWorld:
        """The world of the document that one of this frame's iframe elements shows."""
        frame_id = (await self._describe(f"ae.element({frame_number})")).get("frameId")
        if not frame_id:
            raise ScriptFailed("The frame has no document.")
        try:
            return await IsolatedWorld.enter(self._page, self.cdp, self._access, frame_id)
        except Error:
            # A frame from another site lives in another process, with a session of its own.
            for frame in self._page.frames[1:]:
                try:
                    cdp = await self._page.context.new_cdp_session(frame)
                except Error:
                    continue
                if await _top_frame_id(cdp) == frame_id:
                    return await IsolatedWorld.enter(self._page, cdp, self._access, frame_id)
            raise

    async def node_id(self, expression: str) -> int:
        """The number by which the browser's inspector knows an element."""
        handle = await self._evaluate(expression)
        return int(
            (await self.cdp.send("DOM.requestNode", {"objectId": handle["objectId"]}))["nodeId"]
        )

    async def backend_id(self, expression: str) -> int:
        """The number by which the browser's accessibility tree knows an element."""
        return int((await self._describe(expression))["backendNodeId"])

    async def _describe(self, expression: str) -> Any:
        handle = await self._evaluate(expression)
        return (await self.cdp.send("DOM.describeNode", {"objectId": handle["objectId"]}))["node"]

    async def _evaluate(self, source: str) -> Any:
        return await self._send("Runtime.evaluate", expression=source, contextId=self._context_id)

    async def _send(self, method: str, **parameters: Any) -> Any:
        reply = await self.cdp.send(method, parameters)
        if failure := reply.get("exceptionDetails"):
            raise ScriptFailed(failure.get("exception", {}).get("description", failure["text"]))
        return reply["result"]


async def hand_over(cdp: CDPSession, names: Iterable[str]) -> None:
    """Send scripts once for all later documents, where they wait to be installed."""
    source = "".join(f"{_HELD}[{name!r}] = function () {{\n{script(name)}\n}};" for name in names)
    await asyncio.gather(
        cdp.send("Page.enable"),
        cdp.send("Page.addScriptToEvaluateOnNewDocument", {"source": source, "worldName": _NAME}),
    )


async def _top_frame_id(cdp: CDPSession) -> str:
    return str((await cdp.send("Page.getFrameTree"))["frameTree"]["frame"]["id"])
