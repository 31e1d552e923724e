"""What it takes to reach an app's pages, and what of them is kept private. None of it is stored."""

from collections.abc import Collection, Iterator
from typing import Any
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field

from agentic_evals.model.dom import Element
from agentic_evals.model.harm import Caution
from agentic_evals.model.secrets import tokens_among
from agentic_evals.model.terms import Frozen
from agentic_evals.model.urls import host_of, origin_of

MASKED = "(masked)"
"""Among the selectors that an element matches, if it is masked."""


def is_masked(element: Element | None) -> bool:
    """What such an element says is our filler, and no fault of the page."""
    return bool(element and any(MASKED in e.matches for e in (element, *element.ancestors())))


class Given(Frozen):
    """What a command line brings that may hold a secret, and so must be given each time."""

    headers: dict[str, str] = {}
    cookies: dict[str, str] = {}
    basic_auth: str | None = None
    storage_state: str | None = None
    browser_endpoint: str | None = None
    scheduler: str | None = None

    @property
    def credentials(self) -> tuple[str, ...]:
        """The flags, without their values."""
        return (
            *(f"--header {name.lower()}" for name in self.headers),
            *(f"--cookie {name}" for name in self.cookies),
            *((["--basic-auth"]) if self.basic_auth else []),
            *((["--storage-state"]) if self.storage_state else []),
        )


class Cookie(Frozen):
    model_config = ConfigDict(extra="allow")
    name: str
    value: str
    domain: str
    path: str = "/"

    def goes_to(self, host: str) -> bool:
        domain = self.domain.lower().strip("[]")
        return host == domain.lstrip(".") or (domain.startswith(".") and host.endswith(domain))


class Storage(Frozen):
    model_config = ConfigDict(extra="allow")
    origin: str
    local_storage: list[dict[str, str]] = Field([], alias="localStorage")


class BrowserState(Frozen):
    """Playwright's storage state, with the sessionStorage that it leaves out."""

    cookies: list[Cookie] = []
    origins: list[Storage] = []
    session_storage: dict[str, dict[str, str]] = Field({}, alias="sessionStorage")

    def of(self, origins: Collection[str]) -> "BrowserState":
        """Without what belongs to others, such as the session of a sign-in provider."""
        hosts = list(map(host_of, origins))
        own = {
            "cookies": [cooky for cooky in self.cookies if any(map(cooky.goes_to, hosts))],
            "origins": [origin for origin in self.origins if origin_of(origin.origin) in origins],
            "session_storage": {
                origin: items
                for origin, items in self.session_storage.items()
                if origin in origins and items
            },
        }
        return self.model_copy(update=own)

    @property
    def is_empty(self) -> bool:
        return not (self.cookies or self.origins or self.session_storage)

    def secrets(self) -> Iterator[str]:
        yield from (cooky.value for cooky in self.cookies if getattr(cooky, "httpOnly", False))
        yield from tokens_among(cooky.value for cooky in self.cookies)
        yield from tokens_among(
            item.get("value", "") for origin in self.origins for item in origin.local_storage
        )
        yield from tokens_among(
            v for items in self.session_storage.values() for v in items.values()
        )

    def as_data(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True)


class Credentials(Frozen):
    origins: tuple[str, ...] = ()
    """Where they may go."""
    headers: dict[str, str] = {}
    cookies: dict[str, str] = {}
    state: BrowserState = BrowserState()

    @property
    def signs_in(self) -> bool:
        has_token = "authorization" in map(str.lower, self.headers)
        return has_token or bool(self.cookies) or not self.state.is_empty

    @property
    def may_act(self) -> bool:
        """Any header may be a key that lets a request change something."""
        return self.signs_in or bool(self.headers)

    @property
    def has_cookies(self) -> bool:
        return bool(self.cookies or self.state.cookies)

    def moved(self, old: str, new: str) -> "Credentials":
        """For the same app on another port. Cookies know no ports, but storage does."""

        def now(origin: str) -> str:
            return new if origin_of(origin) == old else origin

        state = self.state
        storage = {
            "origins": [
                own.model_copy(update={"origin": now(own.origin)}) for own in state.origins
            ],
            "session_storage": {now(origin): own for origin, own in state.session_storage.items()},
        }
        origins = tuple(map(now, self.origins))
        return self.model_copy(
            update={"origins": origins, "state": state.model_copy(update=storage)}
        )

    def withheld_from(self, url: str) -> set[str]:
        """The cookies that a browser would send, since it does not tell a host's ports apart."""
        if (origin := origin_of(url)) in self.origins:
            return set()
        namesakes = [each for each in self.origins if host_of(each) == host_of(url)]
        is_other_port = namesakes and any(urlsplit(each).port for each in (origin, *namesakes))
        return {*self.cookies, *(cooky.name for cooky in self.state.cookies if is_other_port)}

    def headers_for(self, url: str) -> dict[str, str]:
        return self.headers if origin_of(url) in self.origins else {}

    def signed_out(self) -> "Credentials":
        """Headers stay, since they are what lets a request through to a staging server."""
        return Credentials(origins=self.origins, headers=self.headers)


class Access(Frozen):
    credentials: dict[str, Credentials] = {}
    """By the origin of the page."""
    refusals: dict[str, str] = {}
    """Why pages cannot be reached, by their origin or the digest of their flow."""
    variables: dict[str, str] = {}
    """Those of the environment that flows name."""
    secrets: tuple[str, ...] = ()
    mask: tuple[str, ...] = ()
    dismiss: tuple[str, ...] = ()
    ready: str | None = None
    error_page: tuple[str, ...] = ()
    signed_in: str | None = None
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    """Patterns of the paths whose requests the project knows to read, and to write."""
    strangers: frozenset[str] = frozenset()
    """The origins that are not the app's, and so lack the markup that is awaited."""
    browser_endpoint: str | None = None
    scheduler: str | None = None

    def at(self, url: str) -> "Access":
        is_stranger = origin_of(url) in self.strangers
        return self.model_copy(update={"ready": None, "signed_in": None}) if is_stranger else self

    def caution(self, has_login: bool) -> Caution:
        return Caution(has_login, self.reads, self.writes)

    def for_url(self, url: str) -> Credentials:
        return self.credentials.get(origin_of(url)) or Credentials(origins=(origin_of(url),))
