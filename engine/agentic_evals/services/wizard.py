"""The wizard's state machine, which every front end drives: Plan, Approve, Run and on to Done."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from agentic_evals.app.access import Reach, reaching
from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.changes.changed_files import present_stamp
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.findings.audit import with_answers
from agentic_evals.findings.baseline import baseline_for
from agentic_evals.findings.triage import Triage
from agentic_evals.model.access import Given
from agentic_evals.model.code import Code
from agentic_evals.model.errors import BadInput, IsSitemap, Problem
from agentic_evals.model.events import Listener, PagesChanged, Tell
from agentic_evals.model.patches import Proposal
from agentic_evals.model.plan import Listing, Options, Page, Plan
from agentic_evals.model.report import PageResult, Report
from agentic_evals.model.session import Action, Decision, Outcome, Session, Step
from agentic_evals.model.spending import ModelChoice
from agentic_evals.model.verification import Verification
from agentic_evals.planning.config import dismissals_of, reconfigured
from agentic_evals.planning.planner import make_plan
from agentic_evals.project import audit_file, dismissals, git
from agentic_evals.project.library import Library
from agentic_evals.project.root import Project
from agentic_evals.review.controls import Controls
from agentic_evals.services import exposure, page_editing
from agentic_evals.services.decisions import Decisions
from agentic_evals.store import trust
from agentic_evals.store.history import HistoryStore
from agentic_evals.store.home import app_folder
from agentic_evals.store.pruning import prune
from agentic_evals.store.sessions import SessionStore

# What runs or publishes is imported when it is asked for, so that Plan does not wait for it.
if TYPE_CHECKING:
    from agentic_evals.changes.reference import Reference
    from agentic_evals.judging.questions import Opinion
    from agentic_evals.review.run import Run
    from agentic_evals.services.caller_judging import CallerJudging
    from agentic_evals.services.fixes import Fixes
    from agentic_evals.services.issues import Issues, Preview
    from agentic_evals.services.plan_summary import PlanSummary

__all__ = ["BrowserPool", "Command", "OutOfOrder", "Part", "Reach", "Wizard"]

Part = TypeVar("Part")
Command = Literal[
    "prepare",
    "approve",
    "run",
    "judge",
    "decide",
    "finish_triage",
    "choose_action",
    "finish_without_action",
    "confirm",
    "retry",
]


class _StepRules(NamedTuple):
    commands: tuple[Command, ...]
    back: Step | None = None


class _Earlier(NamedTuple):
    """The wizard whose plan is run again."""

    wizard: Wizard
    keeps_pages: bool
    repeats: Collection[str]


_STEPS: dict[Step, _StepRules] = {
    "plan": _StepRules(("prepare",)),
    "approve": _StepRules(("approve",), back="plan"),
    "run": _StepRules(("run", "judge")),
    "deliberate": _StepRules(("decide", "finish_triage", "choose_action")),
    "act": _StepRules(("decide", "choose_action", "finish_without_action"), back="deliberate"),
    "confirm": _StepRules(("choose_action", "confirm"), back="act"),
    "done": _StepRules(("choose_action", "retry"), back="act"),
}
_DISCOVERY_OPTIONS = ("crawl", "max_pages", "signed_out")


class OutOfOrder(Problem):
    """A command, or a request for a part of the session, at a step that does not have it."""


def _steering(project: Project) -> tuple[object, ...]:
    """The settings that decide which pages a crawl finds."""
    config = project.config
    return config.crawl, config.requests, config.dismiss, config.login, config.ready


class Wizard:
    def __init__(
        self, project: Project, headless: bool = False, pool: BrowserPool | None = None
    ) -> None:
        self.project = project
        self._planned_in = project
        """With the config that the plan was made from."""
        self.step: Step = "plan"
        self._headless = headless
        self.pool = pool
        self._app_folder = app_folder(project.app)
        self._controls = Controls()
        self._confined = False
        self._plan: Plan | None = None
        self._store: SessionStore | None = None
        self._earlier: _Earlier | None = None
        self._as_stored: Report | None = None
        self._report: Report | None = None
        self._decisions: Decisions | None = None
        self._issues: Issues | None = None
        self._reference: Reference | None = None

    @classmethod
    def resume(
        cls,
        project: Project,
        session_id: str,
        pool: BrowserPool | None = None,
        given: Given | None = None,
    ) -> Wizard:
        wizard = cls(project, pool=pool)
        wizard._store = SessionStore(wizard._app_folder, session_id)
        session = wizard._store.read()
        wizard._headless = session.headless
        wizard._confined = True
        wizard._plan = session.plan.with_options(given=given or Given())
        wizard.project = replace(project, found_server=session.plan.options.found_server)
        report = wizard._store.report() if session.has_run else None
        wizard.step = "run" if session.has_run and not report else session.step
        if report:
            wizard._open(report)
        return wizard

    @property
    def commands(self) -> tuple[Command, ...]:
        """What may be done now. The calling agent can judge only once every page is measured."""
        commands = _STEPS[self.step].commands
        if "judge" in commands and not (self.plan.caller_judges and self.is_measured):
            return tuple(command for command in commands if command != "judge")
        return commands

    @property
    def plan(self) -> Plan:
        return self._reached(self._plan)

    @property
    def session(self) -> Session:
        return self._reached(self._store).read()

    @property
    def folder(self) -> Path:
        """Where the session's evidence lies."""
        return self._reached(self._store).folder

    @property
    def verification_folder(self) -> Path:
        """Where the evidence of the latest verification lies."""
        return self._reached(self._store).verification_folder

    @property
    def report(self) -> Report:
        return self._reached(self._report)

    @property
    def decisions(self) -> Decisions:
        return self._reached(self._decisions)

    @property
    def issues(self) -> Issues:
        from agentic_evals.services.issues import Issues

        store = self._reached(self._store)
        self._issues = self._issues or Issues(
            self.project, store, self.plan, self.report, self.decisions
        )
        return self._issues

    @property
    def library(self) -> Library:
        """Read afresh each time, since its files may have been edited."""
        return Library(self.project.folder)

    @property
    def summary(self) -> PlanSummary:
        from agentic_evals.services.plan_summary import summary

        return summary(self.plan, self.catalogue, self.library)

    @property
    def catalogue(self) -> Catalogue:
        """Read afresh each time, so that code which has changed is no longer trusted."""
        return Catalogue.for_plan(self.plan, self.project)

    @property
    def untrusted(self) -> list[Code]:
        known = trust.trusted(self.project.folder) | self.plan.options.trusted
        return [code for code in self.plan.code if code.digest not in known]

    @property
    def untrusted_to_find_pages(self) -> list[Code]:
        # A server that was found is running by now, so only a fix's copy of it needs trust.
        kinds = ("login", "flow") if self.plan.options.found_server else ("server", "login", "flow")
        return [code for code in self.untrusted if code.kind in kinds]

    @property
    def is_measured(self) -> bool:
        store = self._reached(self._store)
        return all(store.page(number) for number in range(len(self.plan.parts)))

    def results(self) -> list[PageResult]:
        return list(self._reached(self._store).results(self.plan))

    @property
    def caller_judging(self) -> CallerJudging:
        from agentic_evals.services.caller_judging import CallerJudging

        store, history = self._reached(self._store), HistoryStore(self._app_folder)
        return CallerJudging(self.plan, self.catalogue, store, history, self.library, self.reaching)

    @property
    def fixes(self) -> Fixes:
        from agentic_evals.services.fixes import Fixes

        store, plan = self._reached(self._store), self.plan
        return Fixes(self.project, store, plan, self.decisions, plan.model, self.pool)

    @property
    def triaged(self) -> Report:
        """The report as the decisions leave it."""
        triage = self.decisions.triage
        update = {
            "findings": tuple(triage.with_status("kept", "undecided", "later")),
            "dismissed": tuple(triage.with_status("dismissed")),
        }
        return self.report.model_copy(update=update)

    def take_answers(self) -> None:
        """After a person has answered a question of the audit."""
        self._open(self._reached(self._as_stored))

    def decisions_by(self, name: str) -> Decisions:
        return Decisions(self.project, self._reached(self._store), self.report, name)

    @property
    def is_cancelled(self) -> bool:
        return self._controls.cancelled.is_set()

    def prepare(
        self,
        options: Options,
        confined: bool = False,
        caller_judges: bool = False,
        listing: Listing | None = None,
    ) -> None:
        """Plan to Approve. Nothing is stored yet."""
        self._expect("prepare")
        self._confined = confined
        self.project = replace(self.project, found_server=options.found_server)
        plan = self._planned(options, listing)
        dismissals.read(self.project.dismissed_file)
        audit_file.read(self.project.audit_file)
        baseline_for(plan, self.project)
        if caller_judges and not plan.model:
            self.library.check()
            plan = plan.model_copy(update={"caller_judges": True})
        self._plan, self.step = plan, "approve"

    def reaching(self, listener: Listener = lambda _: None) -> AbstractAsyncContextManager[Reach]:
        """Start the app and sign in. Pass what it gives to several steps, to do that only once."""
        plan = self.plan.model_copy(update={"pages": self.plan.every_page})
        return reaching(plan, self.project, self.pool, listener, self._controls.cancelled)

    async def find_pages(
        self, tell: Callable[[int, str], None] = lambda *_: None, reach: Reach | None = None
    ) -> None:
        """Read the sitemaps and make the crawl, if the plan waits for that."""
        if not self.plan.is_listed:
            from agentic_evals.planning.discovery.discover import find_pages, find_pages_again

            known = await asyncio.to_thread(self._as_crawled_before)
            async with nullcontext(reach) if reach else self.reaching() as reach:
                if known:
                    listing = await find_pages_again(known, self.project, reach)
                else:
                    listing = await find_pages(self.plan, self.project, reach, tell)
            earlier = self._earlier and self._earlier.wizard.plan
            if earlier and earlier.options.targets == self.plan.options.targets:
                listing = page_editing.edited_again(listing, earlier.page_edits)
            await asyncio.to_thread(self.amend, listing=listing)

    def hold(self) -> None:
        """Store the plan, so that it can be approved by a later call or in another window."""
        self._expect("approve")
        folder = str(self.project.folder)
        session = Session.begun(self.plan, "approve", headless=self._headless, project=folder)
        store = SessionStore(self._app_folder, session.id)
        store.create(session)
        self._store = store

    def amend(
        self, add: Sequence[str] = (), remove: Sequence[str] = (), listing: Listing | None = None
    ) -> None:
        """Make the plan again, with other evals or pages, or with what has been trusted since."""
        self._expect("approve")
        old, is_held = self.plan.options, bool(self._store)
        preset = old.preset or (None if old.evals else self.plan.preset)
        changes = {"preset": preset, "evals": (*old.evals, *add), "skip": (*old.skip, *remove)}
        plan = self._planned(old.model_copy(update=changes), listing or self.plan.listing)
        # A plan that is held was priced when it was made.
        model = self.plan.model if is_held else plan.model
        kept = {"model": model, "caller_judges": self.plan.caller_judges}
        self._plan = plan.model_copy(update=kept)
        self._move("approve", plan=self._plan)

    def follow_config(self, flags: Collection[str] = ()) -> bool:
        """Make the plan again for the same pages, if the config was edited. Says whether it was."""
        self._expect("approve")
        self._read_config()
        if self.project.config == self._planned_in.config:
            return False
        kept = (*flags, "targets", "crawl")
        options = reconfigured(self.plan.options, self._planned_in, self.project, kept)
        self._plan = self.plan.model_copy(update={"options": options})
        self.amend()
        self._planned_in = self.project
        return True

    def grant_trust(self, only: Sequence[Code] = ()) -> None:
        """To the code as the plan shows it. Only a person's own command may lead here."""
        trust.grant(self.project.folder, (code.digest for code in only or self.untrusted))
        self.amend()

    def approve(self) -> None:
        self._expect("approve")
        if not self.plan.is_listed:
            raise OutOfOrder("Its pages are yet to be found.")
        if not self._store:
            self.hold()
        folder = self.project.folder
        stamp = "" if self.plan.options.demo else present_stamp(self.project)
        if earlier := self._earlier:
            store, then = self._reached(self._store), self._reached(earlier.wizard._store)
            store.inherit(then, earlier.wizard._decisions_to_carry())
            if earlier.keeps_pages:
                store.take_over(then, earlier.repeats)
                stamp = stamp if stamp == then.read().stands_for else ""
        self._move("run", commit=git.commit(folder), branch=git.branch(folder), stands_for=stamp)

    async def measure(self, listener: Listener) -> None:
        """Review the pages and stay at Run, for the calling agent to judge them."""
        async with self._run(listener) as run:
            await run.measure()

    async def run(self, listener: Listener, reach: Reach | None = None) -> Report:
        """Run to Deliberate, carrying on from whatever an interrupted run left."""
        try:
            async with self._run(listener, reach) as run:
                self._open(await run.complete())
                self._move("deliberate", closed=not self.report.has_results)
        except IsSitemap as found:
            await self._unfold(found.url, reach)
            return await self.run(listener, reach)
        self._close_earlier()
        await asyncio.to_thread(prune, self._app_folder)
        return self.report

    def _decisions_to_carry(self) -> list[Decision]:
        """A run that never ended has only those that were carried into it."""
        store = self._reached(self._store)
        if not self._report:
            return store.decisions()
        return Triage.of(self._report, store.decisions()).for_next_run()

    def _close_earlier(self) -> None:
        """It stays on offer for as long as it has findings or decisions that this run lacks."""
        earlier, self._earlier = self._earlier, None
        falls_short = self.is_cancelled or self.decisions.triage.has_orphans
        if earlier and self.report.has_results and not falls_short:
            self._reached(earlier.wizard._store).update(closed=True)

    async def _unfold(self, sitemap: str, reach: Reach | None) -> None:
        """Start the run again, with the pages that one of its targets turned out to list."""
        self.take_for_list(sitemap)
        self.step = "approve"
        self._reached(self._store).forget_pages()
        await self.find_pages(reach=reach)
        self.approve()

    def take_for_list(self, url: str) -> None:
        """A target is a sitemap or a Storybook, so its pages are yet to be found."""
        pages = (page.model_copy(update={"is_list": page.url == url}) for page in self.plan.pages)
        self._plan = self.plan.model_copy(update={"pages": tuple(pages), "is_listed": False})

    def cancel(self) -> None:
        """End the run early, and keep what is done."""
        self._controls.cancelled.set()

    def skip_agent(self, agent: str) -> None:
        self._controls.skipped[agent].set()

    def finish_triage(self) -> None:
        self._expect("finish_triage")
        self._move("act", chosen=())

    def choose_action(self, action: Action, destination: str, ids: Sequence[str]) -> None:
        self._expect("choose_action")
        if action == "fix":
            self._read_config()
            self.fixes.check_possible()
        self.issues.choose(action, destination, ids)
        self._move("confirm")

    def confirm(self, preview: Preview, progress: Callable[[Outcome], None]) -> None:
        """Make what a preview shows."""
        self._expect("confirm")
        self._move("done", outcomes=tuple(self.issues.send(preview, progress)))

    async def confirm_fixes(self, proposal: Proposal, tell: Tell) -> None:
        """Publish what a proposal shows, once that has been checked as a whole."""
        self._expect("confirm")
        self._move("done", outcomes=await self.fixes.confirm(proposal, tell))

    def agree_to_publish(self, repository: str) -> None:
        """What the run saw behind a login may go to that repository, although it is public."""
        exposure.agree_to_publish(self._reached(self._store), repository)

    def retry(self) -> tuple[Outcome, ...]:
        """Send again what was confirmed and failed."""
        self._expect("retry")
        if self.session.action == "fix":
            proposal = self._reached(self._reached(self._store).proposal("confirmed"))
            outcomes = self.fixes.publish(proposal)
        else:
            outcomes = self.issues.send_again()
        self._move("done", outcomes=outcomes)
        return outcomes

    def again(
        self,
        keeps_pages: bool = False,
        typed: Options | None = None,
        *,
        flags: Collection[str] = (),
        repeats: Collection[str] = (),
        finds_pages: bool = False,
    ) -> Wizard:
        """A wizard for the same plan, at Approve, or this one if its run never ended.

        If it keeps pages, it reviews only those that this run left unfinished, and those that it
        repeats. The config is read again, and overrides every option but those that flags set.
        What a person has decided by the time it is approved goes with it.
        """
        before, project = self._planned_in, self._planned_in.reread()
        if self.step == "run" and not keeps_pages and project.config == before.config:
            self._controls = Controls()
            return self
        options = reconfigured(self.plan.options, before, project, flags)
        wizard = Wizard(project, self._headless, self.pool)
        changes = {name: getattr(typed, name) for name in typed.model_fields_set} if typed else {}
        options = options.model_copy(update=changes)
        is_same = all(
            getattr(options, n) == getattr(self.plan.options, n) for n in _DISCOVERY_OPTIONS
        )
        is_same &= options.targets == self.plan.options.targets or "targets" in changes
        if options.crawl:
            is_same &= not finds_pages and _steering(before) == _steering(project)
        wizard.prepare(
            options, listing=self.plan.listing if is_same and not self.plan.page_gaps else None
        )
        wizard._earlier = _Earlier(self, keeps_pages, repeats) if self._store else None
        return wizard

    def asks_no_more_than(self, approved: Wizard) -> bool:
        """Whether approving the other covers this plan's pages, evals, code and spending too."""

        def asked(plan: Plan) -> set[object]:
            spending = (plan.model, plan.options.max_cost, plan.options.max_tokens)
            pages = (page.address for page in plan.every_page)
            return {repr(spending), *pages, *plan.evals, *plan.viewports, *plan.code}

        return asked(self.plan) <= asked(approved.plan)

    def finish_without_action(self) -> None:
        self._expect("finish_without_action")
        self._move("done", action=None, outcomes=())

    def back(self) -> None:
        if not (earlier := _STEPS[self.step].back):
            raise BadInput(f"There is no way back from {self.step.title()}.")
        if self.step == "approve" and self._store:
            self._store.update(closed=True)
            self._store = None
        self._move(earlier)

    async def verify(
        self,
        ids: Sequence[str] = (),
        choice: ModelChoice | None = None,
        trusted: frozenset[str] = frozenset(),
        answers: Mapping[str, Opinion] | None = None,
    ) -> Verification:
        """Check findings on fresh evidence: those named, else the kept, else all that stand."""
        from agentic_evals.services.verify import recheck

        self._read_config()
        store, triage = self._reached(self._store), self.decisions.triage
        findings = triage.findings(ids)
        findings = (
            findings or triage.with_status("kept") or triage.with_status("undecided", "later")
        )
        plan = self.plan.with_options(trusted=self.plan.options.trusted | trusted)
        return await recheck(findings, plan, self.project, store, choice, self.pool, answers or {})

    @asynccontextmanager
    async def _run(self, listener: Listener, reach: Reach | None = None) -> AsyncIterator[Run]:
        from agentic_evals.llm.model_session import model_for
        from agentic_evals.review.run import Run

        self._expect("run")
        store = self._reached(self._store)
        evals, quiet = await asyncio.to_thread(lambda: self.catalogue), dismissals_of(self.project)
        async with AsyncExitStack() as stack:
            stack.enter_context(store.running())
            self._check_stamp()
            stack.callback(self._check_stamp)
            compare = None
            if self.plan.options.since:
                from agentic_evals.changes.branch_review import BranchReview

                reach = reach or await stack.enter_async_context(self.reaching(listener))
                reference = await asyncio.to_thread(self._reference_for, self.plan)
                branch = BranchReview(reference, store, quiet, self._controls, listener)
                await branch.review_reference(self.plan, reach)
                if not store.has_pages():
                    self._plan = await asyncio.to_thread(reference.narrowed, self.plan)
                    self._move("run", plan=self._plan)
                    listener(PagesChanged(self._plan))
                compare = branch.compare
            model = model_for(self.plan.model, self.project, listener, store)
            yield Run(
                session=self.session,
                store=store,
                history=HistoryStore(self._app_folder),
                dismissals=quiet,
                controls=self._controls,
                listener=listener,
                evals=evals,
                library=self.library,
                model=await stack.enter_async_context(model),
                reaching=lambda: nullcontext(reach) if reach else self.reaching(listener),
                baseline=baseline_for(self.plan, self.project),
                follow=self._follow,
                compare=compare,
            )

    def _read_config(self) -> None:
        """A session stays with the app whose history it began in."""
        project, name = self.project.reread(), self.project.config.name
        self.project = replace(project, config=project.config.model_copy(update={"name": name}))

    def _check_stamp(self) -> None:
        """A run during which a file was changed stands for no commit."""
        if (stamp := self.session.stands_for) and stamp != present_stamp(self.project):
            self._reached(self._store).update(stands_for="")

    async def _follow(self, reach: Reach, leads: list[tuple[Page, str]]) -> None:
        from agentic_evals.planning.discovery.discover import find_more_pages

        found = await find_more_pages(self.plan, self.project, reach, leads)
        self._plan = self.plan.with_more(found)
        await asyncio.to_thread(self._reached(self._store).add_pages, self._plan)

    def _planned(self, options: Options, listing: Listing | None) -> Plan:
        is_shown = not (self._headless or self._confined)
        plan = make_plan(options, self.project, self._confined, listing, is_shown)
        reference = self._reference_for(plan) if options.since else None
        return reference.narrowed(plan) if reference and plan.is_listed else plan

    def _reference_for(self, plan: Plan) -> Reference:
        from agentic_evals.changes.reference import Reference

        if not (self._reference and self._reference.suits(plan)):
            self._reference = Reference(plan, self.project)
        return self._reference

    def _as_crawled_before(self) -> Plan | None:
        """With --since, the plan of the earlier commit's crawl, if that spares crawling some."""
        plan = self.plan
        earlier = self._reference_for(plan).crawl if plan.options.since else None
        if not earlier or any(page.is_sitemap for page in plan.pages):
            return None
        pages = {page.identity: page for page in (*earlier.pages, *plan.pages)}
        listing = earlier.model_copy(update={"pages": tuple(pages.values())})
        known = self._planned(plan.options, listing)
        return known if known.left_out else None

    def _move(self, step: Step, **fields: Any) -> None:
        if self._store:
            self._store.update(step=step, **fields)
        self.step = step

    def _expect(self, command: Command) -> None:
        if command not in _STEPS[self.step].commands:
            step = next(step for step, rules in _STEPS.items() if command in rules.commands)
            raise OutOfOrder(f"That belongs to {step.title()}; this is {self.step.title()}.")

    def _open(self, report: Report) -> None:
        self._as_stored = report
        self._report = with_answers(report, audit_file.read(self.project.audit_file))
        self._decisions = Decisions(self.project, self._reached(self._store), self._report)
        self._issues = None

    def _reached(self, part: Part | None) -> Part:
        if part is None:
            raise OutOfOrder(f"That comes after {self.step.title()}.")
        return part
