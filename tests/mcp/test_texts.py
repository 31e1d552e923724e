import json

import pytest

from tests.support.agent import in_process
from tests.support.answers import FILES
from tests.support.model import Refusal
from tests.support.project import write

TEXT = {"artifact": "We ship on Monday.", "rubric_id": "writing-clarity"}
BRIEF = {"brief": "Say when we ship.", "rubric_id": "writing-clarity"}
SPEC = {
    "name": "Brevity",
    "criteria": [
        {"id": "short", "name": "Short", "weight": 3, "guide": "Few words."},
        {"id": "kind", "name": "Kind", "weight": 1, "guide": "Kind words."},
    ],
}


def script_rounds(model, scores, drafts=None):
    drafts = drafts or [f"Draft {n}" for n in range(1, 11)]
    model.scripts["draft"] = lambda _: {"artifact": drafts[len(model.of_kind("draft")) - 1]}
    model.scripts["text"] = lambda call: call.assessment(scores[len(model.of_kind("text")) - 1])


async def test_a_registered_rubric_gives_a_weighted_mean_within_the_limits(model, workspace):
    model.scripts["text"] = lambda call: call.assessment(7, 8, evidence='"on Monday" ' + "a " * 40)
    async with in_process() as agent:
        registered = await agent.do("register_rubric", rubric_id="brevity", spec=SPEC)
        assert registered == {"registered": True, "rubric_id": "brevity", "source": "runtime"}
        checks = [{"name": "Day", "pattern": "MONDAY"}, {"pattern": "price"}]
        reply = await agent.do("judge_artifact", **TEXT | {"rubric_id": "brevity"}, checks=checks)
        assert (await agent.do("list_rubrics"))["rubrics"][-1]["source"] == "runtime"
        unknown = await agent.call("judge_artifact", **TEXT | {"rubric_id": "nope"})
        twice = SPEC | {"criteria": SPEC["criteria"][:1] * 2}
        assert (
            "twice" in (await agent.call("register_rubric", rubric_id="x", spec=twice))["message"]
        )
        await agent.do("register_rubric", rubric_id="brevity", spec=SPEC, save=True)
    assert (reply["rubric"], reply["overall"], reply["summary"]) == ("Brevity", 7.3, "It will do.")
    assert set(reply["criteria"][0]) == {"id", "name", "weight", "score", "evidence", "fix"}
    assert len(reply["criteria"][0]["evidence"].split()) == 22
    assert reply["checks"] == [{"name": "Day", "pass": True}, {"name": "price", "pass": False}]
    assert (unknown["error"], unknown["rubric_id"]) == ("not_found", "nope")
    assert json.loads((workspace / ".evals/rubrics/brevity.json").read_text()) == SPEC


async def test_a_false_quotation_is_queried_once_and_then_left_out(model):
    model.scripts["text"] = lambda call: call.assessment(5, evidence='It says "on Friday".')
    async with in_process() as agent:
        reply = await agent.do("judge_artifact", **TEXT | {"rubric_id": "code-review"})
    first, second = model.calls
    assert ("An example that scores 2" in first.text, "does not say" in second.text) == (True, True)
    assert "Friday" not in json.dumps(reply)


async def test_samples_give_a_median_and_a_spread(model, monkeypatch):
    monkeypatch.setenv("JUDGE_MCP_MODEL", "openai/of-texts")
    scores = iter((4, 9, 5))
    model.scripts["text"] = lambda call: call.assessment(next(scores))
    async with in_process() as agent:
        reply = await agent.do("judge_artifact", **TEXT, samples=3)
    assert (reply["overall"], reply["spread"], reply["model"]) == (5, 5, "openai/of-texts")
    assert sorted(call.body["temperature"] for call in model.calls) == [0, 1, 1]


async def test_with_no_model_the_checks_run_and_no_score_is_made_up():
    async with in_process() as agent:
        reply = await agent.do("judge_artifact", **TEXT, checks=[{"pattern": "ship"}])
        loop = await agent.do("iterate_until_threshold", **BRIEF)
    assert (reply["overall"], reply["criteria"], reply["checks"][0]["pass"]) == (None, [], True)
    assert "AGENTIC_EVALS_MODEL" in reply["unscored"]
    assert (loop["best"], loop["reached_bar"], loop["stopped"]) == (None, False, "no_model")


@pytest.mark.parametrize(
    ("scores", "stopped", "best"),
    [((5, 8), "threshold", 2), ((4, 5, 6), "max_rounds", 3), ((6, 6), "no_improvement", 1)],
)
async def test_the_loop_says_why_it_stopped(model, scores, stopped, best):
    script_rounds(model, scores)
    async with in_process() as agent:
        reply = await agent.do("iterate_until_threshold", **BRIEF)
    assert [each["overall"] for each in reply["rounds"]] == list(scores)
    assert (reply["stopped"], reply["reached_bar"]) == (stopped, stopped == "threshold")
    assert (reply["best"]["round"], reply["best"]["artifact"]) == (best, f"Draft {best}")
    assert "Improve main-point." in model.of_kind("draft")[1].text


async def test_the_bar_is_not_reached_while_a_check_fails(model):
    script_rounds(model, (10, 8), ["Soon.", "On Monday."])
    async with in_process() as agent:
        checks = [{"name": "Names the day", "pattern": "day"}]
        reply = await agent.do("iterate_until_threshold", **BRIEF, checks=checks)
    assert (reply["reached_bar"], reply["best"]["round"]) == (True, 2)
    assert "Names the day" in model.of_kind("draft")[1].text


async def test_a_dear_loop_is_confirmed_and_stops_at_the_cap(model):
    script_rounds(model, (3, 4, 5))
    model.usage = (1000, 1000)
    async with in_process(price=(100, 100), max_cost=0.75) as agent:
        dry = await agent.do("iterate_until_threshold", **BRIEF, dry_run=True)
        asked = await agent.do("iterate_until_threshold", **BRIEF)
        assert (dry["estimate"]["cost"], asked["stopped"], model.calls) == (
            0.75,
            "needs_confirm",
            [],
        )
        reply = await agent.follow(asked)
    assert (reply["stopped"], reply["best"]["round"]) == ("cost_cap", 1)
    assert reply["spend"]["cost"] <= 0.75


async def test_a_model_that_fails_keeps_its_draft_and_long_rounds_fit_the_reply(model):
    script_rounds(model, range(1, 7), [f"{n} " + "word " * 1200 for n in range(10)])
    scored = model.scripts["text"]
    model.scripts["text"] = lambda call: Refusal(401) if len(model.calls) > 12 else scored(call)
    async with in_process() as agent:
        reply = await agent.do("iterate_until_threshold", **BRIEF, max_rounds=10)
    assert (reply["stopped"], len(reply["rounds"]), reply["unjudged"][0]) == (
        "model_failed",
        6,
        "6",
    )
    assert len(reply["best"]["artifact"].split()) == 1201


async def test_the_caller_can_be_the_judge_of_answers_within_the_project(workspace):
    write(workspace, FILES)
    async with in_process() as agent:
        first = await agent.do("evaluate_answers")
        reply = await agent.do("evaluate_answers", scores="Q1: 9 - a\nQ2: 0 - b\nQ3: 10 - c")
        outside = await agent.call("evaluate_answers", out="..")
    assert (first["gate"], first["average"], len(first["files"])) == ("incomplete", 5, 3)
    assert (reply["passed"], reply["critical"], reply["questions"][0]["question_num"]) == (
        2,
        [2],
        2,
    )
    assert "outside the project" in outside["message"]
