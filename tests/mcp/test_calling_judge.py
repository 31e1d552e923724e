import re

import pytest

from agentic_evals.model.plan import Options
from agentic_evals.project.root import open_project
from agentic_evals_tui.app import WizardApp
from tests.support.agent import in_process
from tests.support.driver import Driver
from tests.support.server import page
from tests.support.shop import BUTTON, FAULTY, LEAD, PICTURE, SHOP


def claim(text, words, **more):
    ref = re.search(rf"^ *(e\d+) .*{words}", text, re.MULTILINE)[1]
    criterion = re.search(r"\(id (accessibility/[\w-]+)", text)[1]
    usual = {
        "title": "Vague",
        "problem": "It says too little.",
        "fix": "Say Pay.",
        "severity": "moderate",
    }
    return {"ref": ref, "criterion": criterion, "confidence": "high"} | usual | more


@pytest.mark.slow
async def test_what_the_caller_submits_is_checked_and_labelled(site):
    site.routes["/"] = FAULTY
    async with in_process() as agent:
        reply, text = await agent.until_asked_to_judge(site.url)
        assert "image-alt" not in text
        shot = reply["judging"]["screenshots"][0]
        picture = await agent.client.call_tool(shot["tool"], shot["arguments"])
        assert (picture.content[1].type, picture.structured_content) == ("image", None)
    true = claim(text, "Proceed", quote="Proceed")
    findings = [
        true,
        true | {"ref": "e999", "title": "Invented"},
        claim(text, "Plants", quote="Click here", title="Misquoted"),
        claim(text, "Plants", problem="Its contrast is 2:1.", title="Faint"),
    ]
    scores = [{"criterion": true["criterion"], "score": 4, "evidence": "Seen."}]
    # The claims are checked against what was captured, by a server that never saw the page.
    site.routes.clear()
    async with in_process() as agent:
        typo = await agent.call(
            "wizard_advance",
            **reply["next"]["arguments"] | {"findings": [true | {"criterion": "x"}]},
        )
        assert typo["category"] == "fix_input"
        reply = await agent.follow(reply, findings=findings, scores=scores)
        assert sum(line.startswith("Withdrawn") for line in reply["happened"]) == 3
        assert "we measure 15.9:1" in " ".join(reply["happened"])
        reply = await agent.follow(reply)
    review = reply["review"]
    assert [(each["basis"], each.get("judge")) for each in review["findings"]] == [
        ("measured", None),
        ("judged", "the calling agent"),
    ]
    assert review["scores"] == {"accessibility": 4}
    assert "submitted nothing" in review["notes"][0]
    assert "sceptical colleague" in reply["protocol"]


@pytest.mark.slow
async def test_an_earlier_finding_is_resolved_only_by_an_answer(site):
    site.routes["/"] = SHOP
    async with in_process() as agent:
        reply, text = await agent.until_asked_to_judge(site.url)
        found = claim(text, "Proceed")
        await agent.follow(reply, findings=[found])

        reply, _ = await agent.until_asked_to_judge(site.url)
        scores = [{"criterion": found["criterion"], "score": 9}]
        review = (await agent.follow(reply, scores=scores))["review"]
        assert [each["verdict"] for each in review["findings"]] == ["unsure"]

        site.routes["/"] = SHOP.replace("Proceed", "Pay now")
        reply, _ = await agent.until_asked_to_judge(site.url)
        answer = {"place_id": reply["judging"]["earlier"][0]["place_id"], "answer": "fine"}
        review = (await agent.follow(reply, earlier=[answer]))["review"]
        assert (review["findings"], review["counts"]["resolved"]) == ([], 1)


@pytest.mark.slow
async def test_a_large_page_and_long_guidelines_come_in_pieces(site, workspace):
    (workspace / ".evals/knowledge").mkdir()
    (workspace / ".evals/knowledge/brand.md").write_text("We are green.\n" * 3000 + "The end.")
    site.routes["/"] = page(
        "".join(f"<p>Passage {n}. {'Words here. ' * 20}</p>" for n in range(150))
    )
    async with in_process() as agent:
        reply, text = await agent.until_asked_to_judge(site.url)
    assert reply["judging"]["of"] > 3
    assert "The end." in text
    assert text.count("Passage 149.") == 2


