from agentic_evals_tui import look
from tests.support.command import loaded_with


async def test_a_chosen_theme_colours_the_next_start(tui):
    async with tui() as user:
        app = user.pilot.app
        assert app.screen.styles.background.hex.lower() == look.DARK.background.lower()
        app.theme = look.LIGHT.name
        await user.pilot.pause()
    async with tui() as user:
        app = user.pilot.app
        assert app.theme == look.LIGHT.name
        assert app.screen.styles.background.hex.lower() == look.LIGHT.background.lower()


def test_plan_does_not_wait_for_what_runs_a_review():
    loaded = loaded_with("agentic_evals_tui.app")
    heavy = {"playwright", "github", "litellm", "agentic_evals.swarm.crew"}
    assert not heavy & loaded
