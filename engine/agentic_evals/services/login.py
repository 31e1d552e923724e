"""Signing in once, by hand or by a flow, and saving the login for later reviews."""

import asyncio
import os
import sys
from pathlib import Path

from agentic_evals.app.access import reaching, sign_in_by
from agentic_evals.model.errors import BadInput, NotReviewed, SignedOut
from agentic_evals.model.flows import FLOW_PREFIX
from agentic_evals.model.plan import Options, Plan
from agentic_evals.model.urls import origin_of, with_scheme
from agentic_evals.planning.planner import make_plan
from agentic_evals.project.root import Project
from agentic_evals.store import logins

_UNSAVED = "Nothing was saved."


def address(typed: str | None, project: Project) -> str:
    named = (typed,) if typed else project.config.usual_targets
    if not (url := next(filter(None, map(with_scheme, named)), None)):
        raise BadInput("Where should you sign in?", "Name a URL such as localhost:3000.")
    return url


def forget(url: str, project: Project) -> bool:
    return logins.forget(project.app, origin_of(url))


async def sign_in(
    url: str, project: Project, options: Options, done: asyncio.Event, flow: str | None = None
) -> Path:
    """An earlier login is replaced only by one that a fresh browser has got in with."""
    from agentic_evals.browser.launch import Browser
    from agentic_evals.browser.manual_login import sign_in_by_hand
    from agentic_evals.model.routes import is_for_signing_in

    if not (flow or options.given.browser_endpoint or has_screen()):
        raise BadInput(
            "There is no screen here to open a browser on.",
            "Sign in with --flow NAME, or give a review --storage-state, --cookie or --header.",
        )
    plan, origin = await asyncio.to_thread(_plan, url, flow, options, project), origin_of(url)
    async with reaching(plan, project, None) as reach:
        access, pool = reach
        if refusal := access.refusals.get(origin):
            raise NotReviewed(refusal)
        credentials = access.for_url(url)
        if steps := plan.pages[-1].flow:
            state, last = await sign_in_by(steps, url, plan.options, project, reach), None
        else:
            state, last = await sign_in_by_hand(url, plan.options, credentials, done)
        if state.is_empty:
            raise NotReviewed(f"{origin} left no cookie or storage. {_UNSAVED}", "Sign in first.")
        signed_in = {origin: credentials.model_copy(update={"state": state})}
        fresh = access.model_copy(update={"credentials": signed_in})
        async with Browser(
            options.model_copy(update={"signed_out": False}), pool, fresh
        ) as browser:
            try:
                # A sign-in page shows its form to anyone, so it is where they ended up that tells.
                await browser.links(last if last and is_for_signing_in(url) else url)
            except SignedOut as wall:
                raise NotReviewed(
                    f"A fresh browser is still signed out. {wall.message} {_UNSAVED}",
                    "Finish signing in before you go on. If the session is kept by another host, "
                    "add that to login.origins in .evals/config.json.",
                ) from None
            except NotReviewed:
                pass  # Whatever else is wrong with that page, a review will say.
    return logins.save(project.app, origin, state)


def with_saved_login(url: str, project: Project, options: Options) -> Options:
    """The change that lets a login which was just saved win over the flags that it renews."""
    state, given = logins.saved(project.app, origin_of(url)), options.given
    renewed = {cookie.name for cookie in state.cookies} if state else set()
    cookies = {name: value for name, value in given.cookies.items() if name not in renewed}
    rest = given.model_copy(update={"cookies": cookies, "storage_state": None})
    return Options(signed_out=False, given=rest)


def has_screen() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def _plan(url: str, flow: str | None, options: Options, project: Project) -> Plan:
    targets = (url, *([FLOW_PREFIX + flow] if flow else []))
    asked = {"targets": targets, "evals": ("axe",), "skip": (), "preset": None, "demo": False}
    unused: dict[str, object] = {
        "no_model": True,
        "model": None,
        "crawl": False,
        "signed_out": True,
    }
    unused |= {"tasks": (), "since": None}
    return make_plan(options.model_copy(update=asked | unused), project)
