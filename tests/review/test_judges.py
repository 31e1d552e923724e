"""What happens around a judge: what it is shown, what is asked again, and what is remembered."""

import pytest

from agentic_evals.model.events import ModelAnswered
from tests.support.model import HANG, Refusal, answering
from tests.support.server import page
from tests.support.shop import (
    BUTTON,
    FAULTY,
    JUDGE,
    LEAD,
    PICTURE,
    SHOP,
    judged,
    measured,
    small_button,
    vague_button,
)

UNSURE = page(
    '<p style="width:60px;height:20px;overflow:hidden">Fine</p>'
    '<video src="data:video/mp4;base64,AAAA" controls width="200" height="100"></video>'
)


async def test_with_no_model_the_judges_show_as_skipped_and_the_run_is_complete(review_html):
    report = await review_html(SHOP)
    skipped = {row.eval for row in report.coverage if row.outcome == "skipped"}
    assert "accessibility-judge" in skipped
    assert report.complete
    assert "no model is named" in report.remarks()[0]
    assert report.scores == ()


async def test_a_judge_that_is_asked_for_by_name_needs_its_model(review_html):
    assert not (await review_html(SHOP, evals=JUDGE)).complete


async def test_a_judge_is_told_nothing_of_what_was_measured(
    model, review_html, monkeypatch, tmp_path
):
    await review_html(FAULTY, evals=JUDGE)
    monkeypatch.setenv("AGENTIC_EVALS_HOME", str(tmp_path / "with no cache"))
    assert measured((await review_html(FAULTY, evals=("axe", *JUDGE))).findings)
    alone, beside = model.of_kind("judge")
    assert beside.body == alone.body


async def test_the_score_is_the_weighted_mean_of_what_applies(model, review_html, workspace):
    (workspace / ".evals/rubrics").mkdir()
    (workspace / ".evals/rubrics/content-copy.md").write_text(
        "# Ours\n## Criteria\n### A\nWeight: 3\nOne.\n### B\nWeight: 1\nTwo.\n"
        "### C\nWeight: 9\nThree."
    )
    (workspace / ".evals/knowledge").mkdir()
    (workspace / ".evals/knowledge/brand.md").write_text("We never say proceed.")
    marks = {
        name: {"evidence": "Seen.", "score": n} for name, n in zip("abc", (8, 3, None), strict=True)
    }
    model.scripts["judge"] = lambda call: {"findings": [], "scores": marks}
    report = await review_html(SHOP, evals=JUDGE)
    assert (report.scores[0].name, report.scores[0].overall) == ("Ours", 6.8)
    assert "We never say proceed." in model.calls[0].text


async def test_a_text_only_model_gets_no_picture_and_the_report_says_so(model, review_html):
    html = page(f'<img src="{PICTURE}" alt="A ball" width="90" height="90">')
    report = await review_html(
        html, preset="full-review", skip=("responsive-design",), vision=False
    )
    assert model.calls
    assert not any(call.images for call in model.calls)
    assert report.complete
    remarks = " ".join(report.remarks())
    assert "saw no screenshot" in remarks
    assert "takes no pictures" in remarks


@pytest.mark.parametrize(
    ("answer", "verdicts", "withdrawn"),
    [("fault", ["advice"], 0), ("fine", [], 1), ("cannot-tell", ["unsure"], 0)],
)
async def test_a_severe_doubtful_claim_gets_a_closer_look(
    model, review_html, answer, verdicts, withdrawn
):
    doubtful = {"severity": "serious", "confidence": "medium"}
    model.scripts["judge"] = lambda call: call.verdict(vague_button(call, **doubtful))
    model.scripts["question"] = answering(answer)
    report = await review_html(SHOP, evals=JUDGE)
    (question,) = model.of_kind("question")
    assert len(question.images) == 1
    assert 'The element: button "Proceed"' in question.text
    assert [finding.verdict for finding in report.findings] == verdicts
    assert len(report.withdrawn) == withdrawn


@pytest.mark.parametrize("answer", ["fault", "fine"])
async def test_an_opinion_on_an_unsure_measurement_is_shown_and_settles_nothing(
    model, review_html, answer
):
    model.scripts["question"] = answering(answer)
    (finding,) = (await review_html(UNSURE, evals=("axe",))).findings
    assert (finding.rule, finding.verdict, finding.basis) == ("video-caption", "unsure", "measured")
    assert finding.places[0].opinion.endswith("I looked.")
    assert finding.is_seconded == (answer == "fault")


