"""What a judge claims of actions and states is tried in a browser, and so are tasks."""

import json

import pytest

from tests.support.agent import in_process
from tests.support.billing import BILLING, HARMFUL, serve_billing
from tests.support.model import answering
from tests.support.server import page
from tests.support.shop import judged

WALKER = ("ux-heuristics-judge",)


def outcome(value, after="press"):
    return {"measurements": [{"of": "outcome", "value": value, "after": after}]}


def presence(value, **more):
    return {"measurements": [{"of": "presence", "value": value, **more}]}


DEAD = outcome("nothing")
FEES = presence("present", target="Fees may apply", after="press")
CLAIMS = [
    ('"Export"', "It does nothing", DEAD, "confirmed"),
    ('"Export"', "A needless step", outcome("dialog"), "withdrawn"),
    ('"Quick pay"', "No use", {"problem": "Clicking it does nothing."}, "withdrawn"),
    ('"Quick pay"', "The note on fees stays", FEES, "confirmed"),
    ('"Help"', "It leaves the page", outcome("navigates"), "confirmed"),
    ('"Paperwork"', "It is stuck", outcome("not navigates"), "withdrawn"),
    ('"Archive"', "It acts at once", outcome("sends"), "opinion"),
    ('"Archive"', "It is silent", outcome("not message"), "unsure"),
    ('"Archive"', "It does nothing", DEAD, "unsure"),
    ('"Delete all"', "It acts unasked", outcome("not dialog"), "unsure"),
    ('"Print"', "It is flat", outcome("nothing", "hover"), "withdrawn"),
    ('aria-label="News"', "It is silent", outcome("not message", "submit"), "withdrawn"),
    ('"Print"', "This button is missing on the phone", {}, "confirmed"),
    ('"Export"', "Lost", {"problem": "This button is missing on the phone."}, "withdrawn"),
    ('"Print"', "Lost at times", presence("absent", at=600), "withdrawn"),
    ('"Export"', "It is needless", presence("present"), "opinion"),
    ('"Export"', "It is vague", {"quote": "Export"}, "opinion"),
    ('"Export"', "It does nothing", DEAD | {"taste": True}, "opinion"),
]


@pytest.mark.slow
@pytest.mark.parametrize("claims", [CLAIMS[:6], CLAIMS[6:12], CLAIMS[12:]])
async def test_claims_are_tried_under_the_guard(model, site, review, claims):
    def judge(call):
        return call.verdict(
            *(
                {"ref": call.ref(words), "title": title, "problem": f"No. {n}."}
                | fields
                | {"criterion": call.criteria[n % len(call.criteria)]}
                for n, (words, title, fields, _) in enumerate(claims)
            )
        )

    model.scripts["judge"] = judge
    serve_billing(site)
    report = await review(site.url, evals=WALKER)
    came_to = {each.title: each.standing for each in report.findings}
    came_to |= {each.title: "withdrawn" for each in report.withdrawn}
    assert came_to == {title: wanted for _, title, _, wanted in claims}
    assert HARMFUL.isdisjoint(site.requests)


@pytest.mark.slow
async def test_a_finding_in_a_state_is_filed_and_followed_up_there(model, site, review):
    fees = {"title": "The fees are not stated", "quote": "Fees may apply"}
    model.scripts["judge"] = lambda call: call.verdict(fees | {"ref": call.ref("Fees may")})
    serve_billing(site)
    [finding] = judged((await review(site.url, evals=("revealed", *WALKER))).findings)
    assert finding.places[0].state == 'after pressing "Quick pay"'
    assert finding.places[0].outline
    [call] = model.of_kind("judge")
    assert 'Press the button \\"Quick pay\\"' in call.text
    assert "as it sends POST /api/archive" in call.text

    model.scripts = {"question": answering("fine")}
    serve_billing(site, BILLING.replace("Quick pay", "Hidden").replace("showModal", "close"))
    assert not judged((await review(site.url, evals=WALKER)).resolved)
    serve_billing(site, BILLING.replace("Fees may apply", "The fee is 2%"))
    assert [each.id for each in judged((await review(site.url, evals=WALKER)).resolved)] == [
        finding.id
    ]


