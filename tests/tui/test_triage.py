import shlex
import sys
from contextlib import nullcontext

import pytest

from agentic_evals.project import dismissals
from tests.support.data import at_deliberate, sighting
from tests.support.github import REPOSITORY


@pytest.fixture(autouse=True)
def session():
    return at_deliberate(
        sighting("one", "a"),
        sighting("one", "b"),
        sighting("two"),
        sighting("three", severity="serious"),
        sighting("four", verdict="unsure"),
    )


def statuses(user):
    return [entry.status for entry in user.app.wizard.decisions.triage.entries.values()]


def cursor(user):
    return next(line for line in user.screen.splitlines() if "▶" in line)


async def test_each_decision_moves_on_and_survives_a_restart_with_its_undo(tui, session):
    async with tui() as user:
        await user.press("enter", "a", "z", "x", "enter")
        assert "needs a reason" in user.screen
        await user.press("down")
        assert "needs a reason" not in user.screen
        await user.press("enter")
        assert "Title of four" in cursor(user)
    assert [entry.reason for entry in dismissals.read(session.project.dismissed_file)] == [
        "Intended"
    ]
    async with tui() as user:
        assert "at Deliberate, 3 decisions" in user.screen
        await user.press("r")
        assert statuses(user) == ["kept", "later", "dismissed", "undecided"]
        await user.press("u", "u")
        assert "Title of two" in cursor(user)
        await user.press("U")
        assert statuses(user) == ["kept", "later", "undecided", "undecided"]


async def test_marked_findings_are_decided_merged_and_split_together(tui):
    async with tui() as user:
        await user.press("r", "space", "space", "3")
        assert user.screen.count("P3 + Title of") == 2
        await user.press("u", "g", "space", "space", "m")
        assert len(statuses(user)) == 3
        await user.press("M", "M")
        assert "Title of one (#b)" in user.screen
        await user.press("m")
        assert "Mark them first" in user.screen


async def test_letters_typed_in_the_filter_fire_no_shortcut(tui):
    async with tui() as user:
        await user.press("r", "/", *"axe qn0")
        assert "Nothing matches" in user.screen
        await user.press("escape", "/", *"three", "enter", "a", "escape")
        assert statuses(user) == ["undecided", "undecided", "kept", "undecided"]
        await user.press("]")
        assert "[ To decide 3 ]" in user.screen
        assert "+ Title of three" not in user.screen


async def test_on_a_narrow_screen_the_detail_opens_on_enter(tui):
    async with tui(size=(80, 24)) as user:
        await user.press("r")
        assert "Evidence" not in user.screen
        await user.press("enter", ".")
        assert '<img id="b">' in user.screen
        await user.press("escape")
        assert "Title of one" in cursor(user)


async def test_the_mouse_the_help_and_the_palette_reach_the_same_actions(tui):
    async with tui() as user:
        await user.press("r")
        await user.pilot.click("FindingList", offset=(10, 3))
        await user.press("?")
        assert "Leave it for later" in user.screen
        await user.press("escape", ":", *"leave it for")
        await user.sees("Key: z")
        await user.press("enter")
        await user.until(lambda: statuses(user)[2] == "later")
        await user.press("y")
        assert user.app.clipboard.startswith("# P2: Title of four")


async def test_a_slip_in_the_outside_editor_loses_no_typing(tui, monkeypatch):
    def use_editor(old, new):
        code = (
            "import pathlib, sys; file = pathlib.Path(sys.argv[1]); "
            f"file.write_text(file.read_text().replace({old!r}, {new!r}))"
        )
        monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", code]))

    async with tui() as user:
        monkeypatch.setattr(user.app, "suspend", nullcontext)
        use_editor("Title of one\nseverity: critical", "Mine\nseverity: minr")
        await user.press("r", "E")
        assert "Did you mean minor?" in user.screen
        use_editor("minr", "Minor")
        await user.press("E")
        assert "P3 + Mine" in cursor(user)


@pytest.mark.slow
async def test_with_no_token_issues_are_previewed_and_a_plan_is_written(tui, workspace):
    async with tui(size=(100, 30)) as user:
        await user.press("r", "a", "n")
        assert "Undecided P0 and P1 violations" in user.screen
        assert "[ ] · P0 Title of two" in user.screen
        await user.press("g", "n", *REPOSITORY, "enter")
        await user.sees("There is no GitHub token")
        await user.sees("It hurts.")
        await user.press("n", "y", "escape", "j", "n")
        await user.sees("Write 1 task")
        await user.press("n", "y")
        await user.sees("1 created")
        await user.press("w")
    assert "Title of one" in (workspace / "agentic-evals-plan.md").read_text(encoding="utf-8")
    assert "Title of four" in (workspace / "agentic-evals-report.md").read_text(encoding="utf-8")


@pytest.mark.slow
async def test_on_confirm_items_are_edited_and_dropped_and_on_done_retried(tui, github):
    github.mishaps = [(422, False)]
    async with tui() as user:
        await user.press("r", "n", "g", "n", *REPOSITORY, "enter")
        await user.sees("Create 3 issues")
        await user.press("e", *"Mine", "enter", "j", "x", "n", "y")
        await user.sees("1 failed, 1 created")
        await user.press("r")
        await user.sees("2 created")
    titles = [issue["title"] for issue in github.issues]
    assert titles == ["[P1] [Accessibility] Title of three", "[P0] [Accessibility] Mine"]


async def test_a_row_stays_put_when_its_priority_is_set_and_the_gate_stays_by_rule(tui):
    async with tui() as user:
        await user.press("r", "3", "a")
        assert "Title of two" in cursor(user)
        assert "FAILING on 2 P0 and 1 P1" in user.screen


async def test_one_escape_too_many_is_put_right_by_enter(tui):
    async with tui("localhost:1") as user:
        await user.press("r", "a", "escape", "x", "enter")
        assert statuses(user)[0] == "kept"
