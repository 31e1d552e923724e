"""Reading a sitemap or an index of sitemaps, with or without gzip."""

import re
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from xml.parsers import expat

from agentic_evals.model.errors import BadInput

_MAX_BYTES = 52_428_800
"""The protocol's own limit, uncompressed."""
_BEGINNING = re.compile(
    rb"(\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*<(\w+:)?(urlset|sitemapindex)\b", re.IGNORECASE
)
_DEEPEST = 20
_REMEDY = "Name an XML file with a <urlset> or a <sitemapindex>."


@dataclass(frozen=True)
class Sitemap:
    is_index: bool
    urls: list[str]


def parse(data: bytes, name: str) -> Sitemap:
    path: list[str] = []
    roots: list[str] = []
    urls: list[str] = []

    def start(tag: str, _: object) -> None:
        path.append(tag.rpartition(":")[2].lower())
        if len(path) > _DEEPEST:
            raise BadInput(f"{name} is not a sitemap: it is nested over {_DEEPEST} deep.", _REMEDY)
        if len(path) == 1:
            roots.append(path[0])
        # Deeper ones are the addresses of images and videos.
        if path[2:] == ["loc"]:
            urls.append("")

    def text(piece: str) -> None:
        if path[2:] == ["loc"]:
            urls[-1] += piece

    def refuse(*_: object) -> None:
        """Entities could make a small file endless."""
        raise BadInput(f"{name} is not a sitemap: it has a DOCTYPE, as a web page does.", _REMEDY)

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: path.pop()
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text, refuse
    try:
        parser.Parse(_unzipped(data, name).removeprefix(b"\xef\xbb\xbf").lstrip(), True)
    except (expat.ExpatError, zlib.error, LookupError, ValueError) as error:
        raise BadInput(f"{name} is not a sitemap: {error}.", _REMEDY) from None
    if roots[0] not in ("urlset", "sitemapindex"):
        raise BadInput(f"{name} is not a sitemap: it begins with <{roots[0]}>.", _REMEDY)
    return Sitemap(roots[0] == "sitemapindex", list(filter(None, map(str.strip, urls))))


def content_of(file: Path) -> bytes:
    """No more of it than shows that it is too large."""
    with file.open("rb") as stream:
        return stream.read(_MAX_BYTES + 1)


def begins_one(data: bytes) -> bool:
    """Whether a file's first bytes are a sitemap's."""
    with suppress(zlib.error):
        start = (
            zlib.decompressobj(wbits=31).decompress(data, 4096) if data[:2] == b"\x1f\x8b" else data
        )
        return bool(_BEGINNING.match(start[:4096]))
    return False


def _unzipped(data: bytes, name: str) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        data = zlib.decompressobj(wbits=31).decompress(data, _MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise BadInput(
            f"{name} holds more than the 50 MB of a sitemap.", "Split it, with an index."
        )
    return data