@pytest.mark.slow
async def test_a_dismissal_is_a_proposal_that_a_person_settles_in_the_tui(site, workspace):
    site.routes["/"] = FAULTY
    async with in_process() as agent:
        reply, text = await agent.until_asked_to_judge(site.url)
        reply = await agent.follow(reply, findings=[claim(text, "Proceed"), claim(text, "Plants")])
        session = {"session_id": reply["session_id"]}
        listed = reply["review"]["findings"]
        measured, one, other = (each["id"] for each in listed)

        async def decide(*decisions):
            rows = [
                {"finding_id": name, "decision": what, "reason": "It is decoration."}
                for name, what in decisions
            ]
            return await agent.do(
                "wizard_advance", **session, action="submit_findings", decisions=rows
            )

        reply = await decide(
            (measured, "dismiss"), (measured, "downgrade"), (one, "dismiss"), (other, "downgrade")
        )
        assert reply["happened"][1].startswith("Refused")
        assert reply["review"]["gate"] == "failing"
        listed = reply["review"]["findings"]
        assert [(each["status"], each["priority"]) for each in listed] == [
            ("undecided", "P0"),
            ("undecided", "P3"),
        ]
        assert measured not in (workspace / ".evals/dismissed.json").read_text()

        async with WizardApp(open_project(), Options()).run_test(size=(140, 40)) as pilot:
            user = Driver(pilot)
            await pilot.pause()
            await user.press("r")
            await user.sees("The calling agent would dismiss it: It is decoration.")
            await user.press("e")
            await user.type("Name the logo")
            await user.press("enter", "a")

        first = (await agent.do("wizard_status", **session))["review"]["findings"][0]
        assert (first["title"], first["status"]) == ("Name the logo", "kept")
        assert "A person has decided" in (await decide((measured, "dismiss")))["happened"][0]


async def test_a_plan_from_mcp_is_approved_in_the_tui(site):
    site.routes["/"] = FAULTY
    async with in_process() as agent:
        reply = await agent.do("wizard_start", url=site.url, preset="quick-scan")
        async with WizardApp(open_project(), Options()).run_test() as pilot:
            user = Driver(pilot)
            await pilot.pause()
            await user.press("r", "n")
            await user.sees("Enter goes on")
        late = await agent.call("wizard_advance", **reply["next"]["arguments"])
        assert (late["error"], late["next"]["arguments"]["action"]) == (
            "out_of_order",
            "choose_action",
        )


@pytest.mark.slow
async def test_the_caller_proves_its_fix_also_when_it_replaced_the_element(site):
    site.routes["/"] = SHOP
    async with in_process() as agent:
        reply, text = await agent.until_asked_to_judge(site.url)
        dead = [{"of": "outcome", "value": "nothing", "after": "press"}]
        found = claim(
            text, "Proceed", title="It does nothing", measurements=dead, severity="critical"
        )
        review = (await agent.follow(reply, findings=[found]))["review"]
        [row] = review["findings"]
        assert (row["standing"], row["priority"], review["gate"]) == ("confirmed", "P1", "passing")

        async def verify(**more):
            return await agent.do("verify_findings", finding_ids=[row["id"]], **more)

        site.routes["/"] = SHOP.replace("#1d4433", "#113355")
        unfixed = await verify()
        assert (unfixed["counts"], unfixed.get("questions")) == ({"still-failing": 1}, None)

        site.routes["/"] = page(f'{LEAD}<a href="/pay" style="display:block">Pay for it</a>')
        asked = await verify()
        [question] = asked["questions"]
        assert "Pay for it" in question["text"]
        shot = await agent.client.call_tool(*question["screenshot"].values())
        assert shot.content[1].type == "image"

        def answer(word):
            return [{"id": question["id"], "answer": word, "reason": "I looked."}]

        for word, outcome in (("fault", "still-failing"), ("fine", "fixed")):
            assert (await verify(answers=answer(word)))["counts"] == {outcome: 1}
        site.routes["/"] = page(f"{LEAD}<p>Something else</p>")
        assert (await verify(answers=answer("fine")))["counts"] == {"unverifiable": 1}


