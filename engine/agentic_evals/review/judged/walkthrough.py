"""Walking through a task under the guard. Each turn leads to a state for the judges."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from agentic_evals.judging.outline import Outline
from agentic_evals.judging.walker import MAX_STEPS_IN_A_TURN, Move, next_turn
from agentic_evals.llm.client import Model
from agentic_evals.model.errors import BadInput, StepFailed, summarise
from agentic_evals.model.flows import FlowStep
from agentic_evals.model.stable import digest
from agentic_evals.model.states import State, Walkthrough
from agentic_evals.review.explore.controls import flow_target
from agentic_evals.review.explore.reviewing import opening_step
from agentic_evals.review.explore.state_view import StateView
from agentic_evals.review.explore.walls import closing_steps
from agentic_evals.review.judged.live_page import LivePage, Walk
from agentic_evals.review.view import ViewRecord

if TYPE_CHECKING:
    from agentic_evals.browser.guarded_steps import Taken

MAX_TURNS = 10
TOO_LONG = f"It took more than {MAX_TURNS} turns."
_MAX_MISTAKES = 2


def steps_of(
    moves: Sequence[Move], outline: Outline, views: Sequence[ViewRecord]
) -> list[FlowStep]:
    """In a flow's terms, so that they can be taken again and saved."""
    if len(moves) > MAX_STEPS_IN_A_TURN:
        raise BadInput(f"A turn has at most {MAX_STEPS_IN_A_TURN} steps.", "Give fewer.")
    steps = []
    for move in moves:
        # A flow would read it from the environment.
        if "${" in move.value:
            raise BadInput("A value cannot hold ${.", "Type something else.")
        if move.do == "press":
            steps.append(FlowStep(verb="press", target=move.value or "Enter"))
        elif cited := outline.find(move.ref):
            view = next(view for view in views if view.dom is cited.view.dom)
            target = flow_target(cited.element, cited.element.name, view)
            value = move.value if move.do in ("fill", "select") else ""
            steps.append(FlowStep(verb=move.do, target=target, value=value))
        else:
            raise BadInput(
                f'There is no element "{move.ref}".', "Take a reference from the outline."
            )
    return steps


async def take_turn(
    walk: Walk, goal: str, last: ViewRecord, steps: Sequence[FlowStep], remark: str
) -> StateView:
    """From the view of the turn before. Raises StepFailed if its first step cannot be taken."""
    before = last.reached if isinstance(last, StateView) else None
    opening = (opening_step(last.page), *closing_steps(walk.steps.tab.loaded.passed))
    taken: dict[FlowStep, Taken] = {}
    done: list[FlowStep] = []
    for step in steps:
        try:
            taken[step] = await walk.steps.take(step)
        except StepFailed as failure:
            if not done:
                raise
            remark = f"{remark} ({failure})"
            break
        done.append(step)
        if taken[step].blocked:
            break
    number = before.depth + 1 if before else 1
    name = f'in the task "{goal}", turn {number}: {done[-1]}'
    said = ", ".join(map(str, done))
    state = State(
        name=name,
        kind="task",
        viewport=str(walk.viewport),
        within=before.name if before else None,
        depth=number,
        steps=(*(before.steps if before else opening), *done),
        directions=f"{before.directions if before else ''} {said[0].upper()}{said[1:]}.",
        content=digest(last.page.url, name),
        blocked=taken[done[-1]].blocked,
        remark=" ".join(filter(None, [remark, *map(_account, taken.values())])),
    )
    return await walk.read(state, last)


def _account(taken: Taken) -> str:
    if taken.refusal:
        return f"(The browser refused the form, as {taken.refusal}.)"
    if taken.alerts:
        return "(It opened a dialog of the browser's, which we dismissed.)"
    return f"(It led to {taken.destination}.)" if taken.destination and not taken.blocked else ""


async def walk_through(
    goal: str, model: Model, agent: str, live: LivePage, rest: ViewRecord
) -> tuple[Walkthrough, list[StateView]]:
    """With a model as the walker. Whatever stops it, the states so far are kept."""
    views: list[StateView] = []
    try:
        async with live.walking(rest.shown.window) as walk:
            ended = await _walk(goal, model, agent, walk, views)
    except Exception as error:
        ended = Walkthrough(goal=goal, reason=summarise(error))
    return ended.model_copy(update={"states": tuple(view.state for view in views)}), views


async def _walk(
    goal: str, model: Model, agent: str, walk: Walk, views: list[StateView]
) -> Walkthrough:
    so_far: list[str] = []
    while len(so_far) - len(views) <= _MAX_MISTAKES:
        last = views[-1] if views else walk.rest
        # The model keeps nothing from the turn before, so it gets the whole view each time.
        outline = Outline([whole := replace(last.shown, adds=None)])
        turn = await next_turn(model, agent, goal, so_far, whole, outline)
        if turn.ending != "not-yet" or not turn.steps:
            ending = "lost" if turn.ending == "not-yet" else turn.ending
            return Walkthrough(goal=goal, ending=ending, reason=turn.remark)
        if len(views) == MAX_TURNS:
            return Walkthrough(goal=goal, reason=TOO_LONG)
        try:
            steps = steps_of(turn.steps, outline, [last])
            views.append(await take_turn(walk, goal, last, steps, turn.remark))
            so_far.append(f"{', '.join(map(str, steps))}: {views[-1].reached.remark}")
        except (BadInput, StepFailed) as mistake:
            so_far.append(str(mistake))
    return Walkthrough(goal=goal, reason=so_far[-1])
