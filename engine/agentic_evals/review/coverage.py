"""A page's coverage as it fills: one outcome for each eval in each view."""

from collections.abc import Iterable, Sequence
from typing import Literal

from agentic_evals.model.events import EvalFinished
from agentic_evals.model.findings import Sighting
from agentic_evals.model.observations import Note
from agentic_evals.model.plan import Member, Page
from agentic_evals.model.report import Coverage
from agentic_evals.model.terms import Viewport
from agentic_evals.review.context import RunContext

Outcome = Literal["ran", "skipped", "errored"]


def coverage_of(
    name: str, url: str, viewport: str, outcome: Outcome, notes: Sequence[Note], optional: bool
) -> Coverage:
    return Coverage(
        eval=name,
        url=url,
        viewport=viewport,
        outcome=outcome,
        reason=" ".join(dict.fromkeys(note.text for note in notes)) or None,
        partial=any(note.partial for note in notes),
        sampled=any(note.sampled for note in notes),
        optional=optional and outcome == "skipped",
    )


def replay(rows: Iterable[Coverage], sightings: Iterable[Sighting], context: RunContext) -> None:
    """Tell the listener of work that was done earlier, or elsewhere."""
    seen: dict[tuple[str, str], list[Sighting]] = {}
    for each in (each for each in sightings if not each.withdrawn):
        seen.setdefault((each.place.eval, each.place.viewport), []).append(each)
    for row in (row for row in rows if not (row.state or row.pending)):
        findings = context.preview(seen.get((row.eval, row.viewport), []))
        context.listener(EvalFinished(context.plan.agent_of(row.eval), row, tuple(findings)))


class PageCoverage:
    def __init__(self, page: Page, context: RunContext, rows: Sequence[Coverage] = ()) -> None:
        self._url = page.url
        self._context = context
        self._views = context.plan.views_of(page)
        self._at_rest = {(row.viewport, row.eval): row for row in rows if not row.state}
        self._in_states = [row for row in rows if row.state]

    @property
    def viewports(self) -> list[Viewport]:
        wanted = self._views.values()
        return [each for each in self._context.plan.viewports if any(each in own for own in wanted)]

    @property
    def rows(self) -> tuple[Coverage, ...]:
        """Those that have an outcome so far."""
        keys = ((str(v), name) for name in self._context.plan.evals for v in self._views[name])
        return (*filter(None, map(self._at_rest.get, keys)), *self._in_states)

    def awaits(self, name: str, viewport: Viewport) -> bool:
        return viewport in self._views[name] and (str(viewport), name) not in self._at_rest

    def finish(
        self,
        agent: str,
        name: str,
        viewport: Viewport,
        outcome: Outcome,
        notes: Sequence[Note],
        sightings: Sequence[Sighting] = (),
        states: Iterable[str] = (),
        optional: bool = False,
        untried: frozenset[str] = frozenset(),
    ) -> None:
        row = coverage_of(name, self._url, str(viewport), outcome, notes, optional)
        row = self._at_rest[str(viewport), name] = row.model_copy(update={"untried": untried})
        whole: dict[str, object] = (
            {"reason": None, "sampled": False, "untried": frozenset()} if row.finished else {}
        )
        self._in_states += [row.model_copy(update={"state": each} | whole) for each in states]
        standing = [sighting for sighting in sightings if not sighting.withdrawn]
        withdrawn = frozenset(each.place.id for each in sightings if each.withdrawn)
        findings = tuple(self._context.preview(standing))
        self._context.listener(EvalFinished(agent, row, findings, withdrawn))

    def put_off(self, name: str, viewport: Viewport) -> None:
        row = coverage_of(name, self._url, str(viewport), "skipped", [Note("Not reached.")], False)
        self._at_rest[str(viewport), name] = row.model_copy(update={"pending": True})

    def give_up(
        self, members: Iterable[Member], viewport: Viewport, outcome: Outcome, reason: str
    ) -> None:
        """Account for those of some agents' evals that have no outcome in a view yet."""
        for member in members:
            for name in member.evals:
                if self.awaits(name, viewport):
                    self.finish(member.agent, name, viewport, outcome, [Note(reason)])
