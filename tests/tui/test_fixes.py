from pathlib import Path

import pytest

from agentic_evals.model.findings import Source
from agentic_evals_tui.desktop import opening
from tests.support.github import REPOSITORY
from tests.support.project import commit_all, git, push_to_github, write
from tests.support.server import page


@pytest.mark.slow
async def test_fixes_are_shown_chosen_and_opened_as_a_pull_request(tui, workspace, github):
    body = '\n<p style="color: #aaa">Faint</p>\n<button tabindex="3">Go</button><button></button>'
    write(workspace, {"index.html": page(body)})
    commit_all(workspace)
    bare = push_to_github(workspace, REPOSITORY)
    async with tui("index.html") as user:
        await user.press("enter", "enter")
        await user.sees("Enter goes on")
        await user.press("enter", "j")
        await user.sees("index.html:2  color: #aaa")
        await user.press("n", "g", "j", "j", "n")
        await user.sees("Push 2 fixes")
        await user.sees("color: #aaa (2.32:1) → color: #767676 (4.54:1)")
        assert "needs words Buttons have no name" in user.screen
        await user.press("j", "x")
        await user.sees("Push 1 fix")
        github.mishaps = [(500, False)]
        await user.press("n", "y")
        await user.sees("1 failed")
        await user.press("r")
        await user.sees(f"{REPOSITORY}/pull/1")
    (pull,) = github.pulls
    mended = git(bare, "show", f"{pull['head']['label'].partition(':')[2]}:index.html")
    assert mended == page(body.replace("#aaa", "#767676"))


@pytest.mark.slow
async def test_the_words_that_a_fix_lacks_are_typed_on_confirm(tui, workspace):
    write(workspace, {"index.html": page("<button></button>")})
    commit_all(workspace)
    async with tui("index.html") as user:
        await user.press("enter", "enter")
        await user.sees("Enter goes on")
        await user.press("enter", "n", "g", "j", "j", "n")
        await user.sees("Press w, and type a name")
        await user.press("w")
        await user.sees("Words for the fix")
        await user.press(*"Next", "enter")
        await user.sees("has words")
        await user.press("n")
        await user.sees("Press r to write and check them")
        await user.press("r")
        await user.sees('no aria-label → aria-label="Next"')
        assert "Commit 1 fix" in user.screen


@pytest.mark.parametrize(
    ("editor", "arguments"),
    [("/bin/vim", ["+3", "a"]), ("code", ["--goto", "a:3:5"]), ("subl", ["a:3:5"])],
)
def test_an_editor_is_taken_to_the_line(editor, arguments):
    source = Source(file="a", line=3, column=5, how="markup", is_guess=False)
    assert opening(editor, Path("a"), source) == arguments