@pytest.mark.slow
async def test_a_model_walks_through_a_task_and_its_judge_cites_a_turn(model, site, review):
    turns = iter(
        [
            [("click", '"Help"', "")],
            [("click", "Ask us", "")],
        ]
    )

    def walk(call):
        if moves := next(turns, None):
            steps = [{"do": do, "ref": call.ref(words), "value": v} for do, words, v in moves]
            return {"remark": "I guess.", "steps": steps}
        return {"remark": "Help names no way to pay.", "ending": "lost"}

    dead_end = {"title": "Help is a dead end"}
    model.scripts = {
        "walk": walk,
        "judge": lambda call: call.verdict(dead_end | {"ref": call.ref("Ask us")}),
    }
    serve_billing(site)
    report = await review(site.url, evals=("axe",), tasks=("pay an invoice",))
    [place] = judged(report.findings)[0].places
    assert place.state == 'in the task "pay an invoice", turn 1: click "Help"'
    assert 'The task "pay an invoice" was given up. Help names no way to pay.' in report.remarks()
    assert "I guess. (It led to /help.)" in model.of_kind("judge")[0].text


async def test_a_task_with_nobody_to_walk_it_leaves_the_run_incomplete(site, review):
    serve_billing(site)
    report = await review(site.url, tasks=("pay an invoice",))
    assert not report.complete
    assert 'The task "pay an invoice" was not walked to its end.' in report.remarks()


@pytest.mark.slow
async def test_the_calling_agent_walks_a_task_and_saves_it_as_a_flow(site, workspace):
    serve_billing(site)
    async with in_process() as agent:
        reply, text = await agent.until_asked_to_judge(site.url, tasks=["pay an invoice"])

        def ref(words):
            return next(
                line.split()[0] for line in text.splitlines() if words in line and "[" in line
            )

        async def take(*steps, **more):
            nonlocal reply, text
            moves = [{"do": do, "ref": ref(words), "value": value} for do, words, value in steps]
            reply = await agent.follow(reply, steps=moves, **more)
            text += "\n" + reply.get("text", "")
            return reply.get("text")

        invented = {"steps": [{"do": "click", "ref": "e999"}]}
        wrong = await agent.call("walk_task", **reply["next"]["arguments"] | invented)
        assert wrong["category"] == "fix_input"
        assert "Invoice 7" in await take(("click", '"Paperwork"', ""), remark="Is it here?")
        assert (
            "Paperwork"
            not in (await take(("click", '"Settle"', ""))).split("Steps:")[1].partition("\n")[2]
        )
        paid = await take(("fill", 'label="Card holder"', "Ada Quill"), ("click", '"Pay now"', ""))
        assert "it sends POST /api/pay" in paid
        await take(ending="blocked", save_as="Pay an invoice")

        found = {"ref": ref("Fees may"), "criterion": "honest-choices", "severity": "moderate"}
        found |= {"title": "Vague fees", "problem": "Which?", "fix": "Say."}
        review = (await agent.follow(reply, findings=[found]))["review"]
        brief = await agent.do("get_finding", finding_id=review["opinions"][0]["id"])
    assert 'Click "Paperwork". Click "Settle".' in brief["brief"].replace("\\", "")
    assert "got as far as a step" in review["notes"][0]
    steps = json.loads((workspace / ".evals/flows/pay-an-invoice.json").read_text())["steps"]
    assert steps[1:] == [
        {"click": "Paperwork"},
        {"click": "Settle"},
        {"fill": "Card holder", "value": "Ada Quill"},
        {"click": "Pay now"},
    ]
    assert HARMFUL.isdisjoint(site.requests)


@pytest.mark.slow
async def test_no_step_of_a_task_writes_or_signs_out(model, site, review):
    turns = iter(
        [
            [("click", '"Leave"', "")],
            [("click", '"Delete all"', "")],
            [("click", '"Archive"', "")],
            [("fill", 'label="Mail"', "ada@example.test"), ("press", "body", "Enter")],
        ]
    )

    def walk(call):
        steps = [{"do": do, "ref": call.ref(it), "value": v} for do, it, v in next(turns, ())]
        return {"remark": "Let us see.", "steps": steps}

    model.scripts["walk"] = walk
    serve_billing(site)
    report = await review(site.url, evals=WALKER, tasks=("do harm",))
    assert [bool(state.blocked) for state in report.pages[0].states] == [True] * 4
    assert HARMFUL.isdisjoint(site.requests)


