from tests.support.answers import FILES
from tests.support.project import write


async def test_a_text_is_judged_and_then_rewritten_from_plan(tui, model):
    model.scripts["text"] = lambda call: call.assessment(9 if "Better" in call.text else 6)
    model.scripts["draft"] = lambda _: {"artifact": "[b]Better[/b] words."}
    async with tui(size=(80, 24)) as user:
        await user.press("escape", "T")
        await user.type("quite a note")
        await user.press("ctrl+n")
        await user.sees("up to 1 call")
        assert not model.calls
        await user.press("y")
        await user.sees("Writing clarity: 6.0 out of 10")
        await user.press("tab", "j", "n", "y")
        await user.sees("[b]Better[/b] words.")
        await user.press("escape")
        await user.sees("[ Plan ]")


async def test_answers_are_graded_from_the_palette(tui, workspace):
    write(workspace, FILES | {"scores.txt": "Q1: 9 - a\nQ2: 0 - b\nQ3: 9 - c"})
    async with tui() as user:
        await user.press("ctrl+p")
        await user.type("grade them")
        await user.sees("Collect an MCP")
        await user.press("enter")
        await user.sees("[ Grade answers ]")
        await user.press("tab", "tab", "tab", "tab")
        await user.type("scores.txt")
        await user.press("enter")
        await user.sees("Pass rate: 66.7%")
