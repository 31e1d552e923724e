"""A report's findings as the log of decisions leaves them. Undo is one more entry in that log."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from agentic_evals.findings.ranking import by_rule, part_id, rank
from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Dismissal, Finding, Place
from agentic_evals.model.report import Report
from agentic_evals.model.session import Decision, Edit, Status
from agentic_evals.model.terms import EFFORTS, SEVERITIES
from agentic_evals.model.text import some_of

_STATUSES: dict[str, Status] = {"keep": "kept", "later": "later", "dismiss": "dismissed"}


@dataclass(frozen=True)
class Entry:
    finding: Finding
    status: Status = "undecided"
    parts: tuple["Entry", ...] = ()
    """What it was merged from."""
    is_whole: bool = True
    """It was neither merged nor split."""
    proposal: str | None = None
    """Why the calling agent would dismiss it, which only a person can."""

    def matches(self, words: list[str]) -> bool:
        if not words:
            return True
        finding = self.finding
        fields = [finding.id, finding.title, finding.priority, finding.severity, finding.verdict]
        fields += [self.status, finding.basis, finding.domain, *finding.labels, *finding.wcag]
        text = " ".join(fields).lower()
        return all(word in text or word in finding.words for word in words)


@dataclass
class Triage:
    entries: dict[str, Entry]
    """By id, in ranked order."""
    applied: list[Decision] = field(default_factory=list)
    undone: list[Decision] = field(default_factory=list)
    has_orphans: bool = False
    """A decision names a finding that the report does not have."""

    @classmethod
    def of(cls, report: Report, log: Iterable[Decision]) -> "Triage":
        entries = {
            finding.id: Entry(
                finding, parts=tuple(map(Entry, finding.parts)), is_whole=not finding.parts
            )
            for finding in report.findings
        }
        entries |= {finding.id: Entry(finding, "dismissed") for finding in report.dismissed}
        triage = cls(entries)
        for decision in log:
            if decision.kind == "undo":
                triage.undone += triage.applied[-1:]
                del triage.applied[-1:]
            elif decision.kind == "redo":
                triage.applied += triage.undone[-1:]
                del triage.undone[-1:]
            else:
                triage.applied.append(decision)
                triage.undone.clear()
        for decision in triage.applied:
            triage._replay(decision)
        if report.dismissed or any(each.kind not in _STATUSES for each in triage.applied):
            ranked = sorted(triage.entries.values(), key=lambda entry: rank(entry.finding))
            triage.entries = {entry.finding.id: entry for entry in ranked}
        return triage

    def after(self, decision: Decision, report: Report, log: Iterable[Decision]) -> "Triage":
        """With one more decision, which ends the log. A change of status moves no other finding."""
        if decision.kind in ("undo", "redo"):
            return Triage.of(report, log)
        triage = Triage(dict(self.entries), [*self.applied, decision], [], self.has_orphans)
        triage._apply(decision, [self.find(name) for name in decision.findings])
        return triage if decision.kind in _STATUSES else Triage.of(report, log)

    def for_next_run(self) -> list[Decision]:
        """The decisions that stand, but for dismissals, which that run reads from their file."""
        dismissed = self.with_status("dismissed")
        gone = {name for finding in dismissed for name in (finding.id, *finding.aliases)}
        wholes = self._last_parts()
        carried = []
        for decision in self.applied:
            names = decision.findings
            if decision.kind in _STATUSES:
                names = tuple(name for name in names if name not in gone)
            is_moot = decision.kind == "split" and names[0] in wholes.values()
            if names and decision.kind != "dismiss" and not is_moot:
                renamed = tuple(wholes.get(name, name) for name in names)
                carried.append(decision.model_copy(update={"findings": renamed}))
        return carried

    def find(self, prefix: str) -> Entry:
        """The entry with an id, an old id, or a unique prefix of either."""
        if prefix in self.entries:
            return self.entries[prefix]
        found = self._named(prefix)
        if len(found) > 1:
            ids = some_of(entry.finding.id for entry in found)
            message = f"{prefix} is now {len(found)} findings, one for each line to change: {ids}."
            raise BadInput(message, "Name one of them.")
        return found[0]

    def findings(self, names: Iterable[str]) -> list[Finding]:
        """The id of a cause stands for all its findings, which are one for each line to change."""
        found = (entry.finding for name in names for entry in self._named(name))
        return list({finding.id: finding for finding in found}.values())

    def _named(self, prefix: str) -> list[Entry]:
        wanted = prefix if prefix in self.entries else "F-" + prefix.lower().removeprefix("f-")
        found = [
            e for e in self.entries.values() if any(n.startswith(wanted) for n in e.finding.ids)
        ]
        names = {name for entry in found for name in entry.finding.ids if name.startswith(wanted)}
        if len(found) > 1 and len(names) > 1:
            raise BadInput(f"{prefix} is the start of {len(found)} ids.", "Give more of it.")
        if not found:
            raise BadInput(f"This run has no finding {prefix}.", "Take an id from its report.")
        return found

    def with_status(self, *statuses: Status) -> list[Finding]:
        return [entry.finding for entry in self.entries.values() if entry.status in statuses]

    def undismissed(self, report: Report) -> list[Finding]:
        """A report's findings as the next run would gate on them: edits play no part."""
        dismissals_of = {
            place.id for finding in self.with_status("dismissed") for place in finding.places
        }
        return [
            finding
            for finding in report.findings + report.dismissed
            if finding.places[0].id not in dismissals_of
            or any(p.id not in dismissals_of for p in finding.places)
        ]

    def dismissals(self) -> dict[Dismissal, None]:
        """The entries by finding that .evals/dismissed.json must have, in order."""
        entries = (finding.dismissal for finding in self.with_status("dismissed"))
        return dict.fromkeys(entry for entry in entries if entry and entry.finding)

    def _last_parts(self) -> dict[str, str]:
        """By the id of a part whose siblings were all dismissed, the id that it takes over."""
        wholes = {}
        for whole in (each.findings[0] for each in self.applied if each.kind == "split"):
            parts = [entry for entry in self.entries.values() if _is_part(entry.finding, whole)]
            left = [entry.finding.id for entry in parts if entry.status != "dismissed"]
            if len(left) == 1 < len(parts):
                wholes[left[0]] = whole
        return wholes

    def _replay(self, decision: Decision) -> None:
        """On what is left of its findings, which an audit's answer or a new run may change."""
        if decision.kind in ("merge", "split"):
            chosen = [entry for name in decision.findings for entry in self._left_of(name)]
            with suppress(BadInput):
                if chosen:
                    self._apply(decision, chosen)
            return
        for index, name in enumerate(decision.findings):
            own = decision
            if decision.dismissals:
                own = decision.model_copy(update={"dismissals": (decision.dismissals[index],)})
            for entry in self._left_of(name):
                self._apply(own, [entry])

    def _left_of(self, name: str) -> list[Entry]:
        if name in self.entries:
            return [self.entries[name]]
        left = [entry for entry in self.entries.values() if name in entry.finding.ids]
        self.has_orphans |= not left
        return left

    def _apply(self, decision: Decision, chosen: list[Entry]) -> None:
        if decision.kind in _STATUSES:
            dismissals = decision.dismissals or (None,) * len(chosen)
            changed = [
                _with_status(entry, _STATUSES[decision.kind], dismissal)
                for entry, dismissal in zip(chosen, dismissals, strict=True)
            ]
        elif decision.kind == "propose":
            changed = [replace(each, proposal=decision.reason) for each in chosen]
        elif decision.edit:
            changed = [
                replace(each, finding=_edited(each.finding, decision.edit)) for each in chosen
            ]
        else:
            if any(entry.status == "dismissed" for entry in chosen):
                raise BadInput("A dismissed finding cannot be merged or split.", "Keep it first.")
            changed = [_merged(chosen)] if decision.kind == "merge" else _split(chosen[0])
            for entry in chosen:
                self.entries.pop(entry.finding.id, None)
        self.entries.update((entry.finding.id, entry) for entry in changed)


