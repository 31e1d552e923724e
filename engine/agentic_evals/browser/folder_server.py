"""Serving a folder on loopback, so that its pages load as they would from a web server."""

import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from typing import Any

from agentic_evals.model.plan import Page
from agentic_evals.model.urls import host_of, is_loopback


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

    def send_head(self) -> Any:
        asked = Path(self.translate_path(self.path)).relative_to(self.directory)
        is_hidden = any(part.startswith(".") for part in asked.parts)
        if is_hidden or not is_loopback(host_of(f"//{self.headers['Host']}")):
            return self.send_error(HTTPStatus.NOT_FOUND)
        return super().send_head()

    def guess_type(self, path: Any) -> str:
        kind = super().guess_type(path)
        # A browser detects UTF-8 in a file that it opens from disk, but not in one that is served.
        is_utf8_page = kind == "text/html" and _is_utf8(Path(path))
        return f"{kind}; charset=utf-8" if is_utf8_page else kind

    def list_directory(self, path: Any) -> None:
        self.send_error(HTTPStatus.NOT_FOUND)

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
        origin_for = cache(lambda folder: servers.enter_context(serve(folder)))
        yield lambda page: f"{origin_for(page.folder) if page.folder else ''}{page.address}"


@contextmanager
def url_of(page: Page) -> Iterator[str]:
    with serving() as url_for:
        yield url_for(page)


@contextmanager
def serve(folder: str) -> Iterator[str]:
    """Serve a folder, apart from its dot-files, and give the origin."""
    with _Server(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def _is_utf8(file: Path) -> bool:
    try:
        return "\0" not in file.read_bytes().decode("utf-8")
    except (OSError, UnicodeDecodeError):
        return False
