import threading

import pytest

from tests.support.model import Refusal
from tests.support.shop import FAULTY, vague_button


async def test_plan_suggests_a_model_from_a_key_and_approve_shows_its_cost(tui, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    async with tui("localhost:3000") as user:
        assert "ANTHROPIC_API_KEY is set" in user.screen
        await user.press("n")
        assert "anthropic/claude" in user.screen
        assert "About $0." in user.screen
        assert "screenshots and text go to anthropic" in user.screen
        await user.press("escape", "m", "ctrl+u", "enter", "n")
        assert "no model is used" in user.screen


@pytest.mark.slow
async def test_retries_spend_scores_and_withdrawals_are_on_screen(tui, site, model):
    seen = threading.Event()

    def judge(call):
        if call.rubric != "Accessibility":
            return None
        if not seen.is_set() and sum(each.rubric == call.rubric for each in model.calls) == 1:
            return Refusal(429, headers={"Retry-After": "1"})
        seen.wait(60)
        invented = {"ref": "e99", "title": "[b]Invented[/orders]"}
        return call.verdict(vague_button(call), invented, score=4)

    model.scripts["judge"] = judge
    site.routes["/"] = FAULTY
    async with tui(site.url, price=(10, 10), size=(160, 45)) as user:
        await user.press("n", "n")
        await user.sees("Rate limited")
        seen.set()
        await user.sees("Enter goes on")
        assert "scored 4.0" in user.screen
        assert "1 withdrawn · $0.01" in user.screen
        assert "of $5.00" in user.screen

        await user.press("n", "j", "l", "l")
        assert "judged by accessibility" in user.screen
        assert "Challenge, round 1: upheld (responsive-design)" in user.screen
        await user.press("s")
        assert "Text alternatives" in user.screen
        await user.press("escape", "[")
        assert "[b]Invented[/orders]" in user.screen
        assert "Withdrawn: It cites e99" in user.screen
