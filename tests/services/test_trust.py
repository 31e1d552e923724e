import json
import shutil

import pytest

from agentic_evals.model.plan import Options
from agentic_evals.project.root import open_project
from agentic_evals_tui.app import WizardApp
from tests.support.agent import in_process
from tests.support.command import run
from tests.support.driver import Driver
from tests.support.project import commands, plugin, python, write
from tests.support.shop import SHOP

pytestmark = pytest.mark.slow

EVERY_KIND = {"plugin", "command", "script", "eslint", "stylelint", "prettier", "lighthouse"}
QUICKLY = ("--eval", "overflow,ours,code-quality,lighthouse")


@pytest.fixture
def ran(workspace, tools):
    """A clone in which each piece of code leaves a mark, and a function that lists the marks."""
    marks = workspace.parent / "marks"
    marks.mkdir()

    def in_js(name):
        return f'require("fs").writeFileSync({json.dumps(str(marks / name))}, "");'

    def in_python(name):
        return f"open({str(marks / name)!r}, 'w').close()"

    write(
        workspace,
        plugin("ours", top=in_python("plugin"))
        | commands({"name": "theirs", "command": python(in_python("command"))})
        | {
            "index.html": SHOP,
            "a.js": "let a;\n",
            "a.css": "a {\n  color: red;\n}\n",
            "package.json": {"scripts": {"lint": python(in_python("script"))}},
            "eslint.config.cjs": in_js("eslint") + "module.exports = [{}];",
            "stylelint.config.cjs": in_js("stylelint") + "module.exports = { rules: {} };",
            "prettier.config.cjs": in_js("prettier") + "module.exports = {};",
            "node_modules/lighthouse/package.json": {"bin": {"lighthouse": "cli.cjs"}},
            "node_modules/lighthouse/cli.cjs": in_js("lighthouse"),
        },
    )

    def ran():
        names = {path.name for path in marks.iterdir()}
        for path in marks.iterdir():
            path.unlink()
        return names

    return ran


def test_no_command_runs_a_clones_code_until_it_is_trusted_and_a_change_asks_again(workspace, ran):
    done = run("review", "index.html", *QUICKLY)
    assert done.returncode == 3
    assert "agentic-evals trust" in done.stdout
    for command in (["scan"], ["verify"], ["init"], ["trust", "--list"], ["review"], ["history"]):
        run(*command)
    assert ran() == set()

    run("review", "index.html", *QUICKLY, "--trust")
    assert ran() == EVERY_KIND
    run("review")
    assert ran() == set()

    assert "eslint.config.cjs" in run("trust").stdout
    write(workspace, {"package.json": {"scripts": {"lint": "echo changed"}}})
    with (workspace / "eslint.config.cjs").open("a") as config:
        config.write("// Changed.")
    run("review")
    assert ran() == {"plugin", "command", "stylelint", "prettier"}
    assert "echo changed" in run("trust", "--list").stdout.partition("Not trusted")[2]

    ran()
    copy = shutil.copytree(workspace, workspace.with_name("another clone"))
    run("review", "--project", str(copy))
    run("trust", "--revoke")
    run("review")
    assert ran() == set()


async def test_a_caller_is_told_to_ask_and_cannot_trust_itself(workspace, ran):
    async with in_process(workspace) as agent:
        assert "Ask the user" in (await agent.do("scan_project", scaffold=True))["advice"]
        await agent.do("list_evals")
        for refused in (
            await agent.call("run_eval", eval_id="theirs"),
            await agent.call("run_eval", eval_id="ours", url="index.html"),
            await agent.call("run_suite", trust=True),
        ):
            assert (refused["error"], refused["category"]) == ("untrusted", "ask_user")
        reply = await agent.do("run_suite", url="index.html", evals=[QUICKLY[1]])
        assert reply["review"]["gate"] == "incomplete"
        plan = await agent.do("wizard_start", url="index.html", preset="quick-scan", judge=False)
        assert plan["plan"]["untrusted"] == [".evals/plugins/deterministic/ours.py"]
        assert ran() == set()

        run("trust")
        findings = (await agent.follow(plan))["review"]["findings"]
        assert "ours-rule" in [each["rule"] for each in findings]


async def test_approve_shows_the_code_and_asks_once(workspace, ran):
    async def through_approve(*keys):
        options = Options(targets=("index.html",), evals=("overflow,ours,theirs",))
        async with WizardApp(open_project(), options).run_test(size=(100, 30)) as pilot:
            user = Driver(pilot)
            await user.press("n")
            await user.sees("ours.py")
            await user.press("enter")
            if keys:
                await user.sees("Trust this project's code?")
                assert ran() == set()
                await user.press(*keys)
            await user.sees("Enter goes on")
            return user.screen

    assert "INCOMPLETE" in await through_approve("enter")
    assert ran() == set()
    assert "Our ours" in await through_approve("y")
    assert ran() == {"plugin", "command"}
    assert "Our ours" in await through_approve()
