"""A session's fixes: choosing findings, verifying patches, and publishing them."""

import asyncio
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count as counting
from pathlib import Path

from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.fixes import descriptions, diffs
from agentic_evals.fixes.commits import Base
from agentic_evals.fixes.descriptions import verdict
from agentic_evals.fixes.destination import name_for, push_first
from agentic_evals.fixes.patches import NO_RULE, NO_WORDS, has_rule, takes_words, unpatched
from agentic_evals.fixes.proposal import Proposer
from agentic_evals.fixes.repository import Repository
from agentic_evals.github import access
from agentic_evals.github.issue import draft
from agentic_evals.llm.model_session import model_for
from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.events import Tell
from agentic_evals.model.findings import Finding, Sighting
from agentic_evals.model.patches import FixDestination, Patch, Proposal
from agentic_evals.model.plan import Plan
from agentic_evals.model.session import Outcome
from agentic_evals.model.spending import ModelChoice
from agentic_evals.model.text import count, one_line
from agentic_evals.planning.config import dismissals_of
from agentic_evals.project import git
from agentic_evals.project.files import write_atomically
from agentic_evals.project.root import Project
from agentic_evals.project.texts import Texts
from agentic_evals.services.decisions import Decisions
from agentic_evals.services.exposure import saw_behind_login
from agentic_evals.services.issues import MAX_ISSUES, connect
from agentic_evals.sources.finder import is_at_hand, source_folder
from agentic_evals.store import trust
from agentic_evals.store.sessions import SessionStore

__all__ = ["NO_RULE", "NO_WORDS", "Changed", "Fixes", "has_rule", "verdict", "wanted"]

