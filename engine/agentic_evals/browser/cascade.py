"""Asking the browser which of the page's declarations style an element, and where they stand."""

from __future__ import annotations

import asyncio
import re
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any

from playwright.async_api import CDPSession, Error

from agentic_evals.browser.page_scripts import SECONDS_TO_STOP, source_map
from agentic_evals.browser.tab import Tab
from agentic_evals.model.traces import Cascade, Declaration, Pose, Sheet

_ASPECTS = {
    "text": ("color",),
    "background": ("background-color", "background"),
    "outline": ("outline", "outline-style", "outline-width"),
    "ring": ("outline", "outline-color"),
    "shadow": ("box-shadow",),
    "edge": ("border", "border-color", "border-bottom", "border-bottom-color"),
    "opacity": ("opacity",),
    "padding": ("padding", "padding-top", "padding-block"),
    "display": ("display",),
    "text-align": ("text-align",),
    "font-family": ("font", "font-family"),
    "font-size": ("font", "font-size"),
    "font-weight": ("font", "font-weight"),
    "line-height": ("font", "line-height"),
    "width": ("width",),
    "min-width": ("min-width",),
    "max-width": ("max-width",),
    "height": ("height",),
    "min-height": ("min-height",),
    "max-height": ("max-height",),
}
_FORCED = {"hover": ["hover"], "focus": ["focus", "focus-visible"]}
_PASSED_ON = {
    "text": ("inherit", "unset", "currentcolor"),
    "background": ("inherit", "unset", "initial", "transparent", "none", "0 0"),
}
"""Values by which an element shows what the one around it has."""
_OF_COLOURS = ("text", "background", "ring", "shadow", "edge")
_VARIABLE = re.compile(
    r"[^()]*var\(\s*(--[\w-]+)\s*(?:,[^()]*)?\)[^()]*"
    r"|(?:hsl|rgb)a?\(\s*var\((--[\w-]+)\)(?:\s*/\s*var\(--tw-[^()]*\))?\s*\)"
)
_MAX_VARIABLES = 8

_Level = list[tuple[Declaration, bool]]
"""What applies to one element, the strongest first, and whether each is the page's own."""


@asynccontextmanager
async def inspecting(tab: Tab) -> AsyncIterator[Inspector]:
    cdp = tab.top.world.cdp
    inspector = Inspector(tab, cdp)
    cdp.on("CSS.styleSheetAdded", inspector.note)
    try:
        await tab.top.world.install("js/tracing.js")
        await cdp.send("DOM.getDocument", {"depth": 0})
        await cdp.send("CSS.enable")
        yield inspector
    finally:
        cdp.remove_listener("CSS.styleSheetAdded", inspector.note)
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(cdp.send("CSS.disable"), SECONDS_TO_STOP)


