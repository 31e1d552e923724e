"""The manual's examples work as written, but for the addresses and models that they name."""

import json
import re
import shlex

import pytest
from typer.main import get_command

from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.github.issue import draft
from agentic_evals.judging.page_judge import Stated
from agentic_evals.project import audit_file, dismissals
from agentic_evals.project.app_code import flow_named
from agentic_evals.project.root import open_project
from agentic_evals.project.rubric_files import read_rubric
from agentic_evals_tui.wizard_command import app
from tests.support.agent import connected, over_stdio
from tests.support.answers import FILES, SERVER
from tests.support.command import run
from tests.support.data import at_deliberate, sighting
from tests.support.manual import PAGES, blocks, command_lines
from tests.support.project import write
from tests.support.server import page

DATA = ("json", "jsonc", "markdown")
CONFIG = ".evals/config.json"


def issue(project, path):
    wizard = at_deliberate(sighting("faint"))
    return draft(wizard.report.findings[0], wizard.plan, "", path).subject.startswith("UI: ")


def config(project, _):
    return project.config.model_fields_set


def evals(project, _):
    return [each for each in Catalogue(project).values() if each.source == "project"]


def rubric(_, path):
    return read_rubric(path).criteria[0].weight == 3


# For each page's examples in turn: the file, and how it is read.
READERS = {
    "changes": [(CONFIG, config)],
    "ci": [(CONFIG, config)],
    "audit": [(".evals/audit.json", lambda _, path: audit_file.read(path))],
    "judges": [("claim.json", lambda _, p: [Stated(**each) for each in json.loads(p.read_text())])],
    "flows": [(".evals/flows/new-order.json", lambda project, _: flow_named(project, "new-order"))],
    "github": [(".evals/issue-template.md", issue)],
    "loading": [(CONFIG, config)],
    "login": [(CONFIG, config), (CONFIG, config)],
    "pages": [(CONFIG, config)],
    "plugins": [(".evals/plugins/judged/brand.json", evals)],
    "project": [(CONFIG, config), (".evals/dismissed.json", lambda _, p: dismissals.read(p))],
    "rubrics": [("rubric.md", rubric), ("rubric.json", rubric)],
    "tools": [(".evals/commands.json", evals)],
}
USED_BELOW = ("README", "answers", "mcp")


@pytest.mark.parametrize("name", [each for each in PAGES if each not in USED_BELOW])
def test_each_file_is_read(workspace, name):
    for text, (file, read) in zip(blocks(name, *DATA), READERS.get(name, []), strict=True):
        write(workspace, {file: text})
        assert read(open_project(), workspace / file)


@pytest.mark.parametrize("name", [each for each in PAGES if command_lines(each)])
def test_each_command_and_flag_exists(name):
    for line in command_lines(name):
        command, words = get_command(app), line.split()
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        assert set(re.findall(r"--[a-z-]+", line)) <= flags, line


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "exits"),
    [
        ("answers", [0, 0]),
        ("ci", [0, 0, 0, 0]),
        ("models", [1]),
        ("plugins", [0, 0, 0, 0]),
        ("texts", [0, 0]),
    ],
)
def test_the_commands_run(workspace, site, model, name, exits):
    site.routes["/"] = page('<button style="width:40px;height:40px"></button>')
    write(workspace, {CONFIG: {"preset": "quick-scan", "targets": [site.url]}})
    write(workspace, dict(zip(sorted(FILES), blocks("answers", "markdown"), strict=True)))
    (workspace / "EVALUATION_SET_1_OUTPUT.md").unlink()
    write(workspace, {"email.txt": "Dana, shall we talk? Or unsubscribe."})
    model.scripts["grade"] = lambda _: {"comparison": "They agree.", "score": 10}
    model.scripts["text"] = lambda call: call.assessment(9)
    model.scripts["draft"] = lambda _: {"artifact": "Dana, shall we talk?"}

    def here(line):
        line = line.replace("localhost:3000", site.url)
        line = line.replace('"node server.js"', shlex.quote(SERVER))
        return re.sub(r"--model \S+", "--model openai/scripted", line)

    done = [run(*shlex.split(line)) for line in dict.fromkeys(map(here, command_lines(name)))]
    assert [each.returncode for each in done] == exits, "".join(d.stdout + d.stderr for d in done)


def test_the_answers_are_graded_against_the_key(workspace):
    write(workspace, dict(zip(sorted(FILES), blocks("answers", "markdown"), strict=True)))
    write(workspace, {"scores.txt": "Q1: 8 - White is #FFFFFF."})
    graded = json.loads(
        run("answers", "grade", "--scores", "scores.txt", "--format", "json").stdout
    )
    assert (graded["passed"], graded["total"], graded["warnings"]) == (1, 1, [])


@pytest.mark.parametrize("name", ["README", "mcp"])
async def test_a_client_that_is_set_up_as_shown_reaches_the_server(workspace, name):
    [text] = blocks(name, *DATA)
    [servers] = json.loads(text).values()
    serve, flag, _ = servers["agentic-evals"]["args"]
    assert (servers["agentic-evals"]["command"], serve) == ("agentic-evals", "serve")
    async with connected(over_stdio(flag, str(workspace))) as agent:
        assert "review_page" in {each.name for each in (await agent.client.list_tools()).tools}
