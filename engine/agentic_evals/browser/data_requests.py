"""What a request is for: whether it is for the app's data, and whether it reads or writes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal
from urllib.parse import unquote_plus, urlsplit

from agentic_evals.browser.graphql_requests import Operation, operations_in
from agentic_evals.model.harm import Caution, leads_to_harm, names_a_write, reads_harmlessly
from agentic_evals.model.routes import is_among
from agentic_evals.model.urls import is_same_site

if TYPE_CHECKING:
    from playwright.async_api import Request


Intent = Literal["read", "write", "unknown"]

READING = ("GET", "HEAD", "OPTIONS")
_API_PATH = re.compile(r"/(api|graphql|gql|trpc|rest|rpc|v\d+)(/|$)|\.json$", re.IGNORECASE)
_LONG_POLL = re.compile(
    r"(?<![a-z])((long-?)?poll(ing)?|cometd|signalr|message-bus|_changes|subscribe|listen)(?![a-z])",
    re.IGNORECASE,
)
_MOVING = re.compile(
    r"""((?:^|[?&{,])\s*"?(?:_|t|ts|time(?:stamp)?|since|cursor|after|last\w*|seq|nonce|requestId)"""
    r""""?\s*[=:]\s*)"?[^&,}"]*"?|\d{10,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}""",
    re.IGNORECASE,
)
_CALL_NUMBER = re.compile(r'"id"\s*:\s*\d+')


@dataclass(frozen=True)
class Call:
    """A request as plain data."""

    method: str
    url: str
    body: str = ""
    accept: str = ""
    has_token: bool = False

    @classmethod
    def of(cls, request: Request) -> Call:
        headers = request.headers
        return cls(
            request.method,
            request.url,
            (request.post_data_buffer or b"").decode(errors="replace"),
            headers.get("accept", ""),
            not headers.keys().isdisjoint(("authorization", "apikey", "x-api-key")),
        )

    @cached_property
    def path(self) -> str:
        return urlsplit(self.url).path

    @cached_property
    def text(self) -> str:
        """Where a typed value would show: the address, and the body both raw and decoded."""
        return f"{self.body} {unquote_plus(self.url)} {unquote_plus(self.body)}"

    @cached_property
    def operations(self) -> list[Operation]:
        return operations_in(self.url, self.body)

    @property
    def operation_names(self) -> list[str]:
        return [operation.name for operation in self.operations]

    @cached_property
    def key(self) -> tuple[str, str, str]:
        """Equal for the repeats of a poll, whose times and counters move on."""
        body = _CALL_NUMBER.sub("", self.body) if '"jsonrpc"' in self.body else self.body
        return self.method, _MOVING.sub(r"\1", self.url), _MOVING.sub(r"\1", body)

    @property
    def name(self) -> str:
        """As a stub names it."""
        return " ".join(filter(None, (self.method, self.path, *self.operation_names[:1])))

    def is_named(self, name: str) -> bool:
        """By a path in which * matches anything, with a method before it or an operation after."""
        words = name.split()
        method = words.pop(0).upper() if len(words) > 1 and words[0].isalpha() else self.method
        path, *operations = words
        is_operation = set(operations) <= set(self.operation_names)
        is_path = self.path == path or is_among(self.path, [path])
        return method == self.method and is_path and is_operation

    @property
    def is_graphql(self) -> bool:
        return bool(self.operations) or "graphql" in self.path.lower()

    @property
    def is_long_poll(self) -> bool:
        return bool(_LONG_POLL.search(self.path))

    @property
    def expects_data(self) -> bool:
        """Rather than a web page, or a part of one."""
        is_for_api = "json" in self.accept or _API_PATH.search(self.path) or self.is_graphql
        return bool(is_for_api) and "html" not in self.accept

    def is_own(self, page_url: str) -> bool:
        """Whether it goes to the app's back end, which may be another company's service."""
        return is_same_site(self.url, page_url) or self.has_token or self.is_graphql

    def may_bring_content(self, page_url: str) -> bool:
        """What is only posted to another site is a measurement or a log."""
        return self.method == "GET" or self.is_own(page_url)

    def intent(self, caution: Caution) -> Intent:
        if is_among(self.path, caution.forbidden):
            return "write"
        if self.operations:
            is_query = all(operation.kind == "query" for operation in self.operations)
            fields = (field for operation in self.operations for field in operation.fields)
            return "read" if is_query and all(map(reads_harmlessly, fields)) else "write"
        if self.method in (*READING, "POST") and is_among(self.path, caution.allowed):
            return "read"
        if self.method in READING:
            if not caution.against(self.url):
                return "read"
            return "write" if leads_to_harm(self.url) or names_a_write(self.path) else "unknown"
        is_named_so = leads_to_harm(self.url) or names_a_write(self.path)
        return "write" if self.method != "POST" or is_named_so else "unknown"
