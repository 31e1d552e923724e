"""A browser's window in which a person signs in."""

import asyncio
from contextlib import suppress

from playwright.async_api import Error

from agentic_evals.browser import load_errors
from agentic_evals.browser.chromium import Chromium
from agentic_evals.browser.credentials import intercept, session_storage, state_of
from agentic_evals.model.access import BrowserState, Credentials
from agentic_evals.model.plan import Options
from agentic_evals.model.urls import host_of, origin_of

_POLL_SECONDS = 0.25


async def sign_in_by_hand(
    url: str, options: Options, credentials: Credentials, done: asyncio.Event
) -> tuple[BrowserState, str]:
    """Until the event is set or the window is closed. Also gives the app's last address."""
    endpoint = options.given.browser_endpoint
    async with Chromium(options.block_external, endpoint=endpoint, has_window=True) as chromium:
        context = await (await chromium.running()).new_context(
            no_viewport=True,
            ignore_https_errors=options.insecure,
            proxy=chromium.proxy(host_of(url)) if options.block_external else None,
        )
        page = await context.new_page()
        await intercept(await context.new_cdp_session(page), credentials)
        try:
            await page.goto(url, wait_until="commit", timeout=options.timeout * 2000)
        except Error as error:
            raise load_errors.failed_navigation(error.message, url) from None
        state = BrowserState()
        session: dict[str, dict[str, str]] = {}
        # A tab's own storage goes with it, and the cookies go if the whole browser is ended.
        with suppress(Error):
            while context.pages:
                for each in (p for p in context.pages if origin_of(p.url) in credentials.origins):
                    session |= await session_storage(each)
                    url = each.url if origin_of(each.url) == credentials.origins[0] else url
                state = BrowserState.model_validate({"cookies": await context.cookies()})
                if done.is_set():
                    break
                await asyncio.sleep(_POLL_SECONDS)
            state = await state_of(context, session)
        return state.of(credentials.origins), url
