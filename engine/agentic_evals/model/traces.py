"""What the browser knows of where a fault was written, before any file is looked at."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from agentic_evals.model.call_sites import CallSite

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
    use: Declaration | None = None
    """If this is a custom property, the declaration that takes its colour from it."""

    @property
    def is_of_all(self) -> bool:
        """Whether it styles every element, as a reset does."""
        return (self.use or self).selector.startswith("*")

    def __str__(self) -> str:
        return f"{self.name}: {self.value}"


Cascade = Mapping[str, tuple[Declaration, ...]]
"""By aspect, the page's own declarations, from the one that wins downwards."""


@dataclass(frozen=True)
class Script:
    source_map: str = field(default="", repr=False)
    map_url: str = ""


@dataclass
class PageFiles:
    """What one page has loaded, in any of its states."""

    scripts: dict[str, Script] = field(default_factory=dict)
    """By address."""
    html: str = field(default="", repr=False)
    call_sites: set[CallSite] = field(default_factory=set)
    """Of all its elements."""


class Holder(NamedTuple):
    """An element, or one around it, whose classes may be what styles it."""

    classes: tuple[str, ...]
    call_sites: tuple[CallSite, ...]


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
    label: str = ""
    """As the evals name it in their sentences."""
    icon: str = ""
    """The name of the icon that it shows."""
    lineage: tuple[Holder, ...] = ()
    """From the element itself outwards."""
    copies: int = 1
    """How many of the view's elements come from the same tags."""
    files: PageFiles = field(default_factory=PageFiles, repr=False)
    related: Trace | None = None
    is_dark: bool = False
    """It was seen in a dark theme."""

    @property
    def call_sites(self) -> tuple[CallSite, ...]:
        return self.lineage[0].call_sites if self.lineage else ()