async def test_a_finding_keeps_its_id_whatever_the_wording(model, review_html):
    model.scripts["judge"] = lambda call: call.verdict(vague_button(call))
    (first,) = (await review_html(SHOP, evals=JUDGE)).findings
    reworded = {"title": "Unclear action", "problem": "Other words.", "confidence": "low"}
    model.scripts["judge"] = lambda call: call.verdict(vague_button(call, **reworded))
    (second,) = (await review_html(page("<p>News</p>" + LEAD + BUTTON), evals=JUDGE)).findings
    assert (second.id, second.places[0].id) == (first.id, first.places[0].id)
    assert (second.title, second.history) == ("Unclear action", "persistent")


@pytest.mark.parametrize(
    ("script", "standing", "resolved"),
    [
        (answering("fault"), ["advice"], 0),
        (answering("cannot-tell"), ["unsure"], 0),
        (lambda call: Refusal(400), ["unsure"], 0),
        (answering("fine"), [], 1),
    ],
)
async def test_a_finding_that_goes_unmentioned_is_asked_about(
    model, review_html, script, standing, resolved
):
    model.scripts["judge"] = lambda call: call.verdict(vague_button(call))
    (first,) = (await review_html(SHOP, evals=JUDGE)).findings
    model.scripts = {"question": script}
    report = await review_html(SHOP.replace("Proceed", "Go on"), evals=JUDGE)
    (question,) = model.of_kind("question")
    assert "The button is vague" in question.text
    assert 'button "Go on"' in question.text
    assert [finding.verdict for finding in report.findings] == standing
    assert [each.id for each in report.findings + report.resolved] == [first.id]
    assert len(report.resolved) == resolved
    assert report.complete == isinstance(script(question), dict)


async def test_a_finding_follows_its_element_through_rewording_and_moving(model, review_html):
    model.scripts["judge"] = lambda call: call.verdict(vague_button(call))
    (first,) = (await review_html(SHOP, evals=JUDGE)).findings
    model.scripts = {"question": answering("fault")}
    reworded = BUTTON.replace("Proceed", "Go on")
    for body in (
        f"<button>Help</button>{LEAD}{reworded}",
        f"<div>{reworded}</div><button>A</button>",
    ):
        report = await review_html(page(body), evals=JUDGE)
        assert [finding.id for finding in report.findings] == [first.id]
        assert "Go on" in report.findings[0].places[0].snippet


async def test_an_element_that_only_changed_its_tag_is_asked_about(model, review_html):
    model.scripts["judge"] = lambda call: call.verdict(vague_button(call))
    (first,) = (await review_html(SHOP, evals=JUDGE)).findings
    model.scripts = {"question": answering("fault")}
    report = await review_html(page(f'{LEAD}<a href="/pay">Proceed</a>'), evals=JUDGE)
    assert ([finding.id for finding in report.findings], report.resolved) == ([first.id], ())


async def test_a_finding_keeps_its_id_under_another_criterion(model, review_html):
    model.scripts["judge"] = lambda call: call.verdict(vague_button(call))
    (first,) = (await review_html(SHOP, evals=JUDGE)).findings
    model.scripts["judge"] = lambda call: call.verdict(
        vague_button(call, criterion=call.criteria[1])
    )
    model.scripts["question"] = answering("fault")
    (second,) = (await review_html(SHOP.replace("Fridays", "Sundays"), evals=JUDGE)).findings
    assert (second.id, second.history) == (first.id, "persistent")
    assert [each.outcome for each in second.places[0].debate] == ["restated", "confirmed"]


async def test_a_run_without_the_model_resolves_nothing_that_was_judged(model, review_html):
    model.scripts["judge"] = lambda call: call.verdict(vague_button(call))
    await review_html(SHOP, evals=JUDGE)
    assert (await review_html(page(LEAD), evals=JUDGE, no_model=True)).resolved == ()
    model.scripts = {}
    assert len((await review_html(page(LEAD), evals=JUDGE)).resolved) == 1


@pytest.mark.slow
async def test_verifying_a_judged_finding_asks_one_question(model, site, start):
    model.scripts["judge"] = lambda call: call.verdict(vague_button(call))
    site.routes["/"] = SHOP
    wizard = start(site.url, evals=JUDGE)
    await wizard.run(lambda _: None)

    async def outcome(choice):
        return (await wizard.verify((), choice)).results[0].outcome

    model.scripts["question"] = lambda call: (
        None if "Pay now" in call.text else answering("fault")(call)
    )
    assert await outcome(None) == "unverifiable"
    assert await outcome(wizard.plan.model) == "still-failing"
    site.routes["/"] = SHOP.replace("Proceed", "Pay now")
    assert await outcome(wizard.plan.model) == "fixed"
    site.routes["/"] = page(LEAD)
    assert await outcome(wizard.plan.model) == "gone"
    assert (len(model.of_kind("judge")), len(model.of_kind("question"))) == (1, 2)


