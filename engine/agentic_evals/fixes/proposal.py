"""From findings to a proposal: copy the project, see the faults again, patch, and prove."""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.evals.catalogue import built_in
from agentic_evals.findings.changes import deciding
from agentic_evals.findings.dismissals import apply_dismissals
from agentic_evals.fixes import diffs
from agentic_evals.fixes.commits import Base, Uncommitted
from agentic_evals.fixes.drafting import Case
from agentic_evals.fixes.patched_review import PatchedReview, PatchedReviewer
from agentic_evals.fixes.patches import Writer, unpatched
from agentic_evals.fixes.project_copy import Tree, copied, state_of
from agentic_evals.fixes.repository import Repository
from agentic_evals.fixes.verify import PatchVerifier, passes
from agentic_evals.llm.client import Model
from agentic_evals.model.events import Tell
from agentic_evals.model.findings import Dismissal, Finding, Sighting
from agentic_evals.model.patches import Counts, Patch, Proposal
from agentic_evals.model.plan import Plan
from agentic_evals.model.report import PageResult
from agentic_evals.model.spending import Spend
from agentic_evals.model.stable import digest
from agentic_evals.model.text import count, some_of
from agentic_evals.project.library import Library
from agentic_evals.project.root import Project
from agentic_evals.review.judged.judges import ModelJudge
from agentic_evals.sources.finder import Finder

MOST_PAGES = 30

_GONE = "The project no longer shows it. Review it again."


@dataclass(frozen=True)
class Proposer:
    project: Project
    folder: Path
    """Whose files are patched."""
    repository: Repository | None
    plan: Plan
    """The run's, trusting all that the user does."""
    evidence: Path
    dismissals: list[Dismissal]
    pool: BrowserPool
    judged: Sequence[Sighting] = ()
    """The run's sightings of the judged findings among those that are chosen."""
    model: Model | None = None
    tell: Tell = lambda _: None

    @property
    def state(self) -> str:
        """A proposal holds for as long as this stays the same."""
        return digest(state_of(self.folder, self.repository), *sorted(self.plan.options.trusted))

    async def propose(
        self,
        findings: Sequence[Finding],
        only: Collection[str] | None = None,
        unverified: Collection[str] = (),
    ) -> Proposal:
        """`only` narrows down whose patches are tried. Those of `unverified` need no proof."""
        plan, state = self._narrowed(findings), self.state
        self.tell("Copying the project")
        with ExitStack() as stack:
            copying = copied(self.project, self.folder, self.repository, self._whole(plan))
            tree = await _uninterrupted(lambda: stack.enter_context(copying))
            trials = PatchedReviewer(tree, plan, self.dismissals, self.pool)
            self.tell(f"Seeing the faults again on {count(len(plan.pages), 'page')}")
            baseline = await trials.baseline()
            before = {url: self._with_judged(each) for url, each in baseline.results.items()}
            seen = {each.id: own for each in findings if (own := _as_seen(each, before))}
            self.tell("Writing the fixes")
            in_files = [s.place for each in before.values() for s in each.sightings if s.place.file]
            cases = _cases(seen, baseline, trials.plan, tree)
            writer = Writer(tree, cases, self.model, self.evidence, in_files)
            written = {each.finding_id: each for each in await writer.patches(list(seen.values()))}
            patches = [written.get(f.id) or unpatched(f, _why_unseen(f, before)) for f in findings]
            patches = self._vetted(patches, seen, trials, tree)
            trying = [
                each.found("unverified", each.reason or "It was taken unverified.")
                if each.finding_id in unverified
                else each
                for each in patches
                if each.standing == "verified" or (each.can_go_in and each.finding_id in unverified)
                if only is None or each.finding_id in only
            ]
            judge = ModelJudge.of(self.model, Library(self.project.folder), (*self.judged,), True)
            proof = PatchVerifier(trials, before, self.dismissals, judge, self.tell)
            await proof.run(trying, seen)
            formatted = proof.last.formatted if proof.last else {}
            outcomes = {each.finding_id: each for each in trying} | proof.settled
            patches = [outcomes.get(each.finding_id, each) for each in patches]
            patches = [_by_others(each, seen, proof) for each in patches]
            patches = [_with_diff(each, tree, formatted) for each in patches]
        by_others = (each for each in patches if each.standing == "verified" and not each.files)
        return Proposal(
            state=state,
            model=self.model.choice.name if self.model else None,
            patches=tuple(patches),
            checked=frozenset(each.finding_id for each in (*proof.kept, *by_others)),
            formatted=formatted,
            before=self._counts(baseline.results),
            after=self._counts(baseline.results | proof.last.results) if proof.last else None,
            notes=tuple(self._notes(plan, proof)),
            spend=self.model.spent if self.model else Spend(),
        )

    def _narrowed(self, findings: Sequence[Finding]) -> Plan:
        """Its pages as far as there is time, and its evals but for Lighthouse and the judges."""
        plan = self.plan
        in_turn = (url for turn in zip_longest(*(f.urls for f in findings)) for url in turn)
        order = {url: n for n, url in reversed(list(enumerate(in_turn)))}
        pages = sorted(plan.pages, key=lambda page: order.get(page.url, len(order) * len(findings)))
        slow = {name for name, each in built_in().items() if each.timing == "alone"}
        asked = {each.place.eval for each in self.judged if self.model}
        names = set(plan.evals) - slow - (plan.judged - asked)
        chosen = [page for page in plan.pages if page in pages[:MOST_PAGES]]
        return plan.of_pages(chosen).only({name: plan.views[name] for name in names})

    def _whole(self, plan: Plan) -> list[Path]:
        """The project's programs need all that it has installed. A folder needs only itself."""
        has_server = self.project.config.server and not all(page.folder for page in plan.pages)
        if (has_server or plan.on_files) and not plan.options.demo:
            return [self.repository.top if self.repository else self.folder]
        served = {Path(page.folder).resolve() for page in plan.pages if page.folder}
        return [each for each in served if each.is_relative_to(self.folder)]

    def _with_judged(self, result: PageResult) -> PageResult:
        """A judged fault is not looked for afresh, since a model may word it otherwise."""
        own = (each for each in self.judged if each.place.url == result.page.url)
        return result.model_copy(update={"sightings": (*result.sightings, *own)})

    def _vetted(
        self, patches: list[Patch], seen: Mapping[str, Finding], trials: PatchedReviewer, tree: Tree
    ) -> list[Patch]:
        """With what can be known before any is tried."""
        base, vetted = Base(tree.texts, self.repository), list[Patch]()
        for patch in patches:
            rivals = (
                other.title
                for other in vetted
                if other.can_go_in
                if any(one.clashes_with(two) for one in patch.splices for two in other.splices)
            )
            try:
                base.check(patch)
            except Uncommitted as why:
                patch = patch.found(
                    "rejected", f"{why} The branch takes nothing of yours: commit it."
                )
            else:
                if rival := next(rivals, None):
                    patch = patch.found("rejected", f'It changes what the fix of "{rival}" does.')
            if patch.standing == "verified":
                reasons = (trials.unserved.get(url) for url in seen[patch.finding_id].urls)
                if reason := next(filter(None, reasons), None):
                    patch = patch.found("unverified", reason)
            vetted.append(patch)
        return vetted

    def _counts(self, results: Mapping[str, PageResult]) -> Counts:
        sightings = (each for result in results.values() for each in result.sightings)
        findings, _ = apply_dismissals(
            [s for s in sightings if s.place.basis == "measured"], self.dismissals
        )
        return Counts(findings=len(findings), places=sum(len(each.places) for each in findings))

    def _notes(self, plan: Plan, proof: PatchVerifier) -> list[str]:
        notes = []
        if len(plan.pages) < len(self.plan.pages):
            notes.append(
                f"Only {len(plan.pages)} of the {len(self.plan.pages)} pages were checked."
            )
        if passing := [f"{harm.eval} on {harm.url}" for harm in sorted(proof.passing)]:
            notes.append(f"Results came and went whatever the fixes were: {some_of(passing)}.")
        return notes


