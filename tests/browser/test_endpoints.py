"""Browsers that run elsewhere, and a person who signs in."""

import asyncio
import subprocess
import sys

import pytest
from playwright.async_api import async_playwright

from agentic_evals.browser.chromium import Chromium
from agentic_evals.browser.flags import flags
from agentic_evals.model.access import Given
from agentic_evals.model.errors import Problem
from tests.support.cluster import kill
from tests.support.command import COMMAND, run
from tests.support.data import rules
from tests.support.orders_app import PASSWORD
from tests.support.project import write
from tests.support.server import page

PIPE = asyncio.subprocess.PIPE


def started(command):
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


@pytest.fixture
async def chrome():
    async with Chromium(False, lent_for=("127.0.0.1", False)) as chromium:
        yield chromium


@pytest.mark.slow
async def test_a_running_chrome_is_used_and_left_running(chrome, review_html):
    given = Given(browser_endpoint=f"http://127.0.0.1:{chrome.port}")
    browser = await chrome.running()
    own = await browser.new_page()
    report = await review_html(page("<button></button>"), given=given)
    assert rules(report.findings) == ["button-name"]
    assert await own.evaluate("1 + 1") == 2


@pytest.mark.slow
async def test_a_connection_that_fell_silent_is_made_again(chrome, review_html):
    """Its far end has let go between two reviews, and word of that never came."""
    near_ends, far_ends = [], []

    async def pipe(reader, writer):
        while (data := await reader.read(65536)) and not writer.is_closing():
            writer.write(data)

    async def relay(reader, near):
        answers, far = await asyncio.open_connection("127.0.0.1", chrome.port)
        near_ends.append(near)
        far_ends.append(far)
        await asyncio.gather(pipe(reader, far), pipe(answers, near))

    server = await asyncio.start_server(relay, "127.0.0.1", 0)
    given = Given(browser_endpoint=f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
    try:
        for _ in range(2):
            report = await review_html(page("<button></button>"), given=given)
            assert (report.complete, rules(report.findings)) == (True, ["button-name"])
            for each in far_ends:
                each.close()
    finally:
        for each in (server, *near_ends, *far_ends):
            each.close()


@pytest.mark.slow
async def test_a_playwright_server_is_used_and_reaches_our_folder(chrome, review, workspace):
    launch = {"host": "127.0.0.1", "args": flags(False, "http://127.0.0.1:9")}
    if chrome.executable:
        launch["executablePath"] = chrome.executable
    write(workspace, {"index.html": page("<button></button>"), "server.json": launch})
    arguments = ["-m", "playwright", "launch-server", "--browser=chromium", "--config=server.json"]
    with started([sys.executable, *arguments]) as server:
        try:
            given = Given(browser_endpoint=server.stdout.readline().strip())
            assert rules((await review("index.html", given=given)).findings) == ["button-name"]
        finally:
            kill(server)
    with pytest.raises(Problem, match="No browser could be reached") as raised:
        await review("index.html", given=given)
    assert given.browser_endpoint.rpartition("/")[2] not in str(raised.value)


@pytest.mark.slow
@pytest.mark.parametrize("signs_in", [True, False])
async def test_what_a_person_signs_in_to_is_saved(chrome, app, signs_in):
    endpoint = f"http://127.0.0.1:{chrome.port}"
    async with async_playwright() as playwright:
        (person,) = (await playwright.chromium.connect_over_cdp(endpoint)).contexts
        async with person.expect_page() as opened:
            login = await asyncio.create_subprocess_exec(
                COMMAND, "login", app.url, "--browser-endpoint", endpoint, stdin=PIPE, stderr=PIPE
            )
        tab = await opened.value
        await tab.get_by_label("Password").fill(PASSWORD)
        await tab.evaluate("localStorage.theme = 'dark'")
        if signs_in:
            await tab.get_by_role("button").click()
            await tab.get_by_text("Welcome back").wait_for()
        _, said = await login.communicate(b"\n")
    assert (b"Signed in." if signs_in else b"still signed out") in said
    done = await asyncio.to_thread(run, "review", f"{app.url}/account", "--eval", "axe")
    assert (login.returncode, done.returncode) == ((0, 1) if signs_in else (3, 3))


def test_login_needs_a_screen():
    done = run("login", "localhost:1")
    assert (done.returncode, "--flow" in done.stderr) == (2, True)
