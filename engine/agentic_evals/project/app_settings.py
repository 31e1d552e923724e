"""What .evals/config.json can say of reaching the app: its login, server, requests and crawl."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, StrictBool

from agentic_evals.model.urls import origin_of, with_scheme
from agentic_evals.project.settings_file import ONE_OR_MANY, Id, Settings, tidied

HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


def _address(text: str) -> str:
    url = with_scheme(text)
    if not (url and origin_of(url)) or "@" in url:
        raise ValueError('Write it like "http://localhost:5173"')
    return url


def _name(text: str) -> str:
    if not HEADER_NAME.fullmatch(text):
        raise ValueError("A name has no spaces, colons or other separators")
    return text


def _pair(text: str) -> str:
    if ":" not in text and not re.fullmatch(r"\$\{\w+\}", text):
        raise ValueError('Write it like "qa:${PASSWORD}"')
    return text


def _route(text: str) -> str:
    return text if text.startswith(("/", "*")) else f"/{text}"


Text = Annotated[str, Field(min_length=1), tidied(str)]
Texts = Annotated[tuple[Text, ...], ONE_OR_MANY]
_Address = Annotated[Text, AfterValidator(_address)]
_Name = Annotated[Text, AfterValidator(_name)]
_Routes = Annotated[tuple[Annotated[Text, AfterValidator(_route)], ...], ONE_OR_MANY]


class Login(Settings):
    flow: Id | None = None
    """A flow in .evals/flows that signs in. It runs once, before the pages."""
    storage_state: Text | None = None
    """The path of a Playwright storage-state file."""
    cookies: dict[_Name, Text] = {}
    """By name. ${NAME} is read from the environment."""
    headers: dict[_Name, Text] = {}
    """By name. ${NAME} is read from the environment."""
    basic_auth: Annotated[Text, AfterValidator(_pair)] | None = None
    """USER:PASSWORD. ${NAME} is read from the environment."""
    origins: Annotated[tuple[_Address, ...], ONE_OR_MANY] = ()
    """Other origins that may have the credentials, such as an API's or a sign-in provider's."""
    signed_in: Text | None = None
    """A CSS selector that matches only while the login holds."""

    @property
    def texts(self) -> list[str]:
        """Those that may name variables."""
        others = filter(None, (self.basic_auth, self.storage_state))
        return [*self.headers.values(), *self.cookies.values(), *others]


class Server(Settings):
    command: Text
    """A line for the shell that starts the app. It is not run if the app already answers."""
    url: _Address
    """Where the app then answers."""
    cwd: str = "."
    """The folder to run it in, from the project's."""
    timeout: Annotated[float, Field(gt=0, le=3600, strict=True)] = 60
    """Seconds that it may take to answer."""


class Requests(Settings):
    reads: _Routes = ()
    """Paths that only read, though they look like actions or take a POST. * matches anything."""
    writes: _Routes = ()
    """Paths whose requests write. They are stopped, and that leaves a review complete."""


class Crawl(Settings):
    enabled: StrictBool = False
    """Crawl from the targets of this file, as --crawl does."""
    exclude: _Routes = ()
    """Routes to leave out of a crawl or a sitemap. * matches anything."""
    routes: _Routes = ()
    """Patterns such as "/blog/:slug" to sample, besides those with numbers, dates and ids."""
    samples: Annotated[int, Field(ge=1)] = 2
    """How many pages of one pattern are reviewed."""
    depth: Annotated[int, Field(ge=0)] = 10
    """How many links away from a target a page may be."""
    max_pages: Annotated[int, Field(ge=1)] = 200
    """Where a crawl stops, unless --max-pages says."""
    robots: StrictBool = True
    """False ignores robots.txt, as for a staging site that forbids everything."""
