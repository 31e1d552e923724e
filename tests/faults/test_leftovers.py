"""However a review is ended, no browser and no child process outlives it."""

import json
import os
import secrets
import signal
import subprocess
import threading
import time
from contextlib import suppress

import psutil
import pytest

from tests.support.command import COMMAND
from tests.support.project import PYTHON, write
from tests.support.server import free_port


@pytest.fixture
def started(site):
    """Start a command, and wait until its browser is at a page that never answers."""
    mark, is_asked = secrets.token_hex(8), threading.Event()
    site.routes["/"] = lambda handler: (is_asked.set(), handler.hang())

    def alive():
        found = []
        for each in psutil.process_iter():
            with suppress(psutil.Error):
                if each.environ().get("OF_THIS_TEST") == mark and each.status() != "zombie":
                    found.append(each)
        return found

    def start(*arguments, messages=()):
        process = subprocess.Popen(
            [COMMAND, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OF_THIS_TEST": mark},
        )
        process.stdin.write("".join(f"{json.dumps(each)}\n" for each in messages).encode())
        process.stdin.flush()
        assert is_asked.wait(120)
        assert len(alive()) > 2
        return process

    def left():
        deadline = time.monotonic() + 30
        while alive() and time.monotonic() < deadline:
            time.sleep(0.1)
        return [each.name() for each in alive()]

    start.left = left
    yield start
    for each in alive():
        each.kill()


@pytest.mark.parametrize(
    "signals", [[signal.SIGINT], [signal.SIGINT] * 2, [signal.SIGTERM], [signal.SIGKILL]], ids=str
)
def test_a_signal_leaves_nothing(started, site, signals):
    with started("review", site.url, "--eval", "axe") as process:
        for each in signals:
            process.send_signal(each)
            time.sleep(0.05)
        process.wait(60)
    assert started.left() == []


def test_a_client_that_goes_away_leaves_nothing(started, site):
    client = {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "a", "version": "1"},
    }
    messages = [
        {"id": 1, "method": "initialize", "params": client},
        {"method": "notifications/initialized"},
        {
            "id": 2,
            "method": "tools/call",
            "params": {"name": "review_page", "arguments": {"url": site.url}},
        },
    ]
    with started("serve", messages=[{"jsonrpc": "2.0"} | each for each in messages]) as process:
        process.stdin.close()
        process.wait(60)
    assert started.left() == []


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL], ids=str)
def test_the_apps_server_ends_with_the_review(started, site, workspace, how):
    port = free_port()
    server = f"{PYTHON} -m http.server --bind 127.0.0.1 {port}"
    write(
        workspace,
        {".evals/config.json": {"server": {"command": server, "url": f"127.0.0.1:{port}"}}},
    )
    with started("review", site.url, f"127.0.0.1:{port}", "--eval", "axe", "--trust") as process:
        process.send_signal(how)
        process.wait(60)
    assert started.left() == []
