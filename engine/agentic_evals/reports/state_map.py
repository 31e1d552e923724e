"""The map of a page: its states as a tree, with what was left untried in each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from agentic_evals.model.plan import Plan
from agentic_evals.model.report import PageOutcome, Report
from agentic_evals.model.states import State
from agentic_evals.model.terms import Viewports
from agentic_evals.project.flow_files import flow_text


@dataclass(frozen=True)
class MapRow:
    level: int
    label: str
    remark: str
    state: State | None = None
    """None for something that was not tried."""
    viewports: tuple[str, ...] = ()
    places: int = 0

    @property
    def widths(self) -> str:
        return ", ".join(viewport.partition("x")[0] for viewport in self.viewports)


def state_map(report: Report) -> list[tuple[PageOutcome, list[MapRow]]]:
    places = Counter((p.url, p.state) for finding in report.findings for p in finding.places)
    return [(page, list(_within(page, None, 0, places))) for page in report.pages]


def by_name(page: PageOutcome) -> dict[str, list[State]]:
    """Each state of a page, at each viewport that has it."""
    states: dict[str, list[State]] = {}
    for state in page.states:
        states.setdefault(state.name, []).append(state)
    return states


def _within(
    page: PageOutcome, name: str | None, level: int, places: Counter[tuple[str, str | None]]
) -> Iterator[MapRow]:
    states = by_name(page)
    for views in states.values():
        state = min(views, key=lambda view: bool(view.reviewed_on))
        # A theme's switch may lie in a menu that was only passed through.
        if (state.within if state.within in states else None) == name:
            label = state.name.removeprefix(f"{name}, ")
            remark = f"reviewed on {state.reviewed_on}" if state.reviewed_on else ""
            viewports = tuple(view.viewport for view in views)
            yield MapRow(level, label, remark, state, viewports, places[page.url, state.name])
            yield from _within(page, state.name, level + 1, places)
    for untried in page.untried:
        if (untried.within if untried.within in states else None) == name:
            yield MapRow(level, untried.what, f"not tried: {untried.reason}")


def as_flow(page: PageOutcome, row: MapRow, plan: Plan) -> str:
    """The text of a flow that reaches a state."""
    assert row.state
    ends: dict[frozenset[str], Viewports] = {
        frozenset([str(max(plan.viewports))]): "widest",
        frozenset([str(min(plan.viewports))]): "narrowest",
        frozenset(map(str, plan.viewports)): "all",
    }
    route = next((planned.route for planned in plan.pages if planned.url == page.url), page.url)
    viewports = ends.get(frozenset(row.viewports), "ends")
    return flow_text(f"{route} {row.state.name}", row.state.steps, viewports)
