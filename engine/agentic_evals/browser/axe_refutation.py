"""Holding axe's failures against the browser's own accessibility tree and hit testing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from playwright.async_api import Error

from agentic_evals.browser.frame import Frame
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import AxeResult

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_OF_NAMES = ("button-name", "link-name", "aria-command-name", "aria-tab-name", "empty-heading")
"""For a field or a summary the browser makes a name up, and so proves nothing."""
_WITHOUT_MEANING = ("generic", "none")
_MAX_KINDS = 200


async def refuted(tab: Tab, results: Sequence[AxeResult]) -> list[AxeResult]:
    """Those of axe's results that the browser shows to be wrong."""
    found = []
    for frame in (document.top for document in (tab, *tab.frames)):
        numbers = {element: number for number, element in enumerate(frame.elements)}
        own = [result for result in results if result.element in numbers]
        small = [numbers[result.element] for result in own if result.rule == "target-size"]
        large = set(await frame.world.call("withLargerHitAreas", small)) if small else set()
        found += [r for r in own if r.rule == "target-size" and numbers[r.element] in large]
        kinds: dict[object, list[AxeResult]] = {}
        for result in filter(_is_in_doubt, own):
            around = (outer.kind for outer in result.element.ancestors())
            kinds.setdefault((result.rule, result.element.snippet, *around), []).append(result)
        for first, *others in list(kinds.values())[:_MAX_KINDS]:
            # An element that the page has taken away since keeps axe's verdict.
            with suppress(Error):
                if await _is_refuted_by_tree(frame, numbers[first.element], first.rule):
                    found += [first, *others]
    return found


def _is_in_doubt(result: AxeResult) -> bool:
    """In plain markup a stray element in a list is an error, whatever a browser makes of it."""
    if result.rule not in ("list", "listitem"):
        return result.rule in _OF_NAMES
    return any(map(_is_custom, (*result.element.descendants(), *result.element.ancestors())))


def _is_custom(element: Element) -> bool:
    return "-" in element.tag or bool(element.boundary == "shadow")


async def _is_refuted_by_tree(frame: Frame, number: int, rule: str) -> bool:
    own_id = await frame.world.backend_id(f"ae.element({number})")
    wanted = {"backendNodeId": own_id, "fetchRelatives": rule not in _OF_NAMES}
    listed = (await frame.world.cdp.send("Accessibility.getPartialAXTree", wanted))["nodes"]
    nodes = {node["nodeId"]: node for node in listed}
    own = next((node for node in listed if node.get("backendDOMNodeId") == own_id), None)
    if not own or own["ignored"]:
        return False
    if rule in _OF_NAMES:
        return any(map(str.isalnum, own.get("name", {}).get("value", "")))
    if rule == "listitem":
        return next(_roles_around(own, nodes), None) == "list"
    return await _roles_within(frame, own) == {"listitem"}


def _role(node: Any) -> str | None:
    role = node.get("role", {}).get("value")
    return None if node["ignored"] or role in _WITHOUT_MEANING else str(role)


def _roles_around(node: Any, nodes: dict[str, Any]) -> Iterator[str]:
    while node := nodes.get(node.get("parentId")):
        if role := _role(node):
            yield role


async def _roles_within(frame: Frame, node: Any) -> set[str]:
    """Of the nearest nodes inside one that have a role."""
    wanted = {"backendNodeId": node["backendDOMNodeId"]}
    listed = (await frame.world.cdp.send("Accessibility.queryAXTree", wanted))["nodes"]
    nodes = {inner["nodeId"]: inner for inner in listed}
    roles, waiting = set(), list(node.get("childIds", ()))
    for name in waiting:
        if (inner := nodes.get(name)) and (role := _role(inner)):
            roles.add(role)
        elif inner:
            waiting += inner.get("childIds", ())
    return roles
