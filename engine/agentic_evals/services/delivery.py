"""Publishing a session's fixes: as a pull request, a branch or a patch file."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count as counting

from agentic_evals.fixes import descriptions, diffs
from agentic_evals.fixes.commits import Base
from agentic_evals.fixes.destination import name_for, push_first
from agentic_evals.fixes.repository import Repository
from agentic_evals.github import access
from agentic_evals.github.issue import draft
from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.events import Tell
from agentic_evals.model.patches import FixDestination, Patch, Proposal
from agentic_evals.model.session import Outcome
from agentic_evals.model.text import count
from agentic_evals.project import git
from agentic_evals.project.files import write_atomically
from agentic_evals.project.texts import Texts
from agentic_evals.services.filing import connect
from agentic_evals.services.fixes import Changed, Fixes


@dataclass(frozen=True)
class Delivery:
    fixes: Fixes

    async def confirm(self, proposal: Proposal, tell: Tell) -> tuple[Outcome, ...]:
        """Publish what is chosen of a proposal, once that has been checked as a whole."""
        if not (ids := {each.finding_id for each in self.fixes.chosen(proposal) if each.files}):
            raise BadInput("There is no fix to publish.", "Go back, and choose another action.")
        proposal = await self.fixes.settle(proposal, ids, tell)
        tell("Publishing")
        self.fixes.store.save_proposal(proposal, "confirmed")
        return await asyncio.to_thread(self.publish, proposal)

    def publish(self, proposal: Proposal) -> tuple[Outcome, ...]:
        """To the session's destination."""
        route = self.route(proposal, self.fixes.store.read().destination)
        return tuple(self.send(proposal, route))

    def route(
        self,
        proposal: Proposal,
        named: str,
        taken: Sequence[Patch] | None = None,
        links_issues: bool = True,
    ) -> FixDestination:
        """For the patches that are taken, else for those that were checked together."""
        patches, repository = proposal.included if taken is None else taken, self.fixes.repository
        name = name_for([each for each in patches if each.files], proposal.formatted)
        if not repository:
            return FixDestination("file", f"agentic-evals-fix-{name}.patch")
        usual = f"agentic-evals/fix-{name}"
        # A branch that starts elsewhere, or that someone has added to, is not what was checked.
        names = (usual + f"-{number}" * (number > 1) for number in counting(1))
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
        base = git.branch(self.fixes.project.folder)
        base = base if base and repository.has_branch(base) else None
        issues, note = self._issues(patches, named) if links_issues else ({}, "")
        if base and not repository.is_pushed(base):
            note = push_first(base)
        owner = (access.repository_of(self.fixes.project.remote) or named).partition("/")[0]
        return FixDestination("pull request", route.name, usual, named, owner, base, issues, note)

    def send(self, proposal: Proposal, route: FixDestination) -> Iterator[Outcome]:
        """Sending it again makes nothing twice."""
        repository = self.fixes.repository
        is_made = repository and repository.has_branch(route.name)
        if not is_made and proposal.state != self.fixes.state():
            raise Changed("The project has changed since the fixes were checked.", "Fix again.")
        if not repository:
            yield self._patch_file(proposal, route.name)
            return
        yield self._branch(repository, proposal, route.name)
        if route.kind == "pull request":
            yield self._pull_request(repository, proposal, route)

    def _patch_file(self, proposal: Proposal, name: str) -> Outcome:
        base, path = Base(Texts(self.fixes.folder), None), self.fixes.project.folder / name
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
        steps = Base(Texts(self.fixes.folder), repository).steps(proposal)
        repository.make_branch(
            name, [(descriptions.commit_message(p), own) for p, own in steps if own]
        )
        return Outcome(title=title, result="created", note=note)

    def _pull_request(
        self, repository: Repository, proposal: Proposal, route: FixDestination
    ) -> Outcome:
        from agentic_evals.github.pull_request import open_pull_request

        title = descriptions.title_of(proposal)
        body = descriptions.body_of(proposal, route.issues, self.fixes.store.folder.name)
        shown = f"Pull request: {title}"
        try:
            url, is_new = open_pull_request(repository, route, title, body, access.token() or "")
        except Problem as problem:
            return Outcome(title=shown, result="failed", note=str(problem))
        if is_new:
            return Outcome(title=shown, result="created", link=url)
        return Outcome(title=shown, result="skipped", link=url, note="It was opened before.")

    def _issues(self, patches: Sequence[Patch], named: str) -> tuple[dict[str, int], str]:
        try:
            tracker = connect(named)
        except Problem as problem:
            return {}, f"No issue can be linked. {problem}"
        drafts = (
            draft(each, self.fixes.plan, "", self.fixes.project.issue_template)
            for each in self.fixes.findings([each.finding_id for each in patches])
        )
        filed = {each.finding_id: tracker.find(each) for each in drafts}
        return {name: each.number for name, each in filed.items() if each and each.is_open}, ""
