"""Asking the page's own origin for addresses that the page names, without opening them."""

from __future__ import annotations

import html
import re
from contextlib import suppress
from urllib.parse import urljoin

from playwright.async_api import APIRequestContext, APIResponse, Error

from agentic_evals.browser.link_response import Answer, wants_login
from agentic_evals.model.access import Access, Credentials
from agentic_evals.model.errors import NotReviewed
from agentic_evals.model.routes import is_for_signing_in
from agentic_evals.model.secrets import HIDDEN, scrubbed
from agentic_evals.model.text import one_line
from agentic_evals.model.urls import is_same_origin, origin_of

_MAX_REDIRECTS = 6
_MAX_BYTES = 5_000_000
_TIMEOUT_MS = 8000
_FILE_TIMEOUT_MS = 60_000
_TITLE = re.compile(rb"<title[^>]*>([^<]{1,300})</title>", re.IGNORECASE)
_HEADING = re.compile(rb"<h1[^>]*>(.{1,600}?)</h1>", re.IGNORECASE | re.DOTALL)


class Fetcher:
    def __init__(
        self,
        requests: APIRequestContext,
        page_url: str,
        known: dict[str, Answer],
        credentials: Credentials,
        access: Access,
    ):
        self._credentials = credentials
        self._secrets = access.secrets
        self.caution = access.caution(credentials.may_act)
        self._requests = requests
        self._page_url = page_url
        self._known = known
        """Shared by the pages of a run, so that a site's navigation is asked for once."""

    def may_ask(self, url: str) -> bool:
        is_harmless = HIDDEN not in url and not self.caution.against(url)
        return is_harmless and is_same_origin(url, self._page_url)

    async def answer(self, url: str) -> Answer:
        """How an address answers. A redirect to where we may not ask counts as the answer."""
        if url not in self._known:
            try:
                self._known[url] = await self._follow(url)
            except (Error, ValueError):
                self._known[url] = Answer(None, url)
        return self._known[url]

    async def is_signed_out(self) -> bool:
        """Whether the page's own address, which let us in, now asks for a login."""
        with suppress(Error, ValueError):
            return wants_login(await self._follow(self._page_url)) and not is_for_signing_in(
                self._page_url
            )
        return False

    async def body(self, url: str) -> bytes:
        """Empty if it may not be asked for, or does not come."""
        if not self.may_ask(url):
            return b""
        try:
            response = await self._ask("GET", url)
            return await response.body() if response.ok else b""
        except Error:
            return b""

    async def _follow(self, url: str) -> Answer:
        for _ in range(_MAX_REDIRECTS):
            response = await self._ask("HEAD", url)
            length = response.headers.get("content-length", "")
            is_huge = length.isdigit() and int(length) > _MAX_BYTES
            is_page = response.ok and "html" in response.headers.get("content-type", "")
            # Some servers refuse HEAD for what they serve to GET.
            if response.status >= 400 or (is_page and not is_huge):
                response = await self._ask("GET", url)
            if not (300 <= response.status < 400 and "location" in response.headers):
                markup = await response.body()
                await response.dispose()
                return self._answer(
                    response.status, url, _text(_TITLE, markup), _text(_HEADING, markup)
                )
            url = urljoin(url, response.headers["location"])
            if not self.may_ask(url):
                return self._answer(response.status, url)
        return self._answer(None, url)

    def _answer(self, status: int | None, *texts: str) -> Answer:
        return Answer(status, *(scrubbed(text, self._secrets) for text in texts))

    async def file(self, url: str) -> tuple[int, bytes]:
        """The status and the body of a sitemap or the like, wherever its redirects end."""
        try:
            for _ in range(_MAX_REDIRECTS):
                response = await self._ask("GET", url, _FILE_TIMEOUT_MS)
                if not (300 <= response.status < 400 and "location" in response.headers):
                    return response.status, await response.body()
                url = urljoin(url, response.headers["location"])
        except Error as error:
            cause = re.sub(r"^\w+\.\w+: ", "", error.message.partition("\n")[0])
            raise NotReviewed(
                f"{url} could not be fetched ({cause}).", "Check the address."
            ) from None
        raise NotReviewed(f"{url} redirects in a loop.", "Check the server's redirects.")

    async def _ask(self, method: str, url: str, timeout: float = _TIMEOUT_MS) -> APIResponse:
        is_own = origin_of(url) in self._credentials.origins
        ours = self._credentials.headers if is_own else {"Cookie": ""}
        return await self._requests.fetch(
            url,
            method=method,
            # The server of a single-page app answers a route only when asked for a page.
            headers={"Accept": "text/html,*/*;q=0.8"} | ours,
            max_redirects=0,
            timeout=timeout,
        )


def _text(pattern: re.Pattern[bytes], markup: bytes) -> str:
    found = pattern.search(markup)
    inner = re.sub(rb"<[^>]*>", b"", found[1]) if found else b""
    return one_line(html.unescape(inner.decode(errors="replace")))
