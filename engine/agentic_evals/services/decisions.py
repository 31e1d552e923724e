"""Making decisions on a session's findings: each is on disk before it is acknowledged."""

from collections.abc import Sequence
from datetime import UTC, datetime

from agentic_evals.findings.triage import Entry, Triage
from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Dismissal
from agentic_evals.model.report import Report
from agentic_evals.model.session import Decision, DecisionKind, Edit
from agentic_evals.model.text import count
from agentic_evals.project import dismissals, git
from agentic_evals.project.root import Project
from agentic_evals.project.targets import DEMO_SITE
from agentic_evals.store.database import locked
from agentic_evals.store.home import lock_for
from agentic_evals.store.sessions import SessionStore


class Decisions:
    """Each command returns a sentence on what it did."""

    def __init__(
        self, project: Project, store: SessionStore, report: Report, by: str | None = None
    ) -> None:
        self._project = project
        self._store = store
        self._report = report
        self._user = by or git.user(project.folder)
        self._log = store.decisions()
        self.triage = Triage.of(report, self._log)

    def keep(self, ids: Sequence[str]) -> str:
        by_rule = [
            entry
            for entry in map(self.triage.find, ids)
            if entry.finding.dismissal and entry.finding.dismissal.rule
        ]
        name = self._name(ids)
        self._record("keep", ids)
        if by_rule:
            return f"Kept {name} for now. A rule in .evals/ dismisses it in later runs."
        return f"Kept {name}."

    def later(self, ids: Sequence[str]) -> str:
        self._record("later", ids)
        return f"Left {self._name(ids)} for later."

    def dismiss(self, ids: Sequence[str], reason: str) -> str:
        if not reason.strip():
            raise BadInput("A dismissal needs a reason.", "Say why, for whoever reads it later.")
        entries = tuple(self._dismissal(self.triage.find(name), reason) for name in ids)
        self._record("dismiss", ids, entries=entries)
        return f"Dismissed {self._name(ids)}. It stays dismissed in later runs."

    def propose_dismissal(self, ids: Sequence[str], reason: str) -> str:
        self._record("propose", ids, reason=reason)
        return f"Proposed to dismiss {self._name(ids)}. It stands until a person does so."

    def edit(self, ids: Sequence[str], edit: Edit, reason: str | None = None) -> str:
        self._record("edit", ids, edit=edit, reason=reason)
        if edit == Edit(priority=edit.priority) and edit.priority:
            return f"Set {self._name(ids)} to {edit.priority}."
        return f"Edited {self._name(ids)}."

    def merge(self, ids: Sequence[str]) -> str:
        self._record("merge", ids)
        return f"Merged {len(ids)} findings into {self._name(ids[:1])}."

    def split(self, finding_id: str) -> str:
        name, before = self._name([finding_id]), len(self.triage.entries)
        self._record("split", [finding_id])
        return f"Split {name} into {len(self.triage.entries) - before + 1}."

    def undo(self) -> str:
        self._record("undo")
        return f"Undid: {self._describe(self.triage.undone[-1])}."

    def redo(self) -> str:
        self._record("redo")
        return f"Redid: {self._describe(self.triage.applied[-1])}."

    def _record(
        self,
        kind: DecisionKind,
        ids: Sequence[str] = (),
        edit: Edit | None = None,
        entries: tuple[Dismissal, ...] = (),
        reason: str | None = None,
    ) -> None:
        with self._store.log() as log:
            if len(log.decisions) != len(self._log):
                self._log = list(log.decisions)
                self.triage = Triage.of(self._report, self._log)
            before = self.triage
            if (kind == "undo" and not before.applied) or (kind == "redo" and not before.undone):
                raise BadInput(f"There is nothing to {kind}.")
            decision = Decision(
                kind=kind,
                findings=tuple(before.find(name).finding.id for name in ids),
                by=self._user,
                at=datetime.now(UTC),
                edit=edit,
                dismissals=entries,
                reason=reason,
            )
            after = before.after(decision, self._report, [*self._log, decision])
            self._write_dismissals(before, after)
            log.append(decision)
        self._log.append(decision)
        self.triage = after

    def _write_dismissals(self, before: Triage, after: Triage) -> None:
        """Before the log is written, so that a file that cannot be changed refuses the decision."""
        old, new = before.dismissals(), after.dismissals()
        if old != new:
            with locked(lock_for(str(self._project.dismissed_file))):
                added = [entry for entry in new if entry not in old]
                dismissals.change(self._project.dismissed_file, added, old.keys() - new.keys())

    def _dismissal(self, entry: Entry, reason: str) -> Dismissal:
        finding = entry.finding
        # Without a cause a finding is a whole rule, and dismissing it must not hide future faults.
        # Nor may dismissing a colour in the demo hide it in the project that the demo is run from.
        covers_cause = entry.is_whole and finding.cause and finding.places[0].site != DEMO_SITE
        return Dismissal(
            finding=finding.id,
            title=finding.title,
            places=() if covers_cause else tuple(sorted({place.id for place in finding.places})),
            reason=reason,
            by=self._user,
            on=f"{datetime.now().astimezone():%Y-%m-%d}",
        )

    def _name(self, ids: Sequence[str]) -> str:
        try:
            is_one = len(ids) == 1
            return (
                f'"{self.triage.find(ids[0]).finding.title}"'
                if is_one
                else count(len(ids), "finding")
            )
        except BadInput:
            return "a finding"

    def _describe(self, decision: Decision) -> str:
        return f"{decision.kind} {self._name(decision.findings)}"
