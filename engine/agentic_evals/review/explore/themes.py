"""Reviewing a page in the system's dark mode, and in the themes of its own switch."""

from collections.abc import Awaitable, Callable

from agentic_evals.browser.probes.presses import Opener, Press
from agentic_evals.browser.reactions import press_key
from agentic_evals.browser.themes import dark_selector, preferring_dark
from agentic_evals.model.flows import FlowStep
from agentic_evals.model.observations import Note
from agentic_evals.model.states import State
from agentic_evals.model.text import shorten
from agentic_evals.model.traits import clue
from agentic_evals.review.explore.explorer import Explorer, GoOn, Node
from agentic_evals.review.explore.state_view import DARK_MODE, DARK_THEME, StateView


async def try_dark_mode(explorer: Explorer, go_on: GoOn) -> None:
    rest = explorer.rest
    step = FlowStep(verb="prefer", target="dark")
    directions = "Choose a dark colour scheme in the system's settings."
    state = explorer.state_after(rest, "theme", DARK_MODE, clue(DARK_MODE), [step], directions)
    if not (explorer.wants(state) and await explorer.go_to(rest, "theme")):
        return

    async def enter() -> bool:
        return True

    async with explorer.trying(rest, "theme", DARK_MODE), preferring_dark(rest.tab) as has_changed:
        if has_changed:
            node = await explorer.capture(rest, state, enter)
            assert isinstance(node.view, StateView)
            node.view.is_of_format_1 = True
            if await explorer.review(node):
                await explorer.conclude(node)
                await go_on(explorer, node, is_lasting=True)
            explorer.release(node)


async def review_theme(
    explorer: Explorer,
    parent: Node,
    pressed: State,
    switch: Opener,
    press: Press,
    press_again: Callable[[], Awaitable[bool]],
) -> Node:
    """Just after a press has given the page new colours."""
    names = {"dark": DARK_THEME, "light": "in the light theme"}
    label = shorten(switch.option or switch.name, 40)
    name = names.get(press.theme or "", f'in the theme "{label}"' if label else "in another theme")
    # However deep its switch lies, a theme is one step from the page at rest.
    state = pressed.model_copy(update={"name": name, "kind": "theme", "depth": 1})

    async def clear_the_way() -> bool:
        """The switch's menu or dialog may still be open, and so may its tooltip."""
        await press_key(parent.tab, "Escape")
        await parent.tab.top.world.call("blur")
        return True

    async def enter() -> bool:
        return await press_again() and await clear_the_way()

    await explorer.do(clear_the_way())
    node = await explorer.capture(parent, state, enter)
    if node.tab.adds and await explorer.review(node):
        await explorer.conclude(node)
    return node


async def note_missing_theme(explorer: Explorer) -> None:
    """So that no reader takes the eval's silence for a dark theme that passed."""
    rest = explorer.rest
    is_found = any(view.reached.kind == "theme" for view in rest.view.states)
    if is_found or explorer.context.plan.sought is not None or not explorer.looks_for("theme"):
        return
    async with explorer.trying(rest, "theme", "the themes"):
        if selector := await explorer.do(dark_selector(rest.tab)):
            reason = f"its styles have {selector}, but no switch for that was found on this page"
            explorer.leave(rest, "a dark theme", reason)
            note = (
                f"No dark theme was reviewed: {reason}. If the app has one, turn it on in a flow."
            )
            explorer.note(rest, "theme", Note(note))
