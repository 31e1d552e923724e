"""Signing in from the wizard, in a real window on a display that nobody sees."""

import psutil
import pytest

from agentic_evals.model.access import Given
from agentic_evals.project.root import open_project
from agentic_evals.store import logins
from tests.support.server import page

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("display")]

FORM = """<form method="post" action="/session"><label>Password <input type="password"></label>
<button>Sign in</button></form>"""
SESSION = "session=a-long-secret-7"


@pytest.fixture
def visits(site):
    """The cookies that each request for the account's page brought."""
    cookies = []

    def account(handler):
        cookies.append(handler.headers["Cookie"])
        if handler.headers["Cookie"] == SESSION:
            handler.reply(page("<p><button></button></p>"))
        else:
            handler.reply("", 302, headers={"Location": "/login"})

    def session(handler):
        handler.reply("", 303, headers={"Location": "/account", "Set-Cookie": SESSION})

    site.routes |= {"/account": account, "/session": session, "/login": page(FORM)}
    site.routes["/"] = page("<p>Welcome</p>")
    return cookies


def processes():
    return set(psutil.Process().children(recursive=True))


async def test_a_new_login_replaces_an_expired_cookie_on_every_page(tui, site, visits):
    expired = Given(cookies={"session": "old"})
    async with tui(site.url, f"{site.url}/account", size=(80, 24), given=expired) as user:
        await user.press("n", "n")
        await user.sees("L signs in")
        site.routes["/login"] = page(f"{FORM}<script>document.forms[0].submit()</script>")
        site.requests.clear()
        await user.press("L")
        await user.until(lambda: SESSION in visits)
        await user.press("enter")
        await user.sees("2 of 2 pages reviewed")
        assert user.app.wizard.report.complete
    assert "/" in site.requests


async def test_nothing_is_saved_or_left_open_without_a_login(tui, site, visits):
    others = processes()
    async with tui(f"{site.url}/account", size=(80, 24)) as user:
        await user.press("n", "n")
        await user.sees("L signs in")
        for key, said in (("escape", "No page was reviewed"), ("enter", "Nothing was saved")):
            site.requests.clear()
            await user.press("L")
            await user.until(lambda: "/login" in site.requests)
            await user.press(key)
            await user.sees(said)
            await user.until(lambda: processes() <= others)
    assert not logins.saved(open_project().app, site.url)