async def test_cancelling_while_a_judge_hangs_keeps_what_is_done(model, site, start):
    model.scripts["judge"] = lambda call: (
        HANG if len(model.calls) > 1 else call.verdict(vague_button(call))
    )
    site.routes["/"] = FAULTY
    wizard = start(site.url, evals=("axe", "visual-design-judge", *JUDGE))

    def cancel_once_judged(event):
        if any(each.basis == "judged" for each in getattr(event, "findings", ())):
            wizard.cancel()

    report = await wizard.run(cancel_once_judged)
    assert (len(measured(report.findings)), len(judged(report.findings))) == (1, 1)
    assert {card.reason for card in report.scores} == {"The run was cancelled.", None}


@pytest.mark.slow
async def test_the_caps_hold_across_a_resumed_run(model, site, start):
    class Killed(BaseException):
        pass

    def die_once_paid(event):
        if isinstance(event, ModelAnswered):
            raise Killed

    site.routes["/"] = SHOP
    wizard = start(site.url, evals=JUDGE)
    with pytest.raises(BaseExceptionGroup):
        await wizard.run(die_once_paid)
    report = await wizard.again().run(lambda _: None)
    assert report.spend.calls == len(model.calls)


async def test_a_confirmed_claim_ranks_by_its_harm_and_an_opinion_comes_apart(model, review_html):
    def judge(call):
        dull = {"ref": call.ref("Plants"), "title": "Dull", "severity": "critical"}
        return call.verdict(small_button(call, effort="large"), dull)

    model.scripts = {"judge": judge, "question": answering("fault")}
    skipped = SHOP.replace("<p ", "<h4>Skipped</h4><p ", 1)
    report = await review_html(skipped, evals=("axe", *JUDGE))
    assert [(each.kind, each.priority) for each in report.findings] == [
        ("confirmed", "P1"),
        ("advice", "P2"),
        ("opinion", "P2"),
    ]
    assert not any(each.reaches("P3") for each in report.findings)


async def test_a_second_look_cannot_withdraw_what_was_measured(model, review_html):
    model.scripts["judge"] = lambda call: call.verdict(small_button(call))
    (finding,) = (await review_html(SHOP, evals=JUDGE)).findings
    assert "we measure 48 px" in model.of_kind("question")[0].text
    assert finding.standing == "opinion"


async def test_a_confirmed_finding_is_measured_again_and_not_asked_about(model, review_html):
    model.scripts["judge"] = lambda call: call.verdict(small_button(call, severity="moderate"))
    (first,) = (await review_html(SHOP, evals=JUDGE)).findings
    model.scripts = {}
    (second,) = (await review_html(SHOP.replace("Fridays", "Sundays"), evals=JUDGE)).findings
    assert (second.id, second.standing, model.of_kind("question")) == (first.id, "confirmed", [])
    assert len((await review_html(SHOP.replace("48px", "64px"), evals=JUDGE)).resolved) == 1


async def test_questions_that_are_too_long_for_the_model_are_split(model, review_html):
    def answer(call):
        is_long = len(model.calls[-1].questions) > 2
        return Refusal(413) if is_long else None

    model.scripts["question"] = answer
    fields = "".join(f"<p><label>Field {n} <input></label></p>" for n in range(5))
    assert (await review_html(page(fields), evals=("label-meaning",))).complete


async def test_a_vaguer_restatement_does_not_resolve_a_confirmed_finding(model, review_html):
    model.scripts["judge"] = lambda call: call.verdict(small_button(call, severity="moderate"))
    (first,) = (await review_html(SHOP, evals=JUDGE)).findings
    model.scripts["judge"] = lambda call: call.verdict(small_button(call, measurements=[]))
    report = await review_html(SHOP.replace("Fridays", "Sundays"), evals=JUDGE)
    assert ([each.id for each in report.findings], report.resolved) == ([first.id], ())

    model.scripts["judge"] = lambda call: call.verdict(vague_button(call))
    (again,) = (await review_html(SHOP.replace("Fridays", "Tuesdays"), evals=JUDGE)).findings
    assert (again.title, again.standing) == (first.title, "confirmed")
