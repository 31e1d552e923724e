"""From a page's traces to spots in the project's files."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from agentic_evals.model.plan import Page, Plan
from agentic_evals.model.tailwind import classes_in
from agentic_evals.model.traces import Declaration, PageFiles, Sheet, Trace
from agentic_evals.model.urls import host_of, is_loopback
from agentic_evals.project.root import Project, is_too_wide
from agentic_evals.project.static_sites import StaticSite
from agentic_evals.project.syntax.modules import SCRIPT
from agentic_evals.project.targets import APP_SITE, DEMO_SITE
from agentic_evals.project.texts import Text, Texts
from agentic_evals.project.theme import Theme, theme_of
from agentic_evals.sources import edit_points, markup, styles
from agentic_evals.sources.aspects import RULE_ASPECTS, RULE_ATTRIBUTES, RULES_OF_LOOKS
from agentic_evals.sources.components import Components, path_in_map
from agentic_evals.sources.source_maps import original, sources_in
from agentic_evals.sources.spots import Spot

_MAX_GUESSES = 300
"""On one page."""
_LONGEST_RULE = 200
"""In lines."""
_LONGEST_PARSED = 300_000
"""Characters. A longer page is taken to come from templates, since its tree would be huge."""
_END_OF_LINE = 10**9
_STYLE_SHEET = re.compile(r"\.(s?css|sass|less|styl)$")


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

    def __init__(self, texts: Texts, page: Page, files: PageFiles) -> None:
        self.texts = texts
        self._page = page
        self._files = files
        self._components = Components(texts, files)
        self._declared = lru_cache(maxsize=None)(self._in_sheet)
        self._guesses: dict[object, Spot | None] = {}

    @property
    def theme(self) -> Theme:
        return theme_of(self.texts)

    def to_edit(self, rule: str, trace: Trace) -> Spot | None:
        """The one spot that a person would change to mend a fault."""
        if trace.blamed and (spot := self._style_to_edit(trace.blamed, trace)):
            return spot
        if not (chain := self.chain(trace)):
            found = self.element(trace)
            return found.written or found.served
        if rule in RULE_ATTRIBUTES:
            return edit_points.for_attribute(chain, trace, RULE_ATTRIBUTES[rule]).spot
        is_of_looks = trace.blamed or rule in RULES_OF_LOOKS or rule in RULE_ASPECTS
        return chain[0] if is_of_looks else edit_points.uses_of(chain)[-1]

    def chain(self, trace: Trace) -> list[Spot]:
        """The tag that makes an element in a development build, then each component's use."""
        return self._components.chain(trace.call_sites)

    def element(self, trace: Trace) -> Found:
        if chain := self.chain(trace):
            return Found(chain[0], None)
        served = self._markup.find(trace) if self._markup and trace.is_top_level else None
        if served and not self.texts.is_built(served.text.name):
            return Found(served, served)
        key = (trace.tag, trace.text, *trace.attributes.items())
        if key not in self._guesses and len(self._guesses) < _MAX_GUESSES:
            self._guesses[key] = self._guess(trace, is_served=bool(served))
        return Found(self._guesses.get(key), served)

    def declaration(self, declaration: Declaration, trace: Trace) -> Found:
        in_props = (styles.in_style_prop(link, declaration) for link in self.chain(trace)[:3])
        if own := next(filter(None, in_props), None):
            return Found(own, None)
        if declaration.sheet:
            return self._declared(declaration, declaration.sheet)
        tag = self.element(trace)
        return Found(*(spot and _in_attribute(spot, declaration) for spot in tag))

    def utility(self, declaration: Declaration, trace: Trace) -> Spot | None:
        """The class that brings a declaration in, if the project's own CSS does not define it."""
        declaration = declaration.use or declaration
        if not declaration.sheet or self._declared(declaration, declaration.sheet).served:
            return None
        for name in classes_in(declaration.selector)[:1]:
            holder = next((holder for holder in trace.lineage if name in holder.classes), None)
            if holder and name not in self._own_classes:
                chain = self._components.chain(holder.call_sites)
                if not chain and holder is trace.lineage[0]:
                    chain = list(filter(None, [self.element(trace).written]))
                return edit_points.for_class(chain, name, holder.classes, self.texts)
        return None

    def is_own_token(self, declaration: Declaration) -> bool:
        """Tailwind's own colours are variables too, which are not the project's to change."""
        name = declaration.name
        return bool(declaration.use) and (name in self.theme.own or name not in self.theme.light)

    def _style_to_edit(self, blamed: Declaration, trace: Trace) -> Spot | None:
        # What every element gets, such as the colour of borders, is not changed for one.
        if self.theme.is_tailwind and blamed.is_of_all:
            return None
        utility, found = self.utility(blamed, trace), self.declaration(blamed, trace)
        spot = found.written or found.served
        if utility and not (spot and self.is_own_token(blamed)):
            return utility
        if not spot and blamed.use:
            return self.declaration(blamed.use, trace).written
        return spot

    def _in_sheet(self, declaration: Declaration, sheet: Sheet) -> Found:
        position = (declaration.line, declaration.column)
        file = self._served(sheet.url)
        served = styles.at_position(file, declaration, *position) if file else None
        served = served if served and styles.written_as(served, declaration) else None
        written = self._mapped(declaration, sheet)
        if not written and served and not self.texts.is_built(served.text.name):
            written = served
        named = unquote((sheet.file or urlsplit(sheet.url).path).partition("?")[0])
        if not written and sheet.file and (text := self.texts.named_by(named)):
            written = styles.in_named_file(text, declaration)
        if not written and named:
            files = self.texts.ending_in(named) if "node_modules" not in named else []
            spot = _in_one_of(files, declaration, *position)
            is_there = spot and styles.written_as(spot, declaration)
            written = spot if is_there else styles.search(files, declaration, is_loaded=True)
            written = written or styles.by_variable(files, declaration, self.texts.searched)
        if not written and "node_modules" not in named:
            written = styles.search(self._loaded, declaration, is_loaded=True)
            written = written or styles.search(self.texts.searched, declaration, is_loaded=False)
        return Found(written, served)

    def _mapped(self, declaration: Declaration, sheet: Sheet) -> Spot | None:
        source_map, line = sheet.source_map, declaration.line
        exact = original(source_map, line, declaration.column) if source_map else None
        # Some maps lead only to the start of the rule.
        earlier = (original(source_map, line - n, _END_OF_LINE) for n in range(1, _LONGEST_RULE))
        at = exact or (source_map and next(filter(None, earlier), None))
        if not at or "node_modules/" in at.source:
            return None
        path = path_in_map(sheet.map_url, at.source)
        file = self._served(urljoin(sheet.map_url, at.source)) or self.texts.named_by(path)
        spot = styles.in_rule_at(file, declaration, at.line, at.column) if file else None
        if exact and not spot:
            files = [file] if file else self.texts.ending_in(path)
            spot = _in_one_of(files, declaration, at.line, at.column)
        return spot and styles.definition(spot, self.texts.searched)

    def _guess(self, trace: Trace, is_served: bool) -> Spot | None:
        """What the server sent came from a template, and all else from a script of the page."""
        sent = self._sent.find(trace) if self._sent and trace.is_top_level else None
        if sent and self._shell and (spot := self._shell.find(trace)):
            return spot
        if is_served or sent or len(self._files.html) > _LONGEST_PARSED:
            templates = (text for text in self.texts.searched if not _STYLE_SHEET.search(text.name))
            return markup.guess(self._loaded, trace) or markup.guess(templates, trace)
        return markup.guess(self._loaded, trace)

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
    def _sent(self) -> markup.Markup | None:
        html = self._files.html
        return markup.Markup(Text("sent.html", html)) if 0 < len(html) <= _LONGEST_PARSED else None

    @cached_property
    def _shell(self) -> markup.Markup | None:
        """The file that a single-page app's server sends for every route."""
        shells = map(self.texts.get, ("index.html", "public/index.html", "src/index.html"))
        parsed = (markup.Markup(text) for text in shells if text)
        return next((own for own in parsed if self._sent and own.is_shell_of(self._sent)), None)

    @cached_property
    def _loaded(self) -> list[Text]:
        """The project's files that the page ran, or that its scripts were built from."""
        found: set[Text | None] = {*self._components.loaded}
        for url, script in self._files.scripts.items():
            served = self._served(url) if url.startswith("http") else None
            beside = served and self.texts.read(
                self.texts.folder / f"{served.name}.map", is_map=True
            )
            source_map, map_url = (
                (beside.content, url) if beside else (script.source_map, script.map_url)
            )
            paths = [path_in_map(map_url, source) for source in sources_in(source_map)]
            found.update(map(self.texts.named_by, paths))
            if not paths and (served or SCRIPT.search(path := path_in_map("", url))):
                found.add(served or self.texts.named_by(path))
        own = (text for text in found if text and not self.texts.is_built(text.name))
        return sorted(own, key=lambda text: text.name)

    @cached_property
    def _own_classes(self) -> set[str]:
        sheets = (
            t for t in self.texts.searched if _STYLE_SHEET.search(t.name) or "<style" in t.content
        )
        return {name for text in sheets for name in styles.classes_defined(text)}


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
