"""What is worse after a change than before it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from agentic_evals.evals.visual_design.design_tokens import design_tokens
from agentic_evals.evals.visual_design.palette import palette
from agentic_evals.findings.changes import Changes
from agentic_evals.findings.dismissals import apply_dismissals
from agentic_evals.findings.grouping import cause_id
from agentic_evals.fixes.patched_review import PatchedReview
from agentic_evals.model.findings import Dismissal
from agentic_evals.model.report import PageResult

_OF_TIDINESS = {design_tokens.id, palette.id}
"""That a colour is now near another is no reason to leave text unreadable."""


class Regression(NamedTuple):
    kind: str
    """Harms of one kind are likely to have one cause."""
    url: str
    eval: str
    subject: str


def harms(
    before: Mapping[str, PageResult],
    trial: PatchedReview,
    urls: list[str],
    dismissals: list[Dismissal],
) -> dict[Regression, str]:
    """On some pages, each with what a patch that causes it is said to do."""
    known = {cause_id(sighting) for result in before.values() for sighting in result.sightings}
    found: dict[Regression, str] = {}
    for url in (url for url in urls if before[url].outcome.reviewed):
        then, now = before[url], trial.results.get(url)
        if now and now.outcome.reviewed:
            found |= _unfinished(then, now)
            found |= _deleted(then, now)
            found |= _introduced(then, now, known, dismissals)
        else:
            reason = now.outcome.reason if now else trial.failure
            found[Regression("load", url, then.coverage[0].eval, "")] = f"It breaks {url}. {reason}"
    return found


def _unfinished(then: PageResult, now: PageResult) -> Iterator[tuple[Regression, str]]:
    finished = {(row.eval, row.viewport, row.state) for row in then.coverage if row.finished}
    for row in now.coverage:
        if not row.finished and (row.eval, row.viewport, row.state) in finished:
            said = f"It keeps {row.eval} from checking {then.page.url}. {row.reason}"
            yield Regression(row.eval, then.page.url, row.eval, row.viewport), said


def _deleted(then: PageResult, now: PageResult) -> Iterator[tuple[Regression, str]]:
    changes = Changes({then.page.url: then}, {then.page.url: now})
    for place in (sighting.place for sighting in then.sightings if sighting.place.is_on_page):
        if changes.fate(place).is_absent:
            said = f"It deletes or hides {place.where}, which is not a fix."
            yield Regression("deleted", then.page.url, place.eval, place.id), said


def _introduced(
    then: PageResult, now: PageResult, known: set[str], dismissals: list[Dismissal]
) -> Iterator[tuple[Regression, str]]:
    checked = {row.eval for row in then.coverage if row.finished}
    changes = Changes({then.page.url: then}, {then.page.url: now})
    unknown = {sighting.place.id for sighting in changes.unknown(then.page.url)}
    new = [
        sighting
        for sighting in now.sightings
        if sighting.place.basis == "measured" and sighting.place.eval in checked - _OF_TIDINESS
        if cause_id(sighting) not in known or sighting.place.id in unknown
    ]
    for finding in apply_dismissals(new, dismissals)[0]:
        for place in finding.places:
            said = f"It breaks something else. {finding.title}: {place.where}. {place.detail}"
            yield Regression(finding.id, then.page.url, place.eval, place.id), said