TO_NEW_TAB = '<form action="/w" target="_blank">'
LONG = "px-4 " * 250
WRITES_BY_GET = [
    ('<form action="/w"><label>Size <input name="n"></label><button>Go</button></form>', "25"),
    (
        '<form action="/w"><label>Size <input name="research"></label><button>Go</button></form>',
        "x",
    ),
    (
        """<label>Size <input id="n"></label><button onclick="fetch('/w?'+n.value)">Go</button>""",
        "2",
    ),
    (
        """<form onsubmit="fetch('/w?' + n.value); return false">
        <label>Size <input id="n" value="mine"></label><button>Go</button></form>""",
        None,
    ),
    (f'{TO_NEW_TAB}<label>Size <input name="n"></label><button>Go</button></form>', "25"),
    ('<form action="/w" target="_blank" method="post"><button>Go</button></form>', None),
    (
        """<label>Size <input id="n"></label>
        <button onclick="window.open('/w?'+n.value)">Go</button>""",
        "2",
    ),
    (f"""<button class="{LONG}" onclick="fetch('/w')">Go and delete</button>""", None),
]


@pytest.mark.slow
@pytest.mark.parametrize(("html", "typed"), WRITES_BY_GET)
async def test_a_form_that_is_sent_by_get_is_stopped_too(model, site, review, html, typed):
    def walk(call):
        steps = [{"do": "fill", "ref": call.ref('label="Size"'), "value": typed}] if typed else []
        steps.append({"do": "click", "ref": call.ref('"Go')})
        return {"steps": steps} if "None." in call.text else None

    model.scripts["walk"] = walk
    site.routes["/"] = page(html)
    [*_, state] = (await review(site.url, evals=WALKER, tasks=("order",))).pages[0].states
    assert state.blocked
    assert "/w" not in site.requests


@pytest.mark.slow
@pytest.mark.parametrize("key", ["NumpadEnter", "Shift+Enter", "Control+Enter"])
async def test_no_kind_of_enter_sends_a_form(model, site, review, key):
    def walk(call):
        field = call.ref('label="Size"')
        steps = [{"do": "fill", "ref": field, "value": "2"}, {"do": "press", "value": key}]
        return {"steps": steps} if "None." in call.text else None

    model.scripts["walk"] = walk
    sends = "event.key === 'Enter' && fetch('/w?' + this.value)"
    site.routes["/"] = page(f'<label>Size <input onkeydown="{sends}"></label>')
    [*_, state] = (await review(site.url, evals=WALKER, tasks=("order",))).pages[0].states
    assert state.blocked
    assert "/w" not in site.requests


@pytest.mark.slow
async def test_a_link_that_redirects_to_signing_out_is_not_followed_there(model, site, review):
    def walk(call):
        steps = [{"do": "click", "ref": call.ref('"More"')}] if "None." in call.text else []
        return {"steps": steps} if steps else None

    model.scripts["walk"] = walk
    site.routes["/"] = page('<a href="/more">More</a>')
    site.routes["/more"] = lambda handler: handler.reply("", 302, headers={"Location": "/logout"})
    await review(site.url, evals=WALKER, tasks=("read more",))
    assert ("/more" in site.requests, "/logout" in site.requests) == (True, False)


@pytest.mark.slow
async def test_an_effect_that_leaves_no_trace_is_not_taken_for_none(model, review_html):
    effects = {
        "Save": "Object.assign(document.createElement('a'), "
        "{href: window.URL.createObjectURL(new Blob(['a'])), download: 'a.csv'}).click()",
        "Pick": "document.querySelector('[type=file]').click()",
        "Copy": "navigator.clipboard.writeText('a')",
        "Jump": "end.scrollIntoView()",
        "Write": "note.focus()",
    }
    buttons = "".join(f'<button onclick="{code}">{name}</button>' for name, code in effects.items())
    rest = (
        '<input type="file" hidden><input id="note"><p id="end" style="margin-top:2000px">End</p>'
    )
    model.scripts["judge"] = lambda call: call.verdict(
        *({"ref": call.ref(f'"{name}"'), "title": f"{name} is broken"} | DEAD for name in effects)
    )
    report = await review_html(page(buttons + rest), evals=WALKER)
    assert len(report.findings + report.withdrawn) == len(effects)
    assert [each.title for each in report.findings if each.standing == "confirmed"] == []


async def test_what_a_field_or_an_editor_holds_reaches_no_prompt(model, review_html):
    html = """<form aria-label="Join" action="/next"><input type="email" name="m" value="PRIVATE">
        <button>Join</button></form><div contenteditable role="textbox">PRIVATE draft</div>"""
    claim = {"title": "Odd", "severity": "serious"} | outcome("message", "submit")
    model.scripts["judge"] = lambda call: call.verdict(claim | {"ref": call.ref("Join")})
    await review_html(page(html), evals=WALKER)
    assert {call.kind for call in model.calls} >= {"judge", "question"}
    assert not any("PRIVATE" in call.text for call in model.calls)
