"""The installed command, with real clients."""

import json
import shutil
import socket
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
import requests

from agentic_evals.cli.serve import run_serve
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Options
from agentic_evals.project.root import open_project
from agentic_evals.services.sessions import comparable_runs, latest_run
from agentic_evals_tui.app import WizardApp
from tests.support.agent import connected, in_process, over_http, over_stdio
from tests.support.command import COMMAND, run
from tests.support.driver import Driver
from tests.support.github import REPOSITORY
from tests.support.shop import FAULTY

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
HEADERS = {"Accept": "application/json, text/event-stream"}


@pytest.fixture
def _clone(github):
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "remote", "add", "origin", f"git@github.com:{REPOSITORY}"], check=True)


@pytest.mark.slow
@pytest.mark.usefixtures("_clone")
@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize(("mode", "version"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
async def test_next_calls_alone_lead_to_issues_across_restarts(
    site, github, transport, mode, version
):
    site.routes["/"] = FAULTY

    @asynccontextmanager
    async def started():
        if transport == "stdio":
            async with connected(over_stdio("--wait", "0.5"), mode=mode) as agent:
                yield agent
        else:
            with over_http("--wait", "0.5") as url:
                async with connected(url, mode=mode) as agent:
                    yield agent

    following = {"tool": "wizard_start", "arguments": {"url": site.url, "preset": "quick-scan"}}
    # The first server is stopped in the middle of the run, and the second while it is judged.
    stops = (
        lambda reply: reply.get("status") == "running" and "session_id" in reply,
        lambda reply: "url" in reply.get("judging", ()),
        lambda reply: reply.get("step") == "done",
    )
    for is_time_to_stop in stops:
        async with started() as agent:
            assert agent.client.protocol_version == version
            reply = {}
            while not is_time_to_stop(reply):
                reply = await agent.call(following["tool"], **following["arguments"])
                assert "error" not in reply, reply
                following, reply = reply.get("next"), reply.get("result", reply)
    assert following is None
    assert [item["result"] for item in reply["items"]] == ["created"]
    assert len(github.issues) == 1


@pytest.mark.slow
async def test_the_tui_mcp_and_the_command_find_the_same(site):
    site.routes["/"] = FAULTY.replace("#222222", "#bbbbbb")

    def found():
        findings = latest_run(open_project()).report.findings
        return [(each.id, each.priority, [place.id for place in each.places]) for each in findings]

    run("review", site.url, "--preset", "quick-scan")
    by_command = found()
    async with in_process() as agent:
        reply, _ = await agent.until_asked_to_judge(site.url)
        await agent.follow(reply)
    by_mcp = found()
    app = WizardApp(open_project(), Options(targets=(site.url,), preset="quick-scan"))
    async with app.run_test() as pilot:
        await pilot.pause()
        await Driver(pilot).press("n", "n")
        await Driver(pilot).sees("Enter goes on")
    assert len(comparable_runs(latest_run(open_project()))) == 2
    assert len(by_command) == 2
    assert by_command == by_mcp == found()


@pytest.mark.slow
def test_the_npm_sdk_lists_and_calls_tools(site, tmp_path):
    if not (npm := shutil.which("npm")):
        pytest.skip("npm is not installed")
    site.routes["/"] = FAULTY
    install = [npm, "install", "--ignore-scripts", "--no-audit", "@modelcontextprotocol/sdk@1.32"]
    (tmp_path / "package.json").write_text("{}")
    subprocess.run(install, cwd=tmp_path, check=True, capture_output=True)
    script = shutil.copy(Path(__file__).with_name("client.mjs"), tmp_path)
    done = subprocess.run(["node", script, COMMAND, site.url], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "tools": 31,
        "rules": ["image-alt"],
        "error": "not_found",
        "picture": "image/jpeg",
    }


@pytest.mark.slow
def test_stdout_is_only_protocol_and_no_heavy_library_is_imported(site):
    site.routes["/"] = FAULTY
    hello = {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "a", "version": "1"},
    }
    review = {"name": "run_eval", "arguments": {"eval_id": "axe", "url": site.url}}
    messages = (
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": review},
    )
    code = (
        "import atexit, sys; from agentic_evals_tui.command import main; "
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", code, "serve"], text=True, **pipes) as server:
        server.stdin.write(
            "".join(json.dumps({"jsonrpc": "2.0"} | each) + "\n" for each in messages)
        )
        server.stdin.flush()
        replies = [json.loads(server.stdout.readline()) for _ in range(2)]
        rest, modules = server.communicate(timeout=60)
    assert [reply["id"] for reply in replies] == [1, 2]
    assert (rest, server.returncode) == ("", 0)
    assert "playwright" in modules.split()
    assert not {"textual", "litellm"} & set(modules.split())


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "app.localhost"])
def test_another_address_is_refused_without_a_token(host, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("It would listen."))
    with pytest.raises(BadInput, match="AGENTIC_EVALS_MCP_TOKEN"):
        run_serve((host, 0), None, Options(), 40)


def test_a_token_is_required_once_it_is_set(monkeypatch):
    monkeypatch.setenv("AGENTIC_EVALS_MCP_TOKEN", "a-long-enough-secret")
    with over_http() as url:
        statuses = [
            requests.post(url, json=PING, headers=HEADERS | given, timeout=30).status_code
            for given in (
                {},
                {"Authorization": "Bearer wrong"},
                {"Authorization": "Bearer a-long-enough-secret"},
            )
        ]
    assert statuses == [401, 401, 200]


def test_a_web_page_cannot_call_a_server_that_has_no_token():
    with over_http() as url:
        statuses = [
            requests.post(url, json=PING, headers=HEADERS | given, timeout=30).status_code
            for given in ({}, {"Origin": "https://site.example"}, {"Host": "site.example"})
        ]
    assert statuses == [200, 403, 421]
