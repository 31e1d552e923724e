"""Serving a folder on loopback, so that its pages load as they would from a web server."""

import re
import socketserver
import string
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from agentic_evals.model.plan import Page
from agentic_evals.model.urls import host_of, is_loopback
from agentic_evals.project.static_sites import Markup, StaticSite

_ASSET = re.compile(
    r"[^.].*\.(x?html?|css|m?js|png|jpe?g|gif|svg|webp|avif|ico|woff2?|[ot]tf|eot|mp[34]|webm|ogg|vtt)",
    re.IGNORECASE,
)


class _Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    # Windows takes types from its registry, which often calls a script plain text.
    extensions_map = {
        ".html": "text/html",
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".css": "text/css",
        ".svg": "image/svg+xml",
        ".wasm": "application/wasm",
        ".xhtml": "application/xhtml+xml",
    }

    def __init__(self, *arguments: Any, site: StaticSite, named: Path) -> None:
        self._site = site
        self._named = named
        self._file = Path()
        super().__init__(*arguments)

    def send_head(self) -> Any:
        path, mark, query = self.path.partition("?")
        file = self._site.file_at(path) or self._fallback(path)
        if not (
            file and self._may_serve(file) and is_loopback(host_of(f"//{self.headers['Host']}"))
        ):
            return self.send_error(HTTPStatus.NOT_FOUND)
        is_index = file.stem == "index" and self._site.file_at(f"{path}/index{file.suffix}")
        if is_index and not path.endswith("/"):
            return self._redirect(f"/{path.lstrip('/')}/{mark}{query}")
        if file.suffix in (".html", ".htm") and (to := Markup.of(file).redirect):
            return self._redirect(quote(to, safe=string.punctuation))
        self._file = file
        return super().send_head()

    def _may_serve(self, file: Path) -> bool:
        """Outside what the user named, even through a link, only what a page displays or runs."""
        real = file.resolve()
        if real.is_relative_to(self._named):
            return not any(
                part.startswith(".") for part in real.relative_to(self._named).parts
            ) or _is_asset(real)
        is_script = self.headers.get("Sec-Fetch-Dest") in ("script", "worker")
        return _is_asset(real) and (is_script or real.suffix not in (".js", ".mjs"))

    def _fallback(self, path: str) -> Path | None:
        """Only for what is asked for as a page, so that a missing file or API is still missing."""
        accepts = self.headers.get("Accept", "")
        is_page = "text/html" in accepts and not re.search(r"/\.|\.[a-z]\w{1,4}$", unquote(path))
        return self._site.fallback if is_page else None

    def _redirect(self, to: str) -> None:
        self.send_response(HTTPStatus.FOUND)
        self.send_header("Location", to)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def translate_path(self, path: str) -> str:
        return str(self._file)

    def guess_type(self, path: Any) -> str:
        kind = super().guess_type(path)
        # A browser detects UTF-8 in a file that it opens from disk, but not in one that is served.
        is_utf8_page = kind == "text/html" and _is_utf8(Path(path))
        return f"{kind}; charset=utf-8" if is_utf8_page else kind

    def log_message(self, *_: Any) -> None:
        pass


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def handle_error(self, *_: Any) -> None:
        """A browser hangs up on requests that it no longer needs, which is no error of ours."""


@contextmanager
def serving() -> Iterator[Callable[[Page], str]]:
    """Gives where to load a page from. Its folder is served from then until the end."""
    with ExitStack() as servers:
        origin_for = cache(lambda folder, within: servers.enter_context(serve(folder, within)))
        site_in = cache(lambda folder: StaticSite(Path(folder)))

        def url_for(page: Page) -> str:
            if not page.folder:
                return page.address
            return origin_for(page.folder, page.within) + site_in(page.folder).address_of(
                page.address
            )

        yield url_for


@contextmanager
def url_of(page: Page) -> Iterator[str]:
    with serving() as url_for:
        yield url_for(page)


@contextmanager
def serve(folder: str, within: str = "") -> Iterator[str]:
    """Serve a folder as a static host would, apart from its dot-files, and give the origin."""
    handler = partial(_Handler, site=StaticSite(Path(folder)), named=Path(folder, within).resolve())
    with _Server(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def _is_asset(file: Path) -> bool:
    return bool(_ASSET.fullmatch(file.name))


def _is_utf8(file: Path) -> bool:
    try:
        return "\0" not in file.read_bytes().decode("utf-8")
    except (OSError, UnicodeDecodeError):
        return False
