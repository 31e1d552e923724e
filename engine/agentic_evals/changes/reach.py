"""Which pages some changed files can affect. In doubt, that is all of them."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from agentic_evals.changes.changed_files import ChangedFile
from agentic_evals.model.plan import Page
from agentic_evals.model.usage import Usage
from agentic_evals.project import git
from agentic_evals.project.import_graph import ImportGraph
from agentic_evals.project.sources import source_files
from agentic_evals.project.static_sites import StaticSite
from agentic_evals.project.syntax.modules import COMPONENT
from agentic_evals.project.syntax.top_level import TopLevel, top_level
from agentic_evals.project.texts import Texts

_DEPENDENCIES = re.compile(
    r"(^|/)(package(-lock)?\.json|(pnpm-lock|pnpm-workspace)\.yaml|yarn\.lock|bun\.lockb?)$"
)
_NO_PART_OF_THE_APP = re.compile(
    r"(^|/)(__tests__|__snapshots__|e2e|cypress|\.github|\.vscode|\.husky)/|^tests?/"
    r"|\.(test|spec|cy|d)\.\w+$"
    r"|(^|/)(\.git(ignore|attributes)|\.editorconfig|\.prettier\w*|eslint\.config\.\w+)$"
    r"|^(\.\./)*(README|CHANGELOG|CONTRIBUTING|LICEN[CS]E|AGENTS)(\.md|\.txt)?$"
)
_STORIES = re.compile(r"\.stories\.\w+$")
_STYLE = re.compile(r"\.(s?css|sass|less|styl|pcss)$")
_ASSET = re.compile(r"\.(png|jpe?g|gif|svg|webp|avif|ico|woff2?|[ot]tf|mp[34]|webm)$", re.I)
_WITH_MARKUP = re.compile(r"\.([jt]sx|vue|svelte)$")
_SELECTOR = re.compile(r"(?:^|(?<=[{};]))([^{};@]+)\{")
_NAMES_NO_CLASS = re.compile(r"(?s:/\*.*?\*/)|(?<![:(])//.*|:not\([^()]*\)|\[[^][]*\]")
_GLOBAL = re.compile(r":global|@import|@font-face|@property")
_IS_LOCAL = re.compile(r"[.#&]|^\s*(from|to|[\d.]+%)\s*$")


class Reached(NamedTuple):
    pages: set[Page]
    why_all: str = ""
    """Why no page can be left out, if it is not that the files reach them all."""


class _Unknown(Exception):
    """Its message says why."""


def pages_reached(
    files: Sequence[ChangedFile], usages: Mapping[Page, Usage | None], folder: Path
) -> Reached:
    """A page whose usage is unknown is reached by any change at all."""
    known = {page: usage for page, usage in usages.items() if usage}
    tracked = set(git.files(folder))
    as_they_lie = {page for page in known if _lies_in_project(page, folder, tracked)}
    made = {page: usage for page, usage in known.items() if page not in as_they_lie}
    pages = {page for page in usages if page not in known}
    try:
        pages |= _of_folders(files, {page: known[page] for page in as_they_lie}, folder)
        if made and files:
            pages = pages.union(*map(_App(files, made, folder).reached_by, files))
    except _Unknown as why:
        return Reached(set(usages), str(why))
    return Reached(pages)


def never_shown(names: Iterable[str], usages: Mapping[Page, Usage], folder: Path) -> list[str]:
    """Of some changed files, the components that ran on none of the pages, if that is recorded."""
    texts = Texts(folder)
    components = [
        name
        for name in names
        if _WITH_MARKUP.search(name) and (text := texts.get(name))
        if not (_NO_PART_OF_THE_APP.search(name) or _STORIES.search(name))
        if top_level(name, text.content).has_functions
    ]
    if not components:
        return []
    sources = set(source_files(folder))
    name_at = cache(lambda path: _file_at(path, sources, folder) or "")
    served = [usage for page, usage in usages.items() if not page.folder]
    ran = {name_at(path) for usage in served for path in usage.loaded - usage.idle}
    if any(usage.is_server_rendered for usage in served) or not any(map(_WITH_MARKUP.search, ran)):
        return []
    return [name for name in components if name not in ran]


def _lies_in_project(page: Page, folder: Path, tracked: set[str]) -> bool:
    """Whether it is served from the very files that people edit, and not from a build of them."""
    if not page.folder or page.story:
        return False
    file = StaticSite(Path(page.folder)).file_at(urlsplit(page.address).path)
    return not (tracked and file) or _name_of(file, folder) in tracked


def _name_of(file: Path, folder: Path) -> str:
    return posixpath.relpath(file.resolve().as_posix(), folder.as_posix())


def _of_folders(
    files: Sequence[ChangedFile], usages: Mapping[Page, Usage], folder: Path
) -> set[Page]:
    @cache
    def name_at(site: str, path: str) -> str | None:
        served = sites(site)
        file = served.file_at(quote(path)) or (None if "." in path else served.fallback)
        return _name_of(file, folder) if file else None

    sites = cache(lambda site: StaticSite(Path(site)))
    for site in {page.folder or "" for page in usages}:
        for file in files:
            if file.after is None and (folder / file.name).resolve().is_relative_to(site):
                raise _Unknown(f"{file.name} is deleted, and any page may link to it")
    names = {file.name for file in files}
    return {
        page
        for page, usage in usages.items()
        if any(name_at(page.folder or "", path) in names for path in usage.loaded)
    }


class _App:
    """The pages that a server or a build makes from the project's files."""

    def __init__(
        self, files: Sequence[ChangedFile], usages: Mapping[Page, Usage], folder: Path
    ) -> None:
        self._texts = Texts(folder)
        self._changed = {file.name for file in files}
        self._has_stories = any(page.story for page in usages)
        self._is_server_rendered = any(usage.is_server_rendered for usage in usages.values())
        names = {*source_files(folder), *(file.name for file in files)}
        self._loading: dict[str, set[Page]] = defaultdict(set)
        self._running: dict[str, set[Page]] = defaultdict(set)
        name_at = cache(lambda path: _file_at(path, names, folder))
        visitors: dict[str, Page] = {}
        for page, usage in usages.items():
            for path in usage.visited:
                visitors.setdefault(path, page)
            for path in usage.loaded if not page.folder else ():
                if name := name_at(path):
                    self._loading[name].add(page)
                    self._running[name] |= set() if path in usage.idle else {page}
        # One page that links to a route shows whether arriving there is announced.
        for path, page in visitors.items():
            self._running[name_at(path) or ""].add(page)
        self._graph = ImportGraph(self._texts, names, self._loading)

    def reached_by(self, file: ChangedFile) -> set[Page]:
        name = file.name
        if _DEPENDENCIES.search(name):
            raise _Unknown(f"the dependencies may have changed, in {name}")
        if not self._loading[name]:
            self._check_harmless(file)
            return set()
        self._check_only_in_browser(name)
        if _STYLE.search(name):
            if ".module." not in name or not all(map(_is_local, (file.before, file.after))):
                raise _Unknown(f"{name} is a shared style")
            pages = self._given_values_by(name)
        elif COMPONENT.search(name):
            pages = self._reached_by_module(file)
        else:
            pages = self._given_values_by(name) | self._running[name]
        # A module that does not even compile breaks the pages that load it.
        return pages or {min(self._loading[name], key=lambda page: page.url)}

    def _check_harmless(self, file: ChangedFile) -> None:
        """For a file that no page has loaded."""
        name, is_new = file.name, file.before is None
        if _NO_PART_OF_THE_APP.search(name) or (_STORIES.search(name) and not self._has_stories):
            return
        if COMPONENT.search(name) and not any(
            top_level(name, content or "").has_code for content in (file.before, file.after)
        ):
            return
        # A new file matters only through the changed file that brings it in.
        importers = self._graph.importers_of(name)
        is_brought_in = (importers or _ASSET.search(name)) and importers <= self._changed
        is_global = ".module." in name and _STYLE.search(name) and not _is_local(file.after)
        if is_new and is_brought_in and not (is_global or self._graph.by_pattern):
            return
        if _STYLE.search(name):
            raise _Unknown(f"{name} may be a shared style")
        raise _Unknown(f"it is not known which pages use {name}")

    def _check_only_in_browser(self, name: str) -> None:
        """What a server does with a file is not recorded."""
        if _WITH_MARKUP.search(name) and not self._is_server_rendered:
            return
        for importer in self._closure([name], self._graph.importers_of):
            is_unused_component = _WITH_MARKUP.search(importer) and not self._is_server_rendered
            is_script = COMPONENT.search(importer) and not self._loading[importer]
            if is_script and not is_unused_component and self._may_be_entry(importer):
                raise _Unknown(f"{name} is also used by {importer}, which may run on the server")

    def _may_be_entry(self, name: str) -> bool:
        """A script that only a component imports is as unused as that component."""
        return self._is_server_rendered or not self._graph.importers_of(name)

    def _reached_by_module(self, file: ChangedFile) -> set[Page]:
        name = file.name
        old, new = (top_level(name, content or "") for content in (file.before, file.after))
        # A module that imports a name which has gone fails as it loads.
        if (
            old.effects != new.effects
            or old.exports - new.exports
            or self._imports_other_effects(file)
        ):
            return self._loading[name]
        if old.values != new.values and (old.exports_values or new.exports_values):
            return self._running[name] | self._given_values_by(name)
        if old.values != new.values and new.effects:
            return self._loading[name]
        return self._running[name]

    def _imports_other_effects(self, file: ChangedFile) -> bool:
        """Whether it now brings in, or no longer does, a module that acts as it loads."""
        old, new = (
            self._graph.imported_in(file.name, content or "")
            for content in (file.before, file.after)
        )
        loading = self._loading[file.name]
        added = (
            name
            for name in self._closure(new - old, self._imported_by)
            if not self._loading[name] >= loading
        )
        dropped = (name for name in old - new if not self._graph.importers_of(name))
        modules = (*added, *self._closure(dropped, self._imported_by))
        return any(self._top_level(name).effects for name in modules)

    def _given_values_by(self, name: str) -> set[Page]:
        """The pages that run any module to which its exports find their way."""

        def passes_on(module: str) -> set[str]:
            is_source = module == name or not COMPONENT.search(module)
            if not (is_source or self._top_level(module).exports_values):
                return set()
            return self._graph.importers_of(module) | self._graph.by_pattern

        # The imports of a workspace's other packages are not read.
        if name.startswith("../"):
            return self._loading[name]
        pages: set[Page] = set()
        for module in self._closure([name], passes_on):
            is_script = COMPONENT.search(module)
            gives_values = module == name or not is_script or self._top_level(module).exports_values
            # With no importer in sight, a plugin of the dev server may import it anywhere.
            is_loose = gives_values and not self._graph.importers_of(module)
            has_effects = is_script and self._top_level(module).effects
            pages |= self._loading[module] if is_loose or has_effects else self._running[module]
        return pages

    def _imported_by(self, name: str) -> set[str]:
        text = self._texts.get(name)
        return self._graph.imported_in(name, text.content) if text else set()

    def _top_level(self, name: str) -> TopLevel:
        text = self._texts.get(name) if COMPONENT.search(name) else None
        return top_level(name, text.content) if text else TopLevel()

    @staticmethod
    def _closure(names: Iterable[str], step: Callable[[str], set[str]]) -> set[str]:
        found = set(waiting := list(names))
        while waiting:
            more = step(waiting.pop()) - found
            found |= more
            waiting += more
        return found


def _file_at(path: str, names: set[str], folder: Path) -> str | None:
    """The one file that a URL path can mean. A page's own address says nothing of its template."""
    if path.startswith("/@fs/"):
        return _name_of(Path(path.removeprefix("/@fs")), folder)
    if not re.search(r"\.(?!x?html?$)\w+$", path):
        return None
    fitting = [name for name in names if f"/{name}".endswith(path) or path.endswith(f"/{name}")]
    return path[1:] if path[1:] in fitting else fitting[0] if len(fitting) == 1 else None


def _is_local(style: str | None) -> bool:
    """A CSS module's rule for a bare tag styles the whole page."""
    rules = _NAMES_NO_CLASS.sub("", style or "")
    selectors = (part for found in _SELECTOR.findall(rules) for part in found.split(","))
    return not _GLOBAL.search(rules) and all(map(_IS_LOCAL.search, selectors))
