"""The server of the React app in tests/sites, which records what each request brought."""

import json
import secrets
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import parse_qs

from tests.support.server import Handler, Server

SITES = Path(__file__).parents[1] / "sites"
PASSWORD = "correct-horse-9-battery"
CUSTOMER = "Wilhelmina Quarrington"
SIGN_IN = {
    "steps": [
        {"navigate": "/login"},
        {"fill": "Email", "value": "qa@example.test"},
        {"fill": "Password", "value": "${ORDERS_PASSWORD}"},
        {"click": "Sign in"},
    ]
}
NEW_ORDER = {
    "steps": [
        {"navigate": "/orders"},
        {"click": "New order", "name": "dialog"},
        {"fill": "Product", "value": "Lamp"},
        {"select": "Shipping", "value": "Express"},
        {"hover": "Save"},
        {"press": "Escape"},
        {"wait": "Order 1"},
    ]
}
_PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24"/>'


class Recording(Server):
    def __init__(self, handler=None):
        super().__init__(handler or _Elsewhere)
        self.requests = []
        """The method, the path and the headers of each."""


class OrdersApp(Recording):
    def __init__(self, elsewhere):
        super().__init__(_App)
        self.elsewhere = elsewhere
        self.sessions = set()
        bundle = SITES / "dist" / "orders_app.js"
        assert bundle.exists(), "Run make test, which builds it."
        self.script = bundle.read_bytes()

    def session(self):
        self.sessions.add(token := f"s3{secrets.token_hex(16)}")
        return token

    @property
    def harm(self):
        """The requests that would have deleted an order or signed out."""
        return [r[:2] for r in self.requests if r[1].endswith(("/delete", "/x", "/logout"))]

    @property
    def writes(self):
        return [path for method, path, _ in self.requests if method not in ("GET", "HEAD")]


class _Elsewhere(Handler):
    def parse_request(self):
        is_whole = super().parse_request()
        self.server.owner.requests.append((self.command, self.path, dict(self.headers)))
        return is_whole

    def do_GET(self):
        self.reply(_PICTURE, kind="image/svg+xml")


class _App(_Elsewhere):
    def do_GET(self):
        app, cookie = self.server.owner, SimpleCookie(self.headers["Cookie"] or "").get("session")
        if self.path == "/app.js":
            self.reply(app.script, kind="text/javascript")
        elif not self.path.startswith("/api/"):
            self.reply((SITES / "orders_app" / "index.html").read_bytes())
        elif not (cookie and cookie.value in app.sessions):
            self.answer({}, 401)
        elif self.path == "/api/avatar":
            self.reply("", 302, headers={"Location": f"{app.elsewhere.url}/avatar.svg"})
        elif self.path == "/api/me":
            self.answer({"badge": f"{app.elsewhere.url}/badge.svg"})
        else:
            self.answer([{"id": number, "customer": CUSTOMER} for number in range(1, 13)])

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"] or 0)).decode())
        if self.path == "/api/login" and form.get("password") == [PASSWORD]:
            cookie = f"session={self.server.owner.session()}; Path=/; HttpOnly"
            self.answer({}, headers={"Set-Cookie": cookie})
        else:
            self.answer({}, 401 if self.path == "/api/login" else 200)

    def answer(self, data, status=200, headers=None):
        self.reply(json.dumps(data), status, "application/json", headers)
