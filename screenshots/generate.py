"""Make the pictures of the seven screens and the HTML report from a real review of the demo shop.

The issues go to a stand-in for GitHub on loopback.
"""

import argparse
import asyncio
import os
import tempfile
from contextlib import chdir
from pathlib import Path

from agentic_evals.browser.chromium import Chromium
from agentic_evals.model.plan import Options
from agentic_evals.project.config import Config
from agentic_evals.project.root import Project
from agentic_evals_tui.app import WizardApp
from agentic_evals_tui.widgets.agent_pane import AgentPane
from screenshots.terminal import save_pngs, svg_of
from tests.support.answers import FILES
from tests.support.driver import Driver
from tests.support.github import REPOSITORY, GitHub
from tests.support.project import write

SCORES = "Q1: 9 - It names the colour.\nQ2: 0 - 250 is not 25.\nQ3: 10 - The same."


async def walk_through(project: Path, size: tuple[int, int], theme: str) -> dict[str, str]:
    app = WizardApp(
        Project(project, Config(name="fernhill")), Options(demo=True, block_external=True)
    )
    pictures = {}
    async with app.run_test(size=size) as pilot:
        app.theme = theme
        user = Driver(pilot, patience=900)

        async def snap(name):
            await pilot.pause(0.5)
            pictures[name] = svg_of(user.lines())

        await snap("1-plan")
        await user.press("n")
        await snap("2-approve")
        await user.press("n")
        panes = app.screen.query(AgentPane)
        await user.until(
            lambda: all(len(pane.tally.rows) > pane.tally.total * 0.6 for pane in panes)
        )
        await snap("3-run")
        await user.sees("Enter goes on")
        await user.press("n", "a", "a", "z", "a", "j", "j", "j", "x")
        await user.type("Being redesigned")
        await user.press("enter", "g", "j")
        if size[0] < 100:
            await snap("4-deliberate-list")
            await user.press("enter")
        await snap("4-deliberate")
        await user.press("n", "g", "tab")
        await user.type(REPOSITORY)
        await user.press("tab")
        await snap("5-act")
        await user.press("n")
        await user.sees("Nothing has been created yet")
        await snap("6-confirm")
        await user.press("n", "y")
        await user.sees("3 created")
        await snap("7-done")
        await user.press("W")
        await user.sees("The report is in")
        await user.press("escape", "j", "j", "a", "n")
        await user.sees("Nothing has been created yet")
        await snap("6-fixes")
        await user.press("escape")
        await user.sees("[ Act ]")

        write(project, FILES | {"scores.txt": SCORES})
        await app.action_answers()
        await user.press("tab", "tab", "tab", "tab", *"scores.txt", "enter")
        await user.sees("Pass rate")
        await snap("answers")
        await user.press("escape")
        await app.action_texts()
        await user.type("Your order ships on Monday.")
        await user.press("tab", *"monday", "enter", *"£\\d", "ctrl+n")
        await user.sees("unscored")
        await snap("text")
    return pictures


async def photograph(report: Path, path: Path) -> None:
    async with Chromium(blocking=True) as chromium:
        tab = await (await chromium.running()).new_page(viewport={"width": 1200, "height": 1060})
        await tab.goto(report.as_uri())
        await tab.screenshot(path=path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="120x34", help="columns x rows")
    parser.add_argument("--theme", default="evals-dark")
    parser.add_argument("--folder", type=Path, default=Path(__file__).parent)
    arguments = parser.parse_args()
    columns, rows = map(int, arguments.size.split("x"))
    with tempfile.TemporaryDirectory() as scratch, GitHub() as github:
        os.environ.update(github.environment, AGENTIC_EVALS_HOME=f"{scratch}/home")
        with chdir(scratch):
            pictures = asyncio.run(walk_through(Path(scratch), (columns, rows), arguments.theme))
        report = Path(scratch, "agentic-evals-report.html")
        asyncio.run(photograph(report, arguments.folder / "report.png"))
    asyncio.run(
        save_pngs({arguments.folder / f"{name}.png": svg for name, svg in pictures.items()})
    )


if __name__ == "__main__":
    main()
