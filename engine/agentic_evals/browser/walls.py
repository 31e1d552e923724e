"""Refusing what stands in a page's place: a sign-in form, a bot challenge or an error boundary."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from agentic_evals.browser.isolated_world import IsolatedWorld
from agentic_evals.browser.scripts import NAMES
from agentic_evals.model.access import Access
from agentic_evals.model.errors import NoPage, NotReviewed, SignedOut
from agentic_evals.model.remedies import NOT_SIGNED_IN
from agentic_evals.model.routes import is_for_signing_in
from agentic_evals.model.urls import host_of, origin_of, path_of

_SIGN_IN_ROUTE = re.compile(r"/(log[-_]?in|sign[-_]?in|sso|authorize)\b", re.IGNORECASE)
_UNDER_SIGN_IN = re.compile(r"/(log[-_]?in|sign[-_]?in)/", re.IGNORECASE)
_SIGN_IN_HOST = re.compile(r"(login|signin|auth|sso|accounts)\.")
_FOR_ERRORS = re.compile(
    r"(/(error|oops|not[-_]?found|captcha)|(^|#|/errors?)/[45](\d\d|xx|0x)|/[45]\d\d(?=\.))(\.\w+)?$",
    re.IGNORECASE,
)
_SENT_BY_HOST = "Sign in with agentic-evals login {origin}, or set login in .evals/config.json."
_EXPIRED = (
    "The login has expired, or was not accepted: renew it, as with agentic-evals login {origin}."
)
LET_US_IN = "Let the review through, for example with a --header that the site's firewall accepts."


@dataclass(frozen=True)
class Walls:
    access: Access
    signs_in: bool = False
    takes_forms: bool = False
    """No login is meant, so a sign-in form at the very address that was asked for is the page."""
    is_signing_in: bool = False

    def signed_out(self, message: str, asked: str, status: int | None = None) -> SignedOut:
        remedy = _EXPIRED if self.signs_in else _SENT_BY_HOST
        return SignedOut(message, remedy.format(origin=origin_of(asked)), status)

    async def check(
        self,
        world: IsolatedWorld,
        asked: str | None,
        final: str,
        asks_password: bool,
        expects_errors: bool,
    ) -> None:
        """Nothing is asked for after a flow's step, where only an error is in the way."""
        seen = await _survey(world, self.access.error_page)
        if asked and not self.is_signing_in:
            await self._check_login(world, asked, final, seen["is_sign_in"], asks_password)
        is_meant = expects_errors or bool(asked and _FOR_ERRORS.search(path_of(asked)))
        if seen["is_challenge"] and not is_meant:
            raise NotReviewed("A bot challenge stands in front of the page.", LET_US_IN)
        said = seen["failure"] if seen["marked"] is None and asked else seen["marked"]
        if said is not None and not is_meant:
            raise NotReviewed(f'It shows an error instead: "{said}".', "Fix that, and run again.")
        if seen["missing"] and asked and not is_meant:
            raise NoPage(f'It only says "{seen["missing"]}".', "Check the address.")

    def provider_at(self, url: str, asked: str) -> SignedOut | None:
        """For another host that we were sent to, if it looks like one that signs people in."""
        if _SIGN_IN_HOST.match(host_of(url)) or _SIGN_IN_ROUTE.search(path_of(url)):
            return self.signed_out(f"It sent us to a sign-in form at {host_of(url)}.", asked)
        return None

    async def shows_form(self, world: IsolatedWorld) -> bool:
        return bool((await _survey(world, ()))["is_sign_in"])

    async def _check_login(
        self, world: IsolatedWorld, asked: str, final: str, is_form: bool, asks_password: bool
    ) -> None:
        here, wanted = path_of(final), path_of(asked)
        if is_for_signing_in(asked) and (is_for_signing_in(final) or not is_form):
            return
        if final == asked and _UNDER_SIGN_IN.search(here):
            return
        is_elsewhere = host_of(final) != host_of(asked)
        if is_elsewhere and (refusal := self.provider_at(final, asked)):
            raise refusal
        if is_elsewhere or here != wanted:
            is_named_so = _SIGN_IN_ROUTE.search(here) or (
                asks_password and is_for_signing_in(final)
            )
            if is_form or is_named_so:
                where = f"{urlsplit(final).netloc if is_elsewhere else ''}{here}"
                raise self.signed_out(f"It sent us to a sign-in form at {where}.", asked)
        if not self.takes_forms and (proof := self.access.signed_in):
            if not await world.call("has", proof):
                raise self.signed_out(NOT_SIGNED_IN % proof, asked)
        elif is_form and not self.takes_forms:
            # With no login, a form that is the home page or a file of its own may be meant.
            is_own_page = wanted == "/" or wanted.endswith((".html", ".htm"))
            if self.signs_in or not is_own_page:
                raise self.signed_out("It shows a sign-in form in the page's place.", asked)


async def _survey(world: IsolatedWorld, error_selectors: Sequence[str]) -> Any:
    # A sign-in form is known by the names of its buttons.
    if await world.call("has", "input[type=password]"):
        await world.install(*NAMES)
    return await world.call("walls", error_selectors)
