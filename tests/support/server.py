"""Web servers on loopback that a test can script."""

import mimetypes
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def reply(self, body, status=200, kind="text/html; charset=utf-8", headers=None):
        data = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content-Type": kind, **(headers or {})}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def hang(self):
        self.server.owner.closing.wait()

    def log_message(self, *_):
        pass


class Server:
    def __init__(self, handler, tls=None, port=0):
        self._server = ThreadingHTTPServer(("127.0.0.1", port), handler)
        self._server.owner = self
        self._server.handle_error = lambda *_: None
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.closing = threading.Event()
        self.port = self._server.server_address[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class Site(Server):
    """Each route is a text, or a function that is given the handler."""

    def __init__(self, routes=None, tls=None, port=0):
        super().__init__(_SiteHandler, tls, port)
        self.routes = dict(routes or {})
        self.requests = []


class _SiteHandler(Handler):
    def do_GET(self):
        site, path = self.server.owner, self.path.partition("?")[0]
        site.requests.append(path)
        route = site.routes.get(path)
        if route is None:
            self.reply("Not found", 404)
        elif callable(route):
            route(self)
        else:
            self.reply(route, kind=mimetypes.guess_type(path)[0] or "text/html; charset=utf-8")

    def do_POST(self):
        self.do_GET()


def page(body, head=""):
    """A page with no fault of its own around some markup."""
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Test</title>'
        f'<meta name="viewport" content="width=device-width">{head}</head>'
        f"<body><main><h1>Test</h1>{body}</main></body></html>"
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
