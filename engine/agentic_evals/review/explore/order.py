"""The order in which a page is explored."""

from agentic_evals.browser.probe import Stage
from agentic_evals.evals.api import Eval
from agentic_evals.model.events import EvalStarted
from agentic_evals.review.coverage import EvalResult
from agentic_evals.review.explore.data import try_bad_data
from agentic_evals.review.explore.explorer import Explorer, Node, is_of_steps
from agentic_evals.review.explore.forms import FormTrials
from agentic_evals.review.explore.presses import PressTrials
from agentic_evals.review.explore.state_view import CRITERIA_OF_COLOUR
from agentic_evals.review.explore.themes import note_missing_theme, try_dark_mode

_USING_STAGES = (Stage.KEYS, Stage.HOVER, Stage.RECOLOURED, Stage.RESTYLED, Stage.CLICKS)
_DEEPEST_THEME_SWITCH = 3


async def explore(explorer: Explorer) -> None:
    """Find and review the states of a page at one viewport."""
    rest, context, evals = explorer.rest, explorer.context, explorer.evals
    for chosen in evals:
        agent = context.plan.agent_of(chosen.id)
        context.listener(EvalStarted(agent, chosen.id, explorer.page.url, rest.view.viewport))

    await explorer.do(explorer.navigator.check_storage())
    await try_dark_mode(explorer, go_on)
    await go_on(explorer, rest)
    await note_missing_theme(explorer)
    await try_bad_data(explorer)

    for chosen in (chosen for chosen in evals if not is_of_steps(chosen)):
        await _record_search(explorer, chosen)
    if explorer.navigator.can_reload:
        rest.tab.go_back = lambda: explorer.navigator.go_to(rest.position)


async def go_on(explorer: Explorer, node: Node, is_lasting: bool = False) -> None:
    """Use a state, and take each step that leads on from it.

    A lasting state, unlike a menu or a toast, stays open while the keyboard is walked through it.
    """
    state, limit = node.state, explorer.context.plan.depth
    is_theme = state.kind == "theme"
    if node.runner and is_lasting and limit > 1:
        node.tab.go_back = lambda: explorer.navigator.go_to(node.position)
        for stage in _USING_STAGES:
            await explorer.run(node, stage, _sees_colours if is_theme else bool)
    if is_theme:
        return
    if node.runner and state.depth < limit:
        forms = FormTrials(explorer, node, go_on)
        await forms.run()
        await PressTrials(explorer, node, go_on).run(leaving=forms.buttons)
        await explorer.run(node, Stage.EXPLORING, is_of_steps)
    elif state.depth < _DEEPEST_THEME_SWITCH and explorer.looks_for("theme"):
        await PressTrials(explorer, node, go_on).run_theme_switches()


async def _record_search(explorer: Explorer, chosen: Eval) -> None:
    """An eval that runs in states has an outcome at rest too: how looking for them went."""
    view, runner = explorer.rest.view, explorer.rest.runner
    assert runner
    notes = [*view.notes, *(note for kind in chosen.finds for note in explorer.notes[kind])]

    async def outcome() -> dict[str, EvalResult]:
        return {view.viewport: EvalResult("ran", notes)}

    await runner.run(chosen, [view.viewport], outcome, announce=False)


def _sees_colours(chosen: Eval) -> bool:
    is_of_colour = any(not CRITERIA_OF_COLOUR.isdisjoint(rule.wcag) for rule in chosen.rules)
    return is_of_colour and chosen.stage in (Stage.KEYS, Stage.HOVER)
