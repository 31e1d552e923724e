"""The commands and the MCP tools in a project that has a dev script and no .evals folder."""

import json
import shutil

import pytest

from agentic_evals.app.dev_server import answers
from agentic_evals.project.root import open_project
from agentic_evals.services import tooling
from agentic_evals.services.offers import DevServers, offers_in
from agentic_evals.services.plans import Catalogue, Options
from tests.support.agent import connected, over_stdio
from tests.support.command import run
from tests.support.component_apps import SITES
from tests.support.project import commit_all, git, write
from tests.support.server import free_port, page

pytestmark = pytest.mark.slow

MAIN = """
import { createRoot } from "react-dom/client";
import { Settings } from "./Settings.jsx";
function Home() {
  return <><h1>Home</h1><a href="/settings">Settings</a><p><img src="data:," width="9" /></p></>;
}
createRoot(document.querySelector("main")).render(
  location.pathname === "/settings" ? <Settings /> : <Home />,
);
"""
SETTINGS = "export function Settings() {\n  return <><h1>Settings</h1><p>None yet</p></>;\n}\n"
LAZY_MAIN = """
import { lazy, Suspense, useState } from "react";
import { createRoot } from "react-dom/client";
const path = "/Panel.jsx";
const Panel = lazy(() => import(/* @vite-ignore */ path));
function Home() {
  const [isOpen, open] = useState(false);
  return <><h1>Home</h1><button aria-expanded={isOpen} onClick={() => open(!isOpen)}>More</button>
    <Suspense>{isOpen && <Panel />}</Suspense></>;
}
createRoot(document.querySelector("main")).render(<Home />);
"""
PANEL = """
import { Link, MemoryRouter } from "react-router";
export default () => <MemoryRouter><p>Your <Link to="/">account</Link></p><input /></MemoryRouter>;
"""
CONFIG = 'export default { cacheDir: ".vite", esbuild: { jsx: "automatic" } };'
QUICK = ("--eval", "axe")


@pytest.fixture
def url(workspace):
    port = free_port()
    shutil.rmtree(workspace / ".evals", ignore_errors=True)
    script = f"vite --host 127.0.0.1 --port {port} --strictPort"
    write(
        workspace,
        {
            "package.json": {"type": "module", "scripts": {"dev": script}},
            "vite.config.js": CONFIG,
            "index.html": page('<script type="module" src="/main.jsx"></script>'),
            "main.jsx": MAIN,
            "Settings.jsx": SETTINGS,
            ".gitignore": "node_modules\n.vite\n",
        },
    )
    (workspace / "node_modules").symlink_to(SITES / "node_modules")
    commit_all(workspace)
    return f"http://127.0.0.1:{port}"


async def test_the_app_is_started_once_trusted_and_its_findings_can_be_read_and_dismissed(url):
    assert "Pass --app" in run("review", ".").stderr
    refused = run("review", "--app", *QUICK)
    assert (refused.returncode, "Not trusted: npm run dev" in refused.stderr) == (2, True)

    assert "npm run dev" in run("trust").stdout
    done = run("review", "--app", *QUICK, "--format", "json")
    report = json.loads(done.stdout)
    assert (done.returncode, len(report["pages"])) == (1, 2)
    assert not await answers(url)

    [name] = (each["id"] for each in report["findings"] if each["rule"] == "image-alt")
    assert json.loads(run("report", "--format", "json").stdout) == report
    brief = run("report", name[:8]).stdout
    assert "main.jsx:5" in brief
    assert "The image in Home has no alternative text" in brief
    assert run("dismiss", name[:8], "--reason", "A spacer").returncode == 0
    assert "PASSING" in run("report").stdout
    again = run("review", "--app", *QUICK)
    assert (again.returncode, "A spacer" in again.stdout) == (0, True)


def test_a_changed_component_that_no_page_showed_is_no_pass(url, workspace):
    git(workspace, "switch", "--quiet", "--create", "change")
    write(workspace, {"Settings.jsx": SETTINGS.replace("None yet", "<button />")})
    done = run("review", "--since", "main", "--trust", "--no-crawl", *QUICK)
    assert (done.returncode, "No reviewed page showed Settings.jsx" in done.stdout) == (3, True)
    done = run("review", "--since", "main", "--trust", *QUICK)
    assert (done.returncode, "button-name" in done.stdout) == (1, True)


def test_a_dependency_that_vite_finds_only_after_a_click_changes_no_result(url, workspace):
    write(workspace, {"main.jsx": LAZY_MAIN, "Panel.jsx": PANEL})
    evals = ("--eval", "axe,revealed,page-errors")
    done = run("review", "--app", "--trust", "--no-crawl", *evals, "--format", "json")
    assert "the dev server rebuilt its code" in done.stderr
    report = json.loads(done.stdout)
    assert ([each["rule"] for each in report["findings"]], report["complete"]) == (["label"], True)


def test_a_configured_script_with_its_own_port_is_served_beside_itself(url, workspace):
    write(workspace, {".evals/config.json": {"server": {"command": "npm run dev", "url": url}}})
    git(workspace, "switch", "--quiet", "--create", "change")
    write(workspace, {"main.jsx": MAIN.replace("Home<", "Start<")})
    done = run("review", "--since", "main", "--trust", *QUICK)
    assert (done.returncode, "could not be served" in done.stdout) == (0, False)


async def test_a_fix_is_verified_for_a_dev_server_that_was_named_by_its_address(url, monkeypatch):
    project, servers = open_project(), DevServers()
    tooling.grant(project, tooling.trust_in(project).untrusted)
    # As if a person had started it.
    monkeypatch.setattr("agentic_evals.processes.running.MARK", "NOT_OURS")
    try:
        await servers.serve(offers_in(Catalogue(project))[0], project, Options())
        report = json.loads(run("review", url, *QUICK, "--format", "json").stdout)
        [name] = (each["id"] for each in report["findings"] if each["rule"] == "image-alt")
        fixes = json.loads(run("fix", name, "--text", f"{name}=A dot", "--format", "json").stdout)
    finally:
        await servers.aclose()
    assert [patch["standing"] for patch in fixes["fixes"]] == ["verified"]


async def test_an_agent_gets_from_no_url_to_a_verified_fix_once_the_user_trusts(url, workspace):
    start = {"preset": "quick-scan", "judge": False, "crawl": False}
    async with connected(over_stdio("--project", str(workspace))) as agent:
        refused = await agent.call("wizard_start", **start)
        assert (refused["category"], refused["message"]) == (
            "ask_user",
            "Not trusted: npm run dev.",
        )
        run("trust")
        reply = await agent.do("wizard_start", **start)
        assert not await answers(url)
        reply = await agent.follow(await agent.follow(reply))
        [name] = (name for task in reply["tasks"] for name in task.get("needs_words", ()))
        step = {"session_id": reply["session_id"], "action": "choose_action", "choice": "fix"}
        reply = await agent.do("wizard_advance", **step, words={name: "A dot"})
        assert [each["standing"] for each in reply["fixes"]] == ["verified"]

        write(workspace, {"Settings.jsx": SETTINGS.replace("None yet", "<button />")})
        review = (await agent.do("run_suite", evals=["axe"], since="main"))["review"]
    assert [finding["rule"] for finding in review["findings"]] == ["button-name"]
