from tests.support.markup import UNNAMED, faint
from tests.support.project import commit_all, write
from tests.support.server import page


async def test_a_saved_file_turns_findings_fixed_and_new_in_place(tui, workspace):
    write(workspace, {"index.html": page(UNNAMED)})
    async with tui("index.html") as user:
        await user.press("enter", "enter")
        await user.sees("Enter goes on")
        await user.press("enter", "w")
        await user.sees("Watching")
        named = UNNAMED.replace("<button ", '<button aria-label="Close"')
        write(workspace, {"index.html": page(named + faint("New"))})
        await user.sees("All checks")
        assert "Fixed: " in next(line for line in user.screen.splitlines() if "▶" in line)
        await user.press("down", "a")
        assert "This came after the run" in user.screen


async def test_plan_offers_to_review_only_the_changes(tui, workspace):
    write(workspace, {"site/a.html": page(UNNAMED), "site/b.html": page("<p>B</p>")})
    commit_all(workspace)
    write(workspace, {"site/a.html": page(UNNAMED + faint("New"))})
    async with tui("site") as user:
        await user.press("tab", "tab", "end", "space")
        assert "Only changes since main" in user.screen
        await user.press("ctrl+n", "enter")
        await user.sees("FAILING on 1 P1 with new places")
        assert [page.url for page in user.app.wizard.report.pages] == ["site/a.html"]
        await user.press("enter")
        assert "[ New 1 ]" in user.screen
        assert "have no name" not in user.screen
