"""The project's files as text, byte for byte, and positions within them."""

import re
from bisect import bisect_right
from functools import cached_property
from pathlib import Path, PurePosixPath

from agentic_evals.project import git
from agentic_evals.project.sources import source_files

_LARGEST_FILE = 5_000_000
_LARGEST_SOURCE_MAP = 50_000_000
_LARGEST_SEARCHED = 500_000
_MAX_SEARCHED = 20_000_000
_MAX_NAMESAKES = 50
_SEARCHED = re.compile(
    r"\.(x?html?|[cm]?[jt]sx?|vue|svelte|astro|s?css|sass|less|styl|php|erb|twig|liquid|"
    r"njk|hbs|ejs|pug|jinja2?|j2|cshtml|razor|heex|templ|tmpl)$"
)
_OF_TESTS = re.compile(r"(^|/)(__tests__|tests?|e2e|cypress)/|\.(test|spec|stories|cy)\.\w+$")
_NOT_ITS_OWN = re.compile(r"(^|/)((node_modules|\.[^/]+)/|\.git$|\.env)")
_OF_BUILDS = re.compile(r"(^|/)(dist|build|out|_site|_build|storybook-static)/")


def encoding_of(data: bytes) -> str:
    """Latin-1 gives any bytes back as they were, whatever they mean."""
    try:
        data.decode()
    except UnicodeDecodeError:
        return "latin-1"
    return "utf-8"


def encoded_as(original: bytes, content: str) -> bytes:
    return content.encode(encoding_of(original), "xmlcharrefreplace")


class Text:
    def __init__(self, name: str, content: str) -> None:
        self.name = name
        self.content = content

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.content))]

    def offset(self, line: int, column: int = 0) -> int:
        """Lines and columns count from 0."""
        return self._starts[line] + column if line < len(self._starts) else len(self.content)

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset) - 1
        return line, offset - self._starts[line]


class Texts:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._read: dict[str, Text | None] = {}
        self._by_path: dict[str, str | None] = {}

    def name_of(self, path: Path) -> str | None:
        """None for what lies outside the project, through a link too, or in its dependencies."""
        try:
            parts = path.resolve().relative_to(self.folder).parts
        except (ValueError, OSError, RuntimeError):
            return None
        name = "/".join(parts)
        return name if name and not _NOT_ITS_OWN.search(name) else None

    def get(self, name: str) -> Text | None:
        if name not in self._read:
            self._read[name] = self.read(self.folder / name)
        return self._read[name]

    def read(self, path: Path, is_map: bool = False) -> Text | None:
        """It is not kept, as a large site's pages could not all be."""
        try:
            if (name := self.name_of(path)) and path.is_file():
                largest = _LARGEST_SOURCE_MAP if is_map else _LARGEST_FILE
                data = path.read_bytes() if path.stat().st_size <= largest else None
                return None if data is None else Text(name, data.decode(encoding_of(data)))
        except OSError:
            pass
        return None

    def is_built(self, name: str) -> bool:
        """Whether a build makes it, as far as git or its name tells. Some commit their builds."""
        return bool(_OF_BUILDS.search(name) or (self._tracked and name not in self._tracked))

    def ending_in(self, path: str) -> list[Text]:
        """The files that share the longest end with a path from a URL or another machine."""
        parts = [part for part in PurePosixPath(path.replace("\\", "/")).parts if part.strip("./")]
        for start in range(len(parts)):
            end = "/".join(parts[start:])
            named = [name for name in self._names if f"/{name}".endswith(f"/{end}")]
            if named:
                named = [end] if end in named and not start else sorted(named, key=len)
                return list(filter(None, map(self.get, named[:_MAX_NAMESAKES])))
        return []

    def named_by(self, path: str) -> Text | None:
        """The one file that a bundler's path can mean. Sharing a file's name is not enough."""
        path = path.replace("\\", "/")
        if "node_modules" in path:
            return None
        if Path(path).is_absolute() and (name := self.name_of(Path(path))):
            return self.get(name)
        if path not in self._by_path:
            end = "/" + "/".join(part for part in path.split("/") if part.strip("."))
            longest = max((n for n in self._names if end.endswith(f"/{n}")), key=len, default=None)
            within = [name for name in self._names if name.endswith(end) and end.count("/") > 1]
            self._by_path[path] = longest or (within[0] if len(within) == 1 else None)
        return self.get(name) if (name := self._by_path[path]) else None

    @cached_property
    def searched(self) -> list[Text]:
        """Those in which markup or styles may be written."""
        texts, room = [], _MAX_SEARCHED
        for name in self._names:
            is_wanted = _SEARCHED.search(name) and not _OF_TESTS.search(name) and room > 0
            text = self.read(self.folder / name) if is_wanted else None
            if text and len(text.content) <= _LARGEST_SEARCHED:
                texts.append(self._read.setdefault(name, text) or text)
                room -= len(text.content)
        return texts

    @cached_property
    def _names(self) -> list[str]:
        return source_files(self.folder)

    @cached_property
    def _tracked(self) -> frozenset[str]:
        return frozenset(git.files(self.folder))
