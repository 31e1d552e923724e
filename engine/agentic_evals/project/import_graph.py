"""Which of the project's files import which. Where an alias leaves doubt, each candidate counts."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from agentic_evals.project.texts import Texts

_IMPORT = re.compile(r"""(?:\bfrom|\bimport|\brequire|@use|url)\s*\(?\s*["']([^"'\n?]+)""")
_OF_TYPES = re.compile(
    r"""\b(?:import|export)\s+type\s*(?:\{[^}]*\}|\*(?: as \w+)?|\w+)\s*from\s*["'][^"']*["']"""
)
_ENDING = re.compile(r"(/index)?(\.svelte)?\.([cm]?[jt]sx?|vue|svelte)$")
_MAY_IMPORT = re.compile(r"\.([cm]?[jt]sx?|vue|svelte|astro|mdx?|svx)$")
_ALIAS = re.compile(r"^[@~$#]([^/]*/)?")


class ImportGraph:
    def __init__(self, texts: Texts, names: Iterable[str], loaded: Iterable[str]) -> None:
        """`names` has all files, deleted ones too. A test or a story counts only if loaded."""
        scripts = filter(None, map(texts.get, filter(_MAY_IMPORT.search, loaded)))
        self._files = {*texts.searched, *scripts}
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        for name in names:
            parts = _stem(name).split("/")
            for start in range(len(parts)):
                self._by_ending["/".join(parts[start:])].append(name)

    def imported_in(self, name: str, content: str) -> set[str]:
        found: set[str] = set()
        for specifier in _IMPORT.findall(_OF_TYPES.sub("", content)):
            if specifier.startswith("."):
                stem = _stem(posixpath.normpath(posixpath.join(posixpath.dirname(name), specifier)))
                found.update(own for own in self._by_ending.get(stem, ()) if _stem(own) == stem)
            else:
                found.update(self._by_ending.get(_stem(_ALIAS.sub("", specifier).lstrip("/")), ()))
        return found - {name}

    def importers_of(self, name: str) -> set[str]:
        return self._importers.get(name, set())

    @cached_property
    def by_pattern(self) -> set[str]:
        """The files that import whichever files match a pattern."""
        return {text.name for text in self._files if "import.meta.glob" in text.content}

    @cached_property
    def _importers(self) -> dict[str, set[str]]:
        importers = defaultdict(set)
        for text in self._files:
            for name in self.imported_in(text.name, text.content):
                importers[name].add(text.name)
        return importers


def _stem(name: str) -> str:
    return _ENDING.sub("", name).removesuffix("/index")