@pytest.mark.slow
async def test_the_caller_answers_narrow_questions_and_joins_its_duplicates(site):
    faint = '<p style="color:#bbb">Faint words</p>'
    site.routes["/"] = page(f'<img src="{PICTURE}" alt="A cat" width="90">{faint}{BUTTON}')
    async with in_process() as agent:
        start = await agent.do("wizard_start", url=site.url, preset="quick-scan")
        reply = await agent.follow(start, add=["alt-meaning"])
        text = reply["judging"]["text"]
        while reply["next"]["tool"] == "wizard_status":
            reply = await agent.follow(reply)
            text += "\n" + reply["judging"]["text"]
        [questions] = reply["judging"]["questions"]
        answers = [
            {"id": name, "answer": "fault", "reason": "A ball."} for name in questions["refs"]
        ]
        findings = [claim(text, "Faint", title="It has low contrast"), claim(text, "Proceed")]
        reply = await agent.follow(reply, findings=findings, answers=answers)
        assert "alt-mismatch" in {row["rule"] for row in reply["review"]["opinions"]}
        measured, confirmed, *_ = (row["id"] for row in reply["review"]["findings"])
        assert {name: [*others] for name, others in reply["may_repeat"].items()} == {
            confirmed: [measured]
        }

        elsewhere = next(
            row["id"] for row in reply["review"]["opinions"] if row["title"] == "Vague"
        )
        decisions = [
            {"finding_id": name, "decision": "merge", "into": measured, "reason": "The same."}
            for name in (confirmed, elsewhere)
        ]
        session = {"session_id": reply["session_id"], "action": "submit_findings"}
        reply = await agent.do("wizard_advance", **session, decisions=decisions)
        assert reply["happened"][1].startswith("Refused")
        row = reply["review"]["findings"][0]
        assert (row["id"], row["verdict"], row["places"]) == (measured, "violation", 2)
        assert f"· {len(reply['review']['findings'])} findings ·" in reply["review"]["headline"]


@pytest.mark.slow
async def test_several_pages_share_a_session_and_the_rubrics_are_sent_once(site):
    site.routes |= {"/a": SHOP, "/b": FAULTY}
    async with in_process() as agent:
        pieces = []
        for _ in range(2):
            urls = [f"{site.url}/a", f"{site.url}/b"]
            reply = await agent.follow(
                await agent.do("wizard_start", urls=urls, preset="quick-scan")
            )
            while "judging" in reply:
                pieces.append(reply["judging"]["piece"])
                reply = await agent.follow(reply)
    assert pieces == ["rubrics:1", "1:1", "2:1", "1:1", "2:1"]


@pytest.mark.slow
async def test_a_fault_that_shows_after_an_action_is_verified_after_it(site):
    form = """<form aria-label="Order" onsubmit="note.textContent = 'Invalid'; return false">
        <label>Size <input></label><button>Send</button><p id="note"></p></form>"""
    site.routes["/"] = page(form)
    async with in_process() as agent:
        reply, text = await agent.until_asked_to_judge(site.url)
        vague = [{"of": "presence", "value": "present", "target": "Invalid", "after": "submit"}]
        reply = await agent.follow(reply, findings=[claim(text, "Order", measurements=vague)])
        [row] = reply["review"]["findings"]
        assert "Send the form" in (await agent.do("get_finding", finding_id=row["id"]))["brief"]
        site.routes["/"] = page(form.replace("Invalid", "Give a size in cm"))
        [question] = (await agent.do("verify_findings"))["questions"]
    assert "Give a size in cm" in question["text"]
