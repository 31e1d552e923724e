import json
import re

import pytest
from mcp import MCPError

from agentic_evals.mcp.replies import as_json, fitted
from agentic_evals.model.terms import AGENTS
from tests.support import data
from tests.support.agent import MAX_CHARACTERS, in_process
from tests.support.github import REPOSITORY
from tests.support.hostile import HOSTILE_PAGE
from tests.support.project import write
from tests.support.server import page
from tests.support.shop import FAULTY, vague_button


async def test_every_tool_is_described_and_all_fit_in_a_context():
    async with in_process() as agent:
        tools = {tool.name: tool for tool in (await agent.client.list_tools()).tools}
    assert [name for name, tool in tools.items() if not tool.output_schema] == ["get_screenshot"]
    assert {name for name, tool in tools.items() if tool.annotations.destructive_hint} == {
        "wizard_advance",
        "create_issues",
        "capture_user_flow",
        "iterate_until_threshold",
        "evaluate_answers",
    }
    assert tools["judge_artifact"].annotations.read_only_hint
    assert not tools["review_page"].annotations.read_only_hint
    assert sum(len(tool.description) for tool in tools.values()) < 5800
    assert sum(len(as_json(tool.input_schema)) for tool in tools.values()) < 23_500
    assert "$ref" not in as_json(
        [[each.input_schema, each.output_schema] for each in tools.values()]
    )


@pytest.mark.slow
async def test_a_fix_loop(workspace):
    file = workspace / "index.html"
    file.write_text(FAULTY)
    async with in_process() as agent:
        reply = await agent.do("review_page", url="index.html", preset="quick-scan")
        assert len(reply["screenshots"]) == 2
        chromium = await agent.context.pool.chromium(blocking=False)
        browser = await chromium.running()
        brief = await agent.follow(reply)
        assert "alt" in brief["brief"]
        assert (await agent.follow(brief))["counts"] == {"still-failing": 1}
        file.write_text(FAULTY.replace("<img ", '<img alt="A dot" '))
        checked = await agent.follow(brief)
        assert (checked["counts"], checked["introduced"]) == ({"fixed": 1}, [])
        assert await chromium.running() is browser
    assert not browser.is_connected()


@pytest.mark.slow
async def test_a_slow_run_is_a_job_with_progress_that_can_be_cancelled(site, workspace):
    site.routes.update({"/": FAULTY, "/slow": lambda handler: handler.hang()})
    config = {"targets": [site.url, f"{site.url}/slow"]}
    (workspace / ".evals/config.json").write_text(json.dumps(config))
    told = []

    async def progress(_done, _total, message):
        told.append(message)

    async with in_process(patience=3) as agent:
        reply = await agent.call("run_eval", eval_id="axe")
        while "1 page done" not in reply["progress"]:
            result = await agent.client.call_tool(
                "get_job", {"job_id": reply["job_id"]}, progress_callback=progress
            )
            reply = result.structured_content
        early = await agent.call("wizard_advance", session_id=reply["session_id"], action="approve")
        assert (early["category"], early["next"]["tool"]) == ("retry", "get_job")
        await agent.client.call_tool(
            "get_job", {"job_id": reply["job_id"]}, progress_callback=progress
        )
        agent.context.patience = 40
        reply = await agent.call("cancel_job", job_id=reply["job_id"])
    assert "fan out" in told[-1]
    assert reply["status"] == "cancelled"
    assert reply["result"]["review"]["gate"] == "incomplete"
    assert len(reply["result"]["review"]["findings"]) == 1


async def test_the_wizard_names_the_legal_call_and_takes_changes_to_the_team(site, workspace):
    site.routes["/"] = FAULTY
    async with in_process() as agent:
        reply = await agent.do("wizard_start", url=site.url, preset="quick-scan", judge=False)
        session = {"session_id": reply["session_id"]}
        assert site.requests == []
        early = await agent.call("wizard_advance", **session, action="confirm")
        assert (early["error"], early["next"]) == ("out_of_order", reply["next"])
        typo = await agent.call("wizard_advance", **session, action="approve", add=["palete"])
        assert typo["remedy"] == "Did you mean palette?"
        reply = await agent.follow(reply, add=["palette"], remove=["overflow"])
        evals = agent.context.session(reply["session_id"]).plan.evals
        assert ("palette" in evals, "overflow" in evals) == (True, False)
        assert [line.partition(":")[0] for line in reply["happened"]] == [
            "Fan out",
            "Re-evaluate",
            "Remember",
            "Deliberate",
        ]
        assert (await agent.follow(reply))["next"]["tool"] == "get_finding"

        choose = session | {"action": "choose_action", "choice": "actionize"}
        assert (
            "outside"
            in (await agent.call("wizard_advance", **choose, file="../plan.md"))["message"]
        )
        reply = await agent.do("wizard_advance", **choose, file="plan.md")
        assert not (workspace / "plan.md").exists()
        await agent.follow(reply)
        assert "Plan of work" in (workspace / "plan.md").read_text()
        assert (await agent.follow(reply))["happened"] == ["Confirm: that was done already."]
        assert [each["step"] for each in (await agent.do("wizard_status"))["sessions"]] == ["done"]