_MAX_WORDS_LENGTH = 300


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
        """The undecided findings that a rule may fix. Prettier is not imposed on a project."""
        undecided = self.decisions.triage.with_status("undecided")
        unasked = ("prettier/format", "advice")
        return [f for f in undecided if has_rule(f) and (f.rule, f.verdict) != unasked]

    def suggested(self) -> list[Finding]:
        """The kept findings, else those that a rule may fix and the P0 and P1 violations."""
        triage = self.decisions.triage
        undecided = triage.with_status("undecided")
        urgent = [
            finding for finding in undecided if finding.reaches("P1") and not has_rule(finding)
        ]
        ids = {finding.id for finding in (*self.fixable(), *urgent[:MAX_ISSUES])}
        return triage.with_status("kept") or [finding for finding in undecided if finding.id in ids]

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

    def give_words(self, words: Mapping[str, str]) -> list[Finding]:
        """By the id of a finding or of a place. Returns the findings that they are for."""
        triage, given, findings = self.decisions.triage, {}, []
        standing = triage.with_status("undecided", "kept", "later")
        for name, said in words.items():
            holding = (f for f in standing if any(place.id == name for place in f.places))
            of_place = next(holding, None) if name.startswith("P-") else None
            finding = of_place or triage.find(name).finding
            if not takes_words(finding):
                raise BadInput(f'The fix of "{finding.title}" takes no words.', "Leave them out.")
            if len(said) > _MAX_WORDS_LENGTH:
                raise BadInput(
                    f"The words for {name} have over {_MAX_WORDS_LENGTH} characters.",
                    "Say it in fewer.",
                )
            given[name if of_place else finding.id] = one_line(said).strip()
            findings.append(finding)
        self.store.update(words=self.store.read().words | given)
        return findings

    def last(self, ids: Collection[str]) -> Proposal | None:
        found = self.store.proposal()
        return (
            found if found and {patch.finding_id for patch in found.patches} == set(ids) else None
        )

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
        ids = [patch.finding_id for patch in proposal.patches]
        chosen = [patch for patch in proposal.patches if patch.finding_id in wanted and patch.files]
        if _changes(chosen) == _changes(proposal.included) and await self.stored(ids) == proposal:
            return proposal
        unverified = {patch.finding_id for patch in chosen if patch.standing == "unverified"}
        again = await self._proposed(ids, tell, wanted, unverified)
        earlier = {p.finding_id: p for p in proposal.patches if p.files and p not in chosen}
        patches = tuple(
            patch if patch.finding_id in again.checked else earlier.get(patch.finding_id, patch)
            for patch in again.patches
        )
        self.store.save_proposal(again := again.model_copy(update={"patches": patches}))
        if _changes(again.included) != _changes(chosen):
            raise Changed("The fixes changed when they were checked again.", "Look at them again.")
        return again

    def state(self) -> str:
        """Of the files and settings that patches are checked against."""
        return self._proposer().state

    async def confirm(self, proposal: Proposal, tell: Tell) -> tuple[Outcome, ...]:
        """Publish what is chosen of a proposal, once that has been checked as a whole."""
        if not (ids := {patch.finding_id for patch in self.chosen(proposal) if patch.files}):
            raise BadInput("There is no fix to publish.", "Go back, and choose another action.")
        proposal = await self.settle(proposal, ids, tell)
        tell("Publishing")
        self.store.save_proposal(proposal, "confirmed")
        return await asyncio.to_thread(self.publish, proposal)

    def publish(self, proposal: Proposal) -> tuple[Outcome, ...]:
        """To the session's destination."""
        route = self.destination(proposal, self.store.read().destination)
        return tuple(self.send(proposal, route))

    def destination(
        self,
        proposal: Proposal,
        named: str,
        taken: Sequence[Patch] | None = None,
        asks_github: bool = True,
    ) -> FixDestination:
        """For the patches that are taken, else for those that were checked together."""
        patches, repository = proposal.included if taken is None else taken, self.repository
        name = name_for([patch for patch in patches if patch.files], proposal.formatted)
        if not repository:
            return FixDestination("file", f"agentic-evals-fix-{name}.patch")
        usual = f"agentic-evals/fix-{name}"
        # A branch that starts elsewhere, or that someone has added to, is not what was checked.
        names = (usual if number == 1 else f"{usual}-{number}" for number in counting(1))
        is_usable = (
            each
            for each in names
            if not repository.has_branch(each)
            or descriptions.are_ours(repository.messages_on(each))
        )
        route = FixDestination("branch", next(is_usable), usual)
        if not repository.remote:
            return replace(route, note="The repository has no remote.")
        if not named:
            return replace(route, note="No GitHub repository is named for a pull request.")
        if not access.token():
            return replace(route, note="A pull request needs GITHUB_TOKEN, or gh auth login.")
        base = git.branch(self.project.folder)
        base = base if base and repository.has_branch(base) else None
        owner = (access.repository_of(self.project.remote) or named).partition("/")[0]
        route = FixDestination("pull request", route.name, usual, named, owner, base)
        if asks_github:
            route = self._as_on_github(route, patches)
        if base and not repository.is_pushed(base):
            route = replace(route, note=push_first(base))
        return route

    def send(self, proposal: Proposal, route: FixDestination) -> Iterator[Outcome]:
        """Sending it again makes nothing twice."""
        repository = self.repository
        is_made = repository and repository.has_branch(route.name)
        if not is_made and proposal.state != self.state():
            raise Changed("The project has changed since the fixes were checked.", "Fix again.")
        if not repository:
            yield self._patch_file(proposal, route.name)
            return
        yield self._branch(repository, proposal, route.name)
        if route.kind == "pull request":
            yield self._pull_request(repository, proposal, route)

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
            patches = tuple(unpatched(finding, NO_RULE) for finding in findings)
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
            dismissals=dismissals_of(self.project),
            pool=self.pool or BrowserPool(),
            words=self.store.read().words,
        )

    def _judged(self, findings: Sequence[Finding]) -> list[Sighting]:
        places = [
            place for finding in findings if finding.basis == "judged" for place in finding.places
        ]
        ids, urls = {place.id for place in places}, {place.url for place in places}
        stored = (self.store.page(n) for n, page in enumerate(self.plan.pages) if page.url in urls)
        return [s for result in stored if result for s in result.sightings if s.place.id in ids]

    def _patch_file(self, proposal: Proposal, name: str) -> Outcome:
        base, path = Base(Texts(self.folder), None), self.project.folder / name
        files = {file: data for _, own in base.steps(proposal) for file, data in own.items()}
        write_atomically(path, (diffs.to_apply(n, base.data(n), files[n]) for n in sorted(files)))
        title = f"A patch of {count(len(proposal.included), 'fix')}"
        note = f"Apply it with: patch -p1 < {name}"
        return Outcome(title=title, result="created", link=str(path), note=note)

    def _branch(self, repository: Repository, proposal: Proposal, name: str) -> Outcome:
        title = f"The branch {name}, with {count(len(proposal.included), 'fix')}"
        note = f"Take it with: git merge {name}"
        if repository.has_branch(name):
            return Outcome(title=title, result="skipped", note=f"It exists already. {note}")
        steps = Base(Texts(self.folder), repository).steps(proposal)
        repository.make_branch(
            name, [(descriptions.commit_message(p), own) for p, own in steps if own]
        )
        return Outcome(title=title, result="created", note=note)

    def _pull_request(
        self, repository: Repository, proposal: Proposal, route: FixDestination
    ) -> Outcome:
        from agentic_evals.github.pull_request import open_pull_request

        title = descriptions.title_of(proposal)
        body = descriptions.body_of(proposal, route.issues, self.store.folder.name)
        shown = f"Pull request: {title}"
        is_agreed = route.repository in self.store.read().public
        is_private = not is_agreed and saw_behind_login(self.plan, self.store)
        try:
            url, is_new = open_pull_request(
                repository, route, title, body, access.token() or "", is_private
            )
        except Problem as problem:
            return Outcome(title=shown, result="failed", note=str(problem))
        if is_new:
            return Outcome(title=shown, result="created", link=url)
        return Outcome(title=shown, result="skipped", link=url, note="It was opened before.")

    def _as_on_github(self, route: FixDestination, patches: Sequence[Patch]) -> FixDestination:
        """With the open issues of the patches, and a warning if the repository is public."""
        try:
            tracker = connect(route.repository)
        except Problem as problem:
            return replace(route, note=f"No issue can be linked. {problem}")
        drafts = (
            draft(finding, self.plan, "", self.project.issue_template)
            for finding in self.findings([patch.finding_id for patch in patches])
        )
        filed = {each.finding_id: tracker.find(each) for each in drafts}
        issues = {name: each.number for name, each in filed.items() if each and each.is_open}
        is_exposed = tracker.is_public and saw_behind_login(self.plan, self.store)
        return replace(route, issues=issues, is_exposed=is_exposed)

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
        patch
        for patch in proposal.patches
        if patch.can_go_in and patch.finding_id not in dropped
        if patch.standing == "verified" or patch.finding_id in taken
    ]


def _changes(patches: Sequence[Patch]) -> set[object]:
    return {
        (p.finding_id, p.standing, p.formats, *((s.file, s.old, s.new) for s in p.splices))
        for p in patches
        if p.files
    }
