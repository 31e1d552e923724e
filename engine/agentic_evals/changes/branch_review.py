"""What --since adds to a run: the earlier commit's review before it, and the comparison after."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from agentic_evals.app.access import Reach
from agentic_evals.browser.cancellation import until
from agentic_evals.browser.folder_server import serving
from agentic_evals.browser.launch import Browser
from agentic_evals.changes.checkout import review_reference
from agentic_evals.changes.reach import never_shown
from agentic_evals.changes.reference import Reference, Stored
from agentic_evals.changes.visual import VisualComparison
from agentic_evals.findings.baseline import is_proven
from agentic_evals.findings.introduced import compare_with
from agentic_evals.model.baseline import Comparison
from agentic_evals.model.errors import NotReviewed
from agentic_evals.model.events import Listener, PhaseStarted
from agentic_evals.model.findings import Dismissal
from agentic_evals.model.plan import FILES, Page, Plan
from agentic_evals.model.report import unreviewed_lines
from agentic_evals.model.text import some_of
from agentic_evals.review.controls import Controls
from agentic_evals.store.sessions import SessionStore


@dataclass
class BranchReview:
    reference: Reference
    store: SessionStore
    dismissals: Sequence[Dismissal]
    controls: Controls
    listener: Listener

    def __post_init__(self) -> None:
        self._tried: set[Page] = set()
        self._failure = ""

    async def review_reference(self, plan: Plan, reach: Reach) -> None:
        """Whichever of the plan's parts have no stored result at that commit."""
        parts = [page for page in self.reference.lacking(plan) if page not in self._tried]
        self._tried.update(parts)
        if parts and not (self._failure or self.controls.cancelled.is_set()):
            try:
                await review_reference(
                    self.reference, parts, plan, reach.pool, self.controls, self.listener
                )
            except NotReviewed as failure:
                lack = f"{self.reference.name} could not be served, so nothing shows what is new."
                self._failure = f"{lack} {failure}"

    async def compare(self, plan: Plan, reach: Reach) -> Comparison:
        """Once every part of the plan has its result."""
        await self.review_reference(plan, reach)
        self.listener(PhaseStarted("compare"))
        reference = self.reference
        compared = await asyncio.to_thread(
            compare_with,
            reference.name,
            reference.results,
            reference.result_like,
            self.store.results(plan),
            self.dismissals,
        )
        notes = list(compared.notes)
        gaps = list(filter(None, [self._failure]))
        missed = (reference.of(page) for page in plan.pages if not reference.result_like(page))
        outcomes = [stored.result.outcome for stored in missed if stored and not stored.is_final]
        is_blind = not any(map(reference.result_like, plan.pages)) and any(
            is_proven(seen) for result in self.store.results(plan) for seen in result.sightings
        )
        # A branch may well mend one page that was broken, but not a lost login.
        is_gap = is_blind or any(outcome.needs_login for outcome in outcomes)
        lines = (f"On {reference.name}, {line}" for line in unreviewed_lines(outcomes))
        (gaps if is_gap else notes).extend(lines)
        if added := some_of(page.url for page in plan.pages if not reference.result_like(page)):
            notes.append(
                f"No review of {reference.name} has {added}, so only the faults that other pages "
                "had count as old there."
            )
        changed = plan.since.changed if plan.since else ()
        if unseen := some_of(await asyncio.to_thread(self._never_shown, plan, changed)):
            lack = f"No reviewed page showed {unseen}, so those changes were not checked."
            # After a crawl, what is left is mostly behind a write, or is not used at all.
            if plan.options.crawl:
                notes.append(f"{lack} A flow can lead there.")
            else:
                gaps.append(f"{lack} Pass --crawl, or name their pages.")
        with serving() as url_for:
            browser = Browser(plan.options, reach.pool, reach.access)
            visual = VisualComparison(browser, url_for, self.store.folder, changed)
            if plan.pages and changed:
                await until(self.controls.cancelled, self._compare_looks(plan, browser, visual))
        update = {"visual_changes": visual.changes, "notes": (*notes, *visual.notes)}
        return Comparison.model_validate(dict(compared) | update | {"gaps": gaps})

    def _never_shown(self, plan: Plan, changed: Sequence[str]) -> list[str]:
        usages = {each.page: each.usage for each in self.store.results(plan) if each.usage}
        return never_shown(changed, usages, self.reference.project.folder)

    async def _compare_looks(self, plan: Plan, browser: Browser, visual: VisualComparison) -> None:
        async with browser:
            for result in self.store.results(plan):
                before = self.reference.of(result.page)
                is_seen = result.page != FILES and result.outcome.reviewed
                if is_seen and before and before.result.outcome.reviewed:
                    await visual.add(before, Stored(result, self.store.folder))
