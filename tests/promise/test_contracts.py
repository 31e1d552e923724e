"""Nothing is spent or published unasked, and outside services get what they expect."""

import io
import json
import os
import subprocess

import pytest

from agentic_evals.browser.chromium import Chromium
from agentic_evals.evals.performance_perception.lighthouse import Audits
from agentic_evals.evals.performance_perception.page_weight import OVERSIZED
from agentic_evals.fixes.project_copy import copied
from agentic_evals.fixes.repository import Repository
from agentic_evals.github.pull_request import open_pull_request
from agentic_evals.llm import models
from agentic_evals.mcp.server import TOOLS
from agentic_evals.model.dom import Dom
from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.lighthouse import CATEGORIES
from agentic_evals.model.patches import FixDestination
from agentic_evals.model.plan import Options
from agentic_evals.planning.discovery.robots import Robots
from agentic_evals.project import user_files
from agentic_evals.project.imports import imported_by
from agentic_evals.project.root import open_project
from agentic_evals.project.targets import pages_of
from agentic_evals.project.texts import Texts
from agentic_evals.reports import sarif_report
from agentic_evals.sources.source_maps import original
from tests.support.agent import in_process
from tests.support.command import COMMAND, run
from tests.support.data import at_deliberate, sighting
from tests.support.github import REPOSITORY, TOKEN
from tests.support.markup import UNNAMED
from tests.support.model import Call
from tests.support.project import commit_all, git, lines_of, push_to_github, write
from tests.support.server import Site, page

TEXT = {"artifact": "We ship on Monday.", "rubric_id": "writing-clarity"}


@pytest.mark.slow
def test_text_from_behind_a_login_goes_public_only_with_a_flag(site, github):
    site.routes["/"], github.about = page(UNNAMED), {"private": False}
    login = ("--cookie", "sid=abcdef123456")
    run("review", site.url, "--eval", "axe", *login)
    issues = ("issues", "--repo", REPOSITORY, *login)
    assert "is public" in run(*issues).stdout
    assert (run(*issues, "--yes").returncode, github.issues) == (2, [])
    assert (run(*issues, "--yes", "--public").returncode, len(github.issues)) == (0, 1)


@pytest.mark.slow
def test_fixes_from_behind_a_login_go_public_only_with_a_flag(workspace, github):
    write(workspace, {"index.html": page('<p style="color: #aaa">Balance</p>')})
    commit_all(workspace)
    bare, github.about = push_to_github(workspace, REPOSITORY), {"private": False}
    login = ("--cookie", "sid=abcdef123456")
    run("review", "index.html", "--eval", "axe", *login)
    assert "is public" in run("fix", *login).stdout
    assert (run("fix", "--yes", *login).returncode, github.pulls) == (2, [])
    assert "agentic" not in git(bare, "branch")
    assert (run("fix", "--yes", "--public", *login).returncode, len(github.pulls)) == (0, 1)


async def test_wizard_status_asks_github_nothing_and_writes_nothing(github, tmp_path):
    session = at_deliberate(sighting()).session.id
    async with in_process() as agent:
        choice = {"action": "choose_action", "choice": "issues", "repo": REPOSITORY}
        previewed = await agent.do("wizard_advance", session_id=session, **choice)
        asked, [file] = [], tmp_path.glob("home/**/session.json")
        github.limited, before = lambda: asked.append(1), file.stat().st_mtime_ns
        status = await agent.do("wizard_status", session_id=session)
    assert (status["items"], asked, file.stat().st_mtime_ns) == (previewed["items"], [], before)


async def test_judge_artifact_has_one_budget_and_asks_before_another_model(model):
    model.scripts["text"] = lambda call: call.assessment(7)
    async with in_process(max_tokens=6000) as agent:
        other = await agent.call("judge_artifact", **TEXT, model="openai/other")
        assert (other["error"], model.calls) == ("needs_confirm", [])
        assert (await agent.follow(other))["model"] == "openai/other"
        texts = (TEXT | {"artifact": f"We ship on day {n}."} for n in range(12))
        replies = [await agent.do("judge_artifact", **each) for each in texts]
    assert (replies[0]["overall"], replies[-1]["overall"]) == (7, None)
    assert "cap" in replies[-1]["unscored"]
    hints = TOOLS["judge_artifact"].listed(spends=True).annotations
    assert (hints.read_only_hint, hints.open_world_hint) == (True, True)


