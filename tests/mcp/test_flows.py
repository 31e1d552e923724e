from pathlib import Path

import pytest

from tests.support.agent import in_process
from tests.support.orders_app import NEW_ORDER, PASSWORD, SIGN_IN
from tests.support.project import write
from tests.support.server import page


@pytest.mark.slow
async def test_steps_are_taken_and_their_states_reviewed(app):
    sign_in = [
        each | ({"value": PASSWORD} if "${" in str(each) else {}) for each in SIGN_IN["steps"]
    ]
    async with in_process() as agent:
        steps = sign_in + NEW_ORDER["steps"][:2]
        reply = await agent.do("capture_user_flow", url=app.url, steps=steps)
        assert [each["outcome"] for each in reply["steps"]] == ["done"] * 6
        assert "label" in {each["rule"] for each in reply["review"]["findings"]}
        assert PASSWORD not in str([reply, await agent.follow(reply)])


async def test_a_failed_step_leads_to_its_screenshot(site, monkeypatch):
    monkeypatch.setenv("TOKEN", "kept-from-the-caller")
    site.routes["/"] = page('<label>Name <input oninput="echo.append(value)"></label><p id="echo">')
    steps = [{"fill": "Name", "value": "${TOKEN}"}, {"click": "Nowhere"}]
    async with in_process(timeout=3) as agent:
        reply = await agent.do("capture_user_flow", url=site.url, steps=steps)
        assert reply["review"]["gate"] == "incomplete"
        assert "Step 2" in reply["review"]["not_reviewed"][0]
        assert "${TOKEN}" in Path(reply["steps"][0]["accessibility_tree"]).read_text()  # noqa: ASYNC240
        picture = await agent.client.call_tool(reply["next"]["tool"], reply["next"]["arguments"])
        assert picture.content[1].type == "image"


async def test_a_saved_flow_needs_trust_and_a_wrong_step_is_named(workspace):
    write(workspace, {".evals/flows/order.json": NEW_ORDER})
    async with in_process() as agent:
        refused = await agent.call("capture_user_flow", url="localhost:1", flow="order")
        assert refused["error"] == "untrusted"
        wrong = await agent.call("capture_user_flow", url="localhost:1", steps=[{"fill": "Name"}])
        assert wrong["message"].startswith("Step 1")


@pytest.mark.slow
async def test_a_crawl_is_in_the_plan_that_is_approved(site):
    site.routes |= {"/": page('<a href="/b">Next page</a>'), "/b": page("<button></button>")}
    async with in_process() as agent:
        arguments = {"url": site.url, "preset": "quick-scan", "judge": False, "crawl": True}
        reply = await agent.do("wizard_start", **arguments)
        assert reply["plan"]["pages"] == [site.url, f"{site.url}/b"]
        assert (
            "2 of 2 pages" in (await agent.follow(reply, remove=["overflow"]))["review"]["headline"]
        )
