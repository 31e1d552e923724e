"""Telling whether the code that makes a page has changed, where that code is at hand."""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from agentic_evals.project.sources import MAX_FILES, source_files

_FRONT_END = re.compile(
    r"\.(x?html?|[cm]?[jt]sx?|vue|svelte|astro|s?css|sass|less|styl|erb|php|twig|liquid|njk|hbs"
    r"|ejs|pug|jinja2?|j2|heex|cshtml|razor|templ|elm)$",
    re.IGNORECASE,
)
_DATA = re.compile(r"\.(json|jsonl|sarif|csv|tsv|xml|db|sqlite3?|log|txt|map|pyc|tmp)$", re.I)
_NO_DATA = re.compile(r"locale|i18n|lang|messages|translation|token|theme|package|config", re.I)
_OUR_REPORT = re.compile(r"\.(html?|md)$")
_LARGEST_READ = 2_000_000


def of_folder(folder: Path) -> str:
    """Of a folder that is served as it is."""
    names: list[str] = []
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if name != "node_modules" and name[0] != ".")
        names += (os.path.relpath(Path(parent, name), folder) for name in sorted(files))
        if len(names) > MAX_FILES:
            return ""
    return _version(folder, filter(is_code, names))


def of_project(folder: Path, needs_front_end: bool = True) -> str:
    """Nothing if it has no front end's code, since a page is then made elsewhere."""
    names = source_files(folder)
    if len(names) > MAX_FILES or (needs_front_end and not any(map(_FRONT_END.search, names))):
        return ""
    return _version(folder, filter(is_code, names) if needs_front_end else names)


def is_our_report(name: str, start: bytes) -> bool:
    return bool(_OUR_REPORT.search(name)) and b"agentic-evals" in start[:2000]


def is_code(name: str) -> bool:
    return not _DATA.search(name) or bool(_NO_DATA.search(name))


def _version(folder: Path, names: Iterable[str]) -> str:
    whole, is_empty = hashlib.sha256(), True
    for name in names:
        with suppress(OSError):
            path = folder / name
            is_read = path.is_file() and (
                _FRONT_END.search(name) or path.stat().st_size < _LARGEST_READ
            )
            content = path.read_bytes() if is_read else b"%d" % path.stat().st_size
            if not is_our_report(name, content):
                whole.update(os.fsencode(name) + content)
                is_empty = False
    return "" if is_empty else whole.hexdigest()[:8]