async def test_nulls_missing_weights_and_a_bad_pattern_are_taken():
    spec = {"name": "Brief", "criteria": [{"id": "short", "name": "Short", "guide": "Few words."}]}
    async with in_process() as agent:
        await agent.do("register_rubric", rubric_id="brief", spec=spec)
        assert (await agent.do("judge_artifact", **TEXT, checks=None))["checks"] == []
        reply = await agent.do(
            "judge_artifact", **TEXT, checks=[{"pattern": "("}, {"pattern": "ship"}]
        )
    assert [each["pass"] for each in reply["checks"]] == [False, True]


def test_no_schema_has_an_exclusive_minimum():
    assert not [name for name, each in TOOLS.items() if "exclusiveMin" in str(each.listed(False))]


def test_a_cap_on_cost_needs_a_price_unless_the_model_is_local():
    capped = {"max_cost": 0.01, "caps_cost": True}
    assert models.choose(Options(model="ollama_chat/unlisted:8b", **capped))
    with pytest.raises(BadInput, match="--price"):
        models.choose(Options(model="ollama_chat/unlisted:120b-cloud", **capped))


@pytest.mark.slow
@pytest.mark.parametrize(("counted", "is_scored"), [(9000, True), (1024, False)])
def test_ollama_is_given_room_and_a_prompt_that_it_cut_is_not_scored(
    monkeypatch, counted, is_scored
):
    options = []

    def chat(handler):
        body = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
        options.append(body["options"])
        message = {"role": "assistant", "content": json.dumps(Call(body).assessment(9))}
        reply = {
            "model": "m",
            "message": message,
            "done": True,
            "prompt_eval_count": counted,
            "eval_count": 9,
        }
        handler.reply(json.dumps(reply), kind="application/json")

    with Site({"/api/chat": chat}) as ollama:
        for name in ("AGENTIC_EVALS_API_BASE", "OLLAMA_API_BASE"):
            monkeypatch.setenv(name, ollama.url)
        done = run("judge", "We ship on Monday. " * 1500, "--model", "ollama_chat/m")
    assert (done.returncode == 0) == is_scored, done.stdout
    assert options[0]["num_ctx"] >= 32_768
    assert options[0]["num_predict"] > 8000


def test_sarif_is_cut_by_priority_and_points_at_real_files(workspace, monkeypatch):
    write(workspace, {"package.json": "{}"})
    commit_all(workspace.parent)
    wizard = at_deliberate(sighting("region", severity="minor"), sighting("label"))
    monkeypatch.setattr(sarif_report, "MAX_RESULTS", 1)
    [only] = json.loads("".join(sarif_report.sarif_report(wizard.report, wizard.plan, workspace)))[
        "runs"
    ]
    [result] = only["results"]
    assert result["ruleId"] == "label"
    assert result["partialFingerprints"]["primaryLocationLineHash"].startswith("P-")
    assert (
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        == "project/package.json"
    )


async def test_the_sandbox_is_given_up_only_when_it_is_the_cause(tmp_path, monkeypatch):
    log, browser = tmp_path / "starts", tmp_path / "browser"
    monkeypatch.setenv("AGENTIC_EVALS_BROWSER", str(browser))
    monkeypatch.setattr("agentic_evals.browser.find.is_root", lambda: False)
    for said, starts in (("Out of memory", [False]), ("No usable sandbox!", [False, True])):
        log.write_text("")
        browser.write_text(f'#!/bin/sh\necho "$*" >> {log}\necho "{said}" >&2\nexit 1\n')
        browser.chmod(0o700)
        with pytest.raises(Problem):
            await Chromium(blocking=True).start()
        assert ["--no-sandbox" in each for each in log.read_text().splitlines()] == starts


