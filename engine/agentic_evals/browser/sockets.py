"""WebSockets, which the browser does not let us intercept as it does requests."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from playwright.async_api import Page, WebSocketRoute

from agentic_evals.model.access import Credentials
from agentic_evals.model.urls import host_of, origin_of

Message = str | bytes

_HOT_RELOAD = re.compile(r"hmr|hot[-_]?reload|livereload|sockjs-node|browser-sync|vite-ping", re.I)
_HEARTBEAT = re.compile(r'[23]|p[io]ng|\{"type":"p[io]ng"\}', re.I)
_ID = re.compile(r"[\w-]*\d[\w-]*")
_SHORTEST_UNIQUE_ID = 6


async def keep_cookies_from_sockets(
    page: Page, credentials: Credentials, refused: Callable[[str], None]
) -> None:
    """A handshake cannot be stripped of cookies, so none is made with a host's other ports."""
    hosts = {host_of(origin) for origin in credentials.origins}

    def would_leak(url: str) -> bool:
        return host_of(_as_http(url)) in hosts and bool(credentials.withheld_from(_as_http(url)))

    def refuse(socket: WebSocketRoute) -> None:
        if not _is_hot_reload(socket):
            refused(origin_of(_as_http(socket.url)) or "")

    if credentials.has_cookies:
        await page.route_web_socket(would_leak, refuse)


@dataclass
class Exchange:
    """A message that a flow's step sent, and what the server said until the next one."""

    sent: Message
    answers: list[Message] = field(default_factory=list)

    def answers_to(self, message: Message) -> list[Message]:
        """With the ids that the page has made anew, by which it pairs answer and request."""
        if not (isinstance(self.sent, str) and isinstance(message, str)):
            return self.answers
        pairs = zip(_ID.findall(self.sent), _ID.findall(message), strict=True)
        renamed = {old: new for old, new in pairs if len(old) >= _SHORTEST_UNIQUE_ID}
        return [
            _ID.sub(lambda found: renamed.get(found[0], found[0]), answer)
            if isinstance(answer, str)
            else answer
            for answer in self.answers
        ]


Exchanges = dict[tuple[str, int], Exchange]
"""By a message without its ids, and how many like it came before."""


class SocketReplayer:
    """Lets a step's messages reach the server once, and answers their repeats from the record."""

    def __init__(self, exchanges: Exchanges) -> None:
        self.is_in_step = False
        """What a page sends as it loads is no step's doing, and always passes."""
        self.is_repeat = False
        self.has_held_back = False
        self._exchanges = exchanges
        self._counts: Counter[str] = Counter()

    async def attach(self, page: Page) -> None:
        await page.context.route_web_socket("**/*", self._relay)

    def _relay(self, socket: WebSocketRoute) -> None:
        server = socket.connect_to_server()
        latest: Exchange | None = None

        def from_page(message: Message) -> None:
            nonlocal latest
            text = message if isinstance(message, str) else ""
            if not self.is_in_step or _HEARTBEAT.fullmatch(text):
                server.send(message)
                return
            shape = _ID.sub("0", text)
            spot, latest = (shape, self._counts[shape]), None
            self._counts[shape] += 1
            if recorded := self._exchanges.get(spot):
                self.has_held_back = True
                for answer in recorded.answers_to(message):
                    socket.send(answer)
            elif self.is_repeat:
                self.has_held_back = True
            else:
                latest = self._exchanges[spot] = Exchange(message)
                server.send(message)

        def from_server(message: Message) -> None:
            if latest and self.is_in_step:
                latest.answers.append(message)
            socket.send(message)

        if not _is_hot_reload(socket):
            socket.on_message(from_page)
            server.on_message(from_server)


def _is_hot_reload(socket: WebSocketRoute) -> bool:
    return bool(_HOT_RELOAD.search(" ".join((socket.url, *socket.protocols))))


def _as_http(url: str) -> str:
    return re.sub(r"^ws", "http", url)