class Inspector:
    """Of the top frame's elements, by their numbers."""

    def __init__(self, tab: Tab, cdp: CDPSession) -> None:
        self._tab = tab
        self._cdp = cdp
        self._headers: dict[str, Any] = {}
        self._sheets: dict[str, Sheet] = {}

    def note(self, event: Any) -> None:
        self._headers[event["header"]["styleSheetId"]] = event["header"]

    async def cascade(self, number: int, pose: Pose) -> Cascade:
        world = self._tab.top.world
        node = await world.node_id(f"ae.element({number})")
        control = await world.node_id(f"ae.controlAround({number})") if pose in _FORCED else None
        if pose == "placeholder":
            node = await self._placeholder_of(node)
        try:
            await self._force(control, _FORCED.get(pose, []))
            matched = await self._cdp.send("CSS.getMatchedStylesForNode", {"nodeId": node})
        finally:
            await asyncio.wait_for(self._force(control, []), SECONDS_TO_STOP)
        levels = [self._level(entry) for entry in (matched, *matched.get("inherited", ()))]
        found = {aspect: tuple(_winners(aspect, levels)) for aspect in _ASPECTS}
        return {
            aspect: tuple([await self._in_sheet(declaration) for declaration in own])
            for aspect, own in found.items()
            if own
        }

    async def _placeholder_of(self, field: int) -> int:
        """It is an element within the browser's own shadow root."""
        parameters = {"nodeId": field, "depth": -1, "pierce": True}
        nodes = [(await self._cdp.send("DOM.describeNode", parameters))["node"]]
        for node in nodes:
            if node["nodeId"] != field and "-webkit-input-placeholder" in node.get(
                "attributes", ()
            ):
                wanted = {"backendNodeIds": [node["backendNodeId"]]}
                pushed = await self._cdp.send("DOM.pushNodesByBackendIdsToFrontend", wanted)
                return int(pushed["nodeIds"][0])
            nodes += [*node.get("shadowRoots", ()), *node.get("children", ())]
        raise LookupError("The field shows no placeholder.")

    async def _force(self, node: int | None, classes: list[str]) -> None:
        if node:
            parameters = {"nodeId": node, "forcedPseudoClasses": classes}
            await self._cdp.send("CSS.forcePseudoState", parameters)

    def _level(self, entry: Any) -> _Level:
        rules = [each["rule"] for each in entry.get("matchedCSSRules", ())]
        if "inlineStyle" in entry:
            rules.append({"style": entry["inlineStyle"], "origin": "regular"})
        ranked = []
        for rule in rules:
            is_own = rule["origin"] == "regular"
            for each in rule["style"]["cssProperties"]:
                is_written = "range" in each or not is_own
                if is_written and each.get("parsedOk", True) and not each.get("disabled"):
                    ranked.append((bool(each.get("important")), _declared(each, rule), is_own))
        ranked.sort(key=lambda each: each[0])
        return [(declaration, is_own) for _, declaration, is_own in reversed(ranked)]

    async def _in_sheet(self, declaration: Declaration) -> Declaration:
        """Until now its sheet has only held the browser's id for it."""
        if declaration.use:
            declaration = replace(declaration, use=await self._in_sheet(declaration.use))
        if not declaration.sheet:
            return declaration
        key = declaration.sheet.url
        header = self._headers.get(key, {})
        if key not in self._sheets:
            self._sheets[key] = await self._sheet(header)
        column = declaration.column + (0 if declaration.line else header.get("startColumn", 0))
        line = declaration.line + header.get("startLine", 0)
        return replace(declaration, sheet=self._sheets[key], line=int(line), column=int(column))

    async def _sheet(self, header: Any) -> Sheet:
        is_scripted = header.get("isMutable") or header.get("isConstructed")
        url = "" if is_scripted else header.get("sourceURL", "")
        file = header.get("sourceURL", "") if header.get("hasSourceURL") else ""
        if owner := header.get("ownerNode"):
            node = (await self._cdp.send("DOM.describeNode", {"backendNodeId": owner}))["node"]
            pairs = node.get("attributes", [])
            file = dict(zip(pairs[::2], pairs[1::2], strict=True)).get("data-vite-dev-id", file)
        named, base = header.get("sourceMapURL", ""), url or self._tab.page.url
        return Sheet(url, file, *await source_map(self._tab, named, base))


def _declared(entry: Any, rule: Any) -> Declaration:
    at, own = entry.get("range", {}), rule.get("selectorList", {}).get("text", "")
    selector = " ".join([*reversed(rule.get("nestingSelectors", ())), own]).strip()
    value = re.sub(r"\s*!\s*important\s*$", "", entry["value"]).strip()
    sheet = Sheet(rule["style"].get("styleSheetId", "")) if selector else None
    name = entry["name"] if entry["name"].startswith("--") else entry["name"].lower()
    return Declaration(
        name, value, selector, sheet, at.get("startLine", 0), at.get("startColumn", 0)
    )


def _winners(aspect: str, levels: Sequence[_Level]) -> Iterator[Declaration]:
    for depth, level in enumerate(levels):
        applying = [(each, is_own) for each, is_own in level if each.name in _ASPECTS[aspect]]
        is_passed_on = not applying or applying[0][0].value.lower() in _PASSED_ON.get(aspect, ())
        if aspect in _PASSED_ON and is_passed_on:
            continue
        for declaration, is_own in applying:
            if not is_own:
                return
            yield _defining(declaration, levels[depth:]) if aspect in _OF_COLOURS else declaration
        return


def _defining(declaration: Declaration, levels: Sequence[_Level]) -> Declaration:
    """The custom property that gives a declaration its colour, if one does."""
    use = declaration
    for _ in range(_MAX_VARIABLES):
        used = _VARIABLE.fullmatch(declaration.value)
        name = used and (used[1] or used[2])
        named = (each for level in levels for each, _ in level if each.name == name)
        if not (definition := next(named, None)):
            break
        declaration = replace(definition, use=use)
    return declaration
