"""Reviewing a state that many pages share, such as the header's menu, on the first of them alone.

A page skips a state that an earlier page has had. Pages run side by side, so a later one may get
there first. Its copy is dropped in the end, which gives the same result on every run.
"""

from collections.abc import Iterable, Iterator, Sequence

from agentic_evals.model.findings import Sighting
from agentic_evals.model.plan import Page
from agentic_evals.model.report import PageOutcome, PageResult
from agentic_evals.model.states import State


class SharedStates:
    def __init__(self, pages: Sequence[Page] = ()) -> None:
        """It knows only of the pages that it is given, in their order."""
        self._numbers = {page: number for number, page in enumerate(pages)}
        self._first: dict[str, Page] = {}

    def earlier_page(self, state: State, page: Page) -> str | None:
        """The URL of one that has the same state. If there is none, this page takes it."""
        if page not in self._numbers:
            return None
        first = self._first.setdefault(state.content, page)
        if self._numbers[page] <= self._numbers[first]:
            self._first[state.content] = page
            return None
        return None if state.has_history else first.url


def repeats(outcomes: Iterable[tuple[int, PageOutcome]]) -> Iterator[tuple[int, tuple[State, ...]]]:
    """The pages whose states change once all are known, each with the states that it keeps."""
    first: dict[str, str] = {}
    for number, outcome in outcomes:
        kept, left = [], set()
        for state in outcome.states:
            earlier = first.setdefault(state.content, outcome.url)
            is_repeat = earlier != outcome.url and not state.has_history
            if (state.within, state.viewport) in left and state.kind != "theme":
                left.add((state.name, state.viewport))
            elif is_repeat:
                left.add((state.name, state.viewport))
                kept.append(state.model_copy(update={"reviewed_on": earlier}))
            else:
                kept.append(state)
        if tuple(kept) != outcome.states:
            yield number, tuple(kept)


def with_only(result: PageResult, states: tuple[State, ...]) -> PageResult:
    """Without what was seen in the states that another page reviews."""
    views = {(state.name, state.viewport) for state in states if not state.reviewed_on}
    names = {None, *(name for name, _ in views)}

    explored = {state.name for state in result.outcome.states}

    def narrowed(sightings: Iterable[Sighting]) -> Iterator[Sighting]:
        for sighting in sightings:
            place = sighting.place
            viewports = tuple(v for v in place.viewports if (place.state, v) in views)
            if place.state not in explored or viewports == place.viewports:
                yield sighting
            elif viewports:
                yield sighting.with_place(viewports=viewports)

    untried = tuple(untried for untried in result.outcome.untried if untried.within in names)
    return result.model_copy(
        update={
            "outcome": result.outcome.model_copy(update={"states": states, "untried": untried}),
            "coverage": tuple(
                row
                for row in result.coverage
                if not row.state or (row.state, row.viewport) in views
            ),
            "sightings": tuple(narrowed(result.sightings)),
            "withdrawn": tuple(narrowed(result.withdrawn)),
            "questions": tuple(narrowed(result.questions)),
        }
    )