def test_what_a_config_imports_is_code_too(workspace):
    files = {"eslint.config.js": 'import a from "./lint/base.js"; import b from "@acme/rules"'}
    files |= {"lint/base.js": 'require("./more")', "lint/more/index.js": "", "src/app.js": ""}
    write(workspace, files | {"packages/rules/index.js": "", "node_modules/@acme/.keep": ""})
    (workspace / "node_modules/@acme/rules").symlink_to(workspace / "packages/rules")
    found = imported_by([workspace / "eslint.config.js"], workspace)
    assert [each.relative_to(workspace).as_posix() for each in found] == [
        "lint/base.js",
        "lint/more/index.js",
        "packages/rules/index.js",
    ]


async def test_prettier_heeds_editorconfig_and_stylelint_takes_tailwind(tools, workspace, review):
    css = """@import "tailwindcss";
@custom-variant dark (&:is(.dark *));
@theme {
\t--color-ink: #111;
}
@utility card {
\tmargin: --spacing(4);
\t&:hover {
\t\tcolor: theme(colors.red.500);
\t}
}
a {
\t@apply px-4 hover:underline;
}
"""
    write(workspace, {"a.css": css, ".editorconfig": "[*]\nindent_style = tab\n"})
    assert "prettier" not in {row.eval for row in (await review()).coverage}
    assert lines_of(await review(evals=("prettier", "stylelint"))) == set()


def test_an_index_source_map_is_read():
    def section(line, column, name):
        return {
            "offset": {"line": line, "column": column},
            "map": {"sources": [name], "mappings": "AAAA;AACA"},
        }

    text = json.dumps({"sections": [section(0, 0, "a.css"), section(1, 10, "b.css")]})
    positions = [(1, 3), (1, 12), (2, 0)]
    assert [original(text, *each)[:2] for each in positions] == [
        ("a.css", 1),
        ("b.css", 0),
        ("b.css", 1),
    ]


async def test_a_host_that_forbids_every_crawl_is_a_gap():
    class Forbidding:
        async def fetch(self, _):
            return 200, b"User-agent: *\nDisallow: /"

    robots = Robots(Forbidding(), is_heeded=True)
    assert not await robots.allows("https://staging.shop.example/a")
    assert "aliases" in robots.gaps[0]


def test_a_fixs_copy_shares_no_dependency_and_a_committed_build_is_no_source(workspace):
    write(workspace, {"node_modules/lib/index.js": "mine", "dist/app.css": "", "src/app.css": ""})
    with copied(open_project(), workspace, None, [workspace / "node_modules"]) as tree:
        (tree.project.folder / "node_modules/lib/index.js").write_text("rewritten")
    assert (workspace / "node_modules/lib/index.js").read_text() == "mine"
    commit_all(workspace)
    assert list(map(Texts(workspace).is_built, ("dist/app.css", "src/app.css"))) == [True, False]


async def test_a_dismissal_holds_only_at_its_url_and_a_misspelt_rule_is_refused(
    gate, site, workspace
):
    site.routes |= dict.fromkeys(("/legacy/a", "/pay"), page(UNNAMED))
    pages = (f"{site.url}/legacy/a", f"{site.url}/pay")
    [finding] = (await gate.review(*pages)).findings
    entry = {"finding": finding.id, "url": "/legacy/*", "reason": "Old"}
    write(workspace, {".evals/dismissed.json": [entry]})
    assert (await gate.review(*pages)).findings[0].urls == pages[1:]
    write(workspace, {".evals/dismissed.json": [{"rule": "buton-name", "reason": "Old"}]})
    with pytest.raises(BadInput, match="Did you mean button-name"):
        await gate.review(*pages)


