import pytest

from agentic_evals.model.plan import Options
from agentic_evals.project.root import open_project
from agentic_evals_tui.app import WizardApp
from tests.support.data import at_deliberate, sighting
from tests.support.driver import Driver
from tests.support.server import page
from tests.support.shop import PICTURE


@pytest.mark.slow
async def test_questions_take_a_key_each_and_end_in_the_table(site, review, workspace):
    site.routes["/"] = page(f'<img src="{PICTURE}" alt="[b]A cat" width="90" height="90">')
    await review(site.url, evals=("axe", "audit"))
    async with WizardApp(open_project(), Options()).run_test(size=(80, 24)) as pilot:
        user = Driver(pilot)
        await pilot.pause()
        await user.press("r", "A")
        await user.sees('Its text is "[b]A cat".')
        assert "[ Audit ]" in user.screen
        for picture in user.app.wizard.folder.glob("evidence/*.png"):
            picture.write_bytes(b"damaged")
        await user.press(*["right"] * 14, "y", "u")
        await user.sees("Question 1 of 14, 14 open")
        await user.press("n", *"y" * 13)
        await user.sees("That was the last.")
        assert "✗ fails                1.1.1" in user.screen
        await user.press("w", "enter")
        await user.sees("✗ No, said")
        await user.press("escape")
        await user.sees("A picture's text does not describe it")
    [exported] = workspace.glob("agentic-evals-conformance*.md")
    assert "| 1.3.2 Meaningful Sequence (Level A) | Supports |" in exported.read_text()


async def test_answers_that_cannot_be_read_are_reported_and_no_key_answers(tui, workspace):
    at_deliberate(sighting())
    async with tui() as user:
        await user.press("r")
        (workspace / ".evals" / "audit.json").write_text("<<<<<<< HEAD")
        await user.press("A", "y", "Y", "right", "o", "t")
        assert "audit.json" in user.screen
        await user.press("escape")
        assert "[ Deliberate ]" in user.screen
