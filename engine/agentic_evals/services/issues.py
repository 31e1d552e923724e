"""What a session will publish: choosing it, previewing it, and sending it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import cast

from agentic_evals.github import access
from agentic_evals.github.issue import Draft, draft
from agentic_evals.github.upkeep import Need, Verb
from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Finding
from agentic_evals.model.plan import Plan
from agentic_evals.model.report import Report, RunSummary
from agentic_evals.model.session import Action, Outcome, Rewrite, Session
from agentic_evals.project.files import write_atomically
from agentic_evals.project.root import Project
from agentic_evals.reports.brief import brief
from agentic_evals.reports.markdown_report import markdown_report, plan_of_work
from agentic_evals.services.decisions import Decisions
from agentic_evals.services.filing import Filing, Item, Preview
from agentic_evals.services.gate import gate
from agentic_evals.store.sessions import SessionStore

MOST_ISSUES = 20


class Issues:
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
        if session.action in ("issues", "fix") and session.destination:
            return session.destination
        # The demo's faults do not belong in the tracker of whatever project it is run from.
        return "" if self._plan.options.demo else access.repository_of(self._project.remote) or ""

    def fill(self, action: Action, destination: str, ids: Sequence[str]) -> None:
        chosen = tuple(self._decisions.triage.find(name).finding.id for name in ids)
        # With none, the issues that were filed before are still kept true.
        if not chosen and action != "issues":
            raise BadInput("No finding is chosen.", "Choose at least one.")
        if action == "actionize":
            destination = str(self._new_file(destination))
        elif action == "issues" or (destination := destination.strip()):
            destination = access.repository_named(destination)
        self._store.update(
            action=action, destination=destination, chosen=chosen, dropped=(), taken=()
        )

    def preview(self, known: Preview | None = None) -> Preview:
        """What the outbox holds. Pass an earlier preview to reuse what the tracker told it."""
        session = self._store.read()
        action, findings = session.action or "issues", self._findings(session.chosen)
        drafts = {}
        if action == "issues" and not known:
            known = self.preview_issues(findings, session.destination, keeps_others=True)
        else:
            drafts = {finding.id: self._draft(finding, action, session) for finding in findings}
            known = known or Preview(action, session.destination, tuple(map(Item, drafts.values())))
        items = (
            replace(
                item,
                draft=drafts.get(item.draft.finding_id, item.draft),
                dropped=item.draft.finding_id in session.dropped,
            )
            for item in known.items
        )
        return replace(known, items=tuple(items))

    def preview_issues(
        self, findings: Sequence[Finding], repository: str, keeps_others: bool = False
    ) -> Preview:
        """A preview that leaves the session at its step. It may keep other issues true too."""
        session, name = self._store.read(), access.repository_named(repository)
        chosen = {finding.id: self._draft(finding, "issues", session) for finding in findings}
        standing = self._decisions.triage.with_status("kept", "undecided", "later")
        others = (
            self._draft(each, "issues", session) for each in standing if each.id not in chosen
        )
        preview = self._filing.preview(
            name, list(chosen.values()), others if keeps_others else None
        )
        verbs = {item.draft.finding_id: item.need.verb for item in preview.items}
        self._store.update(previewed=session.previewed | {name: verbs})
        return preview

    def as_agreed(self, look: Callable[[], Preview]) -> Preview:
        """A new look at the tracker, without anything that the last preview did not show."""
        agreed, preview = self._store.read().previewed, look()
        if preview.action != "issues" or (verbs := agreed.get(preview.destination)) is None:
            return preview
        self._store.update(previewed=agreed)
        unseen = Need("skip", "it was not in the preview; look again")
        items = (
            replace(item, need=unseen)
            if item.will_be_made and verbs.get(item.draft.finding_id) != item.need.verb
            else item
            for item in preview.items
        )
        return replace(preview, items=tuple(items))

    @cached_property
    def _filing(self) -> Filing:
        return Filing(self._project, self._store, self._plan)

    def agree_to_publish(self, preview: Preview) -> None:
        """Only the user's own answer to its exposure may lead here."""
        self._store.update(public=tuple({*self._store.read().public, preview.destination}))

    def last_preview(self) -> Preview | None:
        """As it was shown, with no new look at the tracker."""
        session = self._store.read()
        if session.action == "actionize":
            return self.preview()
        if (verbs := session.previewed.get(session.destination)) is None:
            return None
        drafts = {
            each.id: self._draft(each, "issues", session) for each in self._findings([*verbs])
        }
        items = (
            Item(
                drafts.get(name) or Draft(name, "", name, ""),
                None,
                Need(cast(Verb, verb)),
                name in session.dropped,
            )
            for name, verb in verbs.items()
        )
        return Preview("issues", session.destination, tuple(items))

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
        for outcome in self._filing.send(preview, self._store.read().public):
            outcomes.append(outcome)
            progress(outcome)
        return outcomes

    def send_again(self) -> tuple[Outcome, ...]:
        """The session's outcomes, after another try at those that failed."""
        earlier = self._store.read().outcomes
        failed = {outcome.finding_id for outcome in earlier if outcome.result == "failed"}
        preview = self.as_agreed(self.preview)
        items = tuple(item for item in preview.items if item.draft.finding_id in failed)
        sent = self.send(replace(preview, items=items), lambda _: None)
        needless = {"result": "skipped", "note": "nothing is left to do"}
        lost = (each for each in earlier if each.result == "failed" and not preview.obstacle)
        again = {outcome.finding_id: outcome.model_copy(update=needless) for outcome in lost}
        again |= {outcome.finding_id: outcome for outcome in sent}
        return tuple(again.get(outcome.finding_id, outcome) for outcome in earlier)

    def export(self, text: str, suffix: str) -> Path:
        """Write a report to a new file in the project."""
        path = self._unused_file("agentic-evals-report", suffix)
        write_atomically(path, text.encode(errors="replace"))
        return path

    def report(self) -> str:
        """In Markdown, as triage left it."""
        return markdown_report(self._triaged(), self._plan)

    def html(self, runs: Sequence[RunSummary]) -> str:
        from agentic_evals.reports.html.report import html_report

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
        if action == "actionize":
            return Draft(
                finding.id, f"{finding.priority}:", finding.title, brief(finding, self._plan)
            )
        issue = draft(finding, self._plan, self._report.run_id, self._project.issue_template)
        rewrite = session.rewrites.get(finding.id, Rewrite())
        text = issue.text if rewrite.body is None else rewrite.body
        subject = rewrite.title or issue.subject
        rewritten = {"title": subject != issue.subject, "text": text != issue.text}
        own = frozenset(name for name, is_so in rewritten.items() if is_so)
        return self._filing.recorded(
            replace(issue, subject=subject, text=text, rewritten=own), finding
        )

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
