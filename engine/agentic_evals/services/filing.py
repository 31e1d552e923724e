"""Previewing issues, and then creating exactly those."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.session import Action, Outcome
from agentic_evals.publish import access
from agentic_evals.publish.issue import Draft
from agentic_evals.store.database import locked
from agentic_evals.store.home import lock_for

if TYPE_CHECKING:
    from agentic_evals.publish.tracker import Filed, Tracker

_LOCK_SECONDS = 300


@dataclass(frozen=True)
class Item:
    draft: Draft
    existing: Filed | None = None
    dropped: bool = False

    @property
    def will_be_made(self) -> bool:
        return not (self.existing or self.dropped)


@dataclass(frozen=True)
class Preview:
    action: Action
    destination: str
    items: tuple[Item, ...]
    obstacle: Problem | None = None
    """Why it could not be held against the tracker, and so cannot be confirmed."""

    @property
    def to_make(self) -> list[Item]:
        return [item for item in self.items if item.will_be_made]


def checked(preview: Preview) -> Preview:
    """Mark the items that the tracker already has."""
    try:
        tracker = _connect(preview.destination)
    except Problem as problem:
        return replace(preview, obstacle=problem)
    items = (replace(item, existing=tracker.find(item.draft)) for item in preview.items)
    return replace(preview, items=tuple(items), obstacle=None)


def file_issues(preview: Preview) -> Iterator[Outcome]:
    from agentic_evals.publish.tracker import Rejected

    # The tracker is listed again under the lock, since the preview may be old by now.
    with locked(lock_for(f"{access.api_url()}/{preview.destination.lower()}"), _LOCK_SECONDS):
        stopped: Problem | None = None
        try:
            tracker = _connect(preview.destination)
        except Problem as problem:
            stopped = problem
        for item in preview.items:
            if item.dropped:
                continue
            outcome = partial(Outcome, finding_id=item.draft.finding_id, title=item.draft.title)
            if existing := item.existing or (None if stopped else tracker.find(item.draft)):
                yield outcome(result="skipped", link=existing.url, note=already(existing))
            elif stopped:
                yield outcome(result="failed", note=str(stopped))
            else:
                try:
                    yield outcome(result="created", link=tracker.create(item.draft).url)
                except Problem as problem:
                    stopped = None if isinstance(problem, Rejected) else problem
                    yield outcome(result="failed", note=str(problem))


def already(filed: Filed) -> str:
    state = "" if filed.is_open else ", which is closed"
    rest = f", without {filed.unlisted} of its places" if filed.unlisted else ""
    return f"already filed as #{filed.number}{state}{rest}"


def _connect(repository: str) -> Tracker:
    token = access.token()
    if not token:
        raise BadInput(
            "There is no GitHub token, so nothing can be checked or created.",
            "Set GITHUB_TOKEN, or run gh auth login.",
        )
    # PyGithub takes long to import, and most runs never need it.
    from agentic_evals.publish.tracker import Tracker

    return Tracker(repository, token, access.api_url())
