"""Reading a built site as a static host would serve it: its base path, its shell and its stubs."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from agentic_evals.project.user_files import decoded

_BYTES_READ = 200_000
_LONGEST_STUB = 300
_LONGEST_SHELL = 80
"""In characters of text."""
_REFRESH = re.compile(r"""\s*0(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_LEAVES = re.compile(
    r"""\s*(?:window\.|document\.)?location(?:(?:\.href)?\s*=|\.(?:replace|assign)\()\s*"""
    r"""["']([^"']+)["'][\w\s.+]*\)?;?\s*"""
)
_UNSEEN = ("script", "style", "noscript", "title", "template")


@dataclass(eq=False)
class Markup(HTMLParser):
    """What a page's file says of itself, before any script has run."""

    assets: list[str] = field(default_factory=list)
    text: str = ""
    has_script: bool = False
    has_content: bool = False
    leaves_for: str | None = None
    inside: str = ""

    @classmethod
    def of(cls, file: Path) -> "Markup":
        HTMLParser.__init__(markup := cls())
        try:
            with file.open("rb") as stream:
                markup.feed(decoded(stream.read(_BYTES_READ), "replace"))
        except OSError:
            markup.has_content = True
        return markup

    @property
    def redirect(self) -> str | None:
        """Where it sends everyone at once, if it does nothing else."""
        return self.leaves_for if len(self.text) <= _LONGEST_STUB else None

    @property
    def is_app_shell(self) -> bool:
        is_bare = not self.has_content and len(self.text) <= _LONGEST_SHELL
        return self.has_script and is_bare and not self.redirect

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        own = {name: value or "" for name, value in attrs}
        if self.inside:
            return
        self.inside = tag if tag in _UNSEEN else ""
        self.has_script |= tag == "script"
        self.has_content |= tag in ("h1", "h2", "a", "button", "input", "form", "table", "nav")
        if tag in ("script", "link", "img", "base"):
            self.assets.append(own.get("src") or own.get("href", ""))
        is_refresh = tag == "meta" and own.get("http-equiv", "").lower() == "refresh"
        if is_refresh and (found := _REFRESH.match(own.get("content", ""))):
            self.leaves_for = found[1].strip()

    def handle_endtag(self, tag: str) -> None:
        self.inside = "" if tag == self.inside else self.inside

    def handle_data(self, data: str) -> None:
        if self.inside == "script" and (found := _LEAVES.fullmatch(data)):
            self.leaves_for = found[1]
        elif not self.inside and len(self.text) <= _LONGEST_STUB:
            self.text += " ".join(data.split())


@dataclass(frozen=True)
class StaticSite:
    folder: Path

    @cached_property
    def _index(self) -> Markup:
        return Markup.of(self.folder / "index.html")

    @cached_property
    def base(self) -> str:
        """The path that it was built to be served under, such as /docs, or nothing."""
        bases: Counter[str] = Counter()
        for reference in self._index.assets:
            if reference.startswith("/") and not reference.startswith("//"):
                parts = unquote(urlsplit(reference).path).split("/")[1:]
                found = (n for n in range(len(parts)) if self._holds(parts[n:]))
                if (depth := next(found, None)) is not None:
                    bases["".join(f"/{each}" for each in parts[:depth])] += 1
        return bases.most_common(1)[0][0] if bases else ""

    @cached_property
    def fallback(self) -> Path | None:
        """The page that answers for every route of a single-page app."""
        if (named := self.folder / "200.html").is_file():
            return named
        return self.folder / "index.html" if self._index.is_app_shell else None

    def within(self, path: str) -> str:
        """A URL's path without the base."""
        is_under = self.base and (path == self.base or path.startswith(f"{self.base}/"))
        return (path.removeprefix(self.base) or "/") if is_under else path

    def address_of(self, path: str) -> str:
        """Where people find the file at a path."""
        return self.base + re.sub(r"/index\.html?(?=$|[?#])", "/", self.within(path))

    def file_at(self, path: str) -> Path | None:
        name = unquote(self.within(path)).lstrip("/")
        tries = (name, f"{name}/index.html", f"{name}/index.htm", f"{name.rstrip('/')}.html")
        parts = (each.strip("/").split("/") for each in tries)
        return next((self.folder.joinpath(*part) for part in parts if self._holds(part)), None)

    def _holds(self, parts: list[str]) -> bool:
        """Never a dot-file, and so nothing above the folder."""
        if any(part.startswith(".") or "\\" in part or "\0" in part for part in parts):
            return False
        try:
            return self.folder.joinpath(*parts).is_file()
        except OSError:
            return False
