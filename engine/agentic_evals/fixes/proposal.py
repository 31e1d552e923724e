"""From findings to a proposal: copy the project, see the faults again, patch, and prove."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path

from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.evals.catalogue import Catalogue, built_in
from agentic_evals.evals.performance_perception.vitals import vitals
from agentic_evals.findings.changes import deciding
from agentic_evals.findings.dismissals import apply_dismissals
from agentic_evals.fixes import diffs, looks
from agentic_evals.fixes.commits import Base, Uncommitted
from agentic_evals.fixes.drafting import Case
from agentic_evals.fixes.patched_review import PatchedReview, PatchedReviewer
from agentic_evals.fixes.patches import Writer, unpatched
from agentic_evals.fixes.project_copy import Tree, copied, state_of, uninterrupted
from agentic_evals.fixes.repository import Repository
from agentic_evals.fixes.verify import PatchVerifier, passes
from agentic_evals.llm.client import Model
from agentic_evals.model.events import Tell
from agentic_evals.model.findings import Dismissal, Finding, Sighting
from agentic_evals.model.patches import Counts, Patch, Proposal
from agentic_evals.model.plan import FILES, Member, Plan
from agentic_evals.model.report import PageResult
from agentic_evals.model.spending import Spend
from agentic_evals.model.stable import digest
from agentic_evals.model.text import count, some_of
from agentic_evals.project.library import Library
from agentic_evals.project.root import Project
from agentic_evals.project.scan import scan
from agentic_evals.review.judged.judges import ModelJudge
from agentic_evals.sources.finder import Finder

MAX_PAGES = 30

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
    words: Mapping[str, str] = field(default_factory=dict)

    @property
    def state(self) -> str:
        """A proposal holds for as long as this stays the same."""
        words = (f"{name}={words}" for name, words in sorted(self.words.items()))
        files = state_of(self.folder, self.repository)
        return digest(files, *sorted(self.plan.options.trusted), *words)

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
            tree = await uninterrupted(lambda: stack.enter_context(copying))
            trials = PatchedReviewer(tree, plan, self.dismissals, self.pool)
            self.tell(f"Reproducing the findings on {count(len(plan.pages), 'page')}")
            baseline = await trials.baseline()
            before = {url: self._with_judged(result) for url, result in baseline.results.items()}
            seen = {finding.id: own for finding in findings if (own := _as_seen(finding, before))}
            # A fix may rename the way to a state, which only these places have the key of.
            sought = (s.place for result in before.values() for s in result.sightings)
            trials.plan = trials.plan.seeking(sought)
            self.tell("Writing the fixes")
            in_files = [
                s.place for result in before.values() for s in result.sightings if s.place.file
            ]
            cases = _cases(seen, baseline, trials.plan, tree)
            views = [view for own in baseline.appearances.values() for view in own.values()]
            writer = Writer(tree, cases, self.model, self.evidence, in_files, self.words, views)
            written = {
                patch.finding_id: patch for patch in await writer.patches(list(seen.values()))
            }
            patches = [written.get(f.id) or unpatched(f, _why_unseen(f, before)) for f in findings]
            patches = self._vetted(patches, seen, trials, tree)
            tree.kept_formatted = self._formatted_files(patches, baseline, tree)
            trying = [
                patch.found("unverified", patch.reason or "It was taken unverified.")
                if patch.finding_id in unverified
                else patch
                for patch in patches
                if patch.standing == "verified"
                or (patch.can_go_in and patch.finding_id in unverified)
                if only is None or patch.finding_id in only
            ]
            judge = ModelJudge.of(self.model, Library(self.project.folder), (*self.judged,), True)
            proof = PatchVerifier(trials, before, self.dismissals, judge, self.tell)
            await proof.run(trying, seen)
            formatted = proof.last.formatted if proof.last else {}
            outcomes = {patch.finding_id: patch for patch in trying} | proof.settled
            patches = [outcomes.get(patch.finding_id, patch) for patch in patches]
            patches = [_by_others(patch, seen, proof) for patch in patches]
            patches = [_with_diff(patch, tree, formatted) for patch in patches]
        by_others = (patch for patch in patches if patch.standing == "verified" and not patch.files)
        fixed = {patch.finding_id: seen[patch.finding_id] for patch in (*proof.kept, *by_others)}
        side_effects = []
        if after := proof.last:
            side_effects = looks.side_effects(list(fixed.values()), baseline, after)
            pictures = {
                n: looks.pictures(own, baseline, after, self.evidence) for n, own in fixed.items()
            }
            patches = [
                p.model_copy(update={"pictures": pictures.get(p.finding_id, ())}) for p in patches
            ]
        return Proposal(
            state=state,
            model=self.model.choice.name if self.model else None,
            patches=tuple(patches),
            checked=frozenset(fixed),
            formatted=formatted,
            before=self._counts(baseline.results),
            after=self._counts(baseline.results | proof.last.results) if proof.last else None,
            notes=tuple(self._notes(plan, proof)),
            side_effects=tuple(side_effects),
            spend=self.model.spent if self.model else Spend(),
        )

    def _narrowed(self, findings: Sequence[Finding]) -> Plan:
        """Its pages as far as there is time, and its evals but for timings and the judges."""
        plan = self.plan
        in_turn = (url for turn in zip_longest(*(f.urls for f in findings)) for url in turn)
        order = {url: n for n, url in reversed(list(enumerate(in_turn)))}
        pages = sorted(plan.pages, key=lambda page: order.get(page.url, len(order) * len(findings)))
        slow = {name for name, check in built_in().items() if check.timing == "alone"}
        # Timings differ from load to load, and would be blamed on the patches.
        slow |= {vitals.id} - {place.eval for finding in findings for place in finding.places}
        asked = {sighting.place.eval for sighting in self.judged if self.model}
        names = set(plan.evals) - slow - (plan.judged - asked)
        chosen = [page for page in plan.pages if page in pages[:MAX_PAGES]]
        plan = plan.seeking(place for finding in findings for place in finding.places)
        plan = plan.of_pages(chosen).only({name: plan.views[name] for name in names})
        return plan if plan.options.demo else self._with_own_checks(plan)

    def _with_own_checks(self, plan: Plan) -> Plan:
        """A patch must keep the project's types and formatting, even if the run left them out."""
        evals = Catalogue.for_plan(plan, self.project)
        signals = evals.files.signals
        names = [name for name, check in signals.checks.items() if check.kind == "typecheck"]
        names += ["prettier"] if "prettier" in signals.tools else []
        added = tuple(n for n in names if n not in plan.views and evals.status(n) == "ready")
        others = tuple(member for member in plan.team if member.agent != "code-quality")
        own = tuple(name for member in plan.team if member not in others for name in member.evals)
        update = {
            "team": (*others, Member(agent="code-quality", evals=own + added, why="")),
            "views": plan.views | dict.fromkeys(added, ()),
            "on_files": plan.on_files.union(added),
            "own": plan.own.union(name for name in added if evals[name].source != "builtin"),
        }
        return plan.model_copy(update=update) if added else plan

    def _formatted_files(
        self, patches: list[Patch], baseline: PatchedReview, tree: Tree
    ) -> set[str]:
        """Those to be patched that the project's own Prettier is content with, and must stay so."""
        result = baseline.results.get(FILES.url)
        is_run = result and any(row.eval == "prettier" and row.finished for row in result.coverage)
        if not (result and is_run and "prettier" in scan(self.project.folder).tools):
            return set()
        base, faulty = (
            Base(tree.texts, self.repository),
            {s.place.file for s in result.sightings if s.place.eval == "prettier"},
        )
        names = {name for patch in patches if patch.can_go_in for name in patch.files}
        return set(filter(base.is_committed, names - faulty))

    def _whole(self, plan: Plan) -> list[Path]:
        """The project's programs need all that it has installed. A folder needs only itself."""
        has_server = self.project.server and not all(page.folder for page in plan.pages)
        if (has_server or plan.on_files) and not plan.options.demo:
            return [self.repository.top if self.repository else self.folder]
        served = {Path(page.folder).resolve() for page in plan.pages if page.folder}
        return [path for path in served if path.is_relative_to(self.folder)]

    def _with_judged(self, result: PageResult) -> PageResult:
        """A judged fault is not looked for afresh, since a model may word it otherwise."""
        own = (sighting for sighting in self.judged if sighting.place.url == result.page.url)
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
                    "rejected",
                    f"{why} The fix branch never includes uncommitted work, so commit it first.",
                )
            else:
                if rival := next(rivals, None):
                    patch = patch.found(
                        "rejected", f'It changes the same lines as the fix of "{rival}".'
                    )
            if patch.standing == "verified":
                reasons = (trials.unserved.get(url) for url in seen[patch.finding_id].urls)
                if reason := next(filter(None, reasons), None):
                    patch = patch.found("unverified", reason)
            vetted.append(patch)
        return vetted

    def _counts(self, results: Mapping[str, PageResult]) -> Counts:
        sightings = (sighting for result in results.values() for sighting in result.sightings)
        findings, _ = apply_dismissals(
            [s for s in sightings if s.place.basis == "measured"], self.dismissals
        )
        return Counts(
            findings=len(findings), places=sum(len(finding.places) for finding in findings)
        )

    def _notes(self, plan: Plan, proof: PatchVerifier) -> list[str]:
        notes = []
        has_states = any(built_in()[name].finds for name in plan.evals if name in built_in())
        if len(plan.pages) < len(self.plan.pages):
            notes.append(
                f"Only {len(plan.pages)} of the {len(self.plan.pages)} pages were checked."
            )
        left_out = sorted(set(self.plan.evals) - set(plan.evals) - self.plan.judged)
        if proof.last and (left_out or has_states):
            skipped = [some_of(left_out)] if left_out else []
            skipped += ["states with nothing to fix"] if has_states else []
            what = ", and ".join(skipped)
            notes.append(f"These counts may be lower than the review's: they leave out {what}.")
        if passing := [f"{harm.eval} on {harm.url}" for harm in sorted(proof.passing)]:
            notes.append(f"These results varied with or without the fixes: {some_of(passing)}.")
        return notes