def test_a_list_pasted_from_a_spreadsheet_gives_its_first_column(workspace):
    write(
        workspace,
        {"a.txt": "http://localhost:1/pay\tPay\t200\n", "b.txt": "http://localhost:1/pay Pay"},
    )
    assert [each.route for each in pages_of("a.txt", open_project(), workspace)] == ["/pay"]
    with pytest.raises(BadInput, match="more than an address"):
        pages_of("b.txt", open_project(), workspace)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_piped_text_is_read_as_a_named_one(encoding):
    assert user_files.text_of(io.BytesIO("Café".encode(encoding)), "It") == "Café"
    command = [COMMAND, "judge", "--check", "^Café$", "--format", "json"]
    done = subprocess.run(
        command, input="Café".encode(encoding), capture_output=True, env=os.environ
    )
    assert json.loads(done.stdout)["checks"][0]["pass"]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        (".evals/config.json", '{"name": "' + "a" * 2_000_000, "larger than 1 MB"),
        (".evals/config.json", {f"k{n}": 1 for n in range(30_000)}, "unknown key"),
        ("map.xml", "<urlset>" + "<a>" * 200_000, "nested over"),
        ("list.txt", "a" * 9_000_000, "characters"),
    ],
    ids=["a large config", "many keys", "deep XML", "a long line"],
)
def test_input_past_a_limit_is_refused(workspace, name, content, said):
    write(workspace, {name: content})
    done = run("review", name)
    assert (done.returncode, said in done.stderr, len(done.stderr) < 2000) == (2, True, True)


def test_lighthouse_13s_audits_keep_their_rules():
    def failed(name, **more):
        return {
            "id": name,
            "title": name,
            "description": "",
            "score": 0,
            "scoreDisplayMode": "binary",
        } | more

    picture = {
        "url": "http://a/b.png",
        "subItems": {"items": [{"reason": "It is larger than it needs"}]},
    }
    audits = [
        failed("viewport-insight"),
        failed("lcp-breakdown-insight"),
        failed("image-delivery-insight", details={"type": "table", "items": [picture]}),
    ]
    categories = {name: {"score": 1, "auditRefs": []} for name in CATEGORIES}
    categories["performance"]["auditRefs"] = [{"id": each["id"]} for each in audits]
    report = {
        "finalDisplayedUrl": "http://a/",
        "categories": categories,
        "audits": {each["id"]: each for each in audits},
    }
    found = Audits(report, False, False).observations(Dom([], 0, 0, 0), {})
    assert [each.rule.id for each in found] == ["lighthouse/viewport", OVERSIZED.id]


@pytest.mark.slow
def test_a_model_that_turns_out_to_think_gets_room(monkeypatch):
    rooms = []

    def chat(handler):
        body = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
        rooms.append(room := body.get("max_tokens") or body["max_completion_tokens"])
        text = json.dumps(Call(body).assessment(9)) if room > 8000 else ""
        choice = {
            "message": {"role": "assistant", "content": text},
            "finish_reason": "stop" if text else "length",
        }
        usage = {"prompt_tokens": 900, "completion_tokens": room}
        handler.reply(json.dumps({"choices": [choice], "usage": usage}), kind="application/json")

    with Site({"/v1/chat/completions": chat}) as server:
        monkeypatch.setenv("AGENTIC_EVALS_API_BASE", f"{server.url}/v1")
        assert run("judge", "We ship on Monday.", "--model", "openai/unlisted").returncode == 0
    assert rooms[1] == rooms[0] + 8000


def test_a_forks_branch_is_proposed_to_the_default_branch_if_upstream_lacks_its_base(
    github, workspace
):
    write(workspace, {"a.txt": "a"})
    commit_all(workspace)
    push_to_github(workspace, "kim/shop")
    git(workspace, "push", "--quiet", "origin", "main:mine")
    git(workspace, "branch", "fixes")
    route = FixDestination("pull request", "fixes", "fixes", REPOSITORY, "kim", "mine")
    open_pull_request(Repository.around(workspace), route, "Fixes", "Some", TOKEN)
    assert [(each["head"]["label"], each["base"]["ref"]) for each in github.pulls] == [
        ("kim:fixes", "main")
    ]