async def test_a_page_that_is_down_is_never_a_pass():
    async with in_process() as agent:
        reply = await agent.follow(
            await agent.do("wizard_start", url="127.0.0.1:9", preset="quick-scan")
        )
        assert (reply["review"]["gate"], reply.get("next")) == ("incomplete", None)
        assert (await agent.call("capture_evidence", url="127.0.0.1:9"))["category"] == "ask_user"


async def test_files_and_projects_outside_are_refused(workspace, tmp_path):
    outside = tmp_path / "other"
    (outside / ".git").mkdir(parents=True)
    (outside / "index.html").write_text(FAULTY)
    (outside / "secret.png").write_bytes(b"")
    (workspace / "link").symlink_to(outside)
    async with in_process(root=workspace) as agent:
        for target in ("../other", str(outside / "index.html"), outside.as_uri(), "link"):
            assert (
                "outside the project" in (await agent.call("wizard_start", url=target))["message"]
            )
        refused = await agent.call("wizard_start", url="index.html", project=str(outside))
        assert refused["error"] == "outside_project"
        assert (await agent.call("get_screenshot", path=str(outside / "secret.png")))["error"]
    async with in_process() as agent:
        assert (await agent.call("list_rubrics", project=str(tmp_path)))[
            "error"
        ] == "outside_project"
        session = (await agent.do("wizard_start", url="index.html", project=str(outside)))[
            "session_id"
        ]
    async with in_process() as agent:
        assert (await agent.do("wizard_status", session_id=session))["step"] == "approve"
    async with in_process(root=workspace) as agent:
        assert (await agent.call("wizard_status", session_id=session))["error"] == "outside_project"


@pytest.mark.slow
async def test_spending_is_previewed_first(site, model):
    site.routes["/"] = FAULTY
    model.scripts["judge"] = lambda call: call.verdict(vague_button(call))
    async with in_process(price=(1, 1)) as agent:
        await agent.do("run_suite", url=site.url, preset="quick-scan")
        reply = await agent.do("run_eval", eval_id="content-copy-judge", url=site.url)
        assert (reply["status"], model.calls) == ("preview", [])
        assert "About $" in reply["plan"]["cost"]
        reply = await agent.follow(reply)
        assert reply["review"]["findings"][0]["judge"] == "openai/scripted"
        calls = len(model.calls)
        reply = await agent.do("reevaluate_findings")
        assert (reply["counts"], len(model.calls)) == ({"unverifiable": 1}, calls)
        assert (await agent.follow(reply))["counts"] == {"fixed": 1}


async def test_issues_are_a_dry_run_until_confirmed_and_never_doubled(github):
    data.at_deliberate(data.sighting())
    async with in_process() as agent:
        assert (await agent.call("create_issues"))["category"] == "ask_user"
        preview = await agent.do("create_issues", repo=REPOSITORY)
        assert (preview["items"][0]["result"], github.posts) == ("will be created", 0)
        assert (await agent.follow(preview))["items"][0]["result"] == "created"
        assert (await agent.follow(preview))["items"][0]["result"] == "skipped"
    assert len(github.issues) == 1


async def test_many_findings_are_paged_and_filtered():
    many = [
        data.sighting(f"rule-{n}", title="Long words " * 30, severity="minor") for n in range(300)
    ]
    wide = [data.sighting("wide", f"place-{n}-{'x' * 280}") for n in range(500)]
    data.at_deliberate(*many, *wide)
    async with in_process() as agent:
        reply = await agent.do("list_findings", priority="P3", limit=50)
        ids = [each["id"] for each in reply["findings"]]
        while "next" in reply:
            reply = await agent.follow(reply)
            ids += [each["id"] for each in reply["findings"]]
        assert len(ids) == len(set(ids)) == 300
        (found,) = (await agent.do("list_findings", query="WIDE"))["findings"]
        assert (await agent.do("get_finding", finding_id=found["id"][:7]))["done_when"]
        report = await agent.client.read_resource("agentic-evals://report/latest")
        assert len(report.contents[0].text) < MAX_CHARACTERS


