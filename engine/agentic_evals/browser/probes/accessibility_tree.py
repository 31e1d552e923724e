"""The page as assistive technology meets it: roles, names and states, as YAML."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agentic_evals.browser.probe import Probe

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


async def _gather(tab: Tab) -> str:
    return await tab.masker.accessibility_tree()


ACCESSIBILITY_TREE = Probe("the accessibility tree", _gather)
