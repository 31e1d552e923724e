import pytest

from tests.support.github import REPOSITORY
from tests.support.hostile import HOSTILE_PAGE, HOSTILE_TEXTS
from tests.support.server import page


async def run_to_deliberate(user):
    await user.press("enter", "enter")
    await user.sees("Enter goes on")
    await user.press("enter")


async def on_to_confirm(user):
    await user.press("n", "g", "tab", "ctrl+u")
    await user.type(REPOSITORY)
    await user.press("enter")
    await user.sees("Nothing has been created yet")


@pytest.mark.slow
async def test_plan_to_done_by_keyboard_and_again_creates_nothing(tui, site, github):
    site.routes["/"] = page("<button></button><h4>Advice</h4>")
    github.mishaps = [(502, True)]
    async with tui() as user:
        await user.type(site.url)
        await run_to_deliberate(user)
        await user.press("e")
        await user.type("Name a quiz box")
        await user.press("enter", "a")
        await on_to_confirm(user)
        await user.press("enter", "enter")
        assert "[ Confirm ]" in user.screen
        assert github.posts == 0
        await user.press("n", "y")
        await user.sees("1 created")
        assert f"{REPOSITORY}/issues/1" in user.screen

        await user.press("n")
        await run_to_deliberate(user)
        assert "= seen before · violation" in user.screen
        await on_to_confirm(user)
        assert "= skip #1" in user.screen
        await user.press("n")
        await user.sees("1 skipped")
        assert "2 → 2 over 2 complete runs" in user.screen
    assert [issue["title"] for issue in github.issues] == ["[P0] [Accessibility] Name a quiz box"]


@pytest.mark.slow
async def test_hostile_text_is_shown_literally_on_every_screen(tui, site, github):
    site.routes["/"] = HOSTILE_PAGE

    def is_literal(user):
        return "\x1b" not in user.screen and all(text in user.screen for text in HOSTILE_TEXTS)

    async with tui(site.url, size=(260, 60)) as user:
        await user.press("n", "n")
        await user.sees("Enter goes on")
        assert is_literal(user)
        await user.press("n", "/", *"uncaught", "enter", "a")
        for key in ("l", "l", "l", "l", "x", "escape", "e"):
            await user.press(key)
            assert is_literal(user)
        await user.press("escape")
        await on_to_confirm(user)
        await user.sees("Steps to reproduce")
        assert is_literal(user)
        await user.press("n", "y")
        await user.sees("1 created")
        assert is_literal(user)


async def test_plan_explains_a_wrong_target_in_place_and_keeps_what_was_typed(tui):
    async with tui(size=(80, 24)) as user:
        await user.type("[/b]qn.html")
        await user.press("enter")
        assert "There is no file or folder [/b]qn.html" in user.screen
        assert "│ [/b]qn.html" in user.screen.replace("┃", "│")


async def test_the_team_that_is_chosen_on_plan_is_the_one_approved(tui):
    async with tui("localhost:1") as user:
        await user.press("j", "tab", "tab", "j", "space", "tab", "space", "n")
        plan = user.app.wizard.plan
        assert (plan.preset, plan.options.block_external) == ("full-review", True)
        assert "axe" not in plan.evals
        await user.press("i", "G")
        await user.sees("overflow")
        await user.press("escape", "escape")
        assert "[ ] accessibility" in user.screen


@pytest.mark.slow
async def test_a_page_that_fails_stays_on_run_with_its_remedy_and_can_be_retried(tui, site):
    async with tui(site.url, size=(80, 24)) as user:
        await user.press("n", "n")
        await user.sees("No page was reviewed")
        await user.press("n")
        assert "[ Run ]" in user.screen
        assert "404" in user.screen
        site.routes["/"] = page("")
        await user.press("r")
        await user.sees("PASSING")
        await user.press("n")
        assert "No findings" in user.screen
        await user.press("a", "x", "e", "m", "u", "n", "n")
        assert "Nothing was published" in user.screen


@pytest.mark.slow
async def test_cancelling_a_run_leads_to_what_was_found(tui, site):
    site.routes.update({"/": page("<button></button>"), "/slow": lambda handler: handler.hang()})
    async with tui(site.url, f"{site.url}/slow") as user:
        await user.press("n", "n")
        await user.sees("1 of 2 reviewed")
        await user.press("l")
        assert "axe ran on / at 390x844" in user.screen
        await user.press("escape", "c")
        await user.sees("Enter goes on")
        await user.press("n")
        assert "INCOMPLETE" in user.screen
        assert "Buttons have no name" in user.screen


@pytest.mark.slow
async def test_a_finding_is_rechecked_on_demand(tui, site):
    site.routes["/"] = page("<button></button>")
    async with tui(site.url) as user:
        await run_to_deliberate(user)
        site.routes["/"] = page("<button>Save</button>")
        await user.press("r")
        await user.sees("✓ Fixed: Buttons have no name")


@pytest.mark.slow
async def test_a_fixed_fault_is_closed_from_confirm(tui, site, github):
    site.routes["/"] = page("<button></button>")
    async with tui(site.url) as user:
        for row, result in (("+ create", "1 created"), ("✓ close #1", "1 closed")):
            await run_to_deliberate(user)
            await on_to_confirm(user)
            assert row in user.screen
            await user.press("n", "y")
            await user.sees(result)
            site.routes["/"] = page("")
            await user.press("n")
    assert github.issues[0]["state"] == "closed"
