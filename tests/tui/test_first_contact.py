import json
import shutil

import pytest

from agentic_evals.app.dev_server import answers
from agentic_evals.project.root import open_project
from agentic_evals.services.wizard import Wizard
from tests.support.component_apps import SITES
from tests.support.data import at_deliberate, sighting
from tests.support.github import REPOSITORY
from tests.support.project import commands, commit_all, git, push_to_github, write
from tests.support.server import page

SMALL = (80, 24)
CONFIG = ".evals/config.json"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["vue", "svelte"])
async def test_an_app_with_no_config_gets_a_branch_of_verified_fixes(tui, workspace, name):
    (workspace / ".evals").rmdir()
    shutil.copytree(SITES / f"{name}_app", workspace, dirs_exist_ok=True)
    (workspace / "node_modules").symlink_to(SITES / "node_modules")
    package = json.loads((workspace / "package.json").read_text()) | {"scripts": {"dev": "vite"}}
    write(workspace, {"package.json": package, ".gitignore": "node_modules\n.vite\n"})
    commit_all(workspace)
    async with tui(size=SMALL, patience=300) as user:
        await user.press("enter")
        await user.sees("npm run dev (dev: vite)")
        await user.press("y")
        await user.sees("Enter starts the run")
        await user.press("enter")
        await user.sees("Enter goes on")
        await user.press("enter", "n", "n")
        await user.sees("Nothing has been created yet")
        await user.sees("fixes to the new branch")
        await user.press("n", "y")
        await user.sees("[ Done ]")
        session = user.app.wizard.session
    assert "agentic-evals/fix-" in git(workspace, "branch")
    assert git(workspace, "status", "--porcelain") == ""
    assert not await answers(session.plan.options.found_server.url)
    assert Wizard.resume(open_project(), session.id).project.server.command == "npm run dev"


async def test_a_command_that_is_refused_is_not_run_and_a_target_can_be_typed(tui, workspace):
    write(workspace, {"package.json": {"scripts": {"dev": "echo [b] > ran; vite"}}})
    async with tui(size=SMALL) as user:
        assert "[x] Crawl" in user.screen
        await user.press("enter")
        await user.sees("npm run dev (dev: echo [b] > ran; vite)")
        await user.press("n")
        await user.sees("It was not started")
        await user.press("down", "up")
        assert "● npm run dev" in user.screen
        await user.press("down", *"localhost:1", "enter")
        await user.sees("[ Approve ]")
        assert user.app.wizard.plan.options.targets == ("localhost:1",)
        assert "http://localhost:1  / " in user.screen
    assert not (workspace / "ran").exists()


async def test_enter_takes_a_folder_of_html_and_evals_show_on_request(tui, workspace):
    write(workspace, {"index.html": page(""), "about.html": page("")})
    async with tui(size=SMALL) as user:
        assert "Your linters" in user.screen
        assert "axe" not in user.screen
        await user.press("e")
        assert "[x] axe" in user.screen
        await user.press("j", "space", "e", "enter")
        await user.sees("2 pages")
        options = user.app.wizard.plan.options
        assert len({*options.evals, *options.skip}) == 1


async def test_a_large_plan_fits_and_code_that_is_cut_is_shown_before_trust(tui, workspace, model):
    checks = ({"name": f"c{n}", "command": f"echo check {n}", "depth": "quick"} for n in range(12))
    write(workspace, commands(*checks))
    async with tui(*(f"localhost:1/page/{n}" for n in range(60)), size=SMALL) as user:
        await user.press("n")
        for fact in ("60 pages", "Cost", "Sent out", "Each page", "Your code", "i shows all"):
            assert fact in user.screen
        assert "echo check 9" not in user.screen
        await user.press("t")
        assert "echo check 9" in user.screen
        assert len(user.app.wizard.untrusted) == 12


async def test_an_edited_config_is_used_without_a_restart_but_never_over_a_flag(tui, workspace):
    write(workspace, {CONFIG: {"targets": "localhost:1", "level": "A", "timeout": 5}})
    async with tui(timeout=5) as user:
        write(workspace, {CONFIG: "{"})
        await user.press("n")
        assert "is not valid JSON" in " ".join(user.screen.split())
        write(workspace, {CONFIG: {"targets": "localhost:2", "level": "AAA", "timeout": 9}})
        await user.press("n")
        await user.sees("WCAG AAA")
        options = user.app.wizard.plan.options
        assert (options.targets, options.timeout) == (("localhost:2",), 5)
        write(workspace, {CONFIG: {"targets": "localhost:2", "viewports": "500x500"}})
        await user.press("n")
        await user.sees("config.json has changed")
        assert "500x500, to WCAG AA " in user.screen


@pytest.mark.parametrize(
    ("has_remote", "has_token", "chosen"),
    [(False, True, "Actionize"), (True, False, "Actionize"), (True, True, "Issues")],
)
async def test_act_starts_on_a_choice_that_works(
    tui, workspace, github, monkeypatch, has_remote, has_token, chosen
):
    write(workspace, {"README.md": ""})
    commit_all(workspace)
    if has_remote:
        push_to_github(workspace, REPOSITORY)
    if not has_token:
        monkeypatch.delenv("GITHUB_TOKEN")
    at_deliberate(sighting("rule"))
    async with tui() as user:
        await user.press("r", "a", "n")
        assert f"● {chosen}" in user.screen
        await user.press("n")
        await user.sees("Nothing has been created yet")


@pytest.mark.slow
async def test_the_demo_reaches_done_with_no_token(tui):
    async with tui(demo=True, size=SMALL, patience=300) as user:
        await user.press("enter", "enter")
        await user.sees("Enter goes on")
        await user.press("enter", "n", "enter")
        await user.sees("Nothing has been created yet")
        await user.press("n", "y")
        await user.sees("1 created")
