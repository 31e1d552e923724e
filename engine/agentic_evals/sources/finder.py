"""From a page's traces to spots in the project's files."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from agentic_evals.model.findings import Sighting, Source
from agentic_evals.model.plan import Page, Plan
from agentic_evals.model.text import shorten
from agentic_evals.model.traces import Declaration, Sheet, Trace
from agentic_evals.model.urls import host_of, is_loopback
from agentic_evals.project.root import Project, is_too_wide
from agentic_evals.project.static_sites import StaticSite
from agentic_evals.project.targets import APP_SITE, DEMO_SITE
from agentic_evals.project.texts import Text, Texts
from agentic_evals.sources import markup, styles
from agentic_evals.sources.source_maps import original
from agentic_evals.sources.spots import Spot

_MAX_SEARCHES = 300
"""On one page."""


class Found(NamedTuple):
    written: Spot | None
    """Where a person wrote it."""
    served: Spot | None
    """Where it is in a file that is served as it lies."""


def source_folder(plan: Plan, project: Project) -> Path | None:
    """The demo shop is a project of its own."""
    if plan.options.demo:
        return Path(plan.pages[0].folder or "")
    is_served = any(page.folder and project.holds(Path(page.folder)) for page in plan.pages)
    is_known = project.is_marked or (is_served and not is_too_wide(project.folder))
    return project.folder if is_known else None


class Finder:
    """For one page."""

    def __init__(self, texts: Texts, page: Page) -> None:
        self.texts = texts
        self._page = page
        self._declared = lru_cache(maxsize=None)(self._in_sheet)
        self._searched: dict[object, Spot | None] = {}

    def sourced(self, sighting: Sighting, trace: Trace | None) -> Sighting:
        if not (source := trace and self._source(trace)):
            return sighting
        return sighting.with_place(source=source)

    def element(self, trace: Trace) -> Found:
        served = self._markup.find(trace) if self._markup and trace.is_top_level else None
        if served and not self.texts.is_built(served.text.name):
            return Found(served, served)
        key = (trace.tag, trace.text, *trace.attributes.items())
        if key not in self._searched and len(self._searched) < _MAX_SEARCHES:
            self._searched[key] = markup.search(self._haystack, trace)
        return Found(self._searched.get(key), served)

    def declaration(self, declaration: Declaration, trace: Trace) -> Found:
        if declaration.sheet:
            return self._declared(declaration, declaration.sheet)
        tag = self.element(trace)
        return Found(*(spot and _in_attribute(spot, declaration) for spot in tag))

    def _source(self, trace: Trace) -> Source | None:
        if trace.blamed:
            found = self.declaration(trace.blamed, trace)
            if spot := found.written or found.served:
                return spot.source(shorten(spot.content, 120))
        found = self.element(trace)
        return spot.source() if (spot := found.written or found.served) else None

    def _in_sheet(self, declaration: Declaration, sheet: Sheet) -> Found:
        position = (declaration.line, declaration.column)
        file = self._served(sheet.url)
        served = styles.at_position(file, declaration, *position) if file else None
        served = served if served and styles.written_as(served, declaration) else None
        written = self._mapped(declaration, sheet)
        if not written and served and not self.texts.is_built(served.text.name):
            written = served
        if not written and (named := sheet.file or urlsplit(sheet.url).path):
            files = self.texts.ending_in(unquote(named.partition("?")[0]))
            spot = _in_one_of(files, declaration, *position)
            is_there = spot and styles.written_as(spot, declaration)
            written = spot if is_there else styles.search(files, declaration)
            written = written or styles.by_variable(files, declaration, self.texts.searched)
        return Found(written or styles.search(self.texts.searched, declaration), served)

    def _mapped(self, declaration: Declaration, sheet: Sheet) -> Spot | None:
        at = sheet.source_map and original(sheet.source_map, declaration.line, declaration.column)
        if not at or "node_modules/" in at.source:
            return None
        address = urljoin(sheet.map_url, at.source)
        beside, path = self._served(address), unquote(urlsplit(address).path)
        files = [beside] if beside else self.texts.ending_in(path)
        spot = _in_one_of(files, declaration, at.line, at.column)
        return spot and styles.definition(spot, self.texts.searched)

    def _served(self, url: str) -> Text | None:
        if not (self._page.folder and is_loopback(host_of(url))):
            return None
        name = self.texts.name_of(self._file_at(url))
        is_page = self._markup and name == self._markup.text.name
        return self._markup.text if self._markup and is_page else self.texts.get(name or "")

    def _file_at(self, url: str) -> Path:
        site, path = StaticSite(Path(self._page.folder or "")), urlsplit(url).path
        return site.file_at(path) or site.folder / unquote(path).lstrip("/")

    @cached_property
    def _markup(self) -> markup.Markup | None:
        is_file = self._page.folder and not self._page.flow
        text = self.texts.read(self._file_at(self._page.address)) if is_file else None
        return markup.Markup(text) if text else None

    @cached_property
    def _haystack(self) -> list[Text]:
        """What a page's own file lacks was made by a script, and not by some other page."""
        is_static = self._markup and not self.texts.is_built(self._markup.text.name)
        own = self._markup.text.name if self._markup else ""
        unlikely = (".css", ".scss", ".sass", ".less", ".styl") + (
            ((".html", ".htm")) if is_static else ()
        )
        return [t for t in self.texts.searched if t.name == own or not t.name.endswith(unlikely)]


def _in_one_of(files: list[Text], declaration: Declaration, line: int, column: int) -> Spot | None:
    spots = list(filter(None, (styles.at_position(f, declaration, line, column) for f in files)))
    return replace(spots[0], is_guess=len(spots) > 1) if spots else None


def _in_attribute(tag: Spot, declaration: Declaration) -> Spot | None:
    """The nearest before the end of a tag, since it may be inherited."""
    before = [spot for spot in styles.alike_in(tag.text, declaration) if spot.start < tag.end]
    if not before:
        return None
    is_guess = tag.is_guess or (before[-1].start < tag.start and len(before) > 1)
    return Spot(tag.text, before[-1].start, before[-1].end, "style", is_guess)


def is_at_hand(page: Page) -> bool:
    """Whether its source may be in the project."""
    kind, _, folder = page.site.partition(":")
    is_outside = PurePosixPath(folder).is_absolute() or PureWindowsPath(folder).is_absolute()
    return page.site in (APP_SITE, DEMO_SITE) or (kind == "folder" and not is_outside)
