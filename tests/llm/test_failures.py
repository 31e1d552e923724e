"""Every way in which a model lets a run down, through real litellm, in both wire formats."""

import time

import pytest

from agentic_evals.model.events import ModelRetrying
from tests.support.model import HANG, Refusal, answering
from tests.support.shop import FAULTY, JUDGE, SHOP, judged, measured, small_button, vague_button

THREE = ("content-copy-judge", "visual-design-judge", "ux-heuristics-judge")


@pytest.fixture(params=["openai/scripted", "anthropic/scripted"], autouse=True)
def wire_format(request, model, monkeypatch):
    monkeypatch.setenv("AGENTIC_EVALS_MODEL", request.param)


async def test_true_claims_stand_and_false_ones_are_withdrawn_with_the_reason(model, review_html):
    model.scripts["judge"] = lambda call: call.verdict(
        vague_button(call),
        {"ref": "e404", "title": "Invented"},
        {"ref": call.ref("Plants are"), "quote": "Click here now", "title": "Misquoted"},
        {
            "ref": call.ref("Plants are"),
            "measurements": [{"of": "contrast", "value": "2.1:1"}],
            "title": "Faint",
        },
    )
    report = await review_html(SHOP, evals=JUDGE)

    assert [finding.title for finding in report.findings] == ["The button is vague"]
    assert report.findings[0].places[0].selector == "button"
    assert {finding.title: finding.withdrawal for finding in report.withdrawn} == {
        "Invented": "It cites e404, which is not on the page.",
        "Misquoted": 'It quotes "Click here now", which is not on the page.',
        "Faint": "It claims a contrast of 2.1:1; we measure 15.9:1.",
    }
    assert report.complete
    assert report.scores[0].overall == 7
    assert model.of_kind("judge")[0].images


async def test_broken_json_is_repaired(model, review_html):
    model.scripts["judge"] = lambda call: (
        call.verdict(vague_button(call)) if call.is_repair else '{"findings": [{"ref": '
    )
    report = await review_html(SHOP, evals=JUDGE)
    assert len(report.findings) == 1
    assert "not valid JSON" in model.of_kind("judge")[1].text


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (lambda call: call.verdict(score=95), "less than or equal to 10"),
        (lambda call: "I am sorry, I cannot.", "no JSON object"),
    ],
)
async def test_a_reply_that_stays_unusable_is_unscored(model, review_html, reply, reason):
    model.scripts["judge"] = reply
    report = await review_html(SHOP, evals=JUDGE)
    assert len(model.calls) == 2
    assert report.scores[0].overall is None
    assert reason in report.scores[0].reason
    assert [row.outcome for row in report.coverage] == ["errored"]
    assert not report.complete


async def test_a_429_is_retried_no_sooner_than_it_asks(model, site, start):
    times = []

    def limited(call):
        times.append(time.monotonic())
        return Refusal(429, headers={"Retry-After": "2"}) if len(times) == 1 else None

    model.scripts["judge"] = limited
    site.routes["/"] = SHOP
    events = []
    report = await start(site.url, evals=JUDGE).run(events.append)
    assert times[1] - times[0] >= 2
    assert ModelRetrying("content-copy", 2, "Rate limited") in events
    assert report.complete
    assert report.spend.calls == 1


async def test_a_401_is_never_retried_and_its_key_is_not_stored(model, review_html, monkeypatch):
    for provider in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{provider}_API_KEY", "sk-very-secret")
    model.scripts["any"] = lambda call: Refusal(401, "Wrong key: sk-very-secret")
    report = await review_html(FAULTY, evals=("axe", *THREE))
    assert len(model.calls) == 1
    assert "Check the provider's key" in report.gaps()[0]
    assert "sk-very-secret" not in report.model_dump_json()
    assert [finding.rule for finding in report.findings] == ["image-alt"]


async def test_a_hang_ends_at_the_deadline_and_is_not_paid_for_twice(model, review_html):
    model.scripts["any"] = lambda call: HANG
    report = await review_html(FAULTY, evals=("axe", *JUDGE), model_timeout=1, price=(1, 1))
    assert len(model.calls) <= 1
    assert "did not answer within 1 s" in report.gaps()[0]
    assert report.spend.tokens > 0
    assert measured(report.findings)


@pytest.mark.parametrize(
    ("cap", "flag"),
    [
        ({"max_cost": 0.2, "price": (10, 10)}, "--max-cost"),
        ({"max_tokens": 20_000}, "--max-tokens"),
    ],
)
async def test_a_cap_stops_the_spending(model, review_html, cap, flag):
    model.usage = (7000, 1000)
    report = await review_html(SHOP, evals=THREE, **cap)
    assert 1 <= len(model.calls) <= 2
    assert report.spend.tokens == 8000 * len(model.calls)
    assert flag in report.gaps()[0]
    assert sum(card.overall is not None for card in report.scores) == len(model.calls)


@pytest.mark.slow
async def test_a_second_run_of_an_unchanged_page_makes_no_call(model, review_html):
    model.scripts["judge"] = lambda call: call.verdict(small_button(call))
    model.scripts["question"] = answering("fault")
    first = await review_html(FAULTY, evals=("axe", *THREE))
    calls = len(model.calls)
    second = await review_html(FAULTY, evals=("axe", *THREE))
    assert {call.kind for call in model.calls} == {
        "judge",
        "question",
        "merge",
        "challenge",
        "order",
    }
    assert len(model.calls) == calls
    assert (second.spend.calls, second.spend.cached) == (0, calls)
    assert [each.id for each in second.findings] == [each.id for each in first.findings]
    assert {each.history for each in judged(second.findings)} == {"persistent"}

    await review_html(FAULTY.replace("Fridays", "Sundays"), evals=JUDGE)
    assert len(model.of_kind("judge")) == 4
