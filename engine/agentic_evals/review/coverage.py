"""The coverage of a page in one state: an outcome for each eval at each viewport."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from agentic_evals.model.events import EvalFinished
from agentic_evals.model.findings import Sighting
from agentic_evals.model.observations import Note
from agentic_evals.model.plan import FILES, Page
from agentic_evals.model.report import Coverage
from agentic_evals.review.context import RunContext


@dataclass(frozen=True)
class EvalResult:
    """How one eval ended in one view."""

    outcome: Literal["ran", "skipped", "errored"]
    notes: Sequence[Note] = ()
    sightings: Sequence[Sighting] = ()
    untried: frozenset[str] = frozenset()
    """The kinds of control that it could not try."""
    optional: bool = False
    """The run is complete although it was skipped."""
    near_limit: frozenset[str] = frozenset()

    @classmethod
    def skipped(cls, reason: str, optional: bool = False) -> "EvalResult":
        return cls("skipped", [Note(reason)], optional=optional)

    @classmethod
    def errored(cls, reason: str) -> "EvalResult":
        return cls("errored", [Note(reason)])


class PageCoverage:
    """A view goes by its viewport's name. The project's files are one view, whose name is empty."""

    def __init__(
        self, page: Page, context: RunContext, rows: Sequence[Coverage], state: str | None
    ) -> None:
        self._state = state
        plan = context.plan
        self._url = page.url
        self._context = context
        views = plan.views_of(page)
        self._expected = [
            (name, str(viewport))
            for name in plan.evals
            if (name in plan.on_files) == (page == FILES)
            for viewport in ([""] if page == FILES else views[name])
        ]
        self._rows = {(row.eval, row.viewport): row for row in rows}

    @property
    def rows(self) -> tuple[Coverage, ...]:
        """The outcomes so far, in the plan's order."""
        return tuple(filter(None, map(self._rows.get, self._expected)))

    @property
    def awaited(self) -> list[tuple[str, str]]:
        """Each eval and view that has no outcome yet."""
        return [key for key in self._expected if key not in self._rows]

    def awaits(self, name: str, viewport: str) -> bool:
        return (name, viewport) not in self._rows and (name, viewport) in self._expected

    def record(self, name: str, viewport: str, result: EvalResult) -> None:
        row = self._rows[name, viewport] = self._row(name, viewport, result)
        context = self._context
        findings = context.preview([seen for seen in result.sightings if not seen.withdrawn])
        withdrawn = frozenset(seen.place.id for seen in result.sightings if seen.withdrawn)
        context.listener(EvalFinished(context.plan.agent_of(name), row, findings, withdrawn))

    def postpone(self, name: str, viewport: str) -> None:
        """Leave an eval until all pages have ended. The listener hears nothing yet."""
        row = self._row(name, viewport, EvalResult.skipped("Not reached."))
        self._rows[name, viewport] = row.model_copy(update={"pending": True})

    def _row(self, name: str, viewport: str, result: EvalResult) -> Coverage:
        return Coverage(
            eval=name,
            url=self._url,
            viewport=viewport,
            state=self._state,
            outcome=result.outcome,
            reason=" ".join(dict.fromkeys(note.text for note in result.notes)) or None,
            partial=any(note.partial for note in result.notes),
            sampled=any(note.sampled for note in result.notes),
            optional=result.optional and result.outcome == "skipped",
            untried=result.untried,
            near_limit=result.near_limit,
        )


def replay(rows: Iterable[Coverage], sightings: Iterable[Sighting], context: RunContext) -> None:
    """Tell the listener of work that was done earlier, or on another machine."""
    by_view: dict[tuple[str, str, str | None], list[Sighting]] = {}
    for sighting in sightings:
        if not sighting.withdrawn:
            place = sighting.place
            by_view.setdefault((place.eval, place.viewport, place.state), []).append(sighting)
    for row in rows:
        if not row.pending:
            findings = context.preview(by_view.get((row.eval, row.viewport, row.state), []))
            context.listener(EvalFinished(context.plan.agent_of(row.eval), row, findings))
