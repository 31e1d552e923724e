"""A session's fixes: choosing the findings, and having patches proved."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.fixes.patches import NO_RULE, has_rule, unpatched
from agentic_evals.fixes.proposal import Proposer
from agentic_evals.fixes.repository import Repository
from agentic_evals.llm.model_session import model_for
from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.events import Tell
from agentic_evals.model.findings import Finding, Sighting
from agentic_evals.model.patches import Patch, Proposal
from agentic_evals.model.plan import Plan
from agentic_evals.model.spending import ModelChoice
from agentic_evals.planning.config import muted
from agentic_evals.project.root import Project
from agentic_evals.services.decisions import Decisions
from agentic_evals.services.issues import MOST_ISSUES
from agentic_evals.sources.finder import is_at_hand, source_folder
from agentic_evals.store import trust
from agentic_evals.store.sessions import SessionStore


class Changed(Problem):
    """What would be published is no longer what was previewed."""


@dataclass(frozen=True)
class Fixes:
    project: Project
    store: SessionStore
    plan: Plan
    decisions: Decisions
    model: ModelChoice | None
    pool: BrowserPool | None = None
    has_own_cap: bool = False
    """Otherwise the model has what is left of the cap that was approved for the run."""

    @property
    def is_possible(self) -> bool:
        has_pages = any(map(is_at_hand, self.plan.pages))
        return bool(source_folder(self.plan, self.project) and (has_pages or self.plan.on_files))

    def check_possible(self) -> None:
        if not self.is_possible:
            raise BadInput(
                f"The source of {self.plan.label} is not in this project, {self.project.folder}.",
                "Review its folder or its dev server from within its project.",
            )

    def can_patch(self, ids: Sequence[str]) -> bool:
        return self.is_possible and bool(self.model or any(map(has_rule, self.findings(ids))))

    def fixable(self) -> list[Finding]:
        """The undecided findings that a rule may mend. Prettier is not imposed on a project."""
        undecided = self.decisions.triage.with_status("undecided")
        unasked = ("prettier/format", "advice")
        return [f for f in undecided if has_rule(f) and (f.rule, f.verdict) != unasked]

    def suggested(self) -> list[Finding]:
        """The kept findings, else those that a rule may mend and the P0 and P1 violations."""
        triage = self.decisions.triage
        undecided = triage.with_status("undecided")
        urgent = [each for each in undecided if each.reaches("P1") and not has_rule(each)]
        ids = {each.id for each in (*self.fixable(), *urgent[:MOST_ISSUES])}
        return triage.with_status("kept") or [each for each in undecided if each.id in ids]

    def chosen(self, proposal: Proposal) -> list[Patch]:
        session = self.store.read()
        return wanted(proposal, session.dropped, session.taken)

    def turn(self, patch: Patch, is_in: bool) -> None:
        session, own = self.store.read(), {patch.finding_id}
        dropped, taken = set(session.dropped) - own, set(session.taken) - own
        if not is_in:
            dropped |= own
        elif patch.standing == "unverified":
            taken |= own
        self.store.update(dropped=tuple(dropped), taken=tuple(taken))

    def last(self, ids: Collection[str]) -> Proposal | None:
        found = self.store.proposal()
        return found if found and {each.finding_id for each in found.patches} == set(ids) else None

    async def stored(self, ids: Collection[str]) -> Proposal | None:
        """The last proposal, if it is for the same findings, model and files."""
        found, model = self.last(ids), self.model.name if self.model else None
        if not found:
            return None
        state = await asyncio.to_thread(self.state)
        return found if (found.model, found.state) == (model, state) else None

    async def propose(self, ids: Sequence[str], tell: Tell) -> Proposal:
        proposal = await self._proposed(ids, tell)
        self.store.save_proposal(proposal)
        return proposal

    async def settle(self, proposal: Proposal, wanted: Collection[str], tell: Tell) -> Proposal:
        """Exactly those patches, checked together on the files as they are. Raises Changed."""
        ids = [each.finding_id for each in proposal.patches]
        chosen = [each for each in proposal.patches if each.finding_id in wanted and each.files]
        if _changes(chosen) == _changes(proposal.included) and await self.stored(ids) == proposal:
            return proposal
        unverified = {each.finding_id for each in chosen if each.standing == "unverified"}
        again = await self._proposed(ids, tell, wanted, unverified)
        earlier = {p.finding_id: p for p in proposal.patches if p.files and p not in chosen}
        patches = tuple(
            each if each.finding_id in again.checked else earlier.get(each.finding_id, each)
            for each in again.patches
        )
        self.store.save_proposal(again := again.model_copy(update={"patches": patches}))
        if _changes(again.included) != _changes(chosen):
            raise Changed("Checked again, the fixes came out otherwise.", "Look at them again.")
        return again

    def state(self) -> str:
        """Of the files and settings that patches are checked against."""
        return self._proposer().state

    async def _proposed(
        self,
        ids: Sequence[str],
        tell: Tell,
        only: Collection[str] | None = None,
        unverified: Collection[str] = (),
    ) -> Proposal:
        self.check_possible()
        findings = self.findings(ids)
        if not self.can_patch(ids):
            patches = tuple(unpatched(each, NO_RULE) for each in findings)
            return Proposal(state=self.state(), patches=patches)
        async with AsyncExitStack() as stack:
            proposer = replace(self._proposer(), judged=self._judged(findings), tell=tell)
            if not self.pool:
                stack.push_async_callback(proposer.pool.close)
            paying = model_for(
                self.model, self.project, store=None if self.has_own_cap else self.store
            )
            model = await stack.enter_async_context(paying)
            return await replace(proposer, model=model).propose(findings, only, unverified)

    def _proposer(self) -> Proposer:
        trusted = trust.trusted(self.project.folder) | self.plan.options.trusted
        return Proposer(
            project=self.project,
            folder=self.folder,
            repository=self.repository,
            plan=self.plan.with_options(trusted=trusted),
            evidence=self.store.folder,
            dismissals=muted(self.project),
            pool=self.pool or BrowserPool(),
        )

    def _judged(self, findings: Sequence[Finding]) -> list[Sighting]:
        places = [place for each in findings if each.basis == "judged" for place in each.places]
        ids, urls = {place.id for place in places}, {place.url for place in places}
        stored = (self.store.page(n) for n, page in enumerate(self.plan.pages) if page.url in urls)
        return [s for result in stored if result for s in result.sightings if s.place.id in ids]

    def findings(self, ids: Sequence[str]) -> list[Finding]:
        entries = self.decisions.triage.entries
        return [entry.finding for name, entry in entries.items() if name in ids]

    @cached_property
    def folder(self) -> Path:
        return (source_folder(self.plan, self.project) or self.project.folder).resolve()

    @cached_property
    def repository(self) -> Repository | None:
        """The demo's fixes do not belong in the repository that it is run from."""
        return None if self.plan.options.demo else Repository.around(self.folder)


def wanted(proposal: Proposal, dropped: Collection[str], taken: Collection[str]) -> list[Patch]:
    """The verified patches that are not dropped, and the unverified ones that are taken."""
    return [
        each
        for each in proposal.patches
        if each.can_go_in and each.finding_id not in dropped
        if each.standing == "verified" or each.finding_id in taken
    ]


def _changes(patches: Sequence[Patch]) -> set[object]:
    return {
        (p.finding_id, p.standing, p.formats, *((s.file, s.old, s.new) for s in p.splices))
        for p in patches
        if p.files
    }
