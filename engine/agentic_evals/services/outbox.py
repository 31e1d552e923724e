"""What a session will publish: choosing it, previewing it, and sending it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Finding
from agentic_evals.model.plan import Plan
from agentic_evals.model.report import Report, RunSummary
from agentic_evals.model.session import Action, Outcome, Rewrite, Session
from agentic_evals.project.files import write_atomically
from agentic_evals.project.root import Project
from agentic_evals.publish import access
from agentic_evals.publish.brief import brief
from agentic_evals.publish.issue import Draft, draft
from agentic_evals.publish.markdown_report import markdown_report, plan_of_work
from agentic_evals.services import filing
from agentic_evals.services.decisions import Decisions
from agentic_evals.services.filing import Item, Preview
from agentic_evals.services.gate import gate
from agentic_evals.store.sessions import SessionStore

MOST_ISSUES = 20


class Outbox:
    def __init__(
        self,
        project: Project,
        store: SessionStore,
        plan: Plan,
        report: Report,
        decisions: Decisions,
    ) -> None:
        self._project = project
        self._store = store
        self._plan = plan
        self._report = report
        self._decisions = decisions

    def kept(self) -> list[Finding]:
        return self._decisions.triage.with_status("kept")

    def urgent(self) -> list[Finding]:
        """The P0 and P1 violations on which nobody has decided."""
        undecided = self._decisions.triage.with_status("undecided")
        return [finding for finding in undecided if finding.reaches("P1")]

    def suggested(self) -> list[Finding]:
        return self.kept() or self.urgent()

    def usual_destination(self, action: Action) -> str:
        session = self._store.read()
        if action == "actionize":
            return self._unused_file("agentic-evals-plan").name
        if session.action == "issues":
            return session.destination
        # The demo's faults do not belong in the tracker of whatever project it is run from.
        return "" if self._plan.options.demo else access.repository_of(self._project.remote) or ""

    def fill(self, action: Action, destination: str, ids: Sequence[str]) -> None:
        chosen = tuple(self._decisions.triage.find(name).finding.id for name in ids)
        if not chosen:
            raise BadInput("No finding is chosen.", "Choose at least one.")
        if action == "issues":
            destination = access.repository_named(destination)
        else:
            destination = str(self._new_file(destination))
        self._store.update(action=action, destination=destination, chosen=chosen, dropped=())

    def preview(self, known: Preview | None = None) -> Preview:
        """What the outbox holds. Pass an earlier preview to reuse what the tracker told it."""
        session = self._store.read()
        action = session.action or "issues"
        filed = {item.draft.finding_id: item.existing for item in known.items} if known else {}
        items = tuple(
            Item(
                self._draft(finding, action, session),
                filed.get(finding.id),
                finding.id in session.dropped,
            )
            for finding in self._findings(session.chosen)
        )
        preview = Preview(action, session.destination, items, known.obstacle if known else None)
        return preview if known or action == "actionize" else filing.checked(preview)

    def preview_issues(self, findings: Sequence[Finding], repository: str) -> Preview:
        """A preview that leaves the session as it is, for the headless command."""
        session = self._store.read()
        items = {finding.id: Item(self._draft(finding, "issues", session)) for finding in findings}
        name = access.repository_named(repository)
        return filing.checked(Preview("issues", name, tuple(items.values())))

    def toggle_dropped(self, finding_id: str) -> None:
        self._store.update(dropped=tuple(set(self._store.read().dropped) ^ {finding_id}))

    def rewrite(self, finding_id: str, rewrite: Rewrite) -> None:
        rewrites = self._store.read().rewrites
        earlier = rewrites.get(finding_id, Rewrite())
        merged = earlier.model_copy(update=rewrite.model_dump(exclude_none=True))
        self._store.update(rewrites=rewrites | {finding_id: merged})

    def send(self, preview: Preview, progress: Callable[[Outcome], None]) -> list[Outcome]:
        if preview.action == "actionize":
            findings = self._findings([item.draft.finding_id for item in preview.to_make])
            path = self._new_file(preview.destination)
            write_atomically(path, plan_of_work(findings, self._report, self._plan).encode())
            return [Outcome(title="Plan of work", result="created", link=str(path))]
        outcomes = []
        for outcome in filing.file_issues(preview):
            outcomes.append(outcome)
            progress(outcome)
        return outcomes

    def export(self, text: str, suffix: str) -> Path:
        """Write a report to a new file in the project."""
        path = self._unused_file("agentic-evals-report", suffix)
        write_atomically(path, text.encode(errors="replace"))
        return path

    def report(self) -> str:
        """In Markdown, as triage left it."""
        return markdown_report(self._triaged(), self._plan)

    def html(self, runs: Sequence[RunSummary]) -> str:
        from agentic_evals.publish.html.report import html_report

        standing = self._decisions.triage.undismissed(self._report)
        result = gate(self._report, standing, self._plan.options.fail_on)
        verdict = (result.outcome, result.headline)
        return html_report(self._triaged(), self._plan, self._store.folder, runs, verdict)

    def _triaged(self) -> Report:
        triage = self._decisions.triage
        update = {
            "findings": tuple(triage.with_status("kept", "undecided", "later")),
            "dismissed": tuple(triage.with_status("dismissed")),
        }
        return self._report.model_copy(update=update)

    def _draft(self, finding: Finding, action: Action, session: Session) -> Draft:
        issue = draft(finding, self._plan, self._report.run_id)
        if action == "actionize":
            return replace(
                issue, prefix=f"{finding.priority}:", text=brief(finding, self._plan), labels=()
            )
        rewrite = session.rewrites.get(finding.id, Rewrite())
        text = issue.text if rewrite.body is None else rewrite.body
        return replace(issue, subject=rewrite.title or issue.subject, text=text)

    def _findings(self, ids: Sequence[str]) -> list[Finding]:
        entries = self._decisions.triage.entries
        return [entry.finding for name, entry in entries.items() if name in ids]

    def _new_file(self, name: str) -> Path:
        if not name.strip():
            raise BadInput("Which file?", "Type a name such as plan.md.")
        path = self._project.folder / os.path.expanduser(name.strip())  # noqa: PTH111
        if os.path.lexists(path):
            raise BadInput(f"{path} exists already.", "Choose another name.")
        return path

    def _unused_file(self, stem: str, suffix: str = ".md") -> Path:
        names = (f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
        return next(path for name in names if not (path := self._project.folder / name).exists())
