"""What a probe is. Importing this module does not import Playwright."""

from __future__ import annotations

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

Evidence = TypeVar("Evidence")


@dataclass(frozen=True)
class Probe(Generic[Evidence]):
    name: str
    gather: Callable[[Tab], Coroutine[Any, Any, Evidence]]
    needs: tuple[Probe[Any], ...] = ()
    """Probes that run first. Only their evidence may be asked for while gathering."""
