"""What the browser knows of where a fault was written, before any file is looked at."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Pose = Literal["rest", "hover", "focus", "placeholder"]


@dataclass(frozen=True)
class Sheet:
    url: str
    """The page's own for a <style> in its markup, and empty for one that a script made."""
    file: str = ""
    """What a dev server says that it came from."""
    source_map: str = field(default="", repr=False)
    map_url: str = ""


@dataclass(frozen=True)
class Declaration:
    name: str
    value: str
    selector: str = ""
    sheet: Sheet | None = None
    """None for a style attribute."""
    line: int = 0
    """From 0, as the column is."""
    column: int = 0

    def __str__(self) -> str:
        return f"{self.name}: {self.value}"


Cascade = Mapping[str, tuple[Declaration, ...]]
"""By aspect, the page's own declarations, from the one that wins downwards."""


@dataclass(frozen=True)
class Trace:
    tag: str
    attributes: Mapping[str, str]
    text: str
    rank: int
    twins: int
    """How many elements have its tag and attributes. `rank` is which of them it is."""
    is_top_level: bool
    """Outside any frame or shadow root."""
    styles: Mapping[Pose, Cascade] = field(default_factory=dict)
    blamed: Declaration | None = None
    natural_size: tuple[int, int] | None = None
    width: float = 0
