"""Deciding what an issue needs in order to stay true, and changing nothing that people wrote."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal

from agentic_evals.github.fault_status import FaultStatus, distinct
from agentic_evals.github.issue import Change, Draft, Filed
from agentic_evals.github.marker import LONGEST_BODY, MAX_KEYS, Record, fingerprint
from agentic_evals.model.text import count
from agentic_evals.reports.markdown_escaping import code

Verb = Literal["create", "update", "reopen", "close", "skip"]


@dataclass(frozen=True)
class Need:
    verb: Verb
    note: str = ""
    change: Change | None = None


@dataclass(frozen=True)
class Upkeep:
    standing: FaultStatus
    app: str
    run_id: str
    started: datetime
    commit: str | None
    other_branch: str | None
    """The branch of the run or of the checkout, if that is not the repository's default."""

    def for_finding(self, draft: Draft, filed: Filed | None) -> Need:
        if not filed:
            return Need("create")
        already = f"already filed as #{filed.number}"
        if filed.is_declined:
            return Need("skip", f"{already}, and declined there")
        if not draft.record or self.is_foreign(filed):
            return Need("skip", already)
        then, now = filed.body.record, draft.record
        sites = [{check.site for check in record.checks} for record in (then or now, now)]
        if all(sites) and sites[0].isdisjoint(sites[1]):
            return Need("skip", f"{already}, from another site")
        is_whole = self._is_whole(draft, filed)
        is_same = bool(then and then.places == now.places) or self._has_other_data(draft, filed)
        differences = _differences(draft, now, filed, is_whole, is_same)
        if filed.is_open and not differences:
            return Need("skip", f"{already}, and unchanged")
        if hindrance := self._hindrance(filed):
            state = "" if filed.is_open else ", which is closed"
            return Need("skip", f"{already}{state}; {hindrance}")
        fields = _refreshed(draft, now, filed, is_whole)
        is_rewritten = is_whole and filed.body.is_ours
        parts = [
            *((["text"]) if is_rewritten else []),
            *(name for name in fields if name != "body"),
        ]
        how = f"; this replaces our {' and '.join(parts)}" if parts else ""
        if not filed.is_open:
            comment = f"agentic-evals finds this again, in {self._run}."
            change = Change(fields | {"state": "open", "state_reason": "reopened"}, comment)
            return Need(
                "reopen", f"#{filed.number} was closed, and the fault is there{how}", change
            )
        said = ", ".join(differences)
        if is_rewritten:
            return Need("update", f"#{filed.number}: {said}{how}", Change(fields, ""))
        key = f"<!-- agentic-evals:news {fingerprint(f'{filed.body} {now.places} {said}')} -->"
        comment = f"{key}\nIn {self._run}: {said}.\n\n{draft.text}"[:LONGEST_BODY]
        change = Change(fields, comment, news=key)
        return Need("update", f"#{filed.number}: {said}, told in a comment{how}", change)

    def for_absent(self, filed: Filed) -> Need | None:
        """None unless the run shows an open issue's fault to be gone."""
        record = filed.body.record
        if not (record and filed.is_open and self.standing.shows_gone(filed)) or self.is_foreign(
            filed
        ):
            return None
        hindrance = "a person has reopened it" if record.was_closed else self._hindrance(filed)
        if hindrance:
            return Need("skip", f"#{filed.number} is not seen here; {hindrance}")
        body = replace(filed.body, record=record.model_copy(update={"was_closed": True}))
        fields = {"state": "closed", "state_reason": "completed", "body": str(body)}
        comment = f"agentic-evals no longer finds this, in {self._run} or on a second check."
        return Need("close", f"#{filed.number}: two checks find it gone", Change(fields, comment))

    def is_foreign(self, filed: Filed) -> bool:
        return bool(filed.body.record and filed.body.record.app != self.app)

    @property
    def _run(self) -> str:
        return f"run {code(self.run_id)}" + (f" of {self.commit}" if self.commit else "")

    def _hindrance(self, filed: Filed) -> str | None:
        if self.other_branch:
            return f"only the default branch changes issues, and this is {self.other_branch}"
        times = (filed.closed_at, filed.body.record and filed.body.record.at)
        return (
            "it has changed since this run" if any(t and t > self.started for t in times) else None
        )

    def _has_other_data(self, draft: Draft, filed: Filed) -> bool:
        """It has the same faults, though other rows or words have changed their ids."""
        checks = filed.body.record.checks if filed.body.record else ()
        return self.standing.are_all(checks, draft.places)

    def _is_whole(self, draft: Draft, filed: Filed) -> bool:
        """Whether the finding can stand for the issue: all else in it was checked, and is gone."""
        others = set(filed.body.keys).difference(draft.places, draft.pages, draft.cause_pages)
        if not (checks := filed.body.record.checks if filed.body.record else ()):
            return not any(key.startswith("G-") for key in others)
        return self.standing.were_checked(checks) and not self.standing.shows_any(others)


def _differences(
    draft: Draft, now: Record, filed: Filed, is_whole: bool, is_same: bool
) -> list[str]:
    """A run of fewer pages or evals, or of other wording, changes nothing."""
    then, keys = filed.body.record, set(filed.body.keys)
    # A marker that is full cannot take note of more.
    can_tell = is_whole or len(keys) < MAX_KEYS
    new = sum(key not in keys for key in draft.keys if key.startswith("P-"))
    differences = [count(new, "new place")] if new and can_tell and not is_same else []
    if then and is_whole and then.checks and not is_same:
        differences.append(f"now at {count(len(draft.places), 'place')}")
    if then and is_whole and then.priority != now.priority:
        differences.append(f"now {now.priority}, and was {then.priority}")
    return differences + ((["seen again"]) if then and then.was_closed else [])


def _refreshed(draft: Draft, now: Record, filed: Filed, is_whole: bool) -> dict[str, Any]:
    """Its new fields. What the run did not cover stays in it, as does all that people wrote."""
    old, then = filed.body, filed.body.record or now
    record = now.model_copy(update={"title": then.title, "text": then.text})
    if not is_whole:
        known = old.record.checks if old.record else ()
        kept = {
            # What no measurement could close must not become so by a smaller run.
            "checks": distinct([*now.checks, *known]) if known and now.checks else (),
            "findings": tuple(dict.fromkeys((*then.findings, *now.findings))),
            "priority": then.priority,
        }
        keys = tuple(dict.fromkeys((*old.keys, *draft.keys)))
        return {"body": str(replace(old, keys=keys, record=record.model_copy(update=kept)))}
    fields: dict[str, Any] = {}
    if then.title == fingerprint(filed.title) and draft.title != filed.title:
        fields["title"] = draft.title
        record = record.model_copy(update={"title": fingerprint(draft.title)})
    if then.priority != now.priority and then.priority in filed.labels:
        fields["labels"] = [now.priority if x == then.priority else x for x in filed.labels]
    body = replace(old, keys=draft.keys, record=record)
    return fields | {"body": str(draft.within(body) if old.is_ours else body)}