def _as_seen(finding: Finding, before: Mapping[str, PageResult]) -> Finding | None:
    """With its places as they are now, and the pictures that it had."""
    then = {(place.part, place.id): place for place in deciding(finding)}
    now = (
        sighting.place
        for part in {part for part, _ in then} & before.keys()
        for sighting in before[part].sightings
    )
    places = {(place.part, place.id): place for place in now if (place.part, place.id) in then}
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
    pages, finders = {page.url: page for page in plan.pages}, dict[str, Finder]()
    cases: dict[str, list[Case]] = {name: [] for name in findings}
    for name, finding in findings.items():
        for place in finding.places:
            traces = baseline.traces.get((place.url, place.id), ())
            for trace in [each for each in traces if each.styles] or traces[:1]:
                if place.url not in finders:
                    finders[place.url] = Finder(tree.texts, pages[place.url], trace.files)
                cases[name].append(Case(place, trace, finders[place.url]))
    return cases


def _by_others(patch: Patch, seen: Mapping[str, Finding], proof: PatchVerifier) -> Patch:
    """A finding that has no patch in the tree may be fixed by the others'."""
    finding = seen.get(patch.finding_id)
    if finding and finding.basis == "measured" and proof.last and patch.standing == "unpatched":
        result = proof.check(finding, proof.last)
        if result and result.outcome == "fixed":
            return patch.found("verified", f"The other fixes fix it. {passes(result)}")
    return patch


def _with_diff(patch: Patch, tree: Tree, formatted: Mapping[str, str]) -> Patch:
    return Patch.model_validate(dict(patch) | {"diff": diffs.to_read(patch, tree.texts, formatted)})
