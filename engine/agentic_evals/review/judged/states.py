"""The states that a page's judges are shown: a sample, and those that earlier findings lie in."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence

from agentic_evals.model.errors import summarise
from agentic_evals.model.findings import Place
from agentic_evals.model.flows import Footprint
from agentic_evals.model.observations import Note
from agentic_evals.model.states import State
from agentic_evals.review.explore.state_view import StateView
from agentic_evals.review.judged.live_page import LivePage
from agentic_evals.review.view import ViewRecord

MAX_SAMPLED = 3
_UNSEEN_TOLD = 6
_FLOW_STEPS_PICTURED = 2


def sample_of(rest: ViewRecord) -> list[State]:
    """The largest of each kind in turn. A theme is left to the evals that measure colours."""
    by_kind: dict[str, list[State]] = {}
    for view in sorted(rest.reviewed_states, key=lambda view: -view.size):
        if view.reached.kind in ("press", "form", "data", "search"):
            by_kind.setdefault(view.reached.kind, []).append(view.reached)
    turns = sorted((turn, kind) for kind, states in by_kind.items() for turn in range(len(states)))
    return [by_kind[kind][turn] for turn, kind in turns[:MAX_SAMPLED]]


def states_of(places: Iterable[Place], views: Sequence[ViewRecord]) -> Iterator[State]:
    """The explorer's own way is preferred, since a fix may have renamed a control on it."""
    explored = [state.reached for view in views for state in view.states]
    for place in places:
        if place.state and place.way:
            key = place.traits.state if place.traits else ""
            same = (s for s in explored if key and (s.key, s.viewport) == (key, place.viewport))
            found = next(same, None)
            yield State(
                name=place.state,
                kind="press",
                viewport=place.viewport,
                steps=found.steps if found else place.way,
                directions=found.directions if found else place.steps,
                key=key,
            )


async def replayed(states: Iterable[State], live: LivePage) -> list[StateView]:
    """One that cannot be reached again is left out, with a note for the judged evals."""

    async def replay(state: State) -> StateView | None:
        try:
            return await live.in_state(state)
        except Exception as error:
            lack = f"The judges did not see the page {state.name}. {summarise(error)}"
            live.rest_at(state.viewport).judges_notes.append(Note(lack, sampled=True))
            return None

    by_name: dict[str, State] = {}
    for state in states if live.can_open else ():
        by_name.setdefault(state.name, state)
    return list(filter(None, await asyncio.gather(*map(replay, by_name.values()))))


def introduce(rest: ViewRecord, trail: Sequence[Footprint]) -> None:
    """Tell the judges how the page was reached, and what the review could not see of it."""
    if rest.page.flow:
        rest.about += [f"Step {n}: {each.step}, at {each.url}" for n, each in enumerate(trail, 1)]
        pictured = [(n, each.png) for n, each in enumerate(trail[:-1], 1) if each.png]
        rest.earlier_steps = dict(pictured[-_FLOW_STEPS_PICTURED:])
    blocked = (each for each in rest.untried if each.reason.startswith(("it sends", "it may")))
    unseen = [
        f"Not seen, so claim nothing of it: {each.what}, as {each.reason}" for each in blocked
    ]
    rest.about += list(dict.fromkeys(unseen))[:_UNSEEN_TOLD]
    vars(rest).pop("shown", None)