def every_entry(triage: Triage, report: Report) -> list[Entry]:
    resolved = (Entry(finding, "resolved") for finding in report.resolved)
    withdrawn = (Entry(finding, "withdrawn") for finding in report.withdrawn)
    return [*triage.entries.values(), *resolved, *withdrawn]


def _with_status(entry: Entry, status: Status, dismissal: Dismissal | None) -> Entry:
    finding = entry.finding.model_copy(update={"dismissal": dismissal})
    return replace(entry, finding=finding, status=status)


def _edited(finding: Finding, edit: Edit) -> Finding:
    if edit.title == "":
        raise BadInput("A finding needs a title.", "Type one.")
    edited = finding.model_copy(update=edit.model_dump(exclude_none=True))
    was_by_rule = finding.priority == by_rule(finding)
    if edit.priority or not was_by_rule:
        return edited
    return edited.model_copy(update={"priority": by_rule(edited)})


def _merged(entries: list[Entry]) -> Entry:
    findings = sorted({entry.finding.id: entry.finding for entry in entries}.values(), key=rank)
    if len(findings) < 2:
        raise BadInput("Merging takes two findings or more.", "Mark them first.")
    # A judged finding only lends a measured one its places.
    deciding = [finding for finding in findings if finding.basis == "measured"] or findings
    if len(verdicts := sorted({finding.verdict for finding in deciding})) > 1:
        raise BadInput(
            f"These have different verdicts ({', '.join(verdicts)}).", "Merge those that share one."
        )
    first = deciding[0]
    joined = [finding for finding in findings if finding.basis != first.basis]
    names = [
        name for finding in findings for name in (finding.id, *finding.aliases) if name != first.id
    ]
    merged = first.model_copy(
        update={
            "aliases": tuple(names),
            "cause_ids": tuple({name: None for finding in findings for name in finding.cause_ids}),
            "parts": (),
            "debate": tuple(remark for finding in findings for remark in finding.debate),
            "cause": "",
            "severity": min((finding.severity for finding in deciding), key=SEVERITIES.index),
            "effort": max((finding.effort for finding in deciding), key=EFFORTS.index),
            "description": "\n".join(dict.fromkeys(finding.description for finding in deciding)),
            "fix": "\n".join(dict.fromkeys(finding.fix for finding in deciding)),
            "labels": tuple(
                dict.fromkeys(label for finding in findings for label in finding.labels)
            ),
            "places": tuple(place for finding in (*deciding, *joined) for place in finding.places),
        }
    )
    is_kept = any(entry.status == "kept" for entry in entries)
    return Entry(merged, "kept" if is_kept else "undecided", tuple(entries), is_whole=False)


def _is_part(finding: Finding, whole: str) -> bool:
    first = finding.places[0]
    return finding.id in (part_id(whole, first.url), part_id(whole, first.id))


def _split(entry: Entry) -> list[Entry]:
    """Into what it was merged from, else by page, else by place."""
    if entry.parts:
        return list(entry.parts)
    finding = entry.finding
    if len(finding.places) == 1:
        raise BadInput("This finding has one place, so there is nothing to split.")
    by_page = len(finding.urls) > 1
    groups: dict[str, list[Place]] = {}
    for place in finding.places:
        groups.setdefault(place.url if by_page else place.id, []).append(place)
    parts = []
    for key, places in groups.items():
        where = places[0].route if by_page else places[0].selector.rpartition(" > ")[2]
        update = {"id": part_id(finding.id, key), "title": f"{finding.title} ({where})"}
        part = finding.with_places(tuple(places)).model_copy(update=update)
        parts.append(Entry(part, entry.status, is_whole=False))
    return parts