async def _uninterrupted(work: Callable[[], Tree]) -> Tree:
    """A copy that is cancelled half way must end before it can be cleared away."""
    task = asyncio.ensure_future(asyncio.to_thread(work))
    try:
        return await asyncio.shield(task)
    finally:
        await asyncio.wait([task])


def _as_seen(finding: Finding, before: Mapping[str, PageResult]) -> Finding | None:
    """With its places as they are now, and the pictures that it had."""
    then = {(place.part, place.id): place for place in deciding(finding)}
    now = (
        each.place
        for part in {part for part, _ in then} & before.keys()
        for each in before[part].sightings
    )
    places = {(each.part, each.id): each for each in now if (each.part, each.id) in then}
    own = tuple(
        replace(places[key], evidence=old.evidence, outline=old.outline)
        for key, old in then.items()
        if key in places
    )
    return finding.with_places(own) if own else None


def _why_unseen(finding: Finding, before: Mapping[str, PageResult]) -> str:
    place = finding.places[0]
    rows = before[place.part].coverage if place.part in before else ()
    if not (own := [row for row in rows if row.eval == place.eval]):
        return "Its check is not among those that prove a fix."
    return next((f"It could not be seen again. {r.reason}" for r in own if not r.finished), _GONE)


def _cases(
    findings: Mapping[str, Finding], baseline: PatchedReview, plan: Plan, tree: Tree
) -> dict[str, list[Case]]:
    finders = {page.url: Finder(tree.texts, page) for page in plan.pages}
    cases: dict[str, list[Case]] = {name: [] for name in findings}
    for name, finding in findings.items():
        for place in finding.places:
            traces = baseline.traces.get((place.url, place.id), ())
            for trace in [each for each in traces if each.styles] or traces[:1]:
                cases[name].append(Case(place, trace, finders[place.url]))
    return cases


def _by_others(patch: Patch, seen: Mapping[str, Finding], proof: PatchVerifier) -> Patch:
    """A finding that has no patch in the tree may be mended by the others'."""
    finding = seen.get(patch.finding_id)
    if finding and finding.basis == "measured" and proof.last and patch.standing == "unpatched":
        result = proof.check(finding, proof.last)
        if result and result.outcome == "fixed":
            return patch.found("verified", f"The other fixes mend it. {passes(result)}")
    return patch


def _with_diff(patch: Patch, tree: Tree, formatted: Mapping[str, str]) -> Patch:
    return Patch.model_validate(dict(patch) | {"diff": diffs.to_read(patch, tree.texts, formatted)})
