import os
import shutil
import subprocess

import pytest

from agentic_evals.model.plan import Options
from agentic_evals.project.root import open_project
from agentic_evals.services.doctor import has_tools
from agentic_evals.services.wizard import Wizard
from tests.support.github import GitHub
from tests.support.model import ScriptedModel
from tests.support.orders_app import OrdersApp, Recording
from tests.support.server import Site
from tests.support.shared_browser import SharedBrowser

_OUTSIDE = (
    "GITHUB_TOKEN",
    "GH_TOKEN",
    "GH_ENTERPRISE_TOKEN",
    *(f"GITHUB_{name}" for name in ("HEAD_REF", "REF", "EVENT_PATH", "REPOSITORY", "STEP_SUMMARY")),
    "VISUAL",
    "EDITOR",
    "NO_COLOR",
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "AGENTIC_EVALS_MODEL",
    "JUDGE_MCP_MODEL",
    "AGENTIC_EVALS_API_BASE",
    "AGENTIC_EVALS_MCP_TOKEN",
    *(name for name in os.environ if name.endswith(("_API_KEY", "_AUTH_TOKEN"))),
)


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """An empty project as the working folder, with its own state and no way to reach GitHub."""
    folder = tmp_path / "project"
    (folder / ".evals").mkdir(parents=True)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("AGENTIC_EVALS_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("AGENTIC_EVALS_TOOLS", str(tmp_path / "no tools"))
    monkeypatch.setenv("GITHUB_API_URL", "http://127.0.0.1:9")
    monkeypatch.setenv("GH_CONFIG_DIR", os.fspath(tmp_path / "gh"))
    for name in _OUTSIDE:
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def tools(monkeypatch):
    """The real Node tools, which make test has put in the user's cache."""
    monkeypatch.delenv("AGENTIC_EVALS_TOOLS")
    assert has_tools(), "Run agentic-evals doctor --install."


@pytest.fixture
def display(workspace, monkeypatch):
    """One that nobody sees, for browsers with windows."""
    if not shutil.which("Xvfb"):
        pytest.skip("Needs Xvfb")
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-nolisten", "tcp"]
    with subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL) as server:
        os.close(writer)
        with os.fdopen(reader) as number:
            monkeypatch.setenv("DISPLAY", f":{number.readline().strip()}")
        yield
        server.terminate()


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def app():
    """The React app, which loads pictures from a second origin."""
    with Recording() as elsewhere, OrdersApp(elsewhere) as app:
        yield app


@pytest.fixture
def github(monkeypatch):
    with GitHub() as github:
        for name, value in github.environment.items():
            monkeypatch.setenv(name, value)
        yield github


@pytest.fixture
def model(monkeypatch):
    """A scripted model that is named in the environment, as an OpenAI-compatible server."""
    with ScriptedModel() as model:
        monkeypatch.setenv("AGENTIC_EVALS_MODEL", "openai/scripted")
        monkeypatch.setenv("AGENTIC_EVALS_API_BASE", f"{model.url}/v1")
        yield model


@pytest.fixture
def start():
    """A wizard that is about to run a quick scan."""

    def start(*targets, pool=None, **options):
        wizard = Wizard(open_project(), pool=pool)
        usual = {} if "evals" in options else {"preset": "quick-scan"}
        wizard.prepare(Options(targets=targets, **usual | options))
        wizard.approve()
        return wizard

    return start


@pytest.fixture(scope="session")
def browser():
    with SharedBrowser() as browser:
        yield browser


@pytest.fixture
def review(start, browser):
    async def review(*targets, **options):
        return await browser.run(start(*targets, pool=browser.pool, **options).run(lambda _: None))

    return review


@pytest.fixture
def review_html(site, review):
    async def review_html(html, **options):
        site.routes["/"] = html
        return await review(site.url, **options)

    return review_html
