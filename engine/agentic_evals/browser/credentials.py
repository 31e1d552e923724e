"""Giving a browser credentials, so that they reach only the origins that they are for."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import BrowserContext, CDPSession, Error, Page

from agentic_evals.browser.scripts import script
from agentic_evals.model.access import BrowserState, Credentials
from agentic_evals.model.errors import BadInput
from agentic_evals.model.urls import host_of


async def store_in(context: BrowserContext, credentials: Credentials) -> None:
    state = credentials.state
    try:
        if state.cookies or state.origins:
            data: Any = state.as_data()
            await context.set_storage_state(data)
        for url in credentials.origins if credentials.cookies else ():
            await context.add_cookies(
                [{"name": n, "value": v, "url": url} for n, v in credentials.cookies.items()]
            )
    except Error as error:
        if "Invalid cookie" not in error.message and "expected" not in error.message:
            raise
        raise BadInput(
            "The browser refuses a cookie of the login.", "Check its name, value and expiry."
        ) from None
    for origin, items in state.session_storage.items():
        arguments = f"{json.dumps(origin)}, {json.dumps(items)}"
        await context.add_init_script(
            f"(() => {{ {script('js/session-storage-page.js')}; restoreSession({arguments}) }})()"
        )


async def state_of(context: BrowserContext, session: dict[str, dict[str, str]]) -> BrowserState:
    stored = await context.storage_state(indexed_db=True)
    return BrowserState.model_validate({**stored, "sessionStorage": session})


async def session_storage(page: Page) -> dict[str, dict[str, str]]:
    with suppress(Error):
        return dict(await page.evaluate("({ [location.origin]: { ...sessionStorage } })"))
    return {}


async def intercept(
    cdp: CDPSession, credentials: Credentials, stops: Callable[[str], bool] | None = None
) -> None:
    """Add the headers, keep the login's cookies from other ports, and stop unwanted documents.

    Playwright's own headers go to every host, and its routes carry theirs through redirects. The
    protocol beneath pauses each hop by itself.
    """

    async def resume(paused: Any) -> None:
        request, which = paused["request"], {"requestId": paused["requestId"]}
        own = {name.lower(): value for name, value in request["headers"].items()}
        ours = {n.lower(): value for n, value in credentials.headers_for(request["url"]).items()}
        # An app behind basic auth sends a token of its own to its API.
        if "authorization" in own and ours.get("authorization", "").startswith("Basic "):
            del ours["authorization"]
        if "cookie" in own and (withheld := credentials.withheld_from(request["url"])):
            others = (
                each for each in own["cookie"].split("; ") if each.partition("=")[0] not in withheld
            )
            ours["cookie"] = "; ".join(others)
        headers = [{"name": name, "value": value} for name, value in (own | ours).items()]
        with suppress(Error):
            if stops and paused["resourceType"] == "Document" and stops(request["url"]):
                await cdp.send("Fetch.failRequest", which | {"errorReason": "BlockedByClient"})
            else:
                await cdp.send(
                    "Fetch.continueRequest", which | ({"headers": headers} if ours else {})
                )

    patterns = [
        {"urlPattern": f"{origin}/*"} for origin in credentials.origins if credentials.headers
    ]
    patterns += [
        {"urlPattern": f"*{host_of(origin)}*"}
        for origin in credentials.origins
        if credentials.has_cookies
    ]
    patterns += [{"resourceType": "Document"}] if stops else []
    if patterns:
        cdp.on("Fetch.requestPaused", resume)
        await cdp.send("Fetch.enable", {"patterns": patterns})