@pytest.mark.parametrize("large", ["x y " * 99_000, ["a b c"] * 50_000, [{"a": ["z" * 99_000]}]])
def test_whatever_is_too_large_is_cut_and_says_so(large):
    reply = fitted({"large": large, "next": {"tool": "a"}})
    assert (reply["truncated"], reply["next"]) == (True, {"tool": "a"})
    assert len(as_json(reply)) < 33_000


async def test_the_rubric_tools_keep_their_shapes():
    async with in_process() as agent:
        rubrics = (await agent.do("list_rubrics"))["rubrics"]
        assert rubrics[0] == {
            "id": "accessibility",
            "name": "Accessibility",
            "source": "builtin",
            "criteria_count": rubrics[0]["criteria_count"],
            "has_anchors": True,
            "has_examples": False,
        }
        for listed in sorted(rubrics, key=lambda each: each["id"] in AGENTS):
            rubric = await agent.do("get_rubric", rubric_id=listed["id"])
            assert len(rubric["criteria"]) == listed["criteria_count"]
            assert set(rubric["criteria"][0]) == {"id", "name", "weight", "guide"}
            assert set(rubric["anchors"]) == {"high", "low"}
            assert ("examples" in rubric, "truncated" in rubric) == (listed["has_examples"], False)
        knowledge = await agent.client.read_resource(rubric["knowledge"][0]["uri"])
        assert knowledge.contents[0].text == rubric["knowledge"][0]["text"]
        unknown = await agent.call("get_rubric", rubric_id="nope")
        assert (unknown["error"], unknown["rubric_id"]) == ("not_found", "nope")


async def test_the_catalogue_resources_and_prompts():
    async with in_process() as agent:
        client = agent.client
        evals = await agent.do("list_evals")
        assert (
            json.loads((await client.read_resource("agentic-evals://evals")).contents[0].text)
            == evals
        )
        assert len((await agent.do("list_presets"))["presets"]) == 4
        assert (
            "Hierarchy"
            in (await client.read_resource("agentic-evals://rubrics/visual-design"))
            .contents[0]
            .text
        )
        with pytest.raises(MCPError, match="no finished run"):
            await client.read_resource("agentic-evals://report/latest")
        prompt = await client.get_prompt("quick-review", {"url": "localhost:3000"})
        assert re.search("localhost:3000.*quick-scan", prompt.messages[0].content.text)
        assert [each.name for each in (await client.list_prompts()).prompts] == [
            "quick-review",
            "full-review",
            "create-eval",
        ]


@pytest.mark.slow
async def test_evidence_and_history_of_a_hostile_page(site):
    site.routes.update(
        {"/": HOSTILE_PAGE, "/plain": page("<button>Go</button><script>oops()</script>")}
    )
    async with in_process() as agent:
        evidence = await agent.do("capture_evidence", url=f"{site.url}/plain", width=390)
        assert 'button "Go"' in evidence["outline"]
        assert "oops" in evidence["errors"][0]
        picture = await agent.client.call_tool("get_screenshot", evidence["next"]["arguments"])
        assert "390 px wide" in picture.content[0].text
        reply = await agent.do("run_swarm", url=site.url, preset="quick-scan")
        (run,) = (await agent.do("get_run_history"))["runs"]
        assert run["run_id"] == reply["session_id"]


@pytest.mark.parametrize(
    ("tool", "arguments", "told"),
    [
        ("wizard_start", {}, "nothing to review"),
        ("wizard_start", {"url": "a:1", "preset": "quick"}, "quick-scan"),
        ("wizard_start", {"url": "a:1", "presett": "x"}, "presett"),
        ("wizard_strat", {}, "Did you mean wizard_start"),
        ("wizard_status", {"session_id": "../../x"}, "no session"),
        (
            "wizard_advance",
            {"session_id": "a", "action": "approve", "repo": "a/b"},
            "choose_action",
        ),
        ("list_findings", {"limit": 999}, "less than or equal to 50"),
        ("get_finding", {"finding_id": "F-1"}, "no finished run"),
        ("get_job", {"job_id": "job-1"}, "restarted"),
        ("run_suite", {}, "nothing to review"),
    ],
)
async def test_bad_input_gets_an_error_that_can_be_acted_on(tool, arguments, told):
    async with in_process() as agent:
        error = await agent.call(tool, **arguments)
    assert error["category"] == "fix_input"
    assert told in f"{error['message']} {error['remedy']}"


async def test_a_built_site_is_found_wherever_the_server_was_started(workspace, monkeypatch):
    write(workspace, {"dist/index.html": page("")})
    monkeypatch.chdir(workspace.parent)
    async with in_process(workspace) as agent:
        reply = await agent.do("wizard_start", preset="quick-scan", judge=False)
    assert reply["happened"][0].endswith("for 1 page.")
